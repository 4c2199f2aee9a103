"""An outside worker's whole visit on each channel, with no account."""

from playwright.sync_api import expect

from tasks.channels.link import completion_code
from tasks.entry import consent, questions
from tasks.models import Answer
from tasks.seams import Example
from tests.browser.best_worst import by_keyboard, by_touch
from tests.browser.steps import PHONE, button, fill, scrolls_sideways, send_form, wait_until_ready
from tests.crowd.helpers import ORIGIN, launch, tend
from tests.helpers import best_worst_study
from tests.narrative.helpers import narrative_study


def two_tuples():
    study = best_worst_study(8, tuple_count=2, answers_wanted=1)
    consent.set_terms(study, "You may **stop** at any time.", "Rude <words>")
    return study


def settle(page, done):
    expect(page.locator("#done")).to_have_text(f"{done} done")
    wait_until_ready(page)
    page.wait_for_selector("body:not(.settling)")


def test_a_worker_without_an_account_can_practise_aligning(db, client):
    stage = narrative_study(1).stages.get(key="align")
    assert "Practise aligning" in client.get(stage.task_kind.sample(stage, 0)["practice_url"]).text


def test_a_visit_by_open_link_on_a_phone(live_server, open_page):
    batch = launch(two_tuples(), origin=live_server.url)
    page = open_page(**PHONE)
    page.goto(batch.entry_url)
    expect(page.get_by_role("main")).to_contain_text("for 2.00 USD")
    fill(page, {"Your participant id": "Student 007"})
    send_form(page, "Begin")
    button(page, "I agree").tap()
    page.wait_for_selector(".judge-items")
    settle(page, 0)
    by_touch(page, 0, 1)
    settle(page, 1)

    page = open_page(**PHONE)
    page.goto(f"{batch.entry_url}?participant=student 007")
    settle(page, 1)
    by_touch(page, 2, 3)
    visit = batch.visits.get()
    expect(page.locator("#finish code")).to_have_text(completion_code(visit))
    assert not scrolls_sideways(page) and not page.context.cookies()
    visit.refresh_from_db()
    assert (visit.worker, visit.status, visit.confirmed) == ("Student 007", "submitted", False)


def test_a_visit_from_prolific_with_consent_and_a_test(live_server, open_page, prolific):
    study = two_tuples()
    stage = study.stages.get()
    questions.save(stage, Example({"items": "please\nscram"}, {"best": 0, "worst": 1}, "Because."))
    questions.set_rules(stage, tested=True, pass_mark=100, tries=2)
    batch = launch(study, "prolific", review_hours=0)
    place, page = prolific.start(), open_page()
    page.goto(prolific.link(place).replace(ORIGIN, live_server.url))
    expect(page.locator("#terms")).to_contain_text("Rude <words>")
    button(page, "I agree").click()
    expect(page.locator("#screen-position")).to_have_text("Test question 1 of 1")
    wait_until_ready(page)
    by_keyboard(page, 0, 1)
    expect(page.locator("#verdict")).to_contain_text("You passed")
    # A second press within a moment is taken for a double click.
    page.wait_for_timeout(450)
    button(page, "Continue").click()
    expect(page.locator(".judge-items")).to_contain_text("word")
    for done in range(2):
        settle(page, done)
        by_keyboard(page, 0, 1)
    page.get_by_role("link", name="Continue").click()
    expect(page.get_by_role("heading", name="Submission received", exact=True)).to_be_visible()

    [code] = [each for each in prolific.study["completion_codes"] if each["code"] == place["entered_code"]]
    assert code["code_type"] == "COMPLETED" and Answer.objects.counted().count() == 2
    tend(batch)
    assert [charge.worker for charge in prolific.ledger] == [place["participant"]]


def test_a_hit_in_a_frame_on_another_origin_with_cookies_blocked(live_server, page_without_cookies, mturk):
    batch = launch(narrative_study(2, write_answers=1), "mturk", review_hours=0)
    # A launch insists on HTTPS, and the test's server has none.
    [hit] = mturk.hits.values()
    hit["url"] = hit["url"].replace(ORIGIN, live_server.url)
    page = page_without_cookies
    frame = page.frame_locator("iframe")
    page.goto(mturk.frame_url())
    expect(frame.get_by_role("main")).to_contain_text("This is a preview")
    assert not batch.visits.exists()

    place = mturk.accept()
    page.goto(mturk.frame_url(place))
    inside = page.frames[1]
    assert inside.evaluate("location.hostname") != page.evaluate("location.hostname")
    assert page.evaluate("document.cookie = 'a=1', document.cookie") == ""
    assert inside.evaluate("try { localStorage.length } catch (error) { error.name }") == "SecurityError"
    texts = ["I found a cake 🎂 on a train.", "I carried a stranger's <cake>."]
    for done, text in enumerate(texts):
        page.reload()
        settle(page.frames[1], done)
        frame.get_by_role("textbox").fill(text)
        button(frame, "Submit").click()
        expect(frame.locator("#done")).to_have_text(f"{done + 1} done")
    page.frames[1].wait_for_selector("body:not(.settling)")
    button(frame, "Submit and finish").click()
    expect(frame.get_by_role("heading", name="HIT submitted", exact=True)).to_be_visible()

    tend(batch)
    assert [answer.abstract.text for answer in Answer.objects.counted().order_by("id")] == texts
    assert [charge.worker for charge in mturk.ledger] == [place["WorkerId"]]
