"""Models beside people in a datasheet and its methods paragraph."""

from collections.abc import Callable, Sequence

from annotation.beside.summary import agreements, rates
from tasks.seams import Json
from tasks.text import plural


def model_sentences(answered: Sequence[Json], compared: Sequence[Json], adapted: str = "") -> list[str]:
    """Both are rows of a report. `adapted` says how the test departs from the published one."""
    if not (names := list(dict.fromkeys(f"“{row['model']}”" for row in answered))):
        return []
    sentences = [
        f"The answers of {plural(len(names), 'language model')} ({', '.join(names)}) are kept in a table of their own, "
        "and enter no figure about people."
    ]
    tested = [row for row in compared if row["passes"] is not None]
    for question in dict.fromkeys(row["question"] for row in tested):
        outcomes = "; ".join(
            f"“{row['model']}” {'passed' if row['passes'] else 'did not pass'} ({rates(row)})"
            for row in tested
            if row["question"] == question
        )
        opening = f"On “{question}”, in" if question else "In"
        sentences.append(
            f"{opening} the alternative annotator test (Calderon, Reichart and Dror, 2025){adapted} at epsilon "
            f"{tested[0]['epsilon']:g}: {outcomes}."
        )
    return sentences


def model_sections(
    rows: Sequence[Json], judged_on: str, more: Callable[[Json], Json] = lambda row: {}
) -> dict[str, Json]:
    """`judged_on` is the label of a row's `question`. Users' text is in values only, since labels are not escaped."""
    return {
        f"Model beside people {number}": _section(row, judged_on) | more(row)
        for number, row in enumerate(rows, 1)
    }


def _section(row: Json, judged_on: str) -> Json:
    told: Json = {"Model": row["model"], **({judged_on: row["question"]} if row["question"] else {})}
    told[f"{row['noun'].title()}s that a person answered too"] = row["items"]
    told["Verdict"] = " ".join([row["verdict"], *row["cautions"]])
    if row["passes"] is not None:
        told["Alternative annotator test"] = f"{rates(row)}, at epsilon {row['epsilon']:g}"
    told |= agreements(row, places=3)
    return told | {f"{each['title']}, by place": each["conclusion"] for each in row["positions"]}
