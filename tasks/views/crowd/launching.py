"""Planning a paid batch, and confirming its cost. The choices travel in the address."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from tasks.channels import crowd_channels
from tasks.channels.description import usual_description
from tasks.crowd import batches, reaching, summaries
from tasks.crowd.pricing import offers, plans
from tasks.crowd.visits import waiting, walking
from tasks.errors import UserError
from tasks.form_values import valid
from tasks.forms.crowd import ConfirmationForm, LimitForm, WishesForm
from tasks.models import Batch, Member, Role
from tasks.views.access import study_view
from tasks.views.actions import attempt, go_back
from tasks.views.addresses import public_origin
from tasks.views.crowd.batch import find_batch
from tasks.views.crowd.spending import WITH_A_FORM, ask_to_confirm


class Choices:
    def __init__(self, request: HttpRequest, name: str) -> None:
        if name not in crowd_channels():
            raise Http404
        self.name, self.channel = name, crowd_channels()[name]
        self.origin = public_origin(request)
        self.form = WishesForm(request.GET)
        # An unticked box sends nothing, so only this mark tells it from a form that was never shown.
        self.options: forms.Form = self.channel.options_form(request.GET if "chosen" in request.GET else None)
        self.options.prefix = "option"

    def wishes(self) -> offers.Wishes:
        valid(self.form)
        options = {field.name: field.data for field in self.options} if self.options.is_bound else {}
        return offers.Wishes(self.name, options=options, origin=self.origin, **self.form.chosen())


@study_view(Role.MANAGER)
@require_safe
def page(request: HttpRequest, member: Member, channel: str) -> HttpResponse:
    choices, study = Choices(request, channel), member.study
    context: dict[str, Any] = {
        "member": member,
        "choices": choices,
        "channels": crowd_channels(),
        "stages": study.stages.exclude(key__in=study.study_type.named_stages),
        "funds": summaries.money(study),
    }
    try:
        context["stage"] = plans.find_stage(study, request.GET.get("stage"))
        context["plan"] = plan = plans.plan(context["stage"], choices.wishes())
    except UserError as error:
        context["problem"] = str(error)
    else:
        if plan["places"]:
            context["walk_link"] = (
                f"{reverse('crowd-walk', args=[study.name, channel])}?{request.GET.urlencode()}"
            )
        usual = plan | {"minutes": offers.USUAL_MINUTES, "most_inside": "No limit"}
        for name, field in choices.form.fields.items():
            field.widget.attrs["placeholder"] = usual[name]
        if description := choices.options.fields.get("description"):
            description.widget.attrs["placeholder"] = usual_description(context["stage"])
    return render(request, "tasks/crowd/launch.html", context)


@study_view(Role.MANAGER)
@require_http_methods(WITH_A_FORM)
def confirm(request: HttpRequest, member: Member, channel: str) -> HttpResponse:
    choices, study = Choices(request, channel), member.study
    back = f"{reverse('crowd-launch', args=[study.name, channel])}?{request.GET.urlencode()}"

    def show(batch: Batch) -> HttpResponse:
        return redirect("batch", study.name, batch.id)

    try:
        stage, wishes = plans.find_stage(study, request.GET.get("stage")), choices.wishes()
        made = offers.checked(offers.offer(stage, wishes))
    except UserError as error:
        # A form that is sent twice finds its own places in the way.
        sent = ConfirmationForm(request.POST, currency=study.currency)
        if sent.is_valid() and (
            earlier := summaries.paid_batches(study).filter(token=sent.cleaned_data["token"]).first()
        ):
            return show(earlier)
        messages.error(request, f"Nothing was launched. {error}")
        return redirect(back)
    if request.GET.get("stage") != stage.key:
        # Which stage needs workers can change, and a second sending must mean the same one.
        query = request.GET.copy()
        query["stage"] = stage.key
        return redirect(f"{request.path}?{query.urlencode()}")

    # With no public URL, workers get the address by which this request has just come.
    doubt = settings.PUBLIC_URL and reaching.doubt(made.batch.origin)

    def launch(values: dict[str, Any]) -> HttpResponse:
        if doubt and not stage.batches.filter(token=values["token"]).exists():
            raise UserError("Nothing was launched, because workers may not get here.")
        batch = batches.launch_batch(
            stage, wishes, values["confirm"], actor=member.person, token=values["token"]
        )
        return show(waiting.begin_with(batch, choices.form.cleaned_data["most_inside"]))

    context = {"plan": plans.describe(made), "origin": made.batch.origin, "back": back}
    context |= {"doubt": doubt, "walk_link": walking.link_for(made.batch, member)}
    return ask_to_confirm(request, member, "tasks/crowd/confirm_launch.html", context, made.cost, launch)


@study_view(Role.MANAGER)
@require_safe
def walk(request: HttpRequest, member: Member, channel: str) -> HttpResponse:
    """It needs no budget and no credentials, so that it can come first."""
    try:
        stage = plans.find_stage(member.study, request.GET.get("stage"))
        return redirect(
            walking.link_for(offers.offer(stage, Choices(request, channel).wishes()).batch, member)
        )
    except UserError as error:
        messages.error(request, str(error))
        return redirect("crowd-launch", member.study.name, channel)


@study_view(Role.MANAGER)
@require_POST
def limit(request: HttpRequest, member: Member, batch_id: int) -> HttpResponse:
    batch, form = find_batch(member, batch_id), LimitForm(request.POST)
    attempt(request, lambda: waiting.set_limit(batch, valid(form)["most_inside"], actor=member.person))
    return go_back(request, member)
