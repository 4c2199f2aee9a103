import re

import pytest
from django.test import Client
from django.urls import reverse

from tasks.models import Assignment, Role
from tests.helpers import load_rows, member
from tests.narrative.corpora import empty_study, loaded_study, record, report
from tests.narrative.helpers import finish, narrative_study

pytestmark = pytest.mark.django_db


def client_of(study, role=Role.MANAGER):
    client = Client()
    client.force_login(member(study, f"the-{role}", role).person)
    return client


def results(study):
    return reverse("narrative-results", args=[study.name])


def viewer(study):
    return reverse("narrative", args=[study.name, study.narratives.earliest("id").id])


def words(response):
    return " ".join(re.sub("<[^>]*>", " ", response.text).split())


@pytest.fixture
def study(tmp_path):
    return loaded_study(tmp_path)


def test_only_managers_and_researchers_of_the_study_see_results(study):
    other = empty_study("other")
    for url in (results(study), viewer(study)):
        codes = [
            client_of(study, role).get(url).status_code for role in ("manager", "researcher", "annotator")
        ]
        assert codes == [200, 200, 403]
        assert Client().get(url).status_code == 302
    assert client_of(other).get(viewer(study).replace(study.name, other.name)).status_code == 404


def test_the_figures_are_shown_and_an_unasked_question_is_not_a_zero(study):
    page = client_of(study).get(results(study))
    # Of 4 sentences, 3, 2, 0 and 1 of three people chose each: (2/3 - 1/2) / (1 - 1/2).
    for shown in (
        "Abstract agreement 100.0%",
        "Sentence selection 0.333",
        "Confident 66.7%",
        "Precise 66.7%",
    ):
        assert shown in words(page)
    reduction = [cell["count"] for cell in page.context["matrix"][1]["cells"]]
    assert reduction == [0, 1, None, None, 1, 0]
    assert "2 alignments have no votes" in words(page)


def test_pages_without_answers_say_what_comes_next():
    study = empty_study()
    client = client_of(study)
    assert "No results yet" in client.get(results(study)).text
    load_rows(study, [["text"], ["It snowed."]])
    assert "It snowed." in client.get(results(study)).text
    assert "No abstracts yet" in client.get(viewer(study)).text


def test_a_study_under_way_is_called_incomplete():
    study = narrative_study(2)
    finish(study, ["write"])
    page = client_of(study).get(results(study)).text
    assert "The study is incomplete" in page and "It needs a comparison" in page


def test_the_list_is_searched_in_any_case_and_paged(tmp_path):
    plain = [{"id": f"plain-{number}", "text": f"Story {number}."} for number in range(30)]
    study = loaded_study(tmp_path, [*plain, record()])
    client = client_of(study)

    def found(**query):
        return [row["narrative"].id for row in client.get(results(study), query).context["rows"]]

    assert found(q="ZOË") == found(q="a party") == ["007"]
    assert found(q="story", page=2) == [f"plain-{number}" for number in range(25, 30)]
    assert "Nothing contains" in client.get(results(study), {"q": "%"}).text


def test_the_viewer_shows_extracts_phrases_and_labels_as_text(study):
    page = client_of(study).get(viewer(study))
    grid = [
        (row["number"], "".join("-x"[cell] for cell in row["cells"]))
        for row in page.context["abstracts"][0]["grid"]
    ]
    assert grid == [(1, "xxxxxx"), (2, "xx-xx-"), (4, "-x-x--")]
    assert page.text.count("<mark>🎂 riddle</mark>") == 4
    assert (
        "<mark>Nobody &lt;b&gt;laughed&lt;/b&gt;.</mark>" in page.text and "<mark>It rained" not in page.text
    )
    for shown in (
        "Cy Confident Precise Reduction Generalization",
        "Flo same event; 1 says more",
        "Ed found that nothing",
    ):
        assert shown in words(page)


def test_researchers_see_pseudonyms_and_cannot_exclude(study):
    client, answer = client_of(study, Role.RESEARCHER), Assignment.objects.get(member__label="Flo")
    page = client.get(viewer(study)).text
    assert answer.member.pseudonym in page and "Flo" not in page
    assert client.post(viewer(study), {"exclude": answer.id, "reason": "No"}).status_code == 403


def test_a_manager_excludes_one_answer_once_and_with_a_reason(study):
    client, answer = client_of(study), Assignment.objects.get(member__label="Flo")
    assert f'href="?exclude={answer.id}"' in client.get(viewer(study)).text
    assert "Exclude this answer of Flo" in words(client.get(viewer(study), {"exclude": answer.id}))
    assert "Give a reason" in client.post(viewer(study), {"exclude": answer.id}, follow=True).text
    for _ in range(2):
        client.post(viewer(study), {"exclude": answer.id, "reason": "Careless"})
    assert (study.exclusions.count(), report(study)["abstract_agreement"]) == (1, None)


def test_one_aligner_to_an_abstract_gives_no_share_of_confident_alignments():
    study = narrative_study(1, align_answers=1)
    finish(study, ["write", "select", "align"])
    page = words(client_of(study).get(results(study)))
    assert "Confident –" in page and "two people’s alignments" in page and "Precise –" not in page
