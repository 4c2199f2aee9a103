"""Reading the address of a model's server."""

import pytest

from tasks.errors import UserError
from tasks.language_models.endpoints import endpoint


@pytest.mark.parametrize(
    ("typed", "base"),
    [
        (" localhost:11434 ", "http://localhost:11434/v1"),
        ("http://[::1]:80/v1/", "http://[::1]:80/v1"),
        ("api.example.org/openai", "https://api.example.org/openai/v1"),
        ("https://a:b@example.org/v1beta/openai/?key=c", "https://example.org/v1beta/openai"),
        ("https://example.org/chat/completions/", "https://example.org"),
    ],
)
def test_addresses_as_people_type_them(typed, base):
    assert endpoint(typed).address == f"{base}/chat/completions"


def test_only_an_address_on_this_machine_is_local():
    assert all(endpoint(f"{host}:80").is_local for host in ("LOCALHOST", "127.0.1.1", "0.0.0.0", "[::]"))
    # The first is no IP address, so it would be looked up as a name.
    assert not any(endpoint(host).is_local for host in ("127.0.0.999", "localhost.example.org", "192.0.2.1"))


@pytest.mark.parametrize(
    "typed", ["", "ftp://example.org", "http://a:b/c@example.org", "http://a:1/c@example.org"]
)
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(UserError, match="not a web address"):
        endpoint(typed)
