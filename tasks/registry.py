"""What the packages above this one plug in. Each does so in its AppConfig.ready()."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tasks.seams import StudyType, TaskKind


@dataclass(frozen=True)
class Tab:
    """A page in a study's navigation. Its route takes the study's name."""

    label: str
    route: str
    position: int
    roles: tuple[str, ...] = ("manager",)
    study_type: str | None = None


study_types: dict[str, "StudyType"] = {}
task_kinds: dict[str, "TaskKind"] = {}
tabs: list[Tab] = []


def add_study_type(study_type: "StudyType") -> None:
    study_types[study_type.name] = study_type


def add_task_kind(kind: "TaskKind") -> None:
    task_kinds[kind.name] = kind


def add_tab(tab: Tab) -> None:
    tabs.append(tab)
