"""Where a batch costs something else than the ledger says. Only a manager can bring the ledger in line.

`Batch.difference` holds what was found: the service's `figures` if they are not ours, the number of people who failed
the test and have no line yet as `screen_outs`, the words for that as `said`, and the `total` that it would come to.
"""

from collections import Counter, defaultdict
from decimal import Decimal

from django.db import transaction

from tasks import audit
from tasks.channels import crowd_channel, strict_channel
from tasks.channels.base import Figures
from tasks.crowd.payments import ledger, screen_outs, states
from tasks.errors import UserError
from tasks.models import Batch, Payment, Person, Visit
from tasks.money import Price, written
from tasks.seams import Json
from tasks.studies.erasure import erased_id
from tasks.text import plural

State = Payment.State
ENDING = (Batch.State.STOPPING, Batch.State.STOPPED)
FOUND = "It was paid on the service's own site. Its fee and tax are estimates."


def compare(batch: Batch) -> None:
    """Read the service's figures, and store how they differ. A difference that has gone is cleared."""
    if not (channel := strict_channel(batch.channel)):
        return
    theirs = channel.figures(batch)
    with transaction.atomic():
        batch.stage.study.lock()
        batch.refresh_from_db(fields=["state", "places", "reward", "fee", "tax", "difference"])
        before = batch.difference
        found: Json = {
            "figures": _unlike(batch, theirs) if theirs else {},
            "screen_outs": max(0, len(screen_outs.unpaid(batch)) - screen_outs.unused(batch).count()),
        }
        batch.difference = None
        if any(found.values()):
            batch.difference = found | {
                "said": _words(batch, found),
                "total": str(_total_after(batch, found)),
            }
            if not before or before["said"] != batch.difference["said"]:
                said = f"Held batch {batch.id}. {batch.difference['said']}"
                audit.record(batch.stage.study, audit.Kind.PAYMENT, said, actor=None, automatic=True)
        batch.save(update_fields=["difference"])


def _unlike(batch: Batch, theirs: Figures) -> Json:
    found: Json = {}
    # A draft that is given up costs nothing, whatever its price.
    at_stake = batch.state not in ENDING or batch.visits.exists()
    if at_stake and (theirs.price.amount, theirs.price.total) != (batch.reward, batch.price.total):
        found["price"] = [str(part) for part in theirs.price]
    if theirs.places > batch.places and batch.state not in ENDING:
        found["places"] = theirs.places
    if bonuses := _unknown_bonuses(batch, theirs):
        found["bonuses"] = bonuses
    return found


def _unknown_bonuses(batch: Batch, theirs: Figures) -> list[list[int | str]]:
    """As a visit's id and an amount. One of ours that does not show there may just be on its way."""
    ours = defaultdict(list)
    sent = batch.payments.filter(kind=Payment.Kind.BONUS, state__in=[State.PAID, State.UNKNOWN])
    for whose, amount in sent.values_list("visit", "amount"):
        ours[whose].append(amount)
    visits = dict(batch.visits.filter(confirmed=True).values_list("remote_id", "id"))
    return [
        [visit_id, str(amount)]
        for ids, amounts in theirs.bonuses.items()
        if (visit_id := visits.get(ids[0]) or visits.get(erased_id(batch, *ids)))
        for amount in (Counter(amounts) - Counter(ours[visit_id])).elements()
    ]


def _words(batch: Batch, found: Json) -> str:
    service, currency = crowd_channel(batch.channel).title, batch.stage.study.currency
    figures, said = found["figures"], []
    if "price" in figures:
        price = Price(*map(Decimal, figures["price"]))
        if price.amount != batch.reward:
            said.append(f"The reward at {service} is now {written(price.amount, currency)}.")
        theirs, ours = (written(each.total, currency) for each in (price, batch.price))
        said.append(f"{service} charges {theirs} for a place, and the ledger has {ours}.")
    if "places" in figures:
        said.append(f"{service} has {figures['places']:,} places, and the ledger has {batch.places:,}.")
    if "bonuses" in figures:
        paid = written(sum((Decimal(amount) for _, amount in figures["bonuses"]), Decimal(0)), currency)
        said.append(f"{service} has paid {paid} in bonuses that the ledger lacks.")
    if count := found["screen_outs"]:
        said.append(
            f"No money is set aside for {plural(count, 'worker')} who failed the test and must be paid."
        )
    return " ".join(said)


def problem(batch: Batch) -> str:
    if not batch.difference:
        return ""
    held = "Nobody new gets in" + (", and this batch pays nobody," if ledger.in_dispute(batch) else "")
    total = written(Decimal(batch.difference["total"]), batch.stage.study.currency)
    return (
        f"{batch.difference['said']} {held} until a manager accepts a total of {total} on the batch's page."
    )


def _total_after(batch: Batch, found: Json) -> Decimal:
    with transaction.atomic():
        total = _enter(Batch.objects.get(id=batch.id), found, None)
        transaction.set_rollback(True)
    return total


def _enter(batch: Batch, found: Json, actor: Person | None) -> Decimal:
    """Write what was found into the ledger, and return what the batch then commits."""
    figures = found["figures"]
    if "price" in figures:
        _reprice(batch, Price(*map(Decimal, figures["price"])))
    if (extra := figures.get("places", 0) - batch.places) > 0 and batch.state not in ENDING:
        ledger.reserve_places(batch, extra, actor)
        batch.places += extra
    if count := found["screen_outs"]:
        to_come = 0 if batch.state in ENDING else screen_outs.allowance(batch, batch.places)
        screen_outs.reserve(batch, count + to_come, screen_outs.pay(batch), actor)
        screen_outs.order_due(batch)
    for visit_id, amount in figures.get("bonuses", []):
        _enter_bonus(batch.visits.get(id=visit_id), Decimal(amount), actor)
    batch.difference, batch.problem = None, ""
    batch.save(update_fields=["reward", "fee", "tax", "places", "difference", "problem"])
    return ledger.total(batch.payments.exclude(state=State.RELEASED))


def _enter_bonus(visit: Visit, amount: Decimal, actor: Person | None) -> None:
    """If the same amount waits to be sent for a failed test, this was that payment, as after a restore."""
    bonus = visit.payments.filter(screen_out=True, state=State.ORDERED, amount=amount).first()
    if bonus is None:
        bonus = states.new_bonus(visit, ledger.bonus_price(visit.batch, amount))
        bonus.save()
    states.bonus_paid(Payment.objects.filter(id=bonus.id), actor=actor, note=FOUND)


def _reprice(batch: Batch, price: Price) -> None:
    lines = batch.payments.filter(kind=Payment.Kind.REWARD)
    # A raised reward is paid for approved work too. A new fee is charged only from now on.
    if price.amount == batch.reward:
        lines = lines.exclude(state=State.PAID)
    lines.update(**price._asdict())
    batch.reward, batch.fee, batch.tax = price
    waiting = batch.payments.filter(screen_out=True, state__in=[State.RESERVED, State.ORDERED])
    if first := waiting.first():
        waiting.update(**ledger.bonus_price(batch, first.amount)._asdict())


@transaction.atomic
def accept(batch: Batch, confirmed: Decimal | None, actor: Person | None) -> str:
    """`confirmed` is the batch's new total, as the manager saw it."""
    study = batch.stage.study
    study.lock()
    batch.refresh_from_db(fields=["state", "places", "reward", "fee", "tax", "difference"])
    if not (found := batch.difference):
        return "There is nothing left to accept."
    before, total = ledger.committed(study), _enter(batch, found, actor)
    if total != confirmed:
        raise UserError(
            f"The batch would now come to {written(total, study.currency)}. Accept that exact amount to go ahead."
        )
    # What a stopped batch owes is a fact, and is recorded even past the budget.
    if (after := ledger.committed(study)) > max(before, study.budget) and batch.state not in ENDING:
        raise UserError(
            f"That needs a budget of {written(after, study.currency)}. Raise the budget, or stop the batch first."
        )
    said = f"Accepted a total of {written(total, study.currency)} for batch {batch.id}"
    audit.record(study, audit.Kind.PAYMENT, said, actor=actor)
    return f"{said}."


def notices(batch: Batch) -> list[str]:
    """What the service does otherwise than it was asked to, where this batch goes on paying."""
    service, said = crowd_channel(batch.channel).title, []
    live = batch.state != Batch.State.STOPPED
    if batch.state == Batch.State.OPEN:
        said += [
            f"Nobody new gets in until a manager has settled the figures of batch {other.id}, on its page. "
            "Work that has begun here is paid as usual."
            for other in ledger.waits_for(batch)
        ]
    if live and batch.listed_minutes and batch.listed_minutes < batch.allowed_minutes:
        said.append(
            f"{service} times a visit out after {plural(batch.listed_minutes, 'minute')}, and not the "
            f"{batch.allowed_minutes:,} that Goldsmith asked for. Slow workers may need to be paid by hand."
        )
    beyond = batch.payments.filter(note=ledger.BEYOND_THE_PLACES, visit__status=Visit.Status.SUBMITTED)
    if not live and (count := beyond.count()):
        said.append(
            f"{service} took {plural(count, 'submission')} after the batch had stopped, which commits another "
            f"{written(ledger.total(beyond), batch.stage.study.currency)}. See the flagged visits."
        )
    return said
