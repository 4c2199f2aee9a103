"""Where a model is asked, and the secrets that go there and nowhere else."""

import base64
import os
import re
from dataclasses import dataclass, field
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from tasks.errors import UserError
from tasks.hosts import is_this_machine

URL, KEY = "GOLDSMITH_MODEL_URL", "GOLDSMITH_MODEL_KEY"
HIDDEN = "[hidden]"
# Local servers take any key, such as "x" or "none". Hiding that in a reply would spoil the answer.
SHORTEST_SECRET = 8
SHORTEST_REAL_KEY = 16
_ROUTE = "/chat/completions"


@dataclass(frozen=True)
class Endpoint:
    address: str  # fit to be shown and stored
    query: str = field(repr=False)
    authorization: str = field(repr=False)
    secrets: tuple[str, ...] = field(repr=False)
    sends_key: bool
    # There is a key, and it belongs to another server.
    withholds_key: bool

    @property
    def is_local(self) -> bool:
        return is_this_machine(urlsplit(self.address).hostname or "")

    def hide(self, text: str, *, short_ones: bool = False) -> str:
        for secret in sorted(self.secrets, key=len, reverse=True):
            if len(secret) >= SHORTEST_SECRET:
                text = text.replace(secret, HIDDEN)
            elif short_ones:
                text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", HIDDEN, text)
        return text


def endpoint(url: str | None = None) -> Endpoint:
    """That of the environment, or of the command's `--url`. There is no default."""
    usual, key = os.environ.get(URL, "").strip(), os.environ.get(KEY, "").strip()
    if url is None and not usual:
        raise UserError(
            f"No model's address is set. Set {URL} wherever Goldsmith and its jobs run, "
            f"and {KEY} if it needs a key. The command also takes --url."
        )
    if not (key.isascii() and key.isprintable()):
        raise UserError(f"{KEY} holds a character that cannot be part of a key. Copy it again.")
    parts = _parts(usual, URL) if url is None else _parts(url, "--url")
    # A short key may be the server's own name, as "lm-studio" is.
    if len(key) >= SHORTEST_REAL_KEY and key.lower() in (_server(parts) + parts.path).lower():
        raise UserError(
            f"The model's address holds the key, and would show it. The key belongs in {KEY} alone."
        )
    elsewhere = url is not None and bool(usual) and _server(_parts(usual, URL)) != _server(parts)
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    basic = base64.b64encode(f"{user}:{password}".encode()).decode() if user or password else ""
    sends_key = bool(key) and not elsewhere and not basic
    in_query = [value for _, value in parse_qsl(parts.query)]
    return Endpoint(
        address=_server(parts) + _path(parts.path),
        query=parts.query,
        authorization=f"Bearer {key}" if sends_key else f"Basic {basic}" if basic else "",
        secrets=tuple(filter(None, [key, password or user, basic, parts.query, *in_query])),
        sends_key=sends_key,
        withholds_key=bool(key) and elsewhere,
    )


def _parts(typed: str, source: str) -> SplitResult:
    typed = typed.strip()
    try:
        parts = urlsplit(typed if "://" in typed else f"//{typed}")
        if not parts.scheme:
            parts = parts._replace(scheme="http" if is_this_machine(parts.hostname or "") else "https")
        # An @ further on is a password with a slash in it, which would be taken for the path, and shown.
        plain = (
            typed.isprintable() and " " not in typed and not re.search(r"[^/]@", parts.path + parts.fragment)
        )
        if plain and parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts
    except ValueError:
        pass
    # It is not quoted, since it may hold a password, or be the key.
    raise UserError(f"{source} is not a web address. Give one such as http://localhost:8080/v1.")


def _server(parts: SplitResult) -> str:
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}"


def _path(path: str) -> str:
    path = path.rstrip("/")
    if path.endswith(_ROUTE):
        return path
    return path + ("" if re.search(r"/v\d|/deployments/", path) else "/v1") + _ROUTE
