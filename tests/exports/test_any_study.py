"""Whatever a study holds, its export loads into a new study that holds the same."""

import json
from contextlib import contextmanager

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.bestworst.results import study_scaling
from annotation.narrative.corpus import QUESTIONS
from annotation.narrative.kinds.words import selectable
from exports.export import FORMATS, export_study
from tests.exports.studies import AWKWARD, draft, load, wide
from tests.narrative.corpora import empty_study, loaded_study, report

pytestmark = pytest.mark.django_db

PIECES = [
    *AWKWARD,
    *" \t\r\n,;|'\"\\",
    "\r\n",
    "e\u0301",
    "👩‍👧",
    "שלום",
    "猫",
    "\u2028",
    "\x0b",
    "_x000D_",
    "item",
    "{}",
]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join).filter(str.strip)


@contextmanager
def undone_afterwards():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@st.composite
def judgments(draw):
    items = draw(st.lists(TEXTS, min_size=2, max_size=9, unique=True))
    sets = draw(st.sampled_from([[""], ["NA", "007"]]))
    rows = []
    for _ in range(draw(st.integers(1, 8))):
        shown = draw(st.lists(st.sampled_from(items), min_size=2, max_size=8, unique=True))
        best, worst, *_ = draw(st.permutations(shown))
        rows.append(
            wide(shown, best, worst, set=draw(st.sampled_from(sets)), annotator=draw(st.sampled_from("ABC")))
        )
    return rows


@st.composite
def narratives(draw):
    text, sentences = "", []
    for sentence in draw(st.lists(TEXTS, min_size=1, max_size=4)):
        text += draw(st.sampled_from([" ", "\r\n", "\u00a0"]))
        sentences.append([len(text), len(text := text + sentence.strip())])
    summary = draw(TEXTS)
    chosen = sorted(draw(st.sets(st.integers(0, len(sentences) - 1), min_size=1)))

    def phrase(source, span):
        return list(draw(st.sampled_from(selectable(source, span)))[:2])

    question = draw(st.sampled_from(sorted(QUESTIONS)))
    link = {
        "annotator": "C",
        "abstract": phrase(summary, (0, len(summary))),
        "narrative": phrase(text, sentences[draw(st.sampled_from(chosen))]),
        "votes": [
            {"annotator": "D", "question": question, "answer": draw(st.sampled_from(QUESTIONS[question]))}
        ],
    }
    selections = [{"annotator": "B", "sentences": chosen}]
    abstract = {"annotator": "A", "text": summary, "selections": selections, "alignments": [link]}
    return {
        "prompt": draw(TEXTS).strip(),
        "text": text,
        "sentences": sentences,
        "abstracts": [abstract],
        "comparisons": [],
    }


def without_names(value):
    if isinstance(value, dict):
        return {key: without_names(inner) for key, inner in value.items() if key != "annotator"}
    return list(map(without_names, value)) if isinstance(value, list) else value


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=5)
@given(rows=judgments())
def test_best_worst(tmp_path_factory, format, rows):
    folder = tmp_path_factory.mktemp("any")
    with undone_afterwards():
        study = load(draft(), folder / "given.jsonl", rows)
        again = study_scaling(load(draft(), export_study(study, folder / "out", format=format, raw=True)[1]))
        assert again.as_dict() == study_scaling(study).as_dict()
    shown = {(row["set"], text) for row in rows for name, text in row.items() if name.startswith("Item")}
    assert set(zip(again.scores["set"].fillna(""), again.scores["item"], strict=True)) == shown


# An export costs the same for few narratives as for many, so the examples are few and large.
@settings(max_examples=3)
@given(records=st.lists(narratives(), min_size=8, max_size=10))
def test_narratives_keep_their_texts_and_offsets(tmp_path_factory, records):
    folder = tmp_path_factory.mktemp("any")
    records = [{"id": f"00{number}"} | record for number, record in enumerate(records)]
    with undone_afterwards():
        study = loaded_study(folder, records)
        export_study(study, folder / "first")
        again = load(empty_study("again"), folder / "first/corpus.jsonl")
        export_study(again, folder / "second")
        assert report(again) == report(study)
    exported = [json.loads(line) for line in (folder / "second/corpus.jsonl").read_bytes().splitlines()]
    assert {who for line in exported for who in line.pop("answered_by").values()} <= {"person"}
    assert without_names(exported) == without_names(records)
