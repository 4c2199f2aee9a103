from itertools import combinations
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.browser import steps
from tests.helpers import best_worst_study, load_rows
from tests.ranking.harbour import STATEMENTS_A_SET, extracted_study

pytestmark = pytest.mark.django_db(transaction=True)
HUB = "Zürich <b>&</b>"
BOXES = """nodes => nodes.map(node => node.getBoundingClientRect().toJSON()).filter(box => box.width)"""


@pytest.fixture
def open_map(page_of):
    def open_map(study, **options):
        page = page_of(study.members.get(role="manager"), reduced_motion="reduce", **options)
        page.goto(f"{study.get_absolute_url()}map/")
        return page

    return open_map


def towns(count):
    """A tree of towns. The first nine are joined to a hub too."""
    pairs = [(f"town {n // 3}", f"town {n}") for n in range(1, count)]
    pairs += [(HUB, f"town {n}") for n in range(9)]
    rows = [[f"{a} to {b}", a, b, f"{a} trades with {b}", 1] for a, b in pairs]
    study = best_worst_study(0, launch=False)
    load_rows(study, [["set", "concept1", "concept2", "item", "score"], *rows])
    return study


def search(page, first, second=""):
    steps.fill(page, {"Concept": first, "Second concept": second})
    page.keyboard.press("Enter")


def readable_labels(page):
    """How many names and captions show. None may lie on another."""
    boxes = page.locator(":is(.concept, .caption):not(.bare) rect").evaluate_all(BOXES)
    for a, b in combinations(boxes, 2):
        assert (
            a["right"] < b["left"]
            or b["right"] < a["left"]
            or a["bottom"] < b["top"]
            or b["bottom"] < a["top"]
        )
    return len(boxes)


def test_search_expand_and_go_back(open_map):
    page = open_map(towns(40))
    search(page, "zurich")
    expect(page.locator("#panel h2")).to_have_text(HUB)
    while (expand := steps.button(page, "Expand")).count():
        expand.click()
    expect(page.locator(".link:not(.aside)")).to_have_count(9)
    expect(page.locator(".concept:not(.aside, .bare)")).to_have_count(10)

    search(page, "town 39", "town 13")
    expect(page.locator(".statements")).to_contain_text("town 13 trades with town 39")
    expect(page.locator(".caption.chosen text")).to_have_text("trades with")
    search(page, "town 39", "town 4")
    expect(page.locator("#panel")).to_contain_text("through a third concept")
    expect(page.locator("#panel li")).to_have_count(2)
    search(page, "Atlantis")
    expect(page.locator("#not-found")).to_contain_text("No concept has “Atlantis”")
    page.go_back()
    expect(page.locator("#panel h2")).to_have_text("town 39 and town 13")
    page.route("**/map/pair*", lambda route: route.abort())
    page.reload()
    expect(page.locator("#panel")).to_contain_text("could not be fetched")


def test_pan_and_zoom(open_map):
    page = open_map(towns(9))

    def spots():
        return [box["x"] for box in page.locator(".concept:not(.bare) rect").evaluate_all(BOXES)]

    before, canvas = spots(), page.locator("#canvas").bounding_box()
    page.mouse.move(canvas["x"] + 9, canvas["y"] + 9)
    page.mouse.down()
    page.mouse.move(canvas["x"] + 109, canvas["y"] + 9)
    page.mouse.up()
    assert spots() == pytest.approx([x + 100 for x in before], abs=0.2)
    page.keyboard.press("ArrowRight")
    assert spots() == pytest.approx([x + 40 for x in before], abs=0.2)
    steps.button(page, "Zoom in").click()
    assert max(spots()) - min(spots()) > 1.3 * (max(before) - min(before))
    steps.button(page, "Fit").click()
    assert spots() == pytest.approx(before, abs=0.2)


def test_hundreds_of_concepts_stay_legible_and_are_saved_whole(open_map):
    page = open_map(towns(250))
    assert readable_labels(page) >= 20
    steps.button(page, "All concepts").click()
    expect(page.locator("#shown")).to_have_text("251 concepts, 258 links")
    assert readable_labels(page) >= 20
    with page.expect_download() as download:
        steps.button(page, "Save as SVG").click()
    svg = ElementTree.parse(download.value.path())
    texts = [" ".join(text.itertext()) for text in svg.iterfind(".//{*}text")]
    assert {HUB, "trades with", *(f"town {n}" for n in range(250))} <= set(texts)
    assert texts[-1].startswith("File score")


def test_a_phone_starts_with_the_list_and_a_keyboard_can_work_it(open_map):
    page = open_map(extracted_study(), **steps.PHONE)
    expect(page.locator("#canvas")).to_be_hidden()
    second = page.locator("#list-view li button").nth(1)
    statement = second.locator("> span").inner_text()
    steps.button(page, "List").focus()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#panel")).to_be_focused()
    expect(page.locator("#panel mark")).to_have_count(STATEMENTS_A_SET)
    expect(page.locator("#panel mark").first).to_have_text(statement)
    assert not steps.scrolls_sideways(page)
    page.keyboard.press("Escape")
    expect(second).to_be_focused()
    steps.button(page, "Map").tap()
    page.locator(".caption:visible").first.tap()
    expect(page.locator("#panel h3")).to_have_text("Heuristic")
