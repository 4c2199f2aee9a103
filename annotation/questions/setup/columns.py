"""The columns that annotators see, and how."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Count, Max

from annotation.questions.models import Field, Item, Plan
from annotation.questions.screens import MEDIA_KINDS
from tasks import history
from tasks.errors import UserError
from tasks.models import Stage, Study
from tasks.text import one_line, plural

MOST_COLUMNS = 50
LONGEST_EXAMPLE = 1000


class Column(NamedTuple):
    name: str
    kind: str = "text"


def shown(study: Study) -> list[Column]:
    return [Column(*each) for each in Field.objects.filter(study=study).values_list("column", "kind")]


def markable(columns: Sequence[Column]) -> list[str]:
    """Spans count code points of the text as given, which Markdown would not show."""
    return [each.name for each in columns if each.kind == Field.Kind.TEXT]


def loaded(study: Study) -> Mapping[str, str]:
    """Each column that any item has, with the start of an example of what it holds."""
    count, last = Item.objects.filter(study=study).aggregate(count=Count("id"), last=Max("id")).values()
    changes = Plan.objects.values_list("item_changes", flat=True).get(stage__study=study)
    return _examples(study.id, (study.created_at, count, last, changes))


@lru_cache(maxsize=16)
def _examples(study_id: int, revision: object) -> Mapping[str, str]:
    """Any item may bring a column, so all are read, but only once for each `revision` of them."""
    examples: dict[str, str] = {}
    items = Item.objects.filter(study=study_id).order_by("id")
    for cells in items.values_list("cells", flat=True).iterator():
        for name, text in cells.items():
            if not examples.get(name):
                examples[name] = text[:LONGEST_EXAMPLE]
    return examples


def save(stage: Stage, wanted: Sequence[Column]) -> None:
    """Before anything is loaded, any column can be named, so that a set-up can come first."""
    study = stage.study
    if list(wanted) == (before := shown(study)):
        return
    _check(study, wanted, [each for each in wanted if each not in before])
    Field.objects.filter(study=study).delete()
    Field.objects.bulk_create(
        Field(study=study, column=name, kind=kind, position=place)
        for place, (name, kind) in enumerate(wanted)
    )
    told = ([each._asdict() for each in columns] for columns in (before, wanted))
    history.record(stage, "columns", "Columns shown", *told)
    if answers := history.answers_by_people(stage).count():
        history.warn(
            f"{plural(answers, 'answer')} came before this change of the columns. The datasheet will say so."
        )


def _check(study: Study, wanted: Sequence[Column], new: Sequence[Column]) -> None:
    if not wanted and study.state != Study.State.DRAFT:
        raise UserError("A launched study shows at least one column.")
    if len(wanted) > MOST_COLUMNS:
        raise UserError(f"At most {MOST_COLUMNS} columns can be shown.")
    if len({each.name for each in wanted}) < len(wanted):
        raise UserError("A column can be shown only once.")
    known = loaded(study) if new else {}
    for name, kind in new:
        if kind not in Field.Kind.values:
            raise UserError(f"A column is shown as {', '.join(Field.Kind.values)}, and not as {kind!r}.")
        if known and name not in known:
            raise UserError(f"No item has a column “{name}”. There are: {one_line(', '.join(known), 300)}.")
        if kind in MEDIA_KINDS:
            _require_files(study, name, kind)


def _require_files(study: Study, column: str, kind: str) -> None:
    files = set(study.media.filter(kind=kind).values_list("name", flat=True))
    items = Item.objects.filter(study=study, withdrawn=False).values_list("cells", flat=True)
    for cells in items.iterator():
        if (cell := cells.get(column, "")) and cell not in files:
            raise UserError(
                f"The column “{column}” holds “{one_line(cell, 60)}”, which is not the whole name of an uploaded "
                f"{kind}. Upload the files under Media first, or show the column as text."
            )
