"""Reading a file for a study: candidates or judgments, told apart by their columns, or a workbook that came back."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from annotation.bestworst.design import plans
from annotation.bestworst.items.answers import count_judgments
from annotation.bestworst.loading import (
    candidate_files,
    contexts,
    judgment_files,
    judgment_loads,
    media_items,
    stored_outputs,
    updates,
)
from annotation.bestworst.loading.candidate_files import Candidates
from annotation.bestworst.loading.stored_candidates import check_candidates, store_candidates
from annotation.bestworst.models import COMPARING
from annotation.bestworst.workbooks import returns
from annotation.workbooks.returned import is_workbook
from tasks.files import Table
from tasks.files.problems import problem
from tasks.models import Study
from tasks.seams import Progress, Reading, ReadOptions
from tasks.text import plural

HEADERS = (*candidate_files.HEADERS, *judgment_files.HEADERS)
COLUMN_ROLES = tuple(candidate_files.STUDY_ROLES | judgment_files.ROLES)


def read(study: Study, path: Path, options: ReadOptions) -> Reading:
    if is_workbook(path):
        if options.model:
            cause = "it is a workbook that was made for a person, so its answers cannot load as a model's"
            raise problem(path.name, cause, "Give the model's judgments as a table of their own")
        return returns.read(study, path, options)
    return media_items.read(study, path, options, HEADERS, _read_table)


def _read_table(study: Study, table: Table, options: ReadOptions) -> Reading:
    returns.refuse_converted(study, table)
    if judgment_files.holds_judgments(table, options.columns):
        return judgment_loads.read(study, table, options)
    if options.model:
        raise table.error(
            "it holds no judgments to load as a model's", remedy="Load it without naming a model"
        )
    candidates = candidate_files.read_for_study(table, options.columns, by_id=options.update)
    if _only_carries_systems(study, candidates, options):
        chosen = {role: header for role, header in options.columns.items() if header}
        candidates = candidate_files.read_candidates(table, chosen)
        candidates.warnings.append(
            f"{table.name}: the study has another text from a system for a source, so these are plain items. "
            "To correct outputs, load the file as an update (--update)."
        )
    return replace(_candidates(study, table, candidates, options), suggested=candidates.suggested)


def _candidates(study: Study, table: Table, candidates: Candidates, options: ReadOptions) -> Reading:
    frame = candidates.frame
    if (
        options.update
        and "system" not in frame
        and "id" in candidates.columns
        and stored_outputs.has_outputs(study)
    ):
        frame = stored_outputs.by_their_ids(study, table, frame)
    if "system" in frame:
        return _outputs(study, table, replace(candidates, frame=frame), options)
    if options.update:
        return _update(study, table, candidates, options)
    sets = f" in {plural(frame['set'].nunique(), 'set')}" if frame["set"].iloc[0] else ""
    return Reading.of(
        table,
        plural(len(frame), "item") + sets + _new_contexts(study, frame, update=False),
        candidates.columns,
        candidates.warnings
        + check_candidates(study, table, frame)
        + contexts.check(study, table, frame)
        + updates.missed_corrections(study, table, frame),
        lambda progress: store_candidates(study, frame, progress),
        _shape(frame),
    )


def _only_carries_systems(study: Study, candidates: Candidates, options: ReadOptions) -> bool:
    """As in release 0.1, a design for plain items takes more of them whatever their column `system` says."""
    chosen = {role for role, header in options.columns.items() if header}
    return (
        "system" in candidates.frame
        and not options.update
        and chosen <= candidate_files.ROLES.keys()
        and plans.design_of(study).method not in ("", *COMPARING)
        and stored_outputs.has_second_outputs(study, candidates.frame)
    )


def _outputs(study: Study, table: Table, candidates: Candidates, options: ReadOptions) -> Reading:
    frame = candidates.frame
    new, about_known = stored_outputs.new_outputs(study, table, frame)
    summary = (
        f"{plural(len(frame), 'output')} of {plural(frame['system'].nunique(), 'system')} "
        f"for {plural(frame['set'].nunique(), 'source')}"
    )
    if equal := int(frame.duplicated(["set", "item"]).sum()):
        summary += f" ({equal:,} equal to another, and shown as one with it)"
    warnings = candidates.warnings + check_candidates(study, table, new)
    corrections = stored_outputs.find_corrections(study, table, frame) if options.update else []
    if options.update:
        summary += f", with {plural(sum(len(each.systems) for each in corrections), 'correction')}"
        summary += _new_contexts(study, frame)
    else:
        warnings += about_known + contexts.check(study, table, frame)
        summary += _new_contexts(study, frame, update=False)

    def store(progress: Progress) -> str:
        said = _store_contexts(study, frame, options)
        if options.update:
            corrected = stored_outputs.store_corrections(study, corrections, options.actor)
            said = f" Corrected {plural(corrected, 'output')}.{said}"
        stored_outputs.release_former_texts(study, new)
        return store_candidates(study, new, progress) + said

    shown = [(each.item, each.text) for each in corrections]
    return Reading.of(table, summary, candidates.columns, warnings, store, _shape(frame), corrections=shown)


def _new_contexts(study: Study, frame: pd.DataFrame, *, update: bool = True) -> str:
    count = len(contexts.taken(study, frame, update=update))
    return f", and a new context for {plural(count, 'set')}" if count else ""


def _store_contexts(study: Study, frame: pd.DataFrame, options: ReadOptions) -> str:
    count = contexts.store(study, frame, update=options.update)
    return f" Gave {plural(count, 'set')} a new context." if count else ""


def _update(study: Study, table: Table, candidates: Candidates, options: ReadOptions) -> Reading:
    corrections, others = updates.find_corrections(study, table, candidates)
    summary = (
        f"{plural(len(corrections) + len(others), 'item')}, with {plural(len(corrections), 'correction')}"
    )
    if corrections:
        judgments = count_judgments(study, [item.number for item, _ in corrections])
        summary += f", keeping {plural(judgments, 'judgment')}"
    summary += _new_contexts(study, candidates.frame)

    def store(progress: Progress) -> str:
        corrected = updates.store_corrections(study, corrections, options.actor)
        corrected += _store_contexts(study, candidates.frame, options)
        return f"{corrected} {store_candidates(study, others, progress)}"

    warnings = candidates.warnings + check_candidates(study, table, others)
    if corrections:
        warnings += updates.uncorrected_columns(table, candidates)
    shape = _shape(candidates.frame)
    return Reading.of(table, summary, candidates.columns, warnings, store, shape, corrections=corrections)


def _shape(items: pd.DataFrame) -> str:
    return "has sets" if items["set"].iloc[0] else "has no sets"
