from django.db import models
from django.db.models import Q

from tasks.models.people import Member, Person
from tasks.models.studies import Stage, Study


class Terms(models.Model):
    """What people read and accept before any work. An edit makes a new row, so each acceptance keeps its words."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="+")
    consent = models.TextField(blank=True)
    warning = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)


class Acceptance(models.Model):
    member = models.ForeignKey(Member, models.CASCADE, related_name="acceptances")
    terms = models.ForeignKey(Terms, models.CASCADE, related_name="acceptances")
    accepted_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "terms"], name="terms_accepted_once")]


class Question(models.Model):
    """An example task with a key. An edit retires the row and makes a new one, so that a try keeps its questions."""

    stage = models.ForeignKey(Stage, models.CASCADE, related_name="questions")
    position = models.PositiveIntegerField()
    source = models.JSONField(help_text="The values of the task kind's example form.")
    key = models.JSONField()
    explanation = models.TextField()
    is_check = models.BooleanField(default=False, help_text="Mixed into real work, and no part of the test.")
    retired = models.BooleanField(default=False)

    class Meta:
        ordering = ["position", "id"]


class Attempt(models.Model):
    """One try at a stage's test, or a manager's decision to let someone in without it."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="attempts", db_index=False)
    stage = models.ForeignKey(Stage, models.CASCADE, related_name="attempts")
    needed = models.PositiveSmallIntegerField(default=0, help_text="The right answers that pass.")
    passed = models.BooleanField(null=True, help_text="Empty until the last question is answered.")
    forgiven = models.BooleanField(default=False, help_text="It failed, but uses up no try.")
    waived = models.BooleanField(default=False)
    waived_by = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")
    started_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["member", "stage"], name="attempt_by_member")]
        constraints = [
            models.UniqueConstraint(
                fields=["member", "stage"], condition=Q(passed=None), name="one_try_at_a_time"
            )
        ]


class Response(models.Model):
    """A question's place in one try, and then its answer."""

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="responses")
    question = models.ForeignKey(Question, models.CASCADE, related_name="responses")
    value = models.JSONField(null=True)
    right = models.BooleanField(null=True)

    class Meta:
        ordering = ["id"]
