import pytest

from tests.standins.mturk import MTurk
from tests.standins.prolific import Prolific


def _running(stand_in, monkeypatch):
    with stand_in:
        for name in ("AWS_PROFILE", "AWS_SESSION_TOKEN"):
            monkeypatch.delenv(name, raising=False)
        for name, value in (stand_in.environment | {"no_proxy": "127.0.0.1,localhost"}).items():
            monkeypatch.setenv(name, value)
        yield stand_in


@pytest.fixture
def prolific(monkeypatch):
    yield from _running(Prolific(), monkeypatch)


@pytest.fixture
def mturk(monkeypatch):
    yield from _running(MTurk(), monkeypatch)
