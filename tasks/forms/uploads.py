"""Choosing a file, and saying how to read it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django import forms
from django.core.files.base import ContentFile, File

from tasks import limits
from tasks.seams import ReadOptions
from tasks.studies.uploads import PASTED_NAME

# Well within what Django takes in a field that is not a file.
MOST_PASTED_BYTES = 1024**2
MOST_MEGABYTES = limits.MAX_FILE_BYTES // 1024**2
FILE_TOO_LARGE = f"The file is larger than the limit of {MOST_MEGABYTES} MB. Split it."
PASTE_TOO_LARGE = "That is more than the 1 MB that can be pasted. Save it as a .txt file and upload that."

UPDATE_LABEL = (
    "Load it as an update: correct the items whose id or file name is known. They keep their answers"
)


def model_field() -> forms.CharField:
    return forms.CharField(
        label="If these answers are a model’s, its name",
        help_text="They are then set beside people’s answers, and never among them.",
        required=False,
        widget=forms.TextInput({"dir": "auto", "autocomplete": "off"}),
    )


class FileForm(forms.Form):
    file = forms.FileField(
        help_text=f"CSV, TSV, xlsx, JSON, JSON Lines, Parquet, plain text or a zip, up to {MOST_MEGABYTES} MB.",
        widget=forms.FileInput({"data-most-bytes": limits.MAX_FILE_BYTES, "data-too-large": FILE_TOO_LARGE}),
        error_messages={
            "required": "Choose a file.",
            "empty": "The file is empty. Add a header and at least one row.",
        },
    )

    update = forms.BooleanField(required=False, label=UPDATE_LABEL)
    model = model_field()

    def clean_file(self) -> File:
        if self.cleaned_data["file"].size > limits.MAX_FILE_BYTES:
            raise forms.ValidationError(FILE_TOO_LARGE)
        return self.cleaned_data["file"]


class PasteForm(forms.Form):
    pasted = forms.CharField(
        label="Items",
        help_text="One on each line.",
        strip=False,
        widget=forms.Textarea(
            {
                "rows": 5,
                "dir": "auto",
                "data-most-bytes": MOST_PASTED_BYTES,
                "data-too-large": PASTE_TOO_LARGE,
            }
        ),
        error_messages={"required": "Paste or type at least one item."},
    )

    def clean_pasted(self) -> File:
        if len(content := self.cleaned_data["pasted"].encode()) > MOST_PASTED_BYTES:
            raise forms.ValidationError(PASTE_TOO_LARGE)
        return ContentFile(content, PASTED_NAME)


def quotes_field() -> forms.ChoiceField:
    return forms.ChoiceField(
        label="Double quotes",
        required=False,
        choices=[("", "Automatic"), ("csv", "Enclose cells"), ("none", "Are text")],
    )


def no_header_field() -> forms.BooleanField:
    return forms.BooleanField(required=False, label="There is no header: the first row is data too")


class ColumnGroup(NamedTuple):
    heading: str
    fields: list[forms.BoundField]
    is_used: bool


class ReadOptionsForm(forms.Form):
    encoding = forms.ChoiceField(
        required=False,
        choices=[("", "utf-8"), *((name, name) for name in limits.ENCODINGS if name != "utf-8")],
    )
    sheet = forms.CharField(required=False, strip=False, widget=forms.TextInput({"placeholder": "Automatic"}))
    quotes = quotes_field()
    no_header = no_header_field()
    picks = forms.ChoiceField(
        label="Picks are",
        required=False,
        choices=[("", "Automatic"), ("texts", "Items’ texts"), ("positions", "Positions: 1 or A")],
    )
    folders = forms.ChoiceField(
        label="Sub-folders are",
        help_text="Among systems’ folders, files of one name are outputs for one source.",
        required=False,
        choices=[("", "Automatic"), ("sets", "Sets"), ("systems", "Systems"), ("none", "Neither")],
    )
    skip_invalid = forms.BooleanField(
        required=False, label="Leave out invalid answers, instead of refusing the file"
    )
    update = forms.BooleanField(required=False, label=UPDATE_LABEL)
    model = model_field()

    def __init__(self, *args: Any, roles: Sequence[str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.roles = {role: f"column-{role}" for role in roles}
        for role, name in self.roles.items():
            self.fields[name] = forms.CharField(label=role, required=False, strip=False, widget=forms.Select)

    def options(self) -> ReadOptions:
        self.is_valid()
        given = self.cleaned_data
        return ReadOptions(
            columns={role: given[name] for role, name in self.roles.items() if given.get(name)},
            encoding=given.get("encoding") or None,
            sheet=given.get("sheet") or None,
            quotes=given.get("quotes") or None,
            no_header=given["no_header"],
            picks=given.get("picks") or None,
            skip_invalid=given["skip_invalid"],
            update=given["update"],
            folders=given.get("folders") or None,
            # Even a name that the field refuses is passed on, or the answers would be read as people's.
            model=self.data.get("model", "").strip() or None,
        )

    def offer_columns(self, headers: Sequence[str], found: Mapping[str, str]) -> None:
        """Fill each role's select, which also shows the column that was found for it."""
        chosen = self.options().columns
        for role, name in self.roles.items():
            automatic = "Automatic" if role in chosen else f"{found[role]} (found)" if role in found else "—"
            self.fields[name].widget.choices = [("", automatic), *((header, header) for header in headers)]

    def text_column(self) -> forms.BoundField:
        return self[next(iter(self.roles.values()))]

    def column_groups(self, named: Mapping[str, Sequence[str]]) -> list[ColumnGroup]:
        """The selects of the other roles: the named groups, and then the rest."""
        grouped = {role for roles in named.values() for role in roles}
        rest = [role for role in list(self.roles)[1:] if role not in grouped]
        chosen = self.options().columns.keys()
        return [
            ColumnGroup(heading, [self[self.roles[role]] for role in roles], not chosen.isdisjoint(roles))
            for heading, roles in {**named, "Other columns, if your file has them": rest}.items()
            if roles
        ]
