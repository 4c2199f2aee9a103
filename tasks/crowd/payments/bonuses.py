"""What a manager does with single payments: order or withdraw a bonus, settle one in doubt, or record one as paid."""

from datetime import timedelta
from decimal import Decimal

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from tasks.channels import paying_channel
from tasks.crowd.batch_job import wake
from tasks.crowd.payments import ledger, states
from tasks.errors import UserError
from tasks.models import Member, Payment, Person, Visit
from tasks.money import Price

State = Payment.State
LONGEST_REASON = 500
# Until then a manager is not asked, since a call may be under way, and Prolific takes some minutes to show a bonus.
DOUBT_AFTER = timedelta(minutes=15)


def bonus_price(visit: Visit, amount: Decimal) -> Price:
    """The most that may be charged: the published price, or a higher one that the service has named for the batch."""
    ledger.require_amount(amount, "A bonus", ledger.LARGEST_PAYMENT)
    if not amount:
        raise UserError("A bonus must be more than nothing.")
    earlier = visit.batch.payments.filter(kind=Payment.Kind.BONUS, amount=amount)
    prices = [ledger.bonus_price(visit.batch, amount), *(each.price for each in earlier)]
    return max(prices, key=lambda price: price.total)


@transaction.atomic
def order_bonus(
    visit: Visit, amount: Decimal, reason: str, confirmed: Decimal | None, *, token: str, actor: Person | None
) -> Payment:
    """A form that is sent twice has the same `token` both times, and so orders only one bonus."""
    study, price = visit.batch.stage.study, bonus_price(visit, amount)
    study.lock()
    if earlier := Payment.objects.filter(token=token).first():
        if (earlier.visit_id, earlier.amount) != (visit.id, amount):
            raise UserError(
                "This form has ordered another bonus already. Reload the page to order a new one."
            )
        return earlier
    if not Visit.objects.filter(id=visit.id, confirmed=True).exists():
        raise UserError("This visit is unconfirmed, so it cannot be paid.")
    if Member.objects.filter(id=visit.member_id, source=Member.Source.ERASED).exists():
        raise UserError("This worker's id has been erased, so they cannot be paid.")
    if not 0 < len(reason.strip()) <= LONGEST_REASON:
        raise UserError(f"Say what the bonus is for, in at most {LONGEST_REASON} characters.")
    ledger.require_funds(study, price.total, confirmed)
    Visit.objects.filter(id=visit.id).update(bonus_problem="")
    wake(visit.batch)
    payment = states.new_bonus(
        visit, price, reason=reason.strip(), token=ledger.order_token(token), ordered_by=actor
    )
    payment.save()
    states.log(payment, "Ordered", actor)
    return payment


def withdrawable(payments: QuerySet[Payment]) -> QuerySet[Payment]:
    """A manager's bonuses for which no money can have moved."""
    return payments.filter(kind=Payment.Kind.BONUS, state=State.ORDERED, sent_at=None, screen_out=False)


@transaction.atomic
def withdraw_bonus(payment: Payment, *, actor: Person) -> None:
    """The batch's job marks a line before it sends it, so only one of the two can have it."""
    payment.study.lock()
    line = Payment.objects.filter(id=payment.id)
    if states.cancel_bonus(withdrawable(line), note="A manager withdrew it."):
        states.log(payment, "Withdrew", actor)
    elif not line.filter(kind=Payment.Kind.BONUS, state=State.RELEASED).exists():
        raise UserError("Only a bonus that has been neither sent nor recorded as paid can be withdrawn.")


def unanswered(payments: QuerySet[Payment]) -> QuerySet[Payment]:
    """Bonuses that were sent and got no clear reply, but about which no manager is asked before `asked_at`."""
    waiting = payments.filter(
        kind=Payment.Kind.BONUS, state=State.UNKNOWN, sent_at__gte=timezone.now() - DOUBT_AFTER
    )
    return waiting.annotate(asked_at=F("sent_at") + DOUBT_AFTER)


def in_doubt(payments: QuerySet[Payment]) -> QuerySet[Payment]:
    """Bonuses that the service neither confirms nor denies."""
    return payments.filter(
        kind=Payment.Kind.BONUS, state=State.UNKNOWN, sent_at__lt=timezone.now() - DOUBT_AFTER
    )


@transaction.atomic
def settle_doubt(payment: Payment, *, was_paid: bool, actor: Person) -> None:
    """Store what a manager found at the service. A bonus that was not paid is released, and can be ordered anew."""
    payment.study.lock()
    doubtful = in_doubt(Payment.objects.filter(id=payment.id))
    note = f"A manager found that it was {'paid' if was_paid else 'not paid'}."
    settle = states.bonus_found_paid if was_paid else states.bonus_failed
    if not settle(doubtful, actor=actor, note=note):
        raise UserError("This payment is not in doubt, or is still being looked up.")
    if not was_paid:
        states.log(payment, "Released, as not paid,", actor)
    wake(payment.batch)


def record_paid(payment: Payment, *, actor: Person) -> None:
    """On an open link the manager pays people directly, and then records it here."""
    if paying_channel(payment.batch.channel):
        raise UserError("The channel pays this itself.")
    line = Payment.objects.filter(id=payment.id)
    paid = states.paid_by_manager(line, actor=actor, note="A manager recorded it as paid.")
    if not paid and line.filter(state=State.RELEASED).exists():
        raise UserError(
            "Nothing was recorded, because a bonus in the list has been withdrawn. Look at it again."
        )
