"""Putting an export into a folder: whole or not at all, and never over someone's own files."""

import hashlib
import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from tasks.errors import UserError
from tasks.formats import EXPORT, EXPORT_MANIFEST, export_manifest
from tasks.scratch import scratch
from tasks.seams import Json


class Staging(NamedTuple):
    path: Path
    names: list[str]  # of the files to write
    earlier: dict[str, str]  # the checksums of earlier exports' files that will stay


@contextmanager
def staged(folder: Path, names: Sequence[str], optional: Collection[str]) -> Iterator[Staging]:
    """Give a place to write the named files. Where someone's own file has an optional name, it stays."""
    created: list[Path] = []
    try:
        known = _earlier_checksums(folder)
        names = [name for name in names if name not in optional or _is_free(folder, name, known)]
        earlier = _check_free(folder, names)
        created = [path for path in (folder, *folder.parents) if not path.exists()]
        folder.mkdir(parents=True, exist_ok=True)
        with scratch(folder) as staging:
            yield Staging(staging, names, earlier)
            _check_free(folder, names)
            _move_in(staging, folder, names)
        created = []
    except OSError as error:
        raise UserError(
            f"{folder}: the export cannot be written there ({error.strerror}). "
            "Choose another folder, or close its files if they are open."
        ) from error
    finally:
        for path in created:
            with suppress(OSError):
                path.rmdir()


def write_manifest(staging: Path, sheet: Json, earlier: dict[str, str]) -> None:
    files = sorted(path for path in staging.rglob("*") if path.is_file())
    checksums = earlier | {path.relative_to(staging).as_posix(): checksum(path) for path in files}
    manifest = {**EXPORT.mark, "format_version": _version(sheet["tables"]), **sheet, "sha256": checksums}
    text = json.dumps(manifest, ensure_ascii=False, allow_nan=False, indent=2)
    (staging / EXPORT_MANIFEST).write_text(text + "\n", encoding="utf-8")


def _version(tables: Json) -> int:
    """1, unless release 0.1 would misread the export.

    It would pool criteria, ignore systems, score a withdrawn item and take a model for a person.
    """
    unknown = {"criterion", "system", "item_withdrawn"}
    misread = any(
        name.startswith("model_") or (name.startswith("judgments.") and unknown & set(table["columns"]))
        for name, table in tables.items()
    )
    return EXPORT.version if misread else 1


def _check_free(folder: Path, names: Sequence[str]) -> dict[str, str]:
    known = _earlier_checksums(folder)
    for name in names:
        if not _is_free(folder, name, known):
            path = folder / name
            cause = "was changed after it was exported" if name in known else "is not from an earlier export"
            raise UserError(f"{path} {cause}, so it is not overwritten. Move it, or choose another folder.")
    others = known.keys() - set(names)
    return {name: value for name, value in known.items() if name in others and (folder / name).exists()}


def _is_free(folder: Path, name: str, known: dict[str, str]) -> bool:
    path = folder / name
    if not (path.exists() or path.is_symlink()) or (name == EXPORT_MANIFEST and known):
        return True
    return name in known and path.is_file() and checksum(path) == known[name]


def _earlier_checksums(folder: Path) -> dict[str, str]:
    if not (manifest := export_manifest(folder)):
        return {}
    EXPORT.refuse_newer(manifest, folder)
    return manifest["sha256"]


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _move_in(staging: Path, folder: Path, names: Sequence[str]) -> None:
    with ExitStack() as undo:
        for number, name in enumerate(names):
            target, replaced = folder / name, staging / f"replaced-{number}"
            target.parent.mkdir(parents=True, exist_ok=True)
            if target.exists():
                target.replace(replaced)
                undo.callback(replaced.replace, target)
            (staging / name).replace(target)
            undo.callback(target.unlink)
        undo.pop_all()
