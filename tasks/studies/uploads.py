"""Files that wait on disk between being uploaded and being confirmed."""

import re
import secrets
import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

from django.conf import settings
from django.db import transaction

from tasks import jobs
from tasks.errors import UserError
from tasks.file_options import without_flags
from tasks.models import Job, Study
from tasks.scratch import scratch
from tasks.seams import Item, Progress, Reading, ReadOptions
from tasks.studies import loading, prepared, revisions

# Pasted text is kept as a file, with one item on each line.
PASTED_NAME = "Pasted items.txt"
CORRECTIONS_SHOWN = 50
# Up to this many bytes, a request reads a file itself. A compressed one holds more than its size shows.
SMALL_TEXT = 250_000
SMALL_COMPRESSED = 50_000
TEXT_ENDINGS = (".csv", ".tsv", ".txt", ".json", ".jsonl")


def root() -> Path:
    return settings.GOLDSMITH_HOME / "uploads"


def are_small(files: Iterable[tuple[str, int]]) -> bool:
    """Takes each file's name and size."""
    shares = (
        size / (SMALL_TEXT if name.lower().endswith(TEXT_ENDINGS) else SMALL_COMPRESSED)
        for name, size in files
    )
    return sum(shares) <= 1


def is_small(path: Path) -> bool:
    return are_small([(path.name, path.stat().st_size)])


def _folder(study: Study, token: str) -> Path:
    if not re.fullmatch("file-[0-9a-f]{24}", token):
        raise UserError("There is no such upload. Choose the file again.")
    return root() / str(study.id) / token


def _safe_name(name: str) -> str:
    """Close enough to the user's own name for messages, with the ending that tells the format."""
    plain = PurePosixPath(re.sub(r"[^\w .()-]", "_", name).strip(" ."))
    if len(plain.stem) > 50 and plain.suffix == ".xlsx":
        # A workbook's name ends in its token, by which erasure finds it.
        return f"{plain.stem[:30]}...{plain.stem[-20:]}.xlsx"
    return (plain.stem[:50] or "upload") + plain.suffix[:10]


def keep(study: Study, name: str, chunks: Iterable[bytes]) -> str:
    """Put a file aside, and return the token that finds it."""
    token = f"file-{secrets.token_hex(12)}"
    folder = _folder(study, token)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with scratch(folder.parent) as place:
            (place / token).mkdir()
            with (place / token / _safe_name(name)).open("wb") as file:
                file.writelines(chunks)
            (place / token).replace(folder)
    except OSError as error:
        raise UserError(f"The server could not keep the file ({error.strerror}).") from None
    return token


def find(study: Study, token: str) -> Path:
    for path in _folder(study, token).glob("*"):
        return path
    raise UserError("That file is no longer waiting: it was added, cancelled or left for days.")


def discard(study: Study, token: str) -> None:
    shutil.rmtree(_folder(study, token), ignore_errors=True)


@dataclass(frozen=True)
class Preview:
    """How a file reads. One that the study refuses has a `problem`, and its first rows if it is a table at all."""

    problem: str = ""
    headers: Sequence[str] = ()
    first_rows: Sequence[Sequence[str]] = ()
    warnings: Sequence[str] = ()
    summary: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)
    correction_count: int = 0
    first_corrections: Sequence[tuple[Item, str]] = ()
    only_files: bool = False
    suggested: Mapping[str, str] = field(default_factory=dict)


def _read(study: Study, path: Path, options: ReadOptions) -> Reading:
    try:
        reading = loading.read_file(study, path, options)
    except UserError as error:
        raise UserError(without_flags(str(error))) from None
    return replace(reading, warnings=list(map(without_flags, reading.warnings)))


def _preview(study: Study, token: str, options: dict[str, Any]) -> Preview:
    from tasks.media.bundles import read_table_in

    path, chosen = find(study, token), ReadOptions(**options)
    try:
        read = _read(study, path, chosen)
    except UserError as error:
        problem = str(error)
    else:
        corrections = len(read.corrections), read.corrections[:CORRECTIONS_SHOWN]
        shown = read.headers, read.first_rows, read.warnings, read.summary, read.columns
        return Preview("", *shown, *corrections, read.only_files, read.suggested)
    try:
        table = read_table_in(path, chosen, study.study_type.headers)
    except UserError:
        return Preview(problem)
    if table is None:
        return Preview(problem, only_files="set" in study.study_type.column_roles)
    return Preview(
        problem, list(table.frame.columns), table.first_rows, list(map(without_flags, table.warnings))
    )


PREVIEW = prepared.Value("upload", "Reading the file", _preview, revisions.of_contents)


def validate(study: Study, token: str, options: ReadOptions) -> Sequence[str]:
    """Read the whole file, and return its warnings. One that cannot be loaded is discarded."""
    try:
        if is_small(path := find(study, token)):
            return _read(study, path, options).warnings
        preview = PREVIEW.read(PREVIEW.wait(study, {"token": token, "options": asdict(options)}))
        if preview.problem:
            raise UserError(preview.problem)
        return preview.warnings
    except UserError:
        discard(study, token)
        raise


@transaction.atomic
def confirm(study: Study, token: str, options: ReadOptions) -> Job:
    """A second click finds the job of the first."""
    study.lock()
    earlier = study.jobs.filter(name=load_upload.__name__, arguments__token=token)
    if job := earlier.exclude(state=Job.State.FAILED).first():
        return job
    title = f"Loading {find(study, token).name}"
    earlier.delete()
    return jobs.enqueue(load_upload, title, study, study_id=study.id, token=token, options=asdict(options))


@jobs.heavy
def load_upload(
    progress: Progress, study_id: int, token: str, options: dict[str, Any], outcome: str | None = None
) -> str:
    study = Study.objects.get(id=study_id)
    if outcome is None:
        reading = _read(study, find(study, token), ReadOptions(**options))
        [outcome] = loading.store_readings(study, [reading], progress)
        note_outcome(study, token, outcome)
    discard(study, token)
    return outcome


def note_outcome(study: Study, token: str, outcome: str) -> None:
    """Add `outcome` to the arguments of an upload's job, so that a repeat after a kill does not need the file."""
    for job in study.jobs.filter(arguments__token=token):
        study.jobs.filter(id=job.id).update(arguments=job.arguments | {"outcome": outcome})
