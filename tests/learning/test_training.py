import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

from ranking.learning import ordinal
from ranking.learning.metrics import top_pick
from ranking.learning.splits import concept_draws, folds
from ranking.learning.training import train
from tasks.errors import UserError
from tests.learning.samples import candidates


@pytest.fixture
def balkans(shared_data):
    return pd.read_csv(shared_data("balkans/scored.csv"), keep_default_na=False)


def test_context_reaches_its_targets_on_balkans(balkans):
    training = train(balkans, seed=1)
    report, held_out = training.report, training.held_out
    assert (report["items"], report["sets"], len(held_out), len(report["plot"])) == (5214, 689, 5214, 1000)
    assert report["spearman"] == pytest.approx(spearmanr(held_out["prediction"], held_out["score"])[0])
    assert 0.61 <= report["interval"][0] < report["spearman"] < report["interval"][1]
    assert report["top_pick"] >= 1.35
    assert report["best_pick"] == pytest.approx(balkans.groupby("set")["score"].max().mean())
    # The paper gives 0.337 for length, with its own way of counting words.
    assert report["baselines"]["length"]["spearman"] == pytest.approx(0.337, abs=0.015)


def test_scores_shuffled_within_sets_cannot_be_learned(balkans):
    part = balkans.iloc[:1500]
    shuffled = part.assign(score=part.groupby("set")["score"].transform(np.random.default_rng(0).permutation))
    report = train(shuffled).report
    assert abs(report["spearman"]) < 0.08
    assert abs(report["top_pick"]) < 0.3


@pytest.mark.parametrize("model", ["context", "paper"])
def test_a_held_out_set_has_no_effect_on_the_ranker_that_scores_it(model, monkeypatch):
    # Two penalties and two variants leave the tuning a choice, which a leak could sway.
    monkeypatch.setattr(ordinal, "PENALTIES", (10, 1))
    monkeypatch.delitem(ordinal.VARIANTS, "SE")
    frame = candidates(10)
    changed = frame.copy()
    first = frame["set"] == "set 000"
    changed.loc[first, "item"] += " having invaded, accused and greeted 99 others"
    changed.loc[first, "score"] *= -3
    before, after = (train(each, model=model).held_out["prediction"].to_numpy() for each in (frame, changed))
    fold = next(unseen for _, unseen in folds(pd.factorize(frame["set"])[0], 0) if 0 in unseen)
    beside = np.setdiff1d(fold, np.flatnonzero(first))
    assert len(beside) == 5
    assert after[beside] == pytest.approx(before[beside], abs=1e-9)
    assert np.delete(after, fold) != pytest.approx(np.delete(before, fold), abs=1e-2)


@pytest.mark.parametrize(("model", "split"), [("context", "concepts"), ("paper", "sets")])
def test_the_telling_word_is_found_and_carries_over_to_new_sets(model, split, monkeypatch):
    monkeypatch.setattr(ordinal, "PENALTIES", ordinal.PENALTIES[1:3])
    shares = []
    training = train(candidates(), model=model, split=split, progress=shares.append)
    report, new = training.report, candidates(5, seed=9)
    assert json.loads(json.dumps(report, allow_nan=False)) == report
    assert (report["spearman"] > 0.9, report["top_pick"], report["best_pick"]) == (True, 2, 2)
    assert "invaded" in report["features"][0]["feature"]
    assert "watched" in report["features"][-1]["feature"]
    assert spearmanr(training.ranker.score(new.drop(columns="score")), new["score"])[0] > 0.9
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_a_flat_list_with_fractional_scores_is_scored_item_by_item():
    frame = candidates()[["item", "score"]]
    frame["score"] = 10 + frame["score"] / 2 + np.random.default_rng(0).normal(0, 0.1, len(frame))
    training = train(frame)
    assert training.report["spearman"] > 0.85
    assert (training.report["top_pick"], training.report["best_pick"]) == (None, None)
    scores = training.ranker.score(frame)
    assert scores.mean() == pytest.approx(frame["score"].mean(), abs=1e-4)
    assert training.ranker.score(frame.iloc[[7]]) == pytest.approx(scores[[7]], abs=1e-5)


def test_row_order_and_unscored_rows_change_nothing():
    frame = candidates(8)
    unscored = pd.DataFrame({"set": ["set 000"], "item": ["Never judged"]})
    assert train(pd.concat([frame, unscored]).sample(frac=1, random_state=0)).report == train(frame).report


@pytest.mark.parametrize("model", ["context", "paper"])
def test_items_with_nothing_in_common_give_an_honest_report(model):
    frame = pd.DataFrame({"item": [chr(0x4E00 + number) for number in range(20)], "score": [0] * 19 + [1]})
    report = train(frame, model=model).report
    assert report["spearman"] <= 0
    assert report["baselines"]["length"]["spearman"] is None
    json.dumps(report, allow_nan=False)


def test_a_concept_draw_holds_out_every_set_of_its_concepts():
    frame = candidates(60)
    draws = concept_draws(frame, seed=0)
    assert len(draws) == 10
    for known, unseen in draws:
        seen = set(frame.loc[known, ["concept1", "concept2"]].to_numpy().ravel())
        held = frame.loc[unseen]
        assert 6 <= held["set"].nunique() < 20
        assert not (held["concept1"].isin(seen) & held["concept2"].isin(seen)).any()
        assert len(known) + len(unseen) == len(frame)


def test_tied_leaders_share_the_pick():
    held_out = pd.DataFrame(
        {"draw": 1, "set": list("aaabb"), "score": [3, 0, -3, 1, -1], "x": [5, 5, 1, 0, 2]}
    )
    assert top_pick(held_out, "x") == (1.5 - 1) / 2


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (candidates(3), {}, "at least 20 different items with scores, and there are 15"),
        (candidates().assign(score=0), {}, "nothing to learn"),
        (candidates()[["set", "item", "score"]], {"split": "concepts"}, "needs a set, a concept1"),
        (candidates().assign(concept1="a", concept2="b"), {"split": "concepts"}, "share a concept"),
        (candidates(), {"model": "best"}, "no model 'best'"),
        (candidates(), {"seed": -1}, "from 0 up"),
        (candidates(), {"encoder": "bert"}, "uses no encoder"),
    ],
)
def test_what_cannot_be_trained_is_explained(frame, options, message):
    with pytest.raises(UserError, match=message):
        train(frame, **options)
