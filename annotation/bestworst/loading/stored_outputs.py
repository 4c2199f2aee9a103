"""A system has one output for a source. A file adds those that the study lacks, and an update corrects the others."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from django.db import transaction

from annotation.bestworst.items import outputs
from annotation.bestworst.items.candidates import FoundCandidates
from annotation.bestworst.items.texts import check_text
from annotation.bestworst.models import Candidate, FormerText, Output
from tasks.db import sql
from tasks.db.bulk import chunks, digest, insert
from tasks.errors import UserError
from tasks.files import Table
from tasks.files.columns import rows_warning
from tasks.files.problems import quoted
from tasks.items import changes
from tasks.models import Person, Study
from tasks.seams import Item

OUTPUTS_A_TRANSACTION = 2000


@dataclass(frozen=True)
class Correction:
    """The systems, of those that made an item, that get this text."""

    item: Item
    systems: list[str]
    text: str


def has_outputs(study: Study) -> bool:
    return Output.objects.filter(candidate__set__study=study).exists()


def _known(study: Study) -> dict[tuple[str, str], Item]:
    rows = Output.objects.filter(candidate__set__study=study).values_list(
        "system", "candidate", "name", "candidate__text", "candidate__set__name", "candidate__withdrawn"
    )
    return {(row[4], row[0]): Item(*row[1:]) for row in rows.iterator(10_000)}


def has_second_outputs(study: Study, frame: pd.DataFrame) -> bool:
    """Whether a row gives a system another text for a source than the study has."""
    known = _known(study)
    rows = zip(frame["set"], frame["system"], frame["item"], strict=True)
    return any((name, system) in known and known[name, system].text != text for name, system, text in rows)


def new_outputs(study: Study, table: Table, frame: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The rows that the study lacks, and warnings about the others."""
    known = _known(study)
    found = [known.get(key) for key in zip(frame["set"], frame["system"], strict=True)]
    warnings = []
    if count := sum(each is not None for each in found):
        warnings.append(
            f"{table.name}: the study already has {count:,} of these outputs, and keeps them as they are."
        )
    rows = zip(frame.index, frame["item"], found, strict=True)
    if differing := [row for row, text, item in rows if item and item.text != text]:
        what = rows_warning(table, "the study has another text from this system for this source", differing)
        warnings.append(f"{what} To correct it, load the file as an update (--update).")
    new = frame[[each is None for each in found]]
    withdrawn = {(item.group, item.text) for item in known.values() if item.withdrawn}
    if gone := [row for row, *key in new[["set", "item"]].itertuples() if tuple(key) in withdrawn]:
        warnings.append(
            rows_warning(table, "this output equals a withdrawn one, and is withdrawn with it", gone)
        )
    return new, warnings


def release_former_texts(study: Study, frame: pd.DataFrame) -> None:
    """A new output says what its file says, even if another system's was corrected away from that text."""
    former = FormerText.objects.filter(candidate__set__study=study)
    keys = set(former.values_list("digest", flat=True)).intersection(text_digests(study, frame))
    former.filter(digest__in=keys).delete()


def text_digests(study: Study, frame: pd.DataFrame) -> list[int]:
    return [digest(study.id, *key) for key in zip(frame["set"].tolist(), frame["item"].tolist(), strict=True)]


def store_outputs(study: Study, frame: pd.DataFrame, candidate_ids: Sequence[int | None]) -> int:
    cells: list[list[Any]] = (
        frame.reindex(columns=["set", "system", "id", "extra"], fill_value="").to_numpy().tolist()
    )
    rows: list[list[Any]] = [
        [number, *row] for number, row in zip(candidate_ids, cells, strict=True) if number and row[1]
    ]
    added = 0
    for chunk in chunks(rows, OUTPUTS_A_TRANSACTION):
        with transaction.atomic():
            study.lock()
            sets = Candidate.objects.filter(id__in={row[0] for row in chunk}).values("set")
            present = Output.objects.filter(candidate__set__in=sets)
            seen, new = set(present.values_list("candidate__set__name", "system")), []
            for number, name, system, id, extra in chunk:
                if (name, system) not in seen:
                    seen.add((name, system))
                    new.append((number, system, id, json.dumps(extra or {})))
            if new:
                fields = ["candidate_id", "system", "name", "extra"]
                insert(Output, dict(zip(fields, zip(*new, strict=True), strict=True)))
        added += len(new)
    return added


def by_their_ids(study: Study, table: Table, frame: pd.DataFrame) -> pd.DataFrame:
    """A file without systems names each output by its id."""
    keys = defaultdict(list)
    for key, item in _known(study).items():
        keys[item.id].append(key)
    for row, id, repeated in zip(frame.index, frame["id"], frame["id"].duplicated(), strict=True):
        if repeated or len(keys[id]) != 1:
            cause = f"the id {quoted(id)} names {'several outputs' if keys[id] else 'no output'}"
            raise table.error(cause, row=row, remedy="Give each row's set and system")
    sets, systems = zip(*(keys[id][0] for id in frame["id"]), strict=True)
    return frame.assign(set=sets, system=systems)


def find_corrections(study: Study, table: Table, frame: pd.DataFrame) -> list[Correction]:
    known, found = _known(study), dict[tuple[int, str], Correction]()
    regroups = outputs.can_regroup(study)
    for row, name, system, text in frame[["set", "system", "item"]].itertuples():
        if not (item := known.get((name, system))) or item.text == text:
            continue
        try:
            check_text(study, item, text)
        except UserError as error:
            cause, _, remedy = str(error).rpartition(". ")
            raise table.error(cause[:1].lower() + cause[1:], row=row, remedy=remedy) from None
        found.setdefault((item.number, text), Correction(item, [], text)).systems.append(system)
    for each in () if regroups else found.values():
        if sorted(each.systems) != sorted(outputs.systems_of(each.item.number)):
            cause = (
                f"several systems share the output {quoted(each.item.id)}, and this design cannot part them"
            )
            raise table.error(cause, remedy="Give them all the same text")
    return list(found.values())


def store_corrections(study: Study, corrections: Sequence[Correction], actor: Person | None) -> int:
    by_source = defaultdict(list)
    for each in corrections:
        by_source[each.item.group].append(each)
    parts = chunks(list(by_source.values()), 1)
    return sum(_correct_source(study, part[0], actor) for part in parts)


@sql.atomic_despite_deadlocks
def _correct_source(study: Study, corrections: Sequence[Correction], actor: Person | None) -> int:
    """Each correction may join or part outputs, so the next one looks afresh at who shares a text."""
    study.lock()
    corrected = 0
    for each in corrections:
        theirs = Output.objects.filter(
            candidate__set__study=study, candidate__set__name=each.item.group, system__in=each.systems
        ).exclude(candidate__text=each.text)
        while output := theirs.select_related("candidate").first():
            candidate, systems = output.candidate, set(outputs.systems_of(output.candidate_id))
            moving = systems.intersection(each.systems)
            if moving != systems:
                candidate = outputs.part(candidate, moving)
            [item] = FoundCandidates(Candidate.objects.filter(id=candidate.id))[:]
            changes.correct_many(study, [(item, each.text)], actor=actor)
            if moving != systems:
                # The old text still means the systems that kept it.
                FormerText.objects.filter(digest=candidate.digest).delete()
            corrected += len(moving)
    return corrected
