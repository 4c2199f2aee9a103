"""Putting tasks into the queue and taking them out. Study types call these inside their own transactions."""

from collections.abc import Sequence

from django.utils import timezone

from tasks.bulk import insert
from tasks.models import Answer, Assignment, Member, Stage, Task
from tasks.queue.slots import issue_tickets, lock_task, release, settle


def add_tasks(
    stage: Stage, seconds: Sequence[int], screens: Sequence[int] | None = None, slots: int | None = None
) -> list[int]:
    """Add a task for each estimate in `seconds`, and return their ids. Without `slots`, the stage decides."""
    tickets = issue_tickets(stage.id, len(seconds))
    return insert(
        Task,
        {"number": tickets, "ticket": tickets, "seconds": seconds, "screens": screens or [1] * len(seconds)},
        stage_id=stage.id,
        slots=slots or Stage.objects.values_list("answers_wanted", flat=True).get(id=stage.id),
        sizing=Task.Sizing.FIXED if slots else Task.Sizing.STAGE,
    )


def add_answered_task(stage: Stage, member: Member | None, screens: int) -> list[int]:
    """Record screens that one person answered elsewhere as one finished task. Returns the answers' ids."""
    number = issue_tickets(stage.id, 1)[0]
    task = Task.objects.create(
        stage=stage, number=number, screens=screens, slots=1, taken=1, counted=1, sizing=Task.Sizing.FIXED
    )
    assignment = Assignment.objects.create(
        task=task,
        member=member,
        state=Assignment.State.COMPLETE,
        slot=1,
        screens_done=screens,
        completed_at=timezone.now(),
    )
    if member and (exclusion := member.exclusions.filter(undone_at=None).first()):
        exclusion.assignments.add(assignment)
        assignment.excluded = True
        release(assignment)
        settle(task)
    return insert(Answer, {"screen": range(screens)}, assignment_id=assignment.id)


def withdraw(task_id: int) -> None:
    """Take back a task whose input changed: delete it if nobody has touched it, and otherwise mark it stale."""
    task = lock_task(task_id)
    if not task.assignments.exists():
        task.delete()
    elif not task.stale:
        task.stale = True
        settle(task, revised=True)


def revive(task_id: int) -> None:
    """Offer and count a stale task again, because its input is what it was before."""
    task = lock_task(task_id)
    task.stale = False
    settle(task, revised=True)
