"""Who holds a task's slots. Every change to an assignment ends in `settle`, with the task locked."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from tasks.models import Assignment, Stage, Task

State = Assignment.State


def lock_task(task_id: int) -> Task:
    return (
        Task.objects.select_for_update(of=["self"], no_key=True)
        .select_related("stage__study")
        .get(id=task_id)
    )


def issue_tickets(stage_id: int, count: int) -> range:
    """Places at the back of a stage's queue.

    The stage stays locked until the transaction ends, so tickets become visible in order and no cursor passes one
    that is still to come.
    """
    stage = Stage.objects.filter(id=stage_id)
    stage.update(last_ticket=F("last_ticket") + count)
    last = stage.values_list("last_ticket", flat=True).get()
    return range(last - count + 1, last + 1)


def lease_end(stage: Stage) -> datetime:
    return timezone.now() + timedelta(minutes=stage.lease_minutes)


def settle(task: Task, *, newcomer: Assignment | None = None, revised: bool = False) -> None:
    """Share out a locked task's slots, and let the study follow up if its counted answers changed.

    Holders keep their slots, free ones go to the oldest spare answers, and only then to the `newcomer`, who is
    saved as held if one was left. Pass `revised` when an answer or the number of slots changed.
    """
    capacity = 0 if task.stale else task.slots
    line = sorted(
        Assignment.objects.filter(task=task, state__in=[State.HELD, State.COMPLETE], excluded=False),
        key=lambda each: (
            each.slot is None,
            each.state == State.HELD,
            each.completed_at or each.claimed_at,
            each.id,
        ),
    )
    if newcomer:
        line.append(newcomer)
    seated = line[:capacity]
    for assignment in line[capacity:]:
        if assignment.slot is not None:
            release(assignment)

    used = {assignment.slot for assignment in seated}
    free = (slot for slot in range(1, capacity + 1) if slot not in used)
    for assignment in seated:
        if assignment.slot is None or assignment.slot > capacity:
            assignment.slot = next(free)
            if assignment is newcomer:
                assignment.state, assignment.lease_until = State.HELD, lease_end(task.stage)
            revised |= assignment.state == State.COMPLETE
            assignment.save()

    counted = sum(assignment.state == State.COMPLETE for assignment in seated)
    revised |= counted != task.counted
    task.taken, task.counted = len(seated), counted
    if task.taken == capacity:
        task.ticket = None
    elif task.ticket is None:
        # People who passed the task while it was full meet it again at the back.
        task.ticket = issue_tickets(task.stage_id, 1)[0]
    task.save(update_fields=["slots", "sizing", "stale", "taken", "counted", "ticket"])
    if revised:
        task.stage.study.study_type.follow_up(task)


def release(assignment: Assignment, unfinished: str = State.LAPSED) -> None:
    """Give up the slot and keep what was answered. The caller settles the task."""
    assignment.slot = assignment.lease_until = None
    if assignment.state != State.COMPLETE:
        assignment.state = unfinished
    assignment.save(update_fields=["slot", "lease_until", "state", "excluded"])


def free_lapsed_leases(study_id: int | None = None) -> int:
    """Free the slots whose leases have run out, and count them."""
    overdue = Assignment.objects.filter(lease_until__lt=timezone.now())
    within = overdue.filter(task__stage__study=study_id) if study_id else overdue
    freed = 0
    for assignment_id, task_id in list(within.values_list("id", "task_id")):
        with transaction.atomic():
            task = lock_task(task_id)
            if assignment := overdue.filter(id=assignment_id).first():
                release(assignment)
                settle(task)
                freed += 1
    return freed
