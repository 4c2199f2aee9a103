"""What a file of items says about systems and contexts."""

from collections.abc import Mapping
from dataclasses import replace
from hashlib import blake2b

import pandas as pd

from annotation.bestworst.loading.judgment_subjects import LONGEST_NAME
from tasks.files import Table, headers
from tasks.files.columns import blank, check_item_length, check_plain_text, rows_warning, tidied
from tasks.files.lookalikes import as_seen, lookalikes
from tasks.files.problems import quoted

OUTPUT_ROLES = tuple(f"output{number}" for number in range(1, 9))
CONTEXT_HEADERS = ("context", "source", "prompt", "article", "document", "question", "input", "instruction")
MOST_SYSTEMS = 100
LONGEST_SOURCE_NAME = 40
HOW_TO_CHOOSE = "choose it as the context (--column context=HEADER)"


def output_columns(table: Table, found: Mapping[str, str]) -> list[str]:
    """In a file with a row for each source, the column of each system."""
    if chosen := [found[role] for role in OUTPUT_ROLES if role in found]:
        return list(dict.fromkeys(chosen))
    if "context" not in found or found.keys() & {"item", "system"}:
        return []
    rest = [header for header in table.own_columns if header not in found.values()]
    texts = [header for header in rest if _holds_text(table.frame[header])]
    return texts if len(texts) > 1 else []


def taken_as_systems(table: Table, outputs: list[str]) -> str:
    return (
        f"{table.name}: each of these columns is taken as a system: {', '.join(map(quoted, outputs))}. If one is "
        "not, remove it, or name those that are (--column output1=HEADER --column output2=HEADER)."
    )


def _holds_text(cells: pd.Series) -> bool:
    return any(isinstance(cell, str) and any(map(str.isalpha, cell)) for cell in cells)


def lengthen(table: Table, found: Mapping[str, str], outputs: list[str]) -> tuple[Table, dict[str, str]]:
    """The table with a row for each output, under its source's row number, and the roles of its columns."""
    check_plain_text(table, outputs)
    for header in outputs:
        check_item_length(table, header, "output")
    rest = table.frame.drop(columns=outputs)
    added = {role: role + "_" * (role in map(headers.key, rest.columns)) for role in ("system", "item")}
    roles = {role: found[role] for role in ("set", "context") if role in found} | added
    if "set" not in roles and "id" in found:
        roles["set"] = found["id"]
    if not roles.keys() & {"set", "context"}:
        cause = "nothing names the source of each row"
        raise table.error(cause, remedy=f"Add a column named id or, if one holds the source, {HOW_TO_CHOOSE}")
    parts = [
        rest.assign(**{added["item"]: table.frame[each]}).assign(**{added["system"]: each})
        for each in outputs
    ]
    return replace(table, frame=pd.concat(parts).sort_index(kind="stable").astype(object)), roles


def source_names(table: Table, contexts: pd.Series) -> pd.Series:
    """Without a column of sets, rows of one context are a set. Its name is the same in every file."""
    if (empty := blank(contexts)).any():
        raise table.error(
            "the context is empty, so the row belongs to no source",
            row=empty.idxmax(),
            column=str(contexts.name),
            remedy="Fill it in on every row, or add a column named set",
        )

    def name(context: str) -> str:
        if len(text := as_seen(context)) <= LONGEST_SOURCE_NAME:
            return text
        return f"{text[:LONGEST_SOURCE_NAME]}… {blake2b(text.encode(), digest_size=5).hexdigest()}"

    return contexts.map({context: name(context) for context in contexts.unique()})


def contexts_of(table: Table, cells: pd.Series, sets: pd.Series) -> pd.Series:
    """Each row's context, which one row of its set may give for all."""
    first: dict[str, str] = {}
    for row, name, context in zip(cells.index, sets, cells, strict=True):
        known = first.setdefault(name, context) if context.strip() else context
        if known != context and as_seen(known) != as_seen(context):
            raise table.error(
                f"the set {quoted(name)} has another context in an earlier row",
                row=row,
                column=str(cells.name),
                remedy="Give each source a set of its own",
            )
    return sets.map(lambda name: first.get(name, ""))


def with_systems(table: Table, frame: pd.DataFrame, cells: pd.Series) -> pd.DataFrame:
    """Raises UserError unless each row is the one output of a system for a source."""
    header = str(cells.name)
    check_plain_text(table, [header])
    named = frame.assign(system=tidied(cells).to_numpy())
    if not named["set"].iloc[0]:
        remedy = f"Add a column named set or, if one holds the source, {HOW_TO_CHOOSE}"
        raise table.error("nothing says which outputs are of the same source", remedy=remedy)
    lengths = named["system"].str.len()
    if (unnamed := (lengths == 0) | (lengths > LONGEST_NAME)).any():
        cause = f"a system needs a name of at most {LONGEST_NAME} characters"
        raise table.error(cause, row=unnamed.idxmax(), column=header, remedy="Give one on every row")
    different = named.drop_duplicates(["set", "system", "item"])
    if len(again := different[different.duplicated(["set", "system"])]):
        raise table.error(
            f"{quoted(again['system'].iloc[0])} has a second output for {quoted(again['set'].iloc[0])}",
            row=again.index[0],
            remedy="Keep one, or give the other a set or a system of its own",
        )
    if (count := named["system"].nunique()) > MOST_SYSTEMS:
        cause = f"there are {count:,} systems, and the limit is {MOST_SYSTEMS}"
        raise table.error(cause, column=header, remedy="Check that this column names the systems")
    return named


def oddities(table: Table, frame: pd.DataFrame) -> list[str]:
    systems = frame["system"].unique().tolist()
    warnings = lookalikes("systems", systems)
    if len(short := frame[frame.groupby("set")["system"].transform("size") < len(systems)]):
        what = "a source lacks a system, so only its other outputs are compared"
        warnings.append(rows_warning(table, what, short.drop_duplicates("set").index.tolist()))
    return warnings


def likely_context(table: Table, found: Mapping[str, str], sets: pd.Series | None = None) -> str | None:
    """An unused column with a usual name, or else one of sentences, that is the same throughout each set."""
    unused = [
        header
        for header in table.own_columns
        if header not in found.values() and pd.api.types.infer_dtype(table.frame[header]) == "string"
    ]
    named = [header for header in unused if headers.key(header) in CONTEXT_HEADERS]
    if sets is None:
        return next(iter(named), None)
    wordy = [header for header in unused if table.frame[header].head(100).str.count(" ").mean() > 3]
    for header in named + wordy:
        given = pd.DataFrame({"set": sets, "text": table.frame[header]})
        given = given[~blank(given["text"])].drop_duplicates()
        if len(given) and given["set"].is_unique:
            return header
    return None


def suggestion(header: str) -> str:
    how = HOW_TO_CHOOSE.replace("HEADER", header if header.isidentifier() else quoted(header))
    return f"The column {quoted(header)} looks like the source. For annotators to see it, {how}."
