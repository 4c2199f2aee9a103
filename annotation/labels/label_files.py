"""Reading tables of labels."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from annotation.aggregation.labels.consensus import Labels
from annotation.labels import model_rows, questions, rated_systems, sheets
from tasks.errors import UserError
from tasks.files import Table, headers, mturk
from tasks.files.columns import blank, check_plain_text, check_roles, find_columns, tidied
from tasks.files.lookalikes import lookalikes, loosely
from tasks.files.numerals import read_number, read_numbers
from tasks.files.problems import quoted

ROLES = {"item": ("item", "HITId", "text"), "annotator": ("annotator", "WorkerId"), "label": ("label",)}
HEADERS = tuple(name for names in ROLES.values() for name in names)
# How R, Python, databases and spreadsheets write a missing value.
MISSING = ("na", "n/a", "#n/a", "<na>", "nan", "null", "none", "\\n", "-", ".")


def read_labels(
    tables: Sequence[Table], columns: Mapping[str, str], *, numeric: bool = False, skip_invalid: bool = False
) -> tuple[Labels, list[str]]:
    """The tables' answers that count, and warnings. `columns` maps a role to the user's header for it."""
    answers, warnings = read_rows(tables, columns, numeric, skip_invalid)
    given, doubts = as_labels(tables, answers, numeric)
    return given, warnings + doubts


def read_rows(
    tables: Sequence[Table], columns: Mapping[str, str], numeric: bool, skip_invalid: bool
) -> tuple[pd.DataFrame, list[str]]:
    """A row for each answer, repeats included."""
    if not tables:
        raise UserError("No table of labels was given.")
    parts, warnings = [], []
    for number, table in enumerate(tables):
        origins = rated_systems.origins(table, columns)
        if origins is not None and _names_no_items(table, columns):
            table = rated_systems.with_items(table, origins)
        table, found = _row_for_each_answer(table, columns, pooled=len(tables) > 1)
        warnings += table.warnings
        part = _answers(table, found, warnings, numeric, skip_invalid).assign(table=number)
        part["by_model"] = model_rows.stated_as_models(tables[number], part.index).to_numpy()
        parts.append(part if origins is None else part.join(origins))
    return pd.concat(parts), warnings


def last_answers(tables: Sequence[Table], answers: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """One answer for each annotator on each item."""
    warnings = []
    for same, why in (
        (["item", "annotator", "value"], "a later row repeats"),
        (["item", "annotator"], "the same annotator contradicts in a later row for this item"),
    ):
        earlier = answers.duplicated(same, keep="last")
        for number, table in enumerate(tables):
            warnings += _left_out(table, answers[earlier & (answers["table"] == number)], why)
        answers = answers[~earlier]
    return answers, warnings


def as_labels(tables: Sequence[Table], answers: pd.DataFrame, numeric: bool) -> tuple[Labels, list[str]]:
    ratings, unrated = rated_systems.ratings_among(answers, numeric)
    answers, warnings = last_answers(tables, answers)
    items, item_names = pd.factorize(answers["item"])
    annotators, annotator_names = pd.factorize(answers["annotator"])
    labels, values = pd.factorize(answers["value"], sort=True)
    names = answers["label"].groupby(labels).first().tolist()
    given = Labels(
        items,
        annotators,
        labels,
        item_names.tolist(),
        names,
        np.asarray(values, dtype=float) if numeric else None,
        ratings,
        annotator_names.tolist(),
    )
    warnings += lookalikes("items", item_names.tolist()) + lookalikes("annotators", annotator_names.tolist())
    return given, warnings + _doubts(names) + unrated


def _names_no_items(table: Table, chosen: Mapping[str, str]) -> bool:
    by_row = sheets.names_several(table, chosen.get("annotator") or "")
    return not (by_row or chosen.get("item") or table.find(*ROLES["item"]))


def _answers(
    table: Table, found: Mapping[str, str], warnings: list[str], numeric: bool, skip_invalid: bool
) -> pd.DataFrame:
    """One table's answers. `source` is the label's own column, where a row of the file holds several labels."""
    check_plain_text(table, found.values())
    answers = pd.DataFrame({role: table.frame[header] for role, header in found.items()})
    answers["source"] = table.frame.get(questions.SOURCE, "")
    for role in ("annotator", "label"):
        answers[role] = tidied(answers[role])

    def leave_out(answers: pd.DataFrame, rows: pd.Series, why: str) -> pd.DataFrame:
        if rows.all():
            raise table.error(f"every row {why}", remedy="Check that the right columns are being read")
        warnings.extend(_left_out(table, answers[rows], why))
        return answers[~rows]

    missing = answers["label"].str.casefold().isin(("", *MISSING) if numeric else ("",))
    answers = leave_out(answers, missing, "has no label")
    for role in ("item", "annotator"):
        if (empty := blank(answers[role])).any() and not skip_invalid:
            remedy = "Fill it in, or leave out invalid answers (--skip-invalid)"
            raise table.error("the cell is empty", row=empty.idxmax(), column=found[role], remedy=remedy)
        answers = leave_out(answers, empty, f"has no {role}")
    return answers.assign(value=_numbers(table, answers, found["label"]) if numeric else answers["label"])


def _left_out(table: Table, answers: pd.DataFrame, why: str) -> list[str]:
    if answers.empty:
        return []
    column = answers["source"].iloc[0] or None
    times = f" ({len(answers):,} times; this is the first)" * (len(answers) > 1)
    cause = f"left out a {'cell' if column else 'row'} that {why}{times}"
    return [str(table.error(cause, row=answers.index[0], column=column))]


def _row_for_each_answer(
    table: Table, chosen: Mapping[str, str], pooled: bool
) -> tuple[Table, dict[str, str]]:
    check_roles(chosen, [*ROLES, *rated_systems.ROLES])
    if sheets.names_several(table, annotators := chosen.get("annotator") or ""):
        if chosen.get("label"):
            raise table.error(
                "the annotators' columns hold the labels already", remedy="Name no column for the label"
            )
        item = find_columns(table, {"item": ROLES["item"]}, chosen).get("item")
        if pooled and item is None:
            cause = (
                f"its items cannot be matched with the other files'. Its columns are {table.listed_columns}"
            )
            raise table.error(cause, remedy="Name the items' column with --item")
        return sheets.row_for_each(table, annotators, item)
    if (
        pooled
        and not annotators
        and table.find(*ROLES["annotator"]) is None
        and table.find(chosen.get("label") or "label")
    ):
        note = f"{table.name}: it has no annotator column, so it is taken as one person's. --annotator names one."
        table = replace(
            table, frame=table.frame.assign(annotator=table.name), warnings=[*table.warnings, note]
        )
    found = _find_columns(table, chosen)
    return (table if found["label"] in table.frame else questions.row_for_each(table, found)), found


def _find_columns(table: Table, chosen: Mapping[str, str]) -> dict[str, str]:
    if not chosen.get("label") and (answer := _mturk_answer(table, chosen.get("item") or "")):
        chosen = {**chosen, "label": answer}
    several = {
        role: chosen[role] for role in ("item", "label") if questions.matching(table, chosen.get(role) or "")
    }
    if several and "label" not in several:
        raise table.error("the item has a * and the label has none", remedy="Name both alike, or neither")
    single = {role: names for role, names in ROLES.items() if role not in several}
    found = find_columns(table, single, chosen) | several
    if absent := [role for role in ROLES if role not in found]:
        options = " ".join(f"--column {role}=HEADER" for role in absent)
        remedy = f"If each answer has a row, name the right column{'s' * (len(absent) > 1)} ({options})"
        if "annotator" in absent and "label" in absent:
            remedy += f". {sheets.advice(table, found.get('item'))}"
        cause = (
            f"there is no column for the {' or the '.join(absent)}. Its columns are {table.listed_columns}"
        )
        raise table.error(cause, remedy=remedy)
    if len(set(found.values())) < len(found):
        raise table.error(
            "one column is named for two roles", remedy="Give item, annotator and label one each"
        )
    return found


def _mturk_answer(table: Table, item: str) -> str | None:
    """In MTurk's results the label is something that a worker gave. `Input.label` is the requester's own."""
    # A template often sends the item back in a hidden field of the same name.
    echo = headers.bare_key(item)
    answers = list(filter(mturk.is_answer, table.frame.columns))
    answers = [header for header in answers if headers.bare_key(header) != echo] or answers
    if "label" in map(headers.key, table.frame.columns):
        return None
    answers = [header for header in answers if headers.bare_key(header) == "label"] or answers
    if len(answers) > 1:
        listed = ", ".join(map(quoted, answers[:40]))
        remedy = (
            "Name one as the label (--column label=HEADER), "
            "or all that ask the same with a * in place of their number"
        )
        raise table.error(f"several columns hold answers: {listed}", remedy=remedy)
    return answers[0] if answers else None


def _numbers(table: Table, answers: pd.DataFrame, header: str) -> pd.Series:
    numbers = read_numbers(answers["label"].unique().tolist(), ())
    if faults := {text: cause for text, cause in numbers.items() if isinstance(cause, str)}:
        first = answers[answers["label"].isin(faults)].iloc[0]
        raise table.error(
            f"{quoted(first['label'])} {faults[first['label']]}",
            row=first.name,
            column=first["source"] or header,
            remedy="Write the labels as numbers in their order, like 2 or 0.25, or use the nominal level",
        )
    return answers["label"].map(numbers).astype(float)


def _doubts(labels: list[str]) -> list[str]:
    """Text stays as given, so say where that may not be what was meant."""

    def meaning(label: str) -> float | str:
        number = read_number(label, ".")
        return loosely(label) if number is None else number

    missing = [label for label in labels if label.casefold() in MISSING]
    return [
        f"{quoted(label)} counts as a label. If it means that there is no answer, leave those cells empty."
        for label in missing[:1]
    ] + lookalikes("labels", labels, meaning)
