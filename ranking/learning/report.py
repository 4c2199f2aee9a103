"""The figures of a training run, as plain JSON."""

from typing import Any

import numpy as np
import pandas as pd

from ranking.learning.features import Features
from ranking.learning.metrics import interval, mean_spearman, top_pick
from ranking.learning.ranker import Ranker
from ranking.learning.terms import readable

BASELINES = ("logistic", "length")
_MOST_POINTS = 1000
_FEATURES_EACH_WAY = 10


def held_out_figures(
    held_out: pd.DataFrame, groups: np.ndarray, *, by_set: bool, seed: int
) -> dict[str, Any]:
    def figures(column: str) -> dict[str, float | None]:
        return {
            "spearman": mean_spearman(held_out, column),
            "top_pick": top_pick(held_out, column) if by_set else None,
        }

    points = held_out.sample(min(len(held_out), _MOST_POINTS), random_state=np.random.default_rng(seed))
    return figures("prediction") | {
        "interval": interval(held_out, groups, seed),
        "best_pick": top_pick(held_out, "score") if by_set else None,
        "baselines": {name: figures(name) for name in BASELINES},
        "plot": points[["prediction", "score"]].round(4).to_numpy().tolist(),
    }


def telling_features(ranker: Ranker, features: Features) -> list[dict[str, Any]]:
    """The features that raise and lower scores most, by the effect of one standard deviation of each."""
    terms, dense = ranker.scales.matrices(features)
    mean, square = (np.asarray(each.sum(axis=0)).ravel() / len(dense) for each in (terms, terms.power(2)))
    spread = np.r_[np.sqrt(np.maximum(square - mean**2, 0)), dense.std(axis=0)]
    names = [*map(readable, ranker.scales.terms), *ranker.scales.measures]
    effects = pd.Series((ranker.weights * spread)[: len(names)], index=names).round(4)
    # In a tie a word comes before its ending or its letters, which say the same less clearly.
    strongest = effects.iloc[::-1].sort_values(key=lambda effect: -effect.abs(), kind="stable")
    raising, lowering = (strongest[strongest * sign > 0].head(_FEATURES_EACH_WAY) for sign in (1, -1))
    chosen = pd.concat([raising, lowering.iloc[::-1]])
    return [{"feature": name, "weight": weight} for name, weight in chosen.items()]
