"""Rows whose id the study knows, and whose text differs."""

from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

from annotation.bestworst.items.candidates import FoundCandidates
from annotation.bestworst.items.texts import check_text
from annotation.bestworst.loading.candidate_files import Candidates
from annotation.bestworst.loading.stored_candidates import stored_ids
from annotation.bestworst.models import Candidate
from tasks.db.bulk import chunks
from tasks.errors import UserError
from tasks.files import Table
from tasks.files.columns import rows_warning
from tasks.files.problems import quoted
from tasks.items import changes
from tasks.models import Person, Study
from tasks.seams import Item
from tasks.text import plural

CORRECTIONS_A_TRANSACTION = 20
Correction = tuple[Item, str]


def _differing(study: Study, frame: pd.DataFrame) -> dict[int, list[Item]]:
    """By row, the items that have its id, if there are any and none of them is as the row says."""
    if not frame["id"].any():
        return {}
    by_id = defaultdict(list)
    for item in FoundCandidates(Candidate.objects.filter(set__study=study).exclude(name=""))[:]:
        by_id[item.id].append(item)
    present = {(item.id, item.group, item.text) for items in by_id.values() for item in items}
    rows = zip(frame.index.tolist(), frame[["id", "set", "item"]].to_numpy().tolist(), strict=True)
    return {row: by_id[cells[0]] for row, cells in rows if cells[0] in by_id and tuple(cells) not in present}


def missed_corrections(study: Study, table: Table, frame: pd.DataFrame) -> list[str]:
    """A warning for a file that is loaded as new items, though it looks like a correction."""
    differing = _differing(study, frame)
    rows = [
        row for row, items in differing.items() if any(frame.at[row, "set"] == each.group for each in items)
    ]
    new = [row for row, known in zip(rows, stored_ids(study, frame.loc[rows]), strict=True) if known is None]
    if not new:
        return []
    what = "an item with this id has another text, so the row is added as a second item"
    return [
        f"{rows_warning(table, what, new)} To correct the first instead, load the file as an update (--update)."
    ]


def find_corrections(study: Study, table: Table, read: Candidates) -> tuple[list[Correction], pd.DataFrame]:
    """What the file corrects, and its other rows."""
    if "id" not in read.columns:
        raise table.error(
            f"it has no column of ids, so it can correct nothing. Its columns are {table.listed_columns}",
            remedy="Add a column named id, or say which it is (--column id=HEADER)",
        )
    frame, corrections = read.frame, []
    differing = _differing(study, frame)
    repeated_id, repeated_text = (frame.duplicated(key, keep=False) for key in ("id", ["set", "item"]))
    for row, items in differing.items():
        item, text = items[0], str(frame.at[row, "item"])
        if len(items) > 1 or repeated_id[row]:
            where = f"{len(items):,} of the study's items" if len(items) > 1 else "several rows"
            remedy = "Leave the row out, and correct the item on its page"
            raise table.error(f"the id {quoted(item.id)} belongs to {where}", row=row, remedy=remedy)
        if frame.at[row, "set"] != item.group:
            cause = f"the item {quoted(item.id)} is in another set, and cannot move"
            raise table.error(cause, row=row, remedy="Withdraw it, and add it here with a new id")
        if repeated_text[row]:
            raise table.error(
                "another row has the same text", row=row, remedy="If they are the same, withdraw one of them"
            )
        try:
            check_text(study, item, text)
        except UserError as error:
            cause, _, remedy = str(error).rpartition(". ")
            raise table.error(cause[:1].lower() + cause[1:], row=row, remedy=remedy) from None
        corrections.append((item, text))
    return corrections, frame.drop(index=list(differing)).drop_duplicates(["set", "item"])


def uncorrected_columns(table: Table, read: Candidates) -> list[str]:
    """A warning that a corrected row's other cells are not taken."""
    taken = {read.columns.get(role) for role in ("id", "item", "set", "context")}
    if not (others := [header for header in table.frame.columns if header not in taken]):
        return []
    listed = ", ".join(map(quoted, others[:10])) + (" and more" if len(others) > 10 else "")
    return [f"{table.name}: only texts are corrected. A corrected item keeps what it had under {listed}."]


def store_corrections(study: Study, corrections: Sequence[Correction], actor: Person | None) -> str:
    parts = chunks(corrections, CORRECTIONS_A_TRANSACTION)
    return (
        f"Corrected {plural(sum(changes.correct_many(study, part, actor=actor) for part in parts), 'item')}."
    )
