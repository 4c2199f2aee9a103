"""The wording, tests, rules and items under which counted answers were given, whatever the settings are today."""

from collections import defaultdict

from django.db.models import Count

from tasks import history
from tasks.entry import questions
from tasks.models import ItemChange, Response, Stage, Study
from tasks.quality import rules
from tasks.seams import Json
from tasks.text import plural

# Consent and questions are reported from their own tables, and the others bind no single answer.
NO_CONDITIONS = {
    *(history.BEGAN, "consent", "warning", "test_question", "check_question"),
    *("mode", "label_method", "method", "tuple_size", "tuple_count", "target"),
}
WORDING = ("instructions", "question", "labels")


def of_stage(stage: Stage) -> Json:
    timeline = history.Timeline(stage)
    settings = {
        change.name: (change.label, change.after)
        for change in timeline.changes
        if change.name not in NO_CONDITIONS
    } | {
        "instructions": ("Instructions", stage.instructions),
        "test": (questions.TEST, questions.rules_of(stage)),
        "check_rate": (questions.CHECK_RATE, stage.check_rate),
        "pausing": (rules.PAUSING, rules.as_recorded(stage.study)),
    }
    return {
        "answers_by_people": timeline.answers,
        "given_under": {
            name: {"label": label, "versions": timeline.versions(name, today, wording=name in WORDING)}
            for name, (label, today) in settings.items()
        },
        "tests_taken": _tests_taken(stage),
    }


def _tests_taken(stage: Stage) -> list[Json]:
    """Each set of questions that somebody finished. Keys stay out, so that the test can be used again."""
    asked = defaultdict(set)
    for attempt, question in Response.objects.filter(attempt__stage=stage).values_list("attempt", "question"):
        asked[attempt].add(question)
    tests: dict[tuple, dict[int, bool]] = defaultdict(dict)
    for each in stage.attempts.filter(waived=False).exclude(passed=None):
        tests[frozenset(asked[each.id]), each.needed][each.member_id] = bool(each.passed)
    if not tests:
        return []
    counted = history.answers_by_people(stage).counted()
    answers = dict(counted.values_list("assignment__member").annotate(n=Count("id")))
    written = list(stage.questions.filter(is_check=False))
    return [
        {
            "questions": [questions.words(each) for each in written if each.id in ids],
            "needed": needed,
            "passed": sum(results.values()),
            "failed": len(results) - sum(results.values()),
            "answers": sum(answers.get(member, 0) for member, passed in results.items() if passed),
        }
        for (ids, needed), results in tests.items()
    ]


def of_items(study: Study) -> Json:
    """Every correction, and the items that are withdrawn now. `answers` had been given by then."""
    corrected, withdrawn = [], {}
    for change in study.item_changes.all():
        told = {"item": change.item, "answers": change.answers, "at": change.at.isoformat(timespec="seconds")}
        if change.kind == ItemChange.Kind.CORRECTED:
            corrected.append(told | {"before": change.before, "after": change.after})
        elif change.kind == ItemChange.Kind.WITHDRAWN:
            withdrawn[change.item] = told | {"text": change.before}
        else:
            withdrawn.pop(change.item, None)
    return {"corrected_items": corrected, "withdrawn_items": list(withdrawn.values())}


def sentences(facts: Json, stages: list[Json]) -> list[str]:
    """For the methods paragraph."""
    said = [*_rewording(stages), *_partial_tests(stages)]
    changed = {
        setting["label"][0].lower() + setting["label"][1:]: None
        for stage in stages
        for name, setting in stage["given_under"].items()
        if name not in WORDING and sum(each["recorded"] for each in setting["versions"]) > 1
    }
    if changed:
        said.append(
            f"Some settings changed during collection ({'; '.join(changed)}), and the datasheet counts the "
            "answers under each value."
        )
    if seen := {each["item"] for each in facts["corrected_items"] if each["answers"]}:
        said.append(
            f"We corrected the text of {plural(len(seen), 'item')} after answers had been given, and kept those "
            "answers; the datasheet gives each text."
        )
    if withdrawn := len(facts["withdrawn_items"]):
        said.append(f"The datasheet lists the {plural(withdrawn, 'item')} that we withdrew.")
    return said


def _rewording(stages: list[Json]) -> list[str]:
    wordings = [
        setting["versions"]
        for stage in stages
        for name, setting in stage["given_under"].items()
        if name in WORDING
    ]
    edited = "The wording was edited during collection"
    if any(not each["recorded"] for versions in wordings for each in versions):
        return [f"{edited}, so earlier annotators saw another version, which was not recorded."]
    if any(len(versions) > 1 for versions in wordings):
        return [f"{edited}, so earlier annotators saw another version; the datasheet gives each."]
    if any(stage["reworded"] and stage["answers_by_people"] for stage in stages):
        return [f"{edited}, but each counted answer was given under the version that the datasheet gives."]
    return []


def _partial_tests(stages: list[Json]) -> list[str]:
    said = []
    for stage in stages:
        where = f" for “{stage['title']}”" if len(stages) > 1 else ""
        versions = stage["given_under"]["test"]["versions"]
        untested = sum(each["answers"] for each in versions if each["recorded"] and not each["value"])
        if stage["test"] and untested:
            said.append(
                f"The test{where} was not required for {untested:,} of the "
                f"{plural(stage['answers_by_people'], 'counted answer')} by people."
            )
        elif not stage["test"] and (answers := sum(test["answers"] for test in stage["tests_taken"])):
            passed = sum(test["passed"] for test in stage["tests_taken"])
            said.append(
                f"A qualification test{where}, since turned off, was passed by {plural(passed, 'annotator')}, "
                f"who gave {answers:,} of the {plural(stage['answers_by_people'], 'counted answer')} by people."
            )
    return said
