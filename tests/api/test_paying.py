"""Reviewing, paying and stopping a batch. Prolific is its stand-in."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tasks.crowd import after_restore
from tasks.models import Job, Payment
from tests.api.helpers import manager_of
from tests.channels.helpers import order_bonus
from tests.crowd.helpers import Worker, launch, ten_tasks, tend
from tests.crowd.markets import ProlificMarket
from tests.helpers import best_worst_study

pytestmark = pytest.mark.django_db

REASON = (
    "Every answer names the first item as best and the second as worst, whatever they say, in under a second."
)


@pytest.fixture
def market(prolific):
    return ProlificMarket(prolific)


def test_visits_are_approved_rejected_and_returned_once(market):
    script = manager_of(study := best_worst_study(8, tuple_count=3, launch=False))
    batch = market.launch(study, places=3, review_hours=48)
    for _ in range(3):
        market.visit(batch)
    tend(batch)
    good, bad, odd = script.every(f"visits/?batch={batch.id}&status=submitted")
    assert len(script.every(f"visits/{good['id']}/answers/")) == 3
    assert (
        "LOW_EFFORT"
        in script.error("POST", f"visits/{bad['id']}/", {"action": "reject", "reason": REASON})[1]
    )
    logged = []
    for _ in range(2):
        script("POST", f"visits/{good['id']}/", {"action": "approve"})
        script(
            "POST", f"visits/{bad['id']}/", {"action": "reject", "reason": REASON, "category": "LOW_EFFORT"}
        )
        script("POST", f"visits/{odd['id']}/", {"action": "ask-return", "reason": "It broke."})
        tend(batch)
        logged.append(len(script.every("audit/")))
    assert [(each["status"], each["decision"]) for each in script.every("visits/")] == [
        ("approved", "approve"),
        ("rejected", "reject"),
        ("submitted", "ask-return"),
    ]
    assert market.paid() == [good["worker"]] and market.ledgers_agree() and logged[0] == logged[1]


def test_places_and_bonuses_need_their_total_and_are_bought_once(market):
    script = manager_of(study := best_worst_study(8, tuple_count=3, launch=False))
    batch = market.launch(study, places=1)
    visit = market.visit(batch).visit
    tend(batch)
    places, bonus = f"batches/{batch.id}/places/", f"visits/{visit.id}/bonus/"
    for route, query, order in [
        (places, "places=2", {"places": 2}),
        (bonus, "amount=1.50", {"amount": "1.50", "reason": "Thanks.", "key": "thanks"}),
    ]:
        price, before = script("GET", f"{route}?{query}"), script("GET", "budget/")["committed"]
        assert "confirm" in script.error("POST", route, order)[1]
        assert price["total"] in script.error("POST", route, order | {"confirm": price["amount"]})[1]
        assert script("GET", "budget/")["committed"] == before
        for _ in range(2):
            script("POST", route, order | {"confirm": price["total"]})
            tend(batch)
        assert float(script("GET", "budget/")["committed"]) == pytest.approx(
            float(before) + float(price["total"])
        )
    assert "new key" in script.error("POST", bonus, order | {"amount": "2", "confirm": "0"})[1]
    assert market.paid("bonus") == [visit.worker] and market.ledgers_agree()

    route = f"batches/{batch.id}/"
    assert [script("PATCH", route, {"state": each})["state"] for each in ("paused", "open", "stopped")] == [
        "paused",
        "open",
        "stopping",
    ]
    tend(tend(batch))
    stopped = script("PATCH", route, {"state": "stopped"})
    assert stopped["state"] == "stopped" and stopped["committed"] == stopped["paid"]
    assert "is stopped" in script.error("PATCH", route, {"state": "open"})[1]


def test_on_an_open_link_the_manager_confirms_pays_and_records():
    script = manager_of(study := ten_tasks(launch=False))
    batch = launch(study, places=2)
    code = Worker(batch, participant="007").work()["finish"]["code"]
    [visit] = script.every("visits/?flagged=true")
    assert (visit["worker"], visit["code"]) == ("007", code)
    route = f"visits/{visit['id']}/"
    assert "unconfirmed" in script.error("POST", route, {"action": "approve"})[1]
    for action in ("confirm", "approve"):
        script("POST", route, {"action": action})
    tend(batch)
    [owed], [vacant] = script.every("payments/?state=ordered"), script.every("payments/?state=reserved")
    assert (owed["worker"], owed["amount"], vacant["worker"]) == ("007", "2.00", None)
    assert (
        "nothing is owed" in script.error("POST", f"payments/{vacant['id']}/", {"action": "record-paid"})[1]
    )

    after_restore.hold_batches()
    assert all(each["held"] for each in script.every("payments/"))
    assert not script("POST", f"batches/{batch.id}/", {"action": "release"})["held"]
    assert script("POST", f"payments/{owed['id']}/", {"action": "record-paid"})["state"] == "paid"
    order = {"amount": "1", "confirm": "1", "reason": "Thanks."}
    early, lost = (script("POST", route + "bonus/", order | {"key": key})["id"] for key in "ab")
    Payment.objects.filter(id=lost).update(state="unknown", sent_at=timezone.now() - timedelta(days=1))
    assert script("POST", f"payments/{early}/", {"action": "withdraw"})["state"] == "released"
    assert script.error("POST", f"payments/{lost}/", {"action": "withdraw"})[0] == 400
    assert script("POST", f"payments/{lost}/", {"action": "found-paid"})["state"] == "paid"
    assert script("GET", "budget/")["paid"] == "3.00"


def test_a_returned_visit_is_noted_and_erased_once(market):
    script = manager_of(study := best_worst_study(8, tuple_count=2, launch=False))
    worker = market.visit(batch := market.launch(study, places=1, review_hours=48))
    route = f"visits/{worker.visit.id}/"
    assert "Only a returned visit" in script.error("POST", route, {"action": "erase"})[1]
    market.site.give_back(worker.place)
    tend(batch)
    assert "then returned" in script("GET", route)["flag"] and len(script.every(route + "answers/")) == 2
    assert not script("POST", route, {"action": "note"})["flag"] and not script.every("visits/?flagged=true")
    for _ in range(2):
        assert script("POST", route, {"action": "erase"})["erased"]
    assert not script.every(route + "answers/")
    assert [each["kind"] for each in script.every("audit/")].count("erasure") == 1


def test_a_bonus_that_was_not_paid_is_released_and_a_failed_batch_is_retried(market):
    script = manager_of(study := best_worst_study(8, tuple_count=2, launch=False))
    visit = market.visit(batch := market.launch(study, places=1)).visit
    market.site.fail("pay_bonus", "error")
    bonus = order_bonus(visit)
    tend(batch)
    route, verdict = f"payments/{bonus.id}/", {"action": "found-not-paid"}
    assert "still being looked up" in script.error("POST", route, verdict)[1]
    Payment.objects.filter(id=bonus.id).update(sent_at=timezone.now() - timedelta(hours=1))
    assert script("POST", route, verdict)["state"] == "released"
    tend(batch)
    assert script("GET", "budget/")["committed"] == "2.80" and not market.paid("bonus")

    job, route = Job.objects.filter(batch=batch), f"batches/{batch.id}/"
    job.update(state="failed", message="It broke.")
    assert script("GET", route)["problem"] == "It broke."
    assert script("POST", route, {"action": "retry"})["problem"] is None and job.get().state == "waiting"


def test_a_plan_forecasts_a_target_reliability():
    script, wishes = manager_of(best_worst_study(launch=False)), {"channel": "link", "reward": "1"}
    assert script("POST", "plan/", wishes)["forecast"] is None
    assert script("POST", "plan/", wishes | {"target": 0.7})["forecast"]["judgments"]["likely"] > 0
    for target in (2, -1, "nan"):
        assert script.error("POST", "plan/", wishes | {"target": target})[0] == 400
