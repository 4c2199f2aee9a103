import pytest

from annotation.aggregation.texts.choices import MULTILINGUAL_ENCODER
from annotation.bestworst.assisted import assistant_for
from annotation.bestworst.results import study_scaling
from ranking import study_rankers
from ranking.learning.saving import from_bytes
from tasks import jobs
from tasks.errors import UserError
from tasks.studies import lifecycle, revisions, simulation
from tests.helpers import load_rows, run_jobs
from tests.pages.conftest import site as site
from tests.pages.test_access import REFUSED, statuses

REPORT, TRAIN = "scores/ranker/", "scores/ranker/train"
WORDS = ["dreadful", "dull", "fine", "<b>superb</b>"]


def judged(site, sets=12, *, flat=False, most_tasks=None):
    """Simulated annotators follow the file's scores, which follow one word of each item."""
    rows = [[f"set {n}", f"thing{n} is {word}", WORDS.index(word)] for n in range(sets) for word in WORDS]
    rows = [["set", "item", "score"], *rows, ["alone", "never judged", 0]]
    load_rows(site.study, [row[flat:] for row in rows])
    jobs.wait_for(lifecycle.launch(site.study, actor=None))
    jobs.wait_for(simulation.simulate(site.study, most_tasks=most_tasks))


def test_the_train_button_gives_a_report_and_a_file(site):
    judged(site)
    assert ">Train</button>" in site.get("scores/").text
    assert ">Train</button>" not in site.get("scores/", "researcher").text
    site.post(TRAIN, model="context")
    ranker = site.study.rankers.get()
    report, page = ranker.report, site.get(REPORT, "researcher").text
    assert report["items"] == 48
    assert report["spearman"] > 0.7
    reliability = study_scaling(site.study).reliability.spearman
    baselines = [each["spearman"] for each in report["baselines"].values()]
    for figure in [report["spearman"], *report["interval"], *baselines, reliability]:
        assert f"{figure:.3f}" in page
    assert "36 of 36. Do not report" in page and "answers have changed" not in page
    assert "“dreadful”" in page and "<b>" not in page and "<circle" in page
    site.study.rankers.update(report=report | {"features": [{"feature": "<b>superb</b>", "weight": 1}]})
    assert "&lt;b&gt;superb" in site.get(REPORT).text

    download = site.get(f"{REPORT}{ranker.id}/download", "researcher")
    assert "attachment" in download["Content-Disposition"]
    assert from_bytes(download.content).model == "context"
    for path in [REPORT, f"{REPORT}{ranker.id}/", f"{REPORT}{ranker.id}/download"]:
        assert statuses(site, "get", path) == REFUSED | {"researcher": 200}
    assert statuses(site, "post", TRAIN) == REFUSED


def test_a_ranker_whose_interval_reaches_zero_gets_a_warning(site):
    judged(site)
    site.post(TRAIN, model="context")
    assert "better than chance.</strong>" not in site.get(REPORT).text
    site.study.rankers.update(report=site.study.rankers.get().report | {"interval": [-0.1, 0.2]})
    assert "not clearly better than chance" in site.get(REPORT).text


def test_the_language_is_the_studys_until_a_manager_names_that_of_the_items(site):
    def trained(**asked):
        site.post(TRAIN, model="context", **asked)
        return from_bytes(site.study.rankers.get().saved).language

    judged(site, 6)
    site.study.language = "zh-hans"
    site.study.save()
    assert trained() == "zh"
    assert trained(language=" Swahili") == "swahili"
    assert 'value="swahili"' in site.get(REPORT).text
    site.study.language = "en"
    site.study.save()
    assert assistant_for(site.study, "auto").encoder == MULTILINGUAL_ENCODER
    before = revisions.of_results(site.study)
    assert trained(language="en") == "en"
    assert revisions.of_results(site.study) != before, "assisted scores by the other encoder are out of date"
    with pytest.raises(UserError, match="not a language"):
        study_rankers.start_training(site.study, language="<b>")
    site.study.rankers.update(report=site.study.rankers.get().report | {"advice": ["Try the encoder."]})
    assert "Try the encoder." in site.get(REPORT).text


def test_newer_answers_are_noticed_and_training_again_replaces_the_ranker(site):
    judged(site, 24, most_tasks=40)
    site.post(TRAIN, model="context")
    scores = study_scaling(site.study).scores
    assert site.study.rankers.get().report["items"] == (scores["appearances"] > 0).sum()
    jobs.wait_for(simulation.simulate(site.study))
    assert "answers have changed" in site.get(REPORT).text
    site.post(TRAIN, model="context")
    assert site.study.rankers.get().judgments == 72
    assert "answers have changed" not in site.get(REPORT).text
    simulation.discard_simulated(site.study, actor=None)
    run_jobs(site.study)
    assert "now counts 0 judgments" in site.get(REPORT).text


def test_a_plain_list_trains_and_has_no_top_pick(site):
    judged(site, flat=True)
    site.post(TRAIN, model="context")
    page = site.get(REPORT).text
    assert "tested on items" in page and "top pick" not in page.lower() and "Concepts that" not in page


def test_too_little_data_is_explained(site):
    assert "Come back when there are answers" in site.get(REPORT).text
    with pytest.raises(UserError, match="no judgments yet"):
        jobs.wait_for(study_rankers.start_training(site.study))
    judged(site, 2)
    with pytest.raises(UserError, match="there are 8"):
        jobs.wait_for(study_rankers.start_training(site.study))
    assert "Training needs at least" in site.get(REPORT).text
    assert not site.study.rankers.exists()


def test_a_second_click_trains_once(site):
    assert study_rankers.start_training(site.study) == study_rankers.start_training(site.study)
    with pytest.raises(UserError, match="Another ranker"):
        study_rankers.start_training(site.study, "paper")


@pytest.mark.parametrize("installed", [False, True])
def test_the_encoder_needs_its_extra_and_no_request_names_one(site, monkeypatch, installed):
    monkeypatch.setattr(study_rankers, "has_encoder_extra", lambda: installed)
    judged(site, 2)
    assert ('value="encoder"' in site.get(REPORT).text) == installed
    site.clients["manager"].post(site.url(TRAIN), {"model": "encoder", "encoder": "my-folder"})
    expected = [{"study_id": site.study.id, "model": "encoder", "split": "sets"}] if installed else []
    assert [job.arguments for job in site.study.jobs.filter(name="train_ranker")] == expected
