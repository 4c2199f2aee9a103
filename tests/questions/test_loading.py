"""Tables of items and of labels, loaded into a questions study."""

import json
import zipfile
from dataclasses import replace
from io import BytesIO

import pytest
from PIL import Image

from annotation.questions import values
from annotation.questions.models import About
from exports.export import export_study
from tasks import jobs
from tasks.errors import UserError
from tasks.models import Member
from tasks.seams import ReadOptions
from tasks.studies import lifecycle, loading
from tests.helpers import load, load_rows, member, write_csv
from tests.questions.helpers import ALL_KINDS, CLARITY, MOOD, answer, questions_study, span

pytestmark = pytest.mark.django_db

TEXTS = [["id", "text", "source"], ["a", "Ada went to Paris.", "007"], ["b", "=1+1 <b>", "NA"]]


def empty(asks=(), name="labels"):
    study = questions_study(0, asks, name=name, launch=False)
    study.shown_fields.all().delete()
    return study


def rows_of(study):
    return list(study.question_items.order_by("id").values_list("name", "set", "system", "cells"))


def shown(study):
    return list(study.shown_fields.values_list("column", "kind"))


def answers_of(study):
    abouts = list(About.objects.filter(item__study=study).order_by("answer"))
    given = values.recalled([each.answer_id for each in abouts], study.asked_questions.all())
    return {(each.item.name, each.answer.assignment.member.label): given[each.answer_id] for each in abouts}


def test_a_table_loads_once_whatever_the_order_of_its_columns():
    study = empty()
    assert load_rows(study, [*TEXTS, TEXTS[1], ["c", "", ""]]) == 'Added 2 items. Annotators will see "text".'
    assert load_rows(study, [row[::-1] for row in TEXTS]) == "Added 0 items."
    assert rows_of(study) == [
        ("a", "", "", {"text": "Ada went to Paris.", "source": "007"}),
        ("b", "", "", {"text": "=1+1 <b>", "source": "NA"}),
    ]
    assert load_rows(study, [["TEXT"], ["Shouted"]]) == "Added 1 item."
    assert rows_of(study)[-1][-1] == {"text": "Shouted"}
    with pytest.raises(UserError, match='annotators see the column "text"'):
        load_rows(study, [["premise", "hypothesis"], ["p", "h"]])


def test_nothing_is_shown_until_chosen_and_a_system_never_can_be():
    study = empty()
    said = load_rows(study, [["set", "system", "premise", "label"], ["d1", "gpt", "P", "yes"]])
    assert "choose the columns" in said
    assert (shown(study), rows_of(study)) == ([], [("", "d1", "gpt", {"premise": "P", "label": "yes"})])


@pytest.mark.parametrize("table", [None, "caption,photo\nRed,RED.png\nBlue,blue.png\n"])
def test_images_come_in_a_zip(table, tmp_path, settings):
    settings.GOLDSMITH_HOME, study = tmp_path, empty()
    with zipfile.ZipFile(path := tmp_path / "pictures.zip", "w") as bundle:
        for colour in ("blue", "red"):
            Image.new("RGB", (4, 4), colour).save(file := BytesIO(), "PNG")
            bundle.writestr(f"{colour}.png", file.getvalue())
        if table:
            bundle.writestr("items.csv", table)
    assert load(study, path).startswith("Added 2 items.")
    assert load(study, path).startswith("Added 0 items.")
    column = "photo" if table else "item"
    assert shown(study) == [(column, "image")]
    assert {row[-1][column] for row in rows_of(study)} == {"red.png", "blue.png"}
    assert study.study_type.media_in_use(study) == set(study.media.values_list("key", flat=True))
    with pytest.raises(UserError, match=r'row 2: there is no image "green\.png"'):
        load_rows(study, [[column], ["green.png"]])


@pytest.mark.postgres
def test_labels_make_their_question_and_load_once():
    study = empty()
    rows = [["item", "annotator", "label"], ["x", "Ana", "yes"], ["x", "Bo", "no"], ["y", "Ana", "no"]]
    said = load_rows(study, rows)
    assert said.startswith("Added 2 items. Added 3 answers.")
    assert 'one choice of "no", "yes"' in said
    said = load_rows(study, [rows[0], rows[1], ["x", "Bo", "YES"], ["y", "Bo", "Yes"]])
    assert "Added 1 answer. Kept 1 answer loaded before" in said
    assert {key: value["label"] for key, value in answers_of(study).items()} == {
        ("x", "Ana"): "yes",
        ("x", "Bo"): "no",
        ("y", "Ana"): "no",
        ("y", "Bo"): "yes",
    }


def test_labels_find_items_by_id_or_text_and_a_question_by_its_name(tmp_path):
    study = empty((MOOD, CLARITY))
    load_rows(study, TEXTS)
    with pytest.raises(UserError, match="does not say which question"):
        load_rows(study, [["item", "annotator", "label"], ["a", "Ana", "good"]])
    moods = write_csv(tmp_path / "moods.csv", [["item", "annotator", "mood"], ["=1+1 <b>", "Ana", "bad"]])
    load(study, moods, columns={"label": "mood"})
    rows = [["id", "annotator", "question", "label"], ["b", "Ana", "clarity", "4.0"]]
    for wrong, message in [
        (["a", "Ana", "clarity", "9"], 'row 3.*"9" is not a whole number from 1 to 5'),
        (["z", "Ana", "clarity", "1"], 'no item has the id or the text "z"'),
    ]:
        with pytest.raises(UserError, match=message):
            load_rows(study, [*rows, wrong])
    path = write_csv(tmp_path / "more.csv", [*rows, ["a", "Ana", "clarity", "9"]])
    assert "further questions to 1 answer" in load(study, path, skip_invalid=True)
    assert answers_of(study) == {("b", "Ana"): {"mood": "bad", "clarity": 4}}


def test_each_question_may_have_a_column_and_na_among_ratings_is_no_answer():
    study, bare = empty((MOOD, CLARITY)), empty(name="bare")
    rows = [["item", "annotator", "Mood", "clarity"], ["x", "Ana", "good", "3"], ["x", "Bo", "bad", ""]]
    load_rows(study, [*rows, ["y", "Bo", "good", "1"], ["y", "Bo", "bad", "2"]])
    assert answers_of(study) == {
        ("x", "Ana"): {"mood": "good", "clarity": 3},
        ("x", "Bo"): {"mood": "bad", "clarity": None},
        ("y", "Bo"): {"mood": "bad", "clarity": 2},
    }
    load_rows(study, [["set", "system", *rows[0][1:]], ["d1", "gpt", "Ana", "good", "3"]])
    assert rows_of(study)[-1][:3] == ("d1 / gpt", "d1", "gpt")
    ratings = [["x", who, label] for who, label in zip("ABCD", ["1", "2", "NA", "4"], strict=True)]
    said = load_rows(bare, [["item", "annotator", "label"], *ratings])
    assert "Added 3 answers" in said
    assert "a rating from 1 to 4" in said


def test_na_is_no_rating_in_a_table_of_several_questions():
    study, bare = empty((replace(MOOD, options=("good", "NA")), CLARITY)), empty(name="bare")
    load_rows(study, [["item", "annotator", "mood", "clarity"], ["x", "Ana", "NA", "NA"]])
    assert answers_of(study) == {("x", "Ana"): {"mood": "NA", "clarity": None}}
    rows = [["x", who, "wit", value] for who, value in zip("ABCD", ["1", "2", "NA", "4"], strict=True)]
    rows += [["x", "A", "region", "NA"], ["x", "B", "region", "EU"]]
    said = load_rows(bare, [["item", "annotator", "question", "value"], *rows])
    assert '"wit", a rating from 1 to 4; "region", one choice of "EU", "NA"' in said


@pytest.mark.parametrize("header", ["Text", "Input.text"])
def test_labels_bring_their_texts_and_name_the_columns_that_are_not_kept(header, tmp_path):
    study = empty()
    rows = [["id", header, "note", "annotator", "label"], ["a", "One", "", "Ana", "yes"]]
    path = write_csv(tmp_path / "labels.csv", [*rows, ["a", "One", "unsure", "Bo", "no"]])
    assert 'stored without "note"' in loading.read_file(study, path, ReadOptions()).warnings[0]
    load(study, path)
    assert (shown(study), rows_of(study)) == ([("text", "text")], [("a", "", "", {"text": "One"})])


def test_a_label_for_an_unknown_id_shows_no_column_that_the_other_items_lack():
    study = empty()
    load_rows(study, [["id", "premise", "hypothesis"], ["a", "P", "H"]])
    load_rows(study, [["id", "annotator", "label"], ["a", "Ana", "yes"], ["typo", "Ana", "no"]])
    assert shown(study) == [] and "No column is shown" in study.study_type.obstacles(study)[0]


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_an_export_loads_back_with_all_five_kinds(format, tmp_path):
    study = questions_study(0, ALL_KINDS, launch=False)
    load_rows(study, TEXTS[:2])
    jobs.wait_for(lifecycle.launch(study, actor=None))
    given = [
        {"mood": "bad", "topics": ["food", "work"], "clarity": 2, "why": "a  b\n=1", "names": [span(0, 3)]},
        {"mood": "good", "topics": [], "clarity": 5, "why": None, "names": []},
    ]
    for number, own in enumerate(given):
        answer(member(study, f"person-{number}"), **own)
    export_study(study, tmp_path / "out", format=format)
    again = empty(ALL_KINDS, "again")
    load(again, tmp_path / "out" / f"items.{format}")
    load(again, tmp_path / "out" / f"answers.{format}")
    assert (rows_of(again), list(answers_of(again).values())) == (rows_of(study), given)
    assert "Added 0 answers. Left out 2" in load(study, tmp_path / "out" / f"answers.{format}")


def test_spans_must_lie_on_their_text_and_simulated_answers_stay_so():
    study = questions_study(1, ALL_KINDS, launch=False)
    header = ["id", "annotator", "answered_by", "question", "value"]

    def marked(who, text):
        return [header, ["i0", "Ana", who, "names", json.dumps([span(0, 3) | {"text": text}])]]

    with pytest.raises(UserError, match='the span "Bob" reads "Ada"'):
        load_rows(study, marked("person", "Bob"))
    assert "Added 1 answer by models" in load_rows(study, marked("model", "Ada"))
    assert not study.members.filter(label="Ana").exists()
    load_rows(study, marked("simulation", "Ada"))
    assert study.members.get(label="Ana").source == Member.Source.SIMULATED


def test_public_labels_load(shared_data):
    ratings, entailment = (empty(name=name) for name in ("ratings", "entailment"))
    assert "a rating from 1 to 7" in load(ratings, shared_data("systems/coherence-ratings.csv"))
    assert ratings.study_type.contents(ratings).endswith("with 1,500 loaded answers")
    assert rows_of(ratings)[0][:3] == ("d1/seneca", "d1", "seneca")
    assert 'one choice of "0", "1"' in load(entailment, shared_data("agreement/rte.csv"))
    assert entailment.study_type.contents(entailment) == "800 items, with 8,000 loaded answers"
