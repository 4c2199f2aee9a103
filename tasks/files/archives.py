"""Opening a zip archive, which an xlsx file also is, without trusting what it says of itself."""

import copy
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tasks import limits
from tasks.errors import UserError
from tasks.files.problems import check_cells, check_unpacked, problem

# What a damaged or locked archive raises, besides OSError. RuntimeError covers NotImplementedError.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError)
_NAME_IS_UTF_8 = 0x800
_PIECE_BYTES = 1024**2


@contextmanager
def open_archive(path: Path) -> Iterator[zipfile.ZipFile]:
    with zipfile.ZipFile(path) as archive:
        check_methods(path.name, archive)
        check_unpacked(path.name, sum(member.file_size for member in archive.infolist()))
        yield archive


@contextmanager
def refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except DAMAGE:
        cause = "it is damaged, has a password or is not an ordinary zip archive"
        raise problem(path.name, cause, "Zip the files again, with no password") from None


def name_of(member: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 and does not say so."""
    if not member.flag_bits & _NAME_IS_UTF_8:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


def check_methods(name: str, archive: zipfile.ZipFile) -> None:
    """Refuse any compression but Deflate or none, since Python unpacks the others with no bound on memory."""
    if {member.compress_type for member in archive.infolist()} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise problem(
            name, "it is damaged or has an unusual compression", "Make it again with the default, Deflate"
        )


def pieces(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """A member's contents, refused as soon as they pass its stated size."""
    roomier, left = copy.copy(member), member.file_size
    roomier.file_size += 1
    with archive.open(roomier) as file:
        while piece := file.read(_PIECE_BYTES):
            if (left := left - len(piece)) < 0:
                raise zipfile.BadZipFile(member.filename)
            yield piece


def check_workbook_parts(name: str, archive: zipfile.ZipFile) -> None:
    """Refuse a workbook with a member that is larger than it says, or a sheet with too many filled cells.

    Call this before using a library that reads whole members at once, and so would unpack all of it.
    """
    for member in archive.infolist():
        check_cells(
            name, sum(piece.count(b"</c>") for piece in pieces(archive, member)), limits.MAX_SHEET_CELLS
        )
