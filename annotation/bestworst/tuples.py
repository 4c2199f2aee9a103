"""Which candidates are on a screen, and in what order. Both follow from the study's seed."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from annotation.bestworst.models import Candidate, Design, Place, Tuple
from annotation.bestworst.sizes import partition_sizes
from tasks.bulk import insert
from tasks.models import Assignment


@dataclass(frozen=True)
class Row:
    candidate_id: int
    set_id: int
    text: str
    concept1: str
    concept2: str
    given_score: float | None


ROW_FIELDS = ("id", "set_id", "text", "concept1", "concept2", "given_score")


@dataclass(frozen=True)
class Screen:
    """`rows` are in the tuple's order, and `order` gives their positions from the top of the screen down."""

    design: Design
    tuple_id: int | None
    rows: list[Row]
    order: list[int]

    @property
    def shown(self) -> list[Row]:
        return [self.rows[position] for position in self.order]


def screen_of(assignment: Assignment, screen: int) -> Screen:
    task = assignment.task
    design = task.stage.design
    assert assignment.member, "Loaded judgments are never shown"
    rng = Random(f"{task.stage.study.seed}/{task.number}/{assignment.member.number}")
    if design.method == Design.Method.PARTITION:
        candidates = Candidate.objects.filter(set__task=task).order_by("id")
        rows = divide(
            [Row(*row) for row in candidates.values_list(*ROW_FIELDS)], design.tuple_size or 0, rng
        )[screen]
        return Screen(design, None, rows, list(range(len(rows))))
    places = list(
        Place.objects.filter(tuple__task=task)
        .order_by("position")
        .values_list("tuple_id", *(f"candidate__{name}" for name in ROW_FIELDS))
    )
    return Screen(
        design,
        places[0][0],
        [Row(*place[1:]) for place in places],
        rng.sample(range(len(places)), len(places)),
    )


def divide(rows: list[Row], size: int, rng: Random) -> list[list[Row]]:
    shuffled = iter(rng.sample(rows, len(rows)))
    return [[next(shuffled) for _ in range(each)] for each in partition_sizes(len(rows), size)]


def add_tuples(
    set_ids: Sequence[int], candidates: Sequence[Sequence[int]], task_ids: Sequence[int] | None = None
) -> list[int]:
    tuple_ids = insert(Tuple, {"set_id": set_ids} | ({"task_id": task_ids} if task_ids else {}))
    places = [
        (tuple_id, position, candidate_id)
        for tuple_id, members in zip(tuple_ids, candidates, strict=True)
        for position, candidate_id in enumerate(members)
    ]
    insert(Place, dict(zip(["tuple_id", "position", "candidate_id"], zip(*places, strict=True), strict=True)))
    return tuple_ids
