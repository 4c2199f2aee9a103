"""The page on which a manager words the question and chooses the design."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from annotation.bestworst.compared import sets_with_context
from annotation.bestworst.criteria import criteria_of
from annotation.bestworst.design import editing, plans, shares
from annotation.bestworst.forms import DesignForm, GoalForm, starting_values
from annotation.bestworst.models import COMPARING, Design, Output
from annotation.bestworst.wording import relabelling_warning
from tasks.crowd.pricing import forecasts
from tasks.crowd.pricing.offers import Wishes
from tasks.errors import UserError
from tasks.form_values import valid
from tasks.models import Member, Role, Study
from tasks.seams import Json
from tasks.text import duration
from tasks.views.access import study_view
from tasks.views.editing import edits_settings


@require_http_methods(["GET", "HEAD", "POST"])
@study_view(Role.MANAGER, study_type="best-worst")
@edits_settings
def page(request: HttpRequest, member: Member) -> HttpResponse:
    design = plans.design_of(member.study)
    form = _form(request, design)
    warning = relabelling_warning(design) if form.is_valid() else ""
    # Agreeing to one pair of labels is no agreement to another.
    labels = " / ".join(f"{each.best_label} / {each.worst_label}" for each in criteria_of(design))
    if form.is_valid() and (not warning or request.POST.get("relabel") == labels):
        try:
            editing.save_design(
                design, form.cleaned_data["instructions"], form.cleaned_data["answers_wanted"]
            )
        except UserError as error:
            form.add_error(None, str(error))
        else:
            if "preview" in request.POST:
                return redirect("preview", member.study.name, design.stage.key)
            messages.success(request, "The design is saved.")
            return redirect(member.study)
    context = {"member": member, "form": form, "launched": member.study.state != Study.State.DRAFT}
    context |= {"warning": warning, "labels": labels}
    context["has_systems"] = (
        design.method in COMPARING or Output.objects.filter(candidate__set__study=member.study).exists()
    )
    context["lacks_sources"] = context["has_systems"] and not sets_with_context(member.study).exists()
    context["compares"] = form["method"].value() in COMPARING
    context["goal"] = GoalForm(initial={"goal": plans.usual_target(design)})["goal"]
    return render(request, "bestworst/design.html", context | _work(plans.design_of(member.study)))


@require_POST
@study_view(Role.MANAGER, study_type="best-worst")
def work(request: HttpRequest, member: Member) -> HttpResponse:
    """The work that the form's present values would mean. Saves nothing."""
    try:
        context = _work(as_typed(request, member))
    except UserError as error:
        context = {"obstacles": [str(error)]}
    return render(request, "bestworst/design_work.html", context)


@require_POST
@study_view(Role.MANAGER, study_type="best-worst")
def forecast(request: HttpRequest, member: Member) -> HttpResponse:
    """What a target reliability would take with the form's present values. Saves nothing."""
    from annotation.bestworst.design import forecasting

    try:
        goal = valid(GoalForm(request.POST))["goal"]
        found = forecasts.priced(forecasting.forecast(as_typed(request, member), goal), Wishes("prolific"))
        context: Json = {"sentences": forecasts.sentences(found)}
    except UserError as error:
        context = {"problem": str(error)}
    return render(request, "bestworst/design_forecast.html", context)


def _form(request: HttpRequest, design: Design) -> DesignForm:
    form = DesignForm(request.POST or None, design)
    form.initial = {
        **form.initial,
        "method": design.method or plans.plan(design).method,
        **starting_values(design),
    }
    return form


def as_typed(request: HttpRequest, member: Member) -> Design:
    design = plans.design_of(member.study)
    form = _form(request, design)
    if not form.is_valid():
        named = (name for name in form.errors if name in form.fields)
        said = [f"{form[name].label}: {form.errors[name][0]}" for name in named]
        raise UserError(" ".join([*said, *map(str, form.non_field_errors())]))
    design.stage.answers_wanted = form.cleaned_data["answers_wanted"]
    return design


def _work(design: Design) -> Json:
    stage, planned = design.stage, plans.plan(design)
    draft = stage.study.state == Study.State.DRAFT
    if draft and (obstacles := plans.obstacles(planned)):
        return {"obstacles": obstacles}
    if not planned.asked:
        return {"obstacles": ["Nothing is left to compare. Restore some items under Items, or upload more."]}
    estimate = plans.estimate(planned, stage) if draft else plans.estimate_launched(stage)
    partition = planned.method == Design.Method.PARTITION
    places = estimate.answers * min(planned.tuple_size, max(each.candidates for each in planned.sets))
    looks = stage.answers_wanted if partition else round(places / planned.candidates_asked)
    return {
        "criteria": len(criteria_of(design)),
        "shares": shares.describe(design, estimate.tasks) if planned.compares else "",
        "estimate": estimate,
        "tuples": estimate.answers // stage.answers_wanted,
        "looks": planned.looks * stage.answers_wanted if planned.compares else looks,
        "time": duration(estimate.seconds),
        "time_each": duration(estimate.seconds / stage.answers_wanted),
    }
