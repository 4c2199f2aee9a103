"""What annotators are shown of an item."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from annotation.questions.models import Field, Item
from tasks.asking import Ask
from tasks.asking.ask import ASK_FIELDS
from tasks.db import sql
from tasks.media import addresses
from tasks.models import Media, Study
from tasks.seams import Json
from tasks.text import render_markdown

MEDIA_KINDS = (Field.Kind.IMAGE, Field.Kind.SOUND)
_ASKED = ", ".join(f'"{name}"' for name in ASK_FIELDS)


@dataclass(frozen=True)
class Layout:
    fields: Mapping[str, str]  # the kind of each column that is shown
    asks: Mapping[int, Ask]  # the questions that are asked, by id


def layout_of(study_id: int) -> Layout:
    fields = sql.rows(
        'SELECT "column", kind FROM questions_field WHERE study_id = %s ORDER BY position, id', study_id
    )
    asked = sql.rows(
        f"SELECT id, {_ASKED} FROM questions_question WHERE study_id = %s AND NOT retired ORDER BY position, id",
        study_id,
    )
    return Layout(dict(fields), {row[0]: _ask(row[1:]) for row in asked})


@lru_cache(maxsize=1024)
def _ask(row: tuple[Any, ...]) -> Ask:
    """Django has every database give JSON as text."""
    values = dict(zip(ASK_FIELDS, row, strict=True))
    lists = {name: json.loads(values[name]) for name in ("options", "when")}
    return Ask.from_json(values | lists | {"optional": bool(values["optional"])})


def screen(study: Study, layout: Layout, cells: Mapping[str, str]) -> Json:
    return {
        "fields": shown_fields(study, layout.fields, cells),
        "questions": [ask.as_json() for ask in layout.asks.values()],
    }


def about(item: Item, columns: Iterable[str]) -> Json:
    """What an answer was about, for a manager who reviews it."""
    return {"id": item.name or None, "fields": {column: item.cells.get(column, "") for column in columns}}


def shown_fields(study: Study, kinds: Mapping[str, str], cells: Mapping[str, str]) -> list[Json]:
    """The name of an image or a sound could tell who made it, and so is left out."""
    files = _files(study, [cells.get(column, "") for column, kind in kinds.items() if kind in MEDIA_KINDS])
    fields = []
    for column, kind in kinds.items():
        text = cells.get(column, "")
        field: Json = {"name": column, "kind": kind, "text": "" if kind in MEDIA_KINDS else text}
        if kind == Field.Kind.MARKDOWN:
            field["html"] = render_markdown(text, as_item=True)
        elif kind in MEDIA_KINDS and text:
            # A file that is not there fails to load, and the page says so.
            key, held = files.get(text, ("missing", kind))
            field["media"] = {"kind": held, "url": addresses.address(study, key)}
        fields.append(field)
    return fields


def _files(study: Study, names: Sequence[str]) -> dict[str, tuple[str, str]]:
    if not any(names):
        return {}
    found = Media.objects.filter(study=study, name__in=names).values_list("name", "key", "kind")
    return {name: (key, kind) for name, key, kind in found}


def asks_on(shown: Json) -> list[Ask]:
    return [Ask.from_json(each) for each in shown["questions"]]


def texts_on(shown: Json) -> dict[str, str]:
    return {field["name"]: field["text"] for field in shown["fields"]}
