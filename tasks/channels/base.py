from typing import Protocol

from tasks.models import Batch


class Channel(Protocol):
    """A way to recruit people for a stage. Jobs call it, outside any transaction, and may call it again."""

    title: str

    def publish(self, batch: Batch) -> None:
        """Let people find the batch."""

    def stop(self, batch: Batch) -> None:
        """Let nobody else in."""
