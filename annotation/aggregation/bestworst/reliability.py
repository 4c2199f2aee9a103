"""Split-half reliability (Kiritchenko and Mohammad 2017), without the Spearman-Brown correction."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotation.aggregation.bestworst.choices import Choices
from annotation.aggregation.bestworst.correlation import defined_mean, row_correlations, set_correlations
from annotation.aggregation.bestworst.counting import counting_scores
from annotation.aggregation.bestworst.halves import (
    Units,
    arrange_units,
    count_divisions,
    listed_halves,
    random_halves,
)
from annotation.aggregation.bestworst.judgments import NONE, Judgments
from annotation.aggregation.bestworst.logit import ROUGH_TOLERANCE, Fit, fit_at

# Numbers in one working array. It bounds memory, and changing it changes the splits that a seed gives.
BLOCK_CELLS = 1_000_000
MIN_BLOCK_SPLITS = 8
LOGIT_SPLITS = 10


@dataclass(frozen=True)
class Reliability:
    spearman: float | None
    pearson: float | None
    split: str
    splits: int  # for each set; the most that any set had
    exhaustive: bool  # every possible split was taken, so the seed played no part
    sets_used: int  # sets with at least one defined correlation
    undefined: int  # splits of a set that had no correlation, and were left out


def split_half(
    judgments: Judgments, *, method: str, split: str, splits: int, rng: np.random.Generator
) -> Reliability:
    """The mean correlation between the scores from two halves of a set's judgments, over sets and splits.

    A set with few possible splits has each taken once, weighted to count as much as a set that is sampled.
    """
    if not len(judgments):
        return Reliability(None, None, split, splits=0, exhaustive=True, sets_used=0, undefined=0)
    units = arrange_units(judgments, split)
    with np.errstate(over="ignore"):
        possible = pd.Series(count_divisions(units.group_sizes)).groupby(units.group_sets).prod() / 2
    plan = pd.DataFrame(
        {
            "size": units.set_sizes,
            "splits": possible.clip(upper=splits).astype(int),
            "listed": possible <= splits,
        }
    )
    spearman, pearson, defined = np.zeros((3, len(plan)))
    for sets, first, second in _score_halves(units, plan, method, rng):
        by_rank, by_value = (values.reshape(-1, len(sets)) for values in row_correlations(first, second))
        spearman[sets] += np.nansum(by_rank, axis=0)
        pearson[sets] += np.nansum(by_value, axis=0)
        defined[sets] += (~np.isnan(by_rank)).sum(axis=0)

    taken = plan["splits"].to_numpy()

    def mean(sums: np.ndarray) -> float | None:
        return float((sums / taken).sum() / (defined / taken).sum()) if defined.any() else None

    return Reliability(
        spearman=mean(spearman),
        pearson=mean(pearson),
        split=split,
        splits=int(taken.max()),
        exhaustive=bool(plan["listed"].all()),
        sets_used=int(np.count_nonzero(defined)),
        undefined=int((taken - defined).sum()),
    )


def logit_split_half(
    judgments: Judgments, choices: Choices, whole: Fit, *, split: str, splits: int, rng: np.random.Generator
) -> Reliability:
    """The same for logit scores, with few splits. Each half is fitted under the prior of the whole."""
    if not len(judgments):
        return Reliability(None, None, split, splits=0, exhaustive=True, sets_used=0, undefined=0)
    units, sets, splits = arrange_units(judgments, split), judgments.sets, min(splits, LOGIT_SPLITS)

    def scores(chosen: np.ndarray) -> np.ndarray:
        counts = choices.counted(chosen * (units.of_judgment != NONE))
        fit = fit_at(choices, sets, whole.spread, counts=counts, start=whole, tolerance=ROUGH_TOLERANCE)
        seen = choices.per_item(choices.present * counts) > 0
        return np.where(seen & ~judgments.withdrawn, fit.rounded_means, np.nan)

    halves = (half[units.of_judgment] for half in random_halves(units.group_sizes, splits, rng).T)
    found = np.array([set_correlations(scores(half), scores(1 - half), sets) for half in halves])
    defined = ~np.isnan(found[:, 0])
    return Reliability(
        spearman=defined_mean(found[:, 0]),
        pearson=defined_mean(found[:, 1]),
        split=split,
        splits=splits,
        exhaustive=False,
        sets_used=int(defined.any(axis=0).sum()),
        undefined=splits * len(units.set_sizes) - int(defined.sum()),
    )


def _score_halves(
    units: Units, plan: pd.DataFrame, method: str, rng: np.random.Generator
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Blocks of like sets, with the scores of both halves: one row for each split and set, in that order."""
    set_groups = np.bincount(units.group_sets)
    set_units = np.bincount(units.group_sets, weights=units.group_sizes).astype(np.int64)
    item_ends, group_ends, unit_ends = units.set_sizes.cumsum(), set_groups.cumsum(), set_units.cumsum()
    for _, alike in plan.groupby(["size", "splits", "listed"]):
        size, splits, listed = (int(alike[name].iloc[0]) for name in ("size", "splits", "listed"))
        members = alike.index.to_numpy()
        sets_at_once = max(1, BLOCK_CELLS // (splits * max(size, set_units[members].max())))
        for start in range(0, len(members), sets_at_once):
            sets = members[start : start + sets_at_once]
            rows = _ranges(item_ends[sets], units.set_sizes[sets])
            columns = _ranges(unit_ends[sets], set_units[sets])
            groups = _ranges(group_ends[sets], set_groups[sets])
            net, shown = units.net, units.appearances
            if len(sets) < len(plan):
                net, shown = net[rows][:, columns], shown[rows][:, columns]
            all_net, all_shown = net.sum(axis=1), shown.sum(axis=1)
            step = max(MIN_BLOCK_SPLITS, BLOCK_CELLS // max(net.shape))
            for done in range(0, splits, step):
                numbers = np.arange(done, min(done + step, splits))
                if listed:
                    halves = listed_halves(units.group_sizes[groups], units.group_sets[groups], numbers)
                else:
                    halves = random_halves(units.group_sizes[groups], len(numbers), rng)
                half_net, half_shown = (np.ascontiguousarray((part @ halves).T) for part in (net, shown))
                first = counting_scores(half_net, half_shown, method)
                second = counting_scores(all_net - half_net, all_shown - half_shown, method)
                first[:, units.withdrawn[rows]] = np.nan
                yield sets, first.reshape(-1, size), second.reshape(-1, size)


def _ranges(ends: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The ranges of these lengths that stop before `ends`, joined."""
    return np.arange(lengths.sum()) + np.repeat(ends - lengths.cumsum(), lengths)
