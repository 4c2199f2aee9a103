"""Changing what is shown and asked. Pages, commands, the API and set-up files all end here."""

from collections.abc import Mapping, Sequence

from django.db import transaction
from django.utils import translation

from annotation.questions import starts, stopping
from annotation.questions.making import answer_stage
from annotation.questions.models import Item
from annotation.questions.setup import asked, columns, keys
from annotation.questions.setup.columns import Column
from tasks.asking import SPANS, Ask, check_together
from tasks.errors import UserError
from tasks.models import Study
from tasks.studies.stages import set_instructions


class Draft:
    """A study's columns and questions while they are being changed. Hold the study's lock until `save`."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.columns, self.asks = columns.shown(study), asked.current(study)
        self.renamed: dict[str, str] = {}

    def find(self, name: str) -> Ask:
        for same in (str, str.lower):
            if found := next((ask for ask in self.asks if same(ask.name) == name), None):
                return found
        there = ", ".join(ask.name for ask in self.asks) or "none"
        raise UserError(f"There is no question “{name}”. The questions are: {there}.")

    def replace(self, name: str, ask: Ask) -> None:
        if ask.name != name:
            if asked.is_answered(self.study, name):
                raise UserError(f"“{name}” has answers, so its name cannot change. Its wording can.")
            self.renamed[name] = ask.name
        self.asks = asked.replaced(self.asks, name, ask)

    def remove(self, name: str) -> None:
        self.asks.remove(ask := self.find(name))
        if later := next((each for each in self.asks if each.depends_on == ask.name), None):
            raise UserError(f"“{later.name}” depends on “{ask.name}”. Change or remove that one first.")

    def move(self, name: str, place: int) -> None:
        self.asks.remove(ask := self.find(name))
        self.asks.insert(max(place, 0), ask)

    def add_start(self, start: str) -> None:
        """Its questions go after those that are there, and none is added twice."""
        field = next(iter(columns.markable(self.columns)), "")
        with translation.override(self.study.language):
            new = starts.questions_of(start, field or "text")
        names = {ask.name for ask in self.asks}
        self.asks += [ask for ask in new if ask.name not in names]
        marks = any(ask.kind == SPANS for ask in new)
        if marks and not self.columns and not Item.objects.filter(study=self.study).exists():
            self.columns = [Column("text")]

    def checked(self) -> list[Ask]:
        return check_together(self.asks, columns.markable(self.columns))

    def save(self) -> None:
        if (self.columns, self.asks) != (columns.shown(self.study), asked.current(self.study)):
            _save(self.study, self.columns, self.checked(), self.renamed)


@transaction.atomic
def _save(study: Study, shown: Sequence[Column], asks: Sequence[Ask], renamed: Mapping[str, str]) -> None:
    study.require_open()
    stage = answer_stage(study)
    columns.save(stage, shown)
    asked.save(stage, asks)
    for each in study.stages.all():
        keys.keep_valid(each, asks, renamed)
    set_instructions(stage, stage.instructions, reworded=True)
    stopping.settings_changed(study)
