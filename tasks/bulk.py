"""Writing many rows without holding annotators up."""

import hashlib
import time
from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat
from typing import Any, TypeVar

from django.db import connection, models, transaction

T = TypeVar("T")

SECONDS_BETWEEN_CHUNKS = 0.002


def chunks(rows: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    """Slices of `rows`, one for each short transaction, with a gap in which others can write."""
    for start in range(0, len(rows), size):
        if start:
            time.sleep(SECONDS_BETWEEN_CHUNKS)
        yield rows[start : start + size]


def insert(model: type[models.Model], columns: Mapping[str, Sequence[Any]], **same: Any) -> list[int]:
    """Insert rows given as columns of plain values, and return their ids if the model generates any.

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
    statement = f"INSERT INTO {quote(meta.db_table)} ({names}) VALUES ({', '.join(['%s'] * len(fields))})"
    count = len(next(iter(columns.values())))
    rows = zip(*columns.values(), *(repeat(value, count) for value in constants.values()), strict=True)
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        cursor.executemany(statement, list(rows))
        if not meta.auto_field:
            return []
        # SQLite has one writer at a time, so the ids are the last ones.
        (last,) = cursor.execute("SELECT last_insert_rowid()").fetchone()
        return list(range(last - count + 1, last + 1))


def digest(*parts: object) -> int:
    """A signed 64-bit key for texts and numbers, by which a repeated load knows what it has stored."""
    return int.from_bytes(hashlib.blake2b(ascii(parts).encode(), digest_size=8).digest(), signed=True)
