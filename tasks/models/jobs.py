from django.db import models
from django.db.models import Q
from django.utils import timezone

from tasks.models.studies import Study


class Job(models.Model):
    """Background work. The row is the truth; a message through the broker only hurries it along."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    name = models.CharField(max_length=60)
    title = models.CharField(max_length=300)
    study = models.ForeignKey(Study, models.CASCADE, null=True, related_name="jobs")
    arguments = models.JSONField(default=dict)
    state = models.CharField(max_length=8, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    asked_again = models.BooleanField(default=False, help_text="Since it last started.")
    due_at = models.DateTimeField(
        default=timezone.now,
        null=True,
        help_text="When to start it or, if running, to take its worker for dead.",
    )
    routine = models.BooleanField(default=False, help_text="It runs now and then, unseen unless it fails.")
    share_done = models.FloatField(null=True)
    message = models.TextField(blank=True, help_text="What it did, or why it failed.")
    created_at = models.DateTimeField(auto_now_add=True)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="jobs_due")]
        constraints = [
            models.UniqueConstraint(
                fields=["study", "name"], condition=Q(routine=True), name="one_routine_job"
            )
        ]

    @property
    def ended(self) -> bool:
        return self.state in (self.State.DONE, self.State.FAILED)
