"""The one shape of a message about a file, and the checks that every format shares."""

from tasks import limits
from tasks.errors import UserError


def problem(name: str, cause: str, remedy: str = "", *, place: str = "") -> UserError:
    where = f"{name}, {place}" if place else name
    sentences = [part if part.endswith((".", "?")) else f"{part}." for part in (cause, remedy) if part]
    return UserError(f"{where}: {' '.join(sentences)}")


def quoted(value: object, length: int = 60) -> str:
    """A user's value as one short, printable line."""
    text = str(value)
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:length])
    return f'"{shown}…"' if len(text) > length else f'"{shown}"'


def empty_file(name: str) -> UserError:
    return problem(name, "the file is empty", "Add a header and at least one row")


def unreadable(path: object, error: OSError) -> UserError:
    cause = f"it cannot be read ({error.strerror or error})"
    return problem(str(error.filename or path), cause, "Check its path and permissions")


def check_file_size(name: str, size: int) -> None:
    if size > limits.MAX_FILE_BYTES:
        raise problem(name, "it is larger than the limit of 200 MB", "Split it into smaller files")


def check_shape(name: str, rows: int, columns: int) -> None:
    """Refuse a sparse file that would fill the memory once every empty cell is laid out."""
    if columns > limits.MAX_COLUMNS:
        cause = f"it has more than the limit of {limits.MAX_COLUMNS:,} columns"
        raise problem(name, cause, "Put each record in a row of its own")
    if rows > limits.MAX_ROWS:
        raise problem(
            name, f"it has more than the limit of {limits.MAX_ROWS:,} rows", "Split it into smaller files"
        )
    is_wide = columns > limits.FEW_COLUMNS
    check_cells(name, rows * columns, limits.MAX_CELLS_IN_MORE_COLUMNS if is_wide else None)


def check_cells(name: str, count: int, most: int | None = None) -> None:
    if count > (most := most or limits.MAX_CELLS):
        cause = f"it has more than the limit of {most:,} cells"
        raise problem(name, cause, "Remove unused columns, or split the file")


def check_unpacked(name: str, size: int) -> None:
    if size > limits.MAX_UNPACKED_BYTES:
        raise problem(name, "it unpacks to more than the limit of 1 GB", "Split it into smaller files")
