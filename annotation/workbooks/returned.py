"""Recognising and opening a workbook that has come back."""

from collections import Counter
from pathlib import Path

from annotation.workbooks.codes import code_in
from tasks.errors import UserError
from tasks.files import Table
from tasks.files.problems import problem, quoted
from tasks.files.read import check_file
from tasks.models import Study
from tasks.models.queue import Workbook
from tasks.queue.workbook_files import layout_of
from tasks.queue.workbooks import name_key
from tasks.seams import ReadOptions
from tasks.text import plural

ROWS_LOOKED_AT = 50
MISTAKES_LISTED = 200


def is_workbook(path: Path) -> bool:
    """The codes in its rows tell, so it may have been renamed, or copied into a new file."""
    if path.suffix.lower() != ".xlsx" or not path.is_file():
        return False
    from tasks.files.workbook import read_sheets

    check_file(path)
    return any(code_in(row) for rows in read_sheets(path, ROWS_LOOKED_AT).values() for row in rows)


def refuse_coded(table: Table) -> None:
    """Read as an ordinary table, a workbook's rows would become new items."""
    if any(code_in(map(str, row)) for row in table.frame.head(ROWS_LOOKED_AT).to_numpy().tolist()):
        remedy = "Load the workbook itself, or save this as .xlsx with its rows at the top of a visible sheet"
        raise table.error("it holds the rows of a workbook that Goldsmith made", remedy=remedy)


def open_workbook(
    study: Study, path: Path, options: ReadOptions
) -> tuple[Workbook, dict[str, list[list[str]]]]:
    """Whose it is, and the rows of each sheet that has codes."""
    from tasks.files.workbook import read_sheets

    name, only = path.name, options.sheet
    if options.update:
        raise problem(
            name,
            "it is a workbook of answers, which corrects no items",
            "Do not load it as an update (--update)",
        )
    sheets = {
        title: rows
        for title, rows in read_sheets(path).items()
        if any(map(code_in, rows)) and (not only or name_key(only) == name_key(title))
    }
    if not sheets:
        raise problem(
            name,
            f"it has no sheet {quoted(only)} with {layout_of(study).noun}s",
            "Load it without naming a sheet",
        )
    tokens = Counter(code.token for rows in sheets.values() for row in rows if (code := code_in(row)))
    own = Workbook.objects.filter(stage__study=study).select_related("member__person", "stage__study")
    workbook = own.filter(token=tokens.most_common(1)[0][0]).first()
    if workbook is None or workbook.member.erased:
        cause = "this workbook was made for another study, or for someone whose data has been erased"
        raise problem(name, cause, "The name of its study is at the top of its first sheet")
    return workbook, sheets


def refusal(study: Study, name: str, mistakes: list[str], valid: int) -> UserError:
    said = [f"{name} has {plural(len(mistakes), 'mistake')}, and nothing was stored."]
    if valid:
        rest = plural(valid, f"valid {layout_of(study).noun}")
        said[0] += f" To take its {rest}, leave out the invalid answers (--skip-invalid)."
    said += mistakes[:MISTAKES_LISTED]
    if (more := len(mistakes) - MISTAKES_LISTED) > 0:
        said.append(f"… and {more:,} more.")
    return UserError("\n".join(said))


def cautions(workbook: Workbook) -> list[str]:
    said = []
    if workbook.state == Workbook.State.CALLED_OFF:
        said.append(
            "it was called off. Its answers count where a task still wants one, and are spare elsewhere."
        )
    if workbook.member.excluded:
        said.append("this person's answers are excluded. They are stored, and do not count.")
    return said
