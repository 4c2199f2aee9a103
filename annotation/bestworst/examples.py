"""A tuple that a manager writes as a test or check question."""

from django import forms

from tasks.limits import MAX_ITEM_CHARACTERS


class TupleForm(forms.Form):
    items = forms.CharField(
        widget=forms.Textarea({"rows": 5, "dir": "auto"}),
        help_text="From 2 to 8, one a line. Make the best and the worst clear to anyone who has read the instructions.",
    )
    context = forms.CharField(
        label="Concepts",
        required=False,
        max_length=300,
        widget=forms.TextInput({"dir": "auto"}),
        help_text="Only if your real tasks name a pair of concepts above their items, such as “France and Germany”.",
    )

    def clean_items(self) -> str:
        items = [line.strip() for line in self.cleaned_data["items"].splitlines() if line.strip()]
        if not 2 <= len(items) <= 8:
            raise forms.ValidationError(f"Give from 2 to 8 items, one a line. There are {len(items):,}.")
        if len(set(items)) < len(items):
            raise forms.ValidationError("Two of the items are the same.")
        if max(map(len, items)) > MAX_ITEM_CHARACTERS:
            raise forms.ValidationError(f"An item has at most {MAX_ITEM_CHARACTERS:,} characters.")
        return "\n".join(items)
