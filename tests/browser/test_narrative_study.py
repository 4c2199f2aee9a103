"""One awkward story through every stage in Chromium, and out through the export."""

import pytest
from playwright.sync_api import expect

from annotation.narrative.corpus import QUESTIONS
from tasks.models import Assignment
from tests.browser import steps
from tests.browser.narrative import link, press, submit
from tests.helpers import lapse, team
from tests.narrative.helpers import narrative_study

FAMILY, CAFE = "👨‍👩‍👧‍👦", "cafe\u0301"
STORY = (
    f"🎉🎉 My family {FAMILY} met Zoë at the {CAFE}.\r\n\r\nIt was raining 🌧️ in Orléans.\r\n"
    "The <b>crème</b> brûlée 🍮 caught fire.\r\nA waiter 🧑🏽‍🍳 threw it into the Loire.\r\nWe paid anyway."
)
ABSTRACT = f"Our {FAMILY} trip to a {CAFE},\nwhen dessert 🔥 burned and flew into the river."
# Each is (summary, excerpt, the answers to the four rewrite questions).
LINKS = [
    (f"Our {FAMILY} trip to a {CAFE},", f"My family {FAMILY} met Zoë at the {CAFE}.", "nyng"),
    ("dessert 🔥 burned", "<b>crème</b> brûlée 🍮 caught fire.", "ynns"),
    ("burned and flew into the river.", "caught fire.\r\nA waiter 🧑🏽‍🍳 threw it into the Loire.", "nnyn"),
]


def label(page):
    """Answers by what is highlighted, so wrong words on the screen would fail here."""
    excerpt, summary = (
        "".join(panel.locator("mark").all_text_contents()) for panel in page.locator(".task-panel").all()
    )
    [keys] = [keys for short, long, keys in LINKS if (short, long.split()) == (summary, excerpt.split())]
    press(page, keys[list(QUESTIONS).index(page.locator("#stage").input_value())], "Enter")
    steps.wait_until_saved(page)


@pytest.mark.django_db(transaction=True)
def test_the_exported_phrases_are_the_words_that_were_dragged_over(page_of):
    once = {f"{key}_answers": 1 for key in ("compare", "select", "align", *QUESTIONS)}
    study = narrative_study([STORY], **once)
    people = iter(team(study, 4))

    def arrive():
        # Whoever left was already holding their next task.
        for held in Assignment.objects.filter(state=Assignment.State.HELD):
            lapse(held)
        page = page_of(next(people))
        page.goto("/studies/stories/work/")
        steps.wait_until_ready(page)
        return page

    for text in (ABSTRACT, "Rain in Orléans"):
        page = arrive()
        assert page.locator(".story .task-text").text_content() == STORY
        page.keyboard.insert_text(text)
        press(page, "Control+Enter")
        steps.wait_until_saved(page)
        page.close()

    page = arrive()
    steps.button(page, "Yes, the same").click()
    longer = "first" if page.locator(".task-text").first.text_content() == ABSTRACT else "second"
    steps.button(page, f"The {longer}").click()
    submit(page)
    for _ in range(2):
        about_rain = "Rain" in page.locator(".select-abstract").text_content()
        for word in ["raining"] if about_rain else ["Zoë", "brûlée", "waiter"]:
            page.get_by_role("checkbox", name=word).click()
        submit(page)
    for _ in range(2):
        if "Rain" in page.locator(".align-abstract").text_content():
            steps.button(page, "Nothing aligns").click()
        else:
            for number, (summary, excerpt, _) in enumerate(LINKS):
                link(page, summary, excerpt, backwards=number == 1)
        submit(page)
    page.close()

    page = arrive()
    for _ in range(len(LINKS) * len(QUESTIONS)):
        label(page)
    expect(page.locator("#rest-title")).to_have_text("No work left")

    manager = page_of(study.members.get(role="manager"))
    manager.goto(study.get_absolute_url())
    tables = steps.download_tables(manager)
    assert [row["abstract"] for row in tables["abstracts"]] == [ABSTRACT, "Rain in Orléans"]
    assert [(row["same_event"].lower(), row["extra"]) for row in tables["comparisons"]] == [("true", "first")]
    assert [
        (row["abstract_phrase"], row["narrative_phrase"], "".join(row[key][0] for key in QUESTIONS))
        for row in tables["alignments"]
    ] == LINKS
    for row in tables["alignments"]:
        assert ABSTRACT[int(row["abstract_start"]) : int(row["abstract_end"])] == row["abstract_phrase"]
        assert STORY[int(row["narrative_start"]) : int(row["narrative_end"])] == row["narrative_phrase"]
