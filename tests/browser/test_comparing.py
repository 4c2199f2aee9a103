"""Judging systems' outputs in Chromium, checked against what the database holds."""

import io
import wave
import zipfile

import pytest
from PIL import Image
from playwright.sync_api import expect

from annotation.bestworst.forms import configure
from annotation.bestworst.models import Judgment
from tasks import jobs
from tasks.limits import MAX_ITEM_CHARACTERS
from tasks.media import addresses, storing
from tasks.models import Answer, Comment
from tasks.studies import lifecycle
from tests.browser.steps import PHONE, button, scrolls_sideways, wait_until_ready, wait_until_saved
from tests.crowd.helpers import ORIGIN, launch, tend
from tests.helpers import best_worst_study, load, member, write_csv

pytestmark = pytest.mark.django_db(transaction=True)

CRITERIA = {"criterion": "Fluency", "criterion_2": "Faithfulness", "criterion_3": "Overall"}
ELSEWHERE = "![a](/elsewhere.png) <img src=/elsewhere.png> [b](/elsewhere)"


def written(title, length=MAX_ITEM_CHARACTERS):
    start, end = f"# {title}\n\n{ELSEWHERE}\n\n|a|b|\n|-|-:|\n|1|2|\n\n    {'wide ' * 50}\n\n", "\n\nThe end."
    filling = ("The bridge is closed for repairs 🌉. " * 20 + "\n\n") * 200
    return start + filling[: length - len(start) - len(end)] + end


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def stored():
    """Each current judgment as its criterion, and the first line of its best and its worst."""
    found = []
    for each in Judgment.objects.filter(answer__in=Answer.objects.counted()).order_by("answer", "criterion"):
        texts = {place.position: place.candidate.text.splitlines()[0] for place in each.tuple.places.all()}
        found.append((each.criterion, texts.get(each.best), texts.get(each.worst)))
    return found


def test_long_markdown_answers_on_three_criteria(page_of, tmp_path):
    study = best_worst_study(0, launch=False, answers_wanted=1)
    lengths = {"Ash": MAX_ITEM_CHARACTERS, "Elm": 900, "Oak": 2000}
    rows = [["one", written("Article"), f"model-{name}", written(name, n)] for name, n in lengths.items()]
    path = write_csv(tmp_path / "outputs.csv", [["set", "article", "system", "item"], *rows])
    load(study, path, columns={"context": "article"})
    configure(study, CRITERIA | {"method": "together", "ties": True, "markdown": True})
    jobs.wait_for(lifecycle.launch(study, actor=None))
    page, asked = page_of(member(study), viewport={"width": 1800, "height": 900}), []
    page.on("request", lambda request: asked.append(request.url))
    with page.expect_response("**/work/next") as reply:
        page.goto(f"/studies/{study.name}/work/")
    assert "model-" not in reply.value.text()
    wait_until_ready(page)
    titles = [f"# {title}" for title in page.locator(".judge-items .prose h3").all_text_contents()]
    expect(page.get_by_text("The end.")).to_have_count(4)
    assert (
        len({each.bounding_box()["y"] for each in page.locator(".judge-items > li, .judge-source").all()})
        == 1
    )
    assert not page.locator("#task :is(img, a)").count() and not any("elsewhere" in url for url in asked)

    # Far down the page, the source and the controls are in view, and a pick keeps the reader's place.
    page.evaluate("scrollTo(0, 5000)")
    expect(page.locator(".judge-source")).to_be_in_viewport(ratio=1)
    press(page, "1 e 2 Enter")
    expect(page.locator("#hint")).to_have_text("Faithfulness: Choose “Worst”")
    assert page.evaluate("scrollY") == 5000 and not stored()

    page.set_viewport_size(PHONE["viewport"])
    page.reload()
    wait_until_ready(page)
    press(page, "q")
    expect(page.locator(".judge-source-body")).not_to_be_in_viewport()
    button(page, "Keep the source in view").click()
    expect(page.locator(".judge-source-body")).to_be_in_viewport(ratio=0.99)
    assert not scrolls_sideways(page)

    press(page, "! ArrowDown Enter x Enter")
    expect(page.locator("#comment-outcome")).to_have_text("Sent. Thank you.")
    assert Comment.objects.get().about.startswith(titles[0])
    press(page, "Escape 0 a 2 Enter")
    wait_until_saved(page)
    assert stored() == [(0, titles[1], titles[2]), (1, titles[1], titles[0]), (2, None, None)]

    press(page, "<")
    expect(page.locator(".judge-choice[aria-pressed=true]")).to_have_count(5)
    wait_until_ready(page)
    press(page, "d 3 w Enter")
    wait_until_saved(page)
    assert stored()[2] == (2, titles[2], titles[1])


def image(width):
    data = io.BytesIO()
    Image.new("RGB", (width, 40), "teal").save(data, "PNG")
    return data.getvalue()


def sound(frames):
    data = io.BytesIO()
    with wave.open(data, "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(b"\0\1" * frames)
    return data.getvalue()


def test_a_draft_about_images_outlives_midnight(page_of, settings, tmp_path, monkeypatch):
    settings.GOLDSMITH_HOME = tmp_path / "home"
    study = best_worst_study(0, launch=False)
    (folder := tmp_path / "images").mkdir()
    for width in (50, 60, 70):
        (folder / f"{width}.png").write_bytes(image(width))
    load(study, folder)
    jobs.wait_for(lifecycle.launch(study, actor=None))
    page = page_of(member(study))
    page.goto(f"/studies/{study.name}/work/")
    wait_until_ready(page)
    expect(page.locator(".media[data-ready]")).to_have_count(3)
    press(page, "2")
    before, tomorrow = page.get_by_alt_text("Image 1").get_attribute("src"), addresses._today() + 1
    monkeypatch.setattr(addresses, "_today", lambda: tomorrow)
    page.reload()
    expect(page.locator(".judge-choice[aria-pressed=true]")).to_have_count(1)
    assert page.get_by_alt_text("Image 1").get_attribute("src") != before


def test_images_and_sounds_in_a_paid_visit_without_cookies(
    live_server, page_without_cookies, prolific, tmp_path
):
    study = best_worst_study(0, launch=False, answers_wanted=1)
    files = {"ash.png": image(50), "elm.png": image(60), "scene.png": image(70)}
    files |= {"ash.wav": sound(2400), "elm.wav": sound(3200), "scene.wav": sound(2000)}
    rows = [f"{end},scene.{end},{name},{name}.{end}" for end in ("png", "wav") for name in ("ash", "elm")]
    with zipfile.ZipFile(path := tmp_path / "outputs.zip", "w") as archive:
        for name, data in (files | {"table.csv": "\n".join(["set,scene,system,item", *rows])}).items():
            archive.writestr(name, data)
    load(study, path, columns={"context": "scene"})
    storing.add(study, [storing.File("guide.png", image(80))])
    configure(study, {"method": "pairs", "instructions": "![A guide](guide.png)"})
    jobs.wait_for(lifecycle.launch(study, actor=None))
    batch = launch(study, "prolific", review_hours=0)
    place, page, replies = prolific.start(), page_without_cookies, []
    page.on(
        "requestfinished",
        lambda request: request.method == "POST" and replies.append(request.response().text()),
    )
    page.goto(prolific.link(place).replace(ORIGIN, live_server.url))
    expect(page.get_by_alt_text("A guide")).to_have_js_property("naturalWidth", 80)

    expected = []
    for done in range(2):
        expect(page.locator("#done")).to_have_text(f"{done} done")
        wait_until_ready(page)
        if page.locator("audio").count():
            for heard, key in enumerate("pzx"):
                press(page, "1 Enter")
                expect(page.locator(".judge-refusal")).to_have_text("Listen to every sound before you choose")
                press(page, key)
                expect(page.get_by_text("Heard", exact=True)).to_have_count(heard + 1)
            assert not page.locator(".judge-choice[aria-pressed=true]").count()
            names, ash_first = (
                ["ash.wav", "elm.wav"],
                page.locator(".judge-items audio").first.evaluate("a => a.duration < 0.35"),
            )
        else:
            expect(page.locator("#hint")).to_have_text("Choose “Best”")
            expect(page.get_by_alt_text("Source")).to_have_js_property("naturalWidth", 70)
            names, ash_first = (
                ["ash.png", "elm.png"],
                page.get_by_alt_text("Image 1").evaluate("i => i.naturalWidth == 50"),
            )
        expected.append((0, *(names if ash_first else names[::-1])))
        press(page, "1 Enter")
    expect(page.get_by_role("link", name="Continue")).to_be_visible()
    assert stored() == expected and not page.context.cookies()
    assert replies and not [name for name in files for reply in replies if name in reply]
    page.get_by_role("link", name="Continue").click()
    expect(page.get_by_role("heading", name="Submission received", exact=True)).to_be_visible()
    tend(batch)
    assert [charge.worker for charge in prolific.ledger] == [place["participant"]]
