import os
from pathlib import Path

import pytest
from hypothesis import settings

SHARED_DATA = Path(os.environ.get("GOLDSMITH_TEST_DATA") or Path(__file__).parents[2] / "shared" / "data")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


def missing(what):
    """A user's machine may lack a part. CI may not."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is missing")


@pytest.fixture(scope="session")
def shared_data():
    def find(name):
        if not (SHARED_DATA / name).exists():
            missing(f"the public data file {name} (set GOLDSMITH_TEST_DATA)")
        return SHARED_DATA / name

    return find
