"""What participants see of a batch at Prolific, and the codes that they finish with."""

from hashlib import sha256
from html import escape

from django.utils import translation
from django.utils.translation import gettext as _

from tasks.channels.description import usual_description
from tasks.channels.prolific import rules
from tasks.channels.prolific.costs import minor
from tasks.models import Batch, Posting, Visit
from tasks.seams import Json

IDS = "PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
NO_LIMIT = -1


def _actions() -> dict[str, Json]:
    """Everyone gets the same code, so none of them approves by itself."""
    return {
        "COMPLETED": {"action": "MANUALLY_REVIEW"},
        "NO_CONSENT": {"action": "REQUEST_RETURN", "return_reason": _("You chose not to take part.")},
        "OTHER": {
            "action": "REQUEST_RETURN",
            "return_reason": _("The study has no tasks that you can take."),
        },
    }


def internal_name(posting: Posting) -> str:
    """Lists of studies show it, so a study whose reply was lost can be found."""
    return f"Goldsmith batch {posting.batch_id} ({posting.token})"


def code_of(posting: Posting, visit: Visit) -> str:
    declined = visit.outcome == Visit.Outcome.DECLINED
    return _code(posting, "COMPLETED" if visit.earned else "NO_CONSENT" if declined else "OTHER")


def _code(posting: Posting, code_type: str) -> str:
    return sha256(f"{posting.token}/{code_type}".encode()).hexdigest()[:8].upper()


def submissions_config(batch: Batch) -> Json:
    return {
        "max_submissions_per_participant": batch.options["visits_each"],
        "max_concurrent_submissions": batch.most_inside or NO_LIMIT,
    }


def _about_the_test(batch: Batch) -> str:
    if rules.pays_screen_outs(batch):
        return _(
            "It starts with a short test. If you do not pass, you are asked to return the study, "
            "and are paid a bonus for your time."
        )
    if batch.stage.tested:
        return _("It starts with a short test. If you do not pass, you are asked to return the study.")
    return ""


def draft(posting: Posting) -> Json:
    with translation.override(posting.batch.stage.study.language):
        return _draft(posting)


def _draft(posting: Posting) -> Json:
    batch = posting.batch
    options, stage, study = batch.options, batch.stage, batch.stage.study
    warning = study.terms.warning if study.terms else ""
    paragraphs = [
        *(options["description"] or usual_description(stage)).splitlines(),
        _about_the_test(batch),
    ]
    fields = {
        "name": options["title"] or study.title,
        "internal_name": internal_name(posting),
        "description": "".join(f"<p>{escape(each)}</p>" for each in paragraphs if each.strip()),
        "project": options["project"],
        "external_study_url": f"{batch.entry_url}?{IDS}",
        "prolific_id_option": "url_parameters",
        "total_available_places": batch.places,
        "reward": minor(batch.reward),
        "estimated_completion_time": batch.minutes,
        "maximum_allowed_time": batch.allowed_minutes,
        "completion_codes": [
            {"code": _code(posting, code_type), "code_type": code_type, "actions": [action]}
            for code_type, action in _actions().items()
        ],
        "device_compatibility": ["desktop"]
        if options["devices"] == "desktop"
        else ["desktop", "tablet", "mobile"],
        "submissions_config": submissions_config(batch),
        "study_labels": ["annotation"],
    }
    if warning or options["content_warning"]:
        fields["content_warnings"] = [options["content_warning"] or "sensitive"]
    if warning:
        fields["content_warning_details"] = warning
    if options["filter_set"]:
        return fields | {"filter_set_id": options["filter_set"]}
    return fields | {"filters": options["filters"] or []}
