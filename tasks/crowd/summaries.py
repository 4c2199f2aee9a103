"""Where a study's batches and money stand, as plain JSON. Nothing here names a worker."""

from collections import Counter
from datetime import timedelta
from decimal import Decimal
from statistics import median

from django.db.models import QuerySet
from django.utils import timezone

from tasks.channels import crowd_channel, crowd_channels, paying_channel
from tasks.crowd import batch_job, differences
from tasks.crowd.payments import bonuses, ledger
from tasks.crowd.pricing.plans import text
from tasks.crowd.visits import flags
from tasks.models import Batch, Job, Payment, Study, Visit
from tasks.money import ZERO, Price
from tasks.seams import Json

State, Status = Payment.State, Visit.Status
ON_HOLD = "It was restored from a backup, and pays nobody until a manager releases it on its page."
OVERDUE_AFTER = timedelta(minutes=5)


def paid_batches(study: Study) -> QuerySet[Batch]:
    batches = Batch.objects.filter(stage__study=study, channel__in=list(crowd_channels()))
    return batches.select_related("stage__study", "job", "launched_by")


def money(study: Study) -> Json:
    sums = dict.fromkeys(State.values, ZERO)
    for state, *price in study.payments.values_list("state", "amount", "fee", "tax"):
        sums[state] += Price(*price).total
    del sums[State.RELEASED]
    committed = sum(sums.values(), ZERO)
    return {
        "currency": study.currency or None,
        "budget": text(study.budget) if study.currency else None,
        "committed": text(committed),
        "left": text(study.budget - committed) if study.currency else None,
        **{state: text(amount) for state, amount in sums.items()},
    }


def flagged(batch: Batch) -> list[Visit]:
    """The visits that wait for a person."""
    unseen = batch.visits.filter(noted=False).exclude(status=Status.APPROVED, problem="", bonus_problem="")
    unseen = unseen.select_related("member").prefetch_related("payments")
    return [visit for visit in unseen if flags.flag(visit)]


def failed_to_open(batch: Batch) -> bool:
    """The service refuses to list it, and nobody has come. Its job keeps trying until it is stopped."""
    refused = batch.state == Batch.State.OPEN and batch.problem.endswith(batch_job.REFUSED)
    return refused and not batch.held and not batch.visits.exists()


def inside(visits: QuerySet[Visit]) -> Json:
    """How many of these visits are under way, and what they cost if they are ended and paid in full."""
    working = visits.filter(status=Status.ACTIVE, outcome=Visit.Outcome.WORKING).select_related("batch")
    prices = [visit.batch.price.total for visit in working]
    return {"visits": len(prices), "cost": text(sum(prices, ZERO))}


def batch_summary(batch: Batch) -> Json:
    visits = Counter(batch.visits.values_list("status", flat=True))
    failure = batch.job.message if batch.job and batch.job.state == Job.State.FAILED else ""
    return {
        "id": batch.id,
        "stage": batch.stage.key,
        "title": batch.stage.title,
        "channel": batch.channel,
        "channel_title": crowd_channel(batch.channel).title,
        "state": str(batch.state),
        "failed_to_open": failed_to_open(batch),
        "link": None if paying_channel(batch.channel) else batch.entry_url,
        "places": batch.places,
        "filled": visits[Status.SUBMITTED] + visits[Status.APPROVED],
        "visits": {status.replace("-", "_"): visits[status] for status in Status.values},
        "flagged": len(flagged(batch)),
        "payments_in_doubt": bonuses.in_doubt(batch.payments.all()).count(),
        "reward": text(batch.reward),
        "minutes": batch.minutes,
        **measured_pay(batch),
        "committed": text(ledger.total(batch.payments.exclude(state=State.RELEASED))),
        "paid": text(ledger.total(batch.payments.filter(state=State.PAID))),
        "difference": batch.difference and {name: batch.difference[name] for name in ("said", "total")},
        "notices": differences.notices(batch),
        "problem": (ON_HOLD if batch.held else failure) or _neglect(batch) or batch.problem or None,
    }


def _neglect(batch: Batch) -> str:
    due = batch.job.due_at if batch.job else None
    if not due or timezone.now() - due < OVERDUE_AFTER:
        return ""
    return (
        f"Nothing has run this batch since {due:%Y-%m-%d %H:%M} UTC, so nobody is being approved or paid. "
        "On a team server, see that the Celery worker is running. Otherwise, start Goldsmith again."
    )


def measured_pay(batch: Batch) -> Json:
    """The reward divided by the median time, from entry to finish, of the full visits. It leaves bonuses out."""
    full = batch.visits.filter(outcome=Visit.Outcome.COMPLETE).exclude(
        status__in=[Status.REJECTED, Status.RETURNED]
    )
    times = [seconds for visit in full if (seconds := seconds_taken(visit))]
    if not times:
        return {"median_seconds": None, "hourly": None}
    seconds = max(1, round(median(times)))
    return {"median_seconds": seconds, "hourly": text(batch.reward * 3600 / Decimal(seconds))}


def seconds_taken(visit: Visit) -> float | None:
    return (visit.finished_at - visit.started_at).total_seconds() if visit.finished_at else None
