from playwright.sync_api import expect

from tests.browser.best_worst import by_keyboard
from tests.browser.steps import PHONE, button, fill, scrolls_sideways, send_form, wait_until_ready
from tests.helpers import best_worst_study, member


def test_a_manager_writes_a_test_and_an_annotator_passes_at_the_second_try(page_of):
    study = best_worst_study()
    manager = page_of(study.members.get())
    manager.goto("/studies/words/tests/")
    fill(manager, {"Content warning": "Rude <words>", "Consent text": "You may **stop** at any time."})
    send_form(manager, "Save")
    manager.get_by_role("link", name="Write a question").click()
    fill(manager, {"Items": "please\nnow\nscram"})
    send_form(manager, "Show the example")
    fill(manager, {"3. Why it is right": "Please is the <polite> one."})
    manager.wait_for_selector(".judge-best")
    send_form(manager, "Save the question")
    expect(manager.get_by_role("alert")).to_contain_text("Choose one row")
    manager.locator(".judge-best").nth(0).click()
    manager.locator(".judge-worst").nth(2).click()
    send_form(manager, "Save the question")
    send_form(manager, "Require this test")

    page = page_of(member(study), viewport=PHONE["viewport"])
    page.goto("/studies/words/work/")
    expect(page.locator("#terms")).to_contain_text("Rude <words>")
    button(page, "I agree").click()
    expect(page.locator("#screen-position")).to_have_text("Test question 1 of 1")
    wait_until_ready(page)
    by_keyboard(page, 1, 2)
    expect(page.locator("#feedback")).to_contain_text("Please is the <polite> one.")
    assert not scrolls_sideways(page)
    page.reload()
    expect(page.locator("#notice")).to_contain_text("try 2 of 2")
    wait_until_ready(page)
    by_keyboard(page, 0, 2)
    expect(page.locator("#verdict")).to_contain_text("You passed")
    # A second press within a moment is taken for a double click.
    page.wait_for_timeout(450)
    button(page, "Continue").click()
    expect(page.locator(".judge-items")).to_contain_text("word")
    expect(page.locator("#feedback")).to_be_hidden()

    manager.get_by_role("link", name="please").click()
    expect(manager.locator(".judge-best").nth(0)).to_have_attribute("aria-pressed", "true")
    fill(manager, {"Items": "scram\nplease"})
    send_form(manager, "Save the question")
    expect(manager.get_by_role("alert")).to_contain_text("Give its right answer again")
