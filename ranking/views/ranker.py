"""Training a ranker from a study's results, and its report."""

from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_POST, require_safe

from annotation.bestworst.encoders import items_language
from annotation.bestworst.models import Candidate
from ranking import study_rankers, uploaded_rankers
from ranking.forms import MODEL_SUMMARIES, RankerFileForm, TrainForm
from ranking.maps.statements import has_concepts
from ranking.models import TrainedRanker
from tasks import audit
from tasks.form_values import valid
from tasks.models import Answer, Member, Person, Role, Study
from tasks.views.access import study_view
from tasks.views.actions import attempt
from tasks.views.preparing import show_prepared

readers = study_view(Role.MANAGER, Role.RESEARCHER, study_type="best-worst")
managers = study_view(Role.MANAGER, study_type="best-worst")


def results_panel(study: Study) -> dict[str, object]:
    return {
        "ranker": study_rankers.newest_ranker(study),
        "busy": study_rankers.training_job(study),
        "ranker_criteria": list(study_rankers.criterion_names(study).values()),
    }


@readers
@require_safe
def page(request: HttpRequest, member: Member, ranker_id: int | None = None) -> HttpResponse:
    from ranking.learning.plot import scatter_svg

    study = member.study
    rankers = study.rankers.defer("saved").order_by("-id")
    ranker = get_object_or_404(rankers, id=ranker_id) if ranker_id else rankers.first()
    criteria = study_rankers.criterion_names(study)
    with_concepts = Candidate.objects.filter(set__study=study).exclude(concept1=F("concept2"))
    context: dict[str, object] = {
        "member": member,
        "acts": member.role == Role.MANAGER and not study.archived,
        "ranker": ranker,
        "rankers": rankers,
        "has_answers": Answer.objects.counted().filter(assignment__task__stage__study=study).exists(),
        "criteria": criteria if len(criteria) > 1 else {},
        "busy": study_rankers.training_job(study),
        "models": [(name, MODEL_SUMMARIES[name]) for name in study_rankers.offered_models()],
        "items_language": items_language(study),
        "has_concepts": with_concepts.exists(),
        "has_map": has_concepts(study),
        "uploaded": rankers.exclude(uploaded_as="").first(),
    }
    if ranker is None or ranker.uploaded_as:
        return render(request, "ranking/ranker.html", context)
    report = ranker.report
    features = sorted(report["features"], key=lambda each: -abs(each["weight"]))
    context |= {
        "report": report,
        "plot": scatter_svg(report),
        "compared": [
            ("This ranker", report),
            ("Logistic regression", report["baselines"]["logistic"]),
            ("Length alone", report["baselines"]["length"]),
        ],
        "raising": [each for each in features if each["weight"] > 0],
        "lowering": [each for each in features if each["weight"] < 0],
    }
    return show_prepared(
        request,
        member,
        study_rankers.SINCE_TRAINING,
        {"ranker_id": ranker.id},
        "ranking/ranker.html",
        lambda since: context | since,
    )


@managers
@require_POST
def train(request: HttpRequest, member: Member) -> HttpResponse:
    def start() -> str:
        asked = valid(TrainForm(request.POST))
        study_rankers.start_training(
            member.study, asked["model"], asked["split"] or "sets", asked["criterion"], asked["language"]
        )
        return ""

    attempt(request, start)
    return redirect("ranker", member.study.name)


@managers
@require_POST
def upload(request: HttpRequest, member: Member) -> HttpResponse:
    def store() -> str:
        file = valid(RankerFileForm(request.POST, request.FILES))["file"]
        uploaded_rankers.upload_ranker(member.study, file, actor=member.person)
        return "The ranker is uploaded."

    attempt(request, store)
    return redirect("ranker", member.study.name)


@managers
@require_POST
def remove(request: HttpRequest, member: Member, ranker_id: int) -> HttpResponse:
    def delete() -> str:
        uploaded_rankers.remove_ranker(member.study, ranker_id, actor=member.person)
        return "The ranker is removed."

    attempt(request, delete)
    return redirect("ranker", member.study.name)


@readers
@require_safe
def download(request: HttpRequest, member: Member, ranker_id: int) -> HttpResponse:
    return as_file(get_object_or_404(member.study.rankers, id=ranker_id), member.person)


def as_file(ranker: TrainedRanker, actor: Person | None) -> HttpResponse:
    audit.record(ranker.study, audit.Kind.EXPORT, f"Downloaded ranker {ranker.id}", actor=actor)
    parts = ranker.study.name, slugify(ranker.report.get("criterion", ""), allow_unicode=True), ranker.model
    name = f"{'-'.join(filter(None, parts))}-ranker.json"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(bytes(ranker.saved), content_type="application/json", headers=headers)
