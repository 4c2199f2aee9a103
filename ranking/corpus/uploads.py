"""Reading the files of an upload. All are read before any is stored."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files.uploadedfile import UploadedFile

from ranking.extraction.documents import CONCEPT_HEADERS, Document, concepts_in, documents_in, read_corpus
from tasks.errors import UserError
from tasks.files import read_table


def uploaded_documents(
    files: Sequence[UploadedFile], columns: Mapping[str, str], encoding: str | None, sheet: str | None
) -> tuple[list[Document], list[str]]:
    """The documents, and warnings."""
    documents, warnings = [], []
    for file in files:
        with _on_disk(file) as path:
            table = read_corpus(path, columns, encoding, sheet)
        documents += documents_in(table, columns)
        warnings += table.warnings
    return documents, warnings


def uploaded_concepts(file: UploadedFile, encoding: str | None) -> list[str]:
    with _on_disk(file) as path:
        return concepts_in(read_table(path, expect=CONCEPT_HEADERS, encoding=encoding))


@contextmanager
def _on_disk(file: UploadedFile) -> Iterator[Path]:
    """Under its own name, which names the document. Django has stripped it of folders."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / str(file.name)
        try:
            with path.open("wb") as copy:
                copy.writelines(file.chunks())
        except OSError as error:
            raise UserError(f"The server could not keep {file.name} ({error.strerror}).") from None
        yield path
