"""Sending decisions and bonuses to the channel. A line is marked before each call, in case the reply is lost."""

from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce, Now
from django.utils import timezone, translation
from django.utils.translation import gettext_noop

from tasks.channels import paying_channel
from tasks.channels.base import Declined, PayingChannel, Unavailable
from tasks.crowd.payments import states
from tasks.crowd.visits import statuses
from tasks.models import Batch, Payment, Visit
from tasks.money import written

Status, Decision, State = Visit.Status, Visit.Decision, Payment.State
RETURN_REASON = gettext_noop(
    "You did not pass the short test, so there is no work for you in this study. Thank you for trying."
)


@transaction.atomic
def make_automatic_decisions(batch: Batch) -> None:
    """Approve finished visits whose review window has ended, and ask those who failed the test to return theirs."""
    batch.stage.study.lock()
    undecided = batch.visits.filter(confirmed=True, decision="")
    undecided.filter(
        status=Status.SUBMITTED,
        outcome__in=Visit.EARNED,
        submitted_at__lte=timezone.now() - timedelta(hours=batch.review_hours),
    ).update(decision=Decision.APPROVE)
    if paying_channel(batch.channel):
        with translation.override(batch.stage.study.language):
            reason = translation.gettext(RETURN_REASON)
        undecided.filter(
            status__in=[Status.ACTIVE, Status.SUBMITTED], outcome=Visit.Outcome.FAILED_TEST
        ).update(decision=Decision.ASK_RETURN, reason=reason)


def calls_due(batch: Batch, *, synced: bool) -> Iterator[Callable[[], None]]:
    """The calls that this round should make, each as a function that makes it and stores the result.

    When the reply to a decision is lost, only the channel's list of visits shows whether it took effect. `synced` says
    that this round has read that list. If it has not, the only decisions sent are approvals that are not in doubt.
    """
    channel = paying_channel(batch.channel)
    due = _unsent(batch)
    if not synced:
        due = due.filter(
            decision=Decision.APPROVE, payments__kind=Payment.Kind.REWARD, payments__state=State.RESERVED
        )
    for visit_id in list(due.values_list("id", flat=True)):
        yield partial(_send_decision, channel, batch, visit_id)
    if channel:
        bonuses = batch.payments.filter(kind=Payment.Kind.BONUS)
        # A bonus restored from a backup has no id to look it up by, so a manager must say whether it was paid.
        for payment in bonuses.filter(state=State.UNKNOWN).exclude(remote_id=""):
            yield partial(_look_up_bonus, channel, payment)
        for payment in bonuses.filter(state=State.ORDERED):
            yield partial(_send_bonus, channel, payment)


def _unsent(batch: Batch) -> QuerySet[Visit]:
    ready = Q(status=Status.SUBMITTED) | Q(status=Status.ACTIVE, decision=Decision.ASK_RETURN)
    return batch.visits.filter(ready, decision_sent=False, problem="").exclude(decision="")


def _send_decision(channel: PayingChannel | None, batch: Batch, visit_id: int) -> None:
    # A round can be long, and the visit may have changed since it began.
    if not (visit := _unsent(batch).filter(id=visit_id).first()):
        return
    same = Visit.objects.filter(id=visit.id, decision=visit.decision)
    reward = visit.payments.filter(kind=Payment.Kind.REWARD)
    try:
        if channel and visit.decision == Decision.APPROVE:
            states.send_approval(reward, sent_at=Coalesce("sent_at", Now()))
            channel.approve(visit)
        elif channel and visit.decision == Decision.REJECT:
            channel.reject(visit)
        elif channel:
            channel.ask_return(visit)
    except Unavailable:
        states.approval_failed(reward)
        raise
    except Declined as error:
        states.approval_failed(reward)
        same.update(problem=str(error), noted=False)
        return
    with transaction.atomic():
        if visit.decision != Decision.ASK_RETURN:
            statuses.set_status(
                visit, Status.APPROVED if visit.decision == Decision.APPROVE else Status.REJECTED
            )
        same.update(decision_sent=True)


def _look_up_bonus(channel: PayingChannel, payment: Payment) -> None:
    line = Payment.objects.filter(id=payment.id)
    match channel.find_bonus(payment):
        case True:
            states.bonus_found_paid(line)
        case False:
            states.retry_bonus(line)


def _send_bonus(channel: PayingChannel, payment: Payment) -> None:
    line = Payment.objects.filter(id=payment.id)
    # A service may show only amounts, so two bonuses in doubt for one visit could not be told apart.
    if Payment.objects.filter(visit=payment.visit_id, kind=Payment.Kind.BONUS, state=State.UNKNOWN).exists():
        return
    try:
        price, remote_id = channel.prepare_bonus(payment)
    except Declined as error:
        _give_up(payment, states.cancel_bonus, str(error))
        return
    if price.amount != payment.amount:
        _give_up(
            payment, states.cancel_bonus, f"The channel would pay {price.amount}, which was not ordered."
        )
        return
    if price.total > payment.price.total:
        asked, confirmed = (written(each.total, payment.study.currency) for each in (price, payment.price))
        note = (
            f"The channel would charge {asked}, and {confirmed} was confirmed. Order it again at that price."
        )
        # The line keeps the new price, which the next order is then asked to confirm.
        _give_up(payment, states.cancel_bonus, note, fee=price.fee, tax=price.tax)
        return
    if not states.send_bonus(
        line, remote_id=remote_id, sent_at=Coalesce("sent_at", Now()), **price._asdict()
    ):
        return
    first_call = payment.sent_at is None
    payment.refresh_from_db()
    try:
        channel.pay_bonus(payment)
    except Unavailable:
        states.retry_bonus(line, sent_at=None if first_call else payment.sent_at)
        raise
    except Declined as error:
        _give_up(payment, states.bonus_failed, str(error))
    else:
        states.bonus_paid(line)


@transaction.atomic
def _give_up(payment: Payment, release: states.Transition, note: str, **fields: Any) -> None:
    """Release a bonus that cannot be paid, and flag its visit for a manager."""
    payment.study.lock()
    if release(Payment.objects.filter(id=payment.id), note=note, **fields):
        said = f"A bonus of {written(payment.amount, payment.study.currency)} was not paid. {note}"
        Visit.objects.filter(payments=payment).update(bonus_problem=said, noted=False)
