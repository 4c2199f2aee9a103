"""What workers see of a batch at MTurk, and who may take it."""

import re
from html import escape

from django import forms

from tasks.channels.base import Declined
from tasks.channels.description import usual_description
from tasks.models import Batch
from tasks.seams import Json

SCHEMA = "http://mechanicalturk.amazonaws.com/AWSMechanicalTurkDataSchemas/2006-07-14/ExternalQuestion.xsd"
ADULT, HITS_APPROVED, APPROVAL_RATE, LOCALE = (f"{each:0>20}" for each in ("60", "40", "L0", "71"))
ADULT_NOTE = " (may contain adult content)"
LONGEST_TITLE = 128 - len(ADULT_NOTE)
MOST_COUNTRIES = 30
# The longest that MTurk allows, so that our own review window decides.
SECONDS_TO_AUTO_APPROVAL = 30 * 24 * 3600
# MTurk refuses control characters, and those of four bytes such as emoji, without naming the cause.
UNSENDABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\U00010000-\U0010ffff]")


class MTurkOptions(forms.Form):
    site = forms.ChoiceField(
        label="Site",
        initial="sandbox",
        choices=[("sandbox", "Sandbox (no real money)"), ("production", "Production")],
        help_text="If MTURK_ENDPOINT_URL is set, calls go there instead.",
    )
    title = forms.CharField(
        label="Title of the HITs",
        required=False,
        max_length=LONGEST_TITLE,
        help_text="Left empty, the study's title.",
    )
    description = forms.CharField(
        label="Description", required=False, max_length=2000, widget=forms.Textarea(attrs={"rows": 3})
    )
    keywords = forms.CharField(label="Keywords", required=False, initial="text, annotation", max_length=1000)
    qualifications = forms.ChoiceField(
        label="Who may work",
        initial="paper",
        choices=[
            ("paper", "Adults with 10,000 approved HITs and 98% approval"),
            ("adult", "Adults"),
            ("none", "Anyone, or adults if the study has a warning"),
        ],
    )
    countries = forms.CharField(
        label="Countries", required=False, help_text="Two-letter codes, such as US, GB. Left empty, any."
    )

    def clean_countries(self) -> str:
        codes = self.cleaned_data["countries"].upper().replace(",", " ").split()
        if len(codes) > MOST_COUNTRIES or not all(re.fullmatch("[A-Z]{2}", code) for code in codes):
            raise forms.ValidationError(f"Give up to {MOST_COUNTRIES} two-letter codes, such as US, GB.")
        return ", ".join(codes)


def sendable(text: str) -> str:
    """For words to a worker, where a mark in place of an emoji is better than a payment held up."""
    return UNSENDABLE.sub("\ufffd", text)


def texts(batch: Batch) -> dict[str, str]:
    options, stage = batch.options, batch.stage
    chosen = {
        "title": options["title"] or stage.study.title[:LONGEST_TITLE],
        "description": options["description"] or sendable(usual_description(stage)),
        "keywords": options["keywords"],
    }
    for name, text in chosen.items():
        if found := UNSENDABLE.search(text):
            raise Declined(
                f"MTurk cannot take the character {found[0]!r} in the {name}. Give the batch its own {name} without it."
            )
    return chosen


def properties(batch: Batch) -> Json:
    """The same for all of a batch's HITs, which MTurk then shows as one group."""
    chosen, requirements = texts(batch), _requirements(batch)
    adult = any(each["QualificationTypeId"] == ADULT for each in requirements)
    return {
        "Title": chosen["title"] + (ADULT_NOTE if adult else ""),
        "Description": chosen["description"],
        "Keywords": chosen["keywords"],
        "Reward": f"{batch.reward:.2f}",
        "AssignmentDurationInSeconds": 60 * batch.allowed_minutes,
        "AutoApprovalDelayInSeconds": SECONDS_TO_AUTO_APPROVAL,
        "QualificationRequirements": requirements,
        "Question": f'<ExternalQuestion xmlns="{SCHEMA}"><ExternalURL>{escape(batch.entry_url)}</ExternalURL>'
        "<FrameHeight>0</FrameHeight></ExternalQuestion>",
    }


def _requirements(batch: Batch) -> list[Json]:
    preset, terms = batch.options["qualifications"], batch.stage.study.terms
    wanted = []
    if preset != "none" or (terms and terms.warning):
        wanted.append(_requirement(ADULT, "EqualTo", IntegerValues=[1], ActionsGuarded="PreviewAndAccept"))
    if preset == "paper":
        wanted.append(_requirement(HITS_APPROVED, "GreaterThanOrEqualTo", IntegerValues=[10_000]))
        wanted.append(_requirement(APPROVAL_RATE, "GreaterThanOrEqualTo", IntegerValues=[98]))
    if countries := batch.options["countries"]:
        places = [{"Country": code} for code in countries.split(", ")]
        wanted.append(_requirement(LOCALE, "In", LocaleValues=places))
    return wanted


def _requirement(qualification: str, comparator: str, **rest: object) -> Json:
    return {"QualificationTypeId": qualification, "Comparator": comparator, **rest}
