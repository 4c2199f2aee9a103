"""A study's figures, from one reading of its answers."""

from collections import Counter
from dataclasses import dataclass

import pandas as pd

from annotation.aggregation.models.epsilon import EPSILON
from annotation.aggregation.systems.comparison import Comparison
from annotation.aggregation.systems.ratings import compare_ratings
from annotation.questions.answers import UNKNOWN, Answers, read_answers
from annotation.questions.gold import ADJUDICATED, HOWS, gold_of
from annotation.questions.language_models.comparison import beside_people, what_models_said
from annotation.questions.language_models.votes import ModelVotes, read_model_votes
from annotation.questions.models import Item, Plan
from annotation.questions.results import agreement
from annotation.questions.results.disputes import most_disputed
from annotation.questions.sample.estimates import sample_report
from tasks import convergence
from tasks.asking import CHOICE, CHOICES, RATING, TEXT, Ask
from tasks.models import Member, Study
from tasks.seams import Json
from tasks.text import plural


@dataclass(frozen=True, eq=False)
class Figures:
    answers: Answers
    gold: dict[str, pd.DataFrame]
    questions: list[Json]
    # Its criteria are the names of the rating questions.
    comparison: Comparison | None
    simulated: int
    warnings: list[str]
    model_votes: list[ModelVotes]
    # Each model beside the people, on each question.
    models: list[Json]
    sample: Json | None

    @property
    def first_two(self) -> bool:
        return self.answers.by_stopping

    def as_dict(self) -> Json:
        given = self.answers.given
        return {
            "items": given["item"].nunique(),
            "answers": len(given),
            "people": given["annotator"][given["annotator"] != UNKNOWN].nunique(),
            "simulated": self.simulated,
            "method": self.answers.plan.gold_method,
            "first_two": self.first_two,
            "questions": self.questions,
            **(self.comparison.as_dict() if self.comparison else {}),
            **(
                {"models": self.models, "model_labels": what_models_said(self.model_votes)}
                if self.model_votes
                else {}
            ),
            **({"sample": self.sample} if self.sample else {}),
            "warnings": self.warnings,
        }


def study_figures(study: Study, answers: Answers | None = None, epsilon: float = EPSILON) -> Figures:
    answers = answers or read_answers(study)
    with convergence.collect() as warnings:
        gold = gold_of(answers)
    questions = [_question(study, ask, answers, gold.get(ask.name)) for ask in answers.asks]
    annotators = answers.given["annotator"]
    if answers.plan.gold_method == Plan.Method.DAWID_SKENE and (
        unknown := int((annotators == UNKNOWN).sum())
    ):
        warnings.append(
            f"Dawid-Skene takes the {plural(unknown, 'answer')} with no annotator for one person’s."
        )
    ratings, unplaced = system_ratings(study, answers)
    if unplaced:
        warnings.append(
            f"The table of systems leaves out {plural(unplaced, 'rating')} with no set or no system."
        )
    scales = [end for ask in answers.asks if ask.kind == RATING for end in (ask.low, ask.high)]
    comparison = None if ratings is None else compare_ratings(ratings, (min(scales), max(scales)))
    rehearsers, model_votes = _rehearsers(study), read_model_votes(study)
    simulated, models = (
        int(annotators.isin(rehearsers).sum()),
        beside_people(answers, model_votes, rehearsers, epsilon),
    )
    sample = sample_report(study, answers, model_votes)
    return Figures(answers, gold, questions, comparison, simulated, warnings, model_votes, models, sample)


def _rehearsers(study: Study) -> list[int]:
    return list(study.members.filter(source=Member.Source.SIMULATED).values_list("id", flat=True))


def system_ratings(study: Study, answers: Answers) -> tuple[pd.DataFrame | None, int]:
    """What `compare_ratings` takes, if anything, and how many ratings of a study of systems have no place in it."""
    rated = [
        answers.votes[ask.name].assign(criterion=ask.name)
        for ask in answers.asks
        if ask.kind == RATING and len(answers.votes[ask.name])
    ]
    made = Item.objects.filter(study=study).exclude(system="").values_list("id", "set", "system")
    if not rated or not made:
        return None, 0
    items, votes = pd.DataFrame(made, columns=["item", "set", "system"]), pd.concat(rated)
    ratings = votes.merge(items[items["set"] != ""]).rename(columns={"number": "value"})
    ratings["annotator"] = ratings["annotator"].astype(str).where(ratings["annotator"] != UNKNOWN, "")
    return (ratings if len(ratings) else None), len(votes) - len(ratings)


def _question(study: Study, ask: Ask, answers: Answers, gold: pd.DataFrame | None) -> Json:
    votes = answers.votes[ask.name]
    row: Json = {
        "name": ask.name,
        "kind": ask.kind,
        "prompt": ask.prompt,
        "items": votes["item"].nunique(),
        "answers": votes["answer"].nunique(),
    }
    if ask.kind == TEXT or gold is None:
        return row | {"agreement": []}
    ballots, hows = agreement.compared(answers, ask), gold["how"].value_counts()
    if ask.kind == RATING:
        row["mean"] = float(votes["number"].mean()) if len(votes) else None
    return row | {
        "items_compared": len(ballots.answers),
        "agreement": agreement.measures(ask, ballots),
        "labels": _labels(ask, votes, gold, agreement.by_label(ask, ballots)),
        "confusions": agreement.confusions(ask, ballots),
        "how": {how: int(hows[how]) for how in HOWS if how in hows},
        "disputed": int(gold["disputed"].sum()),
        "undecided": int((gold["disputed"] & (gold["how"] != ADJUDICATED)).sum()),
        "most_disputed": most_disputed(study, ask, gold, votes),
    }


def _labels(ask: Ask, votes: pd.DataFrame, gold: pd.DataFrame, agreed: dict[str, float | None]) -> list[Json]:
    """How often each label or rating was given, and how often a label is in the gold."""
    if ask.kind == RATING:
        given = Counter(votes["number"].tolist())
        return [{"label": number, "votes": given[number]} for number in sorted({*ask.scale, *given})]
    given, values = Counter(votes["label"].tolist()), gold["value"].dropna().tolist()
    if ask.kind != CHOICE:
        values = [mark if ask.kind == CHOICES else mark["label"] for value in values for mark in value]
    kept = Counter(values)
    return [
        {"label": label, "votes": given[label], "gold": kept[label], "agreement": agreed.get(label)}
        for label in dict.fromkeys([*ask.options, *given, *kept])
        if label
    ]
