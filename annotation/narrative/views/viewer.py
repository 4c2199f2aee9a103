"""One narrative with all that was answered about it. A manager can exclude an answer here."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.narrative.corpus import QUESTIONS, UNNAMED, Abstract, Alignment, Narrative, Span
from annotation.narrative.phrases import Quality, extracts, labels, qualities
from annotation.narrative.results.study_corpus import named_corpus
from tasks.models import Assignment, Member, Role
from tasks.queue.exclusions import exclude_assignment
from tasks.seams import Json
from tasks.seams.items import title_of
from tasks.views.access import study_view
from tasks.views.actions import attempt

_TITLES = {question: question.replace("_", " ").capitalize() for question in QUESTIONS}


class Byline(str):
    """An annotator's name in the corpus, which also knows how to show them and which answer it signs."""

    shown: str
    assignment: int


@study_view(Role.MANAGER, Role.RESEARCHER, study_type="narrative")
def page(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    """`number` is the narrative's id in the database."""
    ids = member.study.narratives.filter(withdrawn=False).order_by("id").values_list("id", flat=True)
    stored = get_object_or_404(member.study.narratives, id=number)
    excluding = _chosen_answer(request, member, number)
    if excluding and request.method == "POST":

        def exclude() -> str:
            exclude_assignment(excluding, request.POST.get("reason", ""), actor=member.person)
            return "The answer is excluded. You can undo that under People."

        attempt(request, exclude)
        return redirect(request.path)
    narrative, simulated = _read(member, number)
    context = {
        "member": member,
        "narrative": narrative,
        "stored": stored,
        "title": title_of(stored.key, stored.text),
        "simulated": simulated,
        "excluding": excluding,
        "previous": ids.filter(id__lt=number).last(),
        "next": ids.filter(id__gt=number).first(),
        "story": _numbered(narrative),
        "pairs": _pairs(narrative),
        "abstracts": [_abstract(narrative, abstract) for abstract in narrative.abstracts],
    }
    return render(request, "narrative/viewer.html", context)


def _chosen_answer(request: HttpRequest, member: Member, number: int) -> Assignment | None:
    """An answer that no longer counts is not found, so a second click excludes nothing twice."""
    chosen = (request.POST if request.method == "POST" else request.GET).get("exclude")
    if chosen is None:
        return None
    if member.role != Role.MANAGER:
        raise PermissionDenied
    if not re.fullmatch("[0-9]{1,18}", chosen):
        raise Http404
    return Assignment.objects.counted().filter(id=chosen, task__subject__narrative=number).first()


def _read(viewer: Member, number: int) -> tuple[Narrative, bool]:
    """The narrative, and whether any answer is simulated. Researchers see pseudonyms, as in an export."""
    members = {member.id: member for member in viewer.study.members.select_related("person")}
    seen: set[Member] = set()

    def sign(member_id: int | None, assignment: int, suffix: str) -> Byline:
        byline = Byline(f"{member_id}{suffix}")
        byline.shown, byline.assignment = UNNAMED, assignment
        if member_id in members:
            seen.add(member := members[member_id])
            byline.shown = member.name if viewer.role == Role.MANAGER else member.pseudonym
        return byline

    [narrative] = named_corpus(viewer.study, [number], sign)
    return narrative, any(member.simulated for member in seen)


def _numbered(narrative: Narrative) -> list[tuple[int, str]]:
    """The whole text, cut where each sentence starts. What comes before the first has the number 0."""
    cuts = [0, *(start for start, _ in narrative.sentences), len(narrative.text)]
    return [(number, narrative.text[start:end]) for number, (start, end) in enumerate(pairwise(cuts))]


def _pairs(narrative: Narrative) -> list[Json]:
    numbers = {abstract.annotator: number for number, abstract in enumerate(narrative.abstracts, 1)}
    compared = defaultdict(list)
    for comparison in narrative.comparisons:
        compared[tuple(numbers[name] for name in comparison.abstracts)].append(comparison)
    pairs = []
    for (first, second), given in compared.items():
        extra: dict[str | None, str] = {
            "first": f"; {first} says more",
            "second": f"; {second} says more",
            "both": "; each adds something",
        }
        answers = [
            (
                each.annotator,
                f"same event{extra.get(each.extra, '')}" if each.same_event else "different events",
            )
            for each in given
        ]
        agree = 2 * sum(each.same_event for each in given) > len(given)
        pairs.append({"first": first, "second": second, "agree": agree, "answers": answers})
    return pairs


def _abstract(narrative: Narrative, abstract: Abstract) -> Json:
    derived = extracts(abstract)
    columns = [*(selection.sentences for selection in abstract.selections), *derived.values()]
    grid = [
        {
            "number": position + 1,
            "text": narrative.text[slice(*narrative.sentences[position])],
            "cells": [position in column for column in columns],
        }
        for position in derived["union"]
    ]
    alignments = [
        _alignment(narrative, abstract, derived["union"], alignment, quality)
        for alignment, quality in zip(abstract.alignments, qualities(narrative, abstract), strict=True)
    ]
    return {"abstract": abstract, "grid": grid, "alignments": alignments}


def _alignment(
    narrative: Narrative, abstract: Abstract, union: list[int], alignment: Alignment, quality: Quality
) -> Json:
    excerpt: list[tuple[str, bool]] = []
    for sentence in (narrative.sentences[position] for position in union):
        if sentence[0] < alignment.narrative[1] and alignment.narrative[0] < sentence[1]:
            excerpt += [*_marked(narrative.text, sentence, alignment.narrative), (" ", False)]
    summary = _marked(abstract.text, (0, len(abstract.text)), alignment.abstract)
    return {
        "by": alignment.annotator,
        "quality": quality,
        "labels": [
            _TITLES[question] if label == "yes" else label.capitalize()
            for question, label in labels(alignment).items()
            if label and label not in ("no", "neither")
        ],
        "sides": [("Abstract", summary), ("Narrative", excerpt)],
        "votes": _votes(alignment),
    }


def _marked(text: str, context: Span, phrase: Span) -> list[tuple[str, bool]]:
    start, end = max(context[0], phrase[0]), min(context[1], phrase[1])
    return [(text[context[0] : start], False), (text[start:end], True), (text[end : context[1]], False)]


def _votes(alignment: Alignment) -> list[Json]:
    rows = []
    for question in QUESTIONS:
        if votes := [vote for vote in alignment.votes if vote.question == question]:
            answer, count = Counter(vote.answer for vote in votes).most_common(1)[0]
            tally = f"{answer} {count}/{len(votes)}" if 2 * count > len(votes) else "split"
            rows.append({"title": _TITLES[question], "tally": tally, "votes": votes})
    return rows
