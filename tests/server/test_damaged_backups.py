import json
import struct
import zipfile

import pytest
from django.db import connection
from django.db.transaction import atomic

from goldsmith.backups.archive import MANIFEST, reading, table_file
from goldsmith.backups.restoring import _fill
from goldsmith.backups.taking import back_up
from tasks.errors import UserError
from tasks.models import Study
from tests.helpers import best_worst_study
from tests.server.test_backup import contents, rewritten

pytestmark = pytest.mark.django_db(transaction=True)


def test_damage_of_any_kind_is_called_damage(tmp_path):
    best_worst_study(0, launch=False)
    back_up(backup := tmp_path / "backup.zip", lambda share: None)
    whole, parts, spoilt = backup.read_bytes(), contents(backup), tmp_path / "spoilt.zip"
    manifest = json.loads(parts[MANIFEST])

    def refused():
        with pytest.raises(UserError, match="is damaged"), reading(spoilt) as (archive, said), atomic():
            archive.testzip()
            _fill(archive, Study, said)

    last_member, end = whole.rindex(b"PK\1\2"), whole.rindex(b"PK\5\6")
    has_password, method, first_offset = last_member + 8, last_member + 10, end + 16
    for at, value in [
        (has_password, b"\1"),
        (method, bytes([zipfile.ZIP_BZIP2])),
        (method, bytes([zipfile.ZIP_LZMA])),
        (first_offset, struct.pack("<I", 2**30)),
    ]:
        spoilt.write_bytes(whole[:at] + value + whole[at + len(value) :])
        refused()

    study = manifest["tables"]["tasks_study"]
    changes = [{"migrations": [["tasks"]]}] + [
        {"tables": manifest["tables"] | {"tasks_study": study | odd}}
        for odd in ({"rows": "1"}, {"last_id": 10**30})
    ]
    for text in ["[" * 100_000, *(json.dumps(manifest | change) for change in changes)]:
        rewritten(backup, spoilt, {MANIFEST: text})
        refused()

    [row] = json.loads(parts[table_file("tasks_study")])
    rewritten(backup, spoilt, {table_file("tasks_study"): json.dumps([[10**30, *row[1:]]])})
    if connection.vendor == "sqlite":  # PostgreSQL refuses the number in its own words.
        refused()
