"""A fit that runs out of steps gives its last estimate, and says so. All answers here are simulated."""

import threading
from io import StringIO

import numpy as np
import pandas as pd
import pytest
from django.core.management import call_command

import goldsmith
from annotation.aggregation.bestworst import logit
from annotation.aggregation.bestworst.choices import Choices
from annotation.aggregation.bestworst.scaling import score_judgments
from annotation.aggregation.labels import dawid_skene
from annotation.bestworst.design.forecasting import forecast
from annotation.bestworst.design.plans import design_of
from exports.export import export_study
from ranking.learning import ordinal, ridge
from ranking.learning.training import train
from tasks import convergence
from tests.aggregation.test_logit import study
from tests.helpers import best_worst_study
from tests.learning.samples import candidates
from tests.narrative.helpers import configure, finish, narrative_study
from tests.quality.helpers import manager_of


def test_dawid_skene_warns_and_still_labels_every_item(monkeypatch):
    monkeypatch.setattr(dawid_skene, "MOST_STEPS", 2)
    rng = np.random.default_rng(0)
    rows = [(item, annotator, rng.integers(2)) for item in range(20) for annotator in "abc"]
    with pytest.warns(UserWarning, match="Dawid-Skene did not converge"):
        found = goldsmith.agreement(
            pd.DataFrame(rows, columns=["item", "annotator", "label"]), method="dawid-skene"
        )
    assert len(found) == 20 and found["probability"].between(0.5, 1).all()


@pytest.mark.filterwarnings("error")
def test_dawid_skene_converges_on_the_published_labels(shared_data):
    assert (
        len(goldsmith.agreement(pd.read_csv(shared_data("agreement/rte.csv")), method="dawid-skene")) == 800
    )


def test_logit_scores_come_with_one_warning(monkeypatch):
    rng = np.random.default_rng(0)
    judgments = study(rng.normal(size=12), 6, rng)
    converged = score_judgments(judgments, method="logit", splits=1)
    monkeypatch.setattr(logit, "MOST_STEPS", 2)
    cut_short = score_judgments(judgments, method="logit", splits=1)
    assert (converged.warnings, cut_short.warnings) == ([], [logit.NOT_CONVERGED])
    assert cut_short.scores["score"].notna().all()


def test_a_fit_that_nothing_collects_from_warns_in_the_log(monkeypatch, caplog):
    rng = np.random.default_rng(0)
    judgments = study(rng.normal(size=12), 6, rng)
    monkeypatch.setattr(logit, "MOST_STEPS", 1)
    logit.fit_at(Choices.of(judgments), judgments.sets, spread=1.5)
    assert caplog.messages == [logit.NOT_CONVERGED]


@pytest.mark.parametrize(
    ("model", "module", "limit", "warning"),
    [
        ("context", ridge, "MOST_STEPS", ridge.NOT_CONVERGED),
        ("context", ordinal, "MOST_BASELINE_STEPS", ordinal.BASELINE_NOT_CONVERGED),
        ("paper", ordinal, "MOST_STEPS", ordinal.NOT_CONVERGED),
    ],
    ids=["ridge", "baseline", "ordinal"],
)
def test_training_names_the_fit_that_did_not_converge(monkeypatch, model, module, limit, warning):
    monkeypatch.setattr(module, limit, 1)
    monkeypatch.setattr(ordinal, "PENALTIES", (1,))
    with pytest.warns(UserWarning, match=warning):
        held_out = goldsmith.train(candidates(10), model=model)
    assert held_out.attrs["warnings"] == [warning]


@pytest.mark.parametrize("variant", ordinal.VARIANTS)
def test_each_ordinal_variant_is_seen_to_converge(monkeypatch, variant):
    monkeypatch.setattr(ordinal, "VARIANTS", {variant: ordinal.VARIANTS[variant]})
    monkeypatch.setattr(ordinal, "PENALTIES", (1,))
    assert train(candidates(10), model="paper").report["warnings"] == []


def standard_error(*arguments):
    said = StringIO()
    call_command(*arguments, stdout=StringIO(), stderr=said)
    return said.getvalue()


def test_a_narrative_study_goes_on_and_says_so(db, monkeypatch, tmp_path):
    study = narrative_study(
        ["A stranger left a cake on the train. I carried it through six carriages to find her."]
    )
    finish(study, ["write", "compare", "select", "align", "reduction"])
    configure(study, label_method="dawid-skene")
    monkeypatch.setattr(dawid_skene, "TOLERANCE", 0)
    monkeypatch.setattr(dawid_skene, "MOST_STEPS", 5)
    assert dawid_skene.NOT_CONVERGED in manager_of(study).get(f"/studies/{study.name}/narratives/").text
    export_study(study, tmp_path)
    for name in ("datasheet.json", "datasheet.md"):
        assert "Skene did not converge" in (tmp_path / name).read_text(encoding="utf-8")
    assert dawid_skene.NOT_CONVERGED in standard_error("report", study.name)


def test_the_train_command_says_so(monkeypatch, tmp_path):
    monkeypatch.setattr(ridge, "MOST_STEPS", 1)
    candidates(10).to_csv(tmp_path / "scored.csv", index=False)
    assert ridge.NOT_CONVERGED in standard_error("train", tmp_path / "scored.csv")


def test_a_forecast_says_so(db, monkeypatch):
    design = design_of(best_worst_study(8))
    design.method = design.Method.ADAPTIVE
    monkeypatch.setattr(logit, "MOST_STEPS", 1)
    assert forecast(design, 0.6).basis.endswith(logit.NOT_CONVERGED)


def test_a_warning_from_another_thread_is_not_collected():
    with convergence.collect() as ours:
        other = threading.Thread(target=convergence.warn, args=[dawid_skene.NOT_CONVERGED])
        other.start()
        other.join()
    assert ours == []
