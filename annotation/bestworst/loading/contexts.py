"""The context of each set. A set that has one keeps it, unless the file is loaded as an update."""

import pandas as pd
from django.db import transaction
from django.db.models import F

from annotation.bestworst.design import plans
from annotation.bestworst.loading import media_items
from annotation.bestworst.models import CandidateSet, Design
from tasks import history
from tasks.db.bulk import chunks
from tasks.files import Table
from tasks.models import Study
from tasks.text import one_line, plural

FIELDS = ("context", "context_media")


def given(study: Study, frame: pd.DataFrame) -> dict[str, tuple[str, str]]:
    """By set, the values of `FIELDS`."""
    if "context" not in frame:
        return {}
    keys, rows = media_items.keys_by_name(study), zip(frame["set"], frame["context"], strict=True)
    return {name: (text, keys.get(text, "")) for name, text in rows if text}


def _changing(study: Study, frame: pd.DataFrame) -> dict[CandidateSet, tuple[str, str]]:
    """The study's sets for which the file has another context."""
    if not (new := given(study, frame)):
        return {}
    sets = CandidateSet.objects.filter(study=study).iterator()
    return {each: new[each.name] for each in sets if new.get(each.name) not in (None, _of(each))}


def _of(each: CandidateSet) -> tuple[str, str]:
    return each.context, each.context_media


def _takes_one(study: Study, each: CandidateSet) -> bool:
    """A draft's set that has no context needs no update, as when the column was not chosen the first time."""
    return study.state == Study.State.DRAFT and not each.context


def taken(study: Study, frame: pd.DataFrame, *, update: bool) -> list[tuple[CandidateSet, tuple[str, str]]]:
    return [pair for pair in _changing(study, frame).items() if update or _takes_one(study, pair[0])]


def check(study: Study, table: Table, frame: pd.DataFrame) -> list[str]:
    if not (kept := sum(not _takes_one(study, each) for each in _changing(study, frame))):
        return []
    return [
        f"{table.name}: the study keeps the context that it has for {plural(kept, 'set')}. "
        "To take this file's instead, load it as an update (--update)."
    ]


def store(study: Study, frame: pd.DataFrame, *, update: bool = False) -> int:
    draft = study.state == Study.State.DRAFT
    new = taken(study, frame, update=update)
    for chunk in chunks(new, 200):
        with transaction.atomic():
            study.lock()
            design = plans.design_of(study)
            for each, values in chunk:
                if not draft:
                    label = f"Context of “{one_line(each.name, 60)}”"
                    history.record(design.stage, "context", label, each.context, values[0])
                CandidateSet.objects.filter(id=each.id).update(**dict(zip(FIELDS, values, strict=True)))
            Design.objects.filter(pk=design.pk).update(item_changes=F("item_changes") + 1)
    return len(new)
