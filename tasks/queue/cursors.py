"""Finding the tasks that are open to a member, at a cost that does not grow with the study or their answers."""

from collections.abc import Iterator
from operator import itemgetter

from tasks.db import sql
from tasks.models import Cursor, Member, Stage, Task

LOOKED_AT_TOGETHER = 20
LOOKED_AT_FOR_FIT = 200


def position(member: Member, stage: Stage) -> int:
    return (
        sql.value(
            "SELECT ticket FROM tasks_cursor WHERE member_id = %s AND stage_id = %s", member.id, stage.id
        )
        or 0
    )


def _move(member: Member, stage: Stage, ticket: int) -> None:
    sql.rows(
        "INSERT INTO tasks_cursor (member_id, stage_id, ticket) VALUES (%s, %s, %s) "
        "ON CONFLICT (member_id, stage_id) DO UPDATE SET ticket = excluded.ticket",
        member.id,
        stage.id,
        ticket,
    )


def rewind(stages: list[Stage]) -> None:
    """Let everyone meet every open task again, because who may take what has changed."""
    Cursor.objects.filter(stage__in=stages).delete()


def open_to(member: Member, stage: Stage, after: int, at_a_time: int) -> Iterator[list[tuple[int, ...]]]:
    """The id, ticket, screens and seconds of tasks past a ticket that the member may take, some at a time."""
    while True:
        tasks = sql.whole_numbers(
            "id, ticket, screens, seconds",
            "tasks_task task WHERE stage_id = %s AND ticket > %s "
            "AND NOT EXISTS (SELECT 1 FROM tasks_assignment WHERE task_id = task.id AND member_id = %s "
            # The offset keeps PostgreSQL from reading all of the member's assignments for a join.
            f"LIMIT 1 OFFSET 0) ORDER BY ticket LIMIT {at_a_time:d}",
            stage.id,
            after,
            member.id,
        )
        if not tasks:
            return
        tasks.sort(key=itemgetter(1))
        barred = member.study.study_type.barred(member, stage, [task[0] for task in tasks])
        if allowed := [task for task in tasks if task[0] not in barred]:
            yield allowed
        if len(tasks) < at_a_time:
            return
        after = tasks[-1][1]


def lock_next(member: Member, stage: Stage, longest: float | None = None) -> Task | None:
    """Lock the first task that is open to the member and takes at most `longest` seconds, and move their cursor up."""
    [(start, last_ticket)] = sql.rows(
        "SELECT COALESCE((SELECT ticket FROM tasks_cursor WHERE member_id = %s AND stage_id = stage.id), 0), "
        "last_ticket FROM tasks_stage stage WHERE id = %s",
        member.id,
        stage.id,
    )
    if start >= last_ticket:
        return None
    for tasks in open_to(member, stage, start, LOOKED_AT_TOGETHER if longest is None else LOOKED_AT_FOR_FIT):
        ids = [task[0] for task in tasks if longest is None or task[3] <= longest][:LOOKED_AT_TOGETHER]
        if not ids:
            return None
        first_open = f"id IN {sql.among(ids)} AND ticket IS NOT NULL ORDER BY ticket LIMIT 1"
        # Others may be claiming all of these just now and still leave a slot, so in the end we wait for them.
        for skip_locked in (True, False):
            for task in sql.fetch(Task, first_open + sql.for_update(skip_locked), *ids):
                # A task that was passed over because it was locked or too long stays ahead of the cursor.
                _move(member, stage, tasks[0][1] - (task.id != tasks[0][0]))
                task.stage = stage
                return task
        if longest is not None:
            return None
    _move(member, stage, last_ticket)
    return None
