"""From best-worst judgments to scores and their reliability."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from annotation.aggregation.counting import counting_scores
from annotation.aggregation.judgments import NONE, Judgments
from annotation.aggregation.reliability import Reliability, split_half
from tasks.errors import UserError

METHODS = ("counts", "mean")
SPLITS = ("annotators", "answers")


@dataclass(frozen=True, eq=False)
class Scaling:
    """`scores` is the items with `score`, `best`, `worst`, `appearances` and `rank`, by set and then rank.

    Tied items share the highest of their ranks. An item that was never judged has no score and no rank.
    One flat list counts as one set.
    """

    method: str
    split: str
    sets: int
    items: int
    judgments: int
    scores: pd.DataFrame
    reliability: Reliability

    def as_dict(self) -> dict[str, Any]:
        """Plain Python values for JSON, with None for whatever is undefined."""
        table = self.scores[["set", "item", "score", "best", "worst", "appearances", "rank"]]
        if self.method == "counts":
            table = table.astype({"score": "Int64"})
        columns = table.astype(object).where(table.notna(), None).to_dict("list")
        columns["set"] = [name or None for name in columns["set"]]
        return {
            "sets": self.sets,
            "items": self.items,
            "judgments": self.judgments,
            "method": self.method,
            "reliability": asdict(self.reliability),
            "scores": [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)],
        }


def score_judgments(
    judgments: Judgments,
    *,
    method: str | None = None,
    split: str | None = None,
    seed: int = 0,
    splits: int = 1000,
) -> Scaling:
    """Score the items and measure split-half reliability.

    By default the method is `counts` when all judged items appear equally often and `mean` otherwise, and
    the split is `annotators` when every judgment names one and `answers` otherwise. The figures depend on
    the judgments and the seed alone, not on the order of rows and items or on the annotators' names.
    """
    best, worst, appearances = judgments.tally()
    known = judgments.annotators != NONE
    method = method or ("counts" if len(np.unique(appearances[appearances > 0])) <= 1 else "mean")
    split = split or ("annotators" if known.all() else "answers")
    if method not in METHODS:
        raise UserError(f"There is no scoring method {method!r}. Choose {' or '.join(METHODS)}.")
    if split not in SPLITS:
        raise UserError(f"There is no split {split!r}. Choose {' or '.join(SPLITS)}.")
    if split == "annotators" and len(judgments) and not known.any():
        raise UserError(
            "These judgments do not say who made them, so they cannot be split by annotators. "
            "Add an annotator column, or choose the answers split."
        )
    if seed < 0:
        raise UserError(f"The seed is {seed}. Choose a whole number from 0 up.")
    if splits < 1:
        raise UserError(f"The number of splits is {splits}. Choose at least 1.")

    scores = judgments.items.reset_index(drop=True).assign(
        score=counting_scores(best - worst, appearances, method),
        best=best,
        worst=worst,
        appearances=appearances,
    )
    alone = ~scores["set"].duplicated(keep=False)
    scores.loc[alone & (appearances == 0), "score"] = 0.0
    scores["rank"] = scores.groupby("set")["score"].rank(method="min", ascending=False).astype("Int64")
    rng = np.random.default_rng(seed)
    return Scaling(
        method=method,
        split=split,
        sets=int(scores["set"].nunique()),
        items=len(scores),
        judgments=len(judgments),
        scores=scores.sort_values(["set", "rank", "item"], ignore_index=True),
        reliability=split_half(judgments, method=method, split=split, splits=splits, rng=rng),
    )
