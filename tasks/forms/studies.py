"""The small forms that create and steer a study."""

from typing import Any

from django import forms
from django.conf import settings
from django.utils.html import format_html

from tasks import registry
from tasks.models.studies import MOST_ANSWERS_WANTED


class NewStudyForm(forms.Form):
    title = forms.CharField(
        max_length=200, help_text="Annotators see it too.", widget=forms.TextInput({"dir": "auto"})
    )
    goal = forms.ChoiceField(label="What do you want to learn?", widget=forms.RadioSelect, required=False)
    # No page shows it. A post may name a type in place of a goal.
    type = forms.CharField(required=False)
    language = forms.ChoiceField(
        label="Annotators’ language",
        choices=settings.LANGUAGES,
        required=False,
        help_text="Outside workers get it too. Your own pages stay in English.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["goal"].choices = [  # type: ignore[attr-defined]
            (key, format_html("{} <small>{}</small>", goal.question, goal.outcome))
            for key, (_, goal) in registry.goals().items()
        ]


class AnswerCountForm(forms.Form):
    answers = forms.IntegerField(label="The number of answers", min_value=1, max_value=MOST_ANSWERS_WANTED)
