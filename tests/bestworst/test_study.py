from collections import Counter

import pytest

from annotation.bestworst.design import rounds
from annotation.bestworst.loading import stored_candidates, stored_judgments
from annotation.bestworst.models import Candidate, Judgment, Place, Tuple
from exports.export import export_study
from tasks import jobs
from tasks.errors import UserError
from tasks.models import Task
from tasks.queue import exclusions
from tasks.queue.claims import Idle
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
WIDE = ["Item1", "Item2", "Item3", "BestItem", "WorstItem"]


def screens(assignment):
    kind = assignment.task.stage.task_kind
    return [
        kind.show(assignment.task, screen, assignment.member)["items"]
        for screen in range(assignment.task.screens)
    ]


def test_a_flat_list_gets_twice_as_many_tuples_of_four_as_items():
    study = best_worst_study(30, launch=False)
    [estimate] = study.study_type.estimate(study)
    jobs.wait_for(lifecycle.launch(study, actor=None))
    assert (estimate.tasks, estimate.answers) == (Task.objects.count(), 180) == (60, 180)
    assert set(Counter(Place.objects.values_list("candidate", flat=True)).values()) == {8}


def test_each_annotator_gets_their_own_even_division_of_a_set():
    first, second = (screens(claim(who)) for who in team(best_worst_study(sets={"a": 9, "alone": 1}), 2))
    assert [len(each) for each in first] == [5, 4]
    assert sorted(first[0] + first[1]) == sorted(second[0] + second[1]) == [f"a {n}" for n in range(9)]
    assert first != second
    assert Task.objects.count() == 1


def test_the_order_on_screen_is_shuffled_for_each_assignment():
    shown = [screens(claim(who))[0] for who in team(best_worst_study(answers_wanted=6), 6)]
    assert len({frozenset(each) for each in shown}) == 1 < len({tuple(each) for each in shown})


def test_balanced_tuples_never_mix_sets():
    best_worst_study(sets={"a": 9, "b": 6, "c": 3, "d": 1}, method="balanced")
    assert all(
        len({place.candidate.set_id for place in each.places.all()}) == 1 for each in Tuple.objects.all()
    )
    assert Place.objects.values("candidate").distinct().count() == 18


def test_items_added_while_running_are_mixed_with_earlier_ones_and_seen_as_often():
    study = best_worst_study(20)
    load_rows(study, [["item"], *([f"new {n}"] for n in range(4))])
    added = [
        [place.candidate.text[:3] for place in each.places.all()]
        for each in Tuple.objects.order_by("id")[40:]
    ]
    assert all(set(texts) == {"new", "wor"} for texts in added)
    assert {each.places.count() for each in Candidate.objects.filter(text__startswith="new")} == {8}


def test_a_started_set_takes_no_new_candidates_and_an_untouched_one_does():
    study = best_worst_study(sets={"a": 3, "b": 8})
    who = member(study)
    answer_task(who)
    with pytest.raises(UserError, match="started on the set 'a'"):
        load_rows(study, [["set", "item"], ["b", "late"], ["a", "late"]])
    assert Candidate.objects.count() == 11
    load_rows(study, [["set", "item"], ["b", "late"]])
    assert [len(each) for each in screens(claim(who))] == [5, 4]


def test_a_set_too_large_to_partition_stops_the_launch():
    with pytest.raises(UserError, match=r"401 items.*at most 400"):
        best_worst_study(sets={"big": 401})


def test_text_stays_as_given():
    texts = ["NA", "null", "false", "007", "=1+1", "<b>", "😀 é", " two\r\nlines "]
    study = best_worst_study(sets={"NA": texts})
    assert sorted(screens(claim(member(study)))[0]) == sorted(texts)


def test_a_file_that_has_grown_adds_only_its_new_judgments():
    study = best_worst_study(0, launch=False)
    rows = [["annotator", *WIDE], ["p", "a", "b", "c", "a", "b"], ["p", "a", "b", "c", "a", "b"]]
    assert "2 judgments" in load_rows(study, rows)
    assert "0 judgments" in load_rows(study, rows)
    assert "1 judgment" in load_rows(study, [*rows, ["q", "a", "b", "c", "a", "b"]])


def test_equal_judgments_in_different_files_without_annotators_all_count():
    study = best_worst_study(0, launch=False)
    for last in ("b", "c", "c"):
        load_rows(study, [WIDE, ["a", "b", "c", "a", "b"], ["a", "b", "c", "a", last]])
    assert Judgment.objects.count() == 4


class Interrupted(Exception):
    pass


def interrupt(share):
    raise Interrupted


@pytest.mark.parametrize(
    ("rows", "model"),
    [
        ([["item"], *([f"word {n}"] for n in range(25))], Candidate),
        ([WIDE, *(["a", "b", f"word {n}", "a", "b"] for n in range(25))], Judgment),
    ],
)
def test_repeating_an_interrupted_load_completes_it(tmp_path, monkeypatch, rows, model):
    monkeypatch.setattr(stored_candidates, "CANDIDATES_A_TRANSACTION", 10)
    monkeypatch.setattr(stored_judgments, "JUDGMENTS_A_TRANSACTION", 10)
    study, path = best_worst_study(0, launch=False), write_csv(tmp_path / "rows.csv", rows)
    with pytest.raises(Interrupted):
        loading.read_file(study, path, ReadOptions()).store(interrupt)
    assert model.objects.count() == 10
    load(study, path)
    assert model.objects.count() == 25


def test_an_interrupted_launch_ends_with_the_same_tuples(monkeypatch):
    monkeypatch.setattr(rounds, "TUPLES_A_TRANSACTION", 10)
    whole, cut = best_worst_study(name="whole"), best_worst_study(name="cut", launch=False)
    job = lifecycle.launch(cut, actor=None)
    with pytest.raises(Interrupted):
        cut.study_type.make_tasks(cut, interrupt)
    jobs.wait_for(job)
    places = Place.objects.order_by("tuple", "position").values_list("candidate__text", flat=True)
    assert list(places.filter(tuple__set__study=cut)) == list(places.filter(tuple__set__study=whole))


def test_balkans_candidates_are_each_seen_once_by_each_of_three_simulated_annotators(shared_data):
    study = best_worst_study(0, launch=False)
    load(study, shared_data("balkans/scored.csv"))
    jobs.wait_for(lifecycle.launch(study, actor=None))
    jobs.wait_for(simulation.simulate(study))
    looks = Counter(Place.objects.values_list("candidate", "tuple__judgments__answer__assignment__member"))
    # The 19 sets of one candidate are not asked about.
    assert (len(looks), set(looks.values())) == (3 * (5214 - 19), {1})
    assert len({who for _, who in looks}) == 3


def test_excluded_loaded_judgments_are_not_offered_as_work():
    study = best_worst_study(4, answers_wanted=1)
    load_rows(study, [["annotator", *WIDE], ["p", "word 0", "word 1", "word 2", "word 0", "word 1"]])
    jobs.wait_for(exclusions.exclude_member(study.members.get(label="p"), "Careless", actor=None))
    who = member(study)
    answer_task(who)
    assert claim(who) is Idle.NO_WORK
    assert stage_progress(study.stages.get()).tasks == 1


def test_a_study_refuses_its_own_export(tmp_path):
    study = best_worst_study(6)
    answer_task(member(study))
    export_study(study, tmp_path)
    with pytest.raises(UserError, match="count twice"):
        load(study, tmp_path / "judgments.jsonl")


def test_a_discarded_rehearsal_leaves_sets_open_and_slots_as_wanted():
    study = best_worst_study(sets={"a": 3, "b": 3}, answers_wanted=4)
    jobs.wait_for(simulation.simulate(study))
    study.study_type.configure(study, {"answers_wanted": 2})
    simulation.discard_simulated(study, actor=None)
    run_jobs(study)
    load_rows(study, [["set", "item"], ["a", "late"]])
    assert stage_progress(study.stages.get()).answers_wanted == 4


def test_rewording_after_people_have_answered_is_disclosed(tmp_path):
    study = best_worst_study(6)
    study.study_type.configure(study, {"best_label": "Longest"})
    assert not study.stages.get().reworded
    answer_task(member(study))
    study.study_type.configure(study, {"best_label": "Shortest"})
    export_study(study, tmp_path)
    assert "edited during collection" in (tmp_path / "datasheet.md").read_text()
    with pytest.raises(UserError, match="can no longer change"):
        study.study_type.configure(study, {"tuple_size": 3})
