"""A study as files: its tables, its datasheet and what a dataset hub reads."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from django.db import transaction

from exports import datasheet, folders, hub, language_models, media
from exports.collection import collection_facts
from tasks import audit, registry
from tasks.errors import UserError
from tasks.formats import EXPORT_MANIFEST
from tasks.models import Person, Study
from tasks.seams import Json, Progress
from tasks.setup import file as setup_file

if TYPE_CHECKING:
    import pandas as pd

FORMATS = ("jsonl", "csv", "xlsx", "parquet")
ASSISTED = ("texts", "encoder")
SHARE_FOR_ASSISTED_FIT = 0.9
# A folder may well have files of these names already, and an export can do without them.
OPTIONAL = (setup_file.FILE_NAME, hub.CARD, hub.CROISSANT)


def can_export(study: Study) -> bool:
    return bool(study.study_type.export_tables)


def known_facts(study: Study) -> Json:
    """What the datasheet says of a study beside what its type knows."""
    facts = {"collection": collection_facts(study)} | media.facts(study) | language_models.facts(study)
    for extension in registry.extensions(study):
        facts |= extension.facts(study)
    return facts


def export_study(
    study: Study,
    folder: Path | str,
    *,
    format: str = "jsonl",
    raw: bool = False,
    actor: Person | None = None,
    assisted: str = "",
) -> list[Path]:
    """Write all of the files or none. `raw` leaves out the guard against formulas in CSV."""
    return write_files(
        study, Path(folder), format, raw, when_written=lambda: record(study, format, actor), assisted=assisted
    )


def record(study: Study, format: str, actor: Person | None, *, unless_since: datetime | None = None) -> None:
    """Someone who fetches the same files again has made no second export."""
    text = f"Exported the dataset as {format}"
    with transaction.atomic():
        if unless_since:
            study.lock()
            if study.audit_log.filter(text=text, actor__person=actor, at__gte=unless_since).exists():
                return
        audit.record(study, audit.Kind.EXPORT, text, actor=actor)


def require_exportable(study: Study, format: str, assisted: str = "") -> None:
    if assisted and assisted not in ASSISTED:
        raise UserError(f"Assisted scores can use {' or '.join(ASSISTED)}, and not {assisted[:40]!r}.")
    if assisted and not study.study_type.assisted_tables:
        raise UserError("Only a Best-Worst study has assisted scores.")
    if format not in FORMATS:
        raise UserError(f"There is no export format {format!r}. Choose from {', '.join(FORMATS)}.")
    if not can_export(study):
        raise UserError(f"A study of the type {study.type!r} has no export.")


def write_files(
    study: Study,
    folder: Path,
    format: str,
    raw: bool,
    progress: Progress = lambda share: None,
    when_written: Callable[[], None] = lambda: None,
    assisted: str = "",
) -> list[Path]:
    require_exportable(study, format, assisted)
    holds, media_files = study.study_type.tables_of(study), list(study.media.order_by("name"))
    if assisted:
        holds = {**holds, **study.study_type.assisted_tables}
    # A table that nests has one format, which its name carries.
    files = {table: table if "." in table else f"{table}.{format}" for table in holds}
    copies = [hub.path_of(table) for table in holds if hub.is_table(table)]
    beside = [*OPTIONAL, *copies, *map(media.path_of, media_files)]
    wanted = [*files.values(), *beside, "datasheet.md", EXPORT_MANIFEST]
    with folders.staged(folder, wanted, OPTIONAL) as (staging, names, earlier):
        facts = known_facts(study) | ({"assisted": assisted} if assisted else {})
        fitting = SHARE_FOR_ASSISTED_FIT if assisted else 0
        dataset = study.study_type.dataset(study, facts, format, lambda share: progress(fitting * share))
        if dataset is None:
            raise UserError("The study has no counted answers to export. Collect or load some first.")
        # Only now, since the scoring above needs the most memory.
        from exports.hub import card, croissant
        from tasks.files import write_table
        from tasks.files.workbook import EXCEL_ROWS

        description, tables = dataset.description, dataset.tables
        sheet = datasheet.compile_sheet(
            study, description, format=format, guarded=format == "csv" and not raw
        )
        for table in tables:
            if files[table.name].endswith(".xlsx") and table.rows >= EXCEL_ROWS:
                raise UserError(
                    f"The {table.name} table has {table.rows:,} rows, and an Excel sheet holds "
                    f"{EXCEL_ROWS - 1:,}. Export as csv, jsonl or parquet."
                )
        written, total = 0, max(1, sum(table.rows for table in tables))

        def counted(frames: Iterable["pd.DataFrame"]) -> Iterator["pd.DataFrame"]:
            nonlocal written
            for frame in frames:
                yield frame
                written += len(frame)
                progress(fitting + (1 - fitting) * min(1, written / total))

        for table in tables:
            path = staging / files[table.name]
            with closing(hub.copying(table, staging)) as frames:
                write_table(counted(frames), path, raw=raw)
            sheet["tables"][path.name] = {
                "holds": holds[table.name],
                "rows": table.rows,
                "columns": dict(table.columns),
            }
        for name, text in dataset.texts.items():
            (staging / name).write_bytes(text.encode())
        sheet |= {"texts": {name: holds[name] for name in dataset.texts}} if dataset.texts else {}
        media.write(media_files, staging)
        sheet["earlier_files"] = sorted(earlier)
        copied = [hub.read_copy(table, holds[table.name], staging) for table in tables]
        optional = {
            setup_file.FILE_NAME: setup_file.text_of(study),
            hub.CARD: card.text_of(sheet, copied),
            hub.CROISSANT: croissant.text_of(sheet, copied),
        }
        for name in optional.keys() & names:
            (staging / name).write_bytes(optional[name].encode())
        (staging / "datasheet.md").write_text(datasheet.as_markdown(sheet, description), encoding="utf-8")
        folders.write_manifest(staging, sheet, earlier)
        when_written()
    return [folder / name for name in names]
