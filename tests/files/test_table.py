import numpy as np
import pandas as pd
import pytest

from tasks.errors import UserError
from tasks.files import Table, read_table


def numbers(*texts):
    return Table.from_frame(pd.DataFrame({"item": "a", "score": texts})).numbers("score").tolist()


def test_headers_match_whatever_their_case_and_spacing(read):
    table = read("Best Item,ITEM_1,Input.Text\na,b,c")
    assert [table.find(name) for name in ("bestitem", "Item1", "text", "item")] == [
        "Best Item",
        "ITEM_1",
        "Input.Text",
        None,
    ]
    with pytest.raises(UserError, match=r'no column "pick"\. Its columns are "Best Item", "ITEM_1"'):
        table.require("pick")


def test_a_name_behind_both_prefixes_is_ambiguous(read):
    table = read("Input.text,Answer.text\na,b")
    assert table.find("answer.text") == "Answer.text"
    with pytest.raises(UserError, match="could both be"):
        table.find("text")


def test_a_message_names_file_row_column_cause_and_remedy(read):
    error = read("item\na").error("it is too long", row=2, column="item", remedy="Shorten it")
    assert str(error) == 'data.csv, row 2, column "item": it is too long. Shorten it.'


def test_rejected_mturk_rows_are_counted(read):
    table = read("WorkerId,AssignmentStatus,Input.item,Approve,Reject\nW1,Rejected,a\nW2,Approved,b\n")
    assert table.frame[table.require("annotator")].to_dict() == {3: "W2"}
    assert table.warnings == ["data.csv: left out 1 rejected row."]


@pytest.mark.parametrize(("name", "shape"), [("paraphrase", (126, 32)), ("wide", (180, 79))])
def test_real_mturk_files(shared_data, name, shape):
    table = read_table(shared_data(f"mturk/{name}_batch_results.csv"))
    assert table.frame.shape == shape
    assert table.find("annotator") == "WorkerId"
    assert set(table.frame["Reject"]) == {""}


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["0.5", " -1e-3 ", "1.234", "\u22122", ".5"], [0.5, -0.001, 1.234, -2, 0.5]),
        (["0,125", "1,234", "3"], [0.125, 1.234, 3]),
        (["1.234,5", "1 000,25"], [1234.5, 1000.25]),
        (["1,234.5", "1,234"], [1234.5, 1234]),
    ],
)
def test_numbers(texts, values):
    assert numbers(*texts) == values


@pytest.mark.parametrize(("text", "beside"), [("1.200", "0,5"), ("1,200", "0.5")])
def test_a_mark_separates_thousands_only_where_the_column_shows_that(text, beside):
    with pytest.raises(UserError, match=rf'row 2, column "score": "{text}" could be 1\.2 or 1200'):
        numbers(beside, text)


def test_decimal_commas_in_another_column_put_a_point_in_doubt():
    def scores(cells, other):
        return Table.from_frame(pd.DataFrame({"score": cells, "other": other})).numbers("score").tolist()

    assert scores(["1.200", "3"], "a, b") == scores(["1.200", "3"], "1,500") == [1.2, 3]
    assert scores(["1.200", "0.5"], "0,5") == [1.2, 0.5]
    with pytest.raises(UserError, match=r"could be 1\.2 or 1200"):
        scores(["1.200", "3"], "0,5")


def test_an_empty_number_is_nan():
    assert np.isnan(numbers("1", "")[1])


@pytest.mark.parametrize("text", ["1,234", "high", "inf", "1_0", "1e999"])
def test_unclear_numbers_are_refused_by_row_and_value(text):
    with pytest.raises(UserError, match=f'row 2, column "score": "{text}"'):
        numbers("1", text)


def test_frames_follow_the_text_rules():
    frame = pd.DataFrame(
        {
            "id": [3.0, np.nan],
            "score": [3.0, 0.5],
            "count": pd.array([None, 2**60], dtype="Int64"),
            "small": np.array([0.1, 1], dtype="float32"),
            "day": pd.to_datetime(["2024-02-01", None]),
            7: [True, None],
        },
        index=[5, 5],
    )
    assert Table.from_frame(frame).frame.to_dict("index") == {
        1: {"id": "3", "score": "3.0", "count": "", "small": "0.1", "day": "2024-02-01", "7": "true"},
        2: {"id": "", "score": "0.5", "count": str(2**60), "small": "1.0", "day": "", "7": ""},
    }
