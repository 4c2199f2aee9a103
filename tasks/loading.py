"""Loading users' files into a study."""

from collections.abc import Sequence
from pathlib import Path

from tasks import jobs
from tasks.errors import UserError
from tasks.models import Job, Study
from tasks.seams import Progress, Reading, ReadOptions


def read_file(study: Study, path: Path, options: ReadOptions) -> Reading:
    """Validate the whole file. Nothing is stored."""
    if study.state == Study.State.CLOSED:
        raise UserError("The study is closed. Reopen it to add to it.")
    return study.study_type.read(study, path, options)


def store_readings(study: Study, readings: Sequence[Reading], progress: Progress) -> list[str]:
    """Store what was read and, in a launched study, offer it. Repeating this completes it and adds nothing else."""
    added = [reading.store(progress) for reading in readings]
    study.refresh_from_db()
    if study.state != Study.State.DRAFT:
        jobs.wait_for(_make_tasks_later(study), progress)
    return added


def _make_tasks_later(study: Study) -> Job:
    return jobs.enqueue(make_tasks, "Making tasks for what was added", study, study_id=study.id)


@jobs.handler
def make_tasks(progress: Progress, study_id: int) -> str:
    study = Study.objects.get(id=study_id)
    study.study_type.make_tasks(study, progress)
    return "The new tasks are on offer."
