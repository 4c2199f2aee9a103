"""One batch: how it fills, its controls, and for an open link who is owed what."""

from collections import defaultdict
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Q, Sum
from django.db.models.functions import Substr
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from tasks.channels import crowd_channel, paying_channel
from tasks.crowd import after_restore, batch_job, batches, summaries
from tasks.crowd.payments import bonuses, ledger, ledger_tables, screen_outs
from tasks.crowd.visits import flags, review
from tasks.errors import UserError
from tasks.form_values import valid
from tasks.forms.crowd import AmountForm, MorePlacesForm
from tasks.models import Batch, Member, Role, Study, Visit
from tasks.text import one_line, plural
from tasks.views.access import study_view
from tasks.views.actions import attempt, go_back
from tasks.views.crowd.doubts import doubts_about
from tasks.views.crowd.downloads import download
from tasks.views.crowd.spending import WITH_A_FORM, ask_to_confirm

PAGE_SIZE = 50


def find_batch(member: Member, batch_id: int) -> Batch:
    return get_object_or_404(summaries.paid_batches(member.study), id=batch_id)


def ticked(request: HttpRequest) -> list[int]:
    """The ids in the ticked boxes, of which one box may hold several."""
    words = " ".join(request.POST.getlist("ticked")).split()
    if not (ids := [int(word) for word in words if word.isdecimal() and len(word) < 18]):
        raise UserError("Tick at least one row first.")
    return ids


@study_view(Role.MANAGER)
@require_safe
def page(request: HttpRequest, member: Member, batch_id: int) -> HttpResponse:
    batch, shown = find_batch(member, batch_id), request.GET.get("show")
    visits = batch.visits.select_related("member").annotate(
        screens=Sum("assignments__screens_done", default=0)
    )
    if shown == "flagged":
        visits = visits.filter(id__in=[visit.id for visit in summaries.flagged(batch)])
    elif shown in Visit.Status.values:
        visits = visits.filter(status=shown)
    if sought := request.GET.get("q", "").replace("\0", "").strip():
        worker = Substr("member__label", len(batch.channel) + 2)
        visits = visits.alias(their_id=worker).filter(Q(their_id__icontains=sought) | Q(remote_id=sought))
    rows = Paginator(visits.order_by("id").prefetch_related("payments"), PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    summary = summaries.batch_summary(batch)
    counts = [(*each, summary["visits"][each[0].replace("-", "_")]) for each in Visit.Status.choices]
    channel = crowd_channel(batch.channel)
    wages = channel.wages.get(member.study.currency)
    live = batch.state in (Batch.State.OPEN, Batch.State.PAUSED)
    full = live and not ledger.vacant_places(batch).exists()
    # Packing the open tasks is too slow to do on every poll.
    wanted = batches.places_wanted(batch) if full or (live and "X-Poll" not in request.headers) else 0
    context = {
        "member": member,
        "batch": batch,
        "summary": summary,
        "underpaid": wages if wages and float(summary["hourly"] or "inf") < wages.minimum else None,
        "idle": batch.state == Batch.State.OPEN
        and not (batch_job.recruiting(batch) or ledger.waits_for(batch)),
        "live": live,
        "full": full,
        "wanted": wanted,
        "work_left": batch.state == Batch.State.STOPPED
        and member.study.state != Study.State.CLOSED
        and batch.stage.tasks.exclude(ticket=None).exists(),
        "moved": live and settings.PUBLIC_URL not in ("", batch.origin),
        "sought": sought,
        "shown": shown,
        "filters": [each for each in [("flagged", "Flagged", summary["flagged"]), *counts] if each[2]],
        "page": rows,
        "tickable": [
            visit for visit in rows if visit.status == Visit.Status.SUBMITTED and not visit.decision
        ],
        "rows": [
            (
                visit,
                summaries.seconds_taken(visit),
                "" if visit.noted else flags.flag(visit),
                flags.made_good(visit),
                channel.finish(visit).get("code") if summary["link"] else None,
            )
            for visit in rows
        ],
        **doubts_about(batch.payments.all()),
    }
    return render(request, "tasks/crowd/batch.html", context)


@study_view(Role.MANAGER)
@require_POST
def steer(request: HttpRequest, member: Member, batch_id: int, action: str) -> HttpResponse:
    batch = find_batch(member, batch_id)

    def act() -> str:
        match action:
            case "pause":
                batches.pause(batch)
                return "The batch is paused. Those inside can finish."
            case "resume":
                batches.resume(batch)
                return "The batch is open again."
            case "stop":
                unopened = summaries.failed_to_open(batch)
                batches.stop(batch)
                if unopened:
                    return "The batch is being stopped, and its money then goes back to the budget."
                return "Those inside can finish and be paid. Then the unused places go back to the budget."
            case "release":
                after_restore.release(batch, actor=member.person)
                return "The batch is released."
            case "accept":
                total = valid(AmountForm(request.POST))["confirm"]
                return batches.accept_difference(batch, total, actor=member.person)
            case "retry":
                batch_job.wake(batch)
                return "Trying again."
            case "confirm" | "approve":
                return _review_many(request, member, batch, action)
            case "record-paid":
                return _record_paid(request, member, batch)
        raise Http404

    attempt(request, act)
    return go_back(request, member)


def _review_many(request: HttpRequest, member: Member, batch: Batch, action: str) -> str:
    done, refused = 0, defaultdict(list)
    for visit in batch.visits.filter(id__in=ticked(request)):
        try:
            if action == "confirm":
                review.confirm(visit)
            elif visit.earned:
                review.approve(visit, actor=member.person)
            else:
                raise UserError("The work was not finished. To pay it anyway, approve it on its own page.")
            done += 1
        except UserError as error:
            refused[str(error)].append(visit.worker)
    for reason, workers in refused.items():
        messages.error(request, f"{one_line(', '.join(workers), 200)}: {reason}")
    return (
        f"You {'confirmed' if action == 'confirm' else 'approved'} {plural(done, 'visit')}." if done else ""
    )


@transaction.atomic
def _record_paid(request: HttpRequest, member: Member, batch: Batch) -> str:
    """The boxes name the lines that were shown, so a debt that arose since is still owed."""
    assert member.person
    for payment in batch.payments.filter(id__in=ticked(request)):
        bonuses.record_paid(payment, actor=member.person)
    return "Recorded as paid."


@study_view(Role.MANAGER)
@require_http_methods(WITH_A_FORM)
def add_places(request: HttpRequest, member: Member, batch_id: int) -> HttpResponse:
    batch = find_batch(member, batch_id)
    back = redirect("batch", member.study.name, batch.id)
    try:
        asked = valid(MorePlacesForm(request.GET))
        if asked["had"] != batch.places:
            raise UserError(f"The batch has {plural(batch.places, 'place')} now, so no more were added.")
        if asked["more"] > (wanted := batches.places_wanted(batch)):
            raise UserError(f"The open tasks need only {plural(wanted, 'more place')} of this length.")
    except UserError as error:
        messages.warning(request, str(error))
        return back

    def add(values: dict[str, Any]) -> HttpResponse:
        batches.add_places(batch, asked["had"] + asked["more"], values["confirm"], actor=member.person)
        messages.success(request, f"The batch has {plural(batch.places, 'place')}.")
        return back

    context = {"batch": batch, "more": asked["more"], "back": back.url}
    if count := screen_outs.for_more_places(batch, asked["more"]):
        context["screen_outs"] = {"count": count, "pay": screen_outs.pay(batch)}
    price = batches.price_of_more(batch, asked["more"])
    return ask_to_confirm(request, member, "tasks/crowd/confirm_places.html", context, price, add)


def _paid_by_hand(member: Member, batch_id: int) -> Batch:
    batch = find_batch(member, batch_id)
    if paying_channel(batch.channel):
        raise Http404
    return batch


@study_view(Role.MANAGER)
@require_safe
def owed(request: HttpRequest, member: Member, batch_id: int) -> HttpResponse:
    batch = _paid_by_hand(member, batch_id)
    debts = ledger_tables.debts(batch)
    context = {
        "member": member,
        "batch": batch,
        "page": Paginator(debts, 500).get_page(request.GET.get("page")),
        "totals": {
            name: sum(getattr(debt, name) for debt in debts) for name in ("owed", "paid", "in_review")
        },
        "unconfirmed": batch.visits.filter(confirmed=False, status=Visit.Status.SUBMITTED).count(),
    }
    return render(request, "tasks/crowd/owed.html", context)


@study_view(Role.MANAGER)
@require_safe
def owed_file(request: HttpRequest, member: Member, batch_id: int, format: str) -> HttpResponse:
    study, batch = member.study, _paid_by_hand(member, batch_id)
    if batch.held:
        messages.error(
            request, "The list may name people who have been paid. Check it, and release the batch first."
        )
        return redirect("owed", study.name, batch.id)
    debts = ledger_tables.debts(batch)
    rows = [list(debt.row(study.currency).values()) for debt in debts]
    return download(member, f"batch-{batch_id}-owed", format, ledger_tables.DEBT_COLUMNS, rows)
