from argparse import ArgumentParser
from typing import Any

from tasks.commands import Outcome, StudyCommand
from tasks.models import Study
from tasks.quality import figures


class Command(StudyCommand):
    help = "Compute a study's figures from its counted answers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--method", help="how to aggregate the answers; default: what suits the study")
        parser.add_argument("--split", help="for a Best-Worst study's reliability: annotators or answers")

    def run_on(self, study: Study, **options: Any) -> Outcome:
        choices = {name: options[name] for name in ("method", "split") if options[name]}
        report = study.study_type.report(study, **choices)
        self.warn(report.get("warnings", []))
        report["annotators"] = [row.as_dict() for row in figures.current(study)]
        return Outcome(report, study.study_type.describe(report))
