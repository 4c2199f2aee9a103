"""Handing out work."""

from collections.abc import Sequence
from enum import StrEnum

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from tasks.models import Assignment, Cursor, Member, Role, Stage, Study, Task
from tasks.queue.slots import free_lapsed_leases, lease_end, lock_task, release, settle

State = Assignment.State


class Idle(StrEnum):
    """Why a member gets no task."""

    NOT_STARTED = "not-started"
    PAUSED = "paused"
    CLOSED = "closed"
    NOT_ELIGIBLE = "not-eligible"
    WAITING = "waiting"
    NO_WORK = "no-work"


def claim(member: Member, stages: Sequence[Stage]) -> Assignment | Idle:
    """The member's current assignment, or a new one from the first of `stages` that has work for them."""
    outcome = _claim(member, stages)
    if outcome is Idle.NO_WORK and free_lapsed_leases(member.study_id):
        outcome = _claim(member, stages)
    if outcome is Idle.NO_WORK and _work_may_come(member, stages):
        return Idle.WAITING
    return outcome


@transaction.atomic
def _claim(member: Member, stages: Sequence[Stage]) -> Assignment | Idle:
    member.lock()
    state = Study.objects.values_list("state", flat=True).get(id=member.study_id)
    if state == Study.State.CLOSED:
        return Idle.CLOSED
    unfinished = list(
        member.assignments.filter(state__in=[State.HELD, State.LAPSED], excluded=False)
        .exclude(state=State.LAPSED, task__ticket=None)
        .select_related("task__stage__study")
        .order_by("state", "id")
    )
    for assignment in unfinished:
        held = Assignment.objects.filter(id=assignment.id, state=State.HELD)
        if assignment.state == State.HELD and held.update(lease_until=lease_end(assignment.task.stage)):
            return assignment
    if member.paused or member.role == Role.RESEARCHER:
        return Idle.NOT_ELIGIBLE
    if state == Study.State.PAUSED:
        return Idle.PAUSED
    if not stages:
        return Idle.NOT_STARTED
    for assignment in unfinished:
        if assignment.task.stage in stages and _resume(assignment):
            return assignment
    for stage in stages:
        if fresh := _take_next(member, stage):
            return fresh
    return Idle.NO_WORK


def _resume(assignment: Assignment) -> bool:
    task = lock_task(assignment.task_id)
    assignment.refresh_from_db()
    assignment.task = task
    if assignment.state == State.LAPSED and not assignment.excluded:
        settle(task, newcomer=assignment)
    return assignment.state == State.HELD


def open_to(member: Member, stage: Stage, after: int) -> QuerySet[Task]:
    """The tasks past a ticket that have a free slot for this member, in the order of the queue."""
    tasks = Task.objects.filter(stage=stage, ticket__gt=after).exclude(
        Exists(Assignment.objects.filter(task=OuterRef("id"), member=member))
    )
    barred = member.study.study_type.barred(member, stage)
    return (tasks.exclude(barred) if barred else tasks).order_by("ticket")


def _take_next(member: Member, stage: Stage) -> Assignment | None:
    cursor, _ = Cursor.objects.get_or_create(member=member, stage=stage)
    last_ticket = Stage.objects.values_list("last_ticket", flat=True).get(id=stage.id)
    if cursor.ticket >= last_ticket:
        return None
    task = open_to(member, stage, cursor.ticket).select_for_update(of=["self"], no_key=True).first()
    cursor.ticket = task.ticket if task and task.ticket else last_ticket
    cursor.save(update_fields=["ticket"])
    if task is None:
        return None
    task.stage = stage
    assignment = Assignment(task=task, member=member)
    settle(task, newcomer=assignment)
    return assignment


def _work_may_come(member: Member, stages: Sequence[Stage]) -> bool:
    """Whether an earlier stage is unfinished, or others hold tasks that they may yet give back."""
    earlier = Task.objects.filter(
        stage__in=member.study.stages.filter(position__lt=max(stage.position for stage in stages)),
        ticket__isnull=False,
    )
    held_by_others = Assignment.objects.filter(
        lease_until__isnull=False, task__stage__study=member.study_id
    ).exclude(Exists(Assignment.objects.filter(task=OuterRef("task"), member=member)))
    return earlier.exists() or held_by_others.exists()


@transaction.atomic
def skip(member: Member, assignment_id: int) -> None:
    """Give a task back. It is not offered to this member again unless they ask."""
    member.lock()
    unfinished = member.assignments.filter(id=assignment_id).exclude(state=State.COMPLETE)
    if found := unfinished.first():
        task = lock_task(found.task_id)
        release(unfinished.get(), State.SKIPPED)
        settle(task)


def skipped(member: Member) -> QuerySet[Assignment]:
    """What the member skipped and could still do."""
    return member.assignments.filter(state=State.SKIPPED, excluded=False, task__ticket__isnull=False)


def unskip(member: Member) -> None:
    skipped(member).update(state=State.LAPSED)
