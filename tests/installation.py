"""Goldsmith from outside, with no Django in this process. The benchmarks use it too."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx

SHARED_DATA = Path(os.environ.get("GOLDSMITH_TEST_DATA") or Path(__file__).parents[2] / "shared" / "data")


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "It never happened"
        time.sleep(0.1)
    return outcome


class Visitor:
    """A browser without a screen, signed in by a one-time link."""

    def __init__(self, link):
        self.http = httpx.Client(base_url=httpx.URL(link).join("/"), trust_env=False, timeout=60)
        self.http.get(link)
        self.post(link)

    def post(self, url, **options):
        return self.http.post(url, headers={"X-CSRFToken": self.http.cookies["goldsmith_csrf"]}, **options)

    def work(self, study, action, **asked):
        return self.post(f"/studies/{study}/work/{action}", json=asked).raise_for_status().json()


class Installation:
    """Goldsmith as a user runs it: real processes, on a data folder of their own."""

    def __init__(self, home, database_url="", redis_url=""):
        self.home = home
        self.env = os.environ | {"GOLDSMITH_HOME": str(home), "PYTHONPATH": str(Path(__file__).parents[1])}
        self.env |= {"DATABASE_URL": database_url, "REDIS_URL": redis_url}
        self.env.pop("DJANGO_SETTINGS_MODULE", None)

    def command(self, *arguments):
        return [sys.executable, "-m", "goldsmith", *map(str, arguments)]

    def run(self, *arguments):
        return subprocess.run(
            self.command(*arguments), env=self.env, capture_output=True, text=True, timeout=600
        )

    def json(self, *arguments):
        result = self.run(*arguments, "--json")
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    @contextmanager
    def serve(self, *arguments):
        """Yields the process, with the `url` and the sign-in `link` that it printed."""
        command = self.command("serve", "--port", "0", "--json", *arguments)
        with subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE, text=True) as server:
            try:
                vars(server).update(json.loads(server.stdout.readline()))
                yield server
            finally:
                server.kill()
