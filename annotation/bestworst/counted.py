"""One reading of a study's counted judgments, as arrays. Every figure and table starts from it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain, count, product
from sys import intern

import numpy as np
import pandas as pd
from django.db.models import Count
from django.db.models.functions import Coalesce

from annotation.aggregation.bestworst.judgments import NONE, Judgments
from annotation.bestworst.models import LARGEST_TUPLE, Candidate, Entry, Judgment, Place
from tasks.models import Member, Study
from tasks.models.queue import counted_answer

_CHUNK = 20_000
_CANDIDATE_COLUMNS = {
    "id": "id",
    "set": "set__name",
    "item": "text",
    "concept1": "concept1",
    "concept2": "concept2",
    "probability": "probability",
    "given_score": "given_score",
    "extra": "extra",
    "withdrawn": "withdrawn",
}


@dataclass(frozen=True, eq=False)
class Counted:
    """Each array has a row for each judgment, oldest first. Tuples of only equals are here, as `unasked` ties.

    `positions` is each tuple's places in the order shown, and `shown` their rows in `items`, padded with -1.
    `best` and `worst` are positions. LARGEST_TUPLE is the position of nothing. An array's type may be just wide enough
    for its values, so widen it for arithmetic.
    """

    items: pd.DataFrame
    members: Mapping[int, Member]
    answer_ids: np.ndarray
    criteria: np.ndarray
    tuple_ids: np.ndarray
    member_ids: np.ndarray
    positions: np.ndarray
    shown: np.ndarray
    best: np.ndarray
    worst: np.ndarray
    unasked: np.ndarray

    def judgments(self, criterion: int) -> Judgments:
        """What was answered on one criterion, over all of the study's candidates. Annotators are pseudonyms."""
        chosen = (self.criteria == criterion) & ~self.unasked
        shown, positions, member_ids = self.shown[chosen], self.positions[chosen], self.member_ids[chosen]
        best, worst = (
            np.where(positions == picks[chosen, None], shown, NONE).max(axis=1)
            for picks in (self.best, self.worst)
        )
        active = np.unique(member_ids[member_ids != NONE])
        return Judgments(
            items=self.items,
            tuples=shown,
            best=best,
            worst=worst,
            annotators=pd.Index(active).get_indexer(pd.Index(member_ids)),
            annotator_names=[self.members[member_id].pseudonym for member_id in active.tolist()],
            answered_by={member.pseudonym: member.answered_by for member in self.members.values()},
        )


def read_counted(study: Study, criterion: int | None = None) -> Counted:
    """All criteria with the ties that nobody was asked for, or else only what is stored for one criterion."""
    # Answers come first, in one query: whatever they refer to is then there, even while people work.
    order_codes: dict[str, int] = defaultdict(count().__next__)
    stored = Judgment.objects.filter(counted_answer("answer__"), answer__assignment__task__stage__study=study)
    picks = (Coalesce(end, LARGEST_TUPLE) for end in ("best", "worst"))
    rows = (
        (stored if criterion is None else stored.filter(criterion=criterion))
        .values_list("answer_id", "criterion", "tuple_id", *picks, "answer__assignment__member_id", "order")
        .iterator(_CHUNK)
    )
    table = _integers(((*row[:5], row[5] or NONE, order_codes[row[6]]) for row in rows), 7)
    table = table[np.lexsort((table[:, 1], table[:, 0]))]
    equals = _tuples_of_equals(study)
    if criterion is None and len(table) and (designed := [id for id, loaded in equals.items() if not loaded]):
        answers = enumerate(np.repeat(designed, study.stages.get().answers_wanted), table[-1, 0] + 1)
        ties = (
            (answer, number, tuple_id, LARGEST_TUPLE, LARGEST_TUPLE, NONE, order_codes["0"])
            for (answer, tuple_id), number in product(answers, np.unique(table[:, 1]))
        )
        table = np.concatenate([table, _integers(ties, 7)])
    # These stay in memory beside the scoring, which needs the most.
    answer_ids, criteria, tuple_ids, best, worst, member_ids, orders = map(_narrowed, table.T)
    del table
    judged, tuple_of = np.unique(tuple_ids, return_inverse=True)
    items, positions = _candidates(study), _positions(list(order_codes))[orders]
    return Counted(
        items=items.reset_index(),
        members=study.members.in_bulk(),
        answer_ids=answer_ids,
        criteria=criteria,
        tuple_ids=tuple_ids,
        member_ids=member_ids,
        positions=positions,
        shown=_places(judged, items.index)[tuple_of[:, None], positions],
        best=best,
        worst=worst,
        unasked=np.isin(tuple_ids, list(equals)) & (member_ids == NONE),
    )


def _tuples_of_equals(study: Study) -> dict[int, bool]:
    """Tuples that have one place for several systems and no task, and whether each came with a loaded judgment."""
    entries = Entry.objects.filter(tuple__set__study=study, tuple__task=None)
    found = (
        entries.values("tuple_id")
        .annotate(systems=Count("system"), places=Count("position", distinct=True))
        .filter(systems__gt=1, places=1)
    )
    alone = [row["tuple_id"] for row in found]
    if not alone:
        return {}
    of_study = {"tuple__set__study": study}
    # An item that no system made has a place and no entry.
    larger = set(Place.objects.filter(position=1, **of_study).values_list("tuple_id", flat=True))
    loaded = set(Judgment.objects.filter(order="0", **of_study).values_list("tuple_id", flat=True))
    return {id: id in loaded for id in sorted(alone) if id not in larger}


def _integers(rows: Iterable[Iterable[int]], width: int) -> np.ndarray:
    return np.fromiter(chain.from_iterable(rows), dtype=np.int64).reshape(-1, width)


def _narrowed(integers: np.ndarray) -> np.ndarray:
    return pd.to_numeric(integers, downcast="integer")


def _places(tuple_ids: np.ndarray, candidate_ids: pd.Index) -> np.ndarray:
    """Where each tuple's candidates are in `candidate_ids`, with one more column that is always empty."""
    places = np.full((len(tuple_ids), LARGEST_TUPLE + 1), NONE, dtype=np.int32)
    for start in range(0, len(tuple_ids), _CHUNK):
        wanted = tuple_ids[start : start + _CHUNK]
        rows = Place.objects.filter(tuple__gte=int(wanted[0]), tuple__lte=int(wanted[-1]))
        found = _integers(rows.values_list("tuple_id", "position", "candidate_id").iterator(_CHUNK), 3)
        owners, positions, candidates = found[np.isin(found[:, 0], wanted)].T
        places[start + wanted.searchsorted(owners), positions] = candidate_ids.get_indexer(
            pd.Index(candidates)
        )
    return places


def _positions(orders: list[str]) -> np.ndarray:
    """Orders such as "2031" as rows of positions, padded with the empty column of `_places`."""
    width = max(map(len, orders), default=2)
    return _integers((map(int, order.ljust(width, str(LARGEST_TUPLE))) for order in orders), width).astype(
        np.int8
    )


def _candidates(study: Study) -> pd.DataFrame:
    rows = Candidate.objects.filter(set__study=study).order_by("id").values_list(*_CANDIDATE_COLUMNS.values())
    # Equal set names and concepts share one string, and candidates with no other columns one empty dict.
    nothing: dict[str, object] = {}
    lean = (
        (id, intern(name), text, intern(first), intern(second), *numbers, extra or nothing, withdrawn)
        for id, name, text, first, second, *numbers, extra, withdrawn in rows.iterator(_CHUNK)
    )
    frame = pd.DataFrame(lean, columns=list(_CANDIDATE_COLUMNS), dtype=object)
    types = {"id": np.int64, "probability": float, "given_score": float, "withdrawn": bool}
    return frame.astype(types).set_index("id")
