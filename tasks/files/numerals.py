"""Numbers as people write them, with a decimal point or a decimal comma."""

import math
import re
from collections.abc import Iterable

_GROUP = "[ '’\u00a0\u202f{}]"
_NUMBER = r"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+)(?:{mark}\d*)?|{mark}\d+)(?:[eE][+-]?\d+)?"
_ORDINARY = re.compile(r"-?\d{1,30}(?:\.\d+)?(?:e-\d+)?")
_POINT_OR_THOUSANDS = re.compile(r"[+\-\u2212]?[1-9]\d{0,2}\.\d{3}")
_OTHER_MARK = {".": ",", ",": "."}
_PATTERNS = {
    mark: re.compile(_NUMBER.format(group=_GROUP.format(other), mark=re.escape(mark)))
    for mark, other in _OTHER_MARK.items()
}
_GROUPING = {mark: re.compile(_GROUP.format(other)) for mark, other in _OTHER_MARK.items()}


def read_number(text: str, mark: str) -> float | None:
    """The finite number that the text spells when `mark` is the decimal mark, if any."""
    text = text.strip().replace("\u2212", "-")
    if not _PATTERNS[mark].fullmatch(text):
        return None
    number = float(_GROUPING[mark].sub("", text).replace(",", "."))
    return number if math.isfinite(number) else None


def read_numbers(texts: list[str], neighbours: Iterable[object] = ()) -> dict[str, float | str]:
    """Each text's number, or the cause of its having none. `neighbours` are the table's other cells.

    "1,234" and "1.200" can be read in two ways. The mark is a decimal one if the column's other values use it so,
    and separates thousands if they use it so. A point is also a decimal one where no number has a decimal comma.
    """
    marks = ".," if any("," in text for text in texts) else "."
    if marks == "." and any(map(_POINT_OR_THOUSANDS.fullmatch, texts)) and _has_decimal_comma(neighbours):
        marks = ".,"
    if marks == "." and all(map(_ORDINARY.fullmatch, texts)):
        return {text: float(text) for text in texts}
    possible = {
        text: {mark: number for mark in marks if (number := read_number(text, mark)) is not None}
        for text in texts
    }
    certain = {text: next(iter(by_mark)) for text, by_mark in possible.items() if len(by_mark) == 1}
    decimal = set(certain.values())
    shown = {mark for mark in marks if any(mark in text for text in certain)}
    numbers: dict[str, float | str] = {}
    for text, by_mark in possible.items():
        if not by_mark:
            numbers[text] = "is not a number"
        elif len(set(by_mark.values())) == 1:
            numbers[text] = next(iter(by_mark.values()))
        elif len(decimal) == 1 and not shown.isdisjoint(text):
            numbers[text] = by_mark[next(iter(decimal))]
        else:
            numbers[text] = "could be " + " or ".join(f"{number:g}" for number in sorted(by_mark.values()))
    return numbers


def _has_decimal_comma(cells: Iterable[object]) -> bool:
    return any(
        isinstance(cell, str)
        and "," in cell
        and read_number(cell, ",") is not None
        and read_number(cell, ".") is None
        for cell in cells
    )
