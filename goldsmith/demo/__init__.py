"""Small studies for a first look. Their texts were written for the demo, and their answers are simulated."""

from pathlib import Path

from annotation.bestworst import plans
from tasks import jobs, loading, simulation, studies
from tasks.models import Study
from tasks.seams import ReadOptions

FILES = Path(__file__).parent

POLITENESS_INSTRUCTIONS = """\
Imagine that a colleague sends you each of these messages. Pick the **most polite** and the **least polite**.

- Judge the wording, and not whether you would do what it asks.
- When two seem equal, follow your first impression.
"""


def add_demo() -> None:
    """Add each demonstration study, unless it is there."""
    for name, add in {"demo-politeness": _add_politeness}.items():
        if not Study.objects.filter(name=name).exists():
            add(name)


def _load(study: Study, name: str) -> None:
    loading.store_readings(study, [loading.read_file(study, FILES / name, ReadOptions())], lambda share: None)


def _add_politeness(name: str) -> None:
    study = studies.create_study(
        "Demo: how polite is this request?", "best-worst", actor=None, name=name, seed=7
    )
    # The file's scores are model-labelled guesses, which only steer the simulated annotators.
    _load(study, "politeness.csv")
    design = plans.design_of(study)
    design.question = "Which request is the most polite, and which the least?"
    design.best_label, design.worst_label = "Most polite", "Least polite"
    plans.save_design(design, POLITENESS_INSTRUCTIONS, answers_wanted=3)
    jobs.wait_for(studies.launch(study, actor=None))
    # Two of three answers, which leaves a slot in every task for the newcomer.
    jobs.wait_for(simulation.simulate(study, annotators=2))
