"""Opening a user's file: the end of its name chooses the reader."""

import re
from collections.abc import Iterable
from pathlib import Path

from tasks import limits
from tasks.file_options import AUTOMATIC, FileOptions
from tasks.files.cells import FORBIDDEN, forbidden_cause, has_forbidden
from tasks.files.delimited import read_delimited, read_plain_text
from tasks.files.headers import expected_keys
from tasks.files.problems import check_file_size, check_shape, empty_file, problem, quoted, unreadable
from tasks.files.records import read_json
from tasks.files.table import Table
from tasks.formats import refuse_newer_export

_SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".ndjson", ".parquet", ".txt")
_USE_A_FORMAT = "Save the table as .csv, .tsv, .xlsx, .json, .jsonl, .parquet or .txt"
_FIX_ENCODING = 'Save it as "CSV UTF-8", or give its encoding, such as cp1252 (Windows) or utf-16'


def read_table(path: Path, options: FileOptions = AUTOMATIC, *, expect: Iterable[str] = ()) -> Table:
    """Read a table as text.

    `expect` names known headers. With the user's own, they find the header row, the separator and the sheet.
    """
    path = Path(path)
    name, suffix = path.name, path.suffix.lower()
    expected = expected_keys((*expect, *options.columns.values()))
    try:
        check_file(path)
        refuse_newer_export(path)
        # The two binary formats load their libraries only when they are used.
        if suffix == ".xlsx":
            from tasks.files.workbook import read_workbook

            return read_workbook(path, expected, options)
        if suffix == ".parquet":
            from tasks.files.parquet import read_parquet

            return read_parquet(path)
        text = decode(name, path.read_bytes(), options.encoding)
    except FileNotFoundError:
        raise problem(str(path), "there is no such file", "Check its name and folder") from None
    except OSError as error:
        raise unreadable(path, error) from None
    _check_text(name, text)
    if suffix in (".csv", ".tsv"):
        return read_delimited(name, text, expected, options)
    if suffix == ".txt":
        return read_plain_text(name, text, expected, options)
    return read_json(name, text, expected, by_line=suffix != ".json")


def check_file(path: Path) -> None:
    size, suffix = path.stat().st_size, path.suffix.lower()
    if not path.is_file():
        cause = "it is a folder, not a file" if path.is_dir() else "it is not an ordinary file"
        raise problem(str(path), cause, "Give the file that holds the table")
    check_file_size(path.name, size)
    if not size:
        raise empty_file(path.name)
    if suffix not in _SUFFIXES:
        cause = f"the format {quoted(suffix)} is not supported" if suffix else "its name shows no format"
        raise problem(path.name, cause, _USE_A_FORMAT)


def decode(name: str, data: bytes, encoding: str | None) -> str:
    try:
        return data.decode(encoding or "utf-8-sig").removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = len((error.object[: error.start] + b".").splitlines())
        cause = f"it is not {encoding or 'UTF-8'} text: it has another encoding, or is a misnamed binary file"
        raise problem(name, cause, _FIX_ENCODING, place=f"line {line}") from None
    except (LookupError, ValueError):
        remedy = f"Choose from {', '.join(limits.ENCODINGS)}"
        raise problem(name, f"the encoding {quoted(encoding)} is unknown", remedy) from None


def _check_text(name: str, text: str) -> None:
    if not text or text.isspace():
        raise empty_file(name)
    check_shape(name, max(text.count("\n"), text.count("\r")) - 1, 1)
    if has_forbidden(text) and (found := FORBIDDEN.search(text)):
        line = 1 + len(re.findall(r"\r\n|\r|\n", text[: found.start()]))
        remedy = f"Remove it, unless this is a binary file or in another encoding. {_FIX_ENCODING}"
        raise problem(name, forbidden_cause(found[0]), remedy, place=f"line {line}")
