import csv
import shutil
import subprocess
import unicodedata
from collections import Counter
from datetime import timedelta
from io import BytesIO
from itertools import groupby

import openpyxl
import pytest
from django.utils import timezone

from annotation.bestworst.design import editing, plans
from annotation.bestworst.models import Judgment
from exports.export import export_study, known_facts
from tasks import jobs, people
from tasks.accounts import tokens
from tasks.entry import consent
from tasks.errors import UserError
from tasks.items import changes
from tasks.models import Answer, Assignment
from tasks.models.queue import Workbook
from tasks.queue import answers, claims, exclusions, slots, workbook_files, workbooks
from tasks.seams import ReadOptions
from tasks.setup import deleting
from tasks.studies import erasure, lifecycle, loading, uploads
from tests.conftest import missing
from tests.helpers import answer_task, at_once, best_worst_study, claim, load, member, run_jobs, write_csv

pytestmark = pytest.mark.django_db


def six_tuples(items=12, **options):
    return best_worst_study(items, **{"method": "balanced", "tuple_count": 6, "answers_wanted": 1} | options)


def make(study, *names, most=None):
    asked, job = workbook_files.make(study, names, most=most, actor=None)
    jobs.wait_for(job)
    return list(workbooks.listed(study).filter(id__in=[each.id for each in asked]))


class Sheet:
    """A workbook in its annotator's hands. Each tuple is a list of rows, and each row has its cells by header."""

    def __init__(self, source):
        self.book = openpyxl.load_workbook(
            BytesIO(workbook_files.as_bytes(source)) if isinstance(source, Workbook) else source
        )
        self.sheet = self.book["Tuples"]
        _, header, *body = self.sheet.iter_rows()
        rows = [{name.value: cell for name, cell in zip(header, row, strict=True)} for row in body]
        self.tuples = [list(own) for _, own in groupby(rows, lambda row: row["No."].value)]

    def fill(self, numbers=None, best="Best", worst="Worst"):
        """The longest text is best. Returns each tuple's texts, from the worst to the best."""
        ranked = []
        for number in range(len(self.tuples)) if numbers is None else numbers:
            rows = sorted(self.tuples[number], key=lambda row: (len(row["Item"].value), row["Item"].value))
            rows[-1]["Pick"].value, rows[0]["Pick"].value = best, worst
            ranked.append([row["Item"].value for row in rows])
        return ranked

    def pick(self, number, *picks):
        for row, pick in zip(self.tuples[number], picks, strict=True):
            row["Pick"].value = pick

    def save(self, folder, name="back.xlsx"):
        self.book.save(folder / name)
        return folder / name


def counted(study):
    return Answer.objects.counted().filter(assignment__task__stage__study=study).count()


def stored_ends(study):
    kind = study.stages.get().task_kind
    reviewed = kind.review(list(Answer.objects.counted()))
    return sorted(
        (shown["items"][value["worst"]], shown["items"][value["best"]]) for shown, value in reviewed
    )


def warnings_of(study, path, **options):
    return "\n".join(loading.read_file(study, path, ReadOptions(**options)).warnings)


def test_real_statements_go_out_and_come_back_through_libreoffice(goldsmith, shared_data, tmp_path):
    soffice, source = shutil.which("soffice") or missing("LibreOffice"), shared_data("balkans/scored.csv")
    goldsmith.json("create", "balkans", "--type", "best-worst", "--seed", 1, "--set", "answers_wanted=1")
    goldsmith.json("load", "balkans", source)
    goldsmith.json("launch", "balkans")
    made = goldsmith.json("workbooks", "balkans", "--for", "Ana", "Bo", "Çem", "--out", tmp_path / "out")
    sizes = [each["tuples"] for each in made["workbooks"]]
    assert len(sizes) == 3 and min(sizes) > 0.9 * max(sizes)

    net, shown = Counter(), Counter()
    for each in made["workbooks"]:
        sheet = Sheet(each["file"])
        for rows, texts in zip(sheet.tuples, sheet.fill(), strict=True):
            keys = [(rows[0]["About"].value, text) for text in texts]
            shown.update(keys)
            net[keys[-1]] += 1
            net[keys[0]] -= 1
        sheet.book.save(each["file"])
    profile, back = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", tmp_path / "back"
    files = [each["file"] for each in made["workbooks"]]
    convert = [soffice, profile, "--headless", "--convert-to", "xlsx", "--outdir", back, *files]
    subprocess.run(convert, check=True, capture_output=True, timeout=300)
    assert len(goldsmith.json("load", "balkans", *back.iterdir())["files"]) == 3

    with source.open(encoding="utf-8-sig", newline="") as file:
        about = {
            row["set"]: " and ".join(sorted({row["concept1"], row["concept2"]}))
            for row in csv.DictReader(file)
        }
    scores = goldsmith.json("report", "balkans", "--method", "counts")["scores"]
    found = {(about[row["set"]], row["item"]): row["score"] for row in scores if row["appearances"]}
    # An item that is alone in its set has nothing to be compared with.
    assert (
        len(shown) == sum(size for size in Counter(row["set"] for row in scores).values() if size > 1) > 5000
    )
    assert found == pytest.approx({key: net[key] / times for key, times in shown.items()})


def test_the_file_has_instructions_drop_downs_and_text_as_text(tmp_path):
    texts = ["=1+1", "007", "<b>x</b>", "two\nlines 😀"]
    study = best_worst_study(
        texts, method="balanced", tuple_count=1, best_label="=Most, by far", worst_label="-"
    )
    consent.set_terms(study, "I agree.", "")
    [workbook] = make(study, "../=Ana/")
    sheet = Sheet(workbook)
    assert {(row["Item"].value, row["Item"].data_type) for row in sheet.tuples[0]} == {
        (t, "s") for t in texts
    }
    assert workbook_files.file_name(workbook) == f"words-Ana-{workbook.token}.xlsx"
    first = sheet.book["Instructions"]
    assert {"I agree.", "Workbook for ../=Ana/"} <= {cell.value for cell in first["A"]}
    [drop_down] = sheet.sheet.data_validations.dataValidation
    assert all(row["Pick"].coordinate in drop_down.sqref for row in sheet.tuples[0])
    choices = [(cell.value, cell.data_type) for (cell,) in first[drop_down.formula1.split("!")[1]]]
    assert choices[:2] == [("=Most, by far", "s"), ("-", "s")]
    sheet.fill(best=" =most, by far", worst="-")
    load(study, sheet.save(tmp_path))
    assert stored_ends(study) == [("007", "two\nlines 😀")]


def test_tasks_are_shared_evenly_and_held_until_called_off():
    study = six_tuples(answers_wanted=2)
    made, colleague = make(study, "Ana", "Bo", " ana", "Cy"), member(study)
    assert [each.screens for each in made] == [4, 4, 4]
    assert slots.free_lapsed_leases(by=timezone.now() + timedelta(days=999)) == 0
    assert claim(colleague) is claims.Idle.NO_WORK
    assert make(study, "ANA", "Di") == made[:1]

    workbooks.call_off(made[0], actor=None)
    with pytest.raises(UserError, match="already"):
        workbooks.call_off(made[0], actor=None)
    assert isinstance(claim(colleague), Assignment)
    assert [each.screens for each in make(study, "Ana", most=2)] == [2]


def test_an_untidy_file_is_read_and_sending_it_again_corrects(tmp_path):
    study = six_tuples()
    [workbook] = make(study, "Ana")
    sheet = Sheet(workbook)
    for number in range(6):
        sheet.pick(number, "-", None, " ", "–")
    ranked = sheet.fill(range(4), "Best ", "WORST")
    sheet.sheet["H5"] = "best I could do"
    rows = sorted(sheet.sheet.values, key=lambda row: str(row[1]), reverse=True)
    copy = openpyxl.Workbook()
    for row in rows:
        copy.active.append(row[::-1])
    copy.save(path := tmp_path / "sorted.xlsx")

    said = warnings_of(study, path)
    assert "no answer to 2 tuples" in said and "notes are not stored. There are some in 1 row" in said
    assert load(study, path) == "Added 4 answers by Ana."
    assert stored_ends(study) == sorted((texts[0], texts[-1]) for texts in ranked)
    assert load(study, path) == "Added 0 answers by Ana. 4 had been stored already."

    answer_task(member(study))
    again = Sheet(workbooks.listed(study).get())
    assert sum(bool(row["Pick"].value) for rows in again.tuples for row in rows) == 8
    again.fill([0], "worst", "best")
    again.pick(1, None, None, None, None)
    again.fill([4, 5])
    assert "kept the earlier answer to 1 tuple" in warnings_of(study, again.save(tmp_path))
    said = load(study, again.save(tmp_path))
    assert said.startswith("Added 2 answers by Ana. Corrected 1. 2 had") and said.endswith("enough: 1.")
    assert counted(study) == 6 and Judgment.objects.filter(answer__replaced_at__isnull=False).count() == 1
    assert (ranked[0][-1], ranked[0][0]) in stored_ends(study)


def test_each_mistake_has_its_sheet_and_row_and_the_rest_can_be_taken(tmp_path):
    study = six_tuples()
    sheet = Sheet(make(study, "Ana")[0])
    for number in range(6):
        sheet.pick(number, "best", "worst", None, None)
    sheet.pick(0, "best", "worst", "best", None)
    sheet.pick(1, None, "best", None, None)
    sheet.pick(2, "best", "worst", None, "maybe")
    sheet.tuples[3][2]["Item"].value = "my own"
    sheet.tuples[4][0]["Code"].value = None
    with pytest.raises(UserError) as refused:
        load(study, path := sheet.save(tmp_path))
    first, *listed = str(refused.value).splitlines()
    assert "6 mistakes" in first and "1 valid tuple" in first and not Answer.objects.exists()
    causes = {5: "another", 8: 'no "Worst"', 14: '"maybe"', 17: '"my own"', 19: "code", 20: 'no "Best"'}
    for line, (row, cause) in zip(listed, causes.items(), strict=True):
        assert line.startswith(f'back.xlsx, sheet "Tuples", row {row}: ') and cause in line
    assert warnings_of(study, path, skip_invalid=True).count("was left out") == 6
    load(study, path, skip_invalid=True)
    assert counted(study) == 1


def test_screens_come_in_any_order_and_count_once_their_task_is_whole(tmp_path):
    study = best_worst_study(sets={"a": 12}, method="partition", tuple_size=4, answers_wanted=1)
    sheet = Sheet(make(study, "Ana")[0])
    ranked = sheet.fill([2])
    assert "not counted until" in warnings_of(study, sheet.save(tmp_path))
    load(study, sheet.save(tmp_path))
    assert (Answer.objects.count(), counted(study)) == (1, 0)
    second = Sheet(make(study, "Ana")[0])
    ranked += second.fill([0, 1])
    load(study, second.save(tmp_path))
    assert stored_ends(study) == sorted((texts[0], texts[-1]) for texts in ranked)


def test_files_that_must_not_load(tmp_path):
    study, other = six_tuples(), six_tuples(name="other")
    [workbook] = make(study, "Ana")
    sheet = Sheet(workbook)
    with pytest.raises(UserError, match="nothing is picked"):
        load(study, sheet.save(tmp_path))
    sheet.fill()
    with pytest.raises(UserError, match="another study"):
        load(other, path := sheet.save(tmp_path))
    with pytest.raises(UserError, match="rows of a workbook"):
        load(study, write_csv(tmp_path / "back.csv", sheet.sheet.values))
    sheet.sheet.delete_cols(sheet.sheet.max_column)
    with pytest.raises(UserError, match="lost its column of codes"):
        load(study, sheet.save(tmp_path, "bare.xlsx"))
    lifecycle.close(study)
    with pytest.raises(UserError, match="closed"):
        load(study, path)
    lifecycle.resume(study)
    jobs.wait_for(erasure.erase_member(workbook.member, actor=None))
    with pytest.raises(UserError, match="erased"):
        load(study, path)
    assert not Answer.objects.exists() and not Workbook.objects.exists()


def test_one_that_was_called_off_is_late_and_changed_items_keep_their_picks(tmp_path):
    study = six_tuples()
    [workbook] = make(study, "Ana")
    sheet = Sheet(workbook)
    ranked = sheet.fill()
    workbooks.call_off(workbook, actor=None)
    answer_task(member(study))
    corrected, withdrawn = changes.find(study, [ranked[-1][-1], ranked[-1][1]])
    changes.correct(study, corrected, "put right", actor=None)
    changes.withdraw(study, [withdrawn], actor=None)
    said = warnings_of(study, path := sheet.save(tmp_path))
    assert "called off" in said and "corrected since" in said and "withdrawn" in said
    assert load(study, path).endswith("enough: 1.")
    assert counted(study) == 6 and (ranked[-1][0], "put right") in stored_ends(study)


def test_a_manager_is_told_of_workbooks_that_hold_an_item():
    study = six_tuples()
    [workbook] = make(study, "Ana")
    [item] = changes.find(study, ["word 1"])

    def notes():
        return changes.if_corrected(study, item, "new").notes + changes.if_withdrawn(study, [item]).notes

    assert ["1 workbook still out" in note for note in notes()] == [True, True]
    workbooks.call_off(workbook, actor=None)
    assert notes() == []


def test_an_accent_that_is_encoded_anew_is_no_edit(tmp_path):
    study = best_worst_study(["café", "tea", "milk!", "a"], method="balanced", tuple_count=1)
    sheet = Sheet(make(study, "Ana")[0])
    sheet.fill()
    for row in sheet.tuples[0]:
        row["Item"].value = unicodedata.normalize("NFD", row["Item"].value)
    assert load(study, sheet.save(tmp_path)) == "Added 1 answer by Ana."


def test_a_colleague_never_has_a_task_both_in_a_workbook_and_on_the_site(tmp_path):
    study = six_tuples(answers_wanted=2)
    ana = member(study, "Ana")
    answer_task(ana)
    [workbook] = make(study, "ana")
    assert (workbook.member, workbook.screens) == (ana, 5)
    assert claim(ana) is claims.Idle.NO_WORK
    with pytest.raises(answers.Unknown):
        answers.submit(ana, workbook.assignments.first().id, 0, {"best": 0, "worst": 1})
    sheet = Sheet(workbook)
    sheet.fill()
    workbooks.call_off(workbook, actor=None)
    answer_task(ana)
    assert "on the site" in warnings_of(study, sheet.save(tmp_path), skip_invalid=True)
    load(study, sheet.save(tmp_path), skip_invalid=True)
    assert counted(study) == 6


def test_undoing_an_exclusion_holds_the_tasks_again_only_while_the_workbook_is_out():
    study = six_tuples()
    [workbook] = make(study, "Ana")
    held = Assignment.objects.filter(state="held", lease_until=None)
    for still_out in (True, False):
        jobs.wait_for(exclusions.exclude_member(workbook.member, "A doubt", actor=None))
        assert not held.exists()
        if not still_out:
            workbooks.call_off(workbook, actor=None)
        jobs.wait_for(exclusions.undo_exclusion(study.exclusions.last(), actor=None))
        assert held.count() == 6 * still_out


def test_the_datasheet_tells_of_workbooks_and_the_wording_that_they_had(tmp_path):
    study = best_worst_study(sets={"a": 12}, method="partition", tuple_size=4)
    consent.set_terms(study, "I agree to this.", "")
    [workbook] = make(study, "Ana")
    design = plans.design_of(study)
    before = design.stage.instructions
    editing.save_design(design, "Quite new.", 3)
    sheet = Sheet(workbook)
    assert "Quite new." not in {cell.value for cell in sheet.book["Instructions"]["A"]}
    sheet.fill()
    changes.correct(study, changes.find(study, ["a 1"])[0], "put right", actor=None)
    load(study, sheet.save(tmp_path))
    [version] = known_facts(study)["collection"]["stages"][0]["given_under"]["instructions"]["versions"]
    assert (version["value"], version["answers"]) == (before, 3)
    paths = export_study(study, tmp_path / "gold", format="jsonl", raw=False, actor=None)
    text = next(path for path in paths if path.name.lower() == "datasheet.md").read_text()
    assert "3 answers by 1 annotator came in spreadsheet workbooks" in text
    assert "up to 3 answers that came later may be to an earlier text" in text
    assert "I agree to this." in text and "Ana" not in text


def test_erasure_takes_the_name_off_loads_and_removes_a_waiting_file(settings, tmp_path):
    settings.GOLDSMITH_HOME = tmp_path
    study = six_tuples()
    [workbook] = make(study, "Zebedee Montgomery-Featherstonehaugh III")
    sheet, name = Sheet(workbook), workbook_files.file_name(workbook)
    sheet.fill()
    loaded, _ = (uploads.keep(study, name, [sheet.save(tmp_path).read_bytes()]) for _ in range(2))
    jobs.wait_for(uploads.confirm(study, loaded, ReadOptions()))
    jobs.wait_for(erasure.erase_member(workbook.member, actor=None))
    assert "Zebedee" not in repr([*study.jobs.values(), *tmp_path.rglob("*")])


def test_workbooks_go_with_their_study():
    study = six_tuples()
    make(study, "Ana")
    assert "1 unreturned workbook" in deleting.what_goes(study)
    jobs.wait_for(deleting.delete(study, study.name))
    assert not Workbook.objects.exists()


def test_the_page_makes_lists_downloads_loads_and_calls_off(client, tmp_path):
    study, page = six_tuples(launch=False), "/studies/words/workbooks/"
    client.force_login(people.owner())
    assert "Launch it first" in client.post(page, {"names": "Ana"}).text
    jobs.wait_for(lifecycle.launch(study, actor=None))
    client.post(page, {"names": "Ana\r\n\r\n<b>Bo"})
    run_jobs(study)
    ana, bo = Workbook.objects.all()
    sheet = Sheet(BytesIO(client.get(f"{page}{ana.id}/").getvalue()))
    sheet.fill()
    with sheet.save(tmp_path).open("rb") as file:
        check = client.post("/studies/words/upload/", {"file": file}).url
    assert "3 judgments in the workbook of Ana" in client.get(check).text
    client.post(check)
    run_jobs(study)
    text = client.post(f"{page}{bo.id}/call-off/", follow=True).text
    assert "3 answered, 3 counted" in text and "Called off" in text and "<b>Bo" not in text


def test_the_api_does_the_same(client, tmp_path):
    study, route = six_tuples(), "/api/v1/studies/words/workbooks/"
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {tokens.issue(people.owner(), 'script')[1]}"
    assert client.post(route, {"names": ["Ana", "Bo"], "most": 2}, "application/json").status_code == 202
    run_jobs(study)
    ana, bo = client.get(route).json()["results"]
    sheet = Sheet(BytesIO(client.get(f"{route}{ana['id']}/").getvalue()))
    sheet.fill()
    with sheet.save(tmp_path).open("rb") as file:
        assert client.post("/api/v1/studies/words/load/", {"file": file}).status_code == 202
    run_jobs(study)
    client.post(f"{route}{bo['id']}/call-off/")
    listed = [
        (each["state"], each["tuples"], each["counted"]) for each in client.get(route).json()["results"]
    ]
    assert listed == [("returned", 2, 2), ("called-off", 2, 0)]


@pytest.mark.postgres
@pytest.mark.django_db(transaction=True)
def test_two_loads_and_a_calling_off_at_once_store_each_answer_once(tmp_path):
    study = six_tuples()
    [workbook] = make(study, "Ana")
    sheet = Sheet(workbook)
    sheet.fill()
    readings = [loading.read_file(study, sheet.save(tmp_path), ReadOptions()) for _ in range(2)]
    acts = [lambda each=each: each.store(lambda share: None) for each in readings]
    at_once(lambda act: act(), [*acts, lambda: workbooks.end(workbook, "called-off", actor=None)])
    assert Answer.objects.count() == counted(study) == 6
    assert Workbook.objects.get().state == "returned"
