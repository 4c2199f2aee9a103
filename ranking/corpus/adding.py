"""Adding uploaded documents to a study. Large files are read by a job."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from ranking.corpus import documents, review
from ranking.corpus.extracting import start_extraction
from tasks import jobs
from tasks.errors import UserError
from tasks.file_options import FileOptions, without_flags
from tasks.models import Job, Study
from tasks.seams import Progress
from tasks.studies import uploads
from tasks.text import plural

# The files of `documents`, and at most one each of `listing` and `concepts`.
Files = Mapping[str, Sequence[UploadedFile]]


def are_small(files: Files) -> bool:
    """What the page has joined is plain text."""
    ending = ".txt" if files["listing"] else ""
    return uploads.are_small(
        (f"{file.name}{ending}", file.size or 0) for some in files.values() for file in some
    )


def add_now(study: Study, files: Files, options: FileOptions) -> list[str]:
    """Store the documents and start their extraction. Returns any warnings."""
    concepts, warnings = _store(study, files, options)
    start_extraction(study, concepts)
    return warnings


def add_later(study: Study, files: Files, options: FileOptions) -> Job:
    documents.require_ready(study)
    kept = {
        field: [(file.name, uploads.keep(study, str(file.name), file.chunks())) for file in some]
        for field, some in files.items()
    }
    study.jobs.filter(name=load_documents.__name__, state=Job.State.FAILED).delete()
    arguments = {"study_id": study.id, "token": kept["documents"][0][1], "options": asdict(options)}
    return jobs.enqueue(load_documents, "Reading the documents", study, kept=kept, **arguments)


@jobs.heavy
def load_documents(
    progress: Progress,
    study_id: int,
    token: str,
    kept: dict[str, list[list[str]]],
    options: dict[str, Any],
    outcome: str | None = None,
) -> str:
    """Says only its warnings. `token` is the first file's, and stands for them all."""
    study = Study.objects.get(id=study_id)
    if outcome is None:
        with ExitStack() as stack:

            def opened(name: str, token: str) -> UploadedFile:
                path = uploads.find(study, token)
                return UploadedFile(stack.enter_context(path.open("rb")), name, size=path.stat().st_size)

            files = {field: [opened(*each) for each in some] for field, some in kept.items()}
            concepts, warnings = _store(study, files, FileOptions(**options))
        outcome = " ".join(warnings)
        with transaction.atomic():
            start_extraction(study, concepts)
            uploads.note_outcome(study, token, outcome)
    for some in kept.values():
        for _, each in some:
            uploads.discard(study, each)
    return outcome


def _store(study: Study, files: Files, options: FileOptions) -> tuple[Sequence[str], list[str]]:
    """Returns the concepts to look for, and any warnings."""
    from ranking.corpus.uploads import joined_documents, uploaded_concepts, uploaded_documents

    try:
        if files["listing"]:
            texts, warnings = joined_documents(files["documents"][0], files["listing"][0], options.encoding)
        else:
            texts, warnings = uploaded_documents(files["documents"], options)
        own, doubts = (
            uploaded_concepts(files["concepts"][0], options.encoding) if files["concepts"] else ([], [])
        )
    except UserError as error:
        raise UserError(without_flags(str(error))) from None
    warnings = list(map(without_flags, warnings + doubts))
    if known := len(texts) - documents.add_documents(study, texts):
        warnings.append(f"Left out {plural(known, 'document')} that the study already has.")
    return own or review.concept_list(study), warnings
