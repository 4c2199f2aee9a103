"""The Best-Worst task: pick the best and the worst of a tuple."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from django import forms
from django.db.models import Count, Q
from django.utils.translation import gettext as _

from annotation.bestworst import picks, simulated
from annotation.bestworst.criteria import WORDING, criteria_of
from annotation.bestworst.design import plans
from annotation.bestworst.display import BY_ITEM, display, renumbered
from annotation.bestworst.examples import TupleForm, contents_of
from annotation.bestworst.models import Candidate, CandidateSet, Design, Judgment, Place
from annotation.bestworst.tuples import ROW_FIELDS, Row, add_tuples, context_of, design_at, divide, screen_of
from tasks.db import sql
from tasks.models import Answer, Assignment, Member, Stage, Task
from tasks.seams import Example, Json


class JudgeTuple:
    name = "best-worst"
    script = "bestworst/judge.js"
    stylesheet = "bestworst/judge.css"
    checkable = True

    def show(self, task: Task, screen: int, viewer: Member | None) -> Json:
        found = screen_of(task, screen, viewer)
        return shown_screen(found.design, found.shown, found.has_context)

    def sample(self, stage: Stage, number: int) -> Json | None:
        remaining = Count("candidates", filter=Q(candidates__withdrawn=False))
        sets = CandidateSet.objects.filter(study=stage.study).annotate(n=remaining).filter(n__gt=1)
        if not (first_sets := list(sets.order_by("id")[:50])):
            return None
        chosen = first_sets[number % len(first_sets)]
        planned = plans.plan(stage.design, plans.sizes_of(CandidateSet.objects.filter(id=chosen.id)))
        candidates = chosen.candidates.filter(withdrawn=False).order_by("id")[: plans.LARGEST_PARTITIONED_SET]
        rows, rng = [Row(*row) for row in candidates.values_list(*ROW_FIELDS)], Random(number)
        if planned.method == Design.Method.PARTITION:
            rows = divide(rows, planned.tuple_size, rng)[0]
        else:
            rows = rng.sample(rows, min(len(rows), planned.tuple_size))
        return shown_screen(stage.design, rows, bool(chosen.context or chosen.context_media))

    def questions_asked(self, stage: Stage) -> list[str]:
        return [each.question for each in criteria_of(stage.design)]

    def validate(self, shown: Json, given: Json) -> Json:
        return picks.validated(shown, given)

    def grade(self, shown: Json, value: Json, key: Json) -> bool:
        return value == key

    def store(self, answer: Answer, value: Json) -> None:
        found = screen_of(answer.assignment.task, answer.screen, answer.assignment.member)
        tuple_id = (
            found.tuple_id
            or add_tuples([found.rows[0].set_id], [[row.candidate_id for row in found.rows]])[0]
        )
        order = "".join(map(str, found.order))
        for criterion, part in enumerate(picks.parts(value)):
            ends = [found.order[part[end]] if end in part else None for end in picks.ENDS]
            sql.rows(
                'INSERT INTO bestworst_judgment (answer_id, criterion, tuple_id, best, worst, "order") '
                "VALUES (%s, %s, %s, %s, %s, %s)",
                *(answer.id, criterion, tuple_id, *ends, order),
            )

    def recall(self, answer: Answer) -> Json:
        return picks.whole([picks.as_given(each) for each in answer.judgments.order_by("criterion")])

    def review(self, answers: Sequence[Answer]) -> list[tuple[Json, Json]]:
        if not answers:
            return []
        design = design_at(answers[0].assignment.task.stage)
        names = [each.name for each in criteria_of(design)]
        rows = list(
            Judgment.objects.filter(answer__in=answers)
            .select_related("tuple__set")
            .defer("tuple__set__context")
        )
        places = Place.objects.filter(tuple__in={each.tuple_id for each in rows})
        texts = {row[:2]: row[2] for row in places.values_list("tuple_id", "position", "candidate__text")}
        judgments: dict[int, list[Judgment]] = defaultdict(list)
        for each in rows:
            judgments[each.answer_id].append(each)

        def reviewed(own: list[Judgment]) -> tuple[Json, Json]:
            first = own[0]
            items = [texts[first.tuple_id, int(position)] for position in first.order]
            about = {"set": first.tuple.set.name or None, "items": items}
            given = {
                each.criterion: picks.as_given(each, design.ties or not each.fingerprint) for each in own
            }
            # A loaded answer may lack some criteria.
            value = picks.whole([given.get(number) for number in range(len(names))])
            return about | ({"criteria": names} if len(names) > 1 else {}), value

        # An answer has no judgment if its author was erased while this was being read.
        return [reviewed(judgments[each.id]) if each.id in judgments else ({}, {}) for each in answers]

    def simulate(self, assignment: Assignment, screen: int, rng: Random) -> Json:
        found = screen_of(assignment.task, screen, assignment.member)
        annotator = assignment.member.number if assignment.member else 0
        return simulated.answer(found, assignment.task.stage.study.seed, annotator, rng)

    def example_form(self, data: Json | None) -> forms.Form:
        return TupleForm(data)

    def example(self, stage: Stage, source: Json) -> Json:
        design = stage.design
        contents = display(design, *contents_of(stage.study_id, source))
        return _asked(design) | {"context": source.get("context", "")} | contents

    def shuffle(self, shown: Json, key: Json, rng: Random) -> tuple[Json, Json]:
        order = rng.sample(range(len(shown["items"])), len(shown["items"]))
        moved = {name: [shown[name][row] for row in order] for name in BY_ITEM if name in shown}
        return renumbered(shown | moved), picks.reordered(key, order)

    def stock_examples(self, stage: Stage) -> list[Example]:
        """None, since what is best depends on the study's own question."""
        return []

    def caption(self, task: Task) -> str:
        candidates = Candidate.objects.filter(places__tuple__task=task).order_by("places__position")
        texts = candidates.values_list("text", flat=True) or Candidate.objects.filter(
            set__task=task, withdrawn=False
        ).values_list("text", flat=True)
        return " · ".join(text[:80] for text in texts[:8]) or "Loaded judgments"


def _asked(design: Design) -> Json:
    asked: Json = {name: getattr(design, name) for name in WORDING}
    if design.has_more_criteria:
        asked["criteria"] = [
            {name: getattr(each, name) for name in ("name", *WORDING)} for each in criteria_of(design)
        ]
    if design.ties:
        asked["ties"] = True
    return asked


def shown_screen(design: Design, rows: list[Row], has_context: bool) -> Json:
    pairs = {frozenset([row.concept1, row.concept2]) for row in rows}
    concepts = sorted(concept for concept in pairs.pop() if concept) if len(pairs) == 1 else []
    about = "".join(concepts)
    if len(concepts) == 2:
        about = _("%(one)s and %(other)s") % {"one": concepts[0], "other": concepts[1]}
    context = context_of(rows[0].set_id) if has_context else ("", "")
    contents = display(design, [row.text for row in rows], [row.media for row in rows], *context)
    return _asked(design) | {"context": about} | contents
