"""The Crowd tab: the budget, the batches, and the ledger."""

from django.core.paginator import Paginator
from django.db.models import Count, Min
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST, require_safe

from tasks.channels import crowd_channels
from tasks.crowd import summaries
from tasks.crowd.payments import bonuses, ledger, ledger_tables
from tasks.errors import UserError
from tasks.form_values import valid
from tasks.forms.crowd import BudgetForm
from tasks.models import Member, Payment, Role
from tasks.money import Price, written
from tasks.studies import lifecycle
from tasks.views.access import study_view
from tasks.views.actions import attempt, go_back
from tasks.views.crowd.doubts import doubts_about
from tasks.views.crowd.downloads import download

PAGE_SIZE = 100


@study_view(Role.MANAGER)
@require_safe
def page(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    context = {
        "member": member,
        "funds": summaries.money(study),
        "batches": [summaries.batch_summary(batch) for batch in summaries.paid_batches(study).reverse()],
        "channels": crowd_channels(),
        **doubts_about(study.payments.all()),
    }
    return render(request, "tasks/crowd/home.html", context)


@study_view(Role.MANAGER)
@require_POST
def budget(request: HttpRequest, member: Member) -> HttpResponse:
    def save() -> str:
        ledger.set_budget(member.study, **valid(BudgetForm(request.POST)), actor=member.person)
        return f"The budget is {written(member.study.budget, member.study.currency)}."

    attempt(request, save)
    return go_back(request, member)


@study_view(Role.MANAGER)
@require_POST
def team(request: HttpRequest, member: Member, key: str) -> HttpResponse:
    stage = get_object_or_404(member.study.stages, key=key)

    def change() -> str:
        if "withdraw" in request.POST:
            lifecycle.withdraw_from_team(stage)
            return f"“{stage.title}” is left to outside workers."
        lifecycle.launch(member.study, actor=member.person, stages=[stage])
        return ""

    attempt(request, change)
    return go_back(request, member)


@study_view(Role.MANAGER)
@require_safe
def ledger_page(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    state = request.GET.get("state") if request.GET.get("state") in Payment.State.values else None
    lines = study.payments.filter(state=state) if state else study.payments.all()
    vacant = (
        lines.filter(visit=None)
        .values("batch", "screen_out", "state", "amount", "fee", "tax", "note", "ordered_by__username")
        .annotate(places=Count("id"), first_ordered=Min("ordered_at"))
        .order_by("-batch", "screen_out", "-state")
    )
    held = lines.exclude(visit=None).select_related("visit__member", "ordered_by").order_by("-id")
    context = {
        "member": member,
        "funds": summaries.money(study),
        "state": state,
        "states": Payment.State.choices,
        "vacant": [
            (row, Price(row["amount"], row["fee"], row["tax"]).times(row["places"])) for row in vacant
        ],
        "page": Paginator(held, PAGE_SIZE).get_page(request.GET.get("page")),
        **doubts_about(study.payments.all()),
    }
    return render(request, "tasks/crowd/ledger.html", context)


@study_view(Role.MANAGER)
@require_safe
def ledger_file(request: HttpRequest, member: Member, format: str) -> HttpResponse:
    rows = ledger_tables.ledger_rows(member.study)
    return download(member, "ledger", format, ledger_tables.LEDGER_COLUMNS, rows)


@study_view(Role.MANAGER)
@require_POST
def settle(request: HttpRequest, member: Member, payment_id: int) -> HttpResponse:
    payment = get_object_or_404(member.study.payments, id=payment_id)

    def act() -> str:
        assert member.person
        if (found := request.POST.get("found")) not in ("paid", "not-paid"):
            raise UserError("Say whether it was paid.")
        bonuses.settle_doubt(payment, was_paid=found == "paid", actor=member.person)
        return "It is recorded as paid." if found == "paid" else "It is released. You can order it anew."

    attempt(request, act)
    return go_back(request, member)
