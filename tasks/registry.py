"""What the packages above this one plug in. Each does so in its AppConfig.ready()."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tasks.models import Study
    from tasks.seams import StudyType, TaskKind


@dataclass(frozen=True)
class Tab:
    """A page in a study's navigation. Its route takes the study's name."""

    label: str
    route: str
    position: int
    roles: tuple[str, ...] = ("manager",)
    study_type: str | None = None
    shown: Callable[["Study"], bool] = lambda study: True


@dataclass(frozen=True)
class Panel:
    """A template that a lower package's page includes, where it says `{% panels member "place" %}`."""

    place: str
    template: str
    study_type: str
    context: Callable[["Study"], dict[str, object]]


study_types: dict[str, "StudyType"] = {}
task_kinds: dict[str, "TaskKind"] = {}
tabs: list[Tab] = []
panels: list[Panel] = []


def add_study_type(study_type: "StudyType") -> None:
    study_types[study_type.name] = study_type


def add_task_kind(kind: "TaskKind") -> None:
    task_kinds[kind.name] = kind


def add_tab(tab: Tab) -> None:
    tabs.append(tab)


def add_panel(panel: Panel) -> None:
    panels.append(panel)
