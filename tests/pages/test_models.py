"""The Models tab, against the stand-in."""

import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from exports.export import export_study
from tasks.models import Answer
from tasks.setup import archiving, deleting
from tasks.studies import lifecycle
from tests.exports.studies import texts_in
from tests.helpers import answer_task
from tests.pages.desk import words
from tests.standins.language_model import KEY, Talker, throttle

PICKS = '{"best": 1, "worst": 2}'
JUDGMENTS = b"Item1,Item2,BestItem,WorstItem\nitem 1,item 2,item 1,item 2\n"


@pytest.fixture
def talker(monkeypatch):
    with Talker(lambda message: PICKS) as talker:
        for name, value in talker.environment.items():
            monkeypatch.setenv(name, value)
        yield talker


@pytest.fixture
def tiny(site, talker):
    """The address of a model's page."""
    site.launch()
    return site.post("models/", name="<i>tiny</i>").request["PATH_INFO"].removesuffix("prompt/")


def agreed(site, path):
    return re.search(r'name="shown" value="(\w+)"', site.get(path).text)[1]


def ask(site, tiny, limit):
    site.post(path := f"{tiny}ask/?limit={limit}", shown=agreed(site, path))


def test_without_an_address_the_page_says_how_to_set_one_and_never_quotes_a_bad_one(site, monkeypatch):
    monkeypatch.delenv("GOLDSMITH_MODEL_URL", raising=False)
    said = words(site.get("models/"))
    assert "export GOLDSMITH_MODEL_URL=" in said and "Upload its answers" in said
    assert "Add the model" not in said
    monkeypatch.setenv("GOLDSMITH_MODEL_URL", "secret words")
    said = words(site.get("models/"))
    assert "is not a web address" in said and "secret words" not in said


def test_a_narrative_study_has_no_such_page(site):
    lifecycle.create_study("Stories", "narrative", actor=None)
    assert "/models/" not in site.get("/studies/stories/export/").text
    assert site.get("/studies/stories/models/").status_code == 404


def test_counting_the_calls_saves_the_prompt_first(site, tiny):
    assert '<button class="primary" form="prompt" name="count">' in site.get(f"{tiny}prompt/").text
    counted = site.post(f"{tiny}prompt/", prompt="Be brief.", count="")
    assert (counted.request["PATH_INFO"], counted.context["model"].prompt) == (f"{tiny}ask/", "Be brief.")
    refused = site.post(f"{tiny}prompt/", prompt="Be kind.", temperature="9", count="")
    assert "from 0 to 2" in refused.text and "Be kind.</textarea>" in refused.text


def test_what_is_previewed_is_sent_and_the_datasheet_keeps_each_prompt(site, talker, tiny, tmp_path):
    site.post(f"{tiny}prompt/", prompt="Be\r\n<b>brief</b>.", temperature="0.5")
    previewed = [site.get(f"{tiny}prompt/?page={number}").context["message"] for number in (1, 2)]
    assert previewed[0].startswith("Be\n<b>brief</b>.") and previewed[0] != previewed[1]
    assert f"at most 3 calls to {talker.url}" in words(site.get(f"{tiny}ask/?limit=3")) and not talker.calls

    talker.script += [throttle(), "<script>no</script>"]
    ask(site, tiny, 3)
    assert len(talker.calls) == 3 and {call.message for call in talker.calls} == set(previewed)
    page = site.get(f"{tiny}?only=invalid", who="researcher")
    assert "Valid replies 1 Invalid replies 1" in words(page) and "not one JSON object" in words(page)
    assert "&lt;script&gt;no" in page.text and len(page.context["rows"]) == 1

    site.post(f"{tiny}reset")
    ask(site, tiny, 1)
    assert talker.calls[-1].message not in previewed and "brief" not in talker.calls[-1].message
    for path in ("models/", tiny, f"{tiny}prompt/", f"{tiny}ask/", "audit/"):
        assert not re.search(f"{KEY}|<i>tiny|<b>brief", site.get(path).text)

    answer_task(site.members["annotator"])
    export_study(site.study, out := tmp_path / "out")
    [model] = json.loads((out / "datasheet.json").read_text())["language_models"]
    assert (model["source"], model["calls"], model["valid_replies"], model["invalid_replies"]) == (
        "asked",
        4,
        2,
        1,
    )
    first, second = model["runs"]
    assert (first["prompt"], first["settings"], first["cap"]) == (
        "Be\n<b>brief</b>.",
        {"temperature": 0.5},
        3,
    )
    assert second["prompt"] == site.stage.instructions.strip() != first["prompt"]
    sheet = (out / "datasheet.md").read_text()
    assert (
        "```text\nBe\n<b>brief</b>.\n```" in sheet and "Prompt 2" in sheet and "figure about people" in sheet
    )
    assert not any(KEY in text for text in texts_in(out).values())


def test_an_old_tab_neither_spends_nor_deletes_what_it_did_not_show(site, talker, tiny):
    shown = agreed(site, path := f"{tiny}ask/?limit=2")
    site.post(path, shown=shown)
    assert "Nothing was sent" in words(site.post(path, shown=shown)) and len(talker.calls) == 2
    assert "Nothing was deleted" in words(site.post(f"{tiny}remove", replies=0))
    assert "This deletes its 2 replies" in words(site.get(tiny))
    assert {"1 language model", "2 model's answers"} <= set(deleting.what_goes(site.study))
    assert "Removed" in words(site.post(f"{tiny}remove", replies=2))
    assert "has been removed" in words(site.post(path, shown=shown)) and len(talker.calls) == 2


def test_stopping_before_the_first_call_sends_nothing(site, talker, tiny):
    site.clients["manager"].post(path := f"{tiny}ask/", {"shown": agreed(site, path)})
    assert "Stop asking" in words(site.get(tiny))
    assert "no more calls" in words(site.post(f"{tiny}stop")) and not talker.calls


def test_researchers_and_archived_studies_change_nothing(site, talker, tiny):
    shown = agreed(site, f"{tiny}ask/")
    forms = ["models/", *(tiny + each for each in ("prompt/", "ask/", "rename", "remove"))]
    fields = {"name": "other", "prompt": "Other.", "shown": shown, "replies": 0}
    assert {site.post(path, "researcher", **fields).status_code for path in forms} == {403}
    archiving.archive(site.study, actor=None)
    assert all("archived" in words(site.post(path, **fields)) for path in forms)
    assert list(site.study.language_models.values_list("name", "prompt")) == [("<i>tiny</i>", "")]
    assert not talker.calls


def test_an_upload_can_be_a_models_and_that_model_renamed(site):
    site.launch()
    page = site.post("upload/", file=SimpleUploadedFile("judged.csv", JUDGMENTS), model="big & slow")
    assert "big & slow" in page.context["reading"].summary
    site.post(page.wsgi_request.get_full_path())
    model = site.study.language_models.get(name="big & slow", loaded=True)
    assert not Answer.objects.exists()
    said = words(site.post(f"models/{model.id}/rename", name="big"))
    assert "now called big." in said and "best item 1 worst item 2" in said
