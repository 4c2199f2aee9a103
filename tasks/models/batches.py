from django.db import models

from tasks.models.people import Person
from tasks.models.studies import Stage


class Batch(models.Model):
    """A stage offered on a channel."""

    class State(models.TextChoices):
        PENDING = "pending"
        OPEN = "open"
        STOPPED = "stopped"

    stage = models.ForeignKey(Stage, models.CASCADE, related_name="batches")
    channel = models.CharField(max_length=20)
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    launched_by = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")
    launched_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
