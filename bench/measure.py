"""Timing real commands, and printing each figure beside its target."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench import meter
from tests.installation import SHARED_DATA, Installation


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str

    @property
    def json(self) -> Any:
        return json.loads(self.output)


@contextmanager
def installation() -> Iterator[Installation]:
    with tempfile.TemporaryDirectory(prefix="goldsmith-bench-") as folder:
        yield Installation(Path(folder))


def timed(goldsmith: Installation, *arguments: object, refusal: str = "") -> Run:
    return measured(goldsmith.command(*arguments), goldsmith.env, refusal)


def measured(command: list[str], env: dict[str, str], refusal: str = "") -> Run:
    """One command in a process of its own, start-up included. With a `refusal`, it must fail and say that."""
    with tempfile.NamedTemporaryFile("r") as report:
        done = subprocess.run(
            [sys.executable, "-I", meter.__file__, report.name, *command],
            env=env,
            capture_output=True,
            text=True,
        )
        if refusal not in (said := done.stdout + done.stderr) or bool(done.returncode) != bool(refusal):
            raise RuntimeError(said)
        return Run(**json.load(report), output=done.stdout)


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
