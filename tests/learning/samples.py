"""Simulated candidates whose scores follow the verb between their concepts."""

import numpy as np
import pandas as pd

VERBS = {"invaded": 2, "accused": 1, "visited": 0, "greeted": -1, "watched": -2}
PLACES = [f"{first}{last}" for first in ("Al", "Bor", "Cal", "Dor", "El") for last in ("a", "ia", "on", "um")]
ADVERBS = ["", "again ", "once ", "then ", "never really "]


def candidates(sets=30, seed=0):
    rng = np.random.default_rng(seed)
    rows = []
    for number in range(sets):
        first, second = rng.choice(PLACES, 2, replace=False).tolist()
        for verb in rng.permutation(list(VERBS)):
            item = f"{first} {rng.choice(ADVERBS)}{verb} {second}"
            rows.append((f"set {number:03}", first.lower(), second.lower(), item, VERBS[verb]))
    return pd.DataFrame(rows, columns=["set", "concept1", "concept2", "item", "score"])


def judgments(frame):
    """Two simulated annotators who both know the scores."""
    picks = frame["score"].map({2: "best", -2: "worst"}).fillna("")
    one = frame.drop(columns="score").assign(tuple=frame["set"], pick=picks)
    return pd.concat([one.assign(annotator=name) for name in "AB"], ignore_index=True)
