"""The base class of study types. A small one writes the abstract methods and nothing else."""

import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from tasks.errors import UserError
from tasks.models import Member, Stage, Study, Task
from tasks.seams.dataset import Dataset, Description
from tasks.seams.estimates import Effect, Estimate, Forecast
from tasks.seams.goals import Goal
from tasks.seams.items import Items
from tasks.seams.model_work import ModelWork
from tasks.seams.pages import Tab
from tasks.seams.reading import Reading, ReadOptions
from tasks.seams.task_kind import TaskKind
from tasks.seams.values import Json, Progress
from tasks.seams.workbooks import Workbooks


class StudyType(ABC):
    name: str
    title: str
    kinds: Sequence[TaskKind]
    # What New study offers it for.
    goals: Sequence[Goal] = ()
    upload_help = ""
    # Those of its `column_roles` that only one kind of file has, under a heading for the upload page.
    column_groups: Mapping[str, Sequence[str]] = {}
    # Without this, its items cannot be listed, corrected or withdrawn.
    items: Items | None = None
    # Without this, its tasks cannot be answered in a spreadsheet.
    workbooks: Workbooks | None = None
    # Without this, no language model can answer its tasks.
    model_work: ModelWork | None = None
    # The module that holds its routes, and those of its pages that are tabs.
    urls = ""
    tabs: Sequence[Tab] = ()
    # The modules that hold its jobs, and what `tasks.studies.prepared` makes for it.
    job_modules: Sequence[str] = ()
    # What `report` takes by keyword, each with its help. The command and the API offer these.
    report_options: Mapping[str, str] = {}
    # The tables of its `dataset`, each with what it holds. A name with a suffix has only that format.
    export_tables: Mapping[str, str] = {}
    # Tables that a model helps to make. `dataset` adds them only if its facts have `assisted`: texts or encoder.
    assisted_tables: Mapping[str, str] = {}
    # The keys of stages that are only for people whom a manager names. A set-up file leaves them out.
    named_stages: Collection[str] = ()

    # Before launch

    @abstractmethod
    def set_up(self, study: Study) -> None:
        """Make a new study's stages."""

    @property
    def column_roles(self) -> Sequence[str]:
        """What a user can say that a column is. The first is the column of texts."""
        return ("text",)

    @property
    def headers(self) -> Sequence[str]:
        """The headers that its files are known by."""
        return self.column_roles

    @abstractmethod
    def read(self, study: Study, path: Path, options: ReadOptions) -> Reading:
        """Validate a whole file against the study, or raise UserError."""

    @abstractmethod
    def contents(self, study: Study) -> str:
        """What has been loaded, such as "300 items", or "" for nothing."""

    def settings(self, study: Study) -> Json:
        """What the type's own set-up page shows, as plain values."""
        return {}

    def chosen_settings(self, study: Study) -> Json:
        """Those that a new draft can be given: without people, and with None for what launch worked out."""
        return self.settings(study)

    def configure(self, study: Study, changes: Json) -> None:
        """Change some of those values, or raise UserError."""
        if changes:
            raise UserError(f"A study of the type {self.name!r} has no settings.")

    @abstractmethod
    def estimate(self, study: Study) -> list[Estimate]:
        """The whole work of each stage."""

    def forecast(self, study: Study, target: float | None) -> Forecast | None:
        """The answers that this target reliability needs, or else the usual one. None if the type cannot say."""
        return None

    def power(self, study: Study, difference: float | None, annotators: int | None) -> Json | None:
        """What it takes to detect this difference between systems, with a `sentence`. None without systems."""
        return None

    def media_in_use(self, study: Study) -> Collection[str]:
        """The keys of the images and sounds that its tasks may show, which cannot be removed."""
        return ()

    def tables_of(self, study: Study) -> Mapping[str, str]:
        """The `export_tables` that this study has."""
        return self.export_tables

    def obstacles(self, study: Study) -> list[str]:
        """Why the study cannot be launched yet, each with its remedy."""
        return [] if self.contents(study) else ["The study is empty. Upload something to ask about first."]

    def cautions(self, study: Study) -> list[str]:
        """What a manager should know before launching, such as that the team is too small."""
        return []

    # While people work

    @abstractmethod
    def make_tasks(self, study: Study, progress: Progress) -> None:
        """Make the tasks that the loaded contents need and do not have. Safe to repeat."""

    def follow_up(self, task: Task) -> None:
        """Bring what depends on a task in line with its counted answers, in the transaction that changed them."""
        return None

    def forget(self, study: Study, assignment_ids: Collection[int]) -> None:
        """Remove any copy of these assignments' answers. They no longer count, and are about to be erased."""
        return None

    def barred(self, member: Member, stage: Stage, task_ids: Sequence[int]) -> Collection[int]:
        """Which of these tasks the member may not take. When a bar is lifted, call `cursors.rewind`."""
        return ()

    def admits(self, member: Member, stage: Stage) -> bool:
        """Whether the member is named for one of the `named_stages`."""
        return True

    def catch_up(self, study: Study) -> bool:
        """Someone is out of work. Hurry any upkeep that may make more, and say whether there is some."""
        return False

    def tasks_allowed(self, member: Member, stage: Stage) -> int | None:
        """How many more tasks the member may claim, if one person's share of the stage is limited."""
        return None

    def waits_for(self, study: Study) -> Mapping[str, str]:
        """By the key of a launched study's stage, what holds it up, as a sentence."""
        return {}

    def shortfall(self, study: Study) -> str:
        """A goal that the study has missed although its work is done, with what to do about it."""
        return ""

    # Results

    @abstractmethod
    def report(self, study: Study, **options: Any) -> Json:
        """The study's figures, from its counted answers."""

    def revision(self, study: Study) -> object:
        """Plain values that change whenever its results do, beyond its contents, settings, items and answers."""
        return None

    def describe(self, report: Json) -> str:
        """A report as plain text."""
        return json.dumps(report, indent=2)

    def annotators(self, study: Study) -> list[Json]:
        """A row for each `member` (by id) and `stage` (by key), with its `answers` that count and its measures.

        `agreement`, `speed` and `position` are each None, or hold `value`, `usual`, `evidence` and `flagged`.
        `position` also names the `place`.
        """
        return []

    def without(self, member: Member) -> Effect:
        """What excluding the member would do to the figures. It changes nothing."""
        return Effect([])

    def invalidated(self, study: Study, leaving: Collection[int], entering: Collection[int]) -> set[int]:
        """The ids of the live tasks that lose their input if these assignments stop and start counting."""
        return set()

    def dataset(self, study: Study, facts: Json, format: str, progress: Progress) -> Dataset | None:
        """What an export holds, or None if nothing has been answered.

        `facts` are what other packages know of the study, and belong in the description's own. Among them is
        `collection`, whose `caveats` are the sentences that any methods paragraph needs. `progress` is for
        an assisted fit.
        """
        return None

    def description(self, study: Study, facts: Json) -> Description | None:
        """The dataset's description alone, for a page."""
        dataset = self.dataset(study, facts, "jsonl", lambda share: None)
        return dataset.description if dataset else None
