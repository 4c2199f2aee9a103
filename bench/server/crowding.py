"""Many annotators at a human pace, while a manager does heavy things."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import httpx
import numpy as np

from bench.server.clients import Annotator, headers
from bench.server.stages import STUDY, items

SECONDS_BETWEEN_ANSWERS = 5
LEAST_SECONDS = 30
ITEMS_LOADED = 100_000


class Waits(NamedTuple):
    milliseconds: float  # the 95th percentile
    errors: int


def crowded(url: str, manager: str, sessions: list[str], empty_study: str) -> Waits:
    annotators, over = [Annotator(url, STUDY, session) for session in sessions], threading.Event()
    start, waits, errors = time.monotonic(), [], []

    def work(number: int) -> None:
        due = start + SECONDS_BETWEEN_ANSWERS * number / len(annotators)
        while not over.wait(max(0, due - time.monotonic())):
            try:
                waits.append(annotators[number].cycle())
            except (OSError, RuntimeError) as error:
                errors.append(error)
            due += SECONDS_BETWEEN_ANSWERS

    with (
        ThreadPoolExecutor(len(annotators)) as pool,
        httpx.Client(base_url=url, headers=headers(manager), trust_env=False, timeout=300) as http,
    ):
        working = pool.map(work, range(len(annotators)))
        try:
            _manage(http, empty_study, start + LEAST_SECONDS)
        finally:
            over.set()
        list(working)
    return Waits(1000 * float(np.percentile(waits, 95)), len(errors))


def _manage(http: httpx.Client, study: str, until: float) -> None:
    """Loads a file into one study and, until that is done, reads the busy study's results again and again."""
    check = http.post(f"/studies/{study}/upload/", files={"file": ("words.csv", items(ITEMS_LOADED))})
    http.get(check.headers["location"]).raise_for_status()
    http.post(check.headers["location"])
    while (
        time.monotonic() < until
        or f"{ITEMS_LOADED:,} items" not in http.get(f"/studies/{study}/upload/").text
    ):
        http.get(f"/studies/{STUDY}/scores/").raise_for_status()
        time.sleep(2)
