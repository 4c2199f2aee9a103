from argparse import ArgumentParser
from typing import Any

from django.utils.text import slugify

from tasks import registry
from tasks.commands import GoldsmithCommand, Outcome, open_database
from tasks.studies import create_study


class Command(GoldsmithCommand):
    help = "Create a study."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study", metavar="STUDY", help="a short name, for commands and addresses")
        parser.add_argument("--type", required=True, choices=registry.study_types)
        parser.add_argument("--title", help="shown in the pages; default: the name")
        parser.add_argument("--seed", type=int, help="for everything that is drawn at random")

    def run(self, **options: Any) -> Outcome:
        open_database(create=True)
        title = options["title"] or options["study"]
        study = create_study(
            title, options["type"], actor=None, name=slugify(options["study"]), seed=options["seed"]
        )
        return Outcome(
            {"study": study.name, "type": study.type, "seed": study.seed},
            f"Created {study.name}. Next: goldsmith load {study.name} FILE",
        )
