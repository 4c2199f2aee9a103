"""Reading a file for a study: items or labels, told apart by their columns, or a workbook that came back."""

from pathlib import Path

from annotation.questions.loading import item_loads, label_files, label_loads
from annotation.questions.screens import MEDIA_KINDS
from annotation.questions.workbooks import returns
from annotation.workbooks.returned import is_workbook
from tasks.errors import UserError
from tasks.files import read_table
from tasks.files.columns import check_roles
from tasks.media.loading import gather
from tasks.media.tables import table_of_files
from tasks.models import Study
from tasks.seams import Reading, ReadOptions

COLUMN_ROLES = ("item", "id", "set", "system", "annotator", "label")
# A list of words may well hold "id", so that alone marks no row as the header.
HEADERS = ("item", "text", "set", "system", "annotator", "WorkerId", "label")


def read(study: Study, path: Path, options: ReadOptions) -> Reading:
    if is_workbook(path):
        if options.model:
            raise UserError(f"{path.name} is a person’s workbook, so it cannot be loaded as a model’s.")
        return returns.read(study, path, options)
    check_roles(options.columns, COLUMN_ROLES)
    expected = (*HEADERS, *study.shown_fields.values_list("column", flat=True))
    files = gather(study, path, options, expected)
    if files.table:
        table = files.table
    elif files.incoming:
        table, options = table_of_files(files)
    else:
        table = read_table(path, options, expect=expected)
    returns.refuse_converted(study, table)
    asked = study.asked_questions.values_list("name", flat=True)
    if options.model or label_files.holds_labels(table, options.columns, asked):
        return files.with_files(label_loads.read(study, table, options))
    return files.with_files(item_loads.read(study, table, options, files))


def media_in_use(study: Study) -> set[str]:
    shown = study.shown_fields.filter(kind__in=MEDIA_KINDS)
    if not (columns := list(shown.values_list("column", flat=True))):
        return set()
    rows = study.question_items.filter(withdrawn=False).values_list("cells", flat=True)
    names = {cells.get(column) for cells in rows.iterator() for column in columns}
    return {key for name, key in study.media.values_list("name", "key") if name in names}
