import sys

import pytest

from tests.files.oversized import CASES, refusals

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap on memory")


def test_each_limit_is_refused_by_name_under_a_cap_on_memory(tmp_path):
    said = {name: refusal["message"] for name, refusal in refusals(tmp_path).items()}
    assert {name: said[name] for name, (_, _, cause) in CASES.items() if cause not in said[name]} == {}
