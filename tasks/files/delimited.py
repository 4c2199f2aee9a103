"""CSV, TSV and plain text."""

import csv
import io
import re
from dataclasses import dataclass

from tasks import limits
from tasks.files import headers
from tasks.files.grid import find_header, from_grid
from tasks.files.problems import check_cells, check_shape, empty_file, problem
from tasks.files.table import Table, assemble

_SEPARATORS = ",;\t|"
# Decoded text never holds a lone surrogate, so this separator keeps every line whole.
_NO_SEPARATOR = "\ud800"
_SEPARATOR_LINE = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)
_SAMPLE_CHARACTERS = 500_000

csv.field_size_limit(limits.MAX_FILE_BYTES)


@dataclass
class _Reading:
    """The start of a file as one separator would split it."""

    separator: str
    rows: list[tuple[str, ...]]
    header_at: int
    hits: int

    @property
    def header(self) -> tuple[str, ...]:
        return self.rows[self.header_at]

    @property
    def is_spaced(self) -> bool:
        """A space follows each separator, as in prose or a table typed by hand."""
        rest = [cell for cell in self.header[1:] if cell]
        return self.separator != "\t" and bool(rest) and all(cell.startswith(" ") for cell in rest)

    @property
    def regularity(self) -> float:
        below = [len(row) for row in self.rows[self.header_at + 1 :] if headers.filled(row)]
        return below.count(len(self.header)) / len(below) if below else 1.0

    @property
    def is_table(self) -> bool:
        if len(self.header) < 2:
            return False
        if self.hits > 1 or not self.is_spaced:
            return True
        return self.regularity == 1 and (self.hits > 0 or self.header_at == 0)


def read_delimited(name: str, text: str, expected: frozenset[str]) -> Table:
    table = _read_delimited(name, text, expected)
    if re.search(r"""(?:^|[,;\t])"?'[=+\-@]""", text, re.MULTILINE):
        table.warnings.append(
            f"{name}: some cells start with an apostrophe that may be a guard against formulas, and it is read as "
            "part of the text. If the file is an export, export it with --raw or in another format."
        )
    return table


def _read_delimited(name: str, text: str, expected: frozenset[str]) -> Table:
    if not text.strip(f'{_SEPARATORS}" \r\n'):
        raise empty_file(name)
    first_line, separators = 1, _SEPARATORS
    if declared := _SEPARATOR_LINE.match(text):
        text, first_line, separators = text[declared.end() :], 2, declared[1]
    reading = _best_reading(text, separators, expected)
    if reading:
        check_shape(name, 1, len(reading.header))
        check_cells(name, text.count(reading.separator))
        rows = _parse(name, text, reading.separator, first_line, spaced=reading.is_spaced)
        return from_grid(name, rows, reading.header_at, ragged=False)

    rows = _parse(name, text, _NO_SEPARATOR, first_line)
    table = from_grid(name, rows, find_header(rows, expected), ragged=False)
    if any(mark in cell for cell in table.frame.iloc[:, 0].tolist() for mark in _SEPARATORS):
        table.warnings.append(f"{name}: read as one column, so commas and semicolons are part of the texts.")
    return table


def read_plain_text(name: str, text: str, expected: frozenset[str]) -> Table:
    reading = _best_reading(text, _SEPARATORS, expected)
    if reading and reading.hits > (1 if reading.is_spaced else 0):
        return read_delimited(name, text, expected)
    lines = re.split(r"\r\n|\r|\n", text)
    table = assemble(name, ["item"], [lines], range(1, len(lines) + 1), row_word="line")
    if headers.key(first := table.frame["item"].iloc[0]) in ("item", "text"):
        table.warnings.append(f'{name}: plain text has no header, so "{first}" was read as an item.')
    return table


def _best_reading(text: str, separators: str, expected: frozenset[str]) -> _Reading | None:
    """Prefer the most expected names, then the most regular table. None means one column."""
    readings = []
    for separator in separators:
        rows = _sample(text, separator)
        known = headers.expected_header(rows, expected)
        position = headers.likely_header(rows) if known is None else known
        if position is not None:
            count = 0 if known is None else headers.hits(rows[known], expected)
            readings.append(_Reading(separator, rows, position, count))
    most_hits = max((reading.hits for reading in readings), default=0)
    tables = [reading for reading in readings if reading.hits == most_hits and reading.is_table]
    return max(tables, key=lambda reading: (reading.regularity, len(reading.header)), default=None)


def _sample(text: str, separator: str) -> list[tuple[str, ...]]:
    rows, filled = [], 0
    for row in csv.reader(io.StringIO(text[:_SAMPLE_CHARACTERS], newline=""), delimiter=separator):
        rows.append(tuple(row))
        filled += any(row)
        if filled == headers.SEARCHED_ROWS:
            break
    return rows


def _parse(
    name: str, text: str, separator: str, first_line: int, *, spaced: bool = False
) -> list[tuple[str, ...]]:
    # StringIO would take four bytes for each character.
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=spaced)
    rows, lines_done = [], 0
    try:
        for row in reader:
            rows.append(tuple(row))
            lines_done = reader.line_num
    except csv.Error as error:
        is_unclosed = "end of data" in str(error) or reader.line_num > lines_done + 1
        raise problem(
            name,
            "a double quote opens a cell and is not closed"
            if is_unclosed
            else "text follows a closing quote",
            'Put the whole cell in double quotes and write each quote inside it twice ("")',
            place=f"line {first_line + lines_done}",
        ) from None
    return rows
