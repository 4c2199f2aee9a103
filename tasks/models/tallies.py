from django.db import models


class Tally(models.Model):
    """How often something was tried lately. Its key is a keyed hash, so it holds no name and no address."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.IntegerField(default=0)
    ends_at = models.DateTimeField(db_index=True)
