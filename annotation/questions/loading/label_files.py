"""Tables of answers that were collected elsewhere, whichever form they have, as one row for each answer."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import pandas as pd

from annotation.labels import rated_systems
from annotation.labels.label_files import MISSING, ROLES, read_labels
from tasks.answered_by import MODEL_MARK, AnsweredBy, in_file
from tasks.asking import RATING, TEXT, Ask
from tasks.errors import UserError
from tasks.files import Table, mturk
from tasks.files.columns import blank, check_plain_text, find_columns, rows_warning, tidied
from tasks.files.lookalikes import lookalikes
from tasks.files.numerals import read_number
from tasks.files.problems import quoted
from tasks.seams import ReadOptions


class Cell(NamedTuple):
    """What one person said to one question about one item."""

    item: str
    annotator: str
    # Empty unless the file names its questions.
    question: str
    value: Any
    row: int | None


@dataclass(frozen=True)
class Given:
    table: Table
    cells: list[Cell]
    # The header of each role.
    columns: dict[str, str]
    # Each row's set and system, if the table has them.
    origins: pd.DataFrame | None
    answered_by: dict[str, AnsweredBy]
    warnings: list[str]


def holds_labels(table: Table, chosen: Mapping[str, str], asked: Collection[str]) -> bool:
    """A table of items may well have a column of labels, but names nobody who gave them."""
    if chosen.get("annotator") or chosen.get("label"):
        return True
    answers = table.find("label", "value", *asked) or any(map(mturk.is_answer, table.frame.columns))
    return bool(answers and table.find(*ROLES["annotator"]))


def read_given(table: Table, options: ReadOptions, asks: Sequence[Ask]) -> Given:
    """`asks` are the study's questions."""
    asked, kinds = [ask.name for ask in asks], {ask.kind for ask in asks}
    chosen = {role: header for role, header in options.columns.items() if header}
    if options.model:
        columns, table = table.listed_columns, _all_by(table, options.model, chosen.get("annotator"))
        if not holds_labels(table, chosen, asked):
            cause = (
                f"there is no column for the label, so it holds no model's answers. Its columns are {columns}"
            )
            raise table.error(cause, remedy="Head it label, or say which it is (--column label=HEADER)")
    origins = rated_systems.origins(table, chosen)
    item = chosen.get("id") or chosen.get("item") or table.find("item", "id", *ROLES["item"])
    if not item and origins is not None:
        table, item = rated_systems.with_items(table, origins.assign(criterion="")), "item"
    if not chosen.get("label") and not table.find("value", *{"label"} - set(asked)):
        table = _row_for_each_question(table, asked, item)
        origins = None if origins is None else origins.loc[table.frame.index]
    names = {
        "item": item,
        "annotator": chosen.get("annotator") or table.find(*ROLES["annotator"]),
        "label": chosen.get("label") or table.find("label", "value"),
    }
    # The others stand for several columns each.
    found = {role: header for role, name in names.items() if name and (header := table.find(name))}
    question = _question_column(table, asked, found)
    if len(found) == len(names) and (question or kinds == {TEXT}):
        found |= {"question": question} if question else {}
        cells, warnings = _cell_for_each_row(table, found, asks, options.skip_invalid)
    else:
        given = {role: name for role, name in names.items() if name and (role == "item" or role in chosen)}
        if found.get("label") == table.find("value") is not None:
            given["label"] = found["label"]
        cells, warnings = _cells_of_one_question(table, given, options.skip_invalid, rated=kinds <= {RATING})
    if origins is not None:
        found |= find_columns(table, {"set": ("set",), "system": ("system",)}, chosen)
    return Given(table, cells, found, origins, _answered_by(table, found, cells), warnings)


def _all_by(table: Table, model: str, chosen: str | None) -> Table:
    """With that model as the annotator of every row."""
    header = table.find(chosen) if chosen else table.find(*ROLES["annotator"])
    if header and len(names := sorted(set(tidied(table.frame[header].map(str))) - {""})) > 1:
        raise table.error(
            f"it names several annotators, such as {quoted(names[0])} and {quoted(names[1])}, so it is not one model's",
            remedy=f"Load it without naming a model, and begin each model's name in it with {MODEL_MARK}",
        )
    return replace(table, frame=table.frame.assign(**{header or "annotator": MODEL_MARK + model}))


def _question_column(table: Table, asked: Collection[str], found: Mapping[str, str]) -> str | None:
    """A column named question may also hold what the items ask, as in a dataset of questions and answers."""
    header = table.find("question")
    cells = table.frame[header] if header and header not in found.values() else ()
    if len(cells) and (table.find("value") or any(str(cell) in asked for cell in cells)):
        return header
    return table.find("criterion")


def _row_for_each_question(table: Table, asked: Sequence[str], item: str | None) -> Table:
    """For a table with a column for each question. An empty cell is no answer."""
    headers = {name: header for name in asked if (header := table.find(name)) not in (None, item)}
    if not headers or list(headers) == ["label"]:
        return table
    rest = table.frame.drop(columns=[*headers.values(), *filter(None, [table.find("question")])])
    frame = pd.concat(
        rest.assign(question=name, value=table.frame[header]) for name, header in headers.items()
    )
    frame = frame[~blank(frame["value"].map(str)).to_numpy()].sort_index(kind="stable")
    if frame.empty:
        raise table.error("it has no answers", remedy="Check that this is the copy that was filled in")
    return replace(table, frame=frame)


def _cells_of_one_question(
    table: Table, chosen: Mapping[str, str], skip: bool, *, rated: bool
) -> tuple[list[Cell], list[str]]:
    """Among labels that may be ratings and are otherwise numbers, a word such as NA is no answer."""
    read, warnings = read_labels([table], chosen, skip_invalid=skip)
    if rated and not all(read_number(label, ".") is not None for label in read.label_names):
        with suppress(UserError):
            read, warnings = read_labels([table], chosen, numeric=True, skip_invalid=skip)
    places = zip(read.items.tolist(), read.annotators.tolist(), read.labels.tolist(), strict=True)
    return [
        Cell(read.item_names[item], read.annotator_names[who], "", read.label_names[label], None)
        for item, who, label in places
    ], warnings


def _cell_for_each_row(
    table: Table, found: Mapping[str, str], asks: Sequence[Ask], skip: bool
) -> tuple[list[Cell], list[str]]:
    keys, warnings = [role for role in found if role != "label"], list(table.warnings)
    check_plain_text(table, [found[role] for role in keys])
    frame = table.frame[list(found.values())].set_axis(list(found), axis="columns")

    # With a column for each question, a row of the file holds several answers.
    unit = "cell" if frame.index.has_duplicates else "row"

    def without(frame: pd.DataFrame, rows: pd.Series, why: str) -> pd.DataFrame:
        if rows.all():
            raise table.error(f"every row {why}", remedy="Check that the right columns are being read")
        if rows.any():
            warnings.append(rows_warning(table, f"left out a {unit} that {why}", frame.index[rows].tolist()))
        return frame[~rows.to_numpy()]

    frame = without(frame, blank(frame["label"].map(str)), "has no answer")
    if "question" in found:
        frame = without(frame, _missing_ratings(frame, asks), "has no rating")
    for role in keys:
        if (empty := blank(frame[role])).any() and not skip:
            remedy = "Fill it in, or leave out invalid answers (--skip-invalid)"
            raise table.error("the cell is empty", row=empty.idxmax(), column=found[role], remedy=remedy)
        frame = without(frame, empty, f"has no {role}")
    frame = frame.assign(**{role: tidied(frame[role]).to_numpy() for role in keys if role != "item"})
    frame = without(
        frame, frame.duplicated(keys, keep="last"), "the same annotator answers again in a later row"
    )
    warnings += lookalikes("annotators", frame["annotator"].unique().tolist())
    frame = frame.reindex(columns=["item", "annotator", "question", "label"], fill_value="")
    return [Cell(*cells, row) for row, *cells in frame.itertuples()], warnings  # type: ignore[call-arg]


def _missing_ratings(frame: pd.DataFrame, asks: Sequence[Ask]) -> pd.Series:
    """The rows with a word such as NA for a rating. With no questions yet, numbers are taken for ratings."""
    labels = frame["label"].map(str).str.strip().str.casefold()
    missing, questions = labels.isin(MISSING), frame["question"].str.strip().str.casefold()
    rated = [ask.name.casefold() for ask in asks if ask.kind == RATING]
    if not asks and missing.any():
        rated = [
            str(name)
            for name, own in labels[~missing].groupby(questions[~missing].to_numpy())
            if all(read_number(label, ".") is not None for label in own.unique())
        ]
    return missing & questions.isin(rated)


def _answered_by(table: Table, found: Mapping[str, str], cells: list[Cell]) -> dict[str, AnsweredBy]:
    stated: dict[str, AnsweredBy] = {}
    if (header := table.find("answered_by")) and "annotator" in found:
        check_plain_text(table, [header])
        pairs = pd.DataFrame({"name": tidied(table.frame[found["annotator"]]), "who": table.frame[header]})
        for row, name, cell in pairs.drop_duplicates().itertuples():
            if (who := cell.strip().lower()) and who not in list(AnsweredBy):
                cause = f"{quoted(cell)} is not {' or '.join(AnsweredBy)}"
                raise table.error(cause, row=row, column=header, remedy="Correct it, or leave it empty")
            if who == AnsweredBy.MODEL or (who and stated.get(name, AnsweredBy.PERSON) == AnsweredBy.PERSON):
                stated[name] = AnsweredBy(who)
    return {name: in_file(name, stated) for name in dict.fromkeys(cell.annotator for cell in cells)}
