"""An answer's values as rows, and back."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from annotation.questions.models import Question, Value
from tasks.asking import CHOICE, CHOICES, RATING, TEXT, Ask
from tasks.db import sql
from tasks.seams import Json

# The label, number, text, start and end of a Value.
Row = tuple[str, int | None, str, int | None, int | None]
ROW_FIELDS = ("label", "number", "text", "start", "end")
NOTHING: Row = ("", None, "", None, None)
ROWS_A_STATEMENT = 100


def rows_of(kind: str, value: Any) -> list[Row]:
    if value is None:
        return []
    if kind == CHOICE:
        return [(value, None, "", None, None)]
    if kind == RATING:
        return [("", value, "", None, None)]
    if kind == TEXT:
        return [("", None, value, None, None)]
    if kind == CHOICES:
        return [(label, None, "", None, None) for label in value] or [NOTHING]
    return [(span["label"], None, "", span["start"], span["end"]) for span in value] or [NOTHING]


def value_of(kind: str, rows: list[Row]) -> Any:
    if not rows:
        return None
    if kind in (CHOICE, RATING, TEXT):
        return rows[0][(CHOICE, RATING, TEXT).index(kind)]
    if kind == CHOICES:
        return [row[0] for row in rows if row != NOTHING]
    return [{"start": row[3], "end": row[4], "label": row[0]} for row in rows if row != NOTHING]


def store(answer_id: int, item_id: int, asks: Mapping[int, Ask], answers: Json) -> None:
    """`asks` are by their questions' ids."""
    sql.rows(
        "INSERT INTO questions_about (answer_id, item_id) VALUES (%s, %s)",
        answer_id,
        item_id,
    )
    rows = [
        (answer_id, question_id, *row)
        for question_id, ask in asks.items()
        for row in rows_of(ask.kind, answers.get(ask.name))
    ]
    for first in range(0, len(rows), ROWS_A_STATEMENT):
        some = rows[first : first + ROWS_A_STATEMENT]
        sql.rows(
            'INSERT INTO questions_value (answer_id, question_id, label, number, text, start, "end") VALUES '
            + ", ".join(["(%s, %s, %s, %s, %s, %s, %s)"] * len(some)),
            *(cell for row in some for cell in row),
        )


def recalled(answer_ids: Collection[int], questions: Iterable[Question]) -> dict[int, Json]:
    """For each of these answers, the value of each of these questions by name."""
    rows: dict[tuple[int, int], list[Row]] = defaultdict(list)
    stored = Value.objects.filter(answer__in=answer_ids).order_by("id")
    for answer_id, question_id, *row in stored.values_list("answer", "question", *ROW_FIELDS):
        rows[answer_id, question_id].append(tuple(row))
    questions = list(questions)
    return {
        answer_id: {each.name: value_of(each.kind, rows[answer_id, each.id]) for each in questions}
        for answer_id in answer_ids
    }
