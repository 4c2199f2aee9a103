"""Dividing judgments in two.

Both kinds of split deal *units* out evenly within *groups*, the odd unit going to a random side. For
`annotators` a unit is one person's work on a set, and the group is the set. For `answers` a unit is one
judgment, and the group is its tuple.
"""

from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import sparse, special

from annotation.aggregation.bestworst.judgments import NONE, Judgments

# Up to this size, drawing from a list of a group's divisions is quicker than shuffling the group.
LISTED_GROUP_SIZE = 12


@dataclass(frozen=True)
class Units:
    """Units in order of group, and groups and items in order of set."""

    net: sparse.csr_array  # items x units: times best minus times worst
    appearances: sparse.csr_array  # items x units
    set_sizes: np.ndarray
    group_sizes: np.ndarray
    group_sets: np.ndarray
    of_judgment: np.ndarray  # NONE for one that no half gets
    withdrawn: np.ndarray


def arrange_units(judgments: Judgments, split: str) -> Units:
    """Order everything by its content, so that a seed gives the same halves however the input was ordered.

    Needs at least one judgment, and for `annotators` one whose annotator is known.
    """
    kept = judgments.annotators != NONE if split == "annotators" else np.ones(len(judgments), dtype=bool)
    tuples = judgments.tuples.astype(np.int32)[kept]
    position, item_sets = _order_items(judgments.items, tuples)
    tuples = np.sort(position[tuples], axis=1)[:, ::-1]
    best, worst = position[judgments.best[kept]], position[judgments.worst[kept]]

    order = np.lexsort((worst, best, *tuples.T[::-1])).astype(np.int32)
    tuples, best, worst = tuples[order], best[order], worst[order]
    sets = item_sets[tuples[:, 0]]
    starts_tuple = np.r_[True, (tuples[1:] != tuples[:-1]).any(axis=1)]
    if split == "answers":
        units = np.arange(len(tuples))
        group_sizes, group_sets = np.bincount(starts_tuple.cumsum() - 1), sets[starts_tuple]
    else:
        differs = starts_tuple | np.r_[True, (best[1:] != best[:-1]) | (worst[1:] != worst[:-1])]
        units, group_sizes = _annotator_units(sets, judgments.annotators[kept][order], differs.cumsum())
        group_sets = np.arange(len(group_sizes))

    of_judgment = np.full(len(judgments), NONE, dtype=np.int32)
    of_judgment[np.flatnonzero(kept)[order]] = units
    by_unit = np.argsort(units, kind="stable")
    last_of_unit = np.bincount(units).cumsum() - 1
    tuples, best, worst = tuples[by_unit], best[by_unit], worst[by_unit]
    # What follows is the peak of memory in scoring a large study.
    del order, sets, units, by_unit

    def count(columns: np.ndarray) -> sparse.csr_array:
        # Built in compressed form at once, which takes half the memory of a list of cells.
        filled = columns != NONE
        starts = np.r_[0, filled.sum(axis=1).cumsum()[last_of_unit]].astype(np.int32)
        cells = (np.ones(starts[-1], dtype=np.int8), columns[filled], starts)
        del filled
        counts = sparse.csc_array(cells, shape=(len(item_sets), len(last_of_unit))).tocsr()
        counts.data = counts.data.astype(np.float32)
        counts.sum_duplicates()
        return counts

    net = count(best[:, None]) - count(worst[:, None])
    withdrawn = np.isin(np.arange(len(item_sets)), position[:-1][judgments.withdrawn])
    return Units(net, count(tuples), np.bincount(item_sets), group_sizes, group_sets, of_judgment, withdrawn)


def _order_items(items: pd.DataFrame, tuples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each item's position among the judged ones, sorted by set and text, and each position's set."""
    judged = np.flatnonzero(np.bincount(tuples[tuples != NONE]))
    sets, texts = (pd.factorize(items[name].iloc[judged], sort=True)[0] for name in ("set", "item"))
    order = np.lexsort((texts, sets))
    position = np.full(len(items) + 1, NONE, dtype=np.int32)  # the extra entry maps -1 to itself
    position[judged[order]] = np.arange(len(judged))
    return position, sets[order]


def _annotator_units(
    sets: np.ndarray, annotators: np.ndarray, contents: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each judgment's unit, and the units in each set.

    People are ordered by a fingerprint of what they answered, since an export renames them.
    """
    people = annotators.max() + 1
    units, keys = pd.factorize(sets * people + annotators, sort=True)
    fingerprints = np.zeros(len(keys), dtype=np.uint64)
    np.add.at(fingerprints, units, pd.util.hash_array(contents))
    position = np.argsort(np.lexsort((fingerprints, keys // people)))
    return position[units], np.bincount(keys // people)


def count_divisions(group_sizes: np.ndarray) -> np.ndarray:
    """The ways to fill the first half from each group, as floats: a large group has too many for an int."""
    return np.rint(special.comb(group_sizes, group_sizes // 2)) * (1 + group_sizes % 2)


@cache
def _divisions(size: int) -> np.ndarray:
    """Every division of a group, as rows of flags. Those that take its first unit come first."""
    chosen = sorted(
        (members for half in {size // 2, (size + 1) // 2} for members in combinations(range(size), half)),
        key=lambda members: (0 not in members, members),
    )
    return np.array([[unit in members for unit in range(size)] for members in chosen])


def random_halves(group_sizes: np.ndarray, splits: int, rng: np.random.Generator) -> np.ndarray:
    """Units x splits: 1 where the unit is in the first half."""
    halves = np.empty((group_sizes.sum(), splits), dtype=np.float32)
    starts = group_sizes.cumsum() - group_sizes
    for size in np.unique(group_sizes).tolist():
        first = starts[group_sizes == size]
        if size <= LISTED_GROUP_SIZE:
            drawn = rng.integers(len(_divisions(size)), size=(len(first), splits), dtype=np.int16)
            flags = _divisions(size).take(drawn, axis=0)
        else:
            taken = (size + rng.integers(2, size=(len(first), splits, 1))) // 2
            flags = rng.permuted(np.arange(size) < taken, axis=2)
        halves[first[:, None] + np.arange(size)] = flags.transpose(0, 2, 1)
    return halves


def listed_halves(group_sizes: np.ndarray, group_sets: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """Like `random_halves`, for the splits that have these numbers in the list of all of a set's splits.

    A number has one digit for each group. The set's first group has the highest digit, so the lower half
    of the numbers covers every split once and leaves out the mirror images.
    """
    ways = pd.Series(count_divisions(group_sizes).astype(np.int64))
    strides = (ways[::-1].groupby(group_sets[::-1]).cumprod()[::-1] // ways).to_numpy()
    halves = np.empty((group_sizes.sum(), len(numbers)), dtype=np.float32)
    starts = group_sizes.cumsum() - group_sizes
    for size in np.unique(group_sizes).tolist():
        groups = group_sizes == size
        digits = numbers // strides[groups, None] % len(_divisions(size))
        halves[starts[groups, None] + np.arange(size)] = _divisions(size)[digits].transpose(0, 2, 1)
    return halves
