"""The Best-Worst study type. Modules that need pandas or NumPy are imported when they are first used."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.db.models import Count, Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotation.aggregation.models import epsilon
from annotation.bestworst.design import plans, refitting, remaking, shares
from annotation.bestworst.encoders import study_encoder
from annotation.bestworst.examples import missing_files
from annotation.bestworst.export import TABLES, tables_of
from annotation.bestworst.forms import configure, every_setting, settings_of
from annotation.bestworst.goals import GOALS
from annotation.bestworst.items.candidates import CandidateItems
from annotation.bestworst.kept_results import kept_shortfall
from annotation.bestworst.kind import JudgeTuple
from annotation.bestworst.language_models.work import TupleWork
from annotation.bestworst.models import COMPARING, Candidate, CandidateSet, Design, Judgment, Output
from annotation.bestworst.summary import describe_scores
from annotation.bestworst.tuples import design_at
from annotation.bestworst.workbooks.making import TupleWorkbooks
from tasks.models import Member, Stage, Study, Task
from tasks.seams import (
    Dataset,
    Description,
    Effect,
    Estimate,
    Forecast,
    Json,
    Progress,
    Reading,
    ReadOptions,
    StudyType,
    Tab,
)
from tasks.text import plural

INSTRUCTIONS = gettext_noop("""\
You will see a few items at a time. Read them all, then pick the one at each end of the scale.

There are no right answers. When two seem equal, follow your first impression.
""")


class BestWorst(StudyType):
    name = "best-worst"
    title = gettext_noop("Best-Worst Scaling")
    goals = GOALS
    upload_help = (
        "Bring the items to score: a spreadsheet with one in each row, or a plain list. Add a column named set if "
        "items should be compared only within groups. To compare systems, bring a row for each output with its set "
        "and system, or a row for each source with a column for each system. Judgments collected elsewhere load "
        "here too. Images or sounds come as a zip, with or without a table."
    )
    kinds = (JudgeTuple(),)
    items = CandidateItems()
    workbooks = TupleWorkbooks()
    model_work = TupleWork()
    urls = "annotation.bestworst.urls"
    tabs = (
        Tab("Design", "bestworst-design", 30),
        Tab("Workbooks", "workbooks", 53),
        Tab("Scores", "bestworst-results", 60, ("manager", "researcher")),
    )
    job_modules = (
        "annotation.bestworst.design.refitting",
        "annotation.bestworst.kept_results",
    )
    report_options = {
        "method": "counts, mean, logit, or assisted, which is partly a model's",
        "encoder": "auto, to let assisted scores use an encoder, which may be downloaded",
        "split": "annotators or answers, for reliability",
        "epsilon": epsilon.MEANING,
    }
    export_tables = TABLES
    assisted_tables = {
        "assisted_scores": "Scores that are partly a model's. Do not test or train a model on them."
    }
    column_groups = {
        "Comparing systems": ("context", "system"),
        "Comparing systems, with a column for each": tuple(f"output{n}" for n in range(1, 9)),
        "Judgments, with a row for each item shown": ("tuple", "pick", "criterion"),
        "Judgments, with a tuple’s items side by side": ("best", "worst", *(f"item{n}" for n in range(1, 9))),
        "Judgments side by side, with each item’s system": tuple(f"system{n}" for n in range(1, 9)),
    }

    def set_up(self, study: Study) -> None:
        stage = Stage.objects.create(
            study=study, key="judge", title=_("Judge"), kind=JudgeTuple.name, instructions=_(INSTRUCTIONS)
        )
        Design.objects.create(
            stage=stage,
            question=_("Which is best, and which is worst?"),
            best_label=_("Best"),
            worst_label=_("Worst"),
        )

    @property
    def headers(self) -> tuple[str, ...]:
        from annotation.bestworst.loading.reading import HEADERS

        return HEADERS

    @property
    def column_roles(self) -> tuple[str, ...]:
        from annotation.bestworst.loading.reading import COLUMN_ROLES

        return COLUMN_ROLES

    def read(self, study: Study, path: Path, options: ReadOptions) -> Reading:
        from annotation.bestworst.loading.reading import read

        return read(study, path, options)

    def media_in_use(self, study: Study) -> Collection[str]:
        from annotation.bestworst.loading.media_items import in_use

        return in_use(study)

    def contents(self, study: Study) -> str:
        candidates, withdrawn = (
            Candidate.objects.filter(set__study=study)
            .aggregate(all=Count("id"), out=Count("id", filter=Q(withdrawn=True)))
            .values()
        )
        if not candidates:
            return ""
        sets = CandidateSet.objects.filter(study=study).exclude(name="").count()
        loaded = Judgment.objects.filter(tuple__set__study=study, fingerprint__isnull=False).count()
        outputs = Output.objects.filter(candidate__set__study=study, candidate__withdrawn=False)
        made = outputs.aggregate(all=Count("system"), systems=Count("system", distinct=True))
        return (
            plural(candidates - withdrawn, "item")
            + (f" in {plural(sets, 'set')}" if sets else "")
            + (f" ({withdrawn:,} more withdrawn)" if withdrawn else "")
            + (
                f", for {plural(made['all'], 'output')} of {plural(made['systems'], 'system')}"
                if made["all"]
                else ""
            )
            + (f", with {plural(loaded, 'loaded judgment')}" if loaded else "")
        )

    def estimate(self, study: Study) -> list[Estimate]:
        design = plans.design_of(study)
        if study.state == Study.State.DRAFT:
            planned = plans.plan(design)
            found, compares = plans.estimate(planned, design.stage), planned.compares
        else:
            found, compares = plans.estimate_launched(design.stage), design.method in COMPARING
        return [replace(found, people=shares.fewest_people(design)) if compares else found]

    def forecast(self, study: Study, target: float | None) -> Forecast | None:
        from annotation.bestworst.design.forecasting import forecast

        design = plans.design_of(study)
        if target is None and self.obstacles(study):
            return None
        return forecast(design, plans.usual_target(design) if target is None else target)

    def power(self, study: Study, difference: float | None, annotators: int | None) -> Json | None:
        from annotation.bestworst.design.power import forecast

        return forecast(plans.design_of(study), difference, annotators)

    def obstacles(self, study: Study) -> list[str]:
        design = plans.design_of(study)
        of_design = [] if design.rounds.exists() else plans.obstacles(plans.plan(design))
        return of_design + missing_files(study.id)

    def waits_for(self, study: Study) -> dict[str, str]:
        design = plans.design_of(study)
        reached = f"The expected reliability has reached {design.target}. Raise the target to go on."
        said = reached if design.target_reached else kept_shortfall(design) or shares.holding_up(design)
        return {design.stage.key: said} if said else {}

    def shortfall(self, study: Study) -> str:
        return kept_shortfall(plans.design_of(study))

    def barred(self, member: Member, stage: Stage, task_ids: Sequence[int]) -> Collection[int]:
        return remaking.halted(task_ids) if design_at(stage).has_halted_tasks else ()

    def tasks_allowed(self, member: Member, stage: Stage) -> int | None:
        return shares.tasks_allowed(design_at(stage), member)

    def settings(self, study: Study) -> Json:
        return settings_of(plans.design_of(study))

    def chosen_settings(self, study: Study) -> Json:
        design = plans.design_of(study)
        settings, worked_out = every_setting(design), design.worked_out
        settings["method"] = settings["method"] or None
        return settings | {name: None for name, value in worked_out.items() if settings[name] == value}

    def configure(self, study: Study, changes: Json) -> None:
        configure(study, changes)

    def make_tasks(self, study: Study, progress: Progress) -> None:
        from annotation.bestworst.design.rounds import make_tasks

        make_tasks(study, progress)

    def follow_up(self, task: Task) -> None:
        refitting.follow_up(task)

    def report(self, study: Study, **options: Any) -> Json:
        from annotation.bestworst.study_report import report

        return report(study, **options)

    def revision(self, study: Study) -> object:
        fields = ("method", "target_reached", "item_changes")
        return [*Design.objects.filter(stage__study=study).values_list(*fields), study_encoder(study)]

    def annotators(self, study: Study) -> list[Json]:
        from annotation.bestworst.annotators import annotators

        return annotators(study)

    def without(self, member: Member) -> Effect:
        from annotation.bestworst.annotators import without

        return without(member)

    def describe(self, report: Json) -> str:
        from annotation.bestworst.language_models.showing import as_lines

        models = "\n".join(as_lines(report.get("models", ()))).rstrip()
        return describe_scores(report) + (f"\n\n{models}" if models else "")

    def tables_of(self, study: Study) -> dict[str, str]:
        return tables_of(study)

    def dataset(self, study: Study, facts: Json, format: str, progress: Progress) -> Dataset | None:
        from annotation.bestworst.export.contents import assemble

        return assemble(study, facts, format, progress)

    def description(self, study: Study, facts: Json) -> Description | None:
        from annotation.bestworst.export.contents import describe

        return describe(study, facts)
