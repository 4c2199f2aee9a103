"""What loading a table of items would do to a study."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from annotation.questions import texts
from annotation.questions.loading.item_files import ItemRows, read_items
from annotation.questions.loading.stored_items import (
    Row,
    Stored,
    known_digests,
    show_fields,
    store_items,
    stored_items,
)
from annotation.questions.screens import MEDIA_KINDS
from tasks.db import sql
from tasks.db.bulk import chunks
from tasks.errors import UserError
from tasks.files import Table
from tasks.files.columns import check_item_count, rows_warning
from tasks.files.problems import quoted
from tasks.items import changes
from tasks.media.loading import Gathered
from tasks.models import ItemChange, Person, Study
from tasks.seams import Item, Progress, Reading, ReadOptions
from tasks.text import plural

CORRECTIONS_A_TRANSACTION = 20
# An item, and what the file says of it.
Correction = tuple[Stored, Row]


def read(study: Study, table: Table, options: ReadOptions, files: Gathered) -> Reading:
    found = read_items(study, table, options.columns, files)
    rows, warnings, corrections = dict(found.rows), list(found.warnings), []
    by_id = defaultdict(list)
    for each in stored_items(study, name__gt="") if "id" in found.columns else ():
        by_id[each.row.name].append(each)
    # Files are replaced by their names, which needs no ids.
    if options.update and ("id" in found.columns or not files.incoming):
        corrections = _corrections(study, table, found, by_id)
        rows = {number: row for number, row in rows.items() if row.name not in by_id}
    new = _new_rows(study, table, rows, warnings)
    if again := [number for number, row in new.items() if row.name in by_id]:
        what = "an item with this id has other cells, so the row is added as a second item"
        warnings.append(
            f"{rows_warning(table, what, again)} To correct the first instead, load it as an update (--update)."
        )
    check_item_count(table, study.question_items.count() + len(new))
    check_shown(study, table, new, files)
    summary = plural(len(found.rows) - len(rows) + len({row.digest for row in rows.values()}), "item")
    if options.update:
        summary += f", with {plural(len(corrections), 'correction')}"

    def store(progress: Progress) -> str:
        said = []
        if options.update:
            parts = chunks(corrections, CORRECTIONS_A_TRANSACTION)
            said.append(
                f"Corrected {plural(sum(_correct(study, part, options.actor) for part in parts), 'item')}."
            )
        shown = show_fields(study, found.fields)
        said.append(f"Added {plural(store_items(study, new.values(), progress), 'item')}.")
        if shown:
            said.append(f"Annotators will see {' and '.join(map(quoted, found.fields))}.")
        elif not study.shown_fields.exists():
            said.append("Next, choose the columns that annotators see, under Questions.")
        return " ".join(said)

    main = texts.main_column(study)
    shown = [_as_shown(stored, row, main) for stored, row in corrections]
    return Reading.of(table, summary, found.columns, warnings, store, corrections=shown)


def _new_rows(study: Study, table: Table, rows: dict[int, Row], warnings: list[str]) -> dict[int, Row]:
    first: dict[int, int] = {}
    if repeated := [number for number, row in rows.items() if first.setdefault(row.digest, number) != number]:
        warnings.append(rows_warning(table, "a repeated row is merged into its first", repeated))
    known = known_digests(study)
    return {number: rows[number] for key, number in first.items() if key not in known}


def check_shown(study: Study, table: Table, new: dict[int, Row], files: Gathered) -> None:
    """A new item must have what annotators are shown."""
    for field in study.shown_fields.all():
        for number, row in new.items():
            if (cell := row.cells.get(field.column)) is None:
                cause = f"annotators see the column {quoted(field.column)}, and its columns are {table.listed_columns}"
                raise table.error(cause, remedy="Add or rename that column, or choose others under Questions")
            if field.kind in MEDIA_KINDS and cell.strip() and cell not in files.digests:
                remedy = "Load a zip or folder that holds the files and this table"
                raise table.error(f"there is no {field.kind} {quoted(cell)}", row=number, remedy=remedy)


def _corrected(old: Row, new: Row) -> Row:
    """A column that the file lacks stays as it is."""
    return Row(old.name, new.set or old.set, new.system or old.system, old.cells | new.cells)


def _corrections(
    study: Study, table: Table, found: ItemRows, by_id: dict[str, list[Stored]]
) -> list[Correction]:
    if "id" not in found.columns:
        raise table.error(
            f"it has no column of ids, so it can correct nothing. Its columns are {table.listed_columns}",
            remedy="Add a column named id, or say which it is (--column id=HEADER)",
        )
    corrections, times = [], Counter(row.name for row in found.rows.values())
    for number, row in found.rows.items():
        items = by_id.get(row.name, [])
        if not items or any(_corrected(each.row, row).digest == each.row.digest for each in items):
            continue
        if len(items) > 1 or times[row.name] > 1:
            where = f"{len(items):,} of the study's items" if len(items) > 1 else "several rows"
            remedy = "Leave the row out, and correct the item on its page"
            raise table.error(f"the id {quoted(row.name)} belongs to {where}", row=number, remedy=remedy)
        try:
            texts.check_cells(study, items[0].id, items[0].row.cells, row.cells)
        except UserError as error:
            cause, _, remedy = str(error).rpartition(". ")
            raise table.error(cause[:1].lower() + cause[1:], row=number, remedy=remedy) from None
        corrections.append((items[0], row))
    return corrections


def _as_shown(stored: Stored, row: Row, main: str | None) -> tuple[Item, str]:
    """The item and its new text, for the preview and the history. Any other column is named."""
    before, after = (
        each.cells | {"set": each.set, "system": each.system}
        for each in (stored.row, _corrected(stored.row, row))
    )
    changed = [column for column in after if before.get(column, "") != after[column]]
    old, new = (
        "\n".join(f"{column}: " * (changed != [main]) + cells.get(column, "") for column in changed)
        for cells in (before, after)
    )
    return Item(stored.id, stored.row.name, old, stored.row.set, False), new


@sql.atomic_despite_deadlocks
def _correct(study: Study, part: Sequence[Correction], actor: Person | None) -> int:
    study.lock()
    study.require_open()
    rows, main, steps = {stored.id: row for stored, row in part}, texts.main_column(study), []
    for stored in list(stored_items(study, id__in=list(rows))):
        if (row := _corrected(stored.row, rows[stored.id])).digest != stored.row.digest:
            texts.set_cells(study, stored.id, row.cells)
            study.question_items.filter(id=stored.id).update(set=row.set, system=row.system)
            steps.append((*_as_shown(stored, row, main), texts.counted_answers([stored.id]).count()))
    if steps:
        changes.record(study, ItemChange.Kind.CORRECTED, steps, actor)
    return len(steps)
