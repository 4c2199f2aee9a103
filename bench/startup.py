"""How soon `serve` shows its first page, on a new data folder and on one that it has used before."""

import os
import time
from statistics import median

import httpx

from bench.measure import figure, installation
from tests.installation import Installation

STARTS = 3


def run() -> None:
    for options in ([], ["--demo"]):
        name = " ".join(["serve", *options])
        with installation() as goldsmith:
            figure(f"{name}, first start", start(goldsmith, options)[0], "s")
            clock, processor = zip(*(start(goldsmith, options) for _ in range(STARTS)), strict=True)
        figure(f"{name}, second start, median of {STARTS}", median(clock), "s", most=3)
        figure("  processor time", median(processor), "s")


def start(goldsmith: Installation, options: list[str]) -> tuple[float, float]:
    """Seconds on the clock and of the processor, until the sign-in link's page has arrived."""
    with httpx.Client(trust_env=False, timeout=60) as browser:
        before = os.times()
        began = time.perf_counter()
        with goldsmith.serve(*options) as server:
            browser.get(server.link).raise_for_status()
            seconds = time.perf_counter() - began
    after = os.times()
    return (
        seconds,
        after.children_user + after.children_system - before.children_user - before.children_system,
    )
