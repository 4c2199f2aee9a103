"""The instructions, how many answers an item gets, and how they become gold."""

from collections.abc import Collection
from typing import Any

from django import forms
from django.db import transaction

from annotation.questions import stopping, texts
from annotation.questions.adjudication.disputes import follow_instructions
from annotation.questions.making import answer_stage
from annotation.questions.models import Plan
from annotation.questions.settling.advice import FEWEST_ANSWERS
from tasks import history
from tasks.form_values import EditForm
from tasks.models import Study
from tasks.models.studies import MOST_ANSWERS_WANTED
from tasks.studies.stages import set_instructions, update_tasks, want_answers

PLANNED = ("gold_method", "stop_at", "most_answers", "sample_size")
# What turning the stopping rule on sets too, unless the same change says otherwise.
WITH_STOPPING = {"answers_wanted": FEWEST_ANSWERS, "gold_method": Plan.Method.DAWID_SKENE.value}


class RulesForm(EditForm):
    instructions = forms.CharField(
        required=False,
        max_length=50_000,
        help_text="Shown before the first item, and whenever someone asks. You can use Markdown.",
        widget=forms.Textarea({"rows": 5, "dir": "auto"}),
    )
    answers_wanted = forms.IntegerField(
        label="Answers for each item",
        min_value=1,
        max_value=MOST_ANSWERS_WANTED,
        help_text="Three or more give a majority. If items stop when settled, this many are asked first.",
    )
    gold_method = forms.ChoiceField(
        label="Gold for choices",
        choices=Plan.Method.choices,
        help_text="Dawid-Skene trusts careful people more. It pays when each person answers many items.",
    )
    stop_at = forms.FloatField(
        label="Stop asking when an item is this certain",
        required=False,
        min_value=0.5,
        max_value=0.999,
        help_text="Such as 0.95: more people answer only while a label is in doubt. Turning it on also chooses "
        "two answers and Dawid-Skene above. Empty gives every item the same number of answers.",
    )
    most_answers = forms.IntegerField(
        label="Most answers for an item in doubt", min_value=FEWEST_ANSWERS, max_value=100
    )
    sample_size = forms.IntegerField(
        label="Ask people about a random sample of this many items",
        required=False,
        min_value=1,
        max_value=10_000_000,
        help_text="Such as 100, while a model labels every item: the sample corrects the model’s means and shares. "
        "You can enlarge it later, and no answer is lost. Empty asks people about all items.",
    )

    def __init__(self, study: Study, data: Any = None, *, chosen: Collection[str] = ()) -> None:
        """`chosen` are the settings that were given by name, even if they do not change."""
        self.study, self.stage, self.chosen = study, answer_stage(study), chosen
        self.plan = Plan.objects.get(stage=self.stage)
        today = {"instructions": self.stage.instructions, "answers_wanted": self.stage.answers_wanted}
        super().__init__(data, initial=today | {name: getattr(self.plan, name) for name in PLANNED})

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        if self.errors or values["stop_at"] is None:
            return values
        for name, usual in WITH_STOPPING.items():
            if self.plan.stop_at is None and values[name] == self.initial[name] and name not in self.chosen:
                values[name] = usual
        if values["answers_wanted"] < FEWEST_ANSWERS:
            self.add_error("answers_wanted", "It takes at least two answers to settle an item.")
        elif values["most_answers"] < values["answers_wanted"]:
            self.add_error("most_answers", "It cannot be under the answers that each item gets first.")
        return values

    @transaction.atomic
    def save(self) -> None:
        values = self.cleaned_data
        self.study.lock()
        set_instructions(self.stage, values["instructions"])
        follow_instructions(self.study)
        if all(values[name] == self.initial[name] for name in (*PLANNED, "answers_wanted")):
            return
        self.study.require_open()
        for name in PLANNED:
            history.record(self.stage, name, str(self[name].label), self.initial[name], values[name])
            setattr(self.plan, name, values[name])
        self.plan.save(update_fields=PLANNED)
        want_answers(self.stage, values["answers_wanted"])
        if values["sample_size"] != self.initial["sample_size"]:
            texts.count_change(self.study)
            update_tasks(self.study)
        stopping.settings_changed(self.study)
