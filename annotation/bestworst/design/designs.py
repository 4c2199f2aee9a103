"""Which items are shown together. Items are the numbers 0 to n - 1."""

from collections import Counter
from itertools import combinations
from math import ceil, comb

import numpy as np

# The search is bounded by swaps tried, never by time, so that a seed always gives the same design.
MAX_TRIALS = 250_000
TRIALS_PER_PLACE = 400
PARTNERS_TRIED = 12
# Asking the same tuple twice is worse than any pairs that one swap could repeat.
REPEATED_TUPLE_COST = 100


def tuples_for_added(new_items: int, size: int, appearances: int) -> int:
    """The number of mixed tuples in which each added item appears at least this often."""
    return ceil(new_items * appearances / min(new_items, ceil(size / 2))) if new_items else 0


def balanced_tuples(
    n_items: int, size: int, count: int, rng: np.random.Generator, *, earlier: int = 0
) -> np.ndarray:
    """count x min(size, n_items) items, which appear equally often (within one) and seldom meet twice.

    With `earlier`, that many items at the start are already in the study. The others then fill half of each
    tuple, rounded up, and each of the two kinds is balanced by itself.
    """
    width = min(size, n_items)
    if not count:
        return np.empty((0, width), dtype=np.int64)
    if width < 2 or not 0 <= earlier < n_items:
        raise ValueError("A design needs tuples of two or more items, and at least one new item")
    if earlier:
        new_places = min(n_items - earlier, max(ceil(size / 2), width - earlier))
        old = _deal(earlier, width - new_places, count, rng)
        new = earlier + _deal(n_items - earlier, new_places, count, rng)
        tuples = _spread_pairs(np.hstack([old, new]), n_items, [old.shape[1], new_places], rng)
    else:
        tuples = _flat_design(n_items, width, count, rng)
    return rng.permuted(rng.permutation(tuples), axis=1)


def _flat_design(n_items: int, width: int, count: int, rng: np.random.Generator) -> np.ndarray:
    possible = comb(n_items, width)
    if 2 * count <= possible:
        return _spread_pairs(_deal(n_items, width, count, rng), n_items, [width], rng)
    # All possible tuples are perfectly balanced, and so is what remains when a balanced few are left out.
    every = list(combinations(range(n_items), width))
    copies, rest = divmod(count, possible)
    few = min(rest, possible - rest)
    chosen = [tuple(sorted(row)) for row in _flat_design(n_items, width, few, rng).tolist()] if few else []
    if few == rest:
        return np.array(every * copies + chosen)
    if len(set(chosen)) < few:
        return _spread_pairs(_deal(n_items, width, count, rng), n_items, [width], rng)
    return np.array(every * copies + sorted(set(every) - set(chosen)))


def _deal(n_items: int, width: int, count: int, rng: np.random.Generator) -> np.ndarray:
    """Deal shuffled decks of all the items into tuples, so that none gets ahead by more than one."""
    places = np.empty(count * width + n_items, dtype=np.int64)
    for start in range(0, count * width, n_items):
        deck = rng.permutation(n_items)
        held = places[start - start % width : start].tolist()
        # The tuple that the last deck left unfinished must not get one of its items again.
        deck[:width] = sorted(deck[:width].tolist(), key=held.__contains__)
        places[start : start + n_items] = deck
    return places[: count * width].reshape(count, width)


def _spread_pairs(
    tuples: np.ndarray, n_items: int, blocks: list[int], rng: np.random.Generator
) -> np.ndarray:
    """Swap items between tuples, within blocks of columns, to even out how often pairs meet."""
    count, width = tuples.shape
    search = _SwapSearch(tuples, n_items, rng)
    block_starts, block_widths = np.repeat(np.cumsum(blocks) - blocks, blocks), np.repeat(blocks, blocks)
    trials = min(MAX_TRIALS, TRIALS_PER_PLACE * tuples.size)
    while trials > 0 and count > 1:
        crowded = rng.permutation(search.crowded_places())[: trials // 2 + 1]
        if not len(crowded):
            break
        trials -= PARTNERS_TRIED + count * width**2 // 200  # what finding them cost
        rows, columns = np.divmod(crowded[:, None], width)
        shape = (len(crowded), PARTNERS_TRIED)
        other_rows = (rows + rng.integers(1, count, size=shape)) % count
        other_columns = block_starts[columns] + rng.integers(block_widths[columns], size=shape)
        for place, others in zip(crowded.tolist(), other_rows * width + other_columns, strict=True):
            for other in others.tolist():
                trials -= 1
                if search.try_swap(place, other):
                    break
            if trials <= 0:
                break
    return tuples


class _SwapSearch:
    """Changes `tuples` in place, never raising the sum of squares of the times that each pair meets."""

    def __init__(self, tuples: np.ndarray, n_items: int, rng: np.random.Generator) -> None:
        self.tuples, self.n_items = tuples, n_items
        self.width = tuples.shape[1]
        # The sum of its items' random tags identifies a tuple, whatever their order.
        self.tags = rng.integers(2**56, size=n_items)
        self.keys = self.tags[tuples].sum(axis=1).tolist()
        self.asked = Counter(self.keys)
        # A large design has few clashes, so an item's meetings are counted only once a swap concerns it.
        self.meetings: dict[int, Counter[int]] = {}
        self.rows_by_item = np.argsort(tuples.ravel()) // self.width
        self.item_starts = np.r_[0, np.bincount(tuples.ravel(), minlength=n_items).cumsum()]

    def crowded_places(self) -> np.ndarray:
        """Flat positions in a repeated tuple, or in a pair that meets at least twice more than another."""
        left, right = np.triu_indices(self.width, 1)
        first, second = self.tuples[:, left], self.tuples[:, right]
        pairs = (np.minimum(first, second) * self.n_items + np.maximum(first, second)).ravel()
        distinct, times = np.unique(pairs, return_counts=True)
        fewest = times.min() if len(distinct) == comb(self.n_items, 2) else 0
        frequent = distinct[times > fewest + 1]
        suspect = np.zeros(self.n_items, dtype=bool)
        suspect[frequent // self.n_items] = True
        suspects = np.flatnonzero(suspect[pairs // self.n_items])
        rows, pair = np.divmod(suspects[np.isin(pairs[suspects], frequent)], len(left))
        crowded = np.zeros(self.tuples.shape, dtype=bool)
        crowded[rows, left[pair]] = crowded[rows, right[pair]] = True
        if max(self.asked.values()) > 1:
            crowded[[self.asked[key] > 1 for key in self.keys]] = True
        return np.flatnonzero(crowded)

    def try_swap(self, place: int, other: int) -> bool:
        """Swap the items at two flat positions, unless that makes the design worse."""
        (row_a, column_a), (row_b, column_b) = divmod(place, self.width), divmod(other, self.width)
        tuple_a, tuple_b = self.tuples[row_a].tolist(), self.tuples[row_b].tolist()
        a, b = tuple_a[column_a], tuple_b[column_b]
        if a in tuple_b or b in tuple_a:
            return False
        left_by_a = [item for item in tuple_a if item != a and item not in tuple_b]
        left_by_b = [item for item in tuple_b if item != b and item not in tuple_a]
        met_a, met_b = self._met(a), self._met(b)
        cost = 2 * len(left_by_a)
        for item in left_by_a:
            cost += met_b.get(item, 0) - met_a[item]
        for item in left_by_b:
            cost += met_a.get(item, 0) - met_b[item]
        shift = self.tags.item(b) - self.tags.item(a)
        old_a, old_b = self.keys[row_a], self.keys[row_b]
        new_a, new_b = old_a + shift, old_b - shift
        repeats = self.asked.get(new_a, 0) + self.asked.get(new_b, 0) - self.asked[old_a] - self.asked[old_b]
        if not left_by_a or cost + REPEATED_TUPLE_COST * (repeats + 2) > 0:
            return False

        for items, leaving, arriving in ((left_by_a, a, b), (left_by_b, b, a)):
            for item in items:
                for mover, change in ((leaving, -1), (arriving, 1)):
                    self._met(item)[mover] += change
                    self._met(mover)[item] += change
        for key, change in ((old_a, -1), (old_b, -1), (new_a, 1), (new_b, 1)):
            self.asked[key] += change
        self.keys[row_a], self.keys[row_b] = new_a, new_b
        self.tuples[row_a, column_a], self.tuples[row_b, column_b] = b, a
        return True

    def _met(self, item: int) -> Counter[int]:
        if item not in self.meetings:
            rows = self.rows_by_item[self.item_starts[item] : self.item_starts[item + 1]]
            self.meetings[item] = Counter(self.tuples[rows].ravel().tolist())
        return self.meetings[item]
