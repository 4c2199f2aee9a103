"""When paid work does not go to plan, the worker and the manager are told the truth, and have a way on."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.core.management import call_command
from django.db.models import F
from django.test import Client
from django.urls import reverse

from tasks import people
from tasks.crowd import summaries
from tasks.crowd.payments import bonuses, ledger
from tasks.crowd.visits import flags, review
from tasks.errors import UserError
from tasks.models import Answer, Payment, Role, Visit
from tasks.studies import erasure, lifecycle, stages
from tests.crowd.helpers import Worker, launch, ten_tasks, tend
from tests.crowd.markets import on
from tests.helpers import best_worst_study, run_jobs

pytestmark = pytest.mark.django_db
REASON = "The same row was chosen on every screen, whatever its text, in under a second each time. " * 2


class Manager:
    def __init__(self, batch):
        self.study, self.person, self.client = batch.stage.study, batch.launched_by, Client()
        self.client.force_login(self.person)

    def sees(self, name, *args, **query):
        url = reverse(name, args=[self.study.name, *args]) if name else self.study.get_absolute_url()
        response = self.client.get(url, query)
        assert response.status_code == 200
        return response.text

    def posts(self, name, *args, **fields):
        return self.client.post(reverse(name, args=[self.study.name, *args]), fields, follow=True).text


def give_bonus(visit, amount="2.00"):
    cost = bonuses.bonus_price(visit, Decimal(amount)).total
    return bonuses.order_bonus(visit, Decimal(amount), "For your work", cost, token="", actor=None)


def fall_silent(batch):
    batch.visits.update(seen_at=F("seen_at") - timedelta(days=1))
    tend(batch)


def test_a_pause_lets_those_inside_finish_and_keeps_newcomers_out():
    study = ten_tasks()
    batch = launch(study)
    begun, arrived = Worker(batch, participant="begun"), Worker(batch, participant="arrived")
    begun.work(2)
    lifecycle.pause(study)
    assert "notice" not in begun.ask()
    assert "try again later" in Worker(batch, participant="late").door.text
    assert [each.work()["done"] for each in (begun, arrived)] == [10, 10]
    assert Answer.objects.counted().count() == 20


@on("link", "prolific")
@pytest.mark.parametrize("change", ["pause", "close", "hold"])
def test_a_visit_that_is_cut_short_is_priced_first_called_so_and_flagged(market, change):
    study = ten_tasks()
    batch = market.launch(study, review_hours=1)
    worker = market.arrive(batch) if market.site else Worker(batch, participant="p")
    manager = Manager(batch)
    worker.work(2)
    number = worker.visit.member.number
    for page in (manager.sees(""), manager.sees("person", number), manager.sees("exclusion", number)):
        assert "ends 1 paid visit" in page and f"up to {batch.price.total} USD" in page
    if change == "pause":
        people.set_paused(worker.visit.member, True)
    else:
        lifecycle.close(study) if change == "close" else stages.set_mode(batch.stage, "held")
    ending = worker.work()
    assert ending["title"] == "This visit has ended early" and "paid in full" in ending["message"]
    market.hand_in(worker.place, ending["finish"]) if market.site else review.confirm(worker.visit)
    [flagged] = summaries.flagged(tend(batch))
    assert {"pause": "is paused", "close": "is closed", "hold": "is held"}[change] in flags.flag(flagged)
    assert "paid visit" not in manager.sees("")
    Visit.objects.update(submitted_at=F("submitted_at") - timedelta(hours=1))
    assert not summaries.flagged(tend(batch)) and worker.visit.status == "approved"


def test_someone_who_is_owed_nothing_is_erased_and_other_studies_are_named():
    batch = launch(ten_tasks(), reward=Decimal(0), review_hours=0)
    worker, manager = Worker(batch, participant="Özge"), Manager(batch)
    worker.work()
    for name in ("managed", "foreign"):
        other = ten_tasks(name=name)
        Worker(launch(other), participant="özge")
        if name == "foreign":
            other.members.filter(person=manager.person).update(role=Role.RESEARCHER)
    member = worker.visit.member
    assert [each.study.name for each in erasure.elsewhere(member)] == ["managed", "foreign"]
    page = manager.sees("erasure", member.number)
    assert "/managed/" in page and "foreign" not in page.lower() and "waits for review" in page
    with pytest.raises(UserError, match="stays as annotator-2 in managed, annotator-2 in foreign"):
        call_command("erase", "Özge", "--study", "words")
    review.confirm(worker.visit)
    tend(batch)
    erasure.erase_member(member, actor=None)
    run_jobs(manager.study)
    assert not Answer.objects.exists() and not tend(batch).problem


@on("link", "prolific")
def test_a_timed_out_visit_is_paid_by_its_bonus(market):
    batch = market.launch(ten_tasks())
    worker = market.arrive(batch) if market.site else Worker(batch, participant="p")
    manager = Manager(batch)
    worker.work(3)
    market.site.time_out(worker.place) if market.site else review.confirm(worker.visit)
    fall_silent(batch)
    assert "has not been paid" in manager.sees("review", worker.visit.id)
    bonus = give_bonus(worker.visit)
    assert "Being paid by a bonus of 2.00 USD" in manager.sees("batch", batch.id)
    tend(batch) if market.site else bonuses.record_paid(bonus, actor=manager.person)
    page = manager.sees("review", worker.visit.id)
    assert "Paid by a bonus of 2.00 USD" in page and not summaries.flagged(batch)
    assert "not been paid" not in page and "To pay for this work" not in page
    if not market.site:
        worker.enter()
        worker.work()
        assert "bonus of 2.00 USD before it was submitted" in flags.flag(worker.visit)


@on("link", "prolific")
def test_a_bonus_can_be_withdrawn_until_money_moves(market):
    batch = market.launch(ten_tasks())
    visit, manager = market.visit(batch).visit, Manager(batch)
    tend(batch)
    before = ledger.committed(manager.study)
    wrong = give_bonus(visit)
    assert "Withdraw the bonus of 2.00" in manager.sees("review", visit.id)
    assert "is withdrawn" in manager.posts("review-action", visit.id, "withdraw-bonus", line=wrong.id)
    bonuses.withdraw_bonus(wrong, actor=manager.person)
    assert ledger.committed(manager.study) == before
    right = give_bonus(visit, "1.00")
    if market.site:
        tend(batch)
        assert len(market.paid("bonus")) == 1 and market.ledgers_agree()
    else:
        stale = f"{right.id} {wrong.id}"
        assert "has been withdrawn" in manager.posts("batch-action", batch.id, "record-paid", ticked=stale)
        assert not batch.payments.filter(state="paid").exists()
        bonuses.record_paid(right, actor=manager.person)
    for line in (right, ledger.reward_of(visit)):
        with pytest.raises(UserError, match="Only a bonus"):
            bonuses.withdraw_bonus(line, actor=manager.person)


@on("prolific")
def test_a_bonus_with_no_clear_reply_comes_with_advice_at_once(market):
    batch = market.launch(ten_tasks())
    visit, manager = market.visit(batch).visit, Manager(batch)
    market.site.fail("pay_bonus", "error")
    bonus = give_bonus(visit)
    tend(batch)
    bonus.refresh_from_db()
    asked = f"by {bonus.sent_at + bonuses.DOUBT_AFTER:%H:%M} UTC"
    for where in [("crowd",), ("ledger",), ("batch", batch.id), ("review", visit.id)]:
        page = manager.sees(*where)
        assert "Do not order this bonus again" in page and asked in page and "Withdraw" not in page
    assert "do not order it again" in manager.sees("bonus", visit.id, amount="2")
    Payment.objects.update(sent_at=F("sent_at") - bonuses.DOUBT_AFTER)
    page = manager.sees("crowd")
    assert "Was this bonus paid?" in page and "Do not order" not in page


@on("mturk")
def test_work_that_was_never_submitted_has_a_way_to_be_paid(market):
    batch = market.launch(best_worst_study(40), minutes=1, places=3)
    worker, manager = market.arrive(batch, "AFORGETFUL"), Manager(batch)
    worker.work()
    assert "press Submit" in manager.sees("review", worker.visit.id)
    fall_silent(batch)
    page = manager.sees("review", worker.visit.id)
    assert "finished but never submitted" in page and "Ask this worker to submit another" in page
    second = market.visit(market.launch(manager.study, minutes=1, places=1), "AFORGETFUL").visit
    batch = second.batch
    tend(batch)
    assert f">visit {second.id}</a>, so give a bonus of 2.00 USD" in manager.sees("review", worker.visit.id)
    give_bonus(second)
    tend(batch)
    assert market.paid("bonus") == ["AFORGETFUL"]


def test_a_refused_launch_is_shown_as_failed_and_freed_in_one_step(market):
    batch = market.launch(ten_tasks(), publish=False)
    market.site.deposited = 0
    manager = Manager(tend(batch))
    page = manager.sees("batch", batch.id)
    assert "Nobody has come yet" not in page and f"free {ledger.committed(manager.study)} USD" in page
    assert all("Failed to open" in each for each in (page, manager.sees("crowd"), manager.sees("")))
    manager.posts("batch-action", batch.id, "stop")
    assert tend(batch).state == "stopped" and ledger.committed(manager.study) == 0


@on("mturk")
def test_a_place_that_was_lost_is_not_called_filled(market):
    batch = market.launch(best_worst_study(40), minutes=1, places=2, review_hours=1)
    visits, manager = [market.visit(batch).visit for _ in range(2)], Manager(batch)
    tend(batch)
    page = manager.sees("batch", batch.id)
    assert "Every place is filled" in page and "may be inside at once" in page
    review.reject(visits[0], REASON, actor=manager.person)
    tend(batch)
    page = manager.sees("batch", batch.id)
    assert "Every place is filled" not in page and "No place is left" in page and "Approve ticked" in page
    review.approve(visits[1], actor=manager.person)
    assert "Approve ticked" not in manager.sees("batch", batch.id)


def test_a_rejected_participant_reads_the_reason():
    batch = launch(ten_tasks())
    worker = Worker(batch, participant="p")
    worker.work()
    review.reject(worker.visit, "Not in <our> class: 100%.", actor=batch.launched_by)
    tend(batch)
    worker.enter()
    ending = worker.ask()
    assert "rejected" in ending["title"] and ending["message"].endswith("Not in <our> class: 100%.")
    assert not ending["finish"]
