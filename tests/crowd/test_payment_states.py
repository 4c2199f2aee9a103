"""What may happen to a line of the ledger, and that it happens in one module."""

import ast
import re
import traceback
from decimal import Decimal
from itertools import product
from pathlib import Path

import pytest
from django.db import connection

from tasks.crowd import after_restore
from tasks.crowd.payments import bonuses, states
from tasks.crowd.visits import statuses
from tasks.models import AuditEntry, Payment
from tests.crowd.helpers import launch, ten_tasks, tend
from tests.crowd.markets import on
from tests.helpers import at_once

ROOT = Path(__file__).parents[2]
# The kinds that each transition applies to, the states that it may leave, and the state that it gives.
ALLOWED = {
    "send_approval": ("reward", "reserved unknown", "unknown"),
    "approval_failed": ("reward", "unknown", "reserved"),
    "reward_paid": ("reward", "reserved unknown", "paid"),
    "owe_reward": ("reward", "reserved", "ordered"),
    "reopen_place": ("reward", "reserved unknown", "reserved"),
    "release_place": ("reward", "reserved unknown", "released"),
    "retake_place": ("reward", "released", "reserved"),
    "owe_screen_out": ("bonus", "reserved", "ordered"),
    "release_screen_out": ("bonus", "reserved", "released"),
    "send_bonus": ("bonus", "ordered", "unknown"),
    "doubt_bonus": ("bonus", "ordered", "unknown"),
    "retry_bonus": ("bonus", "unknown", "ordered"),
    "bonus_paid": ("bonus", "unknown ordered released", "paid"),
    "bonus_found_paid": ("bonus", "unknown", "paid"),
    "bonus_failed": ("bonus", "unknown", "released"),
    "cancel_bonus": ("bonus", "ordered", "released"),
    "paid_by_manager": ("reward bonus", "ordered", "paid"),
}


def a_visits_line():
    batch = launch(ten_tasks())
    visit = batch.visits.create(member=statuses.member_for(batch, "ann"), remote_id="1", confirmed=True)
    line = Payment.objects.filter(id=batch.payments.first().id)
    line.update(visit=visit)
    return line


def payments_logged(line):
    return AuditEntry.objects.filter(text__contains=f"(ledger line {line.get().id})").count()


def test_each_transition_moves_only_the_lines_that_it_may(db):
    assert {name for name, each in vars(states).items() if isinstance(each, states.Transition)} == set(
        ALLOWED
    )
    line = a_visits_line()
    for name, kind, state in product(ALLOWED, Payment.Kind.values, Payment.State.values):
        kinds, leaves, becomes = ALLOWED[name]
        line.update(kind=kind, state=state, note="", paid_at=None)
        before, logged = line.values().get(), payments_logged(line)
        moved = getattr(states, name)(line, note="Moved")
        after, case = line.values().get(), (name, kind, state)
        if kind in kinds.split() and state in leaves.split():
            assert (moved, after["state"], after["note"]) == (1, becomes, "Moved"), case
            assert bool(after["paid_at"]) == payments_logged(line) - logged == (becomes == "paid"), case
        else:
            assert (moved, after, payments_logged(line)) == (0, before, logged), case


@pytest.mark.postgres
@pytest.mark.parametrize("rival", [states.bonus_found_paid, states.bonus_failed], ids=["paid", "released"])
def test_of_two_transitions_at_once_only_one_happens(transactional_db, rival):
    line = a_visits_line()
    line.update(kind="bonus", state="unknown")
    moved = at_once(lambda transition: transition(line), [states.bonus_found_paid, rival])
    assert sorted(moved) == [0, 1]
    assert payments_logged(line) == (line.get().state == "paid")


def lines_that_write_a_state(source):
    """Where one of a payment's states is assigned to `.state`, or given as `state=` to anything but a query."""
    for node in ast.walk(ast.parse(source)):
        values = []
        if isinstance(node, ast.Call) and not ast.unparse(node.func).endswith(
            ("filter", "exclude", "get", "Q")
        ):
            values = [keyword.value for keyword in node.keywords if keyword.arg == "state"]
        elif isinstance(node, ast.Assign) and any(".state" in ast.unparse(each) for each in node.targets):
            values = [node.value]
        words = {word for value in values for word in re.findall(r"\w+", ast.unparse(value).lower())}
        if words & set(Payment.State.values):
            yield node.lineno


def test_no_other_module_names_a_state_to_write():
    sample = "a.update(state=State.PAID)\na.state, b = 'released', 1\na.filter(state=State.PAID)"
    assert sorted(lines_that_write_a_state(sample)) == [1, 2]
    writers = {
        path.relative_to(ROOT).as_posix()
        for package in ("tasks", "annotation", "ranking", "exports", "goldsmith")
        for path in (ROOT / package).rglob("*.py")
        if "state" in (source := path.read_text(encoding="utf-8"))
        and re.search("|".join(Payment.State.values), source.lower())
        and any(lines_that_write_a_state(source))
    }
    assert writers == {"tasks/crowd/payments/states.py"}


@on("link", "prolific")
def test_in_a_whole_batch_no_other_module_updates_a_state(db, market):
    """This also catches a `save()` of a whole line, which would write back a state that was read earlier."""
    by_a_transition = []

    def watch(execute, sql, *arguments):
        if sql.startswith('UPDATE "tasks_payment"') and '"state" =' in sql.partition(" WHERE ")[0]:
            by_a_transition.append(
                any(frame.filename == states.__file__ for frame in traceback.extract_stack())
            )
        return execute(sql, *arguments)

    with connection.execute_wrapper(watch):
        batch = market.fill(market.launch(ten_tasks()))
        visit = batch.visits.first()
        cost = bonuses.bonus_price(visit, Decimal(1)).total
        bonuses.order_bonus(visit, Decimal(1), "Careful work", cost, token="", actor=None)
        tend(batch)
        after_restore.hold_batches()
    assert set(by_a_transition) == {True}
