"""What a launch would cost, as plain JSON. Amounts are strings, so that no reader takes them for floats."""

from decimal import Decimal

from tasks.channels import crowd_channel, paying_channel
from tasks.crowd import ledger, offers
from tasks.errors import UserError
from tasks.models import Batch, Stage, Study
from tasks.money import ZERO, Price, cents, written
from tasks.seams import Json


def find_stage(study: Study, key: str | None) -> Stage:
    """The stage with this key, or else the one that most needs workers."""
    stages = list(study.stages.all())
    if key:
        if found := next((stage for stage in stages if stage.key == key), None):
            return found
        raise UserError(f"There is no stage {key!r}. The stages are {', '.join(s.key for s in stages)}.")
    if study.state == Study.State.DRAFT:
        return next((each.stage for each in study.study_type.estimate(study) if each.answers), stages[0])
    waiting = [
        stage
        for stage in stages
        if stage.mode == Stage.Mode.OPEN and stage.tasks.exclude(ticket=None).exists()
    ]
    return min(waiting, key=lambda stage: offers.promised_places(stage) > 0, default=stages[0])


def plan(stage: Stage, wishes: offers.Wishes) -> Json:
    """One batch and the whole study, at the channel's published rates and with no call."""
    study, made = stage.study, offers.offer(stage, wishes)
    parts = offers.whole_study(study, wishes)
    whole = Price(*(sum((part.cost[index] for part in parts), ZERO) for index in range(3)))
    found = describe(made)
    if len(parts) > 1 and study.currency and whole.total > study.budget:
        found["warnings"].append(
            f"The whole study would cost about {written(whole.total, made.currency)}, and the budget is "
            f"{written(study.budget, made.currency)}."
        )
    return found | {
        "pipeline": {
            "stages": [_figures(part) for part in parts],
            "places": sum(part.batch.places for part in parts),
            **amounts(whole),
        }
    }


def describe(made: offers.Offer) -> Json:
    study, channel = made.batch.stage.study, crowd_channel(made.batch.channel)
    wages, unpaid = channel.wages.get(made.currency), not made.batch.reward
    return {
        "study": study.name,
        "channel": made.batch.channel,
        "channel_title": channel.title,
        "notice": channel.notice,
        "currency": made.currency,
        **_figures(made),
        "places_needed": made.places_needed,
        "review_hours": made.batch.review_hours,
        "options": made.batch.options,
        "minimum_hourly": text(wages.minimum) if wages else None,
        "recommended_hourly": text(wages.recommended) if wages else None,
        "budget_left": text(study.budget - ledger.committed(study)) if study.currency else None,
        "obstacles": made.obstacles,
        "warnings": ["The reward is 0, so nobody is paid for this work."]
        * (unpaid and not paying_channel(made.batch.channel))
        + made.cautions,
    }


def _figures(made: offers.Offer) -> Json:
    batch: Batch = made.batch
    return {
        "stage": batch.stage.key,
        "title": batch.stage.title,
        "places": batch.places,
        "minutes": batch.minutes,
        "reward": text(batch.reward),
        "hourly": text(made.hourly),
        "pilot": {"answers": made.pace.answers, "pace": made.pace.factor} if made.pace.answers else None,
        **amounts(made.cost),
    }


def amounts(price: Price) -> Json:
    names = ("rewards", "fees", "tax", "total")
    return {name: text(amount) for name, amount in zip(names, (*price, price.total), strict=True)}


def text(amount: Decimal) -> str:
    return str(cents(amount))
