import json

import pandas as pd
import pytest

import goldsmith as api
from goldsmith import UserError

COLUMNS = ["item", "annotator", "label"]
ROWS = [
    ["007", "a", "yes"],
    ["007", "b", "yes"],
    ["007", "c", "no"],
    ["=1+1", "a", "yes"],
    ["=1+1", "b", "no"],
    ["é😀", "a", "no"],
    ["é😀", "c", "no"],
    ["NA", "c", "no"],
]


def agreement(rows, columns=COLUMNS, **options):
    return api.agreement(pd.DataFrame(rows, columns=columns), **options)


def assert_same(one, other):
    assert (one.attrs, one.to_dict("list")) == (other.attrs, other.to_dict("list"))


@pytest.mark.parametrize(
    ("name", "level", "kappa", "alpha", "digits"),
    [
        ("fleiss-1971", "nominal", 0.4302, 0.4334, 4),
        ("krippendorff-missing", "nominal", None, 0.743, 3),
        ("krippendorff-missing", "ordinal", None, 0.815, 3),
        ("krippendorff-missing", "interval", None, 0.849, 3),
        ("krippendorff-missing", "ratio", None, 0.797, 3),
        ("sentence-selection", "nominal", 0.1411, None, 4),
        ("rte", "nominal", 0.2414, 0.2415, 4),
    ],
)
def test_public_data_gives_the_known_figures(shared_data, name, level, kappa, alpha, digits):
    figures = api.agreement(pd.read_csv(shared_data(f"agreement/{name}.csv")), level=level).attrs
    for key, expected in (("fleiss_kappa", kappa), ("krippendorff_alpha", alpha)):
        assert expected is None or round(figures[key], digits) == expected


def test_the_majority_is_right_on_nine_in_ten_entailments(shared_data):
    found = api.agreement(pd.read_csv(shared_data("agreement/rte.csv"))).set_index("item")
    truth = pd.read_csv(shared_data("agreement/rte-truth.csv"), dtype=str).set_index("item")["label"]
    right = (found["label"][truth.index] == truth).sum() + found.attrs["ties"] / 2
    assert round(right / len(truth), 3) == 0.897


def test_a_real_mturk_file_needs_no_options(goldsmith, shared_data):
    report = goldsmith.json("agreement", shared_data("mturk/paraphrase_batch_results.csv"))
    assert (round(report["fleiss_kappa"], 4), round(report["krippendorff_alpha"], 4)) == (0.1788, 0.1853)


def test_the_command_shows_ties_agrees_with_python_and_needs_no_data_folder(goldsmith, tmp_path):
    path, out = tmp_path / "in.csv", tmp_path / "out.jsonl"
    lines = ["Round 1", "", "Post;Who;Verdict", *map(";".join, ROWS)]
    path.write_text("\r\n".join(lines), encoding="utf-8-sig")
    arguments = ["agreement", path, "--item", "post", "--annotator", "who", "--label", "verdict"]
    report = goldsmith.json(*arguments, "--out", out)
    assert report["labels"] == [
        {"item": "007", "label": "yes", "votes": 2, "answers": 3, "tied": None},
        {"item": "=1+1", "label": None, "votes": 1, "answers": 2, "tied": ["no", "yes"]},
        {"item": "é😀", "label": "no", "votes": 2, "answers": 2, "tied": None},
        {"item": "NA", "label": "no", "votes": 1, "answers": 1, "tied": None},
    ]
    assert [json.loads(line) for line in out.read_text("utf-8").splitlines()] == report["labels"]
    found = agreement(ROWS)
    assert found.attrs | {"labels": found.to_dict("records")} == report
    text = goldsmith.run(*arguments).stdout
    assert "=1+1: tie between no and yes" in text
    assert "leave out 1 item with only one answer" in text
    assert not goldsmith.home.exists()


@pytest.mark.parametrize(
    ("row", "warning"),
    [
        (["007", "d", None], "row 1: left out a row that has no label"),
        (["007", "a ", " yes"], "row 1: left out a row that a later row repeats"),
        (["007", "a", "no"], "row 1: left out a row that the same annotator contradicts"),
        (["", "a", "no"], "row 1: left out a row that has no item"),
        (["007", None, "no"], "row 1: left out a row that has no annotator"),
    ],
)
def test_rows_that_cannot_count_are_left_out_with_a_warning(row, warning):
    with pytest.warns(UserWarning, match=warning):
        assert_same(agreement([row, *ROWS], skip_invalid=True), agreement(ROWS))


@pytest.mark.parametrize(("one", "other"), [("yes", "Yes"), ("1", "1.0"), ("no", "NA"), ("no", "None")])
def test_nominal_labels_stay_as_given_with_a_warning(one, other):
    with pytest.warns(UserWarning, match=f'"{other}"'):
        assert agreement([["x", "a", one], ["x", "b", other]])["tied"][0] == sorted([one, other])


def test_annotators_who_may_be_one_person_are_pointed_out():
    with pytest.warns(UserWarning, match='"a" and "A" count as different annotators'):
        assert agreement([*ROWS, ["NA", "A", "no"]]).attrs["annotators"] == 4


SHEET_COLUMNS = ["item", "a", "b", "c", "note"]
SHEET = [
    ["007", "yes", "yes", "no", "hard"],
    ["=1+1", "yes", "no", "", ""],
    ["é😀", "no", None, "no", ""],
    ["NA", "", " ", "no", ""],
]


@pytest.mark.filterwarnings("error")
def test_a_sheet_with_a_column_for_each_annotator():
    with pytest.raises(UserError, match='list those columns: --annotator "a,b,c"'):
        agreement(SHEET, SHEET_COLUMNS)
    sheet = pd.DataFrame(SHEET, columns=SHEET_COLUMNS)
    assert_same(api.agreement(sheet, columns={"annotator": "a, B,c"}), agreement(ROWS))
    assert_same(api.agreement(sheet.drop(columns="note"), columns={"annotator": "*"}), agreement(ROWS))
    unnamed = api.agreement(sheet.drop(columns="item"), columns={"annotator": "a,b,c"})
    assert unnamed.attrs == agreement(ROWS).attrs and unnamed["item"][1] == "row 2"


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"annotator": "a,z"}, 'no column "z"'),
        ({"annotator": "a,item"}, "fewer than two"),
        ({"annotator": "a,b", "label": "c"}, "Name no column for the label"),
    ],
)
def test_a_sheets_columns_are_checked(columns, message):
    with pytest.raises(UserError, match=message):
        api.agreement(pd.DataFrame(SHEET, columns=SHEET_COLUMNS), columns=columns)


def test_numbers_are_ordered_and_matched_by_value():
    def rated(*labels):
        return [[at // 2, at % 2, label] for at, label in enumerate(labels)]

    with pytest.warns(UserWarning, match="row 7: left out a row that has no label"):
        untidy = agreement(rated("2", "2,0", "9,5", "10", "10", "1e1", "NA"), level="ordinal")
    assert untidy.attrs == agreement(rated(1, 1, 2, 3, 3, 3), level="ordinal").attrs
    assert untidy["label"].tolist() == ["2", None, "10"]


def test_mturk_labels_are_the_workers_answers_without_the_rejected():
    columns = ["HITId", "WorkerId", "Answer.choice", "Input.label", "AssignmentStatus"]
    rows = [[*row, "key", "Approved"] for row in ROWS] + [["007", "d", "no", "key", "Rejected"]]
    with pytest.warns(UserWarning, match="left out 1 rejected row"):
        assert_same(agreement(rows, columns), agreement(ROWS))
    with pytest.raises(UserError, match="several columns hold answers"):
        agreement(rows, [*columns[:3], "Answer.comment", columns[4]])


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([*ROWS, ["", "a", "no"]], {}, 'row 9, column "item": the cell is empty'),
        (ROWS, {"level": "ordinal"}, 'row 1, column "label": "yes" is not a number'),
        (ROWS, {"level": "rank"}, "no level 'rank'"),
        (ROWS, {"method": "best"}, "no method 'best'"),
        ([["x", "a", ""]], {}, "every row has no label"),
        ([["x", "a", ["yes"]]], {}, "holds a list"),
        (ROWS, {"columns": {"label": "item"}}, "no column for the item"),
        (ROWS, {"columns": {"label": "item", "item": "item"}}, "two roles"),
    ],
)
def test_bad_input_is_refused_by_its_cause(rows, options, message):
    with pytest.raises(UserError, match=message):
        api.agreement(pd.DataFrame(rows, columns=COLUMNS), **options)
