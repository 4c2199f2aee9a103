import pytest

from tasks.channels import calls
from tests.crowd.markets import MARKETS


@pytest.fixture(params=["prolific", "mturk"])
def market(request):
    """Each paid channel in turn, or those that a test names."""
    return MARKETS[request.param](None if request.param == "link" else request.getfixturevalue(request.param))


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(calls, "WAITS", [0] * len(calls.WAITS))
