"""The questions study type. Modules that need pandas or NumPy are imported when they are first used."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from django.db.models import Count, Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotation.aggregation.models import epsilon
from annotation.questions import making, stopping
from annotation.questions.adjudication import adjudicators, disputes
from annotation.questions.adjudication.kind import Adjudicate
from annotation.questions.export import TABLES, tables_of
from annotation.questions.goals import GOALS
from annotation.questions.items import QuestionItems
from annotation.questions.kind import AnswerQuestions
from annotation.questions.language_models.work import ItemsForModels
from annotation.questions.models import ADJUDICATE, ANSWER, About, Item, Plan, Question
from annotation.questions.settling import advice
from annotation.questions.setup import settings
from annotation.questions.workbooks.making import ItemWorkbooks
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
from tasks.text import plural

INSTRUCTIONS = gettext_noop("Look at each item, and then answer the questions about it.")


class Questions(StudyType):
    name = "questions"
    title = gettext_noop("Labels and ratings")
    goals = GOALS
    upload_help = (
        "Bring any table with an item in each row. You choose the columns to show afterwards. To compare systems, "
        "add columns named set and system. Labels collected elsewhere load here too. Images or sounds come as a zip."
    )
    kinds = (AnswerQuestions(), Adjudicate())
    named_stages = (ADJUDICATE,)
    column_groups = {"Labels that were collected elsewhere": ("annotator", "label")}
    items = QuestionItems()
    workbooks = ItemWorkbooks()
    model_work = ItemsForModels()
    report_options = {"epsilon": epsilon.MEANING}
    urls = "annotation.questions.urls"
    tabs = (
        Tab("Questions", "questions-setup", 30),
        Tab("Adjudication", "questions-adjudication", 52),
        Tab("Workbooks", "workbooks", 53),
        Tab("Gold", "questions-results", 60, ("manager", "researcher")),
    )
    job_modules = ("annotation.questions.stopping", "annotation.questions.results.kept")
    export_tables = TABLES

    def set_up(self, study: Study) -> None:
        stage = Stage.objects.create(
            study=study,
            key=ANSWER,
            title=_("Answer"),
            kind=AnswerQuestions.name,
            instructions=_(INSTRUCTIONS),
        )
        Plan.objects.create(stage=stage)

    @property
    def headers(self) -> tuple[str, ...]:
        from annotation.questions.loading.reading import HEADERS

        return HEADERS

    @property
    def column_roles(self) -> tuple[str, ...]:
        from annotation.questions.loading.reading import COLUMN_ROLES

        return COLUMN_ROLES

    def read(self, study: Study, path: Path, options: ReadOptions) -> Reading:
        from annotation.questions.loading.reading import read

        return read(study, path, options)

    def media_in_use(self, study: Study) -> Collection[str]:
        from annotation.questions.loading.reading import media_in_use

        return media_in_use(study)

    def contents(self, study: Study) -> str:
        items, withdrawn = (
            Item.objects.filter(study=study)
            .aggregate(all=Count("id"), out=Count("id", filter=Q(withdrawn=True)))
            .values()
        )
        if not items:
            return ""
        loaded = About.objects.filter(item__study=study, fingerprint__isnull=False).count()
        return (
            plural(items - withdrawn, "item")
            + (f" ({withdrawn:,} more withdrawn)" if withdrawn else "")
            + (f", with {plural(loaded, 'loaded answer')}" if loaded else "")
        )

    def settings(self, study: Study) -> Json:
        return settings.settings(study)

    def configure(self, study: Study, changes: Json) -> None:
        settings.configure(study, changes)

    def estimate(self, study: Study) -> list[Estimate]:
        return [advice.with_range(study, making.estimate(study))]

    def obstacles(self, study: Study) -> list[str]:
        return making.obstacles(study)

    def make_tasks(self, study: Study, progress: Progress) -> None:
        making.make_tasks(study, progress)
        stopping.refit_if_in_use(study)

    def follow_up(self, task: Task) -> None:
        stopping.follow_up(task)

    def catch_up(self, study: Study) -> bool:
        return stopping.catch_up(study)

    def forget(self, study: Study, assignment_ids: Collection[int]) -> None:
        disputes.forget(study, assignment_ids)

    def admits(self, member: Member, stage: Stage) -> bool:
        return adjudicators.is_named(member)

    def barred(self, member: Member, stage: Stage, task_ids: Sequence[int]) -> Collection[int]:
        return adjudicators.barred(member, stage, task_ids)

    def invalidated(self, study: Study, leaving: Collection[int], entering: Collection[int]) -> set[int]:
        return disputes.invalidated(study, leaving, entering)

    def cautions(self, study: Study) -> list[str]:
        return advice.cautions(study)

    def waits_for(self, study: Study) -> dict[str, str]:
        return advice.waits_for(study)

    def shortfall(self, study: Study) -> str:
        return advice.shortfall(study)

    def revision(self, study: Study) -> object:
        plans = Plan.objects.filter(stage__study=study).values_list("gold_method", "item_changes")
        return [*plans, *Question.objects.filter(study=study).values_list()]

    def report(self, study: Study, **options: Any) -> Json:
        from annotation.questions.results import report

        return report(study, **options)

    def describe(self, report: Json) -> str:
        from annotation.questions.results import describe

        return describe(report)

    def annotators(self, study: Study) -> list[Json]:
        from annotation.questions.results import annotators

        return annotators(study)

    def without(self, member: Member) -> Effect:
        from annotation.questions.results import without

        return without(member)

    def tables_of(self, study: Study) -> dict[str, str]:
        return tables_of(study)

    def dataset(self, study: Study, facts: Json, format: str, progress: Progress) -> Dataset | None:
        from annotation.questions.export.contents import assemble

        return assemble(study, facts)

    def description(self, study: Study, facts: Json) -> Description | None:
        from annotation.questions.export.contents import describe

        return describe(study, facts)
