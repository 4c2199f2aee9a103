import json
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest

import goldsmith
from annotation.aggregation.texts.choices import (
    ENGLISH_ENCODER,
    MULTILINGUAL_ENCODER,
    default_encoder,
    read_language,
)
from ranking.learning.advice import advice
from ranking.learning.candidates import complete
from ranking.learning.features import describe
from ranking.learning.saving import from_bytes, to_bytes
from ranking.learning.training import train
from ranking.learning.words import split_any_words
from ranking.training_summary import describe_training
from tasks.errors import UserError
from tests.learning.samples import candidates

GERMAN = list(
    map(
        "".join,
        product(
            ["Garten", "Winter", "Kinder", "Wasser", "Stadt"],
            ["weg", "haus", "buch", "tür", "fest", "lied", "bild", "zeit"],
        ),
    )
)


@pytest.mark.parametrize(
    ("typed", "language"),
    [
        *(
            (each, "en")
            for each in ["", " EN ", "en-GB", "en_US.UTF-8", "eng", "British English", "Englisch"]
        ),
        ("pt_BR", "pt"),
        ("Swiss  German", "swiss german"),
        ("हिन्दी", "हिन्दी"),
        ("English and German", "english and german"),
    ],
)
def test_a_language_is_taken_as_typed_and_chooses_the_encoder(typed, language):
    assert read_language(typed) == language
    assert default_encoder(typed) == (ENGLISH_ENCODER if language == "en" else MULTILINGUAL_ENCODER)


@pytest.mark.parametrize("typed", ["Englsh", "42", "--", "a" * 41, "de\0"])
def test_a_slip_is_not_taken_for_a_language(typed):
    with pytest.raises(UserError, match="language"):
        read_language(typed)


def test_another_language_gets_nothing_english_and_is_remembered():
    frame = candidates(5).assign(probability=lambda frame: 0.7 + frame["score"] / 10)
    ranker = train(frame, language="de").ranker
    assert not {term.partition(":")[0] for term in ranker.scales.terms} & {
        "tag",
        "tags",
        "whole tags",
        "frame",
        "ending",
    }
    assert not [name for name in ranker.scales.measures if "formed" in name or "verb" in name]
    paper = describe(complete(frame), "paper", relative=False, language="de")
    assert all(term.startswith("word:") for term in paper.terms)
    saved = to_bytes(ranker)
    assert json.loads(saved)["format_version"] == 2
    assert from_bytes(saved).score(frame).tolist() == ranker.score(frame).tolist()


def test_words_are_found_inside_a_script_without_spaces():
    verdicts = {"很好吃": 2, "还可以": 1, "太难吃": 0}
    dishes = ["面条", "米饭", "饺子", "包子", "豆腐", "烤鸭", "火锅", "春卷"]
    rows = [(f"这个{dish}{verdict}", score) for dish in dishes for verdict, score in verdicts.items()]
    report = train(pd.DataFrame(rows, columns=["item", "score"]), language="中文").report
    assert report["spearman"] > 0.9 and not report["advice"]
    assert split_any_words("हिन्दी भाषा，ดีมาก") == ["हिन्दी", "भाषा", ",", "ดี", "ม", "า", "ก"]


def test_a_list_of_german_words_is_told_what_would_do_better():
    frame = pd.DataFrame({"item": GERMAN, "score": np.random.default_rng(0).normal(size=len(GERMAN))})
    training = train(frame)
    summary = describe_training(training.report | {"reliability": None})
    assert "do not look like English" in summary and "--model encoder" in summary
    [said] = goldsmith.train(frame, language="German").attrs["advice"]
    assert "The items are short" in said
    too_few = advice(replace(training.ranker, language="de"), GERMAN[:21], spearman=0)
    assert not too_few
