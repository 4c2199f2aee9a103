"""Making a study's tasks: one for each set in a partition, and one for each tuple in the other designs."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import ceil

import numpy as np
from django.db import transaction
from django.db.models import Count, F, Max, Q

from annotation.bestworst.design import lineups, plans, remaking
from annotation.bestworst.design.designs import balanced_tuples, tuples_for_added
from annotation.bestworst.design.sizes import different_tuples, partition_sizes
from annotation.bestworst.models import COMPARING, Candidate, CandidateSet, Design, Place, Round
from annotation.bestworst.tuples import add_tuples
from tasks.db.bulk import chunks
from tasks.errors import UserError
from tasks.models import Study, Task
from tasks.queue.task_making import add_tasks
from tasks.seams import Progress

TUPLES_A_TRANSACTION = 4000


def make_tasks(study: Study, progress: Progress) -> None:
    design = _settled_design(study)
    if design.method == Design.Method.PARTITION:
        _make_set_tasks(study, design, progress)
        return
    if design.method in COMPARING:
        lineups.make_tasks(design, progress)
        return
    if design.method == Design.Method.ADAPTIVE:
        # It brings pandas and SciPy, which no other design needs.
        from annotation.bestworst.design.adapting import adapt

        adapt(study, progress)
        return
    while round := _unfinished_round(study, design):
        _make_round(study, design, round, progress)
    remaking.catch_up(study)


def make_tasks_for_restored(design: Design, candidate_ids: Sequence[int]) -> None:
    """For those that were withdrawn when their tasks would have been made."""
    study, restored = design.stage.study, Candidate.objects.filter(id__in=candidate_ids)
    if design.method == Design.Method.PARTITION:
        if design.tuple_size and restored.filter(set__task=None).exists():
            _make_set_tasks(study, design, lambda share: None)
        return
    if not (left_out := set(restored.filter(left_out=True).values_list("id", flat=True))):
        return
    designed = Q(tuple__task__isnull=False) | Q(tuple__remade__isnull=False)
    left_out -= set(
        Place.objects.filter(designed, candidate__in=left_out).values_list("candidate", flat=True)
    )
    planned, rng = plans.plan(design), np.random.default_rng([study.seed, 0, design.item_changes])
    sets, size = set(restored.filter(id__in=left_out).values_list("set", flat=True)), planned.tuple_size
    appearances = _appearances(study, design)
    for each in (each for each in planned.asked if each.id in sets):
        remaining = Candidate.objects.filter(set=each.id, withdrawn=False).order_by("id")
        ids = sorted(remaining.values_list("id", flat=True), key=left_out.__contains__)
        count, earlier = _mixing(len(ids), len(set(ids) - left_out), size, appearances)
        tuples = np.array(ids)[balanced_tuples(len(ids), size, count, rng, earlier=earlier)].tolist()
        add_tuples([each.id] * count, tuples, add_tasks(design.stage, [planned.seconds(each, 1)] * count))


@transaction.atomic
def _settled_design(study: Study) -> Design:
    """Fix the defaults, so that candidates added later cannot change them."""
    study.lock()
    design = plans.design_of(study)
    made = design.stage.tasks.exclude(sizing=Task.Sizing.LOADED)
    if (
        not design.method
        or not design.tuple_size
        or (design.method in plans.USUAL_TUPLES_AN_ITEM and not design.tuple_count)
    ):
        planned = plans.plan(design)
        if obstacles := plans.obstacles(planned):
            raise UserError(" ".join(obstacles))
        for name in ("method", "tuple_size", "tuple_count"):
            if not getattr(design, name):
                design.worked_out[name] = getattr(planned, name)
            setattr(design, name, getattr(planned, name))
        design.save()
    elif not made.exists() and (obstacles := plans.too_many_tuples(plans.plan(design))):
        raise UserError(" ".join(obstacles))
    return design


def _make_set_tasks(study: Study, design: Design, progress: Progress) -> None:
    planned = plans.plan(design)
    without_task = CandidateSet.objects.filter(study=study, task=None)
    waiting = set(without_task.values_list("id", flat=True))
    sets = [each for each in planned.asked if each.id in waiting]
    for index, chunk in enumerate(chunks(sets, 500)):
        with transaction.atomic():
            study.lock()
            sizes = {each.id: each for each in chunk}
            remaining = Count("candidates", filter=Q(candidates__withdrawn=False))
            new = list(without_task.filter(id__in=sizes).annotate(n=remaining).filter(n__gt=1).order_by("id"))
            screens = [len(partition_sizes(each.n, planned.tuple_size)) for each in new]
            seconds = [
                planned.seconds(sizes[each.id], count) for each, count in zip(new, screens, strict=True)
            ]
            for each, task_id in zip(new, add_tasks(design.stage, seconds, screens), strict=True):
                each.task_id = task_id
            CandidateSet.objects.bulk_update(new, ["task"])
        progress(index * 500 / len(sets))


@transaction.atomic
def _unfinished_round(study: Study, design: Design) -> Round | None:
    study.lock()
    latest = design.rounds.order_by("number").last()
    if latest and not latest.complete:
        return latest
    last_candidate = Candidate.objects.filter(set__study=study).aggregate(last=Max("id"))["last"]
    if latest and last_candidate <= latest.last_candidate:
        return None
    Candidate.objects.filter(set__study=study).exclude(left_out=F("withdrawn")).update(
        left_out=F("withdrawn")
    )
    return design.rounds.create(number=latest.number + 1 if latest else 1, last_candidate=last_candidate)


def _make_round(study: Study, design: Design, round: Round, progress: Progress) -> None:
    rng = np.random.default_rng([study.seed, round.number])
    tuples = list(_design_round(study, design, round, rng))
    # Sets take turns, so that a study stopped early has judged them all a little.
    if len({set_id for set_id, _, _ in tuples}) > 1:
        tuples = [tuples[index] for index in rng.permutation(len(tuples)).tolist()]
    made = 0
    for chunk in chunks(tuples, TUPLES_A_TRANSACTION):
        with transaction.atomic():
            # Only one maker can move the count on, so a chunk is never stored twice.
            if Round.objects.filter(id=round.id, tuples_made=made).update(tuples_made=made + len(chunk)):
                set_ids, seconds, candidates = zip(*chunk, strict=True)
                add_tuples(set_ids, candidates, add_tasks(design.stage, seconds))
        made += len(chunk)
        progress(made / len(tuples))
    Round.objects.filter(id=round.id).update(complete=True)


def _design_round(
    study: Study, design: Design, round: Round, rng: np.random.Generator
) -> Iterator[tuple[int, int, list[int]]]:
    """Each tuple's set, estimated seconds and candidates."""
    planned = plans.plan(design, plans.set_sizes(study, round.last_candidate, without="left_out"))
    size, counts = planned.tuple_size, planned.tuples_by_set()
    ends = list(
        design.rounds.filter(number__lt=round.number)
        .order_by("number")
        .values_list("last_candidate", flat=True)
    )
    appearances = _appearances(study, design) if ends else 0

    ids_by_set = defaultdict(list)
    candidates = Candidate.objects.filter(set__study=study, id__lte=round.last_candidate, left_out=False)
    for set_id, candidate_id in candidates.order_by("id").values_list("set_id", "id").iterator(10_000):
        ids_by_set[set_id].append(candidate_id)

    for each, count in zip(planned.sets, counts, strict=True):
        ids, earlier = ids_by_set[each.id], 0
        if ends:
            count, earlier = _mixing(len(ids), bisect_right(ids, ends[-1]), size, appearances)
        seconds = planned.seconds(each, 1)
        for members in np.array(ids)[balanced_tuples(len(ids), size, count, rng, earlier=earlier)].tolist():
            yield each.id, seconds, members


def _appearances(study: Study, design: Design) -> int:
    """How often the first round shows each of its candidates."""
    first = plans.plan(design, plans.set_sizes(study, design.rounds.get(number=1).last_candidate, "left_out"))
    return ceil((first.tuple_count or 0) * first.tuple_size / max(first.candidates_asked, 2))


def _mixing(items: int, earlier: int, size: int, appearances: int) -> tuple[int, int]:
    """The tuples that a set needs for its new candidates, and how many of the earlier ones to treat as such."""
    if (new := items - earlier) < earlier:
        count = tuples_for_added(new, size, appearances)
    else:
        # With this many new candidates, designing for all mixes them as well and costs less.
        count, earlier = ceil(items * appearances / size), 0
    return min(count, different_tuples(items, size)), earlier
