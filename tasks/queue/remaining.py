"""How many screens are left for a member, as their page shows it."""

from typing import NamedTuple

from tasks.models import Member, Stage
from tasks.queue import checks, claims
from tasks.seams import Json

# Counting further would make each answer cost more in a larger study.
MOST_TASKS_COUNTED = 1000
ALWAYS_COUNTED, ANSWERS_A_COUNT = 100, 20
MOST_COUNTS_KEPT = 10_000


class Count(NamedTuple):
    done: int
    left: int
    more: bool


_counts: dict[object, Count] = {}


def screens_left(member: Member, stage: Stage, in_hand: int) -> Json:
    """Counting is the dearest part of an answer, so while much is left, one count serves for several."""
    key, done = (member.id, member.joined_at, stage.id), member.screens_answered
    if count := _counts.get(key):
        left = count.left if count.more else count.left - (done - count.done)
        if left > ALWAYS_COUNTED and 0 < done - count.done < ANSWERS_A_COUNT:
            return {"left": left, "more": count.more}
    if len(_counts) > MOST_COUNTS_KEPT:
        _counts.clear()
    count = _counts[key] = _count(member, stage, in_hand)
    return {"left": count.left, "more": count.more}


def _count(member: Member, stage: Stage, in_hand: int) -> Count:
    ahead = claims.screens_ahead(member, stage, MOST_TASKS_COUNTED)
    more = sum(ahead) >= MOST_TASKS_COUNTED
    # A count that was cut short stays the same from task to task, and must do so across a check too.
    mixed_in = checks.to_come(member, stage, in_hand, ahead) if stage.check_rate and not more else 0
    return Count(member.screens_answered, in_hand + sum(ahead) + mixed_in, more)
