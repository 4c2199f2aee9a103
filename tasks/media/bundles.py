"""A zip or a folder of images and sounds, with at most one table."""

import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from tasks import limits
from tasks.file_options import FileOptions
from tasks.files import Table, read_table
from tasks.files.archives import name_of, open_archive, pieces, refusing_damage
from tasks.files.problems import check_file_size, problem, quoted, unreadable
from tasks.media import checking, names

# A .txt file beside images is a note or a caption far more often than a table.
TABLE_ENDINGS = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".ndjson", ".parquet")
LITTER = ("__macosx", "thumbs.db", "desktop.ini")


class Entry(NamedTuple):
    size: int
    read: Callable[[], bytes]


@dataclass(frozen=True)
class Bundle:
    name: str
    # By their paths, without the folder that a zip wraps them all in.
    entries: dict[str, Entry]
    wrapper: str

    @property
    def media(self) -> list[str]:
        return [name for name in self.entries if checking.looks_like_media(name)]

    def place(self, name: str) -> str:
        return f"{self.name}, {quoted(name, 200)}"

    def data(self, name: str) -> bytes:
        checking.check_size(self.place(name), self.entries[name].size)
        return self.entries[name].read()

    @property
    def table_name(self) -> str | None:
        tables = [name for name in self.entries if name.lower().endswith(TABLE_ENDINGS)]
        if len(tables := [name for name in tables if "/" not in name] or tables) > 1:
            cause = f"it holds {len(tables):,} tables, such as {quoted(tables[0])} and {quoted(tables[1])}"
            raise problem(self.name, cause, "Keep the one that lists the files, or none")
        return tables[0] if tables else None

    def table(self, options: FileOptions, expect: Iterable[str]) -> Table | None:
        if (name := self.table_name) is None:
            return None
        names.check(self.place(name), name)
        check_file_size(self.place(name), self.entries[name].size)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, PurePosixPath(name).name)
            path.write_bytes(self.entries[name].read())
            return read_table(path, options, expect=expect)

    @property
    def warnings(self) -> list[str]:
        if not (others := sorted(self.entries.keys() - {*self.media, self.table_name})):
            return []
        files = "1 file that is" if len(others) == 1 else f"{len(others):,} files that are"
        return [f"{self.name}: left out {files} no image or sound, such as {quoted(others[0])}."]


def is_bundle(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".zip"


@contextmanager
def opened(path: Path, *, needs_folders: bool = False) -> Iterator[Bundle]:
    """With `needs_folders`, a zip's only folder is no wrapper if the files lie directly in it."""
    try:
        if path.is_dir():
            yield Bundle(path.resolve().name, _sorted(path.name, _in_folder(path)), "")
            return
        check_file_size(path.name, path.stat().st_size)
        with refusing_damage(path), open_archive(path) as archive:
            members = [each for each in archive.infolist() if not each.is_dir()]
        with zipfile.ZipFile(path) as archive:
            found = (
                (name_of(each), Entry(each.file_size, partial(_unpack, path, archive, each)))
                for each in members
            )
            yield _unwrapped(path.name, _sorted(path.name, found), needs_folders)
    except OSError as error:
        raise unreadable(path, error) from None


def _unpack(path: Path, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with refusing_damage(path):
        return b"".join(pieces(archive, member))


def _in_folder(folder: Path) -> list[tuple[str, Entry]]:
    files = [path for path in folder.rglob("*") if path.is_file()]
    found = [
        (path.relative_to(folder).as_posix(), Entry(path.stat().st_size, path.read_bytes)) for path in files
    ]
    if (
        sum(entry.size for name, entry in found if checking.looks_like_media(name))
        > limits.MAX_UNPACKED_BYTES
    ):
        raise problem(str(folder), "its files are larger than the limit of 1 GB", "Load it in parts")
    return found


def _sorted(bundle: str, found: Iterable[tuple[str, Entry]]) -> dict[str, Entry]:
    entries: dict[str, tuple[str, Entry]] = {}
    for given, entry in found:
        if any(map(_is_litter, (name := names.tidy(given)).split("/"))):
            continue
        if checking.looks_like_media(name):
            names.check(f"{bundle}, {quoted(name)}", name)
            if name.casefold() in entries:
                cause = f"two files are named {quoted(name)}, or differ only in letter case"
                raise problem(bundle, cause, "Rename one")
        entries[name.casefold()] = name, entry
    return dict(sorted(entries.values(), key=lambda each: each[0]))


def _is_litter(part: str) -> bool:
    return (part.startswith((".", "~$")) and part != "..") or part.lower() in LITTER


def _unwrapped(name: str, entries: dict[str, Entry], needs_folders: bool) -> Bundle:
    """Zipping a folder puts its name before every file's, and the result should be the folder's own."""
    tops = {path.partition("/")[0] for path in entries}
    depths = [path.count("/") for path in entries if checking.looks_like_media(path)]
    if len(tops) != 1 or tops & entries.keys() or (needs_folders and min(depths, default=0) < 2):
        return Bundle(name, entries, "")
    return Bundle(name, {path.partition("/")[2]: entry for path, entry in entries.items()}, tops.pop())


def read_table_in(path: Path, options: FileOptions, expect: Iterable[str]) -> Table | None:
    """A bundle's table, or the file itself if it is no bundle."""
    if not is_bundle(path):
        return read_table(path, options, expect=expect)
    with opened(path) as bundle:
        return bundle.table(options, expect)
