"""Documents that are files of their own: a folder or a zip archive of .txt files."""

from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath, PurePosixPath
from typing import NamedTuple

from tasks import limits
from tasks.file_options import AUTOMATIC, FileOptions
from tasks.files.archives import name_of, open_archive, pieces, refusing_damage
from tasks.files.cells import FORBIDDEN, forbidden_cause
from tasks.files.headers import expected_keys
from tasks.files.problems import check_file_size, problem, quoted, unreadable
from tasks.files.read import check_file, decode, read_table
from tasks.files.separators import plain_text_split
from tasks.files.table import Table, assemble

# A file's path within its folder, and its bytes unless it is not a .txt file.
Entry = tuple[PurePath, bytes | None]


class Most(NamedTuple):
    """Limits on characters."""

    in_one: int = limits.MAX_FILE_BYTES
    in_all: int = limits.MAX_UNPACKED_BYTES


_ANY = Most()


def read_documents(
    path: Path,
    options: FileOptions = AUTOMATIC,
    *,
    expect: Iterable[str] = (),
    most: Most = _ANY,
    encoding: str | None = None,
) -> Table:
    """Each .txt file is a row with `id`, its path without .txt, and `text`. Any other file is a table.

    So is a lone .txt file that holds one. `most` stops the reading of .txt files early. The caller checks a
    table's texts.
    """
    path, encoding, expect = Path(path), encoding or options.encoding, (*expect, *options.columns.values())
    try:
        if path.is_dir():
            return _as_table(path.resolve().name, _in_folder(path), encoding, most)
        if path.is_file() and path.suffix.lower() == ".zip":
            return _as_table(path.name, _in_archive(path), encoding, most)
        if path.is_file() and _is_text(path):
            check_file(path)
            data = path.read_bytes()
            if not plain_text_split(decode(path.name, data, encoding), expected_keys(expect), options):
                return _as_table(path.name, [(PurePath(path.name), data)], encoding, most)
    except OSError as error:
        raise unreadable(path, error) from None
    return read_table(path, options, expect=expect)


def read_texts(name: str, files: Iterable[tuple[str, bytes]], encoding: str | None, most: Most) -> Table:
    """Read files that are already in memory, as if they lay in a folder called `name`."""
    named = ((PurePosixPath(path), data) for path, data in files)
    entries = ((path, data if _is_text(path) else None) for path, data in named if not _is_hidden(path))
    return _as_table(name, entries, encoding, most)


def _in_folder(folder: Path) -> Iterator[Entry]:
    files = [
        path for path in folder.rglob("*") if path.is_file() and not _is_hidden(path.relative_to(folder))
    ]
    if sum(path.stat().st_size for path in files if _is_text(path)) > limits.MAX_UNPACKED_BYTES:
        raise problem(str(folder), "its texts are larger than the limit of 1 GB", "Load it in parts")
    for path in files:
        if _is_text(path):
            check_file_size(str(path), path.stat().st_size)
        yield path.relative_to(folder), path.read_bytes() if _is_text(path) else None


def _in_archive(path: Path) -> Iterator[Entry]:
    check_file_size(path.name, path.stat().st_size)
    with refusing_damage(path), open_archive(path) as archive:
        named = [(PurePosixPath(name_of(each).replace("\\", "/")), each) for each in archive.infolist()]
        files = [(name, each) for name, each in named if not each.is_dir() and not _is_hidden(name)]
        # Zipping a folder puts its name before every file's, and the ids should be the folder's own.
        wrapped = len({name.parts[0] for name, _ in files}) == 1 and len(files[0][0].parts) > 1
        for name, member in files:
            inner = PurePosixPath(*name.parts[wrapped:])
            if not _is_text(name):
                yield inner, None
                continue
            check_file_size(f"{path.name}, {quoted(name)}", member.file_size)
            yield inner, b"".join(pieces(archive, member))


def _as_table(name: str, entries: Iterable[Entry], encoding: str | None, most: Most) -> Table:
    texts: dict[str, str] = {}
    characters = 0
    left_out: dict[str, list[PurePath]] = {"not .txt": [], "empty": []}
    for path, data in entries:
        if data is None:
            left_out["not .txt"].append(path)
            continue
        place = name if str(path) == name else f"{name}, {quoted(path)}"
        text, key = decode(place, data, encoding), path.with_suffix("").as_posix()
        if len(text) > most.in_one:
            cause = f"the text has {len(text):,} characters, and the limit is {most.in_one:,}"
            raise problem(place, cause, "Shorten it, or split it into several files")
        if (characters := characters + len(text)) > most.in_all:
            cause = f"its texts have more characters in all than the limit of {most.in_all:,}"
            raise problem(name, cause, "Use fewer files")
        if found := FORBIDDEN.search(text):
            raise problem(place, forbidden_cause(found[0]), "Save it as UTF-8 text, or give its encoding")
        if key in texts:
            raise problem(place, f"another file also has the id {quoted(key)}", "Rename one")
        if text.strip():
            texts[key] = text
        else:
            left_out["empty"].append(path)
    if not texts:
        raise problem(name, "there is no .txt file with any text", "Save each document as a .txt file")
    keys = sorted(texts)
    columns = [keys, [texts[key] for key in keys]]
    table = assemble(name, ["id", "text"], columns, range(1, len(keys) + 1), row_word="document")
    for reason, paths in left_out.items():
        if paths:
            files = "1 file that is" if len(paths) == 1 else f"{len(paths):,} files that are"
            table.warnings.append(f"{name}: left out {files} {reason}, such as {quoted(min(paths))}.")
    return table


def _is_text(path: PurePath) -> bool:
    return path.suffix.lower() == ".txt"


def _is_hidden(path: PurePath) -> bool:
    return not path.parts or any(part.startswith(".") or part == "__MACOSX" for part in path.parts)
