"""Several criteria on one screen, and "No difference"."""

import re
from random import Random

import pytest
from playwright.sync_api import expect

from annotation.bestworst.criteria import criteria_of
from annotation.bestworst.design.plans import design_of
from annotation.bestworst.models import Candidate, CandidateSet, Judgment, Output
from annotation.bestworst.wording import answered_under, wording_facts
from tasks import history, jobs
from tasks.entry import questions
from tasks.errors import UserError
from tasks.form_values import valid
from tasks.models import Answer
from tasks.seams import Example
from tasks.setup import applying, copying, file
from tasks.studies import lifecycle, simulation
from tests.browser.steps import send_form
from tests.helpers import Colleague, answer_task, best_worst_study, load_rows, member

pytestmark = pytest.mark.django_db
THREE = {
    "criterion": "Fluency",
    "criterion_2": "Accuracy",
    "question_2": "Which is most accurate?",
    "best_label_2": "Right",
    "worst_label_2": "Wrong",
    "criterion_3": "Style",
    "ties": "true",
}
PICKS = {"criteria": [{"best": 0, "worst": 1}, {"tie": True}, {"best": 3, "worst": 0}]}


def configure(study, **changes):
    study.refresh_from_db()
    study.study_type.configure(study, changes)


def names(study):
    return [each.name for each in criteria_of(design_of(study))]


def three(*, launch=True, **options):
    study = best_worst_study(launch=False, **options)
    configure(study, **THREE)
    if launch:
        jobs.wait_for(lifecycle.launch(study, actor=None))
    return study


def add_check(study, key=PICKS, **written):
    stage = study.stages.get()
    source = valid(stage.task_kind.example_form({"items": "a\nb\nc\nd"} | written))
    return questions.save(stage, Example(source, key, ""), check=True)


@pytest.mark.postgres
@pytest.mark.parametrize("options", [{}, {"sets": {"s": 4}}])
def test_a_screen_is_judged_on_every_criterion_and_can_be_corrected(options):
    study = three(**options)
    CandidateSet.objects.update(context="The source")
    who = Colleague(study)
    screen = who.ask()["screen"]
    shown, place = screen["shown"], {"assignment": screen["assignment"], "screen": 0}
    assert shown["criteria"][1] == {
        "name": "Accuracy",
        "question": "Which is most accurate?",
        "best_label": "Right",
        "worst_label": "Wrong",
    }
    assert (shown["ties"], shown["source"], shown["criteria"][2]["best_label"]) == (
        True,
        "The source",
        "Best",
    )
    for given, problem in [
        ({"best": 0, "worst": 1}, "each of these: Fluency, Accuracy, Style"),
        ({"criteria": PICKS["criteria"][:2]}, "each of these"),
        ({"criteria": [{"tie": True}, None, {"tie": True}]}, "Accuracy: Choose one row as “Right”"),
        ({"criteria": [{"tie": True, "best": 0}] * 3}, "not both"),
    ]:
        assert problem in who.post("answer", **place, answer=given).json()["error"]
    for _ in range(2):
        assert "ignored" not in who.ask("answer", **place, answer=PICKS)
    answer, kind = Answer.objects.get(), study.stages.get().task_kind
    texts = dict(answer.judgments.first().tuple.places.values_list("position", "candidate__text"))
    stored = [
        (texts.get(each.best), texts.get(each.worst)) for each in answer.judgments.order_by("criterion")
    ]
    items = shown["items"]
    assert stored == [(items[0], items[1]), (None, None), (items[3], items[0])]
    [(about, value)] = kind.review([answer])
    assert (about["items"], about["criteria"], value) == (items, ["Fluency", "Accuracy", "Style"], PICKS)

    better = {"criteria": PICKS["criteria"][::-1]}
    who.ask("answer", replaces=answer.id, answer=better)
    assert (kind.recall(Answer.objects.counted().get()), kind.recall(answer)) == (better, PICKS)


def test_a_tie_is_taken_only_where_it_is_allowed():
    study = best_worst_study()
    who = member(study)
    with pytest.raises(UserError, match="Choose one row"):
        answer_task(who, {"tie": True})
    configure(study, ties="true")
    answer_task(who, {"tie": True})
    assert list(Judgment.objects.values_list("criterion", "best", "worst")) == [(0, None, None)]


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"criterion": ""}, "each needs a name"),
        ({"question_4": "And?"}, "Name of criterion 4: With several"),
        ({"criterion_3": "accuracy"}, "Two criteria have this name"),
        ({"worst_label_2": "Right"}, "different names"),
        ({"method": "adaptive"}, "only one criterion"),
        ({"criterion_9": "More"}, "no setting"),
    ],
)
def test_criteria_that_make_no_sense_are_refused(changes, problem):
    study = three(launch=False)
    with pytest.raises(UserError, match=problem):
        configure(study, **changes)
    assert names(study) == ["Fluency", "Accuracy", "Style"]


def test_keys_follow_a_removed_criterion_and_are_never_guessed():
    study = three(launch=False)
    add_check(study)
    with pytest.raises(UserError, match="no right answer for a new criterion"):
        configure(study, criterion_4="Length")
    with pytest.raises(UserError, match="Change that question first"):
        configure(study, ties="false")
    configure(study, criterion_2="", ties="false")
    assert names(study) == ["Fluency", "Style"]
    [check] = questions.current(study.stages.get(), checks=True)
    assert check.key == {"criteria": PICKS["criteria"][::2]}


def test_loaded_judgments_never_pass_to_another_criterion():
    study = best_worst_study(0, launch=False)
    configure(study, **THREE)
    header = ["Item1", "Item2", "BestItem", "WorstItem", "criterion"]
    load_rows(study, [header, ["a", "b", "a", "b", "Accuracy"]])
    with pytest.raises(UserError, match="“Accuracy” has loaded judgments"):
        configure(study, criterion_2=None)
    configure(study, criterion_3=None)
    [(_, value)] = study.stages.get().task_kind.review(list(Answer.objects.all()))
    assert value == {"criteria": [None, {"best": 0, "worst": 1}]}


def test_a_check_with_a_source_and_long_items_keeps_its_key_when_shuffled():
    study = three(launch=False)
    configure(study, markdown="true")
    check = add_check(study, items="**a**\r\n\r\nmore\r\n%%%\r\nb\r\n%%%\r\nc\r\n%%%\r\nd", source="Why?")
    stage = study.stages.get()
    shown, key = stage.task_kind.shuffle(stage.task_kind.example(stage, check.source), check.key, Random(3))
    first, tie, last = key["criteria"]
    assert first["best"] and shown["items"][first["best"]] == "**a**\n\nmore"
    assert "<strong>a</strong>" in shown["items_html"][first["best"]]
    assert (tie, shown["items"][last["best"]], shown["source"]) == ({"tie": True}, "d", "Why?")


def test_a_set_up_file_and_a_copy_keep_the_criteria():
    study = three(launch=False)
    add_check(study)
    text = file.text_of(study)
    assert 'criterion_3 = "Style"' in text and "criterion_4" not in text
    made, warnings = applying.create_from(file.parse(text), "New", actor=None)
    assert (file.text_of(made), warnings) == (text, [])
    assert file.text_of(copying.copy(study, "Copy", actor=None).study) == text
    plain = file.text_of(best_worst_study(name="plain", launch=False))
    questions.remove(questions.current(made.stages.get(), checks=True).get())
    applying.apply(made, file.parse(plain), actor=None)
    assert file.text_of(made) == plain


def test_after_launch_criteria_can_only_be_reworded_and_the_datasheet_tells():
    study = three()
    for changes in ({"criterion_4": "Length"}, {"criterion_3": None}):
        with pytest.raises(UserError, match="not added or removed"):
            configure(study, **changes)
    with pytest.raises(UserError, match="cannot swap"):
        configure(study, criterion_2="Style", criterion_3="Accuracy")
    who = member(study)
    for _ in range(2):
        answer_task(who, PICKS)
    with history.warnings() as warnings:
        configure(study, best_label_2="Wrong", worst_label_2="Right", ties="false", criterion_3="Tone")
    assert warnings[0].startswith("Accuracy: The labels change") and "swaps the ends" in warnings[0]
    answer_task(who, {"criteria": [{"best": 0, "worst": 1}] * 3})

    assert (answered_under(study, 1).best_label, answered_under(study, 2).name) == ("Right", "Tone")
    facts = wording_facts(study)
    assert [each["answers"] for each in facts["criteria"][1]["labels"]] == [2, 1]
    assert "For “Accuracy” the prompt was “Which is most accurate?”" in facts["shown"]
    assert facts["shown"].endswith("They could answer “No difference” instead on 2 screens.")
    assert [warning.split(":")[0] for warning in facts["warnings"]] == ["Accuracy"]


def test_simulated_annotators_prefer_some_systems_and_differ_by_criterion():
    study = three(sets={f"s{number}": 4 for number in range(30)}, answers_wanted=1)
    Output.objects.bulk_create(
        Output(candidate=each, system=f"maker{each.text[-1]}") for each in Candidate.objects.all()
    )
    assert "maker" not in Colleague(study).post("next").text
    jobs.wait_for(simulation.simulate(study))
    systems = {
        row[:2]: row[2]
        for row in Output.objects.values_list(
            "candidate__places__tuple", "candidate__places__position", "system"
        )
    }
    best = [
        [systems.get((each.tuple_id, each.best)) for each in Judgment.objects.filter(criterion=number)]
        for number in range(3)
    ]
    counts = [[picks.count(f"maker{system}") for system in range(4)] for picks in best]
    assert all(max(each) - min(each) >= 10 for each in counts) and counts[0] != counts[1] != counts[2]


@pytest.mark.django_db(transaction=True)
def test_a_manager_adds_and_removes_criteria_on_the_design_page(page_of):
    study = best_worst_study(launch=False)
    page = page_of(member(study, "boss", "manager"))
    page.goto("/studies/words/design/")
    address, name = page.url, page.get_by_role("textbox", name="Name")
    assert name.count() == 0
    for _ in range(2):
        page.get_by_role("button", name="Add a criterion").click()
    name.nth(0).fill("Fluency")
    name.nth(1).fill("Accuracy")
    page.get_by_label("Top of the scale").nth(2).fill("Stylish")
    page.get_by_label("Allow “No difference”").check()
    send_form(page, "Save")
    expect(name.nth(2)).to_have_accessible_description(re.compile("With several criteria, each needs a name"))
    expect(page.locator("#work")).to_contain_text("Name of criterion 3: With several criteria")
    name.nth(2).fill("Style")
    send_form(page, "Save")
    expect(page.get_by_text("The design is saved.")).to_be_visible()
    assert names(study) == ["Fluency", "Accuracy", "Style"] and design_of(study).ties

    page.goto(address)
    page.get_by_role("button", name="Remove criterion 1").click()
    send_form(page, "Save")
    expect(page.get_by_text("The design is saved.")).to_be_visible()
    left = [(each.name, each.best_label) for each in criteria_of(design_of(study))]
    assert left == [("Accuracy", "Best"), ("Style", "Stylish")]
