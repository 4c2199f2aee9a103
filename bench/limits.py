"""How long a file past each limit takes to be refused, in a process that has started and has a cap on memory."""

import tempfile
from pathlib import Path

from bench.measure import figure
from tests.files.oversized import CASES, refusals


def run() -> None:
    with tempfile.TemporaryDirectory(prefix="goldsmith-bench-") as folder:
        for name, refusal in refusals(Path(folder)).items():
            if (cause := CASES[name][2]) not in refusal["message"]:
                raise RuntimeError(f"{name}: {refusal['message']}")
            figure(f"{name}: {cause}", refusal["seconds"], "s", most=10)
