from django import forms
from django.core.validators import RegexValidator

from tasks.channels.prolific import rules
from tasks.form_values import JSONField
from tasks.seams import Json

_an_id = RegexValidator(r"\A[0-9a-f]{24}\Z", "An id at Prolific is 24 digits and letters from a to f.")


class ProlificOptions(forms.Form):
    title = forms.CharField(
        label="Title on Prolific", required=False, max_length=200, help_text="Left empty, the study's title."
    )
    description = forms.CharField(
        label="Description",
        required=False,
        max_length=5000,
        widget=forms.Textarea(attrs={"rows": 5}),
        help_text="Plain text that people read before they take a place. Left empty, the start of the instructions "
        "and the questions.",
    )
    project = forms.CharField(
        label="Project id",
        required=False,
        validators=[_an_id],
        help_text="Its workspace pays. Needed only if you have several workspaces.",
    )
    account = forms.ChoiceField(
        label="Kind of account",
        initial="academic",
        choices=[("academic", "Academic or non-profit (33.3% fee)"), ("company", "Company (42.8% fee)")],
        help_text="For estimates. At launch, Prolific itself names the price.",
    )
    vat_percent = forms.FloatField(
        label="VAT on the fee (%)", initial=20, min_value=0, max_value=100, help_text="For estimates too."
    )
    content_warning = forms.ChoiceField(
        label="Content warning",
        required=False,
        choices=[
            ("", "Sensitive if the study has a warning"),
            ("sensitive", "Sensitive"),
            ("explicit", "Explicit"),
        ],
    )
    devices = forms.ChoiceField(
        label="Devices", initial="any", choices=[("any", "Any"), ("desktop", "Computers only")]
    )
    visits_each = forms.IntegerField(
        label="Places that one person may take", initial=1, min_value=1, max_value=1000
    )
    failed_test = forms.ChoiceField(
        label="People who fail the test",
        initial="paid",
        choices=[
            ("paid", "Are paid for their time"),
            ("unpaid", "Are not paid: it is a comprehension check"),
        ],
        help_text="A comprehension check asks only about the instructions, with two tries and no free text.",
    )
    screen_outs = forms.IntegerField(
        label="Failures to set money aside for",
        required=False,
        min_value=1,
        max_value=10_000,
        help_text="Left empty, one for every two places. If more fail, the batch pauses and asks you.",
    )
    filter_set = forms.CharField(
        label="Filter set id",
        required=False,
        validators=[_an_id],
        help_text="Who may take part, as saved at Prolific. With no filters, anyone may.",
    )
    filters = JSONField(
        label="Or filters, in Prolific's JSON",
        required=False,
        widget=forms.Textarea(attrs={"rows": 2}),
        help_text='Such as [{"filter_id": "previous_studies_blocklist", "selected_values": ["…"]}].',
    )

    def clean_filters(self) -> list[Json] | None:
        filters = self.cleaned_data["filters"]
        if filters is None:
            return None
        if not (
            isinstance(filters, list)
            and all(isinstance(each, dict) and each.get("filter_id") for each in filters)
        ):
            raise forms.ValidationError("Give a list of objects, each with a filter_id.")
        if rules.weighted(filters):
            raise forms.ValidationError(rules.WEIGHTED)
        if self.cleaned_data.get("filter_set"):
            raise forms.ValidationError("Give filters or a filter set, and not both.")
        return filters
