"""Putting a study's tuples to a language model, and keeping its picks."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from annotation.bestworst import picks
from annotation.bestworst.criteria import criteria_of
from annotation.bestworst.design import plans
from annotation.bestworst.kind import shown_screen
from annotation.bestworst.language_models import prompts, units
from annotation.bestworst.models import Candidate, ModelJudgment, ModelPlace
from annotation.bestworst.tuples import ROW_FIELDS, Row
from tasks.errors import UserError
from tasks.language_models.replies import json_object
from tasks.models import LanguageModel, ModelReply, Study
from tasks.seams import Json
from tasks.seams.model_work import Question


class TupleWork:
    noun = "tuple"

    def obstacle(self, study: Study) -> str:
        remaining = Candidate.objects.filter(set__study=study, withdrawn=False)
        if not remaining.exists():
            return "The study has no items. Load some first."
        if remaining.exclude(media="", set__context_media="").exists():
            return (
                "The study shows images or sounds, and a model is sent only text, so it could not judge what "
                "people do. Judgments that a model gave elsewhere can still be loaded."
            )
        if study.state == Study.State.DRAFT and not units.judged(study).exists():
            return (
                "A model is asked the same tuples as people, and there are none yet. Launch the study, which "
                "designs them and recruits nobody, or load people's judgments."
            )
        return ""

    def default_prompt(self, study: Study) -> str:
        """The question and its labels come with each tuple, as they do on the screen."""
        return study.stages.get().instructions.strip()

    def units(self, study: Study) -> Sequence[str]:
        return units.units(study)

    def question(self, study: Study, model: LanguageModel, unit: str) -> Question:
        ids = _shuffled(study, model.id, unit)
        remaining = Candidate.objects.filter(id__in=ids, set__study=study, withdrawn=False)
        found = {row[0]: Row(*row) for row in remaining.values_list(*ROW_FIELDS)}
        if len(found) < len(ids):
            raise UserError("An item of this tuple has been withdrawn.")
        rows = [found[id] for id in ids]
        shown = shown_screen(plans.design_of(study), rows, has_context=True)
        if "items_media" in shown or "source_media" in shown:
            raise UserError("This tuple has an image or a sound.")
        systems = units.systems_in(unit)
        places = [[row.candidate_id, systems.get(row.candidate_id, [])] for row in rows]
        return Question(prompts.as_text(shown), shown | {"places": places})

    def read(self, question: Question, text: str) -> Json:
        return prompts.as_picks(question.shown, json_object(text))

    def store(self, reply: ModelReply, question: Question, value: Json) -> None:
        ModelPlace.objects.bulk_create(
            ModelPlace(reply=reply, position=position, system=system, candidate_id=candidate)
            for position, (candidate, systems) in enumerate(question.shown["places"])
            for system in systems or [""]
        )
        ModelJudgment.objects.bulk_create(
            ModelJudgment(reply=reply, criterion=number, best=part.get("best"), worst=part.get("worst"))
            for number, part in enumerate(picks.parts(value))
        )

    def review(self, replies: Sequence[ModelReply]) -> list[tuple[Json, Json]]:
        if not replies:
            return []
        study = replies[0].model.study
        names = [each.name for each in criteria_of(plans.design_of(study))]
        shown, given = defaultdict[int, dict[int, int]](dict), defaultdict(list)
        for place in ModelPlace.objects.filter(reply__in=replies).order_by("position"):
            shown[place.reply_id][place.position] = place.candidate_id
        for judgment in ModelJudgment.objects.filter(reply__in=replies).order_by("criterion"):
            given[judgment.reply_id].append(judgment)
        ids = {
            each.id: _shuffled(study, each.model_id, each.unit)
            if each.problem
            else list(shown[each.id].values())
            for each in replies
        }
        stored = Candidate.objects.filter(id__in={id for own in ids.values() for id in own})
        known = {row[0]: row[1:] for row in stored.values_list("id", "text", "set__name")}
        found: list[tuple[Json, Json]] = []
        for reply in replies:
            rows = [known[id] for id in ids[reply.id] if id in known]
            texts = [text for text, _ in rows]
            about = ({"set": rows[0][1]} if rows and rows[0][1] else {}) | {"items": texts}
            value = {names[each.criterion]: _in_words(each, texts) for each in given[reply.id]}
            found.append((about, value if len(names) > 1 else value.get(names[0], {})))
        return found


def _shuffled(study: Study, model_id: int, unit: str) -> list[int]:
    ids = units.candidates_in(unit)
    return Random(f"{study.seed}/{model_id}/{unit}").sample(ids, len(ids))


def _in_words(judgment: ModelJudgment, texts: Sequence[str]) -> Json:
    ends = {"best": judgment.best, "worst": judgment.worst}
    return {end: texts[place] for end, place in ends.items() if place is not None} or {"tie": True}
