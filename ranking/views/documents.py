"""Uploading documents, reviewing what was found in them, and sampling sets."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from ranking.corpus import adding, documents, review, sampling, settings
from ranking.corpus.extracting import start_extraction
from ranking.forms import ConceptForm, DocumentsForm, FindConceptsForm, SampleForm, SettingsForm
from ranking.goals import GOALS
from ranking.learning.choices import FEWEST_ITEMS
from tasks.errors import UserError
from tasks.file_options import FileOptions
from tasks.form_values import valid
from tasks.models import Job, Member, Role, Study
from tasks.text import plural
from tasks.views import goals
from tasks.views.access import study_view
from tasks.views.actions import attempt

SETS_A_PAGE = 20
DOCUMENTS_NAMED = 30
USUAL_SAMPLE = 100

managers_only = study_view(Role.MANAGER, study_type="best-worst")


def step_panel(study: Study) -> dict[str, object]:
    return upload_panel(study) | {"contents": study.study_type.contents(study)}


def upload_panel(study: Study) -> dict[str, object]:
    return {"documents": study.documents.count(), "flat": documents.is_flat_list(study)}


@managers_only
@require_http_methods(["GET", "HEAD", "POST"])
def upload(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    form = DocumentsForm(request.POST, request.FILES) if request.method == "POST" else DocumentsForm()
    if form.is_valid():
        try:
            return _add(request, study, form)
        except UserError as error:
            form.add_error(None, str(error))
    elif request.method != "POST" and (job := _awaited(study, request.GET.get("job", ""))):
        if job.state == Job.State.DONE:
            messages.warning(request, job.message)
            return redirect("documents", study.name)
        if not job.ended:
            # The banner shows the job, and asks for this page again when it ends.
            return render(request, "tasks/study.html", {"member": member})
    context = {"member": member, "form": form, "has_concepts": study.concepts.exists()}
    if not documents.has_documents(study) and (goal := goals.chosen(request, study)) in GOALS:
        context["goal"] = goal
    return render(request, "ranking/documents_upload.html", context | upload_panel(study))


def _add(request: HttpRequest, study: Study, form: DocumentsForm) -> HttpResponse:
    given = form.cleaned_data
    files = {name: [given[name]] * (given[name] is not None) for name in ("listing", "concepts")}
    files["documents"] = given["documents"]
    encoding, sheet, quotes = (given[name] or None for name in ("encoding", "sheet", "quotes"))
    options = FileOptions(form.columns(), encoding, sheet, quotes, given["no_header"])
    if not adding.are_small(files):
        job = adding.add_later(study, files, options)
        return redirect(reverse("documents-upload", args=[study.name], query={"job": job.id}))
    for warning in adding.add_now(study, files, options):
        messages.warning(request, warning)
    return redirect("documents", study.name)


def _awaited(study: Study, number: str) -> Job | None:
    loads = study.jobs.filter(name=adding.load_documents.__name__)
    return next((job for job in loads if str(job.id) == number), None)


@managers_only
@require_safe
def page(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    if not documents.has_documents(study):
        return redirect("documents-upload", study.name)
    pairs, concepts = review.linked_pairs(study), list(study.concepts.order_by("-mentions", "name"))
    chosen = settings.chosen(study)
    sets = review.worth_judging(pairs, chosen["least_candidates"])
    to_judge = sampling.statements_to_judge(study, sets)
    context = {
        "member": member,
        "documents": study.documents.count(),
        "names": study.documents.order_by("id").values_list("name", flat=True)[:DOCUMENTS_NAMED],
        "busy": documents.running_job(study),
        "concepts": concepts,
        "kept": sum(each.kept for each in concepts),
        "sets": len(sets),
        "statements": sum(each.statements for each in pairs),
        "pairs": len(pairs),
        "largest_pair": pairs[0].statements if pairs else 0,
        "to_judge": to_judge,
        "too_few_to_train": to_judge < FEWEST_ITEMS,
        "more_with_two": len(review.worth_judging(pairs, 2)) - len(sets),
        "settings": SettingsForm(initial=chosen),
        "lacks_small_sets": settings.lacks_small_sets(study),
        "sampled": len(review.sampled_names(study)),
        "find": FindConceptsForm(),
    }
    context |= _sample(study, sets, request.GET.get("count")) | _table(request, study, sets)
    return render(request, "ranking/documents.html", context)


def _sample(study: Study, sets: list[review.FoundSet], count: str | None) -> dict[str, Any]:
    waiting = sampling.waiting_sets(study, sets)
    asked = SampleForm({"count": count, "waiting": len(waiting)})
    drawn = waiting[: asked.cleaned_data["count"] if asked.is_valid() else USUAL_SAMPLE]
    return {
        "waiting": len(waiting),
        "count": len(drawn),
        "candidates": sum(map(sampling.candidate_count, drawn)),
        "work": sampling.work_for(study, drawn) if drawn else None,
    }


def _table(request: HttpRequest, study: Study, sets: list[review.FoundSet]) -> dict[str, Any]:
    query = request.GET.get("q", "").strip()
    matching = [each for each in sets if query.casefold() in each.name.casefold()]
    shown = Paginator(matching, SETS_A_PAGE).get_page(request.GET.get("page"))
    examples = review.examples(study, [each.name for each in shown])
    return {"query": query, "shown": shown, "rows": [(each, examples[each.name]) for each in shown]}


@managers_only
@require_POST
def act(request: HttpRequest, member: Member, action: str) -> HttpResponse:
    attempt(request, lambda: _act(member.study, action, request))
    return redirect("documents", member.study.name)


@managers_only
@require_POST
def keep(request: HttpRequest, member: Member, concept_id: int, kept: bool) -> HttpResponse:
    def change() -> str:
        review.keep_concept(member.study, concept_id, kept)
        return ""

    attempt(request, change)
    return redirect("documents", member.study.name)


def _act(study: Study, action: str, request: HttpRequest) -> str:
    """Jobs say nothing here, because the banner reports them."""
    match action:
        case "add-concept":
            name = valid(ConceptForm(request.POST))["concept"]
            return "" if review.add_concepts(study, [name]) else f"“{name}” is among the concepts."
        case "find-concepts":
            start_extraction(study, most_concepts=valid(FindConceptsForm(request.POST))["concepts"])
        case "settings":
            values = valid(SettingsForm(request.POST, initial=settings.chosen(study)))
            return "" if settings.save_settings(study, **values) else "Saved."
        case "extract":
            settings.extract_again(study)
        case "sample":
            asked = valid(SampleForm(request.POST))
            if asked["waiting"] != len(sampling.waiting_sets(study, review.found_sets(study))):
                raise UserError("The sets changed while the page was open. Check them, and sample again.")
            sampling.sample_sets(study, asked["count"])
        case "remove":
            return f"Removed {plural(documents.remove_unused_documents(study), 'document')}."
        case _:
            raise Http404
    return ""
