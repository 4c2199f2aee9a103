"""Plain SQL behaves as Django's own cursors do."""

from decimal import Decimal

import pytest
from django.db import IntegrityError, OperationalError, connection, transaction

from annotation.bestworst.models import Design
from tasks.db import bulk, outages, sql
from tasks.models import Person, Stage, Study
from tests.helpers import best_worst_study

pytestmark = [pytest.mark.postgres, pytest.mark.django_db(transaction=True)]


def test_a_transaction_that_begins_with_plain_sql_is_rolled_back_whole():
    with pytest.raises(IntegrityError), transaction.atomic():
        sql.save(Person(username="twice"))
        sql.save(Person(username="twice"))
    assert not Person.objects.filter(username="twice").exists()
    sql.save(Person(username="Zoë's 100%s"))
    assert sql.fetch(Person, "username = %s", "Zoë's 100%s") == [Person.objects.get(username="Zoë's 100%s")]


def test_fetched_objects_have_exactly_the_values_that_django_reads():
    best_worst_study(0, launch=False)
    Study.objects.update(title='["007", \\ \n 😀]', budget=Decimal("9999999999.99"), seed=2**31 - 1)
    Design.objects.update(target=0.1 + 0.2, worked_out={"method": "null"})

    def values(each):
        return [
            (type(value), value) for value in (getattr(each, f.attname) for f in each._meta.concrete_fields)
        ]

    [stage], [design] = sql.fetch(Stage, "1 = 1", along="study"), sql.fetch(Design, "1 = 1")
    for fetched in (stage, stage.study, design):
        assert values(fetched) == values(type(fetched).objects.get())


@pytest.mark.parametrize("count", [1, 50, 123])
def test_a_bulk_insert_names_each_row_or_stores_none(count):
    names = [f"person {number}" for number in range(count)]
    with pytest.raises(IntegrityError):
        bulk.insert(Person, {"username": [*names, names[0]]})
    ids = bulk.insert(Person, {"username": names})
    assert dict(Person.objects.values_list("id", "username")) == dict(zip(ids, names, strict=True))


def test_many_different_statements_do_not_pile_up():
    for number in [*range(250), 0]:
        assert sql.value(f"SELECT {number} + %s", 2**40) == number + 2**40
    if connection.vendor == "postgresql":
        assert sql.value("SELECT count(*) FROM pg_prepared_statements") == 200


def test_a_lost_connection_is_an_outage_and_the_next_one_works():
    if connection.vendor != "postgresql":
        pytest.skip("SQLite has no connection to lose.")
    assert sql.value("SELECT %s", 1) == 1
    with pytest.raises(OperationalError) as lost:
        sql.rows("SELECT pg_terminate_backend(pg_backend_pid()), pg_sleep(5)")
    assert "PostgreSQL stopped" in outages.cause_of(lost.value)
    connection.close()
    assert sql.value("SELECT %s", 1) == 1
