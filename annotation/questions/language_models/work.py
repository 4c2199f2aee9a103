"""Putting a study's items to a language model, one in each call."""

from collections.abc import Sequence
from random import Random

from django.db.models import Count

from annotation.questions import making
from annotation.questions.language_models import prompts, replies, stored
from annotation.questions.models import About, Item
from annotation.questions.sample import draw
from annotation.questions.screens import MEDIA_KINDS, about, asks_on, layout_of, screen, texts_on
from annotation.questions.setup.asked import changed_meaning
from tasks.asking import CHOICES, SPANS, Ask
from tasks.errors import UserError
from tasks.language_models.replies import json_object
from tasks.models import LanguageModel, ModelReply, Study
from tasks.models.queue import counted_answer
from tasks.seams import Json, Question


def _media_shown(study: Study) -> str:
    if field := study.shown_fields.filter(kind__in=MEDIA_KINDS).first():
        return (
            f"People are shown the {field.kind}s of the column “{field.column}”, and a model is sent only text, so "
            "it would not have the same task. You can load labels that a model gave elsewhere."
        )
    return ""


class ItemsForModels:
    """A unit is an item's id in the database, so it needs no task and outlasts corrections."""

    noun = "item"

    def obstacle(self, study: Study) -> str:
        return _media_shown(study) or " ".join(making.obstacles(study))

    def default_prompt(self, study: Study) -> str:
        return making.answer_stage(study).instructions

    def units(self, study: Study) -> Sequence[str]:
        """In the order of people's work, which is random, so that a small cap reaches what they answer next."""
        ids = draw.by_lot(study)
        abouts = About.objects.filter(counted_answer("answer__"), item__study=study)
        answers = dict(abouts.values_list("item").annotate(Count("answer")))
        # The alternative annotator test needs items that two people have answered.
        return [str(each) for each in sorted(ids, key=lambda each: -min(answers.get(each, 0), 2))]

    def question(self, study: Study, model: LanguageModel, unit: str) -> Question:
        item = (
            study.question_items.filter(id=int(unit), withdrawn=False).first() if unit.isdecimal() else None
        )
        layout = layout_of(study.id)
        if item is None:
            raise UserError("That item is no longer asked about.")
        if not (layout.asks and layout.fields) or _media_shown(study):
            raise UserError(self.obstacle(study))
        shown = prompts.shuffled(screen(study, layout, item.cells), Random(f"{study.seed}/{model.id}/{unit}"))
        return Question(prompts.as_text(shown), shown | {"question_ids": list(layout.asks)})

    def read(self, question: Question, text: str) -> Json:
        return replies.answer_in(question.shown, json_object(text))

    def store(self, reply: ModelReply, question: Question, value: Json) -> None:
        study, shown = reply.model.study, question.shown
        study.lock()
        item, today = Item.objects.get(id=int(reply.unit)), study.asked_questions.in_bulk()
        rows = []
        for question_id, ask in zip(shown["question_ids"], asks_on(shown), strict=True):
            own = list(stored.rows_of(ask, value["answers"][ask.name], texts_on(shown), as_shown=True))
            if question_id not in today or not _still_fits(
                ask, today[question_id].ask, [row[0] for row in own]
            ):
                raise UserError(f"The question “{ask.name}” was changed while the model was answering it.")
            if ask.kind == CHOICES and len(own) > 1:
                own.sort(key=lambda row: today[question_id].options.index(row[0]))
            rows += [(reply.id, item.id, question_id, *row) for row in own]
        stored.add(rows)
        if any(ask.kind == SPANS for ask in asks_on(shown)):
            stored.mark_outdated(item)

    def review(self, replies: Sequence[ModelReply]) -> list[tuple[Json, Json]]:
        if not replies:
            return []
        study = replies[0].model.study
        columns, items = (
            layout_of(study.id).fields,
            Item.objects.in_bulk([int(each.unit) for each in replies]),
        )
        given = stored.recalled([each.id for each in replies], study.asked_questions.all())
        return [
            (about(items[int(each.unit)], columns), {} if each.problem else {"answers": given[each.id]})
            for each in replies
        ]


def _still_fits(shown: Ask, today: Ask, labels: Sequence[str]) -> bool:
    return not changed_meaning(shown, today) and all(label in today.options for label in labels if label)
