"""The page on which a manager words the question and chooses the design."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from annotation.bestworst import plans
from annotation.bestworst.forms import DesignForm
from annotation.bestworst.models import Design
from tasks.access import study_view
from tasks.errors import UserError
from tasks.models import Member, Role, Study
from tasks.seams import Json
from tasks.text import duration


@require_http_methods(["GET", "HEAD", "POST"])
@study_view(Role.MANAGER, study_type="best-worst")
def page(request: HttpRequest, member: Member) -> HttpResponse:
    design = plans.design_of(member.study)
    form = DesignForm(request.POST or None, design)
    if form.is_valid():
        try:
            plans.save_design(design, form.cleaned_data["instructions"], form.cleaned_data["answers_wanted"])
        except UserError as error:
            form.add_error(None, str(error))
        else:
            if "preview" in request.POST:
                return redirect("preview", member.study.name, design.stage.key)
            messages.success(request, "The design is saved.")
            return redirect(member.study)
    context = {"member": member, "form": form, "launched": member.study.state != Study.State.DRAFT}
    return render(request, "bestworst/design.html", context | _work(plans.design_of(member.study)))


@require_POST
@study_view(Role.MANAGER, study_type="best-worst")
def work(request: HttpRequest, member: Member) -> HttpResponse:
    """The work that the form's present values would mean. Saves nothing."""
    design = plans.design_of(member.study)
    form = DesignForm(request.POST, design)
    if not form.is_valid():
        problems = [
            f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items() if name in form.fields
        ]
        return render(request, "bestworst/design_work.html", {"obstacles": problems})
    design.stage.answers_wanted = form.cleaned_data["answers_wanted"]
    return render(request, "bestworst/design_work.html", _work(design))


def _work(design: Design) -> Json:
    stage, planned = design.stage, plans.plan(design)
    draft = stage.study.state == Study.State.DRAFT
    if draft and (obstacles := plans.obstacles(planned)):
        return {"obstacles": obstacles, "planned": planned}
    estimate = plans.estimate(planned, stage) if draft else plans.estimate_launched(stage)
    partition = planned.method == Design.Method.PARTITION
    places = estimate.answers * min(planned.tuple_size, max(each.candidates for each in planned.sets))
    return {
        "planned": planned,
        "estimate": estimate,
        "tuples": estimate.answers // stage.answers_wanted,
        "looks": stage.answers_wanted if partition else round(places / planned.candidates_asked),
        "time": duration(estimate.seconds),
        "time_each": duration(estimate.seconds / stage.answers_wanted),
    }
