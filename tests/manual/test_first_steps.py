"""What a new user meets on the way through the pages."""

from playwright.sync_api import expect

from annotation.bestworst.models import Design
from tests.browser import steps
from tests.helpers import answer_task, member
from tests.pages.conftest import site as site
from tests.ranking.test_documents import sample, upload


def test_a_folder_of_many_articles_arrives_unchanged(live_server, site, page_of):
    texts = {f"café {number}": f"🚢 Ship {number} sailed.\r\nIt came back." for number in range(120)}
    files = [
        {"name": f"{name}.txt", "mimeType": "text/plain", "buffer": text.encode()}
        for name, text in texts.items()
    ]
    page = page_of(site.members["manager"])
    page.goto(site.url("upload/documents/new/"))
    page.set_input_files("[name=documents]", files)
    steps.send_form(page, "Upload and extract")
    assert dict(site.study.documents.values_list("name", "text")) == texts


def test_a_phone_shows_the_open_tab_in_a_single_row(live_server, site, page_of):
    page = page_of(site.members["manager"], **steps.PHONE)
    page.goto(site.url(""))
    steps.open_tab(page, "Audit")
    expect(page.locator(".tabs [aria-current]")).to_be_in_viewport(ratio=0.99)
    assert len({tab.bounding_box()["y"] for tab in page.locator(".tabs a").all()}) == 1
    assert not steps.scrolls_sideways(page)


def test_the_overview_says_when_the_team_is_too_small_to_finish(site):
    site.launch()
    answer_task(site.members["manager"])
    assert "needs 3 different people, and so far there are 2" in site.get().text
    member(site.study)
    assert "different people" not in site.get().text


def test_statements_get_a_question_of_their_own_unless_one_was_written(site):
    upload(site)
    sample(site, 1)
    assert "sums up the relationship" in Design.objects.get().question
    Design.objects.update(question="Which is clearest?")
    sample(site, 1)
    assert Design.objects.get().question == "Which is clearest?"
