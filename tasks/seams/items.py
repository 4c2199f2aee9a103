"""How a study type lets a manager see, correct and withdraw what it asks about."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from django.utils.text import Truncator

from tasks.models import Member, Study, Task
from tasks.seams.values import Json, Progress


def title_of(id: str, text: str) -> str:
    """What a page calls an item: its id, or its first words if it has none or only the hash that a loader gave it."""
    is_hash = re.fullmatch("[0-9a-f]{12}", id) and not id.isdigit()
    return id if id and not is_hash else Truncator(" ".join(text[:200].split())).chars(60)


@dataclass(frozen=True)
class Item:
    number: int  # its row in the type's own table
    id: str  # the user's lasting name for it, or ""
    text: str
    group: str  # such as its set, or ""
    withdrawn: bool

    @property
    def title(self) -> str:
        return title_of(self.id, self.text)


@dataclass(frozen=True)
class Touched:
    """What a change to some items would do."""

    answers: int  # the counted answers that are about them
    tasks: int  # the unanswered tasks that would be remade, taken back or offered again
    notes: Sequence[str] = ()  # whatever else the manager should know, as sentences


class Found(Protocol):
    """Items that are fetched a page at a time."""

    def count(self) -> int: ...

    def __getitem__(self, page: slice) -> Sequence[Item]: ...


class Items(Protocol):
    """Changes are made in the caller's transaction, with the study locked. The caller records them."""

    noun: str
    group_noun: str
    # The part of an item's page that shows its score and its answers. It gets `member`, `item` and `results`.
    template: str

    def search(self, study: Study, words: str, *, withdrawn: bool | None = None) -> Found:
        """In the order of loading, those whose id, group or text holds these words, in any letter case."""

    def numbered(self, study: Study, numbers: Sequence[int]) -> list[Item]:
        """Those of the study's items that have these numbers."""

    def named(self, study: Study, name: str) -> list[Item]:
        """Those with this id or, if there are none, with exactly this text."""

    def on_screen(self, task: Task, screen: int, viewer: Member) -> list[int]:
        """The numbers of the items on a screen, in the order shown."""

    def results(self, member: Member, item: Item, page: int) -> Json:
        """Its score and one page of its answers, as plain values that this manager or researcher may see."""

    def if_corrected(self, study: Study, item: Item, text: str) -> Touched:
        """It changes nothing, and raises UserError where `correct` would."""

    def correct(self, study: Study, item: Item, text: str) -> None: ...

    def if_withdrawn(self, study: Study, items: Sequence[Item], withdrawn: bool) -> Touched:
        """It changes nothing, and raises UserError where `set_withdrawn` would."""

    def set_withdrawn(self, study: Study, items: Sequence[Item], withdrawn: bool) -> None: ...

    def copy(self, source: Study, target: Study, progress: Progress) -> None:
        """Add the items that are not withdrawn, with no answers, in short transactions of its own. Safe to repeat."""
