import pytest
from playwright.sync_api import expect

from tasks import jobs
from tasks.queue import workbook_files
from tests.browser.steps import button, send_form
from tests.helpers import best_worst_study

pytestmark = pytest.mark.django_db(transaction=True)


def test_calling_a_workbook_off_asks_first(page_of):
    study = best_worst_study()
    page = page_of(study.members.get())
    [workbook], job = workbook_files.make(study, ["Firm"], most=2, actor=None)
    jobs.wait_for(job)
    page.goto("/studies/words/workbooks/")
    button(page, "Call off").click()
    assert page.get_by_role("dialog").bounding_box()["y"] > 100
    button(page, "Keep it").click()
    assert workbook.assignments.filter(state="held").count() == 2
    button(page, "Call off").click()
    send_form(page, "Call it off")
    expect(page.locator(".notice.success")).to_contain_text("called off")
    assert not workbook.assignments.filter(state="held").exists()
