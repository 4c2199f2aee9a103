"""Between a file's cells and a study's questions: the value that a cell means, and a question that fits them."""

import json
import re
from collections.abc import Sequence
from typing import Any

from tasks.asking import CHOICE, CHOICES, RATING, SPANS, TEXT, Ask, AskForm
from tasks.asking.answers import canonical
from tasks.asking.ask import LONGEST_NAME
from tasks.asking.forms import LONGEST_OPTION, MOST_OPTIONS
from tasks.errors import UserError
from tasks.files.lookalikes import as_seen
from tasks.files.numerals import read_number
from tasks.files.problems import quoted

OPTIONS_LISTED = 12
# More whole numbers than two are ratings. Two are a yes and a no.
FEWEST_RATINGS = 3


class Unfit(Exception):
    """Its text says why a cell is no answer to a question."""


def value_in(ask: Ask, cell: Any, text: str = "") -> Any:
    """`text` is what the question's spans mark."""
    if ask.kind == CHOICE:
        value: Any = _option(ask, cell)
    elif ask.kind == RATING:
        if (value := _whole(cell)) not in ask.scale:
            raise Unfit(f"{quoted(cell)} is not a whole number from {ask.low} to {ask.high}")
    elif ask.kind == CHOICES:
        listed = None if cell in ask.options else _list(cell)
        try:
            value = [_option(ask, each) for each in ([cell] if listed is None else listed)]
        except Unfit as unfit:
            raise Unfit(f"{unfit}, nor a JSON list of them" if listed is None else str(unfit)) from None
    elif ask.kind == SPANS:
        if (listed := _list(cell)) is None:
            raise Unfit(f"{quoted(cell)} is not a JSON list of spans")
        value = [_span(ask, each, text) for each in listed]
    else:
        value = cell
    try:
        return canonical(ask, value, text)
    except UserError:
        raise Unfit(
            "its spans overlap" if ask.kind == SPANS else "it is not one text of a fitting length"
        ) from None


def _option(ask: Ask, cell: Any) -> str:
    if cell in ask.options:
        return cell
    key, number = as_seen(str(cell)).casefold(), _whole(cell)
    alike = [
        each
        for each in ask.options
        if as_seen(each).casefold() == key or (number is not None and _whole(each) == number)
    ]
    if len(alike) != 1:
        raise Unfit(f"{quoted(cell)} is not one of the options {_listed(ask.options)}")
    return alike[0]


def _listed(options: Sequence[str]) -> str:
    return ", ".join(map(quoted, options[:OPTIONS_LISTED])) + " and more" * (len(options) > OPTIONS_LISTED)


def _whole(cell: Any) -> int | None:
    number = read_number(str(cell).strip(), ".")
    return int(number) if number is not None and float(number).is_integer() else None


def _list(cell: Any) -> list[Any] | None:
    if isinstance(cell, str) and cell.lstrip().startswith("["):
        try:
            cell = json.loads(cell)
        except (ValueError, RecursionError):
            return None
    return cell if isinstance(cell, list) else None


def _span(ask: Ask, span: Any, text: str) -> dict[str, Any]:
    start, end = (_whole(span.get(key)) if isinstance(span, dict) else None for key in ("start", "end"))
    if start is None or end is None or not 0 <= start < end <= len(text):
        raise Unfit(f"a span needs a start and an end within the item's {len(text):,} characters")
    if span.get("text", text[start:end]) != text[start:end]:
        raise Unfit(f"the span {quoted(span['text'])} reads {quoted(text[start:end])} in the study's item")
    return {"start": start, "end": end, "label": _option(ask, span.get("label"))}


def name_for(words: str) -> str:
    return re.sub(r"[^\w-]+", "_", words).strip("_-")[:LONGEST_NAME] or "label"


def fitting(words: str, cells: Sequence[Any], marked: str, *, optional: bool) -> Ask:
    """A question that these cells answer, named after `words`. Spans would mark the column `marked`."""
    distinct = list({str(cell): cell for cell in cells}.values())
    lists, numbers = [_list(cell) for cell in distinct], {_whole(cell) for cell in distinct}
    labels = sorted({str(cell).strip() for cell in distinct})
    asked: dict[str, Any] = {"kind": CHOICE, "options": labels}
    if None not in lists:
        entries = [entry for each in lists for entry in each or ()]
        marks = any(isinstance(entry, dict) for entry in entries)
        options = {str(entry.get("label", "") if isinstance(entry, dict) else entry) for entry in entries}
        asked = {"kind": SPANS if marks else CHOICES, "options": sorted(options), "field": marked}
    elif None not in numbers and len(whole := sorted(each or 0 for each in numbers)) >= FEWEST_RATINGS:
        rating = {"kind": RATING, "low": whole[0], "high": whole[-1]}
        asked = rating if _form(words, rating).is_valid() else asked
    elif len(labels) > MOST_OPTIONS or any(len(each) > LONGEST_OPTION or "\n" in each for each in labels):
        asked = {"kind": TEXT}
    if not (form := _form(words, asked | {"optional": optional})).is_valid():
        raise Unfit(f"the answers to {quoted(words)} are too few or too many to tell what was asked")
    return form.ask


def _form(words: str, asked: dict[str, Any]) -> AskForm:
    return AskForm({"name": name_for(words), "prompt": words[:LONGEST_OPTION], **asked})


def described(ask: Ask) -> str:
    kinds = {
        CHOICE: f"one choice of {_listed(ask.options)}",
        CHOICES: f"several choices of {_listed(ask.options)}",
        SPANS: f"spans labelled {_listed(ask.options)}",
        RATING: f"a rating from {ask.low} to {ask.high}",
        TEXT: "free text",
    }
    return f"{quoted(ask.name)}, {kinds[ask.kind]}"
