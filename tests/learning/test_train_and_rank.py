import pandas as pd
import pytest
from defusedxml import ElementTree

import goldsmith as api
from ranking.learning.files import read_ranker
from tests.learning.samples import candidates, judgments


def test_from_judgments_to_a_ranked_file(goldsmith, tmp_path):
    given, new, saved, plot, out = (
        tmp_path / name for name in ("j.csv", "n.csv", "m.json", "p.svg", "r.csv")
    )
    judgments(candidates(12)).to_csv(given, index=False)
    candidates(3, seed=4).drop(columns="score").assign(document="d1").to_csv(new, index=False)

    printed = goldsmith.run("train", given, "--out", saved, "--plot", plot)
    assert "60 items in 12 sets, measured on held-out sets" in printed.stdout, printed.stderr
    assert "split-half reliability: Spearman 1.000" in printed.stdout
    assert len(ElementTree.parse(plot).findall("{http://www.w3.org/2000/svg}circle")) == 60

    scores = goldsmith.json("rank", saved, new, "--out", out)["scores"]
    assert [row["rank"] for row in scores] == [1, 2, 3, 4, 5] * 3
    assert all("invaded" in row["item"] for row in scores[::5])
    written = pd.read_csv(out)
    assert list(written) == ["set", "item", "score", "rank", "concept1", "concept2", "document"]
    assert written["item"].tolist() == [row["item"] for row in scores]
    assert not goldsmith.home.exists()

    swapped = goldsmith.run("rank", new, saved)
    assert (swapped.returncode, swapped.stderr[:41]) == (1, "Error: n.csv: This is not a saved ranker,")


def test_python_takes_judgments_with_their_concepts(tmp_path):
    held_out = api.train(judgments(candidates(12)), split="concepts", out=tmp_path / "ranker.json")
    assert held_out["draw"].nunique() == 10
    assert held_out.attrs["reliability"]["spearman"] == pytest.approx(1)
    assert held_out.attrs["top_pick"] == 2
    assert read_ranker(tmp_path / "ranker.json").model == "context"


def test_python_names_what_is_missing():
    frame = candidates(8).rename(columns={"score": "gold"})
    with pytest.raises(api.UserError, match='no column "score"'):
        api.train(frame)
    frame.loc[3, "gold"] = None
    with pytest.warns(UserWarning, match="row 4: an item with no score is left out"):
        held_out = api.train(frame, columns={"score": "gold"})
    assert (len(held_out), held_out.attrs["reliability"]) == (39, None)
