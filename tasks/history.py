"""The history of a study's wording and rules. The function that changes one records it, in its own transaction."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime
from functools import cache
from typing import Any

from django.db import transaction
from django.db.models import Count, Exists, Max, Min, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse

from tasks.models import Answer, Change, Member, Stage, Study, Task
from tasks.models.queue import AnswerQuerySet
from tasks.seams import Json

# The row that marks when a stage of release 0.1 began to have a history. Its `after` is the stage's `reworded`.
BEGAN = "began"

_request: ContextVar[HttpRequest | None] = ContextVar("history_request", default=None)
_warnings: ContextVar[list[str] | None] = ContextVar("history_warnings", default=None)


def record(where: Study | Stage, name: str, label: str, before: Any, after: Any) -> bool:
    """Whether anything changed. White space alone is no change, since browsers rewrite line ends."""
    if _essence(before) == _essence(after):
        return False
    study, stage = (where.study, where) if isinstance(where, Stage) else (where, None)
    person = getattr(getattr(_request.get(), "user", None), "pk", None)
    actor = study.members.filter(person=person).first() if person else None
    study.changes.create(stage=stage, name=name, label=label, before=before, after=after, actor=actor)
    return True


@transaction.atomic
def set_on_stage(stage: Stage, field: str, label: str, value: Any) -> None:
    """Store one of a stage's settings, and record the change."""
    stage.study.lock()
    stage.refresh_from_db(fields=[field])
    record(stage, field, label, getattr(stage, field), value)
    setattr(stage, field, value)
    stage.save(update_fields=[field])


def _essence(value: Any) -> Any:
    return value.split() if isinstance(value, str) else value


def name_the_actor(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[..., HttpResponse]:
    """Middleware. Study types stand between a request and its changes, and need not pass on who made it."""

    def middleware(request: HttpRequest) -> HttpResponse:
        token = _request.set(request)
        try:
            return get_response(request)
        finally:
            _request.reset(token)

    return middleware


def warn(message: str) -> None:
    if (collected := _warnings.get()) is not None:
        collected.append(message)


@contextmanager
def warnings() -> Iterator[list[str]]:
    """Gives a list that fills with what the changes inside the block mean for answers already given."""
    collected: list[str] = []
    token = _warnings.set(collected)
    try:
        yield collected
    finally:
        _warnings.reset(token)


def listed(study: Study) -> QuerySet[Change]:
    return study.changes.exclude(name=BEGAN).select_related("stage", "actor__person")


def in_words(value: Any, separator: str = "; ") -> str:
    if isinstance(value, dict):
        return separator.join(f"{name.replace('_', ' ')}: {in_words(each)}" for name, each in value.items())
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value in (None, "", []):
        return "none"
    return ", ".join(map(in_words, value)) if isinstance(value, list) else str(value)


def answers_by_people(stage: Stage) -> AnswerQuerySet:
    """Those that were given on Goldsmith's own screens. Nothing was shown for a loaded or simulated answer."""
    return (
        Answer.objects.get_queryset()
        .filter(assignment__task__stage=stage)
        .exclude(assignment__task__sizing=Task.Sizing.LOADED)
        .exclude(assignment__member__source=Member.Source.SIMULATED)
    )


class Timeline:
    """Which values of a stage's settings its counted answers were given under.

    An answer belongs to the value that stood when its screen was handed out, since an open screen does not change.
    """

    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.changes = list(Change.objects.filter(Q(stage=stage) | Q(stage=None), study=stage.study_id))
        self._counted = answers_by_people(stage).counted()
        span = self._counted.aggregate(
            n=Count("id"), first=Min("assignment__claimed_at"), last=Max("submitted_at")
        )
        self.answers: int = span["n"]
        self._first, self._last = span["first"], span["last"]
        self._around = cache(self._count_around)

    def versions(self, name: str, current: Any, *, wording: bool = False) -> list[Json]:
        """Each `value` with its `answers`, in order of first use. A value with no answers is left out.

        `open_at_change` of them were sent after the value was replaced, so a reload could have shown the next.
        Release 0.1 kept no history, so its answers have a version that is not `recorded`, unless this is
        `wording` that it knew to be unedited.
        """
        own = [change for change in self.changes if change.name == name]
        ends = [(change.at, True, change.before) for change in own]
        began = next((change for change in self.changes if change.name == BEGAN), None)
        if began and (began.after or not wording):
            ends.insert(0, (began.at, False, None))
        found: dict[str, Json] = {}
        so_far = 0
        for until, recorded, value in [*ends, (None, True, current)]:
            sent, still_open = self._around(until)
            if (answers := sent + still_open - so_far) > 0:
                blank = {"value": value, "recorded": recorded, "answers": 0, "open_at_change": 0}
                version = found.setdefault(repr((recorded, _key(value))), blank)
                version["answers"] += answers
                version["open_at_change"] += min(still_open, answers)
                so_far += answers
        return list(found.values())

    def _count_around(self, moment: datetime | None) -> tuple[int, int]:
        """The answers that were sent before the moment, and those whose screen was open at it."""
        if moment is None or not self.answers or moment > self._last:
            return self.answers, 0
        if moment <= self._first:
            return 0, 0
        # Each answer's reply holds the next screen, so only a task's first answer after the moment was open.
        earlier = Answer.objects.filter(
            assignment=OuterRef("assignment"), submitted_at__gte=moment, id__lt=OuterRef("id")
        )
        spanning = self._counted.filter(assignment__claimed_at__lt=moment, submitted_at__gte=moment)
        # A workbook hands out all its screens at once.
        still_open = spanning.filter(~Exists(earlier) | Q(assignment__workbook__isnull=False))
        return self._counted.filter(submitted_at__lt=moment).count(), still_open.count()


def _key(value: Any) -> Any:
    # PostgreSQL does not keep the order of an object's keys.
    return sorted(value.items()) if isinstance(value, dict) else _essence(value)
