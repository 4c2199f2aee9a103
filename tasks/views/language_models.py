"""The Models tab: language models, their prompts, asking them, and their replies."""

import hashlib
import os
from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from tasks.errors import UserError
from tasks.form_values import valid
from tasks.forms.language_models import CapForm, NameForm, PromptForm
from tasks.language_models import asking, editing, endpoints, plans, summaries
from tasks.models import LanguageModel, Member, Role, Study
from tasks.seams import Json, ModelWork
from tasks.text import plural
from tasks.views.access import study_view
from tasks.views.actions import attempt
from tasks.views.tabs import READERS, sections_for

REPLIES_A_PAGE = 25
PLAN_CHANGED = "Nothing was sent, because something changed since that page was drawn. This is how it stands."


def _work(study: Study) -> ModelWork:
    if (work := study.study_type.model_work) is None:
        raise Http404
    return work


def of_a_model(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Put under `study_view`. A tab that was left open on a removed model leads back to the list."""

    @wraps(view)
    def found(request: HttpRequest, member: Member, model_id: int, **arguments: Any) -> HttpResponse:
        _work(member.study)
        if (model := member.study.language_models.filter(id=model_id).first()) is None:
            messages.error(request, "That model has been removed.")
            return redirect("models", member.study.name)
        return view(request, member, model, **arguments)

    return found


def _posted(request: HttpRequest, member: Member) -> Any:
    """Researchers open the same pages, and may send none of their forms."""
    if request.method != "POST":
        return None
    if member.role != Role.MANAGER:
        raise PermissionDenied
    return request.POST


def _shared(member: Member, model: LanguageModel | None = None) -> Json:
    results = sections_for(member)["Results"][0]
    context = {
        "member": member,
        "acts": member.role == Role.MANAGER and not member.study.archived,
        "comparison": reverse(results.route, args=[member.study.name], fragment="models"),
    }
    return context | ({"model": model, "status": summaries.status(model)} if model else {})


def _endpoint() -> Json:
    """Only what may be shown, so that no template can reach the key."""
    try:
        found = endpoints.endpoint()
    except UserError as error:
        return {"endpoint_problem": str(error) if os.environ.get(endpoints.URL, "").strip() else ""}
    return {"address": found.address, "stays_here": found.is_local}


@study_view(*READERS)
def everyone(request: HttpRequest, member: Member) -> HttpResponse:
    study, form = member.study, NameForm(_posted(request, member))
    work = _work(study)
    if form.is_valid():
        try:
            model = editing.add(study, form.cleaned_data["name"], actor=member.person)
            return redirect("model-prompt", study.name, model.id)
        except UserError as error:
            form.add_error("name", str(error))
    rows = [(model, summaries.status(model)) for model in study.language_models.all()]
    context = {
        "form": form,
        "rows": rows,
        "has_answers": any(status["valid"] for _, status in rows),
        "obstacle": work.obstacle(study),
    }
    return render(request, "tasks/models/list.html", _shared(member) | _endpoint() | context)


@study_view(*READERS)
@require_safe
@of_a_model
def page(request: HttpRequest, member: Member, model: LanguageModel) -> HttpResponse:
    context = _shared(member, model)
    only = request.GET["only"] if request.GET.get("only") in summaries.KINDS_OF_REPLY else ""
    shown = Paginator(summaries.replies_of(model, only), REPLIES_A_PAGE).get_page(request.GET.get("page"))
    reviewed = zip(shown, _work(member.study).review(list(shown)), strict=True)
    count = context["status"]["replies"]
    context |= {
        "page": shown,
        "only": only,
        "rows": [(reply, [*_lines(about)], [*_lines(value)]) for reply, (about, value) in reviewed],
        "plan": None if model.loaded else plans.plan(model),
        "form": NameForm(initial={"name": model.name}),
        "goes": f"its {plural(count, 'answer')}"
        if model.loaded
        else f"its {plural(count, 'reply', 'replies')}, its prompt and the record of its calls",
    }
    return render(request, "tasks/models/model.html", context)


def _lines(value: Any, label: str = "") -> Iterator[tuple[str, str]]:
    """Any study type's review, as labelled texts."""
    if isinstance(value, dict):
        for name, part in value.items():
            yield from _lines(part, name)
    elif isinstance(value, list):
        for place, part in enumerate(value):
            yield from _lines(part, "" if place else label)
    elif value is not None:
        yield label, str(value)


@study_view(*READERS)
@of_a_model
def prompt(request: HttpRequest, member: Member, model: LanguageModel) -> HttpResponse:
    study, work, posted = member.study, _work(member.study), _posted(request, member)
    if model.loaded:
        return redirect("model", study.name, model.id)
    form = PromptForm(posted, initial={"prompt": editing.prompt_of(model), **model.settings})
    if form.is_valid():
        try:
            editing.configure(
                model, prompt=form.cleaned_data["prompt"], settings=form.settings(), actor=member.person
            )
            messages.success(request, "The prompt and settings are saved.")
            if "count" in posted:
                return redirect("model-ask", study.name, model.id)
            return redirect(request.get_full_path())
        except UserError as error:
            form.add_error(None, str(error))
            model.refresh_from_db()
    shown = Paginator(work.units(study), 1).get_page(request.GET.get("page"))
    context = {"form": form, "page": shown, "noun": work.noun}
    try:
        context["message"] = plans.preview(model, shown.number - 1)
    except UserError as error:
        context["problem"] = str(error)
    return render(request, "tasks/models/prompt.html", _shared(member, model) | context)


@study_view(Role.MANAGER)
@of_a_model
def ask(request: HttpRequest, member: Member, model: LanguageModel) -> HttpResponse:
    """The cap is in the query, so a POST to the same address starts exactly what the page showed."""
    form = CapForm(request.GET)
    if request.method == "POST":
        try:
            _start(member, model, valid(form)["limit"], request.POST.get("shown", ""))
        except UserError as error:
            messages.error(request, str(error))
            return redirect(request.get_full_path())
        return redirect("model", member.study.name, model.id)
    plan = plans.plan(model, form.cleaned_data["limit"] if form.is_valid() else None)
    context = {"form": form, "plan": plan, "shown": _mark(model, plan)} | _endpoint()
    return render(request, "tasks/models/ask.html", _shared(member, model) | context)


def _start(member: Member, model: LanguageModel, limit: int | None, shown: str) -> None:
    if asking.active_run(model):
        raise UserError("Nothing more was started, because the model is being asked already.")
    if shown != _mark(model, plans.plan(model, limit)):
        raise UserError(PLAN_CHANGED)
    asking.start(model, limit, actor=member.person)


def _mark(model: LanguageModel, plan: plans.Plan) -> str:
    """What a manager agrees to. The number of runs tells a second round from the first."""
    agreed = plan.calls, plan.cap, plan.address, editing.prompt_of(model), model.settings, model.runs.count()
    return hashlib.sha256(repr(agreed).encode()).hexdigest()


@study_view(Role.MANAGER)
@require_POST
@of_a_model
def change(request: HttpRequest, member: Member, model: LanguageModel, action: str) -> HttpResponse:
    actor = member.person

    def stop() -> str:
        if not asking.stop(model, actor=actor):
            return "It had stopped already."
        return "It makes no more calls. Its replies are kept, and you can resume."

    def rename() -> str:
        editing.rename(model, valid(NameForm(request.POST))["name"], actor=actor)
        return f"It is now called {model.name}."

    def reset() -> str:
        editing.configure(model, prompt="", actor=actor)
        return "The prompt follows the study's wording again."

    def discard() -> str:
        _require_as_seen(request, model)
        gone = editing.discard_replies(model, invalid_only=action == "discard-invalid", actor=actor)
        return f"Discarded {plural(gone, 'reply', 'replies')}."

    def remove() -> str:
        _require_as_seen(request, model)
        editing.remove(model, actor=actor)
        return f"Removed {model.name} and its answers."

    acts = {act.__name__: act for act in (stop, rename, reset, remove)}
    acts |= {"discard-invalid": discard, "discard-all": discard}
    if action not in acts:
        raise Http404
    model_id = model.id
    attempt(request, acts[action])
    if not LanguageModel.objects.filter(id=model_id).exists():
        return redirect("models", member.study.name)
    return redirect("model-prompt" if action == "reset" else "model", member.study.name, model_id)


def _require_as_seen(request: HttpRequest, model: LanguageModel) -> None:
    """Replies cost money, so an old tab deletes none that it did not mention. A run's count never stands still."""
    if request.POST.get("replies") != str(model.replies.count()) and not asking.active_run(model):
        raise UserError("Nothing was deleted, because its replies changed since that page was drawn.")
