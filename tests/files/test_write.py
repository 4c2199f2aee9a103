import json

import openpyxl
import pandas as pd
import pyarrow.parquet as pq
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tasks.errors import UserError
from tasks.files import read_table, workbook, write_table

SUFFIXES = ["csv", "tsv", "jsonl", "xlsx", "parquet"]
AWKWARD = [
    "NA",
    "007",
    "=1+1",
    "#N/A",
    "\r",
    "\r\n",
    "\x01",
    "_x000D_",
    "_x0041",
    "x005F_",
    '"',
    ",",
    ";",
    " ",
]
pieces = st.sampled_from(AWKWARD) | st.characters(codec="utf-8", exclude_characters="\0")
texts = st.lists(pieces, max_size=5).map("".join)


@pytest.mark.parametrize("suffix", SUFFIXES)
@given(rows=st.lists(st.tuples(texts, st.floats(allow_nan=False, allow_infinity=False)), min_size=1))
@example(rows=[(text, 0.1 + 0.2) for text in [*AWKWARD, "_x0041\r", "\uffff\u2028\x85", ""]])
def test_what_is_written_is_read_back(tmp_path_factory, suffix, rows):
    path = tmp_path_factory.getbasetemp() / f"round-trip.{suffix}"
    frame = pd.DataFrame(rows, columns=["item", "score"])
    write_table([frame[:1], frame[1:]], path, raw=True)
    table = read_table(path, expect=["item", "score"])
    assert list(zip(table.frame["item"], table.numbers("score"), strict=True)) == rows


def test_csv_guards_formulas_but_not_numbers(tmp_path):
    cells = ["=1+1", " @a", "+b", "-1+2", "\tc", "-1", "-", -0.5, "a=b"]
    write_table(pd.DataFrame({"=head": cells}), tmp_path / "a.csv")
    guarded = ["\ufeff'=head", "'=1+1", "' @a", "'+b", "'-1+2", "'\tc", "-1", "-", "-0.5", "a=b", ""]
    assert (tmp_path / "a.csv").read_bytes().decode().split("\r\n") == guarded


def test_xlsx_holds_text_cells_and_numbers(tmp_path):
    write_table(pd.DataFrame({"=a": ["=1+1"], "b": ["#N/A"], "c": [0.1 + 0.2]}), tmp_path / "a.xlsx")
    header, row = openpyxl.load_workbook(tmp_path / "a.xlsx").active.rows
    assert header[0].data_type == "s"
    assert [(cell.value, cell.data_type) for cell in row] == [("=1+1", "s"), ("#N/A", "s"), (0.1 + 0.2, "n")]


def test_json_lines_nest_and_use_null(tmp_path):
    frame = pd.DataFrame({"spans": [[{"p": float("nan")}]], "score": [float("nan")], "odds": [float("inf")]})
    write_table(frame, tmp_path / "a.jsonl")
    assert json.loads((tmp_path / "a.jsonl").read_text()) == {
        "spans": [{"p": None}],
        "score": None,
        "odds": "inf",
    }


def test_parquet_types_follow_every_chunk(tmp_path):
    first = pd.DataFrame({"late": [None], "number": [1], "mixed": [1], "list": [[]]})
    second = pd.DataFrame({"late": ["a"], "number": [0.5], "mixed": ["b"], "list": [[1]]})
    write_table(iter([first, second]), tmp_path / "a.parquet")
    assert pq.read_table(tmp_path / "a.parquet").to_pydict() == {
        "late": [None, "a"],
        "number": [1, 0.5],
        "mixed": ["1", "b"],
        "list": [[], [1]],
    }


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_an_empty_frame_writes_its_header(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    write_table(pd.DataFrame(columns=["set", "item"]), path)
    frame = {"csv": pd.read_csv, "xlsx": pd.read_excel, "parquet": pd.read_parquet}[suffix](path)
    assert (list(frame.columns), len(frame)) == (["set", "item"], 0)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_failed_write_leaves_the_old_file(tmp_path, suffix):
    def frames():
        yield pd.DataFrame({"item": ["a"]})
        raise RuntimeError

    path = tmp_path / f"a.{suffix}"
    path.write_text("old")
    with pytest.raises(RuntimeError):
        write_table(frames(), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_what_a_format_cannot_hold_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "EXCEL_ROWS", 3)
    for name, cells, message in [
        ("a.xlsx", ["a" * 32_768], "row 2: .*32,767 characters"),
        ("a.xlsx", ["a"] * 3, "at most 3 rows"),
        ("a.pdf", ["a"], "cannot be written"),
    ]:
        with pytest.raises(UserError, match=message):
            write_table(pd.DataFrame({"item": cells}), tmp_path / name)
    assert not list(tmp_path.iterdir())
