"""Which visits need a person, and what that person can do."""

from decimal import Decimal

from tasks.channels import crowd_channel, paying_channel
from tasks.models import Payment, Stage, Study, Visit
from tasks.money import ZERO, written

Status, Decision, Outcome = Visit.Status, Visit.Decision, Visit.Outcome
LEFT = (Status.RETURNED, Status.TIMED_OUT)


def flag(visit: Visit) -> str:
    """Why a person should look at the visit, if they should."""
    if said := visit.problem or visit.bonus_problem:
        return said
    if visit.status in LEFT:
        return "" if bonuses_of(visit) else _unpaid(visit)
    if visit.status == Status.OTHER:
        return "The channel gives it a status that Goldsmith does not know. Look at it there."
    return _submitted(visit) if visit.status == Status.SUBMITTED else ""


def bonuses_of(visit: Visit) -> list[Payment]:
    """Those that a manager gave, and that are paid or on their way. It uses prefetched payments."""
    return [
        line
        for line in visit.payments.all()
        if line.kind == Payment.Kind.BONUS and line.state != Payment.State.RELEASED and not line.screen_out
    ]


def made_good(visit: Visit) -> str:
    """How a visit that gets no reward is paid all the same, if it is."""
    if visit.status not in (*LEFT, Status.REJECTED) or not (lines := bonuses_of(visit)):
        return ""
    paid = all(line.state == Payment.State.PAID for line in lines)
    return f"{'Paid' if paid else 'Being paid'} by a bonus of {_sum(visit, lines)}"


def never_submitted(visit: Visit) -> bool:
    """It was finished here, and its service, which learns of a worker only when they submit, has not heard of it."""
    return visit.earned and not visit.confirmed and bool(paying_channel(visit.batch.channel))


def _sum(visit: Visit, lines: list[Payment]) -> str:
    total: Decimal = sum((line.amount for line in lines), ZERO)
    return written(total, visit.batch.stage.study.currency)


def _unpaid(visit: Visit) -> str:
    if never_submitted(visit):
        counted = "count" if visit.status == Status.TIMED_OUT else "are left out"
        return f"It was finished but never submitted, so it has not been paid. Its answers {counted}."
    if visit.status == Status.TIMED_OUT and (
        visit.earned or visit.assignments.filter(screens_done__gt=0).exists()
    ):
        return "It timed out. Its answers count, and it has not been paid."
    if visit.decision == Decision.APPROVE:
        status = visit.get_status_display().lower()
        return f"It is {status}, so it could not be approved. Its answers are kept."
    if visit.earned:
        return "It was finished and then returned. It is not paid, and its answers are left out."
    return ""


def _submitted(visit: Visit) -> str:
    if not visit.confirmed:
        return "Confirm that this id is one of your participants. Until then nothing is owed."
    if not visit.earned and visit.decision in ("", Decision.ASK_RETURN):
        return (
            "It was submitted without the work being finished. Unless the worker returns it, "
            f"{crowd_channel(visit.batch.channel).title} will approve it by itself and pay the full reward."
        )
    if visit.decision == Decision.ASK_RETURN:
        return "It is finished, and a return was asked for. It stays unpaid until you approve it or the channel does."
    if visit.decision:
        return ""
    if early := [
        each for each in bonuses_of(visit) if visit.submitted_at and each.ordered_at < visit.submitted_at
    ]:
        return f"It got a bonus of {_sum(visit, early)} before it was submitted. Its reward comes on top of that."
    if visit.outcome == Outcome.CUT_SHORT:
        return f"It was cut short{_cause(visit)}. It is approved in full unless you decide otherwise."
    return ""


def _cause(visit: Visit) -> str:
    """The cause is not stored, so it is named only while it still holds."""
    member, stage = visit.member, visit.batch.stage
    if member.excluded or member.paused:
        return f": the worker is {'excluded' if member.excluded else 'paused'}"
    if stage.study.state == Study.State.CLOSED:
        return ": the study is closed"
    if stage.mode != Stage.Mode.OPEN:
        return f": the stage is {stage.mode}"
    return " by a change to the study, or to this worker's place in it"
