"""The names by which people reach this server."""

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

import ifaddr
from django.conf import settings

from tasks.errors import UserError

EVERY_INTERFACE = ("0.0.0.0", "::")


def check_public_url(url: str) -> str:
    parts = urlsplit(url.rstrip("/"))
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.path or parts.query:
        raise UserError(f"The public URL {url!r} must be a bare address, such as https://gold.example.org.")
    return parts.geturl()


def answer_to(host: str, port: int, public_url: str) -> str:
    """Accept requests for this machine's names alone, and return the address for links."""
    names = [f"[{host}]" if ":" in host else host]
    if host in EVERY_INTERFACE:
        own = [
            ip_address(ip.ip) for each in ifaddr.get_adapters() for ip in each.ips if isinstance(ip.ip, str)
        ]
        own.sort(
            key=lambda address: (
                address.is_loopback or address.is_link_local,
                not str(address).startswith("192."),
            )
        )
        names = [*map(str, own), socket.gethostname(), f"{socket.gethostname()}.local"]
    settings.PUBLIC_URL = public_url or f"http://{names[0]}:{port}"
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, *names, urlsplit(settings.PUBLIC_URL).hostname or ""]
    settings.CSRF_TRUSTED_ORIGINS = [settings.PUBLIC_URL]
    return settings.PUBLIC_URL
