"""The columns that say what was rated: the source, the system that made the output, and the scale."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from tasks.files import Table
from tasks.files.columns import blank, check_plain_text, find_columns, tidied
from tasks.files.lookalikes import lookalikes
from tasks.files.numerals import read_numbers
from tasks.text import plural

ROLES = {"set": ("set",), "system": ("system",), "criterion": ("criterion",)}


def origins(table: Table, chosen: Mapping[str, str]) -> pd.DataFrame | None:
    """Each row's `set`, `system` and `criterion`. None unless the table has the first two."""
    found = find_columns(table, ROLES, chosen)
    missing = [role for role in ("set", "system") if role not in found]
    if asked := any(chosen.get(role) for role in ROLES):
        check_plain_text(table, found.values())
    if missing and asked:
        cause = f"there is no column for the {missing[0]}, which comparing systems needs"
        raise table.error(cause, remedy=f"Say which it is (--column {missing[0]}=HEADER)")
    if missing or any(pd.api.types.infer_dtype(table.frame[each]) != "string" for each in found.values()):
        return None
    return pd.DataFrame({role: tidied(table.frame[found[role]]) if role in found else "" for role in ROLES})


def with_items(table: Table, origins: pd.DataFrame) -> Table:
    """For a table with no column of items, where the source and the system name what was rated."""
    names = (origins["set"] + " / " + origins["system"]).where(~blank(origins["system"]), "")
    names = names.where(blank(origins["criterion"]) | blank(names), names + " / " + origins["criterion"])
    return replace(table, frame=table.frame.assign(item=names))


def ratings_among(answers: pd.DataFrame, numeric: bool) -> tuple[pd.DataFrame | None, list[str]]:
    """The answers that compare systems, with their number as `value`, and warnings."""
    if "system" not in answers:
        return None, []
    if not numeric:
        numbers = read_numbers(answers["label"].unique().tolist(), ())
        if any(isinstance(number, str) for number in numbers.values()):
            return None, []
        answers = answers.assign(value=answers["label"].map(numbers).astype(float))
    answers = answers.drop_duplicates([*ROLES, "item", "annotator"], keep="last")
    unplaced = (answers[["set", "system"]].fillna("") == "").any(axis=1)
    ratings = answers.loc[~unplaced, [*ROLES, "annotator", "value"]].reset_index(drop=True)
    warnings = lookalikes("systems", ratings["system"].unique().tolist())
    if unplaced.any():
        left_out = plural(int(unplaced.sum()), "rating")
        warnings.append(f"The table of systems leaves out {left_out} with no set or no system.")
    return (ratings if len(ratings) else None), warnings
