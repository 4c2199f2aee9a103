import io
import json
import zipfile
from collections import Counter
from pathlib import Path

import pytest
from django.core.management import call_command
from django.urls import reverse
from markdown_it import MarkdownIt

from annotation.bestworst.results import study_scaling
from exports.export import FORMATS, SHARE_FOR_ASSISTED_FIT, export_study, write_files
from tasks import jobs, people
from tasks.errors import UserError
from tasks.files import read_table
from tasks.items import changes
from tasks.models import Person
from tasks.queue.exclusions import exclude_member
from tasks.studies import lifecycle
from tests.aggregation.test_assisted import simulated
from tests.exports.studies import AWKWARD, draft, flat, in_sets, load, rehearsed, wide

pytestmark = pytest.mark.django_db


def records(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def sheet_of(study, folder):
    return json.loads(export_study(study, folder)[-1].read_text())


def files(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*.*")}


@pytest.fixture
def loaded(tmp_path):
    rows = [wide("abc", "a", "c", annotator="CROWD1"), wide("abc", "a", "b", annotator="CROWD2")]
    return load(draft(), tmp_path / "j.jsonl", rows)


@pytest.mark.parametrize("format", FORMATS)
def test_export_keeps_text_and_loads_back_to_the_same_figures(tmp_path, format):
    rows = [{"set": name, "item": text, "note": text} for name in ("NA", "007") for text in AWKWARD]
    study = rehearsed(tmp_path, rows, tuple_size=4)
    scores, judgments, *_ = export_study(study, tmp_path / "out", format=format, raw=True)
    table = read_table(scores).frame
    assert sorted(table["item"]) == sorted(AWKWARD * 2) and table["note"].tolist() == table["item"].tolist()
    assert study_scaling(load(draft(), judgments)).as_dict() == study_scaling(study).as_dict()


def test_scores_equal_a_count_of_the_judgments(tmp_path):
    scores, judgments, *_ = map(Path, export_study(rehearsed(tmp_path, in_sets(2, 11)), tmp_path / "out"))
    net = Counter()
    for row in records(judgments):
        net[row["item"]] += {"best": 1, "worst": -1, None: 0}[row["pick"]]
        assert row["simulated"] is True and row["annotator"].startswith("simulated-")
    assert {row["item"]: row["score"] for row in records(scores)} == dict(net)


def test_odd_loaded_judgments_survive(tmp_path):
    rows = [
        wide("abc", "a", "a"),
        wide("aab", "a", "b"),
        wide("c", "", ""),
        wide("b", "b", ""),
        wide("abc", "c", "b"),
    ]
    study = load(draft(), tmp_path / "j.jsonl", rows)
    again = load(draft(), export_study(study, tmp_path / "out")[1])
    assert study_scaling(again).as_dict() == study_scaling(study).as_dict()
    assert {row["item"]: row["best"] for row in records(tmp_path / "out/scores.jsonl")} == {
        "a": 2,
        "b": 1,
        "c": 1,
    }


def test_csv_guards_formulas(tmp_path):
    study = rehearsed(tmp_path, [{"item": text} for text in AWKWARD], most_tasks=3)
    scores, *_, sheet, _ = export_study(study, tmp_path / "out", format="csv")
    assert "'=1+1" in scores.read_text() and "--raw" in sheet.read_text()


def test_carried_columns_never_replace_ours(tmp_path):
    extra = {"score": 9, "Rank": "r", "given_rank": "g", "WorkerId": "CROWD1"}
    study = rehearsed(tmp_path, [row | extra for row in flat(5)])
    first = records(export_study(study, tmp_path / "out")[0])[0]
    assert (first["rank"], first["given_score"], first["given_given_Rank"], first["given_rank"]) == (
        1,
        9,
        "r",
        "g",
    )
    assert "WorkerId" not in first


def test_datasheet_reports_exclusions_as_text_and_names_nobody(loaded, tmp_path):
    text = "<b>x</b> | *y* [z](http://example.org) _w_ &amp;\n# ```"
    load(loaded, tmp_path / "c.jsonl", flat())
    jobs.wait_for(lifecycle.launch(loaded, actor=None))
    loaded.title = text
    loaded.stages.update(instructions=f"```\n{text}")
    jobs.wait_for(exclude_member(loaded.members.get(label="CROWD2"), text, actor=None))
    sheet = sheet_of(loaded, tmp_path / "out")
    assert sheet["collection"]["exclusions"] == [{"annotator": "annotator-3", "reason": text, "answers": 1}]
    assert sheet["format_version"] == 1 and "We excluded 1 answer" in sheet["methods"]
    assert not any(b"CROWD" in content for content in files(tmp_path / "out").values())
    html = MarkdownIt().enable("table").render((tmp_path / "out/datasheet.md").read_text())
    assert not any(tag in html for tag in ("<b>", "<em>", "<a "))
    assert html.count("&lt;b&gt;x&lt;/b&gt; | *y* [z](http://example.org) _w_ &amp;amp;") == 3


def test_methods_paragraph_fits_how_the_judgments_came(loaded, tmp_path):
    elsewhere = sheet_of(loaded, tmp_path / "a")
    assert "collected elsewhere" in elsewhere["methods"] and "simulated" not in elsewhere["methods"]
    assert "Spearman's ρ was 0.500" in elsewhere["methods"] and len(elsewhere["references"]) == 3
    assert "Instructions" not in (tmp_path / "a/datasheet.md").read_text()
    partition = sheet_of(rehearsed(tmp_path, in_sets()), tmp_path / "b")["methods"]
    assert "exactly once (Handler" in partition and "All of the judgments were simulated" in partition
    assert "incomplete" not in partition
    study = rehearsed(tmp_path, flat(), most_tasks=5)
    balanced = sheet_of(study, tmp_path / "c")["methods"]
    assert "16 tuples, in which items appeared equally often" in balanced and "incomplete" in balanced
    assert (
        "in 2 rounds" in sheet_of(load(study, tmp_path / "more.jsonl", flat(10)), tmp_path / "c")["methods"]
    )


def test_only_unchanged_files_of_an_export_are_replaced(loaded, tmp_path):
    out = tmp_path / "out"
    for format in ("csv", "jsonl", "csv"):
        export_study(loaded, out, format=format)
    assert len(files(out)) == 11
    (out / "scores.csv").write_text("edited")
    (out / "scores.xlsx").write_text("mine")
    before = files(out)
    for format, cause in (("csv", "was changed"), ("xlsx", "not from an earlier export")):
        with pytest.raises(UserError, match=cause):
            export_study(loaded, out, format=format)
    assert files(out) == before


def test_a_failure_leaves_nothing(tmp_path):
    study = rehearsed(tmp_path, [row | {"note": "x" * 40_000} for row in flat(4)], most_tasks=1)
    with pytest.raises(UserError, match="Excel cell"):
        export_study(study, tmp_path / "new/out", format="xlsx")
    with pytest.raises(UserError, match="no counted answers"):
        export_study(draft(), tmp_path / "new/out")
    assert not (tmp_path / "new").exists()
    with pytest.raises(UserError, match="cannot be written there"):
        export_study(study, tmp_path / "candidates.jsonl")


def test_command_lists_its_files(loaded, tmp_path, capsys):
    call_command("export", loaded.name, "--out", str(tmp_path / "out"), "--format", "CSV", "--json")
    assert sorted(json.loads(capsys.readouterr().out)["files"]) == sorted(
        map(str, (tmp_path / "out").rglob("*.*"))
    )


@pytest.mark.parametrize(("role", "status"), [("researcher", 200), ("annotator", 403)])
def test_who_may_download(client, loaded, role, status):
    client.force_login(people.join(loaded, Person.objects.create(username=role), role).person)
    assert client.get(reverse("export", args=[loaded.name])).status_code == status
    response = client.get(reverse("export-download", args=[loaded.name]), {"format": "parquet"})
    assert response.status_code == status
    if status == 200:
        names = zipfile.ZipFile(io.BytesIO(response.getvalue())).namelist()
        assert names == [
            "scores.parquet",
            "judgments.parquet",
            "setup.toml",
            "README.md",
            "croissant.json",
            "hub/scores.parquet",
            "hub/judgments.parquet",
            "datasheet.md",
            "datasheet.json",
        ]


def test_an_adaptive_study_exports_intervals_and_says_why_it_has_no_counts(tmp_path):
    study = rehearsed(tmp_path, flat(16), answers=1, method="adaptive")
    scores, judgments, *_, sheet = export_study(study, tmp_path / "out")
    rows = records(scores)
    assert all(row["low"] < row["score"] < row["high"] and row["standard_error"] > 0 for row in rows)
    assert [row["rank"] for row in rows if row["chance_best"] is not None] == [1]
    assert "we give no counting scores" in sheet.read_text() and "Marley and Louviere" in sheet.read_text()
    again = study_scaling(load(draft(), judgments), method="logit").scores
    assert again["score"].tolist() == pytest.approx([row["score"] for row in rows], abs=1e-8)


def test_a_withdrawn_item_is_told_once_and_keeps_release_0_1_from_scoring_it(loaded, tmp_path):
    changes.withdraw(loaded, changes.find(loaded, ["a"]), actor=None)
    sheet = sheet_of(loaded, tmp_path / "out")
    assert sheet["format_version"] == 2 and sheet["methods"].count("We withdrew") == 1
    assert "The datasheet lists the 1 item that we withdrew." in sheet["methods"]


def test_progress_moves_during_an_assisted_fit(tmp_path):
    judgments, _ = simulated(passes=2)
    texts = judgments.items["item"].to_numpy()
    picks = zip(texts[judgments.tuples].tolist(), texts[judgments.best], texts[judgments.worst], strict=True)
    study, shares = load(draft(), tmp_path / "j.jsonl", [wide(*each) for each in picks]), []
    write_files(study, tmp_path / "out", "jsonl", False, shares.append, assisted="texts")
    assert len({share for share in shares if share < SHARE_FOR_ASSISTED_FIT}) > 2 and shares[-1] == 1
