"""A study of numbers, where the highest is best, and people who answer it through the page's own requests."""

from django.test import Client

from tasks.entry import questions
from tasks.seams import Example
from tests.helpers import best_worst_study


def numbers_study(items=12, checks=0, rate=20, **options):
    study = best_worst_study([str(number) for number in range(items)], **options)
    stage = study.stages.get()
    for number in range(1, checks + 1):
        source = {"items": "\n".join(str(1000 * number + each) for each in (3, 2, 1, 0))}
        questions.save(stage, Example(source, {"best": 0, "worst": 3}, ""), check=True)
    if checks:
        questions.set_check_rate(stage, rate)
    return study


def is_check(state):
    return int(state["screen"]["shown"]["items"][0]) >= 1000


def careful(shown):
    values = [int(item) for item in shown["items"]]
    return {"best": values.index(max(values)), "worst": values.index(min(values))}


def backwards(shown):
    return dict(zip(("worst", "best"), careful(shown).values(), strict=True))


def lazy(shown):
    return {"best": 0, "worst": 1}


def answer(who, state, choose=careful, seconds=8):
    place = {name: state["screen"][name] for name in ("assignment", "screen")}
    return who.ask("answer", answer=choose(state["screen"]["shown"]), seconds=seconds, **place)


def states(who, choose=careful, seconds=8, until=lambda state: False):
    """Every state that they meet, up to the one that they stop at."""
    met = [who.ask()]
    while met[-1]["status"] == "work" and not until(met[-1]):
        met.append(answer(who, met[-1], choose, seconds))
    return met


def manager_of(study):
    client = Client()
    client.force_login(study.members.first().person)
    return client
