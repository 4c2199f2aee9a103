"""Five hundred visits on each paid channel, while a fifth of the calls fail and the server is killed."""

import subprocess
import sys

from bench.measure import installation
from tests.standins.mturk import MTurk
from tests.standins.prolific import Prolific

STAND_INS = {"prolific": Prolific, "mturk": MTurk}


def run(*channels: str) -> None:
    for channel in channels or STAND_INS:
        with installation() as goldsmith:
            # The manager's part needs Django, which can be set up on only one data folder in a process.
            env = goldsmith.env | {"DJANGO_SETTINGS_MODULE": "goldsmith.settings"}
            script = f"import django; django.setup(); from bench.crowds import trial; trial.run({channel!r})"
            subprocess.run([sys.executable, "-c", script], env=env, check=True)
