"""What the packages above this one plug in. Each does so with one call, in its AppConfig.ready()."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from django.forms import BaseForm

    from tasks.models import Study
    from tasks.seams import Goal, Json, Panel, StudyType, Tab, TaskKind


@dataclass(frozen=True)
class Extension:
    """What a package adds to the studies of a type that it does not define, or to all studies."""

    study_type: str | None = None
    tabs: Sequence["Tab"] = ()
    panels: Sequence["Panel"] = ()
    job_modules: Sequence[str] = ()
    # What it knows of a study that belongs in the datasheet.
    facts: Callable[["Study"], "Json"] = lambda study: {}
    # What it keeps for a study, such as "3 documents", for whoever is about to delete that.
    contents: Callable[["Study"], Sequence[str]] = lambda study: ()
    # Its own tables of the set-up file, by name.
    setup: Mapping[str, "SetupTable"] = field(default_factory=dict)
    # What New study offers its `study_type` for, with this package's help.
    goals: Sequence["Goal"] = ()
    # The language of the items, if a manager named one on its pages.
    items_language: Callable[["Study"], str] = lambda study: ""


@dataclass(frozen=True)
class SetupTable:
    """`save` takes the study, and the form's values as keywords."""

    values: Callable[["Study"], "Json"]
    form: Callable[["Json"], "BaseForm"]
    save: Callable[..., object]


study_types: dict[str, "StudyType"] = {}
task_kinds: dict[str, "TaskKind"] = {}
_extensions: list[Extension] = []


def add_study_type(study_type: "StudyType") -> None:
    study_types[study_type.name] = study_type
    task_kinds.update({kind.name: kind for kind in study_type.kinds})
    load_jobs(study_type.job_modules)


def add_extension(extension: Extension) -> None:
    _extensions.append(extension)
    load_jobs(extension.job_modules)


def extensions(study: "Study") -> list[Extension]:
    return [each for each in _extensions if each.study_type in (None, study.type)]


def goals() -> dict[str, tuple[str, "Goal"]]:
    """In their order and by their keys, each with the name of its study type."""
    found = [(name, goal) for name, each in study_types.items() for goal in each.goals]
    found += [(each.study_type, goal) for each in _extensions if each.study_type for goal in each.goals]
    return {goal.key: (name, goal) for name, goal in sorted(found, key=lambda pair: pair[1].position)}


def load_jobs(modules: Sequence[str]) -> None:
    """A worker finds a waiting job's function by name, so its module must load at start-up."""
    for module in modules:
        import_module(module)
