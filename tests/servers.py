"""PostgreSQL and Redis of our own, on loopback, for the tests and benchmarks.

`python -m tests.servers COMMAND...` runs a command with the tests' database on such a PostgreSQL.
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import psycopg
import redis

from tests.installation import until


class Missing(Exception):
    """The server's program is not installed."""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    """A process group that can be killed and started again."""

    def __init__(self, command, ready, **options):
        self.command, self.ready, self.options = [*map(str, command)], ready, options

    def start(self):
        self.process = None

        def running():
            # After a crash, the old process's children can keep a new one from starting for a moment.
            if self.process is None or self.process.poll() is not None:
                self.process = subprocess.Popen(self.command, start_new_session=True, **self.options)
            return self.ready()

        until(running)

    def kill(self, how=signal.SIGKILL):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, how)
        self.process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()


class Postgres(Server):
    def __init__(self, programs, folder, durable):
        # PostgreSQL refuses to run as root.
        owner = {"user": "postgres", "cwd": folder} if os.geteuid() == 0 else {}
        if owner:
            shutil.chown(folder, "postgres")
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        create = [programs / "initdb", folder, "--username=goldsmith", "--auth=trust", "--encoding=UTF8"]
        subprocess.run([*create, "--locale=C.UTF-8", "--no-sync"], check=True, **quiet, **owner)
        port, self.numbers = free_port(), count(1)
        self.url = f"postgresql://goldsmith@127.0.0.1:{port}/postgres"
        command = [programs / "postgres", "-D", folder, "-h", "127.0.0.1", "-p", port, "-k", folder]
        super().__init__(command + ["-F"] * (not durable), self.answers, **quiet, **owner)

    def answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True

    def new_database(self, template="template0"):
        name = f"goldsmith_{next(self.numbers)}"
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template.rpartition('/')[2]}")
        return f"{self.url.rpartition('/')[0]}/{name}"

    def kill(self, how=signal.SIGKILL):
        # Each of its children leads a group of its own.
        pid = self.process.pid
        children = Path(f"/proc/{pid}/task/{pid}/children")
        for child in children.read_text().split() if how == signal.SIGKILL and children.exists() else []:
            with suppress(ProcessLookupError):
                os.kill(int(child), how)
        super().kill(how)

    def __exit__(self, *_):
        self.kill(signal.SIGQUIT)


@contextmanager
def postgres_server(durable=False):
    """Without `durable` it does not wait for the disk, which is safe unless the machine itself stops."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not found:
        raise Missing("PostgreSQL")
    with (
        tempfile.TemporaryDirectory(prefix="goldsmith-pg-") as folder,
        Postgres(Path(found).resolve().parent, folder, durable) as server,
    ):
        yield server


@contextmanager
def redis_server():
    """It keeps nothing on disk, so a restart loses every message."""
    if not (program := shutil.which("redis-server")):
        raise Missing("Redis")
    port = free_port()
    url = f"redis://127.0.0.1:{port}/0"

    def answers():
        with suppress(redis.ConnectionError), redis.from_url(url) as client:
            return client.ping()

    command = [program, "--bind", "127.0.0.1", "--port", port, "--save", ""]
    with Server(command, answers, stdout=subprocess.DEVNULL) as server:
        server.url = url
        yield server


if __name__ == "__main__":
    try:
        with postgres_server() as server:
            sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"GOLDSMITH_TEST_POSTGRES": server.url}))
    except Missing:
        print("PostgreSQL is missing, so the tests did not run on it.")
        sys.exit(bool(os.environ.get("CI")))
