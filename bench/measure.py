"""Timing real commands, and printing each figure beside its target."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tests.installation import SHARED_DATA, Installation


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str

    @property
    def json(self) -> Any:
        return json.loads(self.output)


@contextmanager
def installation() -> Iterator[Installation]:
    with tempfile.TemporaryDirectory(prefix="goldsmith-bench-") as folder:
        yield Installation(Path(folder))


def timed(goldsmith: Installation, *arguments: object) -> Run:
    """One command in a process of its own: time on the clock, start-up included, and peak memory."""
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(
            goldsmith.command(*arguments), env=goldsmith.env, stdout=output, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, status
        output.seek(0)
        errors.seek(0)
        if status:
            raise RuntimeError(errors.read())
        return Run(seconds, usage.ru_maxrss / 1024, output.read())


def public_data(name: str) -> Path | None:
    if not (SHARED_DATA / name).exists():
        print(f"  skipped: {name} is not in GOLDSMITH_TEST_DATA")
        return None
    return SHARED_DATA / name


def figure(
    label: str, value: float, unit: str = "", *, most: float | None = None, least: float | None = None
) -> None:
    limits = [
        f"{word} {limit:g}" for word, limit in (("at least", least), ("at most", most)) if limit is not None
    ]
    met = (most is None or value <= most) and (least is None or value >= least)
    verdict = f"{'met' if met else 'MISSED'}: {', '.join(limits)}" if limits else ""
    print(f"  {label:<72}{value:>10.4g} {unit:<4}{verdict}", flush=True)
