"""Using a ranker that was trained elsewhere, and removing a ranker."""

from dataclasses import replace
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from annotation.bestworst.encoders import configured_encoder
from ranking.models import TrainedRanker
from ranking.study_rankers import offered_models
from tasks import audit
from tasks.errors import UserError
from tasks.models import Job, Person, Study
from tasks.text import one_line

if TYPE_CHECKING:
    from ranking.learning.ranker import Ranker


def upload_ranker(study: Study, file: UploadedFile, *, actor: Person | None) -> TrainedRanker:
    """It becomes the study's newest ranker, and replaces the one that was uploaded before."""
    from ranking.learning.saving import MOST_BYTES, from_bytes

    saved = file.read(MOST_BYTES + 1)
    model = with_own_encoder(from_bytes(saved)).model
    name = one_line(str(file.name), 100)
    with transaction.atomic():
        study.lock()
        study.require_not_archived()
        for earlier in study.rankers.exclude(uploaded_as="").defer("saved"):
            _delete(earlier)
        audit.record(study, audit.Kind.STUDY, f"Uploaded the ranker {name}", actor=actor)
        return study.rankers.create(model=model, saved=saved, report={}, uploaded_as=name)


def with_own_encoder(ranker: "Ranker") -> "Ranker":
    """A file never chooses what the server loads. The same encoder may have had another folder elsewhere."""
    if ranker.encoder is None:
        return ranker
    if "encoder" not in offered_models():
        raise UserError("This ranker needs a text encoder, and this server has none. Use a context ranker.")
    configured = configured_encoder(ranker.language)
    # This kind of path takes either slash.
    needed, own = (PureWindowsPath(name).name for name in (ranker.encoder.name, configured))
    if needed != own:
        raise UserError(
            f"This ranker needs the encoder “{one_line(needed, 100)}”, and this server loads only “{own}”. "
            "Train it with that one, or ask the server's owner to set GOLDSMITH_ENCODER."
        )
    return replace(ranker, encoder=replace(ranker.encoder, name=configured))


@transaction.atomic
def remove_ranker(study: Study, ranker_id: int, *, actor: Person | None) -> None:
    """The map goes back to the newest that is left."""
    study.lock()
    study.require_not_archived()
    if (ranker := study.rankers.defer("saved").filter(id=ranker_id).first()) is None:
        raise UserError("That ranker has been removed or replaced already.")
    audit.record(study, audit.Kind.STUDY, f"Removed ranker {ranker.id}", actor=actor)
    _delete(ranker)


def _delete(ranker: TrainedRanker) -> None:
    ranker.study.jobs.filter(arguments__ranker_id=ranker.id, state=Job.State.FAILED).delete()
    ranker.delete()
