"""Writing many rows without holding annotators up."""

import hashlib
import time
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, TypeVar

from django.db import connection, models

T = TypeVar("T")

VALUES_A_STATEMENT = 8000
SECONDS_BETWEEN_CHUNKS = 0.002


def chunks(rows: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    """Slices of `rows`, one for each short transaction, with a gap in which others can write."""
    for start in range(0, len(rows), size):
        if start:
            time.sleep(SECONDS_BETWEEN_CHUNKS)
        yield rows[start : start + size]


def insert(model: type[models.Model], columns: dict[str, Sequence[Any]], **same: Any) -> list[int]:
    """Insert rows given as columns of plain values, and return their primary keys.

    Fields that are not columns take their value from `same`, or else their default. This is several times as fast
    as bulk_create, which builds an object for each row and prepares each value.
    """
    meta, quote = model._meta, connection.ops.quote_name
    fields = {field.attname: field for field in meta.concrete_fields if field is not meta.auto_field}
    constants = {
        name: field.get_db_prep_save(same[name] if name in same else field.get_default(), connection)
        for name, field in fields.items()
        if name not in columns
    }
    names = ", ".join(quote(str(fields[name].column)) for name in [*columns, *constants])
    placeholders = f"({', '.join(['%s'] * len(fields))})"
    tail = tuple(constants.values())
    rows = [row + tail for row in zip(*columns.values(), strict=True)]
    step = VALUES_A_STATEMENT // len(fields)
    keys: list[int] = []
    with connection.cursor() as cursor:
        for start in range(0, len(rows), step):
            part = rows[start : start + step]
            cursor.execute(
                f"INSERT INTO {quote(meta.db_table)} ({names}) VALUES {', '.join([placeholders] * len(part))} "
                f"RETURNING {quote(str(meta.pk.column))}",
                list(chain.from_iterable(part)),
            )
            returned = [key for (key,) in cursor.fetchall()]
            # Generated keys rise in the order of insertion, while RETURNING promises no order.
            keys += sorted(returned) if meta.auto_field else returned
    return keys


def digest(*parts: object) -> int:
    """A signed 64-bit key for texts and numbers, by which a repeated load knows what it has stored."""
    return int.from_bytes(hashlib.blake2b(ascii(parts).encode(), digest_size=8).digest(), signed=True)
