"""The long and the wide form of a judgments file, each read into the same arrays."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from annotation.aggregation.bestworst.judgments import NONE
from annotation.bestworst.loading.judgment_marks import Faults, Marked, entries_of
from tasks.errors import UserError
from tasks.files import Table
from tasks.files.columns import blank, check_item_length, set_names, tidied
from tasks.files.lookalikes import loosely
from tasks.files.problems import quoted

MAX_TUPLE_SIZE = 8
ITEM_ROLES = tuple(f"item{number}" for number in range(1, MAX_TUPLE_SIZE + 1))
SYSTEM_ROLES = tuple(f"system{number}" for number in range(1, MAX_TUPLE_SIZE + 1))
PICKS = {"best": ("best", "b", "both", "1", "+1"), "worst": ("worst", "w", "both", "-1", "\u22121")}
NO_PICK = ("", "-", "–", "—")
TIE = ("tie", "tied", "no difference", "equal", "same", "=")
_POSITIONS = {name: place for place in range(MAX_TUPLE_SIZE) for name in (str(place + 1), "abcdefgh"[place])}


def read_wide(table: Table, found: Mapping[str, str], skip_invalid: bool, reading: str | None) -> Marked:
    """`reading` is "texts" or "positions". Without it, picks are positions only if none is an item's text."""
    frame, rows = table.frame, table.frame.index.to_numpy()
    if (header := table.find(f"item{MAX_TUPLE_SIZE + 1}")) is not None and not blank(frame[header]).all():
        raise _too_large(table, rows[blank(frame[header]).argmin()], header)
    headers = [found[role] for role in ITEM_ROLES if role in found]
    for header in headers:
        check_item_length(table, header)
    cells = pd.concat([frame[header] for header in (*headers, found["best"], found["worst"])])
    codes, texts = pd.factorize(cells.mask(blank(cells)))
    columns, marks = np.hsplit(codes.reshape(-1, len(frame)).T, [len(headers)])
    tuples = np.take_along_axis(columns, np.argsort(columns == NONE, axis=1, kind="stable"), axis=1)
    faults = Faults(table, len(frame), skip_invalid)
    if (empty := tuples[:, 0] == NONE).any():
        faults.add(
            empty, "the tuple has no items", row=rows[empty][0], column=headers[0], remedy="Fill it in"
        )

    picks = np.column_stack([_match(marked, tuples, texts) for marked in marks.T])
    words = np.array([*map(_word, texts), ""], dtype=object)
    dashes = np.array([word in NO_PICK for word in words])
    tied = np.array([word in TIE for word in words])[marks] & (picks == NONE)
    given = (marks != NONE) & ~((dashes[marks] | tied) & (picks == NONE))
    places = np.array([_POSITIONS.get(word, NONE) for word in words])[marks]
    # One more column, which is empty, answers for every place that the file does not have.
    placed = np.take_along_axis(
        np.column_stack([columns, np.full(len(frame), NONE)]), np.minimum(places, len(headers)), axis=1
    )
    remedy, warnings = "Write it as one of the items of that row", []
    if reading is None and (placed != NONE).sum() > given.sum() / 2:
        if (picks == NONE).all() and not set(words[marks[given]]) & set(words[np.unique(columns)]):
            reading = "positions"
            warnings.append(f"{table.name}: the picks are read as positions: 1 or A is {quoted(headers[0])}.")
        else:
            remedy = "If the picks are positions, say so (--picks positions). Otherwise write it as an item"
            numbered = any(word.isdigit() for word in words[np.unique(marks[given])])
            if (picks != placed).any() and (numbered or (picks[given] == NONE).any()):
                warnings.append(
                    f"{table.name}: the picks are read as the items' texts, but could be positions. "
                    "Say which they are (--picks texts or --picks positions)."
                )
    if reading == "positions":
        picks, remedy = placed, f"Write 1 or A for {quoted(headers[0])}, and so on"
        # Skipping these would leave every other pick one place off.
        if (zero := (words[marks] == "0").any(axis=1)).any():
            remedy = "Count them from 1, and leave the cell empty for no pick"
            raise table.error("a pick is 0, which is no position", row=rows[zero][0], remedy=remedy)
    for end, marked, outside in zip(PICKS, marks.T, (given & (picks == NONE)).T, strict=True):
        if outside.any():
            cause = f"the {end} pick, {quoted(texts[marked[outside][0]])}, is not in its tuple"
            faults.add(outside, cause, row=rows[outside][0], column=found[end], remedy=remedy)
    if (torn := tied.any(axis=1) & given.any(axis=1)).any():
        cause = "the judgment is a tie and also has a pick"
        faults.add(torn, cause, row=rows[torn][0], column=found["best"], remedy="Keep one of the two")

    # Where each column's item stands in its tuple. A pick by text cannot tell equal texts apart, so they share.
    if reading == "positions":
        stands = (columns != NONE).cumsum(axis=1) - 1
        chosen = np.take_along_axis(stands, places.clip(0, len(headers) - 1), axis=1)
    else:
        stands, chosen = (_first_places(tuples, items) for items in (columns, picks))
    entries = [entries_of()]
    for column, role in enumerate(SYSTEM_ROLES[: len(headers)]):
        if role in found:
            held = np.flatnonzero(columns[:, column] != NONE)
            entries.append(
                entries_of(held, stands[held, column], tidied(frame[found[role]]).to_numpy()[held])
            )
    return Marked(
        rows,
        *_sets_and_annotators(table, found),
        texts,
        tuples,
        best=picks[:, 0],
        worst=picks[:, 1],
        invalid=faults.invalid,
        places=np.where(picks == NONE, NONE, chosen),
        ties=(tied.any(axis=1) | _flagged_ties(table)) & (picks == NONE).all(axis=1),
        entries=pd.concat(entries),
        warnings=warnings,
    )


def _first_places(tuples: np.ndarray, items: np.ndarray) -> np.ndarray:
    return (tuples[:, None, :] == items[:, :, None]).argmax(axis=2)


def _flagged_ties(table: Table) -> np.ndarray:
    """The rows that say so in a column `tie`, as an export's do."""
    if (header := table.find("tie")) is None:
        return np.zeros(len(table.frame), dtype=bool)
    return table.frame[header].astype(str).map(_word).isin(["true", "yes", "1"]).to_numpy()


def _word(cell: str) -> str:
    """A column of whole numbers that has gaps is often saved as 1.0, 2.0."""
    return cell.strip().lower().removesuffix(".0")


def _match(marked: np.ndarray, tuples: np.ndarray, texts: pd.Index) -> np.ndarray:
    """The item that each pick names, or -1. A pick typed with other case or spacing must fit just one."""
    picks = np.where((tuples == marked[:, None]).any(axis=1), marked, NONE)
    if (unsure := picks != marked).any():
        loose = np.r_[pd.factorize(texts.map(loosely))[0], NONE]
        fits = loose[tuples[unsure]] == loose[marked[unsure], None]
        highest = np.where(fits, tuples[unsure], NONE).max(axis=1)
        lowest = np.where(fits, tuples[unsure], len(texts)).min(axis=1)
        picks[unsure] = np.where(highest == lowest, highest, NONE)
    return picks


def read_long(table: Table, found: Mapping[str, str], skip_invalid: bool) -> Marked:
    """The rows of one judgment share their tuple, set, annotator and criterion, and need not be adjacent."""
    frame, rows = table.frame, table.frame.index.to_numpy()
    check_item_length(table, found["item"])
    sets, annotators = _sets_and_annotators(table, found)
    keys = pd.DataFrame({"set": sets, "annotator": annotators, "tuple": frame[found["tuple"]].str.strip()})
    if "criterion" in found:
        keys["criterion"] = tidied(frame[found["criterion"]])
    groups = keys.groupby(list(keys.columns), sort=False)
    judgment, place = groups.ngroup().to_numpy(), groups.cumcount().to_numpy()
    starts, count = place == 0, groups.ngroups
    codes, texts = pd.factorize(frame[found["item"]].mask(blank(frame[found["item"]])))
    marks = frame[found["pick"]].map({cell: _word(cell) for cell in frame[found["pick"]].unique()})
    faults = Faults(table, count, skip_invalid)
    entries, repeated = entries_of(), np.zeros(len(frame), dtype=bool)
    if "system" in found:
        systems = tidied(frame[found["system"]])
        place, repeated = _shared_places(table, judgment, codes, marks, systems)
        entries = entries_of(judgment, place, systems.to_numpy())

    def check(faulty: np.ndarray, cause: str, role: str, remedy: str) -> None:
        if faulty.any():
            first = faulty.argmax()
            whose = "".join(
                f" {word} {quoted(name)}"
                for word, name in (("in", sets.iloc[first]), ("by", annotators.iloc[first]))
                if name
            )
            cause = cause.format(cell=quoted(frame[found[role]].iloc[first]), whose=whose)
            faults.add(judgment[faulty], cause, row=rows[first], column=found[role], remedy=remedy)

    check((keys["tuple"] == "").to_numpy(), "the cell is empty", "tuple", "Name the tuple on every row")
    check(codes == NONE, "the cell is empty", "item", "Fill it in")
    unknown = ~marks.isin([*PICKS["best"], *PICKS["worst"], *NO_PICK, *TIE, "0"]).to_numpy()
    check(unknown, "{cell} is not a pick", "pick", "Write best, worst or nothing (or 1, -1 or 0)")
    picks, places = np.full((2, 2, count), NONE)
    for picked, stands, (end, words) in zip(picks, places, PICKS.items(), strict=True):
        chosen = marks.isin(words).to_numpy() & ~repeated
        picked[judgment[chosen]], stands[judgment[chosen]] = codes[chosen], place[chosen]
        again = np.zeros(len(frame), dtype=bool)
        again[chosen] = pd.Series(judgment[chosen]).duplicated()
        remedy = "Keep one, name the column of who answered (--column annotator=HEADER), give answers their own tuples"
        check(again, f"tuple {{cell}}{{whose}} has a second {end} pick", "tuple", remedy)
    tied, unpicked = marks.isin(TIE).to_numpy(), (places == NONE).all(axis=0)
    cause = "tuple {cell}{whose} is a tie and also has a pick"
    check(tied & ~unpicked[judgment], cause, "tuple", "Keep one of the two")
    if (beyond := (place >= MAX_TUPLE_SIZE) & ~faults.invalid[judgment]).any():
        raise _too_large(table, int(rows[beyond][0]), found["tuple"])

    tuples = np.full((count, min(place.max() + 1, MAX_TUPLE_SIZE)), NONE)
    fits = place < MAX_TUPLE_SIZE
    tuples[judgment[fits], place[fits]] = codes[fits]
    return Marked(
        rows[starts],
        sets[starts],
        annotators[starts],
        texts,
        tuples,
        best=picks[0],
        worst=picks[1],
        invalid=faults.invalid,
        places=places.T,
        ties=(np.bincount(judgment, tied | _flagged_ties(table)) > 0) & unpicked,
        entries=entries,
    )


def _shared_places(
    table: Table, judgment: np.ndarray, codes: np.ndarray, marks: pd.Series, systems: pd.Series
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's place in its tuple, and whether an earlier row has that place too.

    A text that was shown once for several systems has a row for each. They have the same `position` or, where
    the file has none, the same best or worst pick.
    """
    header = table.find("position")
    stated = table.frame[header].astype(str).map(_word).to_numpy() if header else np.full(len(codes), "")
    keys = pd.DataFrame({"judgment": judgment, "item": codes, "pick": marks.to_numpy(), "position": stated})
    alone = (stated == "") & ~marks.isin([*PICKS["best"], *PICKS["worst"]]).to_numpy()
    alone |= keys.assign(system=systems.to_numpy()).duplicated().to_numpy()
    keys["row"] = np.where(alone, np.arange(len(keys)), NONE)
    shown, repeated = keys.groupby(list(keys), sort=False).ngroup().to_numpy(), keys.duplicated().to_numpy()
    firsts = pd.Series(judgment[~repeated])
    return firsts.groupby(firsts).cumcount().to_numpy()[shown], repeated


def _sets_and_annotators(table: Table, found: Mapping[str, str]) -> tuple[pd.Series, pd.Series]:
    unnamed = pd.Series("", index=table.frame.index)
    return (
        set_names(table, table.frame[found["set"]]) if "set" in found else unnamed,
        tidied(table.frame[found["annotator"]]) if "annotator" in found else unnamed,
    )


def _too_large(table: Table, row: int, column: str) -> UserError:
    cause = f"the tuple has more than {MAX_TUPLE_SIZE} items, which is the limit"
    return table.error(cause, row=row, column=column, remedy="Leave out the larger tuples.")
