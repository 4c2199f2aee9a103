"""Saying what loading a file of judgments into a study would do."""

from dataclasses import replace

from annotation.aggregation.bestworst.judgments import NONE
from annotation.bestworst.language_models.loading import ModelJudgments
from annotation.bestworst.loading import judgment_files, loaded_criteria
from annotation.bestworst.loading.fingerprints import fingerprints
from annotation.bestworst.loading.loaded_judgments import LoadedJudgments
from annotation.bestworst.loading.new_judgments import NewJudgments, compare_with_study
from annotation.bestworst.loading.stored_candidates import check_candidates
from annotation.bestworst.loading.stored_judgments import store_judgments
from annotation.bestworst.results import study_judgments
from tasks.files import Table
from tasks.files.problems import quoted
from tasks.models import Study
from tasks.seams import Progress, Reading, ReadOptions
from tasks.text import plural


def read(study: Study, table: Table, options: ReadOptions) -> Reading:
    if options.update:
        cause = "it holds judgments, and only a list of items can correct items"
        raise table.error(cause, remedy="Do not load it as an update (--update)")
    people, models = judgment_files.read_apart(
        [table],
        options.columns,
        skip_invalid=options.skip_invalid,
        picks=options.picks,
        all_by_model=bool(options.model),
    )
    theirs = _of_people(study, table, people) if people else None
    if models is None:
        assert theirs
        return theirs
    found = ModelJudgments(study, table, models, options)
    warnings = models.warnings + found.check(people)
    if theirs is None:
        return Reading.of(table, found.summary, models.columns, warnings, found.store, _shape(models))

    def store(progress: Progress) -> str:
        said = theirs.store(lambda share: progress(share / 2))
        return f"{said} {found.store(lambda share: progress((1 + share) / 2))}"

    summary = f"{theirs.summary}, and {found.summary}"
    return replace(
        theirs, summary=summary, warnings=list(dict.fromkeys([*theirs.warnings, *warnings])), store=store
    )


def _shape(loaded: LoadedJudgments) -> str:
    return "has sets" if loaded.judgments.items["set"].iloc[0] else "has no sets"


def _of_people(study: Study, table: Table, loaded: LoadedJudgments) -> Reading:
    _refuse_own_export(study, table, loaded)
    found = compare_with_study(study, loaded)
    warnings = check_candidates(study, table, found.outputs())
    warnings += [f"{table.name}: {said}" for said in _cautions(study, table, found)]
    return Reading.of(
        table,
        _summary(loaded),
        loaded.columns,
        loaded.warnings + warnings,
        lambda progress: store_judgments(study, table, loaded, progress),
        _shape(loaded),
    )


def _summary(loaded: LoadedJudgments) -> str:
    judgments, systems = loaded.judgments, loaded.entries["system"].nunique()
    return (
        f"{plural(len(judgments), 'judgment')} of {plural(len(judgments.items), 'item')}"
        + (f" from {plural(systems, 'system')}" if systems else "")
        + (f" on {len(loaded.criteria):,} criteria" if len(loaded.criteria) > 1 else "")
        + (f" by {plural(len(judgments.annotator_names), 'annotator')}" if judgments.annotator_names else "")
    )


def _refuse_own_export(study: Study, table: Table, loaded: LoadedJudgments) -> None:
    names = set(loaded.judgments.annotator_names)
    if not names & {member.pseudonym for member in study.members.all()}:
        return
    if not names - {member.label for member in study.members.filter(person=None)}:
        return
    in_study, own = loaded_criteria.names_of(study), 0
    for name, judgments in loaded.by_criterion().items():
        number = loaded_criteria.number_of(name, loaded.criteria, in_study) or 0
        own += len(
            set(fingerprints(study, study_judgments(study, number))) & set(fingerprints(study, judgments))
        )
    if own > len(loaded.judgments) / 2:
        cause = "it is an export of this very study, so its judgments would count twice"
        raise table.error(cause, remedy="Load it into a new study")


def _cautions(study: Study, table: Table, found: NewJudgments) -> list[str]:
    judgments, said = found.loaded.judgments, []
    if known := int((~found.fresh[: found.asked]).sum()):
        said.append(f"the study already has {known:,} of these judgments, and will not add them again.")
    elif found.after_others and (judgments.annotators[: found.asked] == NONE).any():
        said.append("it names no annotators, so it is added whole, even if it repeats an earlier file.")
    if found.stored_bare:
        said.append(
            "they were loaded without their criterion or systems, and stay so. To have those, use a new study."
        )
    if wanted := found.criteria:
        before, after = loaded_criteria.names_of(study), loaded_criteria.after_loading(study, table, wanted)
        if gained := [name for name in after if name not in before]:
            said.append(
                f"the study gains {plural(len(gained), 'criterion', 'criteria')}: {', '.join(map(quoted, gained))}. "
                "Check the wording on the Design page before you ask anyone else."
            )
        elif after == [""] and wanted[0]:
            said.append(f"its judgments of {quoted(wanted[0])} count under the study's unnamed criterion.")
    if withdrawn := int(judgments.withdrawn.sum()):
        said.append(
            f"it marks {plural(withdrawn, 'item')} as withdrawn, which loading does not do. "
            "Withdraw them in this study too, or they will be scored."
        )
    return said
