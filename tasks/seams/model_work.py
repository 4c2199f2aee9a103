"""How a study type puts its tasks to a language model, and keeps the replies apart from people's answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from tasks.models import LanguageModel, ModelReply, Study
from tasks.seams.values import Json


@dataclass(frozen=True)
class Question:
    text: str  # the task as people see it, and the form of the reply
    shown: Json  # whatever `read` and `store` need


class ModelWork(Protocol):
    # What one call asks about, such as "tuple".
    noun: str

    def obstacle(self, study: Study) -> str:
        """Why a model cannot be asked, with the remedy, or ""."""

    def default_prompt(self, study: Study) -> str:
        """The part that a manager can edit, made from the instructions and wording that people see."""

    def units(self, study: Study) -> Sequence[str]:
        """Lasting keys of what there is to ask. What people have answered comes first, so a small cap is useful."""

    def question(self, study: Study, model: LanguageModel, unit: str) -> Question:
        """Shuffled by the seed, the model's id and the unit. It holds no system's name, key or other answer.

        Raises UserError if the unit is no longer asked, as when its item has been withdrawn.
        """

    def read(self, question: Question, text: str) -> Json:
        """The reply's value, validated as a person's is, or UserError. Never a guess."""

    def store(self, reply: ModelReply, question: Question, value: Json) -> None:
        """In the caller's transaction, and in rows that are deleted with the reply."""

    def review(self, replies: Sequence[ModelReply]) -> list[tuple[Json, Json]]:
        """For each reply, what it was about and its value. An invalid one has an empty value."""
