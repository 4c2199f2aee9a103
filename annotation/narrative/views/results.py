"""The results page: the paper's figures for this study, and its narratives."""

from collections import Counter
from dataclasses import dataclass
from math import ceil
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from annotation.narrative.corpus import Narrative
from annotation.narrative.results.study_corpus import study_corpus
from tasks import convergence
from tasks.models import Member, Role, Stage, Study
from tasks.seams import Json
from tasks.seams.items import title_of
from tasks.studies import prepared
from tasks.studies.progress import simulated_answers, stage_progress
from tasks.views.access import study_view
from tasks.views.preparing import show_prepared

ROWS_A_PAGE = 25
HEAT_LEVELS = 7
PAPER_ALIGNMENTS = 6173
# Each rewrite's question, its meaning, and its count in Table 1 of Ouyang, Chang and McKeown 2017.
REWRITES = {
    "reduction": ("reduction", "Words were only removed.", 216),
    "lexical_paraphrasing": ("lexical_paraphrasing", "Other words say the same.", 1218),
    "syntactic_reordering": ("syntactic_reordering", "The grammatical structure changed.", 916),
    "generalization": ("detail", "The abstract has less detail.", 3359),
    "specification": ("detail", "The abstract has more detail.", 1250),
}


@dataclass(frozen=True)
class Listed:
    """A narrative, with no more than the list shows and its search reads."""

    id: str
    prompt: str
    text: str
    abstracts: list[str]
    alignments: int

    @property
    def title(self) -> str:
        return title_of(self.id, self.text)


@study_view(Role.MANAGER, Role.RESEARCHER, study_type="narrative")
def page(request: HttpRequest, member: Member) -> HttpResponse:
    def context(found: Json) -> Json:
        return found | _listing(request, member.study, found["narratives"])

    return show_prepared(request, member, FIGURES, {}, "narrative/results.html", context)


def _work_out(study: Study) -> Json:
    from annotation.narrative.results import figures

    with convergence.collect() as unconverged:
        corpus = study_corpus(study)
    report = figures.report(corpus)
    stages = [stage_progress(stage) for stage in study.stages.exclude(mode=Stage.Mode.SKIPPED)]
    return _rewrites(corpus, report) | {
        "report": report,
        "figures": _figures(report, corpus),
        "simulated": simulated_answers(study),
        "withdrawn": study.narratives.filter(withdrawn=True).count(),
        "unconverged": unconverged,
        "waiting": sum(stage.tasks - stage.tasks_done for stage in stages),
        "narratives": [_listed(narrative) for narrative in corpus],
    }


FIGURES = prepared.Value("narrative figures", "Working out the figures", _work_out)


def _listed(narrative: Narrative) -> Listed:
    texts = [abstract.text for abstract in narrative.abstracts]
    alignments = sum(len(abstract.alignments) for abstract in narrative.abstracts)
    return Listed(narrative.id, narrative.prompt, narrative.text, texts, alignments)


def _figures(report: Json, corpus: list[Narrative]) -> list[dict[str, str]]:
    agreement, kappa, alignments = (
        report["abstract_agreement"],
        report["sentence_kappa"],
        report["alignments"],
    )
    # With one person to an abstract, no alignment can be confident, and 0% would read as poor work.
    compared = any(abstract.aligned_twice for narrative in corpus for abstract in narrative.abstracts)

    def share(name: str) -> str:
        return f"{alignments[name] / alignments['total']:.1%}" if alignments["total"] else ""

    return [
        {
            "title": "Abstract agreement",
            "value": "" if agreement is None else f"{agreement:.1%}",
            "paper": "90.4%",
            "meaning": "Pairs of abstracts in which a strict majority saw the same event.",
            "needs": "It needs a comparison.",
        },
        {
            "title": "Sentence selection",
            "value": "" if kappa is None else f"{kappa:z.3f}",
            "paper": "0.748",
            "meaning": "Fleiss’ kappa over every sentence for every abstract. 0 is chance and 1 is perfect.",
            "needs": "It needs two people’s selections for one abstract.",
        },
        {
            "title": "Confident",
            "value": share("confident") if compared else "",
            "paper": "95%",
            "meaning": "Alignments that overlap another person’s by at least half, on both sides.",
            "needs": "It needs two people’s alignments for one abstract.",
        },
        {
            "title": "Precise",
            "value": share("precise"),
            "paper": "91%",
            "meaning": "Alignments that touch at most two of the narrative’s sentences.",
            "needs": "It needs an alignment.",
        },
    ]


def _rewrites(corpus: list[Narrative], report: Json) -> dict[str, Any]:
    """A question that nobody has answered shows as such, never as a count of 0."""
    questions = [
        {vote.question for vote in alignment.votes}
        for narrative in corpus
        for abstract in narrative.abstracts
        for alignment in abstract.alignments
    ]
    asked = Counter(question for answered in questions for question in answered)
    rows = [
        {
            "title": _title(name),
            "meaning": meaning,
            "count": report["rewrite_counts"][name],
            "asked": asked[question],
            "paper": paper,
        }
        for name, (question, meaning, paper) in REWRITES.items()
    ]
    known = {"fusion", *(name for name, (question, *_) in REWRITES.items() if asked[question])}
    return {
        "voted": bool(asked),
        "unvoted": questions.count(set()),
        "rewrites": rows,
        "paper_alignments": PAPER_ALIGNMENTS,
        "matrix": _heat_map(report["cooccurrence"], known),
    }


def _heat_map(matrix: dict[str, dict[str, int]], known: set[str]) -> list[Json]:
    """Totals would drown the pairs, so the diagonal is left unshaded."""
    most = max(1, *(count for name, row in matrix.items() for other, count in row.items() if other != name))
    return [
        {
            "title": _title(name),
            "cells": [
                {
                    "count": count if {name, other} <= known else None,
                    "level": 0 if name == other else ceil(HEAT_LEVELS * count / most),
                }
                for other, count in row.items()
            ],
        }
        for name, row in matrix.items()
    ]


def _listing(request: HttpRequest, study: Study, corpus: list[Listed]) -> dict[str, Any]:
    query = request.GET.get("q", "").strip()
    found = [narrative for narrative in corpus if _mentions(narrative, query.casefold())] if query else corpus
    shown = Paginator(found, ROWS_A_PAGE).get_page(request.GET.get("page"))
    ids = dict(study.narratives.filter(key__in=[each.id for each in shown]).values_list("key", "id"))
    rows = [{"id": ids[each.id], "narrative": each, "alignments": each.alignments} for each in shown]
    return {"query": query, "shown": shown, "rows": rows}


def _mentions(narrative: Listed, wanted: str) -> bool:
    texts = [narrative.id, narrative.prompt, narrative.text, *narrative.abstracts]
    return any(wanted in text.casefold() for text in texts)


def _title(name: str) -> str:
    return name.replace("_", " ").capitalize()
