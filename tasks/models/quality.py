from django.db import models
from django.db.models import Q
from django.utils import timezone

from tasks.models.entry import Question
from tasks.models.people import Member, Person
from tasks.models.studies import Study


class Check(models.Model):
    """A check question that someone was given as if it were a task. Its id is drawn from the assignments' own."""

    id = models.BigIntegerField(primary_key=True)
    member = models.ForeignKey(Member, models.CASCADE, related_name="checks", db_index=False)
    question = models.ForeignKey(Question, models.CASCADE, related_name="checks")
    visit = models.ForeignKey("Visit", models.RESTRICT, null=True, related_name="checks")
    position = models.PositiveIntegerField(help_text="The screens that they had answered before it.")
    seconds = models.FloatField(help_text="The estimated work, which a paid visit counts.")
    shown_at = models.DateTimeField(default=timezone.now)
    right = models.BooleanField(null=True, help_text="Of its standing answer. Empty until there is one.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "question"], name="checked_once")]


class CheckAnswer(models.Model):
    """Kept apart from Answer, so that no figure can read it. Its id is drawn from the answers' own."""

    id = models.BigIntegerField(primary_key=True)
    to = models.ForeignKey(Check, models.CASCADE, related_name="answers")
    value = models.JSONField()
    submitted_at = models.DateTimeField(default=timezone.now)
    replaced_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["to"], condition=Q(replaced_at=None), name="one_answer_a_check")
        ]


class QualityRules(models.Model):
    """When checks raise a flag, and which flags pause someone."""

    study = models.OneToOneField(Study, models.CASCADE, primary_key=True, related_name="+")
    check_mark = models.PositiveSmallIntegerField(default=60, help_text="In per cent.")
    fewest_checks = models.PositiveSmallIntegerField(default=5)
    pause_for = models.JSONField(default=list, help_text="Names of flags.")
    next_look = models.DateTimeField(default=timezone.now)


class Pause(models.Model):
    """A time for which someone got no new work."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="pauses")
    flags = models.JSONField(default=list, help_text="Those for which a rule paused them, if one did.")
    reason = models.TextField(blank=True)
    made_by = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")
    made_at = models.DateTimeField(auto_now_add=True)
    lifted_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]


class Assessment(models.Model):
    """The annotators' figures as they were last worked out, which in a large study is too slow for a page."""

    study = models.OneToOneField(Study, models.CASCADE, primary_key=True, related_name="+")
    revision = models.TextField()
    rows = models.JSONField()
    made_at = models.DateTimeField(auto_now=True)
