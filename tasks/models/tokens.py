from django.db import models

from tasks.models.people import Person


class Token(models.Model):
    """Lets a script do, through the API, whatever its person may."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="tokens", db_index=False)
    label = models.CharField(max_length=60)
    digest = models.CharField(max_length=64, unique=True, help_text="The secret itself is never stored.")
    created_at = models.DateTimeField(auto_now_add=True)
    used_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["person", "label"], name="token_label_once")]
