"""A real item, drawn with what a set-up page holds at the moment. Nothing is saved."""

from django.http import HttpRequest, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from annotation.questions.kind import ITEMS_PREVIEWED
from annotation.questions.making import answer_stage
from annotation.questions.models import Item, Question
from annotation.questions.screens import MEDIA_KINDS, Layout, screen
from annotation.questions.setup.editing import Draft
from annotation.questions.setup.forms import QuestionForm, SetupForm
from tasks.asking import Ask
from tasks.errors import UserError
from tasks.form_values import valid
from tasks.models import Member, Role, Study
from tasks.screen_data import drawing
from tasks.views.access import study_view

STAND_IN = "Your item will be here, once you have uploaded a table."


def stored_ask(study: Study, question_id: int | None) -> Ask | None:
    if question_id is None:
        return None
    return get_object_or_404(Question, study=study, id=question_id, retired=False).ask


@require_POST
@study_view(Role.MANAGER, study_type="questions")
def of_columns(request: HttpRequest, member: Member) -> JsonResponse:
    draft, cells = Draft(member.study), _cells(request, member.study)
    form = SetupForm(member.study, request.POST, cells or {})
    # A half-typed number among the rules is no reason to hide the item.
    form.is_valid()
    draft.columns = form.chosen_columns()
    if not draft.columns and (cells or not draft.asks):
        return JsonResponse({"problem": "Choose a column to show." if cells else "Upload a table to begin."})
    return _drawn(draft, cells)


@require_POST
@study_view(Role.MANAGER, study_type="questions")
def of_question(request: HttpRequest, member: Member, question_id: int | None = None) -> JsonResponse:
    """The question is shown alone and without its condition, or it might be out of sight."""
    draft, before = Draft(member.study), stored_ask(member.study, question_id)
    typed = request.POST.copy()
    # What is not written yet is filled in, so that the question takes shape while it is typed.
    for name, filler in (("prompt", "Your question"), ("name", "_new")):
        typed[name] = typed.get(name, "").strip() or filler
    typed["depends_on"] = ""
    typed.pop("as_drawn", None)
    options = typed.get("options", "").strip().splitlines()
    if len(options) < (2 if typed.get("kind") == "choice" else 1):
        typed["options"] = "\n".join([*(options or ["An option"]), "Another option"])
    form = QuestionForm(draft, typed, before)
    try:
        valid(form)
    except UserError as error:
        return JsonResponse({"problem": str(error)})
    draft.asks = [form.ask]
    return _drawn(draft, _cells(request, member.study))


def _cells(request: HttpRequest, study: Study) -> dict[str, str] | None:
    items = Item.objects.filter(study=study, withdrawn=False).order_by("id")
    if not (first := list(items.values_list("id", flat=True)[:ITEMS_PREVIEWED])):
        return None
    number = request.POST.get("item", "")[:9]
    return items.get(id=first[int(number) % len(first) if number.isdecimal() else 0]).cells


def _drawn(draft: Draft, cells: dict[str, str] | None) -> JsonResponse:
    try:
        asks = draft.checked()
    except UserError as error:
        return JsonResponse({"problem": str(error)})
    cells = cells or {name: STAND_IN for name, kind in draft.columns if kind not in MEDIA_KINDS}
    layout = Layout(dict(draft.columns), dict(enumerate(asks)))
    return JsonResponse(drawing(answer_stage(draft.study), screen(draft.study, layout, cells)))
