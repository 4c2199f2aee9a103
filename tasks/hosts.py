"""Telling this machine from others, by how a host is written. No name is looked up."""

from ipaddress import ip_address


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def is_this_machine(host: str) -> bool:
    """For a host to call. Servers print the address of every interface as their own, and a call to it stays here."""
    return is_loopback(host) or host in ("0.0.0.0", "::")
