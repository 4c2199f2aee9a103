"""A study's assisted scores. They are made only on request, and no other figure reads them."""

from annotation.aggregation.bestworst.assisted.options import AUTO, Assistant
from annotation.bestworst.encoders import study_encoder
from annotation.bestworst.models import Candidate
from tasks.errors import UserError
from tasks.models import Study
from tasks.seams import Progress


def assistant_for(study: Study, encoder: str | None, progress: Progress = lambda share: None) -> Assistant:
    """A request can only turn the server's encoder on, so it never names a path or a download."""
    if encoder and encoder != AUTO:
        raise UserError(
            f"A study's encoder can only be {AUTO}: GOLDSMITH_ENCODER, or else the one for its items' language."
        )
    media = Candidate.objects.filter(set__study=study).exclude(media="").values_list("text", flat=True)
    return Assistant(study_encoder(study) if encoder else None, frozenset(media), progress)
