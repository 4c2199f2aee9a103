import pytest

from tasks.channels import calls


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch, db):
    monkeypatch.setattr(calls, "WAITS", [0] * len(calls.WAITS))
