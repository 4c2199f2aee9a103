"""How the benchmarks measure a command."""

import os
import sys

import pytest

from bench.measure import measured


def python(code, refusal=""):
    return measured([sys.executable, "-c", code], dict(os.environ), refusal)


def test_peak_memory_is_the_commands_own_whatever_the_benchmark_holds():
    held = b"x" * 300 * 2**20
    small, large = python("print(7)"), python("held = b'x' * 150 * 2**20")
    assert small.json == 7
    assert small.megabytes < 150 < large.megabytes < len(held) / 2**20


def test_a_command_fails_only_with_the_refusal_that_was_expected():
    refusing = "raise SystemExit('too large')"
    assert python(refusing, refusal="too large").output == ""
    for code, refusal in [(refusing, ""), (refusing, "too long"), ("print('too large')", "too large")]:
        with pytest.raises(RuntimeError, match="too large"):
            python(code, refusal)
