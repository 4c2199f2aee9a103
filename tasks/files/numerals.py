"""Numbers as people write them, with a decimal point or a decimal comma."""

import math
import re

_GROUP = "[ '’\u00a0\u202f{}]"
_NUMBER = r"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+)(?:{mark}\d*)?|{mark}\d+)(?:[eE][+-]?\d+)?"
_ORDINARY = re.compile(r"-?\d{1,30}(?:\.\d+)?(?:e-\d+)?")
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


def read_numbers(texts: list[str]) -> dict[str, float | str]:
    """Each text's number, or the cause of its having none.

    "1,234" can be read in two ways, so it follows the column's other values when they all agree.
    """
    if all(map(_ORDINARY.fullmatch, texts)):
        return {text: float(text) for text in texts}
    marks = ".," if any("," in text for text in texts) else "."
    possible = {
        text: {mark: number for mark in marks if (number := read_number(text, mark)) is not None}
        for text in texts
    }
    certain_marks = {mark for by_mark in possible.values() if len(by_mark) == 1 for mark in by_mark}
    numbers: dict[str, float | str] = {}
    for text, by_mark in possible.items():
        if not by_mark:
            numbers[text] = "is not a number"
        elif len(set(by_mark.values())) == 1:
            numbers[text] = next(iter(by_mark.values()))
        elif len(certain_marks) == 1:
            numbers[text] = by_mark[next(iter(certain_marks))]
        else:
            numbers[text] = "could have a decimal mark or a thousands separator"
    return numbers
