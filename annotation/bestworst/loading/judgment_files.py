"""Reading judgments that were collected elsewhere, in long or wide form."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from annotation.aggregation.bestworst.judgments import NONE, Judgments
from annotation.bestworst.loading.judgment_layouts import ITEM_ROLES, SYSTEM_ROLES, read_long, read_wide
from annotation.bestworst.loading.judgment_marks import Marked
from annotation.bestworst.loading.judgment_subjects import find_subjects, with_subjects
from annotation.bestworst.loading.loaded_judgments import LoadedJudgments
from tasks.answered_by import MODEL_MARK, AnsweredBy, in_file
from tasks.errors import UserError
from tasks.file_options import PICKS
from tasks.files import Table
from tasks.files.columns import check_item_count, check_plain_text, check_roles, find_columns, rows_warning
from tasks.files.lookalikes import lookalike_items, lookalikes
from tasks.files.problems import quoted

OPTIONAL = {"set": ("set",), "annotator": ("annotator", "WorkerId")}
LONG = {"tuple": ("tuple",), "item": ("item", "text"), "pick": ("pick",)}
WIDE = {
    **{role: (role.title(),) for role in ITEM_ROLES},
    "best": ("BestItem", "best"),
    "worst": ("WorstItem", "worst"),
}
SUBJECTS = {role: (role,) for role in ("criterion", "context", "system", *SYSTEM_ROLES)}
ROLES = LONG | WIDE | OPTIONAL | SUBJECTS
HEADERS = tuple(name for names in (LONG | WIDE | OPTIONAL).values() for name in names)


def holds_judgments(table: Table, columns: Mapping[str, str] | None = None) -> bool:
    """Whether the table is meant as judgments, even if it lacks a column that they need."""
    return _form(table, columns or {}) is not None


def _form(table: Table, columns: Mapping[str, str]) -> str | None:
    found = find_columns(table, LONG | WIDE, columns).keys()
    if found >= LONG.keys():
        return "long"
    # A table of scores also has columns named best and worst, so those two alone decide nothing.
    named_picks = columns.get("best") or columns.get("worst") or table.find("BestItem", "WorstItem")
    if named_picks or len(found & set(ITEM_ROLES)) > 1:
        return "wide"
    return "long" if found & {"tuple", "pick"} and len(table.frame.columns) > 1 else None


def read_judgments(
    tables: Sequence[Table],
    columns: Mapping[str, str] | None = None,
    *,
    skip_invalid: bool = False,
    picks: str | None = None,
) -> LoadedJudgments:
    """Pool the tables' judgments, counted as marked. `columns` maps a role to the user's header for it.

    Oddities get a warning. A judgment that cannot be counted is an error, unless `skip_invalid` is set.
    `picks` says whether those of the wide form are texts or positions. Models' judgments are left out.
    """
    people, models = read_apart(tables, columns, skip_invalid=skip_invalid, picks=picks)
    if people is None:
        cause = "every judgment is a model's, and none of those counts as a person's"
        raise tables[-1].error(cause, remedy="Load it into a study, whose results set a model beside people")
    if models is None:
        return people
    names = ", ".join(map(quoted, models.judgments.annotator_names[:5]))
    left_out = (
        f"Judgments by a model ({names}) are not people's, and are left out: {len(models.judgments):,}."
    )
    return replace(people, warnings=[*people.warnings, left_out])


def read_apart(
    tables: Sequence[Table],
    columns: Mapping[str, str] | None = None,
    *,
    skip_invalid: bool = False,
    picks: str | None = None,
    all_by_model: bool = False,
) -> tuple[LoadedJudgments | None, LoadedJudgments | None]:
    """People's judgments and models', each as if the tables held no others."""
    if not tables:
        raise UserError("No file of judgments was given.")
    check_roles(columns or {}, ROLES)
    if picks and picks not in PICKS:
        raise UserError(f"Picks cannot be read as {quoted(picks)}. Choose {' or '.join(PICKS)}.")
    parts: list[Marked] = []
    headers: list[dict[str, str]] = []
    warnings: list[str] = []
    for table in tables:
        part, found = _read_one(table, columns or {}, skip_invalid, picks or None)
        if parts and bool(part.sets.iloc[0]) != bool(parts[0].sets.iloc[0]):
            cause = f"only one of this file and {tables[0].name} has sets"
            raise table.error(cause, remedy="Give a set column in all the files, or in none.")
        parts.append(part)
        headers.append(found)
        warnings += [*table.warnings, *_oddities(table, part), *part.warnings]
    show_context, sides = bool((columns or {}).get("context")), list[LoadedJudgments | None]()
    by_model = [_by_model(table, part) | all_by_model for table, part in zip(tables, parts, strict=True)]
    for others in (by_model, [~each for each in by_model]):
        own = [replace(part, invalid=part.invalid | out) for part, out in zip(parts, others, strict=True)]
        if all(part.invalid.all() for part in own):
            sides.append(None)
        else:
            sides.append(_together(tables, own, headers, warnings, show_context))
    return sides[0], sides[1]


def _by_model(table: Table, part: Marked) -> np.ndarray:
    """Either mark is enough, whatever else the column says, since a model must never pass for a person."""
    stated = {name for name, who in part.answered_by.items() if who == AnsweredBy.MODEL}
    named = {name for name in part.annotators.unique() if name.lower().startswith(MODEL_MARK)}
    marked = part.annotators.isin(stated | named).to_numpy()
    return marked | (_stated(table, part) == AnsweredBy.MODEL.value)


def _stated(table: Table, part: Marked) -> np.ndarray:
    if (header := table.find("answered_by")) is None:
        return np.full(len(part.rows), "", dtype=object)
    return table.frame[header].loc[part.rows].astype(str).str.strip().str.lower().to_numpy()


def _together(
    tables: Sequence[Table],
    parts: Sequence[Marked],
    headers: Sequence[Mapping[str, str]],
    earlier_warnings: Sequence[str],
    show_context: bool,
) -> LoadedJudgments:
    judgments = _pool(parts)
    if withdrawn := set().union(*map(_withdrawn, tables, headers)):
        keys = zip(judgments.items["set"], judgments.items["item"], strict=True)
        judgments = replace(
            judgments, items=judgments.items.assign(withdrawn=[key in withdrawn for key in keys])
        )
    check_item_count(tables[-1], len(judgments.items))
    loaded = with_subjects(judgments, tables, parts, headers, show_context=show_context)
    judgments = loaded.judgments
    warnings = [*earlier_warnings, *loaded.warnings]
    if 0 < (unnamed := int((judgments.annotators == NONE).sum())) < len(judgments):
        warnings.append(
            f"The annotator is missing from {unnamed:,} of {len(judgments):,} judgments. They count in the "
            "scores, but a split by annotators leaves them out."
        )
    warnings += lookalike_items(judgments.items) + lookalikes("annotators", judgments.annotator_names)
    return replace(loaded, warnings=warnings)


def _read_one(
    table: Table, columns: Mapping[str, str], skip_invalid: bool, picks: str | None
) -> tuple[Marked, dict[str, str]]:
    form = _form(table, columns)
    if form is None:
        raise table.error(
            f"it has no columns of judgments. Its columns are {table.listed_columns}",
            remedy="Say which is which (--column ROLE=HEADER). With a row for each item shown, the roles are "
            "tuple, item and pick. With a row for each judgment, they are item1, item2 and so on, best and "
            "worst. Either may have annotator and set.",
        )
    found = find_columns(table, (LONG if form == "long" else WIDE) | OPTIONAL, columns)
    last_item = max([2, *(number for number, role in enumerate(ITEM_ROLES, 1) if role in found)])
    for role in LONG if form == "long" else (*ITEM_ROLES[:last_item], "best", "worst"):
        if role not in found:
            cause = f"there is no column {quoted(ROLES[role][0])}. Its columns are {table.listed_columns}"
            raise table.error(cause, remedy=f"Say which it is (--column {role}=HEADER)")
    roles = ("criterion", "context", *(("system",) if form == "long" else SYSTEM_ROLES[:last_item]))
    subjects, warnings = find_subjects(table, {role: SUBJECTS[role] for role in roles}, columns, found)
    found |= subjects
    check_plain_text(table, found.values())
    if form == "wide":
        part = read_wide(table, found, skip_invalid, picks)
    elif picks == "positions":
        cause = "it has a row for each item shown, so its picks cannot be positions"
        raise table.error(cause, remedy="Do not say that they are (--picks)")
    else:
        part = read_long(table, found, skip_invalid)
    if part.invalid.all():
        raise table.error("every judgment is invalid", remedy="Read it without skipping to see why.")
    if (part.tuples[:, 1:] != NONE).any() and (part.places == NONE).all() and not part.ties.any():
        raise table.error("no tuple has a pick", remedy="Check that this is the file with the answers")
    return _with_answerers(table, replace(part, warnings=[*part.warnings, *warnings])), found


def _with_answerers(table: Table, part: Marked) -> Marked:
    """Reads `answered_by` as an export writes it. A column of that name with other words is the user's own."""
    if (header := table.find("answered_by")) is None:
        return part
    stated = _stated(table, part)
    if not set(stated) <= {"", *AnsweredBy}:
        return part
    names = part.annotators.to_numpy()
    # Only a member can be marked, so answers that no person gave need a name.
    names = np.where((names == "") & (stated != AnsweredBy.PERSON), stated, names)
    pairs = pd.DataFrame({"name": names, "who": stated}, index=part.rows)[stated != ""].drop_duplicates()
    if (twice := pairs["name"].duplicated()).any():
        cause = f"{quoted(pairs['name'][twice].iloc[0])} is marked differently in an earlier row"
        raise table.error(
            cause, row=int(pairs.index[twice][0]), column=header, remedy="Give each their own name"
        )
    answered_by = {name: AnsweredBy(who) for name, who in pairs.to_numpy().tolist()}
    return replace(part, annotators=pd.Series(names, index=part.annotators.index), answered_by=answered_by)


def _withdrawn(table: Table, found: Mapping[str, str]) -> set[tuple[str, str]]:
    """The set and text of each item that an export marks as withdrawn."""
    if "item" not in found or (header := table.find("item_withdrawn")) is None:
        return set()
    rows = table.frame[table.frame[header].astype(str).str.strip().str.lower() == "true"]
    sets = rows[found["set"]].str.strip() if "set" in found else [""] * len(rows)
    return set(zip(sets, rows[found["item"]], strict=True))


def _oddities(table: Table, part: Marked) -> list[str]:
    ordered = np.sort(part.tuples, axis=1)
    single = (ordered != NONE).sum(axis=1) == 1
    twice = ((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] != NONE)).any(axis=1)
    missing = (part.best == NONE) | (part.worst == NONE)
    # Two systems may well have written the same.
    of_systems = np.bincount(part.entries["judgment"], minlength=len(single)) > 1
    both = np.where(of_systems, part.places[:, 0] == part.places[:, 1], part.best == part.worst)
    odd = {
        "the same item is both best and worst": both & ~missing & ~single,
        "a tuple lacks its best or worst pick": missing & ~single & ~part.ties,
        "an item is in its tuple twice": twice & ~of_systems,
        "a tuple has only one item": single & ~of_systems,
    }
    kinds = {"an invalid judgment is skipped": part.invalid}
    kinds |= {f"{what}, and is counted as marked": where & ~part.invalid for what, where in odd.items()}
    return [
        rows_warning(table, what, part.rows[where].tolist()) for what, where in kinds.items() if where.any()
    ]


def _pool(parts: Sequence[Marked]) -> Judgments:
    """Number the items across all tables, in order of first appearance: an item is a text within a set."""
    texts = pd.Index(pd.concat([part.texts.to_series() for part in parts]).unique())
    width = max(part.tuples.shape[1] for part in parts)
    blocks = []
    for part in parts:
        padding = np.full((len(part.rows), width - part.tuples.shape[1]), NONE)
        codes = np.column_stack([part.tuples, padding, part.best, part.worst])[~part.invalid]
        blocks.append(np.r_[texts.get_indexer(part.texts), NONE][codes])
    cells = np.vstack(blocks)
    sets, set_names = pd.factorize(pd.concat([part.sets[~part.invalid] for part in parts]))
    filled = cells != NONE
    cells[filled], keys = pd.factorize((sets[:, None] * len(texts) + cells)[filled])
    people = pd.concat([part.annotators[~part.invalid] for part in parts])
    annotators, names = pd.factorize(people.mask(people == ""))
    stated = {name: who for part in parts for name, who in part.answered_by.items()}
    return Judgments(
        items=pd.DataFrame({"set": set_names[keys // len(texts)], "item": texts[keys % len(texts)]}),
        tuples=cells[:, :width],
        best=cells[:, width],
        worst=cells[:, width + 1],
        annotators=annotators,
        annotator_names=names.tolist(),
        answered_by={name: in_file(name, stated) for name in names.tolist()},
    )
