"""What a person decides about a visit."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from tasks import audit
from tasks.channels import paying_channel
from tasks.crowd.batch_job import wake
from tasks.crowd.visits import statuses
from tasks.db import sql
from tasks.errors import UserError
from tasks.models import Person, Visit
from tasks.studies import erasure

Status, Decision, Outcome = Visit.Status, Visit.Decision, Visit.Outcome
DECIDED: dict[str, str] = {
    Decision.APPROVE: "Approved",
    Decision.REJECT: "Rejected",
    Decision.ASK_RETURN: "Asked for the return of",
}


def approves_itself_at(visit: Visit) -> datetime | None:
    if visit.status == Status.SUBMITTED and visit.confirmed and visit.earned and not visit.decision:
        return (visit.submitted_at or timezone.now()) + timedelta(hours=visit.batch.review_hours)
    return None


@transaction.atomic
def confirm(visit: Visit) -> None:
    """The manager confirms that an id typed on an open link belongs to one of their participants."""
    if paying_channel(visit.batch.channel):
        raise UserError("Only the channel itself can confirm this visit.")
    statuses.lock(visit)
    visit.confirmed = True
    visit.save(update_fields=["confirmed"])
    wake(visit.batch)


@transaction.atomic
def approve(visit: Visit, *, actor: Person | None) -> None:
    """Its place is reserved already, so this spends nothing new. A visit that is under way is approved when it ends."""
    statuses.lock(visit)
    if visit.status == Status.APPROVED:
        return
    if not visit.confirmed:
        raise UserError("This visit is unconfirmed, so it cannot be paid.")
    if visit.status == Status.REJECTED or (visit.decision == Decision.REJECT and not visit.problem):
        raise UserError("This visit was rejected. A bonus can still make it good.")
    if not paying_channel(visit.batch.channel) and visit.status != Status.SUBMITTED:
        raise UserError(
            "This visit was not finished, so it holds no place. A bonus can pay for what was done."
        )
    _decide(visit, Decision.APPROVE, actor)


@transaction.atomic
def reject(visit: Visit, reason: str, category: str = "", *, actor: Person) -> None:
    statuses.lock(visit)
    channel, reason = paying_channel(visit.batch.channel), reason.strip()
    if visit.status != Status.SUBMITTED or (visit.decision == Decision.APPROVE and not visit.problem):
        raise UserError("Only a visit that is submitted, and not yet approved, can be rejected.")
    if visit.outcome == Outcome.FAILED_TEST:
        raise UserError("Failing the test is no ground for rejection. Ask for a return instead.")
    fewest, most = channel.reason_length if channel else (1, 2000)
    if not fewest <= len(reason) <= most:
        raise UserError(
            f"Give the worker a reason of {fewest:,} to {most:,} characters. It has {len(reason):,}."
        )
    if channel and channel.rejection_categories and category not in dict(channel.rejection_categories):
        raise UserError("Choose the ground for the rejection.")
    _decide(visit, Decision.REJECT, actor, reason, category)


@transaction.atomic
def ask_return(visit: Visit, reason: str, *, actor: Person | None) -> None:
    statuses.lock(visit)
    if not paying_channel(visit.batch.channel) or not visit.confirmed:
        raise UserError("This channel has no way to ask this worker.")
    if visit.status not in (Status.ACTIVE, Status.SUBMITTED) or visit.decision in (
        Decision.APPROVE,
        Decision.REJECT,
    ):
        raise UserError("This visit has ended or is decided, so it cannot be returned.")
    if not reason.strip():
        raise UserError("Tell the worker why you ask.")
    _decide(visit, Decision.ASK_RETURN, actor, reason.strip())


def _decide(visit: Visit, decision: str, actor: Person | None, reason: str = "", category: str = "") -> None:
    visit.decision, visit.decided_by, visit.reason, visit.category = decision, actor, reason, category
    visit.decision_sent, visit.problem, visit.noted = False, "", False
    visit.save()
    said = f"{DECIDED[decision]} visit {visit.id}"
    audit.record(visit.batch.stage.study, audit.Kind.PAYMENT, said, actor=actor, about=visit.member)
    wake(visit.batch)


def note(visit: Visit) -> None:
    """Record that a manager has seen the visit's flag, which hides it until the status changes."""
    Visit.objects.filter(id=visit.id).update(noted=True)


@sql.atomic_despite_deadlocks
def erase(visit: Visit, *, actor: Person | None = None) -> None:
    """Delete a returned visit's answers for good. The visit itself stays in the batch's list."""
    statuses.lock(visit)
    if visit.status != Status.RETURNED or (visit.exclusion and visit.exclusion.undone_at):
        raise UserError("Only a returned visit whose answers are left out can be erased.")
    if visit.erased:
        return
    erasure.erase_assignments(visit.assignments.all())
    visit.checks.all().delete()
    if not visit.member.visits.exclude(id=visit.id).filter(erased=False).exists():
        erasure.erase_entry(visit.member)
    said = f"Erased the answers of visit {visit.id}"
    audit.record(visit.batch.stage.study, audit.Kind.ERASURE, said, actor=actor, about=visit.member)
    visit.erased = True
    visit.save(update_fields=["erased"])
