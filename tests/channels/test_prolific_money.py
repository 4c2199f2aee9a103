"""People who fail the test are paid, and nothing is spent while Prolific's figures are not the ledger's."""

import json
from decimal import Decimal
from io import StringIO

import pytest
from django.core.management import call_command

from tasks import jobs
from tasks.crowd import batch_job, batches
from tasks.crowd.payments import ledger
from tasks.crowd.pricing import offers, plans
from tasks.entry import questions
from tasks.errors import UserError
from tasks.seams import Example
from tasks.studies import language
from tests.api.helpers import manager_of
from tests.channels.helpers import launch, order_bonus, rounds, submitted
from tests.crowd.helpers import ORIGIN, Worker
from tests.crowd.markets import ProlificMarket
from tests.helpers import best_worst_study
from tests.narrative.helpers import narrative_study
from tests.pages.desk import Desk

COMPANY = Decimal("0.428")


@pytest.fixture
def market(prolific):
    return ProlificMarket(prolific)


def with_a_test(tries=1):
    study = best_worst_study(40, launch=False)
    stage = study.stages.get()
    questions.save(stage, Example({"items": "a\nb"}, {"best": 0, "worst": 1}, "Because."))
    questions.set_rules(stage, tested=True, pass_mark=100, tries=tries)
    return study


def fail(market, batch, who=None):
    """They leave on reading the last verdict."""
    worker = market.arrive(batch, who)
    for _ in range(batch.stage.tries):
        worker.ask("answer", question=worker.ask()["screen"]["question"], answer={"best": 1, "worst": 0})
    return worker


def accept(batch, total):
    batches.accept_difference(batch, Decimal(total), actor=None)
    return rounds(batch, 1)


def test_someone_who_fails_is_paid_once_from_what_the_plan_set_aside(market):
    study, site = with_a_test(), market.site
    wishes = offers.Wishes("prolific", minutes=1, places=3, reward=Decimal(2), origin=ORIGIN)
    plan = plans.plan(study.stages.get(), wishes)
    assert plan["screen_outs"] == {"count": 2, "pay": "0.14", "amount": "0.28"}
    assert [plan[name] for name in ("rewards", "fees", "tax", "total")] == ["6.00", "2.11", "0.41", "8.80"]
    batch = launch("prolific", study)
    assert ledger.committed(study) == Decimal("8.80") and "paid a bonus" in site.study["description"]

    worker = fail(market, batch)
    site.give_back(worker.place)
    rounds(batch, 1)
    again = market.arrive(batch, worker.visit.worker)
    assert "paid as a bonus" in again.ask()["finish"]["message"]
    site.give_back(again.place)
    batches.stop(batch)
    assert rounds(batch, 2).state == "stopped" and market.paid("bonus") == [worker.visit.worker]
    assert ledger.committed(study) == site.spent == Decimal("0.20") and market.ledgers_agree()


def test_more_failures_than_planned_pause_the_batch_until_their_pay_is_accepted(market):
    batch = launch("prolific", with_a_test(), options={"screen_outs": 1})
    workers = [fail(market, batch) for _ in range(2)]
    assert "1 worker who failed the test" in rounds(batch, 1).problem
    assert market.site.study["status"] == "PAUSED" and len(market.paid("bonus")) == 1
    assert not accept(batch, "9.00").problem and market.site.study["status"] == "ACTIVE"
    assert market.paid("bonus") == [each.visit.worker for each in workers] and market.ledgers_agree()


@pytest.mark.parametrize("set_aside", [1, 2])
def test_a_screen_out_that_prolific_has_paid_already_is_not_paid_again(market, set_aside):
    """As when a backup is restored from before it was paid, or a manager pays it on Prolific's site."""
    batch = launch("prolific", with_a_test(), options={"screen_outs": set_aside})
    first, second = (fail(market, batch) for _ in range(2))
    market.site.bonus_on_website(second.place, 14)
    accept(batch, rounds(batch, 1).difference["total"])
    assert market.paid("bonus") == [second.visit.worker, first.visit.worker]
    assert not rounds(batch, 1).problem and market.ledgers_agree()


def test_the_request_to_return_is_in_the_studys_language(market):
    language.change(study := with_a_test(), "de", actor=None)
    worker = fail(market, batch := launch("prolific", study))
    worker.ask()
    rounds(batch, 1)
    assert "nicht bestanden" in worker.place["return_reasons"][0]


def test_only_a_comprehension_check_goes_unpaid_and_only_while_it_is_one(market):
    study, unpaid = with_a_test(), {"failed_test": "unpaid"}
    with pytest.raises(UserError, match="only one try"):
        launch("prolific", study, options=unpaid)
    questions.set_rules(study.stages.get(), tested=True, pass_mark=100, tries=2)
    batch = launch("prolific", study, options=unpaid)
    assert "bonus" not in fail(market, batch).ask()["finish"]["message"]
    assert not rounds(batch, 1).problem and ledger.committed(study) == batch.price.total * 3

    questions.set_rules(study.stages.get(), tested=True, pass_mark=100, tries=1)
    assert "who failed the test and must be paid" in rounds(batch, 1).problem


def test_free_text_is_no_comprehension_check(db):
    stage = narrative_study().stages.get(key="write")
    questions.set_rules(stage, tested=True, pass_mark=100, tries=2)
    wishes = offers.Wishes("prolific", options={"failed_test": "unpaid"})
    assert "comprehension" not in " ".join(offers.offer(stage, wishes).obstacles)
    questions.save(stage, Example({"text": "I lost my keys."}, {"text": "Lost keys."}, "Because."))
    assert "answered in free text" in " ".join(offers.offer(stage, wishes).obstacles)


def test_a_draft_that_costs_more_than_its_quote_waits_for_the_manager_and_the_budget(prolific):
    prolific.account_rates, prolific.fee_rate = (prolific.fee_rate, prolific.vat_rate), COMPANY
    batch = launch("prolific", budget="9")
    assert "charges 3.03 USD for a place, and the ledger has 2.80 USD" in batch.problem
    with pytest.raises(UserError, match=r"come to 9\.09 USD"):
        accept(batch, "8.40")
    with pytest.raises(UserError, match=r"needs a budget of 9\.09 USD"):
        accept(batch, "9.09")
    assert rounds(batch, 1).difference and prolific.study["status"] == "UNPUBLISHED"
    ledger.set_budget(batch.stage.study, Decimal(10), "USD")
    assert not accept(batch, "9.09").problem and prolific.study["status"] == "ACTIVE"


def test_a_dearer_draft_can_be_given_up(prolific):
    prolific.account_rates = (Decimal(0), Decimal(0))
    batches.stop(batch := launch("prolific"))
    assert not rounds(batch, 1).problem and not ledger.committed(batch.stage.study)


def test_a_raised_reward_holds_every_payment_and_then_reprices_what_was_paid(market):
    batch, site = launch("prolific"), market.site
    first = submitted(batch, site)[1]
    rounds(batch, 1)
    submitted(batch, site)
    order_bonus(first)
    site.raise_reward(300)
    assert "reward at Prolific is now 3.00 USD" in rounds(batch, 2).problem
    assert len(site.ledger) == 1 and site.study["status"] == "PAUSED"
    with pytest.raises(UserError, match="are not the ledger's"):
        order_bonus(first, token="second")
    assert not accept(batch, "14.70").problem and len(site.ledger) == 3 and market.ledgers_agree()


def test_a_reward_that_is_raised_after_the_end_is_recorded_even_past_the_budget(market):
    batch = launch("prolific", places=1, budget="2.80")
    submitted(batch, market.site)
    batches.stop(batch)
    assert rounds(batch, 1).state == "stopped"
    with pytest.raises(jobs.Again):
        batch_job.tend_batch(lambda share: None, batch.id)
    market.site.raise_reward(300)
    assert not accept(rounds(batch, 1), "4.20").problem and market.ledgers_agree()


def test_places_and_bonuses_from_prolifics_site_are_told_and_entered(market):
    batch, site = launch("prolific"), market.site
    held, visit = submitted(batch, site)
    order_bonus(visit)
    assert not rounds(batch, 2).problem
    site.bonus_on_website(held, 150)
    site.study["total_available_places"] = 4
    rounds(batch, 1)
    out, err = StringIO(), StringIO()
    call_command("status", "words", "--json", stdout=out, stderr=err)
    assert "has 4 places, and the ledger has 3. Prolific has paid 1.50 USD in bonuses" in err.getvalue()
    assert "a total of 15.40 USD" in json.loads(out.getvalue())["batches"][0]["problem"]
    batch = accept(batch, "15.40")
    assert (batch.problem, batch.places) == ("", 4) and market.ledgers_agree()


def test_the_page_and_the_api_show_screen_outs_and_take_a_difference(prolific):
    study = with_a_test()
    desk, script = Desk(study), manager_of(study)
    assert "Up to 2 screen-outs at 0.14 0.28" in desk.read("launch/prolific/?minutes=1&places=3")
    plan = script("POST", "plan/", {"channel": "prolific", "minutes": 1, "places": 3})
    assert plan["screen_outs"] == {"count": 2, "pay": "0.14", "amount": "0.28"}
    batch = launch("prolific", study)
    assert "3 unfilled places" in (lines := desk.read("ledger/")) and "2 unused screen-outs" in lines
    prolific.raise_reward(300)
    page = f"batches/{rounds(batch, 1).id}/"
    assert "would come to 13.00 USD instead of 8.80 USD" in desk.read(page)
    assert "Accepted a total of 13.00 USD" in desk.press(f"{page}accept", confirm="13.00")

    prolific.raise_reward(450)
    rounds(batch, 1)
    assert script.every("batches/")[0]["difference"]["total"] == "19.30"
    assert script.error("PATCH", page, {"accept": "13.00"})[0] == 400
    after = script("PATCH", page, {"accept": "19.30"})
    assert (after["difference"], after["problem"], after["committed"]) == (None, None, "19.30")


def test_the_balance_and_added_places_cover_screen_outs(prolific):
    study = with_a_test()
    prolific.deposited = 879
    with pytest.raises(UserError, match=r"It costs 8\.80 USD, and 8\.79 USD is available"):
        launch("prolific", study)
    prolific.deposited = 840 + 579
    batch = launch("prolific", study)
    with pytest.raises(UserError, match=r"It costs 5\.80 USD, and 5\.79 USD is available"):
        batches.add_places(batch, 5, Decimal("5.80"), actor=None)
    prolific.deposited += 1
    with pytest.raises(UserError, match=r"This costs 5\.80 USD"):
        batches.add_places(batch, 5, Decimal("5.60"), actor=None)
    desk, page = Desk(study), f"batches/{batch.id}/places/?had=3&more=2"
    assert "2 places at 2.00, and up to 1 screen-out at 0.14" in desk.read(page)
    batches.add_places(batch, 5, Decimal("5.80"), actor=None)
    assert ledger.committed(study) == Decimal("14.60")


def test_other_batches_pay_what_they_owe_and_let_nobody_in_until_a_difference_is_accepted(market):
    other, site = launch("prolific"), market.site
    study, theirs = other.stage.study, site.study
    submitted(other, site)
    by_link, held = launch("link", study), launch("prolific", study)
    site.raise_reward(300)
    assert rounds(held, 1).difference and not rounds(other, 1).problem
    assert theirs["status"] == "PAUSED" and len(market.paid()) == 1
    assert "try again later" in Worker(by_link, participant="early").door.text
    assert f"settled the figures of batch {held.id}" in Desk(study).read(f"batches/{other.id}/")
    out, err = StringIO(), StringIO()
    call_command("status", "words", stdout=out, stderr=err)
    assert "waits for you" in out.getvalue() and f"/crowd/batches/{held.id}/" in err.getvalue()

    accept(held, "12.60")
    assert not rounds(other, 1).problem and theirs["status"] == "ACTIVE"
    assert Worker(by_link, participant="later").url
