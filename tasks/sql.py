"""Plain SQL for the few statements that run for every answer.

The ORM takes about ten times as long to build one of these as the database takes to run it. Everything else uses
the ORM.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar, cast

from django.db import OperationalError, connection, connections, models

M = TypeVar("M", bound=models.Model)
T = TypeVar("T")

START_UP_LOCK = 1
DEADLOCK = "40P01"
DEADLOCKS_OUTLASTED = 4


def rows(statement: str, *parameters: Any) -> list[tuple[Any, ...]]:
    with connections["default"].cursor() as cursor:
        cursor.execute(statement, parameters)
        return cursor.fetchall()


def value(statement: str, *parameters: Any) -> Any:
    """The first value of the first row, or None."""
    found = rows(statement, *parameters)
    return found[0][0] if found else None


def among(values: Sequence[Any]) -> str:
    """Placeholders for `IN`."""
    return f"({', '.join(['%s'] * len(values))})"


def for_update(skip_locked: bool = False) -> str:
    """SQLite needs no row locks, since each transaction has the whole database to itself."""
    if connection.vendor == "sqlite":
        return ""
    return " FOR NO KEY UPDATE SKIP LOCKED" if skip_locked else " FOR NO KEY UPDATE"


@contextmanager
def one_process_at_a_time() -> Iterator[None]:
    """For a team server's processes, which start together."""
    if connection.vendor == "sqlite":
        yield
        return
    rows("SELECT pg_advisory_lock(%s)", START_UP_LOCK)
    try:
        yield
    finally:
        rows("SELECT pg_advisory_unlock(%s)", START_UP_LOCK)


def despite_deadlocks(act: Callable[[], T]) -> T:
    """For work that is safe to repeat. PostgreSQL ends one of two transactions that wait for each other."""
    for _ in range(DEADLOCKS_OUTLASTED):
        try:
            return act()
        except OperationalError as error:
            if getattr(error.__cause__, "sqlstate", None) != DEADLOCK or connection.in_atomic_block:
                raise
    return act()


def fetch(model: type[M], where: str, *parameters: Any) -> list[M]:
    """The objects that meet a condition, which may go on to order, limit and lock them."""
    select, names, converters = _reading(model)
    database, found = connections["default"], []
    for row in map(list, rows(f"{select} WHERE {where}", *parameters)):
        for index, convert, column in converters:
            row[index] = convert(row[index], column, database)
        found.append(model.from_db("default", names, row))
    return found


def save(instance: models.Model, *names: str) -> None:
    """Update the named fields or, with none named, insert the object."""
    statement, fields = _writing(type(instance), names)
    database = connections["default"]
    values = [field.get_db_prep_save(getattr(instance, field.attname), database) for field in fields]
    if names:
        rows(statement, *values, instance.pk)
    else:
        instance.pk = value(statement, *values)
        instance._state.adding, instance._state.db = False, "default"


def draw_id(model: type[models.Model]) -> int:
    """An id from the model's own sequence, which none of its rows will ever have. Call it in a transaction."""
    table = model._meta.db_table
    if connection.vendor != "sqlite":
        return value("SELECT nextval(pg_get_serial_sequence(%s, 'id'))", table)
    return value("UPDATE sqlite_sequence SET seq = seq + 1 WHERE name = %s RETURNING seq", table) or value(
        "INSERT INTO sqlite_sequence (name, seq) VALUES (%s, 1) RETURNING seq", table
    )


@cache
def _reading(model: type[models.Model]) -> tuple[str, list[str], list[tuple[int, Callable[..., Any], Any]]]:
    fields, table = model._meta.concrete_fields, model._meta.db_table
    columns = [field.get_col(table) for field in fields]
    converters = [
        (index, convert, column)
        for index, column in enumerate(columns)
        for convert in connection.ops.get_db_converters(column) + column.get_db_converters(connection)
    ]
    listed = ", ".join(f'"{field.column}"' for field in fields)
    return f"SELECT {listed} FROM {table}", [field.attname for field in fields], converters


@cache
def _writing(model: type[models.Model], names: tuple[str, ...]) -> tuple[str, list["models.Field[Any, Any]"]]:
    meta, key = model._meta, model._meta.pk.column
    if names:
        fields = [cast("models.Field[Any, Any]", meta.get_field(name)) for name in names]
        changes = ", ".join(f'"{field.column}" = %s' for field in fields)
        return f"UPDATE {meta.db_table} SET {changes} WHERE {key} = %s RETURNING {key}", fields
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    listed = ", ".join(f'"{field.column}"' for field in fields)
    return f"INSERT INTO {meta.db_table} ({listed}) VALUES {among(fields)} RETURNING {key}", fields
