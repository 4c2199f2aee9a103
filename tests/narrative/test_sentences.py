import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.narrative.sentences import split_sentences

PIECES = [
    "Dr. ",
    "It",
    "rained",
    ". ",
    "?!",
    "...",
    " ",
    "\r\n",
    "\n",
    "😀",
    "☄",
    "e\u0301",
    '"',
    "(",
    "1.",
    "\xa0",
]


def sentences(text):
    return [text[start:end] for start, end in split_sentences(text)]


def test_boundaries_in_informal_stories(shared_data):
    found = true = shared = 0
    for line in shared_data("narrative/stories.jsonl").read_text("utf-8").splitlines():
        story = json.loads(line)
        ours = {end for _, end in split_sentences(story["text"])[:-1]}
        theirs = {end for _, end in story["sentences"][:-1]}
        found, true, shared = found + len(ours), true + len(theirs), shared + len(ours & theirs)
    assert round(2 * shared / (found + true), 2) == 0.92


@pytest.mark.parametrize("between", [" ", "\r\n", "\r\n\r\n", "\r", "\xa0 "])
def test_offsets_point_into_the_unchanged_text(between):
    expected = [
        "We met Dr. Zoë 👩‍🔬 at the cafe\u0301.",
        "A comet ☄ fell\r\nover the hill!",
        "Did you see it?",
    ]
    assert sentences(" " + between.join(expected) + between) == expected


def test_a_long_paragraph_is_cut_only_between_sentences():
    expected = [f"The ferry left pier {number} without us." for number in range(150)]
    assert sentences(" ".join(expected)) == expected


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join))
def test_nothing_is_lost_or_repeated(text):
    found = sentences(text)
    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(sentence and sentence == sentence.strip() for sentence in found)
