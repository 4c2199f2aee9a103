"""The task of a questions study: answer every question about one item."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from django import forms

from annotation.questions import values
from annotation.questions.examples import ItemForm
from annotation.questions.grading import is_right
from annotation.questions.models import About, Item, Question
from annotation.questions.screens import Layout, about, asks_on, layout_of, screen, texts_on
from tasks import asking
from tasks.db import sql
from tasks.models import Answer, Assignment, Member, Stage, Task
from tasks.seams import Example, Json

ITEMS_PREVIEWED = 200


@dataclass(frozen=True)
class Subject:
    """What a task is about, and what it asks."""

    item_id: int
    cells: dict[str, str]
    layout: Layout


class AnswerQuestions:
    name = "questions"
    script = "tasks/asking/main.js"
    stylesheet = "tasks/asking/asking.css"
    checkable = True

    def read_subject(self, task: Task) -> Subject:
        """A loaded answer's task is not its item's own, so there the answer says which item is meant."""
        found = sql.rows("SELECT id, cells FROM questions_item WHERE task_id = %s", task.id)
        layout = layout_of(task.stage.study_id)
        if found:
            return Subject(found[0][0], json.loads(found[0][1]), layout)
        item = Item.objects.filter(abouts__answer__assignment__task=task).first()
        return Subject(item.id, item.cells, layout) if item else Subject(0, {}, layout)

    def subject(self, task: Task) -> Subject:
        """It is kept on the task, since an answer is first checked against its screen and then stored."""
        if "_subject" not in vars(task):
            vars(task)["_subject"] = self.read_subject(task)
        return vars(task)["_subject"]

    def show(self, task: Task, screen: int, viewer: Member | None) -> Json:
        return _screen(task.stage, self.subject(task))

    def sample(self, stage: Stage, number: int) -> Json | None:
        layout = layout_of(stage.study_id)
        items = Item.objects.filter(study=stage.study_id, withdrawn=False).order_by("id")
        first = list(items.values_list("id", flat=True)[:ITEMS_PREVIEWED])
        if not (first and layout.asks):
            return None
        return screen(stage.study, layout, items.get(id=first[number % len(first)]).cells)

    def questions_asked(self, stage: Stage) -> list[str]:
        return [ask.prompt for ask in layout_of(stage.study_id).asks.values()]

    def validate(self, shown: Json, given: Json) -> Json:
        return asking.validate(asks_on(shown), given, texts_on(shown))

    def grade(self, shown: Json, value: Json, key: Json) -> bool:
        return is_right(asks_on(shown), texts_on(shown), value["answers"], key["answers"])

    def is_free_text(self, shown: Json) -> bool:
        return any(each["kind"] == asking.TEXT for each in shown["questions"])

    def store(self, answer: Answer, value: Json) -> None:
        subject = self.subject(answer.assignment.task)
        values.store(answer.id, subject.item_id, subject.layout.asks, value["answers"])

    def recall(self, answer: Answer) -> Json:
        asked = Question.objects.filter(id__in=self.subject(answer.assignment.task).layout.asks)
        return {"answers": values.recalled([answer.id], asked)[answer.id]}

    def review(self, answers: Sequence[Answer]) -> list[tuple[Json, Json]]:
        if not answers:
            return []
        study_id, ids = answers[0].assignment.task.stage.study_id, [each.id for each in answers]
        columns = layout_of(study_id).fields
        given = values.recalled(ids, Question.objects.filter(study=study_id))
        items = {
            each.answer_id: each.item for each in About.objects.filter(answer__in=ids).select_related("item")
        }

        # An answer has no item if its author was erased while this was being read.
        return [
            (about(items[each], columns), {"answers": given[each]}) if each in items else ({}, {})
            for each in ids
        ]

    def simulate(self, assignment: Assignment, screen: int, rng: Random) -> Json:
        task = assignment.task
        shown = self.show(task, screen, assignment.member)
        about = f"{task.stage.study.seed} {sorted(self.subject(task).cells.items())}"
        return asking.simulate(asks_on(shown), rng, texts_on(shown), about=about)

    def example_form(self, data: Json | None) -> forms.Form:
        return ItemForm(data, None, {})

    def example_form_of(self, stage: Stage, data: Json | None) -> forms.Form:
        return ItemForm(data, stage.study, layout_of(stage.study_id).fields)

    def example(self, stage: Stage, source: Json) -> Json:
        return screen(stage.study, layout_of(stage.study_id), source)

    def shuffle(self, shown: Json, key: Json, rng: Random) -> tuple[Json, Json]:
        return shown, key

    def stock_examples(self, stage: Stage) -> list[Example]:
        """None, since the questions are the study's own."""
        return []

    def caption(self, task: Task) -> str:
        if task.sizing == Task.Sizing.LOADED:
            return "Loaded answers"
        subject = self.subject(task)
        return " · ".join(
            filter(None, (subject.cells.get(column, "")[:80] for column in subject.layout.fields))
        )


def _screen(stage: Stage, subject: Subject) -> Json:
    return screen(stage.study, subject.layout, subject.cells)
