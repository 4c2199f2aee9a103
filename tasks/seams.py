"""What a study type and a task kind give the queue, which itself knows nothing of content."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, Protocol

from django import forms

from tasks.models import Answer, Assignment, Member, Stage, Study, Task

if TYPE_CHECKING:
    from tasks.files import Table

Json = dict[str, Any]
# Called now and then with the share of the work that is done, from 0 to 1.
Progress = Callable[[float], None]


@dataclass(frozen=True)
class ReadOptions:
    columns: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None
    sheet: str | None = None
    skip_invalid: bool = False


@dataclass(frozen=True)
class Reading:
    """A file that was read and found valid. Nothing is stored until `store` is called."""

    summary: str
    columns: Mapping[str, str]
    headers: Sequence[str]
    first_rows: Sequence[Sequence[str]]
    warnings: Sequence[str]
    # Writes in short transactions, adds only what is not there yet, and says what it added.
    store: Callable[[Progress], str]
    # Files that are loaded together must agree on this, such as "has sets".
    shape: str = ""

    @classmethod
    def of(
        cls,
        table: "Table",
        summary: str,
        columns: Mapping[str, str],
        warnings: Sequence[str],
        store: Callable[[Progress], str],
        shape: str = "",
    ) -> "Reading":
        first_rows = [[str(cell) for cell in row] for row in table.frame.head(8).to_numpy().tolist()]
        return cls(summary, columns, list(table.frame.columns), first_rows, warnings, store, shape)


@dataclass(frozen=True)
class Estimate:
    """The whole work of one stage, done or not."""

    stage: Stage
    tasks: int
    answers: int
    seconds: float
    people: int = 1  # the smallest team that can finish it
    # In a draft whose tasks differ in length, the seconds of each.
    lengths: Sequence[int] = ()


@dataclass(frozen=True)
class Forecast:
    """The answers that a target reliability needs, with a likely range. None is more than can be foreseen."""

    target: float
    answers: int | None
    fewest: int | None
    most: int | None
    counted: int
    basis: str  # the pilot or the assumption, as a sentence
    pattern: Estimate  # work of the same kind, by which they are priced


@dataclass(frozen=True)
class Example:
    """A test question: the values of its kind's example form, the right answer, and why it is right."""

    source: Json
    key: Json
    explanation: str


@dataclass(frozen=True)
class Effect:
    """What excluding someone would do, as far as that depends on what the tasks are about."""

    # Each figure's name, with its value now and without their answers.
    figures: Sequence[tuple[str, float | None, float | None]]
    stale_tasks: int = 0
    stale_answers: int = 0


class StudyType(Protocol):
    name: str
    title: str
    summary: str
    upload_help: str

    @property
    def headers(self) -> Sequence[str]:
        """The headers that its files are known by."""

    @property
    def column_roles(self) -> Sequence[str]:
        """What a user can say that a column is. The first is the column of texts."""

    def set_up(self, study: Study) -> None:
        """Make a new study's stages."""

    def read(self, study: Study, path: Path, options: ReadOptions) -> Reading:
        """Validate a whole file against the study, or raise UserError."""

    def contents(self, study: Study) -> str:
        """What has been loaded, such as "300 candidates", or "" for nothing."""

    def estimate(self, study: Study) -> list[Estimate]: ...

    def forecast(self, study: Study, target: float | None) -> Forecast | None:
        """For this target or else the type's usual one. None if the type has no such thing."""

    def obstacles(self, study: Study) -> list[str]:
        """Why the study cannot be launched yet, each with its remedy."""

    def cautions(self, study: Study) -> list[str]:
        """What a manager should know before launching, such as that the team is too small."""

    def waits_for(self, study: Study) -> Mapping[str, str]:
        """By the key of a launched study's stage, what holds it up, as a sentence."""

    def settings(self, study: Study) -> Json:
        """What the type's own set-up page shows, as plain values."""

    def configure(self, study: Study, changes: Json) -> None:
        """Change some of those values, or raise UserError."""

    def make_tasks(self, study: Study, progress: Progress) -> None:
        """Make the tasks that the loaded contents need and do not have. Safe to repeat."""

    def follow_up(self, task: Task) -> None:
        """Bring what depends on a task in line with its counted answers, in the transaction that changed them."""

    def barred(self, member: Member, stage: Stage, task_ids: Sequence[int]) -> Collection[int]:
        """Which of these tasks the member may not take. When a bar is lifted, call `cursors.rewind`."""

    def report(self, study: Study, **options: Any) -> Json:
        """The study's figures, from its counted answers."""

    def annotators(self, study: Study) -> list[Json]:
        """A row for each `member` (by id) and `stage` (by key), with its `answers` that count and its measures.

        `agreement`, `speed` and `position` are each None, or hold `value`, `usual`, `evidence` and `flagged`.
        `position` also names the `place`.
        """

    def without(self, member: Member) -> Effect:
        """Changes nothing."""

    def describe(self, report: Json) -> str:
        """A report as plain text."""


class TaskKind(Protocol):
    name: str
    # Static paths of the ES module and the stylesheet that draw a screen.
    script: str
    stylesheet: str
    # Whether its examples look like its real tasks, as check questions must.
    checkable: bool

    def show(self, assignment: Assignment, screen: int) -> Json:
        """What the annotator sees. The same for the same screen, and never another's answer."""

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
