import datetime
import io
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tasks import limits
from tasks.errors import UserError
from tasks.files import read_documents


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book, old=b"", new=b""):
    plain, edited = io.BytesIO(), io.BytesIO()
    book.save(plain)
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(edited, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return edited.getvalue()


def parquet(**columns):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file, store_schema=False)
    return file.getvalue()


def test_a_sheet_reads_as_a_person_sees_it(read):
    values = [7, 3.0, 0.1, False, datetime.date(2024, 2, 1), "NA", "=1+1"]
    book = workbook(Words=[["Pilot"], [], [None, "Item"], *([None, value] for value in values)])
    book["Words"]["B4"].number_format = "000"
    table = read(saved(book), "a.xlsx")
    shown = ["007", "3", "0.1", "FALSE", "2024-02-01", "NA", "=1+1"]
    assert table.frame.to_dict() == {"Item": dict(enumerate(shown, 4))}


def test_a_formula_gives_its_saved_result(read):
    book = workbook(Words=[["item"], ["=1+1"]])
    book["Words"]["A2"] = "=1+1"
    plain = zipfile.ZipFile(io.BytesIO(saved(book))).read("xl/worksheets/sheet2.xml")
    formula = plain[plain.index(b"<f>") : plain.rindex(b"</c>")]
    assert read(saved(book, formula, b"<f>1+1</f><v>2</v>"), "a.xlsx").frame["item"].tolist() == ["2"]


def test_the_sheet_is_chosen_only_when_clear(read):
    notes, first, second = [["Read me"], ["first"]], [["item"], ["a"]], [["item"], ["b"]]
    assert read(saved(workbook(Notes=notes, One=first)), "a.xlsx").frame["item"].tolist() == ["a"]
    both = saved(workbook(One=first, Two=second))
    assert read(both, "a.xlsx", sheet="two").frame["item"].tolist() == ["b"]
    with pytest.raises(UserError, match=r'several sheets .*"One", "Two"'):
        read(both, "a.xlsx")
    with pytest.raises(UserError, match='no sheet "Three"'):
        read(both, "a.xlsx", sheet="Three")


def test_documents_keep_their_names_in_a_zip_from_macos(tmp_path):
    """Its names are UTF-8, without the flag that says so."""
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w") as archive:
        archive.writestr("stories/Zo##.txt", "We left.")
    path.write_bytes(path.read_bytes().replace(b"Zo##", "Zoë".encode()))
    assert read_documents(path).frame["id"].tolist() == ["Zoë"]


def test_parquet_types(read):
    content = parquet(id=[2**60, None], p=pa.array([0.1, None], pa.float32()), spans=[[[0, 1]], []])
    assert read(content, "a.parquet").frame.to_dict("list") == {
        "id": [str(2**60), ""],
        "p": ["0.1", ""],
        "spans": [[[0, 1]], []],
    }


def test_small_files_that_unpack_past_the_limit_are_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100_000)
    files = {
        "sheet.xlsx": saved(workbook(Words=[["item"], ["word"]]), b">word<", b">" + b"a" * 200_000 + b"<"),
        "long.parquet": parquet(item=["a" * 200_000]),
        "repeated.parquet": parquet(item=["a" * 1000] * 1000),
    }
    for name, content in files.items():
        assert len(content) < 20_000
        with pytest.raises(UserError, match="unpacks to more than the limit"):
            read(content, name)
