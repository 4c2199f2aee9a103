"""How headers are matched, and how the header row is told from the titles above it."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import islice

SEARCHED_ROWS = 50
_MTURK_PREFIXES = ("input.", "answer.")
_SPACING = re.compile(r"[\s_\-\ufeff\u200b]+")


def key(header: str) -> str:
    return _SPACING.sub("", unicodedata.normalize("NFKC", header)).casefold()


def bare_key(header: str) -> str:
    """The key behind MTurk's prefixes."""
    whole = key(header)
    return whole.partition(".")[2] if whole.startswith(_MTURK_PREFIXES) else whole


def expected_keys(names: Iterable[str]) -> frozenset[str]:
    return frozenset(bare_key(name) for name in names) - {""}


def filled(row: Sequence[str]) -> list[str]:
    return [cell for cell in row if cell.strip()]


def hits(row: Sequence[str], expected: frozenset[str]) -> int:
    return len({bare_key(cell) for cell in row if len(cell) < 200} & expected)


def first_rows(rows: Iterable[Sequence[str]]) -> list[tuple[int, list[str]]]:
    """The position and filled cells of the first rows that hold anything."""
    return list(islice(((at, cells) for at, row in enumerate(rows) if (cells := filled(row))), SEARCHED_ROWS))


def expected_header(rows: Sequence[Sequence[str]], expected: frozenset[str]) -> int | None:
    """The position of the row that holds expected names and has only titles above it."""
    top = first_rows(rows)
    best, best_hits, best_width = None, 0, 0
    for index, (position, cells) in enumerate(top):
        count = hits(cells, expected)
        if count < max(best_hits, 1) or len(cells) <= best_width:
            continue
        below = [len(rows[at]) > 1 for at, _ in top[index + 1 :]]
        # In a list of texts, "ready, set, score" is no header: no table follows it.
        if index and len(cells) > 1 and sum(below) <= len(below) / 2:
            continue
        # One known word may be data, as in a word list that holds "text".
        if count > 1 or (best is None and _are_titles(top[:index], position, len(cells))):
            # Numbers do not add to the width, so that a real header can follow a note like "Set,1".
            best, best_hits, best_width = position, count, sum(not cell.strip().isdigit() for cell in cells)
    return best


def _are_titles(above: list[tuple[int, list[str]]], position: int, width: int) -> bool:
    if all(len(cells) < width for _, cells in above):
        return True
    if len(above) > 3:
        return False
    set_apart = above[-1][0] < position - 1
    return set_apart or all(
        " " in cells[0] and all(cell.startswith(" ") for cell in cells[1:]) for _, cells in above
    )


def likely_header(rows: Sequence[Sequence[str]]) -> int | None:
    """With no known name to go by: the first row, unless a few lone cells stand above a full table."""
    top = first_rows(rows)
    if not top:
        return None
    for index, (position, cells) in enumerate(top[:5]):
        if len(cells) > 1:
            below = [len(row) for _, row in top[index + 1 :]]
            is_table = below and max(below) <= len(cells) and sum(n > 1 for n in below) > 0.8 * len(below)
            # A table saved with its index has an empty first header, and so one name fewer.
            has_index = index == 1 and len(cells) == 2 and not rows[top[0][0]][0] and rows[position][0]
            return position if is_table and not has_index else top[0][0]
    return top[0][0]
