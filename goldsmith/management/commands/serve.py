import json
import os
import signal
import socket
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from goldsmith.addresses import answer_to, check_public_url
from tasks import people
from tasks.accounts.links import sign_in_path
from tasks.errors import UserError
from tasks.hosts import is_loopback
from tasks.limits import MAX_FILE_BYTES
from tasks.management.base import GoldsmithCommand, open_database

MOST_CONNECTIONS = 900
# For the database, its journals, uploads and downloads.
SPARE_FILES = 128


class Command(GoldsmithCommand):
    help = "Start the pages and the background jobs, and print a sign-in link."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets your network in from the start")
        parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 picks a free one")
        parser.add_argument(
            "--public-url", metavar="URL", help="the address in links, behind a tunnel or proxy"
        )
        parser.add_argument(
            "--demo", action="store_true", help="add demonstration studies, with simulated answers"
        )

    def handle(self, **options: Any) -> None:
        from waitress.server import create_server

        from goldsmith.colleagues import NetworkSwitch
        from goldsmith.demo import add_demo
        from goldsmith.heavy.lanes import run_heavy_jobs_apart
        from goldsmith.heavy.waiting import replace_waiting_threads
        from goldsmith.worker import start_worker
        from tasks.views import network

        public_url = check_public_url(options["public_url"] or settings.PUBLIC_URL)
        listener = _listen(options["host"], options["port"])
        address = answer_to(options["host"], listener.getsockname()[1], public_url)
        open_database(create=True)
        if options["demo"]:
            add_demo()
        if not settings.REDIS_URL:
            start_worker()
        # Its middleware reads the settings once, so it must come after `answer_to`.
        from goldsmith.wsgi import application

        sockets: dict[int, Any] = {}
        server = create_server(
            application,
            map=sockets,
            sockets=[listener],
            threads=8,
            connection_limit=_connection_limit(),
            asyncore_use_poll=True,
            # Well past the limit on files, so that a file just over it gets our explanation.
            max_request_body_size=5 * MAX_FILE_BYTES,
            # Our middleware decides whose forwarded address to believe.
            clear_untrusted_proxy_headers=False,
            ident="Goldsmith",
        )
        run_heavy_jobs_apart()
        replace_waiting_threads(server.task_dispatcher)
        if not is_loopback(listener.getsockname()[0]):
            network.started_with_host = options["host"] or listener.getsockname()[0]
        elif not public_url:
            network.switch = NetworkSwitch(server, sockets)
        link = address + sign_in_path(people.owner())
        self.stdout.write(
            json.dumps({"url": address, "link": link, "home": str(settings.GOLDSMITH_HOME)})
            if options["json"]
            else f"Goldsmith is running at {address}, with its data in {settings.GOLDSMITH_HOME}.\n"
            f"Sign in as the manager with this link, which works once:\n\n  {link}\n\nCtrl+C stops it."
        )
        self.stdout.flush()
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        server.run()
        # Python would wait for the jobs' threads. Their work is in rows, and resumes at the next start.
        os._exit(0)


def _connection_limit() -> int:
    """As many as this machine allows. Further visitors wait their turn."""
    if sys.platform == "win32":
        # Its select() takes 512 sockets.
        return 500
    import resource

    wanted = MOST_CONNECTIONS + SPARE_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return max(files - SPARE_FILES, files // 4)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise UserError(
            f"Cannot listen on {host} port {port}: {error}. Is Goldsmith running already? Try another --port."
        ) from None
