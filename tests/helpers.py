"""Shortcuts that set a scene through the product's own functions."""

import csv
import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from annotation.bestworst import plans
from tasks import jobs, loading, people, studies, work
from tasks.models import Assignment, Person, Role
from tasks.queue import answers, claims
from tasks.seams import ReadOptions

PASSWORD = "a long enough password"


def write_csv(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def load(study, path, **options):
    reading = loading.read_file(study, path, ReadOptions(**options))
    return loading.store_readings(study, [reading], lambda share: None)[0]


def load_rows(study, rows):
    with tempfile.TemporaryDirectory() as folder:
        return load(study, write_csv(Path(folder) / "rows.csv", rows))


def best_worst_study(items=12, *, name="words", sets=None, launch=True, answers_wanted=3, **design_fields):
    """`items` is a number or the texts, and `sets` maps names to either. The owner is its manager."""

    def texts(given, prefix):
        return [f"{prefix} {number}" for number in range(given)] if isinstance(given, int) else given

    study = studies.create_study(name.title(), "best-worst", actor=None, name=name, seed=1)
    if sets:
        load_rows(study, [["set", "item"], *([key, text] for key in sets for text in texts(sets[key], key))])
    elif items:
        load_rows(study, [["item"], *([text] for text in texts(items, "word"))])
    design = plans.design_of(study)
    vars(design).update(design_fields)
    plans.save_design(design, design.stage.instructions, answers_wanted)
    run_jobs(study)
    if launch:
        jobs.wait_for(studies.launch(study, actor=None))
    return study


def run_jobs(study):
    """Do what a worker would."""
    while job := study.jobs.filter(due_at__isnull=False).first():
        jobs.wait_for(job)


def member(study, name="annotator-1", role=Role.ANNOTATOR):
    person, new = Person.objects.get_or_create(username=name)
    if new:
        person.set_password(PASSWORD)
        person.save()
    return people.join(study, person, role)


def team(study, size):
    return [member(study, f"annotator-{number}") for number in range(1, size + 1)]


def claim(who, stage=None):
    stages = work.offered_stages(who)
    return claims.claim(who, [each for each in stages if stage in (None, each.key)])


def answer_task(who, value=None, stage=None):
    """Claim a task and answer each of its screens. Returns the assignment, or why there was none."""
    assignment = claim(who, stage)
    if isinstance(assignment, Assignment):
        for screen in range(assignment.screens_done, assignment.task.screens):
            answers.submit(who, assignment.id, screen, {"best": 0, "worst": 1} if value is None else value)
        assignment.refresh_from_db()
    return assignment


class Installation:
    """Goldsmith as a user runs it: real processes, on a data folder of their own."""

    def __init__(self, home):
        self.home = home
        self.env = os.environ | {"GOLDSMITH_HOME": str(home), "PYTHONPATH": str(Path(__file__).parents[1])}
        self.env.pop("DJANGO_SETTINGS_MODULE", None)

    def command(self, *arguments):
        return [sys.executable, "-m", "goldsmith", *map(str, arguments)]

    def run(self, *arguments):
        return subprocess.run(
            self.command(*arguments), env=self.env, capture_output=True, text=True, timeout=600
        )

    def json(self, *arguments):
        result = self.run(*arguments, "--json")
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    @contextmanager
    def serve(self, *arguments):
        """Yields the process, with the `url` and the sign-in `link` that it printed."""
        command = self.command("serve", "--port", "0", "--json", *arguments)
        with subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE, text=True) as server:
            try:
                vars(server).update(json.loads(server.stdout.readline()))
                yield server
            finally:
                server.kill()
