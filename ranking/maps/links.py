"""Ranking the statements about each pair of concepts. Scores of different kinds are never compared."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from django.db.models import Count, Max

from annotation.bestworst.results import Results, study_results
from ranking.corpus.review import kept_statements
from ranking.maps.statements import Wording, study_wordings
from ranking.models import RankerScore, TrainedRanker
from tasks.models import Study

# In order of trust.
BASES = ("gold", "file", "ranker", "heuristic")
WORDS_THAT_SUFFICE = 4


@dataclass(frozen=True)
class Ranking:
    """Statements whose scores can be compared, best first."""

    basis: str
    set: str
    scored: list[tuple[float, Wording]]


@dataclass(frozen=True)
class Link:
    """All that is said about two concepts. The first ranking's first statement labels the edge."""

    rankings: list[Ranking]

    @property
    def basis(self) -> str:
        return self.rankings[0].basis

    @property
    def score(self) -> float:
        return self.rankings[0].scored[0][0]

    @property
    def best(self) -> Wording:
        return self.rankings[0].scored[0][1]

    @property
    def size(self) -> int:
        return sum(len(ranking.scored) for ranking in self.rankings)


@dataclass(frozen=True)
class ConceptMap:
    links: dict[frozenset[str], Link]
    judgments: int
    simulated: int
    ranker_simulated: bool
    unscored_by: int | None  # the id of a ranker that has yet to score some statements


def study_map(study: Study) -> ConceptMap:
    """Callers share the result, so they must not change it."""
    ranker_id = study.rankers.aggregate(newest=Max("id"))["newest"]
    statements = kept_statements(study).aggregate(Count("id"), Max("id"), Count("candidate"))
    scores = RankerScore.objects.filter(ranker=ranker_id).aggregate(Count("id"), Max("id"))
    revision = *study.concepts.values_list("name", "kept"), *statements.values(), *scores.values()
    return _cached_map(study, study_results(study), ranker_id, revision)


@lru_cache(maxsize=4)
def _cached_map(study: Study, results: Results, ranker_id: int | None, revision: object) -> ConceptMap:
    table = results.scaling.scores
    gold, given = (
        dict(zip(zip(rows["set"], rows["item"], strict=True), rows[column], strict=True))
        for column, rows in (
            ("score", table[table["appearances"] > 0]),
            ("given_score", table[table["given_score"].notna()]),
        )
    )
    predicted = dict(RankerScore.objects.filter(ranker=ranker_id).values_list("digest", "score"))
    pairs: dict[frozenset[str], dict[tuple[str, str], list[tuple[float, Wording]]]] = defaultdict(dict)
    unscored = False
    for each in study_wordings(study):
        if (key := (each.set, each.text)) in gold:
            group, score = ("gold", each.set), gold[key]
        elif key in given:
            group, score = ("file", each.set), given[key]
        elif predicted and each.digest in predicted:
            group, score = ("ranker", each.set), predicted[each.digest]
        else:
            group, score, unscored = ("heuristic", ""), _heuristic(each), True
        pairs[each.pair].setdefault(group, []).append((float(score), each))
    return ConceptMap(
        {pair: _link(groups) for pair, groups in pairs.items()},
        judgments=results.scaling.judgments,
        simulated=results.simulated,
        ranker_simulated=TrainedRanker.objects.filter(id=ranker_id, simulated__gt=0).exists(),
        unscored_by=ranker_id if unscored else None,
    )


def _heuristic(wording: Wording) -> float:
    """The chance that it is well formed, less a share for each word that it is short of saying something."""
    words = len(wording.text.split()) - len(wording.source.split()) - len(wording.target.split())
    probability = 1 if wording.probability is None else wording.probability
    return probability * min(max(words, 0), WORDS_THAT_SUFFICE) / WORDS_THAT_SUFFICE


def _link(groups: dict[tuple[str, str], list[tuple[float, Wording]]]) -> Link:
    def order(scored: tuple[float, Wording]) -> tuple[float, float, int, str]:
        score, each = scored
        return -score, -_heuristic(each), len(each.text), each.text

    rankings = [Ranking(*group, sorted(scored, key=order)) for group, scored in groups.items()]
    return Link(sorted(rankings, key=lambda each: (BASES.index(each.basis), -len(each.scored), each.set)))
