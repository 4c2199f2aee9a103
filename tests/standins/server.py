"""What the stand-ins share: a loopback HTTP server, a clock, a ledger, and ways to go wrong."""

import json
import threading
import time
from collections import defaultdict, deque
from contextlib import suppress
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

# "throttle" and "error" do nothing. "lose" acts and then hangs up, and "late-error" acts and then answers 500.
FAULTS = ("throttle", "error", "lose", "late-error")


class Request(NamedTuple):
    method: str
    path: str
    query: dict
    headers: object
    body: bytes


class Reply(NamedTuple):
    status: int
    body: object
    content_type: str = "application/json"


class Charge(NamedTuple):
    """Money that reached a worker, in major units."""

    kind: str
    worker: str
    submission: str
    amount: Decimal
    fee: Decimal
    tax: Decimal = Decimal(0)

    @property
    def total(self):
        return self.amount + self.fee + self.tax


class Refusal(Exception):
    def __init__(self, reply):
        super().__init__(reply.body)
        self.reply = reply


class NoPlace(Exception):
    """The service does not offer this worker a place."""


def page(body, status=200):
    html = f'<!doctype html><html lang="en"><meta charset="utf-8"><title>Stand-in</title>{body}</html>'
    return Reply(status, html, "text/html; charset=utf-8")


class StandIn:
    """Use as a context manager. `calls` names every API call received, and `ledger` holds what was paid."""

    def __init__(self):
        self.lock = threading.RLock()
        self.calls, self.ledger = [], []
        self.faults_made = 0
        self._planned, self._meanwhile = defaultdict(deque), {}
        self._rate, self._chance, self._ids, self._ahead = 0, Random(0), Random(1), 0

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def fail(self, operation, fault, times=1):
        """Spoil the next calls of an operation, named as in `calls`, with one of FAULTS."""
        assert fault in FAULTS and operation in self.operations
        self._planned[operation].extend([fault] * times)

    def fail_at_random(self, rate, seed=0):
        self._rate, self._chance = rate, Random(seed)

    def recover(self):
        self._rate = 0
        self._planned.clear()

    def meanwhile(self, operation, act):
        """Call `act` once, after the operation is next carried out and before its reply is sent."""
        assert operation in self.operations
        self._meanwhile[operation] = act

    def now(self):
        return time.time() + self._ahead

    def advance(self, seconds):
        self._ahead += seconds

    def new_id(self, alphabet, length):
        return "".join(self._ids.choices(alphabet, k=length))

    @property
    def spent(self):
        return sum((charge.total for charge in self.ledger), Decimal(0))

    def charges(self, kind):
        return [charge for charge in self.ledger if charge.kind == kind]

    def call(self, operation, act):
        """An API call's reply, or None if it is lost."""
        with self.lock:
            self.calls.append(operation)
            fault = self._planned[operation].popleft() if self._planned[operation] else None
            if not fault and self._chance.random() < self._rate:
                fault = self._chance.choice(FAULTS)
            self.faults_made += bool(fault)
            if fault in ("throttle", "error"):
                return self.throttled if fault == "throttle" else self.broken
            try:
                reply = act()
            except Refusal as refusal:
                reply = refusal.reply
            # Written now, since other calls go on changing the same objects.
            reply = reply._replace(body=json.dumps(reply.body))
            then = self._meanwhile.pop(operation, None)
        if then:
            then()
        return {"lose": None, "late-error": self.broken}.get(fault, reply)


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        address = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, address.path, dict(parse_qsl(address.query)), self.headers, body)
        if (reply := self.server.stand_in.handle(request)) is None:
            return
        data = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        # A client that was killed is no fault of the server's.
        with suppress(ConnectionError):
            self.send_response(reply.status)
            self.send_header("Content-Type", reply.content_type)
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

    do_GET = do_POST = do_PATCH = do_DELETE = respond

    def log_message(self, *_):
        pass
