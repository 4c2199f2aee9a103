"""The narrative study type. Modules that need pandas or NumPy are imported when they are first used."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from django.db.models import Count, Max
from django.utils.translation import gettext_noop

from annotation.narrative.corpus import QUESTIONS
from annotation.narrative.export import TABLES
from annotation.narrative.forms import PipelineForm
from annotation.narrative.goals import GOALS
from annotation.narrative.items.seam import NarrativeItems
from annotation.narrative.kinds import KINDS
from annotation.narrative.kinds.instructions import wording
from annotation.narrative.models import Abstract, Pipeline, Sentence
from annotation.narrative.pipeline import advice, eligibility, estimates, follow_ups
from annotation.narrative.results import summary
from annotation.narrative.results.study_corpus import study_corpus
from tasks import convergence
from tasks.errors import UserError
from tasks.form_values import form_values, valid, with_changes
from tasks.models import Member, Stage, Study, Task
from tasks.seams import (
    Dataset,
    Description,
    Effect,
    Estimate,
    Json,
    Progress,
    Reading,
    ReadOptions,
    StudyType,
    Tab,
)
from tasks.studies.progress import simulated_answers
from tasks.text import plural

STAGES = ("write", "compare", "select", "align", *QUESTIONS)


class Narratives(StudyType):
    name = "narrative"
    title = gettext_noop("Narrative summaries")
    goals = GOALS
    upload_help = (
        "Bring a column named text, or a zip of .txt files. The columns id, prompt and sentences are optional. "
        "Abstracts that you already have load here too, and so does an exported corpus."
    )
    kinds = KINDS
    items = NarrativeItems()
    urls = "annotation.narrative.urls"
    tabs = (
        Tab("Pipeline", "narrative-pipeline", 30),
        Tab("Narratives", "narrative-results", 60, ("manager", "researcher")),
    )
    job_modules = ("annotation.narrative.views.results",)
    report_options = {"method": "majority or dawid-skene, for rewrite labels"}
    export_tables = TABLES

    def set_up(self, study: Study) -> None:
        Pipeline.objects.create(study=study)
        Stage.objects.bulk_create(
            Stage(
                study=study,
                key=key,
                position=position,
                title=wording(key)[0],
                instructions=wording(key)[1],
                kind="label" if key in QUESTIONS else key,
                answers_wanted=2 if key == "write" else 3,
                # Reading a narrative bars someone from comparing its abstracts, so they compare first.
                goes_first=key == "compare",
            )
            for position, key in enumerate(STAGES)
        )

    @property
    def headers(self) -> Sequence[str]:
        from annotation.narrative.loading.reading import HEADERS

        return HEADERS

    @property
    def column_roles(self) -> Sequence[str]:
        from annotation.narrative.loading.reading import COLUMN_ROLES

        return COLUMN_ROLES

    def read(self, study: Study, path: Path, options: ReadOptions) -> Reading:
        from annotation.narrative.loading.reading import read

        return read(study, path, options)

    def contents(self, study: Study) -> str:
        if not (narratives := study.narratives.filter(withdrawn=False).count()):
            return ""
        loaded = Abstract.objects.filter(
            narrative__study=study,
            narrative__withdrawn=False,
            answer__assignment__task__sizing=Task.Sizing.LOADED,
        ).count()
        return plural(narratives, "narrative") + (
            f", with {plural(loaded, 'loaded abstract')}" if loaded else ""
        )

    def estimate(self, study: Study) -> list[Estimate]:
        return estimates.estimate(study)

    def obstacles(self, study: Study) -> list[str]:
        if not study.narratives.exists():
            return ["The study has no narratives yet. Upload some first."]
        if not study.narratives.filter(withdrawn=False).exists():
            return ["Every narrative is withdrawn. Restore one, or upload more."]
        if not study.stages.exclude(mode=Stage.Mode.SKIPPED).exists():
            return ["Every stage is skipped. Open at least one."]
        return []

    def cautions(self, study: Study) -> list[str]:
        return advice.cautions(study)

    def waits_for(self, study: Study) -> dict[str, str]:
        return advice.waits_for(study)

    def settings(self, study: Study) -> Json:
        return form_values(PipelineForm(None, study))

    def chosen_settings(self, study: Study) -> Json:
        return {name: value for name, value in self.settings(study).items() if not name.startswith("writer_")}

    def configure(self, study: Study, changes: Json) -> None:
        form = PipelineForm(with_changes(self.settings(study), changes), study)
        valid(form)
        form.save()

    def make_tasks(self, study: Study, progress: Progress) -> None:
        follow_ups.make_tasks(study, progress)

    def follow_up(self, task: Task) -> None:
        follow_ups.follow_up(task)

    def barred(self, member: Member, stage: Stage, task_ids: Sequence[int]) -> set[int]:
        return eligibility.barred(member, stage, task_ids)

    def revision(self, study: Study) -> object:
        """A story can be split into sentences afresh."""
        return Sentence.objects.filter(narrative__study=study).aggregate(Count("id"), Max("id"))

    def report(self, study: Study, **options: Any) -> Json:
        from annotation.narrative.results.figures import report

        method = options.get("method") or Pipeline.objects.get(study=study).label_method
        if method not in Pipeline.LabelMethod.values:
            raise UserError(
                f"There is no method {method!r} for rewrite labels. Choose majority or dawid-skene."
            )
        with convergence.collect() as unconverged:
            figures = report(study_corpus(study, label_method=method))
        return figures | {
            "label_method": method,
            "simulated": simulated_answers(study),
            "warnings": unconverged,
        }

    def annotators(self, study: Study) -> list[Json]:
        from annotation.narrative.results.annotators import annotators

        return annotators(study)

    def without(self, member: Member) -> Effect:
        from annotation.narrative.results.exclusion_effect import without

        return without(member)

    def invalidated(self, study: Study, leaving: Collection[int], entering: Collection[int]) -> set[int]:
        from annotation.narrative.results.exclusion_effect import invalidated

        return invalidated(study, leaving, entering)

    def describe(self, report: Json) -> str:
        return summary.describe(report)

    def dataset(self, study: Study, facts: Json, format: str, progress: Progress) -> Dataset | None:
        from annotation.narrative.export.contents import assemble

        return assemble(study, facts)

    def description(self, study: Study, facts: Json) -> Description | None:
        from annotation.narrative.export.contents import describe

        return describe(study, facts)
