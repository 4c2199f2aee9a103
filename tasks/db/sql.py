"""Plain SQL for the few statements that run for every answer.

The ORM takes about ten times as long to build one of these as the database takes to run it. Everything else uses
the ORM.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar, cast

from django.db import OperationalError, connection, connections, models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models.base import ModelState

M = TypeVar("M", bound=models.Model)
P = ParamSpec("P")
T = TypeVar("T")

START_UP_LOCK = 1
DEADLOCK = "40P01"
DEADLOCKS_OUTLASTED = 4
STORED_AS_THEY_ARE = {int, bool, str, type(None)}
SPOILT_BY_JSON = (models.FloatField, models.DecimalField, models.BinaryField)


def rows(statement: str, *parameters: Any) -> list[tuple[Any, ...]]:
    return _rows(connections["default"], statement, parameters)


def _rows(database: BaseDatabaseWrapper, statement: str, parameters: Sequence[Any]) -> list[tuple[Any, ...]]:
    """Django's cursors cost more than SQLite takes to run these, and cannot prepare a statement for PostgreSQL."""
    sqlite = database.vendor == "sqlite"
    if sqlite and (database.execute_wrappers or database.queries_logged):
        # Something is watching Django's queries.
        with database.cursor() as cursor:
            return cursor.execute(statement, parameters).fetchall()
    database.close_if_health_check_failed()
    if database.connection is None:
        database.ensure_connection()
    database.validate_no_broken_transaction()
    with database.wrap_database_errors:
        if sqlite:
            return database.connection.execute(statement % (("?",) * len(parameters)), parameters).fetchall()
        prepared = vars(database).get("prepared_statements")
        if prepared is None or prepared.connection is not database.connection:
            from tasks.db.prepared_statements import Statements

            prepared = vars(database)["prepared_statements"] = Statements(database.connection)
        return prepared.rows(statement, parameters)


def whole_numbers(columns: str, source: str, *parameters: Any) -> list[tuple[int, ...]]:
    """Many rows of `SELECT columns FROM source`, in any order.

    SQLite's driver lets go of the interpreter at each row, and in a busy server it then waits to have it back. So
    there the rows come as one.
    """
    statement = f"SELECT {columns} FROM {source}"
    if connection.vendor != "sqlite":
        return rows(statement, *parameters)
    packed = value(f"SELECT json_group_array(json_array({columns})) FROM ({statement})", *parameters)
    return list(map(tuple, json.loads(packed)))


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
    # The wait may be long, and Ctrl+C interrupts only a cursor's.
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [START_UP_LOCK])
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


def atomic_despite_deadlocks(function: Callable[P, T]) -> Callable[P, T]:
    """For a request's transaction that may lock several tasks. It must read afresh whatever it changes."""
    atomic = transaction.atomic(function)

    @wraps(function)
    def repeated(*arguments: P.args, **options: P.kwargs) -> T:
        return despite_deadlocks(lambda: atomic(*arguments, **options))

    return repeated


def fetch(model: type[M], where: str, *parameters: Any, along: str = "") -> list[M]:
    """The objects that meet a condition, which may go on to order, limit and lock them.

    `along` names a foreign key whose object is read in the same query, from a table that is then called `along`.
    """
    select, own, related = _reading(model, along)
    database, found = connections["default"], []
    for row in _rows(database, f"{select} WHERE {where}", parameters):
        found.append(own.build(row, database))
        if related:
            found[-1]._state.fields_cache[along] = related.build(row[own.width :], database)
    return found


def refresh(instance: M, fresh: M) -> None:
    """Give an object the values of a copy that was just fetched."""
    for field in instance._meta.concrete_fields:
        setattr(instance, field.attname, getattr(fresh, field.attname))


def save(instance: models.Model, *names: str) -> None:
    """Update the named fields or, with none named, insert the object."""
    statement, fields = _writing(type(instance), names)
    database = connections["default"]
    values = [getattr(instance, field.attname) for field in fields]
    for index, field in enumerate(fields):
        if type(values[index]) not in STORED_AS_THEY_ARE or isinstance(field, models.JSONField):
            values[index] = field.get_db_prep_save(values[index], database)
    if names:
        _rows(database, statement, [*values, instance.pk])
    else:
        [(instance.pk,)] = _rows(database, statement, values)
        instance._state.adding, instance._state.db = False, "default"


def draw_id(model: type[models.Model]) -> int:
    """An id from the model's own sequence, which none of its rows will ever have. Call it in a transaction."""
    table = model._meta.db_table
    if connection.vendor != "sqlite":
        return value("SELECT nextval(pg_get_serial_sequence(%s, 'id'))", table)
    return value("UPDATE sqlite_sequence SET seq = seq + 1 WHERE name = %s RETURNING seq", table) or value(
        "INSERT INTO sqlite_sequence (name, seq) VALUES (%s, 1) RETURNING seq", table
    )


class _Columns:
    def __init__(self, model: type[models.Model], table: str) -> None:
        every = model._meta.concrete_fields
        # SQLite's driver lets go of the interpreter at each column too, so those that JSON keeps exactly come as one.
        packed = [
            each for each in every if connection.vendor == "sqlite" and not isinstance(each, SPOILT_BY_JSON)
        ]
        fields = packed + [each for each in every if each not in packed]
        columns = [f'{table}."{field.column}"' for field in fields]
        if packed:
            columns[: len(packed)] = [f"json_array({', '.join(columns[: len(packed)])})"]
        self.model, self.names = model, [field.attname for field in fields]
        self.listed, self.width, self.is_packed = ", ".join(columns), len(columns), bool(packed)
        self.converters = [
            (index, convert, column)
            for index, column in enumerate(field.get_col(table) for field in fields)
            for convert in connection.ops.get_db_converters(column) + column.get_db_converters(connection)
        ]

    def build(self, row: Sequence[Any], database: BaseDatabaseWrapper) -> Any:
        values = list(row[: self.width])
        if self.is_packed:
            values[:1] = json.loads(values[0])
        for index, convert, column in self.converters:
            values[index] = convert(values[index], column, database)
        # As unpickling does it. A model's constructor sets each field through its descriptor, and sends two signals.
        instance = self.model.__new__(self.model)
        vars(instance).update(zip(self.names, values, strict=True), _state=ModelState())
        instance._state.adding, instance._state.db = False, "default"
        return instance


@cache
def _reading(model: type[models.Model], along: str) -> tuple[str, _Columns, _Columns | None]:
    table = model._meta.db_table
    own = _Columns(model, table)
    if not along:
        return f"SELECT {own.listed} FROM {table}", own, None
    other = cast(type[models.Model], model._meta.get_field(along).related_model)
    related = _Columns(other, "along")
    joined = f"{table} JOIN {other._meta.db_table} along ON along.id = {table}.{along}_id"
    return f"SELECT {own.listed}, {related.listed} FROM {joined}", own, related


@cache
def _writing(model: type[models.Model], names: tuple[str, ...]) -> tuple[str, list["models.Field[Any, Any]"]]:
    meta, key = model._meta, model._meta.pk.column
    if names:
        fields = [cast("models.Field[Any, Any]", meta.get_field(name)) for name in names]
        changes = ", ".join(f'"{field.column}" = %s' for field in fields)
        return f"UPDATE {meta.db_table} SET {changes} WHERE {key} = %s", fields
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    listed = ", ".join(f'"{field.column}"' for field in fields)
    return f"INSERT INTO {meta.db_table} ({listed}) VALUES {among(fields)} RETURNING {key}", fields
