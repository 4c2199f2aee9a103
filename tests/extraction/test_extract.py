import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import goldsmith
from ranking.extraction.documents import Document
from ranking.extraction.extract import extract
from tasks.errors import UserError

VISITS = [
    "Prime Minister Maria Novak visited France on Monday. Mrs Novak praised France.",
    "France has rejected the offer from Mrs Novak. Mrs Novak praised France.",
]


def run(*texts, **options):
    return extract([Document(f"d{number}", text) for number, text in enumerate(texts)], **options)


def items(text, *concepts):
    return run(text, concepts=concepts, least_candidates=1).candidates["item"].tolist()


def names(*texts, **options):
    return run(*texts, **options).concepts.set_index("concept")["mentions"].to_dict()


def test_a_set_holds_both_directions_and_each_item_once():
    found = run(*VISITS)
    assert found.candidates[["set", "concept1", "concept2", "item", "document"]].to_numpy().tolist() == [
        ["France / Maria Novak", "Maria Novak", "France", "Maria Novak visited France", "d0"],
        ["France / Maria Novak", "Maria Novak", "France", "Mrs Novak praised France", "d0"],
        [
            "France / Maria Novak",
            "France",
            "Maria Novak",
            "France has rejected the offer from Mrs Novak",
            "d1",
        ],
    ]
    assert found.warnings == []


def test_a_set_needs_three_candidates():
    found = run(VISITS[0])
    assert found.candidates.empty
    assert "statements found in all: 2" in found.warnings[0]
    assert len(run(VISITS[0], least_candidates=2).candidates) == 2


def test_a_statement_has_at_most_75_characters():
    fits = "France has rejected the latest and most generous offer of help from Germany"
    assert len(fits) == 75
    assert items(fits + ".", "France", "Germany") == [fits]
    assert items(fits.replace("help", "money") + ".", "France", "Germany") == []


@pytest.mark.parametrize(
    "text",
    [
        "France won. Germany lost.",
        "The talks between France and Germany failed.",
        "France said Germany would pay.",
        "France told Germany that it would pay.",
        "It is over, France told Germany.",
        'France has attacked "the greed of Germany and its banks".',
        "France has attacked the 'greedy Germany' of old.",
        "France has attacked its neighbour (and Germany too).",
        "France has attacked Germany's banks.",
        "He denied that France had attacked Germany.",
        "If France attacks Germany, we will leave.",
        "France has signed the treaty but Germany, sadly, has not.",
        "Between Spain and France the minister will be spending more time in Germany.",
        "If, as expected, France attacks Germany, we will leave.",
        "The report on France has angered Germany.",
        "He asked how France was supposed to pay Germany.",
        "When France turns to Germany, we will leave.",
        "France would save Germany about $3bn.",
        "France is being urged to use its negotiating partner Germany to end the debt.",
        "France should use the fact it is close to Germany to end the debt.",
    ],
)
def test_fragments_and_unasserted_clauses_are_left_out(text):
    assert items("France has attacked Germany. " + text, "France", "Germany") == [
        "France has attacked Germany"
    ]


def test_what_happened_when_something_else_did_is_asserted():
    assert items("When France attacked Germany, we left.", "France", "Germany") == ["France attacked Germany"]


def test_spellings_of_one_concept_are_merged():
    text = (
        "The EU met the Lib Dems. The European Union thanked the Liberal Democrats. The EU wants a tax. "
        "The Lib Dems oppose taxes and want no tax."
    )
    assert names(text) == {"EU": 3, "Lib Dems": 3, "tax": 3}


def test_a_narrower_phrase_is_merged_under_the_wider_name():
    text = "We want tax cuts. " * 3 + "We want a cut. " * 2 + "We want the cuts. " * 2
    assert names(text) == {"cut": 7}


def test_a_surname_means_the_person_of_its_document():
    found = names(
        "We met Anna Clarke. Later Ms Clarke left. Then Ms Clarke returned.",
        "We met Tom Clarke. Later Mr Clarke left.",
    )
    assert found == {"Anna Clarke": 3, "Tom Clarke": 2}


def test_times_vague_nouns_and_parts_of_names_are_no_concepts():
    text = "Last year a spokesman went to Northern Ireland. On Monday the people left Ireland."
    assert names(text) == {"Northern Ireland": 1, "Ireland": 1}


def test_each_group_has_its_own_most_frequent_concepts():
    texts = ["We saw France. We saw Spain. " * 3, "We saw Peru. We saw Chile. " * 2 + "We saw Cuba."]
    assert set(names(*texts, most_concepts=2)) == {"France", "Spain"}
    assert set(names(*texts, most_concepts=2, groups=["a", "b"])) == {"France", "Spain", "Peru", "Chile"}


def test_listed_concepts_keep_their_names():
    found = run(*VISITS, "Paris told us so.", concepts=["maria novak", "La France | France | Paris", "US"])
    assert found.concepts.to_numpy().tolist() == [["La France", 5], ["maria novak", 4], ["US", 0]]
    assert set(found.candidates["set"]) == {"La France / maria novak"}
    assert found.warnings == ['No document mentions "US".']


def test_another_language_is_noticed():
    assert (
        "English"
        in run("Die Regierung hat den Vertrag mit Frankreich gestern unterzeichnet. " * 20).warnings[0]
    )


@pytest.mark.parametrize(
    "options",
    [{"most_concepts": 1}, {"concepts": "France"}, {"concepts": ["a", "A"]}, {"least_candidates": 0}],
)
def test_impossible_options_are_refused(options):
    with pytest.raises(UserError):
        run(*VISITS, **options)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.text(max_size=40), st.sampled_from([" ", "\u00a0", "  ", "\t"]))
def test_offsets_count_code_points_of_the_unchanged_text(noise, space):
    sentence = f"Zoe\u0308 Novak has{space}visited France."
    text = f"😀 “{noise}”\r\n\r\n{sentence}\r\n\r\nİt’s {noise}"
    (row,) = run(text, concepts=["Zoë Novak", "France"], least_candidates=1).candidates.itertuples()
    assert text[row.start : row.end] == row.item == sentence[:-1]
    assert text[row.sentence_start : row.sentence_end] == sentence
    assert run(noise).candidates.empty


def test_python_function():
    with pytest.warns(UserWarning, match="no text"):
        found = goldsmith.extract(
            pd.DataFrame({"Words": [None, *VISITS], "year": 2005}), columns={"text": "Words"}
        )
    assert found["document"].tolist() == ["row 2", "row 2", "row 3"]
    assert found.attrs["concepts"]["Maria Novak"] == 4


def test_well_formedness_on_unseen_trees(shared_data):
    from ranking.extraction.treebank import measure

    assert measure(shared_data("treebank/en_ewt-ud-test.conllu"))["auc"] >= 0.92


def test_the_script_makes_the_weights_that_ship(shared_data):
    from ranking.extraction import treebank, wellformed

    shipped = json.loads(wellformed.WEIGHTS.read_text(encoding="utf-8"))
    trained = treebank.train(shared_data("treebank/en_ewt-ud-dev.conllu"))
    assert trained["weights"] == pytest.approx(shipped["weights"], abs=0.05)
