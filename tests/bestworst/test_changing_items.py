import pandas as pd
import pytest
from django.urls import reverse

from annotation.bestworst import kept_results
from annotation.bestworst.file_scores import score_files
from annotation.bestworst.models import Judgment
from annotation.bestworst.results import study_judgments, study_scaling
from exports.export import export_study
from tasks import jobs
from tasks.errors import UserError
from tasks.items import changes
from tasks.models import Assignment, Role
from tasks.queue import answers, work_state
from tasks.seams import ReadOptions
from tasks.studies import lifecycle, loading, simulation
from tasks.studies.progress import stage_progress
from tests.helpers import (
    answer_task,
    best_worst_study,
    claim,
    load,
    load_rows,
    member,
    run_jobs,
    team,
    write_csv,
)

pytestmark = pytest.mark.django_db
DESIGNS = pytest.mark.parametrize("method", ["partition", "balanced", "adaptive"])


def withdraw(study, *names, undo=False):
    changes.withdraw(study, changes.find(study, names), actor=None, undo=undo)
    run_jobs(study)


def shown(assignment):
    assignment = Assignment.objects.get(id=assignment.id)
    task = assignment.task
    return [task.stage.task_kind.show(task, at, assignment.member)["items"] for at in range(task.screens)]


def work(who, most=1000):
    """Answers what there is, and returns the screens."""
    screens = []
    for _ in range(most):
        if not isinstance(assignment := answer_task(who), Assignment):
            break
        screens += shown(assignment)
    return screens


def seen(screens):
    return {text for screen in screens for text in screen}


def tables(study, folder):
    export_study(study, folder, format="csv")
    return [(folder / name).read_text() for name in ("scores.csv", "judgments.csv")]


def rehearse(study):
    study.refresh_from_db()
    jobs.wait_for(simulation.simulate(study))


@pytest.mark.postgres
@DESIGNS
def test_nobody_new_is_shown_a_withdrawn_item_and_work_in_hand_keeps_its_screens(method):
    study = best_worst_study(9, method=method, tuple_size=4)
    early, late = team(study, 2)
    held = claim(early)
    before = shown(held)
    first = answers.submit(early, held.id, 0, {"best": 0, "worst": 1})
    wanted = stage_progress(study.stages.get()).answers_wanted
    withdraw(study, before[0][0], before[-1][1])

    assert shown(held) == before
    assert answers.submit(early, held.id, 0, {"best": 0, "worst": 1}) == first
    corrected = answers.correct(early, first.id, {"best": 1, "worst": 0})
    assert held.task.stage.task_kind.review([corrected])[0][0]["items"] == before[0]
    later = work(late)
    assert len(seen(later)) == 7 and not seen(later) & {before[0][0], before[-1][1]}
    assert all(len(set(screen)) == len(screen) > 1 for screen in later)
    assert stage_progress(study.stages.get()).answers_wanted == wanted
    assert work_state.last_answer(late)["answer"] == {"best": 0, "worst": 1}


@pytest.mark.parametrize("method", ["partition", "balanced"])
def test_undoing_brings_back_the_designed_screens_and_keeps_what_was_answered_meanwhile(method):
    twin = best_worst_study(9, method=method, name="twin")
    study = best_worst_study(9, method=method)
    (first, second), designed = team(study, 2), work(team(twin, 2)[1])
    withdraw(study, "word 3")
    meanwhile = work(first)
    withdraw(study, "word 3", undo=True)
    assert len(study_judgments(study)) == len(meanwhile)
    assert [screen for each in first.assignments.order_by("id") for screen in shown(each)] == meanwhile
    if method == "balanced":
        assert work(second) == designed
    else:
        assert len(seen(meanwhile)) == len(seen(work(second))) == 8


@DESIGNS
@pytest.mark.django_db(transaction=True)
def test_no_other_score_moves_the_export_recomputes_and_undoing_restores_it(method, tmp_path):
    study = best_worst_study(10, method=method)
    rehearse(study)
    before, whole = tables(study, tmp_path / "before"), study_scaling(study)
    withdraw(study, whole.scores["item"][0])

    rest = study_scaling(study)
    assert rest.scores["score"].tolist() == whole.scores["score"].tolist()[1:]
    assert (rest.method, rest.items, rest.scores["rank"][0]) == (whole.method, 9, 1)
    assert rest.reliability.pearson != whole.reliability.pearson
    tables(study, tmp_path / "out")
    again, _ = score_files([tmp_path / "out/judgments.csv"], method=rest.method, split=rest.split, seed=1)
    assert again.as_dict()["scores"] == [pytest.approx(row) for row in rest.as_dict()["scores"]]
    assert again.first.reliability.pearson == pytest.approx(rest.reliability.pearson)
    assert "We withdrew 1 further item." in (tmp_path / "out/datasheet.md").read_text()

    withdraw(study, whole.scores["item"][0], undo=True)
    assert tables(study, tmp_path / "after") == before


@DESIGNS
def test_an_item_withdrawn_in_a_draft_costs_nothing_and_is_asked_about_once_restored(method):
    study = best_worst_study(9, method=method, launch=False)
    withdraw(study, "word 0")
    jobs.wait_for(lifecycle.launch(study, actor=None))
    assert stage_progress(study.stages.get()).answers_wanted == {"partition": 3, "balanced": 48}.get(
        method, 24
    )
    withdraw(study, "word 0", undo=True)
    assert len(seen(work(member(study)))) == 9


@DESIGNS
def test_a_set_with_one_item_left_is_not_asked_about_until_it_has_two(method, client):
    study = best_worst_study(3, method=method)
    first, second = team(study, 2)
    work(first, 1)
    withdraw(study, "word 0", "word 1", "word 2")
    assert work(second) == []
    client.force_login(member(study, "reader", Role.RESEARCHER).person)
    assert "Every item is withdrawn" in client.get(reverse("bestworst-results", args=["words"])).text
    withdraw(study, "word 0", "word 1", undo=True)
    assert seen(work(second)) == {"word 0", "word 1"}


def test_a_file_corrects_items_by_id_and_old_judgments_do_not_double(tmp_path):
    study = best_worst_study(0, launch=False)
    load_rows(study, [["ID", "item"], ["a", "teh"], ["b", "cat"], ["c", "dog"]])
    header = ["Item1", "Item2", "Item3", "BestItem", "WorstItem"]
    load_rows(study, [header, ["teh", "cat", "dog", "teh", "dog"]])
    assert study_scaling(study).scores["item"][0] == "teh"
    fixed = write_csv(tmp_path / "fixed.csv", [["ID", "item"], ["a", "the"], ["b", "cat"], ["d", "owl"]])
    assert "--update" in loading.read_file(study, fixed, ReadOptions()).warnings[-1]
    summary = loading.read_file(study, fixed, ReadOptions(update=True)).summary
    assert summary == "3 items, with 1 correction, keeping 1 judgment"
    assert load(study, fixed, update=True) == "Corrected 1 item. Added 1 item."
    for text in ("teh", "the"):
        assert (
            load_rows(study, [header, [text, "cat", "dog", text, "dog"]])
            == "Added 0 items. Added 0 judgments."
        )
    assert Judgment.objects.count() == 1
    assert tables(study, tmp_path / "out")[0].splitlines()[1] == ",the,1,1,1,0,1,a"


def test_an_update_takes_the_reading_options_and_says_what_it_leaves(tmp_path):
    study = best_worst_study(0, launch=False)
    load_rows(study, [["id", "item", "source"], ["a", "teh", "web"], ["b", "cta", "web"]])
    (path := tmp_path / "fixed.txt").write_text('a\t"the"\tbook\nb\tcat\tbook\n')
    options = {"update": True, "no_header": True, "quotes": "none", "columns": {"item": "column 2"}}
    with pytest.raises(UserError, match=r'"column 1", "column 2", "column 3".*--column id='):
        load(study, path, **options)
    options["columns"]["id"] = "column 1"
    [warning] = loading.read_file(study, path, ReadOptions(**options)).warnings
    assert warning.endswith('keeps what it had under "column 3".')
    load(study, path, **options)
    assert changes.find(study, ["a"])[0].text == '"the"'


@pytest.mark.parametrize(
    ("rows", "why"),
    [
        ([["twice", "new"]], "belongs to 2 of the study's items"),
        ([["a", "new"], ["a", "newer"]], "belongs to several rows"),
        ([["a", "dog"]], "another item already has the text"),
        ([["z", "new"], ["a", "new"]], "another row has the same text"),
    ],
)
def test_a_doubtful_correction_is_refused(rows, why, tmp_path):
    study = best_worst_study(0, launch=False)
    load_rows(study, [["id", "item"], ["a", "cat"], ["twice", "dog"], ["twice", "owl"]])
    with pytest.raises(UserError, match=why):
        load(study, write_csv(tmp_path / "fixed.csv", [["id", "item"], *rows]), update=True)


@pytest.mark.postgres
def test_items_are_found_in_any_case_and_copied_without_the_withdrawn():
    study, target = best_worst_study(0, launch=False), best_worst_study(0, name="copy", launch=False)
    load_rows(study, [["id", "set", "item"], ["7", "x", "École 100%"], ["8", "x", "cat"], ["9", "y", "dog"]])
    items = study.study_type.items
    assert [items.search(study, words).count() for words in ("éCOLE", "%", "X CAT", "9", "")] == [
        1,
        1,
        1,
        1,
        3,
    ]
    withdraw(study, "8")
    for _ in range(2):
        items.copy(study, target, lambda share: None)
    copied = [(each.id, each.group, each.text) for each in items.search(target, "")[:]]
    assert copied == [("7", "x", "École 100%"), ("9", "y", "dog")]


def test_what_launching_worked_out_is_not_a_choice():
    study = best_worst_study(12, tuple_size=4)
    chosen = study.study_type.chosen_settings(study)
    assert [chosen[name] for name in ("method", "tuple_size", "tuple_count")] == [None, 4, None]


@pytest.mark.django_db(transaction=True)
def test_an_adaptive_study_that_ends_short_of_its_target_says_so(client, tmp_path):
    study = best_worst_study(12, method="adaptive", target=0.99, tuple_count=12)
    assert study.study_type.waits_for(study) == {}
    rehearse(study)
    client.force_login(member(study, "reader", Role.RESEARCHER).person)
    for page in ("study", "bestworst-results"):
        assert "ended short of its target" in client.get(reverse(page, args=["words"])).text
    tables(study, tmp_path)
    assert (
        "before the expected reliability reached its target of 0.99"
        in (tmp_path / "datasheet.md").read_text()
    )


@pytest.mark.django_db(transaction=True)
def test_a_large_study_learns_of_its_shortfall_from_a_job(monkeypatch):
    study = best_worst_study(12, method="adaptive", target=0.99, tuple_count=12)
    rehearse(study)
    said = study.study_type.shortfall(study)
    monkeypatch.setattr("tasks.studies.revisions.SMALL_STUDY", 0)
    assert "whether it reached its target" in study.study_type.shortfall(study)
    kept_results.SCORES.wait(study, {})
    assert study.study_type.shortfall(study) == said


def test_ruddit_without_its_placeholder_exports_the_published_scores(shared_data, tmp_path):
    study = best_worst_study(0, launch=False)
    load(study, shared_data("ruddit/judgments.csv"))
    withdraw(study, "gold_comment")
    export_study(study, tmp_path, format="parquet")
    scores = pd.read_parquet(tmp_path / "scores.parquet").set_index("item")["score"]
    published = pd.read_csv(shared_data("ruddit/published-scores.csv"), dtype={"comment_id": str})
    assert len(scores) == 6000
    assert {item: round(score, 3) for item, score in scores.items()} == dict(
        zip(published["comment_id"], published["offensiveness_score"], strict=True)
    )


def test_the_design_page_opens_when_nothing_is_left_to_compare(client):
    study = best_worst_study(3)
    withdraw(study, "word 0", "word 1")
    client.force_login(member(study, "boss", Role.MANAGER).person)
    assert "Nothing is left to compare" in client.get(reverse("bestworst-design", args=[study.name])).text
