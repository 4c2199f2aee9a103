from argparse import ArgumentParser
from typing import Any

from tasks.channels import CHANNELS
from tasks.commands import Outcome, StudyCommand
from tasks.models import Study
from tasks.studies import launch


class Command(StudyCommand):
    help = "Make a study's tasks and offer them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--on", default="local", choices=CHANNELS, help="the channel; default: local, your team"
        )

    def run_on(self, study: Study, **options: Any) -> Outcome:
        self.warn(study.study_type.cautions(study))
        message = self.wait_for(launch(study, actor=None))
        return Outcome({"study": study.name, "state": study.state, "channel": options["on"]}, message)
