"""What the clients of both services share."""

import os
import time
from collections.abc import Callable
from decimal import Decimal
from typing import TypeVar

from tasks.channels.base import Declined, OutcomeUnknown, Unavailable
from tasks.money import written

T = TypeVar("T")
SECONDS_TO_CONNECT = 5
SECONDS_TO_REPLY = 20
WAITS = (0.1, 0.2, 0.4, 0.8)
# A worker or a manager may be waiting for a page.
SECONDS_OF_PATIENCE = 8
LONGEST_QUOTE = 300
SECRETS = ("PROLIFIC_TOKEN", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")


def variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def credential(name: str) -> str:
    """A missing one is not a refusal: wages that are due must go out once it is set."""
    if not (value := variable(name)):
        raise Unavailable(f"{name} is not set. Set it wherever Goldsmith and its jobs run.")
    if not (value.isascii() and value.isprintable()):
        raise Unavailable(f"{name} holds a character that cannot be part of it. Copy it again.")
    return value


def quoted(said: str) -> str:
    """A service's own words, fit to be shown and stored."""
    for name in SECRETS:
        said = said.replace(variable(name), f"[{name}]") if variable(name) else said
    return " ".join(said.replace("\0", "").split())[:LONGEST_QUOTE].rstrip(".") + "."


def persistently(call: Callable[[], T]) -> T:
    """Only for a call that does no harm if it is carried out twice."""
    deadline, waits = time.monotonic() + SECONDS_OF_PATIENCE, iter(WAITS)
    while True:
        try:
            return call()
        except (Unavailable, OutcomeUnknown) as error:
            if (wait := next(waits, None)) is None or time.monotonic() > deadline:
                raise Unavailable(str(error)) from None
            time.sleep(wait)


def require_balance(service: str, available: Decimal, cost: Decimal, currency: str) -> None:
    if cost > available:
        raise Declined(
            f"It costs {written(cost, currency)}, and {written(available, currency)} is available at {service}. "
            "Add funds there first."
        )
