"""The processes of a team server, as deploy/ starts them but without the proxy."""

import subprocess
import sys
from contextlib import contextmanager, suppress

import httpx

from tests.servers import Server, free_port


def web_process(goldsmith, application="goldsmith.wsgi"):
    port = free_port()
    url = f"http://127.0.0.1:{port}"

    def answers():
        with suppress(httpx.TransportError):
            return httpx.get(f"{url}/sign-in/", trust_env=False)

    options = ["--bind", f"127.0.0.1:{port}", "--workers", "2", "--threads", "8", "--log-level", "warning"]
    server = Server([sys.executable, "-m", "gunicorn", *options, application], answers, env=goldsmith.env)
    server.url = url
    return server


def worker_process(goldsmith):
    worker = Server(
        goldsmith.command("worker"),
        lambda: worker.process.stdout.readline(),
        env=goldsmith.env,
        stdout=subprocess.PIPE,
    )
    return worker


@contextmanager
def team_server(goldsmith):
    """Yields the web process, with its `url` and its `worker`. `goldsmith` has a database and Redis."""
    with worker_process(goldsmith) as worker, web_process(goldsmith) as web:
        web.worker = worker
        yield web
