"""The processes of a team server, as deploy/ starts them but without the proxy.

They write their logs to `web.log` and `worker.log` in the data folder.
"""

import subprocess
import sys
from contextlib import contextmanager, suppress

import httpx

from tests.servers import Server, free_port


@contextmanager
def _log(goldsmith, name):
    goldsmith.home.mkdir(exist_ok=True)
    with (goldsmith.home / f"{name}.log").open("a") as log:
        yield log


@contextmanager
def web_process(goldsmith, application="goldsmith.wsgi"):
    address = f"127.0.0.1:{free_port()}"

    def answers():
        with suppress(httpx.TransportError):
            return httpx.get(f"http://{address}/healthz", trust_env=False)

    options = ["--config", "python:goldsmith.web", "--bind", address]
    command = [sys.executable, "-m", "gunicorn", *options, application]
    with _log(goldsmith, "web") as log, Server(command, answers, env=goldsmith.env, stderr=log) as web:
        web.url = f"http://{address}"
        yield web


@contextmanager
def worker_process(goldsmith):
    with _log(goldsmith, "worker") as log:
        worker = Server(
            goldsmith.command("worker"),
            lambda: worker.process.stdout.readline(),
            env=goldsmith.env,
            stdout=subprocess.PIPE,
            stderr=log,
        )
        with worker:
            yield worker


@contextmanager
def team_server(goldsmith):
    """Yields the web process, with its `url` and its `worker`. `goldsmith` has a database and Redis."""
    with worker_process(goldsmith) as worker, web_process(goldsmith) as web:
        web.worker = worker
        yield web
