"""A batch's places as HITs. Each is a posting, whose request token is stored before the HIT is asked for."""

import re
from collections.abc import Iterator
from datetime import timedelta
from functools import partial

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from tasks.channels import calls
from tasks.channels.base import Declined, Unavailable
from tasks.channels.mturk import api, listing
from tasks.models import Batch, Posting, Visit
from tasks.seams import Json

# From ten places on, the fee doubles.
MOST_PLACES = 9
LIFETIME = timedelta(days=90)
# After this MTurk deletes a HIT by itself.
RETENTION = timedelta(days=120)
# A HIT that is not listed this long after it was asked for was never made.
LISTED_WITHIN = timedelta(minutes=1)
OPEN, EXPIRED, CHANGING, SETTLED, GONE = "open", "expired", "changing", "settled", "disposed"


def made(batch: Batch) -> QuerySet[Posting]:
    return batch.postings.exclude(remote_id="").exclude(state=GONE)


def _live(batch: Batch) -> QuerySet[Posting]:
    """Those that can still change. Asking after all the others would get a large batch throttled."""
    return made(batch).exclude(state=SETTLED)


def in_doubt(batch: Batch) -> QuerySet[Posting]:
    return batch.postings.filter(remote_id="").exclude(sent_at=None)


def publish(batch: Batch) -> None:
    _plan(batch)
    for posting in _live(batch).exclude(state=OPEN):
        _set_expiry(posting, OPEN)
    for posting in batch.postings.filter(remote_id=""):
        calls.persistently(partial(_create, posting))


def expire(batch: Batch) -> None:
    """Whoever has accepted a HIT can still submit it."""
    _look_up(batch)
    for posting in _live(batch).exclude(state=EXPIRED):
        _set_expiry(posting, EXPIRED)


def stop(batch: Batch) -> bool:
    expire(batch)
    if in_doubt(batch).filter(sent_at__gt=timezone.now() - LISTED_WITHIN).exists():
        return False
    return not any(_read(posting)["NumberOfAssignmentsPending"] for posting in _live(batch))


def assignments(batch: Batch) -> Iterator[Json]:
    """HIT by HIT, so that a failure does not lose what was read before it."""
    _look_up(batch)
    postings, missing = list(_live(batch)), []
    for posting in postings:
        try:
            yield from _assignments_of(posting)
        except api.Refusal as refusal:
            if refusal.code != "hitdoesnotexist":
                raise
            missing.append(posting.id)
    if missing and len(missing) == len(postings) and timezone.now() - batch.launched_at < RETENTION:
        raise Declined("MTurk knows none of this batch's HITs. Has the account or the endpoint changed?")
    batch.postings.filter(id__in=missing).update(state=GONE)


def _assignments_of(posting: Posting) -> list[Json]:
    batch = posting.batch
    rows = api.rows(batch, "list_assignments_for_hit", "Assignments", HITId=posting.remote_id)
    found = {row["AssignmentId"]: row for row in rows}
    # Only an approval is final, since a rejection can be overturned at MTurk.
    approved = batch.visits.filter(remote_id__in=found, status=Visit.Status.APPROVED)
    if len(found) >= posting.places and approved.count() == len(found):
        batch.postings.filter(id=posting.id).update(state=SETTLED)
    return list(found.values())


@transaction.atomic
def _plan(batch: Batch) -> None:
    batch.stage.study.lock()
    planned = list(batch.postings.values_list("places", flat=True))
    Posting.objects.bulk_create(
        Posting(batch=batch, number=number, places=min(MOST_PLACES, batch.places - start))
        for number, start in enumerate(range(sum(planned), batch.places, MOST_PLACES), len(planned))
    )


def _annotation(posting: Posting) -> str:
    return f"Goldsmith batch {posting.batch_id} ({posting.token})"


def _create(posting: Posting) -> None:
    batch, unmade = posting.batch, Posting.objects.filter(id=posting.id, remote_id="")
    # The token guards for only a day, so an earlier call is looked up first.
    if not (first_call := unmade.filter(sent_at=None).update(sent_at=timezone.now())):
        _look_up(batch)
        if not unmade.exists():
            return
    try:
        hit_id = api.send(
            batch,
            "create_hit",
            MaxAssignments=posting.places,
            LifetimeInSeconds=int(LIFETIME.total_seconds()),
            RequesterAnnotation=_annotation(posting),
            UniqueRequestToken=posting.token,
            **listing.properties(batch),
        )["HIT"]["HITId"]
    except (Declined, Unavailable) as error:
        if not (named := re.search(r'ID "?([A-Z0-9]+)"? already exists', str(error))):
            if first_call:
                unmade.update(sent_at=None)
            raise
        hit_id = named[1]
    unmade.update(remote_id=hit_id, state=OPEN)


def _look_up(batch: Batch) -> None:
    """Find the HITs that were made although their replies were lost."""
    sought = {_annotation(posting): posting.id for posting in in_doubt(batch)}
    hits = api.rows(batch, "list_hits", "HITs")
    while sought and (hit := next(hits, None)):
        if posting_id := sought.pop(hit.get("RequesterAnnotation", ""), None):
            batch.postings.filter(id=posting_id, remote_id="").update(remote_id=hit["HITId"], state=OPEN)


def _read(posting: Posting) -> Json:
    return api.get(posting.batch, "get_hit", HITId=posting.remote_id)["HIT"]


def _set_expiry(posting: Posting, state: str) -> None:
    this = Posting.objects.filter(id=posting.id)
    this.update(state=CHANGING)
    # MTurk refuses a time that it was given before, so this is never a constant.
    when = timezone.now() + (LIFETIME if state == OPEN else -timedelta(days=1))
    try:
        calls.persistently(
            lambda: api.send(
                posting.batch, "update_expiration_for_hit", HITId=posting.remote_id, ExpireAt=when
            )
        )
    except api.Refusal:
        if (_read(posting)["Expiration"] > timezone.now()) != (state == OPEN):
            raise
    this.update(state=state)
