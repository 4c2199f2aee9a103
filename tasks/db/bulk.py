"""Writing many rows without holding annotators up."""

import hashlib
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, repeat
from typing import Any, TypeVar

from django.db import connection, models, transaction
from django.db.backends.utils import CursorWrapper
from django.utils import timezone

from tasks.db.sql import among, value

T = TypeVar("T")

SHORTEST_GAP, LONGEST_GAP = 0.002, 0.5
ROWS_A_STATEMENT = 50


def chunks(rows: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    """Slices of `rows`, one for each short transaction, with a gap in which others can write."""
    return paced(rows[start : start + size] for start in range(0, len(rows), size))


def paced(parts: Iterable[T]) -> Iterator[T]:
    began = None
    for part in parts:
        if began is not None:
            time.sleep(_gap(time.monotonic() - began))
        began = time.monotonic()
        yield part


def _gap(last_chunk_took: float) -> float:
    """How many seconds to pause between chunks.

    A writer in another process only retries SQLite's lock now and then. So while people hold tasks, the pause is
    longer, to leave the database free most of the time.
    """
    if connection.vendor == "sqlite" and value(
        "SELECT 1 FROM tasks_assignment WHERE lease_until > %s LIMIT 1",
        connection.ops.adapt_datetimefield_value(timezone.now()),
    ):
        return min(2 * last_chunk_took, LONGEST_GAP)
    return SHORTEST_GAP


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
    count = len(next(iter(columns.values())))
    rows = list(zip(*columns.values(), *(repeat(each, count) for each in constants.values()), strict=True))
    if not rows:
        return []
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            return _copy(cursor, model, names, rows)
        _insert_in_blocks(cursor, model, names, rows)
        if not meta.auto_field:
            return []
        # SQLite has one writer at a time, so the ids are the last ones.
        (last,) = cursor.execute("SELECT last_insert_rowid()").fetchone()
        return list(range(last - count + 1, last + 1))


def _insert_in_blocks(
    cursor: CursorWrapper, model: type[models.Model], names: str, rows: list[tuple[Any, ...]]
) -> None:
    # OR FAIL spares SQLite a journal for undoing each statement. An error undoes the whole transaction anyway.
    start, row = f"INSERT OR FAIL INTO {model._meta.db_table} ({names}) VALUES ", among(rows[0])
    in_blocks = len(rows) - len(rows) % ROWS_A_STATEMENT
    if firsts := range(0, in_blocks, ROWS_A_STATEMENT):
        blocks = [list(chain.from_iterable(rows[first : first + ROWS_A_STATEMENT])) for first in firsts]
        cursor.executemany(start + ", ".join([row] * ROWS_A_STATEMENT), blocks)
    cursor.executemany(start + row, rows[in_blocks:])


def _copy(
    cursor: CursorWrapper, model: type[models.Model], names: str, rows: list[tuple[Any, ...]]
) -> list[int]:
    table, ids = model._meta.db_table, []
    if model._meta.auto_field:
        cursor.execute(
            "SELECT nextval((SELECT pg_get_serial_sequence(%s, 'id')::regclass)) FROM generate_series(1, %s)",
            [table, len(rows)],
        )
        ids = sorted(id for (id,) in cursor.fetchall())
        names, rows = f"id, {names}", [(id, *row) for id, row in zip(ids, rows, strict=True)]
    with connection.wrap_database_errors, cursor.copy(f"COPY {table} ({names}) FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)
    return ids


def refresh_statistics() -> None:
    """Call this after storing many rows, so that PostgreSQL drops query plans that suited small tables."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT oid::regclass::text FROM pg_class WHERE relkind = 'r' "
                "AND relnamespace = current_schema()::regnamespace AND pg_relation_size(oid) / 8192 > 2 * relpages + 10"
            )
            for (table,) in cursor.fetchall():
                cursor.execute(f"ANALYZE (SKIP_LOCKED) {table}")


def digest(*parts: object) -> int:
    """A signed 64-bit key for texts and numbers, by which a repeated load knows what it has stored."""
    return int.from_bytes(hashlib.blake2b(ascii(parts).encode(), digest_size=8).digest(), signed=True)
