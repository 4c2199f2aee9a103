import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header

from tasks import audit
from tasks.models import Member

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
AMOUNTS = {"amount", "fee", "tax", "total", "owed", "paid", "in_review"}


def download(
    member: Member, name: str, format: str, columns: Sequence[str], rows: Iterable[Sequence[object]]
) -> HttpResponse:
    import pandas as pd

    from tasks.files.write import write_table

    if format not in CONTENT_TYPES:
        raise Http404
    frame = pd.DataFrame(list(rows), columns=list(columns), dtype=object)
    if format == "xlsx":
        # A spreadsheet would not add up text cells.
        frame = frame.astype(dict.fromkeys(AMOUNTS.intersection(columns), float))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"{member.study.name}-{name}.{format}")
        write_table(frame, path)
        audit.record(member.study, audit.Kind.EXPORT, f"Downloaded {path.name}", actor=member.person)
        headers = {"Content-Disposition": content_disposition_header(True, path.name)}
        return HttpResponse(path.read_bytes(), CONTENT_TYPES[format], headers=headers)
