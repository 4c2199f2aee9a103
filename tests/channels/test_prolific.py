from decimal import Decimal

import pytest

from tasks.channels import CHANNELS
from tasks.channels.base import Declined, OutcomeUnknown, Unavailable
from tasks.channels.description import usual_description
from tasks.crowd import batches
from tasks.crowd.visits import admission
from tasks.entry.consent import set_terms
from tasks.errors import UserError
from tests.channels.helpers import TRIES, arrive, launch, order_bonus, rounds, submitted
from tests.helpers import best_worst_study
from tests.pages.desk import Desk
from tests.questions.helpers import MOOD, questions_study
from tests.standins.server import NoPlace, Reply

channel = CHANNELS["prolific"]
FILTERS = [{"filter_id": "previous_studies_blocklist", "selected_values": ["a" * 24]}]


def test_the_study_has_the_pay_the_filters_and_the_warning(prolific):
    study = best_worst_study(launch=False)
    set_terms(study, "", "Accounts of violence")
    options = {"description": "<b>Rate</b> & rank\nwords", "filters": FILTERS, "devices": "desktop"}
    batch = launch("prolific", study, reward=Decimal("1.15"), options=options)
    wanted = {
        "status": "ACTIVE",
        "reward": 115,
        "total_available_places": 3,
        "description": "<p>&lt;b&gt;Rate&lt;/b&gt; &amp; rank</p><p>words</p>",
        "filters": FILTERS,
        "device_compatibility": ["desktop"],
        "content_warnings": ["sensitive"],
        "content_warning_details": "Accounts of violence",
    }
    assert {key: prolific.study[key] for key in wanted} == wanted
    assert prolific.link(prolific.start()).startswith(f"{batch.entry_url}?PROLIFIC_PID=")


def test_the_usual_description_says_what_a_worker_will_do(prolific):
    study = best_worst_study(launch=False)
    assert "first impression.\nWhich is best, and which is worst?" in Desk(study).get("launch/prolific/").text
    launch("prolific", study)
    assert prolific.study["description"].startswith("<p>You will see a few items at a time.")
    assert prolific.study["description"].endswith("<p>Which is best, and which is worst?</p>")
    stage = questions_study(launch=False).stages.first()
    for instructions, said in [
        (
            "# Task\n\nRead **each**\n<post> & `think`:\n\n1. Be quick.",
            "Read each <post> & think:\nBe quick.\n",
        ),
        ("Rate it.\n\nFor example:\n\n> Rude words\n\nThanks.", "Rate it.\n"),
        ("Rate it.\n\n## Examples\n\nRude words", "Rate it.\n"),
        ("a" * 700 + "\n\nMore.", "a" * 599 + "…\n"),
        ("", ""),
    ]:
        stage.instructions = instructions
        assert usual_description(stage) == said + MOOD.prompt


def test_a_filter_set_and_a_chosen_warning(prolific):
    launch("prolific", options={"filter_set": "b" * 24, "content_warning": "explicit"})
    assert (prolific.study["filter_set_id"], prolific.study["content_warnings"]) == ("b" * 24, ["explicit"])
    assert "filters" not in prolific.study


def test_bad_settings_launch_nothing(prolific):
    study = best_worst_study(launch=False)
    for options, message in [
        ({"filters": "[{"}, "valid JSON"),
        ({"filters": '{"age": 30}'}, "each with a filter_id"),
        ({"filters": FILTERS, "filter_set": "b" * 24}, "not both"),
        ({"project": "../users/me"}, "24 digits and letters"),
        ({"project": "c" * 24}, "has no project c"),
    ]:
        with pytest.raises(UserError, match=message):
            launch("prolific", study, options=options)
    prolific.currency = "GBP"
    with pytest.raises(UserError, match="pays in GBP, and this study's budget is in USD"):
        launch("prolific", study)
    assert not prolific.studies


@pytest.mark.parametrize(
    ("rate", "vat", "fee", "tax"), [("0.428", "0.2", "0.86", "0.17"), ("0.3333", "0", "0.67", "0")]
)
def test_the_price_is_prolifics_own_whatever_was_estimated(prolific, rate, vat, fee, tax):
    prolific.fee_rate, prolific.vat_rate = Decimal(rate), Decimal(vat)
    assert launch("prolific").price == (Decimal(2), Decimal(fee), Decimal(tax))


def test_no_code_pays_by_itself_and_only_earned_work_gets_the_completion_code(prolific):
    batch = launch("prolific")
    visit = arrive(batch, prolific)[1]
    codes = {each["code"]: each for each in prolific.study["completion_codes"]}
    for outcome, kind, action in [
        ("complete", "COMPLETED", "MANUALLY_REVIEW"),
        ("ran-out", "COMPLETED", "MANUALLY_REVIEW"),
        ("declined", "NO_CONSENT", "REQUEST_RETURN"),
        ("failed-test", "OTHER", "REQUEST_RETURN"),
    ]:
        visit.outcome = outcome
        finish = channel.finish(visit)
        code = codes[finish["code"]]
        assert (code["code_type"], [each["action"] for each in code["actions"]]) == (kind, [action])
        assert finish["url"] == f"{prolific.url}/submissions/complete?cc={finish['code']}"


def test_ids_are_checked_on_entry(prolific):
    batch = launch("prolific")
    held, visit = arrive(batch, prolific)
    query = prolific.query(held)
    assert visit.confirmed
    assert (
        admission.enter(batch, {"PROLIFIC_PID": "{{%PROLIFIC_PID%}}", "SESSION_ID": "{{%SESSION_ID%}}"})
        is None
    )
    newcomer, returned = prolific.start(), prolific.start()
    launch("prolific", best_worst_study(name="other", launch=False))
    for wrong in [
        query | {"PROLIFIC_PID": "d" * 24},
        query | {"SESSION_ID": "d" * 24},
        query | {"SESSION_ID": "../users/me"},
        prolific.query(prolific.start()),
    ]:
        with pytest.raises(Declined, match="does not know this link"):
            admission.enter(batch, wrong)
    prolific.give_back(returned)
    with pytest.raises(Declined, match="lists this submission as returned"):
        admission.enter(batch, prolific.query(returned))

    prolific.fail("get_submission", "error", 2 * TRIES)
    assert admission.enter(batch, query) == visit
    with pytest.raises(Unavailable, match="reload in a moment"):
        admission.enter(batch, prolific.query(newcomer))


def test_a_stop_is_a_pause_until_the_last_person_is_out(prolific):
    batch = launch("prolific")
    held, visit = arrive(batch, prolific)
    batches.stop(batch)
    assert (rounds(batch, 2).state, prolific.study["status"]) == ("stopping", "PAUSED")
    with pytest.raises(NoPlace):
        prolific.start()
    batch.visits.update(outcome="complete")
    prolific.submit(held)
    assert (rounds(batch, 1).state, prolific.study["status"]) == ("stopped", "COMPLETED")
    assert [each.worker for each in prolific.ledger] == [visit.worker]


@pytest.mark.parametrize(("status", "said"), [("PAUSED", "not by Goldsmith"), ("COMPLETED", "was stopped")])
def test_what_was_done_at_prolific_is_reported_and_not_undone(prolific, status, said):
    batch = launch("prolific")
    prolific.study["status"] = status
    assert said in rounds(batch, 1).problem and prolific.study["status"] == status


def test_a_full_study_is_started_again_for_a_returned_place(prolific):
    batch = launch("prolific", places=1, review_hours=48)
    held = submitted(batch, prolific)[0]
    prolific.give_back(held)
    assert prolific.study["status"] == "AWAITING REVIEW"
    rounds(batch, 1)
    assert prolific.start()["status"] == "ACTIVE"


def test_short_pages_are_read_in_turn_and_unknown_statuses_are_kept(prolific):
    batch, prolific.largest_page = launch("prolific", places=5), 2
    held = [prolific.start() for _ in range(5)]
    held[1]["status"] = "SCREENED OUT"
    listed = list(channel.sync(batch))
    assert [each.remote_id for each in listed] == [each["id"] for each in held]
    assert [each.status for each in listed[:2]] == ["active", "other"]
    prolific.meanwhile("list_submissions", lambda: prolific.fail("list_submissions", "throttle", TRIES))
    assert "fewer calls" in rounds(batch, 1).problem and batch.visits.count() == 2


def test_a_late_bonus_is_waited_for_and_an_equal_one_is_told_apart(prolific):
    batch, prolific.bonus_delay = launch("prolific"), 300
    visit = submitted(batch, prolific)[1]
    order_bonus(visit, "30")
    rounds(batch, 1)
    second = order_bonus(visit, "30", token="second")
    prolific.advance(200)
    prolific.fail("pay_bonus", "lose")
    for seconds, state in [(0, "unknown"), (150, "unknown"), (200, "paid")]:
        prolific.advance(seconds)
        rounds(batch, 1)
        second.refresh_from_db()
        assert second.state == state
    assert [each.amount for each in prolific.charges("bonus")] == [30, 30]


def test_every_shape_of_error_is_understood(prolific):
    batch = launch("prolific")
    for reply, error, message in [
        (
            Reply(400, {"error": {"title": "No", "detail": {"reward": ["Too low."]}}}),
            Declined,
            "reward: Too low",
        ),
        (Reply(422, {"title": "No", "detail": ["One.", "Two."]}), Declined, r"One\. Two\."),
        (Reply(400, {"message": "Flat"}), Declined, "Flat"),
        (Reply(403, "<h1>Forbidden</h1>", "text/html"), Declined, "HTTP 403"),
        (Reply(200, "<h1>Maintenance</h1>", "text/html"), OutcomeUnknown, "no usable reply"),
    ]:
        prolific.broken = reply
        prolific.fail("transition_study", "error")
        with pytest.raises(error, match=message):
            channel.pause(batch)
