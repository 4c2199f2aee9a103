from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pandas import DataFrame


def score(
    judgments: DataFrame,
    *,
    method: str | None = None,
    split: str | None = None,
    seed: int = 0,
    columns: Mapping[str, str] | None = None,
    skip_invalid: bool = False,
) -> DataFrame:
    """Score best-worst judgments, in long or wide form, as `goldsmith score` does.

    Returns a row for each item, with `set`, `item`, `score`, `best`, `worst`, `appearances` and `rank`. Its `attrs`
    hold `method`, `reliability` and the numbers of `sets`, `items` and `judgments`.
    """
    from annotation.bestworst.file_scores import score_frame

    scaling, oddities = score_frame(
        judgments, method=method, split=split, seed=seed, columns=columns, skip_invalid=skip_invalid
    )
    _warn(oddities)
    scaling.scores.attrs = {key: value for key, value in scaling.as_dict().items() if key != "scores"}
    return scaling.scores


def agreement(
    labels: DataFrame,
    *,
    level: str = "nominal",
    method: str = "majority",
    columns: Mapping[str, str] | None = None,
    skip_invalid: bool = False,
) -> DataFrame:
    """Measure agreement among rows of `item`, `annotator` and `label`, as `goldsmith agreement` does.

    Returns a row for each item, with `item`, `label`, `votes`, `answers` and `tied`. Its `attrs` hold
    `fleiss_kappa`, `krippendorff_alpha` and the command's other figures.
    """
    from annotation.labels.file_agreement import table_agreement
    from tasks.files import Table

    consensus, oddities = table_agreement(
        Table.from_frame(labels), columns or {}, level=level, method=method, skip_invalid=skip_invalid
    )
    _warn(oddities)
    consensus.labels.attrs.update(consensus.figures)
    return consensus.labels


def _warn(oddities: Iterable[str]) -> None:
    for oddity in oddities:
        warnings.warn(oddity, stacklevel=3)
