"""Assisted scores in an export: a table of their own, beside the people's scores, and its part of the datasheet."""

from dataclasses import replace

from annotation.aggregation.bestworst.assisted.options import AUTO, LABEL
from annotation.bestworst.assisted import assistant_for
from annotation.bestworst.counted import Counted
from annotation.bestworst.export.sources import media_of_items
from annotation.bestworst.export.tables import scores_table
from annotation.bestworst.figures import figures_from
from tasks.models import Study
from tasks.seams import DataTable, Description, Json, Progress


def with_assisted(
    study: Study, counted: Counted, description: Description, progress: Progress
) -> tuple[Description, DataTable]:
    assistant = assistant_for(study, AUTO if description.facts["assisted"] == "encoder" else None, progress)
    figures = figures_from(study, counted, method="assisted", assistant=assistant)
    found: list[Json] = [
        {"criterion": name or None} | scaling.assistance.as_dict() | {"warnings": scaling.warnings}
        for name, scaling in figures.scalings.items()
        if scaling.judgments and scaling.assistance
    ]
    said = " ".join(
        (f"On “{each['criterion']}”: " if each["criterion"] else "")
        + " ".join([each["conclusion"], *each["warnings"]])
        for each in found
    )
    encoder = next((each["encoder"] for each in found if each["encoder"]), None)
    read = "length, letters and words" + (f", and embeddings by {encoder}" if encoder else "")
    section = {"What they are": LABEL, "Read from the texts": read, "What the texts added": said}
    described = replace(
        description,
        methods=f"{description.methods} We also give assisted scores, which are partly a model's and to which the "
        "reliabilities above do not apply: logit scores under a prior that was learned from the items' texts "
        f"({read}). {said}",
        facts=description.facts | {"assisted": found},
        sections={**description.sections, "Assisted scores": section},
    )
    return described, replace(scores_table(figures.scalings, media_of_items(study)), name="assisted_scores")
