"""A batch is one study at Prolific. Each step reads the study first, so a step whose reply was lost is not redone."""

from collections.abc import Iterator

from django.utils import timezone

from tasks.channels.base import Declined, Unavailable
from tasks.channels.prolific import api, listing
from tasks.models import Batch, Posting
from tasks.seams import Json

# The posting's state while the pause is ours, and so ours to end.
PAUSED = "PAUSED"


def posting_of(batch: Batch) -> Posting | None:
    """Only a study whose id is stored is ever published."""
    return batch.postings.exclude(remote_id="").first()


def submissions(posting: Posting) -> Iterator[Json]:
    """Page by page, so that a failure does not lose what was read before it."""
    seen = set()
    for row in api.rows("submissions/", study=posting.remote_id, ordering="started_at"):
        if row["id"] not in seen:
            seen.add(row["id"])
            yield row


def publish(batch: Batch) -> None:
    posting = posting_of(batch) or _create(batch)
    study = _read(posting)
    if study["total_available_places"] < batch.places:
        api.send("PATCH", f"studies/{posting.remote_id}/", {"total_available_places": batch.places})
        study = _read(posting)
    status, vacant = study["status"], study["total_available_places"] > study["places_taken"]
    if status == "UNPUBLISHED":
        _move(posting, "PUBLISH")
    elif status == "PAUSED" and posting.state != PAUSED:
        raise Declined("The study was paused at Prolific, and not by Goldsmith. See why, and start it there.")
    elif status == "PAUSED" or (status == "AWAITING REVIEW" and vacant):
        _move(posting, "START")
    elif status == "COMPLETED" and vacant:
        raise Declined("The study was stopped at Prolific, so its open places cannot fill.")
    batch.postings.update(places=batch.places, state="")


def pause(batch: Batch) -> str:
    """The study's status afterwards."""
    if not (posting := posting_of(batch)):
        return "UNPUBLISHED"
    batch.postings.update(state=PAUSED)
    status = _read(posting)["status"]
    if status == "PUBLISHING":
        raise Unavailable("Prolific is still publishing the study, and it cannot be paused until then.")
    return _move(posting, "PAUSE")["status"] if status == "ACTIVE" else status


def stop(batch: Batch) -> bool:
    status = pause(batch)
    if not (posting := posting_of(batch)):
        return True
    if any(row["status"] in ("RESERVED", "ACTIVE") for row in submissions(posting)):
        return False
    # A full study cannot be stopped, and takes nobody unless it is started again.
    if status == "PAUSED":
        _move(posting, "STOP")
    return True


def _create(batch: Batch) -> Posting:
    posting, _ = batch.postings.get_or_create(number=0, defaults={"places": batch.places})
    if not (study := _look_up(posting) if posting.sent_at else None):
        batch.postings.filter(sent_at=None).update(sent_at=timezone.now())
        study = api.send("POST", "studies/", listing.draft(posting))
    batch.postings.filter(remote_id="").update(remote_id=study["id"])
    return batch.postings.get()


def _look_up(posting: Posting) -> Json | None:
    studies = api.rows(f"projects/{posting.batch.options['project']}/studies/", ordering="-date_created")
    return next(
        (each for each in studies if each.get("internal_name") == listing.internal_name(posting)), None
    )


def _read(posting: Posting) -> Json:
    return api.get(f"studies/{posting.remote_id}/")


def _move(posting: Posting, action: str) -> Json:
    return api.send("POST", f"studies/{posting.remote_id}/transition/", {"action": action})
