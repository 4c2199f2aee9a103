"""Fifteen failures that other crowd tools have had in public. Each test names the report that it comes from."""

import json
from datetime import timedelta
from decimal import Decimal
from unittest.mock import patch

import pandas as pd
import pytest
from django.db import OperationalError
from django.test import Client

from exports.export import FORMATS, export_study
from tasks.crowd import batches
from tasks.crowd.payments import bonuses, ledger
from tasks.crowd.visits import flags, review, statuses
from tasks.entry import questions
from tasks.errors import UserError
from tasks.models import Answer, Assignment, Batch, Visit
from tasks.seams import Example
from tasks.studies.progress import stage_progress
from tests.crowd.helpers import Worker, ten_tasks, tend
from tests.crowd.markets import on
from tests.helpers import at_once, best_worst_study
from tests.narrative.helpers import narrative_study
from tests.standins.server import NoPlace

PICK = {"best": 0, "worst": 1}


def finished(batch):
    return all(task.has_its_answers for task in batch.stage.tasks.all())


def place_of(state):
    return {name: state["screen"][name] for name in ("assignment", "screen")}


@pytest.mark.postgres
def test_01_a_completion_that_arrives_twice_is_paid_once(transactional_db, market):
    """Dallinger #5726"""
    batch = market.launch(ten_tasks(answers_wanted=1))
    worker = market.arrive(batch)
    finish = worker.work()["finish"]
    market.hand_in(worker.place, finish)
    market.hand_in(worker.place, finish)
    at_once(statuses.sync, [Batch.objects.get(id=batch.id) for _ in range(2)])
    cost = bonuses.bonus_price(worker.visit, Decimal("1.50")).total

    def order(visit):
        return bonuses.order_bonus(visit, Decimal("1.50"), "Careful work", cost, token="form", actor=None).id

    assert len({*at_once(order, [worker.visit, worker.visit]), order(worker.visit)}) == 1
    market.site.fail(market.bonus, "lose")
    at_once(tend, [batch, batch])
    tend(batch)
    tend(batch)
    assert market.paid("bonus") == market.paid() == [worker.visit.worker]
    assert market.ledgers_agree() and batch.payments.filter(state="paid").count() == 2


@pytest.mark.postgres
def test_02_a_double_click_stores_one_answer_and_a_second_approval_raises_no_alarm(transactional_db, market):
    """Dallinger #3072"""
    batch = market.launch(ten_tasks(answers_wanted=1))
    worker = market.arrive(batch)
    click = place_of(worker.ask()) | {"answer": PICK}
    assert [reply.status_code for reply in at_once(lambda _: worker.post("answer", **click), "ab")] == [
        200,
        200,
    ]
    worker.enter()
    assert worker.ask()["done"] == Answer.objects.count() == 1
    market.hand_in(worker.place, worker.work()["finish"])
    market.site.fail(market.approval, "lose")
    tend(batch)
    review.approve(worker.visit, actor=None)
    assert not tend(batch).problem
    review.approve(worker.visit, actor=None)
    assert (worker.visit.status, flags.flag(worker.visit)) == ("approved", "")
    assert len(market.paid()) == 1 and market.ledgers_agree()
    worker.enter()
    assert worker.ask()["finish"] == {
        "message": "Your submission has been received. You can close this page."
    }


@pytest.mark.postgres
@on("mturk")
def test_03_a_reused_assignment_id_keeps_two_workers_apart(db, market):
    """psiTurk #190"""
    batch = market.launch(narrative_study(1, write_answers=1))
    first = market.arrive(batch)
    first.work(value={"text": "What the first one wrote."})
    market.site.give_back(first.place)
    second = market.arrive(batch)
    assert second.place["AssignmentId"] == first.place["AssignmentId"]
    assert "first one" not in json.dumps(state := second.ask()) and state["done"] == 0
    assert second.post("last").status_code == 409
    market.hand_in(second.place, second.work(value={"text": "What the second one wrote."})["finish"])
    tend(batch)
    cost = bonuses.bonus_price(second.visit, Decimal(1)).total
    with pytest.raises(UserError, match="unconfirmed"):
        bonuses.order_bonus(first.visit, Decimal(1), "Thanks", cost, token="a", actor=None)
    bonuses.order_bonus(second.visit, Decimal(1), "Thanks", cost, token="b", actor=None)
    tend(batch)
    assert Answer.objects.count() == 2
    assert Answer.objects.counted().get().abstract.text == "What the second one wrote."
    assert market.paid() == market.paid("bonus") == [second.visit.worker] and market.ledgers_agree()


@pytest.mark.postgres
@pytest.mark.parametrize("noticed", [False, True])
def test_04_a_worker_who_returns_and_accepts_again_is_paid(db, market, noticed):
    """Dallinger #346"""
    batch = market.launch(ten_tasks(answers_wanted=1))
    first = market.arrive(batch)
    first.work(3)
    market.site.give_back(first.place)
    if noticed:
        tend(batch)
    again = market.visit(batch, first.visit.worker)
    tend(batch)
    assert tend(batch).state == "stopped" and finished(batch)
    assert again.visit.assignments.counted().count() == 10
    assert market.paid() == [first.visit.worker] and market.ledgers_agree()


@pytest.mark.postgres
@on("mturk")
def test_05_twenty_workers_race_for_three_slots(transactional_db, market):
    """Turkle #117"""
    batch = market.launch(narrative_study(1, write_answers=3))
    query = market.site.query(market.take_place(None))
    workers = [Worker(batch, **query | {"assignmentId": f"3X{n}", "workerId": f"AW{n}"}) for n in range(20)]
    replies = at_once(lambda worker: worker.post("next"), workers)
    assert {reply.status_code for reply in replies} == {200}
    assert sum(reply.json()["status"] == "work" for reply in replies) == 3
    assert sorted(Assignment.objects.values_list("slot", flat=True)) == [1, 2, 3]
    assert Assignment.objects.values("member").distinct().count() == 3


@pytest.mark.postgres
@pytest.mark.parametrize(("leave", "kept"), [("give_back", 0), ("time_out", 2)])
def test_06_what_a_dropout_left_is_offered_again(db, market, leave, kept):
    """Potato #100"""
    batch = market.launch(ten_tasks(answers_wanted=1))
    dropout = market.arrive(batch)
    dropout.work(2)
    getattr(market.site, leave)(dropout.place)
    if leave == "time_out":
        # MTurk reports no time-out, so only the clock tells it from a return.
        Visit.objects.update(started_at=dropout.visit.started_at - timedelta(minutes=batch.allowed_minutes))
    tend(batch)
    newcomer = market.visit(batch)
    tend(batch)
    assert finished(batch) and market.paid() == [newcomer.visit.worker]
    assert dropout.visit.assignments.counted().count() == kept == 10 - newcomer.visit.assignments.count()
    assert ("timed out" in flags.flag(dropout.visit)) == bool(kept)


@pytest.mark.postgres
def test_07_failures_never_buy_more_places(db, market):
    """Dallinger #429"""
    study = ten_tasks()
    stage = study.stages.get()
    questions.save(stage, Example({"items": "a\nb"}, PICK, "Because."))
    questions.set_rules(stage, tested=True, pass_mark=100, tries=1)
    batch = market.launch(study, budget="9")
    committed = ledger.committed(study)
    for _ in range(batch.places):
        worker = market.arrive(batch)
        worker.ask("answer", question=worker.ask()["screen"]["question"], answer={"best": 1, "worst": 0})
        assert "return" in worker.ask()["finish"]["message"].lower()
        market.site.submit(worker.place)
        tend(batch)
    with pytest.raises(NoPlace):
        market.take_place(None)
    assert (tend(batch).places, ledger.committed(study), market.paid()) == (3, committed, [])
    assert all(flags.flag(visit) and visit.status == "submitted" for visit in batch.visits.all())
    with pytest.raises(UserError, match="budget is left"):
        batches.add_places(batch, 4, batch.price.total, actor=None)


@pytest.mark.postgres
def test_07_a_finished_task_gets_no_more_places(db, market):
    batch = market.launch(ten_tasks(answers_wanted=1))
    market.visit(batch)
    with pytest.raises(UserError, match="need only 0"):
        batches.add_places(batch, 2, batch.price.total, actor=None)


@pytest.mark.postgres
@on("prolific")
def test_08_only_what_the_channel_approved_is_shown_as_paid(db, market):
    """Dallinger #9392"""
    batch = market.launch(ten_tasks(), review_hours=48)
    active, late, gone = workers = [market.arrive(batch) for _ in range(3)]
    finishes = [worker.work()["finish"] for worker in workers]
    for worker in workers:
        review.approve(worker.visit, actor=None)
    market.site.time_out(late.place)
    market.site.give_back(gone.place)
    tend(batch)
    assert not market.paid() and not batch.payments.filter(state="paid").exists()
    market.hand_in(active.place, finishes[0])
    tend(batch)
    assert [worker.visit.status for worker in workers] == ["approved", "timed-out", "returned"]
    assert [bool(flags.flag(worker.visit)) for worker in workers] == [False, True, True]
    assert market.paid() == [active.visit.worker] and market.ledgers_agree()
    assert Answer.objects.count() == 30


@on("mturk")
def test_09_nothing_needs_a_cookie_or_forbids_a_frame(db, market):
    """JATOS #208. The browser tests do the same in Chromium."""
    batch = market.launch(ten_tasks(answers_wanted=1))
    preview = Worker(batch, **market.site.query()).door
    assert "This is a preview" in preview.text and not batch.visits.exists()
    worker = market.visit(batch)
    for page in (preview, worker.door, Client().get(worker.url), Client().get("/enter/unknown/")):
        assert not page.cookies and "X-Frame-Options" not in page.headers
        assert "frame-ancestors" not in page.headers.get("Content-Security-Policy", "")
    assert worker.place["AssignmentStatus"] == "Submitted"


@pytest.mark.postgres
@on("mturk")
def test_10_a_visit_with_no_answer_at_all_still_submits(db, market):
    """jsPsych #668"""
    study = ten_tasks(answers_wanted=1)
    batch = market.launch(study)
    worker = market.arrive(batch)
    study.stages.update(mode="held")
    fields = worker.work()["finish"]["form"]["fields"]
    assert not Answer.objects.exists()
    assert not market.site.submit(worker.place, {"assignmentId": fields["assignmentId"]})
    assert market.site.submit(worker.place, fields)
    tend(batch)
    assert market.paid() == [worker.visit.worker]


@pytest.mark.postgres
def test_11_any_text_can_be_published_and_shows_as_typed(db, market):
    """boto3 #2277"""
    texts = ["🎉 party", "漢字", "a & b", "<b>x</b> ]]>"]
    study = best_worst_study(texts, answers_wanted=1)
    study.title = "漢字 & <b> ]]> 🎉"
    study.save()
    study.stages.update(instructions=study.title)
    if market.name == "mturk":
        with pytest.raises(UserError, match="'🎉' in the title"):
            market.launch(study)
    batch = market.launch(study, options={"title": study.title[:-2]} if market.name == "mturk" else {})
    assert not batch.problem
    shown = json.dumps(market.arrive(batch).ask()["screen"]["shown"], ensure_ascii=False)
    assert all(text in shown for text in texts)


@pytest.mark.postgres
@on("prolific")
def test_12_answers_come_back_unchanged_in_every_export(db, market, tmp_path):
    """psiTurk #366"""
    text = "Café 🎂, \"quoted\" and 'not',\nthen a second line; 漢字 \\n"
    study = narrative_study(1, write_answers=1)
    market.arrive(market.launch(study)).work(value={"text": text})
    readers = {
        "jsonl": lambda path: pd.read_json(path, lines=True),
        "csv": pd.read_csv,
        "xlsx": pd.read_excel,
        "parquet": pd.read_parquet,
    }
    for name in FORMATS:
        export_study(study, tmp_path / name, format=name)
        assert list(readers[name](tmp_path / name / f"abstracts.{name}")["abstract"]) == [text]


@pytest.mark.postgres
@on("prolific")
def test_12_an_answer_that_was_not_saved_is_not_acknowledged(db, market):
    batch = market.launch(ten_tasks(answers_wanted=1))
    worker = market.arrive(batch)
    click = place_of(worker.ask()) | {"answer": PICK}
    with patch.object(type(batch.stage.task_kind), "store", side_effect=OperationalError("disk full")):
        browser = Client(raise_request_exception=False)
        assert browser.post(worker.url + "answer", click, content_type="application/json").status_code == 503
    assert not Answer.objects.exists() and worker.ask()["done"] == 0
    assert worker.ask("answer", **click)["done"] == 1


def many_places(market, places):
    study = best_worst_study(sets={f"s{n}": 12 for n in range(places // 100 + 1)}, answers_wanted=500)
    reward = Decimal("0.14" if market.name == "prolific" else "0.10")
    return market.launch(study, places=places, minutes=1, reward=reward, review_hours=48)


@on("mturk")
def test_13_every_page_of_hits_and_assignments_is_read(db, market):
    """psiTurk #208"""
    batch = many_places(market, 250 * 9)
    hits = list(market.site.hits.values())
    assert len(hits) == 250
    hits[100]["MaxAssignments"] = 120
    places = [market.site.accept(hit=hit) for hit in hits + [hits[100]] * 119]
    assert all(market.site.submit(place) for place in places)
    assert not tend(batch).problem
    listed = sorted(batch.visits.filter(status="submitted").values_list("remote_id", flat=True))
    assert listed == sorted(place["AssignmentId"] for place in places)


@on("prolific")
def test_13_every_page_of_submissions_is_read(db, market):
    batch = many_places(market, 45)
    market.site.largest_page = 15
    places = [market.site.start() for _ in range(45)]
    for _ in range(2):
        assert not tend(batch).problem
        assert sorted(batch.visits.values_list("remote_id", flat=True)) == sorted(
            each["id"] for each in places
        )


@pytest.mark.postgres
def test_14_someone_inside_a_stopped_batch_is_paid(db, market):
    """ParlAI #2843"""
    study = ten_tasks()
    batch = market.launch(study)
    inside, on_the_way = market.arrive(batch), market.take_place(None)
    inside.work(1)
    batches.stop(batch)
    assert tend(batch).state == "stopping"
    with pytest.raises(NoPlace):
        market.take_place(None)
    market.hand_in(inside.place, inside.work()["finish"])
    assert tend(batch).state == "stopping"
    market.hand_in(on_the_way, Worker(batch, **market.site.query(on_the_way)).work()["finish"])
    assert tend(batch).state == "stopped"
    assert len(market.paid()) == 2 and market.ledgers_agree()
    assert ledger.committed(study) == market.site.spent


@pytest.mark.postgres
def test_15_a_slot_that_was_just_returned_goes_to_the_next_worker(db, market):
    """Mephisto #485"""
    batch = market.launch(narrative_study(1, write_answers=1))
    first = market.arrive(batch)
    assert first.ask()["status"] == "work"
    market.site.give_back(first.place)
    second = market.arrive(batch)
    assert second.ask()["status"] == "work"
    assert stage_progress(batch.stage).tasks_done == 0 and first.visit.status == "returned"


@pytest.mark.postgres
@on("mturk")
def test_15_each_reason_for_getting_no_task_has_its_own_words(db, market):
    study = ten_tasks(answers_wanted=12)
    batch = market.launch(study)
    done = market.visit(batch)
    barred = market.arrive(batch)
    study.members.filter(id=barred.visit.member_id).update(paused=True)
    titles = [market.arrive(batch, done.visit.worker).ask()["title"], barred.ask()["title"]]
    late = market.arrive(batch)
    study.stages.update(mode="held")
    assert [*titles, late.ask()["title"]] == ["Limit reached", "Not eligible", "No work left"]
