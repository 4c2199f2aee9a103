"""CSV, TSV and plain text."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from tasks import limits
from tasks.errors import UserError
from tasks.file_options import FileOptions
from tasks.files import headers
from tasks.files.grid import find_header, from_bare_grid, from_grid
from tasks.files.problems import check_cells, check_shape, empty_file, problem, quoted
from tasks.files.separators import SEPARATORS, best_split, cells_reader, plain_text_split
from tasks.files.table import Table, assemble

# Decoded text never holds a lone surrogate, so this separator keeps every line whole.
_NO_SEPARATOR = "\ud800"
_SEPARATOR_LINE = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)
_QUOTES_AS_TEXT = "read quotes as text (--quotes none)"
_CHARACTERS_AT_ONCE = 1_000_000
_CELLS_BETWEEN_CHECKS = 200_000
_LINE_END = re.compile(r"\r\n?|\n")


class _QuoteError(Exception):
    def __init__(self, line: int, cause: str) -> None:
        self.line, self.cause = line, cause


def read_delimited(
    name: str, text: str, expected: frozenset[str], options: FileOptions, separators: str = SEPARATORS
) -> Table:
    if not text.strip(f'{SEPARATORS}" \r\n'):
        raise empty_file(name)
    first_line = 1
    if declared := _SEPARATOR_LINE.match(text):
        text, first_line, separators = text[declared.end() :], 2, declared[1]
    table = _read_cells(name, text, expected, options, separators, first_line)
    # The first pattern is far quicker, and rules out most files.
    if re.search(r"'[=+\-@]", text) and re.search(r"""(?:^|[,;\t])"?'[=+\-@]""", text, re.MULTILINE):
        table.warnings.append(
            f"{name}: some cells start with an apostrophe that may be a guard against formulas, and it is read as "
            "part of the text. If the file is an export, export its exact text (--raw) or another format."
        )
    return table


def read_plain_text(name: str, text: str, expected: frozenset[str], options: FileOptions) -> Table:
    if split := plain_text_split(text, expected, options):
        table = read_delimited(name, text, expected, options, split.separator)
        if split.separator != "\t" and not split.is_known:
            table.warnings.append(
                f"{name}: read as a table with the columns {table.listed_columns}. If each line is one text, "
                "say that there is no header (--no-header)."
            )
        return table
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    table = assemble(name, ["item"], [lines], range(1, len(lines) + 1), row_word="line")
    first = table.frame["item"].iloc[0]
    if not options.no_header and headers.key(first) in ("item", "text"):
        table.warnings.append(f'{name}: plain text has no header, so "{first}" was read as an item.')
    elif not options.no_header and (
        "\t" in first.strip() or headers.hits(re.split("[,;|]", first), expected) > 1
    ):
        table.warnings.append(
            f"{name}: each line is read whole, starting with {quoted(first)}. If that is the header of a "
            "table, end the file's name in .csv."
        )
    return table


def _read_cells(
    name: str, text: str, expected: frozenset[str], options: FileOptions, separators: str, first_line: int
) -> Table:
    split = best_split(text, separators, expected, options)
    separator = split.separator if split else _NO_SEPARATOR
    if split:
        check_shape(name, 1, len(split.header))
        check_cells(name, text.count(separator))
    # Many programs write tab-separated files with no quoting at all.
    may_be_unquoted = not options.quotes and (separator == "\t" if split else name.lower().endswith(".tsv"))
    try:
        rows, spans = _parse(name, text, separator, options.quotes, spaced=bool(split and split.is_spaced))
    except _QuoteError as error:
        place = f"line {first_line + error.line}"
        if not may_be_unquoted:
            raise _bad_quotes(name, text, error, place) from None
        table = _read_cells(name, text, expected, replace(options, quotes="none"), separators, first_line)
        remedy = "So every quote in the file is read as text. If quotes enclose its cells, mend that line"
        table.warnings.insert(0, str(problem(name, error.cause, remedy, place=place)))
        return table

    if options.no_header:
        table = from_bare_grid(name, rows)
    else:
        table = from_grid(name, rows, split.header_at if split else find_header(rows, expected), ragged=False)
    marks = [] if split else [mark for mark in SEPARATORS if mark in text]
    if any(mark in cell for mark in marks for cell in table.frame.iloc[:, 0].tolist()):
        table.warnings.append(f"{name}: read as one column, so commas and semicolons are part of the texts.")
    if may_be_unquoted and (joined := [span for row, span in spans if not split or _swallows_rows(row)]):
        more = f" ({len(joined):,} times; this is the first)" if len(joined) > 1 else ""
        cause = f"double quotes make these lines one row{more}"
        remedy = f"If each line is a row of its own, {_QUOTES_AS_TEXT}"
        place = f"lines {first_line + joined[0][0]} to {first_line + joined[0][-1]}"
        table.warnings.append(str(problem(name, cause, remedy, place=place)))
    return table


def _swallows_rows(row: tuple[str, ...]) -> bool:
    return any("\t" in cell and ("\n" in cell or "\r" in cell) for cell in row)


def _lines(name: str, text: str) -> Iterator[str]:
    return chain.from_iterable(io.StringIO(piece, newline="") for piece in _pieces(name, text))


def _pieces(name: str, text: str) -> Iterator[str]:
    """Whole lines, a few at a time, since StringIO takes four bytes for each character."""
    start = 0
    while start < len(text):
        found = _LINE_END.search(text, start + _CHARACTERS_AT_ONCE)
        end = found.end() if found else len(text)
        line_start = max(
            start, *(text.rfind(mark, start, start + _CHARACTERS_AT_ONCE) + 1 for mark in "\r\n")
        )
        if (found.start() if found else end) - line_start > limits.MAX_LINE_CHARACTERS:
            cause = f"a line is longer than the limit of {limits.MAX_LINE_CHARACTERS:,} characters"
            raise problem(
                name, cause, "If the file is in another format, such as JSON, end its name accordingly"
            )
        yield text[start:end]
        start = end


def _parse(
    name: str, text: str, separator: str, quotes: str | None, *, spaced: bool
) -> tuple[list[tuple[str, ...]], list[tuple[tuple[str, ...], range]]]:
    """All rows, and those that span several lines, each with its lines from 0."""
    reader = cells_reader(_lines(name, text), separator, quotes, strict=True, skipinitialspace=spaced)
    rows, spans, lines_done = [], [], 0
    # Most cells of a large table repeat a recent one, and can share its memory.
    recent: dict[str, str] = {}
    share, cells, checked, used = recent.setdefault, 0, 0, 0
    try:
        for row in reader:
            if len(row) < 2:
                rows.append(tuple(row))
            else:
                rows.append(tuple(map(share, row, row)))
                cells, used = cells + len(row), used + 1
                if cells > checked + _CELLS_BETWEEN_CHECKS:
                    check_shape(name, used - headers.SEARCHED_ROWS, cells // used)
                    checked = cells
                    if len(recent) > _CELLS_BETWEEN_CHECKS // 2:
                        recent.clear()
            if reader.line_num > lines_done + 1:
                spans.append((rows[-1], range(lines_done, reader.line_num)))
            lines_done = reader.line_num
    except csv.Error as error:
        if "end of data" in str(error) or reader.line_num > lines_done + 1:
            raise _QuoteError(lines_done, "a double quote opens a cell and is not closed") from None
        raise _QuoteError(lines_done, "text follows a closing quote") from None
    return rows, spans


def _bad_quotes(name: str, text: str, error: _QuoteError, place: str) -> UserError:
    line = next(islice(_lines(name, text), error.line, None)).rstrip("\r\n")
    return problem(
        name,
        f"{error.cause}, so this is not valid CSV: {quoted(line)}",
        "If the file is in another format, such as JSON Lines (.jsonl), end its name accordingly. Otherwise "
        f'put the whole cell in double quotes and write each quote inside it twice (""), or {_QUOTES_AS_TEXT}',
        place=place,
    )
