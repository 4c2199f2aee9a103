"""What a task kind gives the queue: how one screen is shown, checked and stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Protocol

from django import forms

from tasks.models import Answer, Assignment, Member, Stage, Task
from tasks.seams.values import Json


@dataclass(frozen=True)
class Example:
    """A test question: the values of its kind's example form, the right answer, and why it is right."""

    source: Json
    key: Json
    explanation: str


class TaskKind(Protocol):
    name: str
    # Static paths of the ES module and the stylesheet that draw a screen.
    script: str
    stylesheet: str
    # Whether its examples look like its real tasks, as check questions must.
    checkable: bool

    def show(self, task: Task, screen: int, viewer: Member | None) -> Json:
        """What `viewer` sees, whether or not the task was assigned to them. It stores nothing.

        The same arguments always give the same screen, and it never holds another person's answer.
        Without a viewer, as for an answer that was loaded from a file, nothing is shuffled.
        A screen of several items lists their texts as `items`, so that an annotator can report one.
        """

    def sample(self, stage: Stage, number: int) -> Json | None:
        """A screen as annotators would see it, for a preview. Stores nothing."""

    def validate(self, shown: Json, given: Json) -> Json:
        """The answer in its one canonical form, or UserError."""

    def grade(self, shown: Json, value: Json, key: Json) -> bool: ...

    def store(self, answer: Answer, value: Json) -> None: ...

    def recall(self, answer: Answer) -> Json:
        """The value that `store` was given."""

    def review(self, answers: Sequence[Answer]) -> list[tuple[Json, Json]]:
        """For each stored answer, even a loaded one, what it was about and its value."""

    def simulate(self, assignment: Assignment, screen: int, rng: Random) -> Json:
        """A plausible answer for a rehearsal."""

    def example_form(self, data: Json | None) -> forms.Form:
        """The fields from which a manager makes a test question."""

    def example(self, stage: Stage, source: Json) -> Json:
        """The screen for that form's cleaned values. If it is unlike a task, it has its own `instructions`."""

    def shuffle(self, shown: Json, key: Json, rng: Random) -> tuple[Json, Json]:
        """An example and its key, in whatever random order a real task would have."""

    def stock_examples(self, stage: Stage) -> list[Example]:
        """The questions with which a new test starts."""

    def caption(self, task: Task) -> str:
        """One line by which a manager can tell the task from others."""


def correction_warning(kind: TaskKind, answer: Answer) -> str:
    """What correcting this answer would cost other people, in words for its author, or "".

    A kind whose answers others build on says so in a method `correction_warning(answer)`. The rest need none.
    """
    warn = getattr(kind, "correction_warning", None)
    return warn(answer) if warn else ""


def is_free_text(kind: TaskKind, shown: Json) -> bool:
    """Whether the screen is answered in one's own words. A kind that has such screens has a method of this name."""
    asked = getattr(kind, "is_free_text", None)
    return bool(asked and asked(shown))


def questions_asked(stage: Stage) -> list[str]:
    """A kind whose questions are not in the stage's instructions has a method of this name."""
    asked = getattr(stage.task_kind, "questions_asked", None)
    return asked(stage) if asked else []


def example_form(stage: Stage, data: Json | None) -> forms.Form:
    """A kind whose examples have other fields in each study has a method `example_form_of(stage, data)`."""
    kind = stage.task_kind
    return of(stage, data) if (of := getattr(kind, "example_form_of", None)) else kind.example_form(data)
