"""A few changed bytes give a table or a plain message, in every format."""

import zipfile
from random import Random

import pandas as pd
import pytest

from tasks.errors import UserError
from tasks.files import read_documents, write_table

FRAME = pd.DataFrame({"id": ["a", "b"], "text": ['Zoë, "at last"', "=1+1"], "spans": [[[0, 3]], []]})


def archive(method):
    def write(path):
        with zipfile.ZipFile(path, "w", method) as file:
            file.writestr("stories/é.txt", "We left. " * 20)

    return write


@pytest.mark.parametrize(
    ("suffix", "write"),
    [(suffix, lambda path: write_table(FRAME, path)) for suffix in ("csv", "jsonl", "xlsx", "parquet")]
    + [("zip", archive(method)) for method in (zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA)],
)
def test_changed_bytes(tmp_path, suffix, write):
    write(path := tmp_path / f"data.{suffix}")
    whole, rng, refusals = path.read_bytes(), Random(0), 0
    for _ in range(60):
        at = rng.randrange(len(whole))
        path.write_bytes(whole[:at] + rng.randbytes(2) + whole[at + 2 :])
        try:
            assert not read_documents(path).frame.empty
        except UserError as error:
            assert path.name in str(error)
            refusals += 1
    assert refusals
