"""One table's judgments, whichever form it has, and the faults found in reading them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from annotation.aggregation.bestworst.judgments import NONE
from tasks.answered_by import AnsweredBy
from tasks.files import Table


class Faults:
    """Judgments that cannot be counted: an error at the first, or a note of each if they may be skipped."""

    def __init__(self, table: Table, count: int, skip: bool) -> None:
        self.table, self.skip = table, skip
        self.invalid = np.zeros(count, dtype=bool)

    def add(self, judgments: np.ndarray, cause: str, *, row: int, column: str, remedy: str) -> None:
        """`judgments` selects all that have the fault; the rest describes the first of them."""
        self.invalid[judgments] = True
        if not self.skip:
            remedy = f"{remedy}, or leave out invalid answers (--skip-invalid)."
            raise self.table.error(cause, row=int(row), column=column, remedy=remedy)


@dataclass(frozen=True, eq=False)
class Marked:
    """One table's judgments. `tuples`, `best` and `worst` are positions in `texts`, or -1."""

    rows: np.ndarray  # where each judgment starts
    sets: pd.Series
    annotators: pd.Series
    texts: pd.Index
    tuples: np.ndarray
    best: np.ndarray
    worst: np.ndarray
    invalid: np.ndarray
    places: np.ndarray  # where the best and the worst stand in the tuple, or -1
    ties: np.ndarray
    entries: pd.DataFrame  # judgment, position, system
    answered_by: Mapping[str, AnsweredBy] = field(default_factory=dict)
    warnings: Sequence[str] = ()

    @property
    def unasked(self) -> np.ndarray:
        """Tuples of only equals, as an export writes them: one place, several systems, nobody and no pick."""
        systems = np.bincount(self.entries["judgment"], minlength=len(self.rows))
        alone = (self.tuples[:, 1:] == NONE).all(axis=1) & (self.places == NONE).all(axis=1)
        return (systems > 1) & alone & (self.annotators == "").to_numpy()


def entries_of(judgments: ArrayLike = (), positions: ArrayLike = (), systems: ArrayLike = ()) -> pd.DataFrame:
    """Leaves out the places that name no system."""
    frame = pd.DataFrame({"judgment": judgments, "position": positions, "system": systems})
    frame = frame.astype({"judgment": int, "position": int, "system": str})
    return frame[frame["system"] != ""]
