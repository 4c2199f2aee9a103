import re
from io import BytesIO

import networkx as nx
import pandas as pd
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.bestworst import results
from annotation.bestworst.results import study_scaling
from goldsmith import demo
from ranking import study_rankers, uploaded_rankers
from ranking.corpus import review
from ranking.corpus.sampling import sample_sets
from ranking.learning.saving import from_bytes
from ranking.maps.links import study_map
from ranking.maps.ranker_scores import start_scoring
from ranking.models import RankerScore, Statement
from tasks import jobs
from tasks.errors import UserError
from tasks.models import Study
from tasks.setup import archiving
from tasks.studies import lifecycle, prepared, revisions, simulation
from tests.helpers import load, load_rows, run_jobs
from tests.pages.conftest import site as site
from tests.pages.test_access import REFUSED, statuses
from tests.ranking.harbour import NAMES, articles
from tests.ranking.test_documents import upload

HEADER = ["set", "concept1", "concept2", "item", "score"]


def edges(site):
    return site.get("map/").context["graph"]["edges"]


def rankings(site, first, second):
    response = site.clients["researcher"].get(site.url("map/pair"), {"first": first, "second": second})
    return response.json()["rankings"]


def ends(edge):
    return edge["source"], edge["target"]


def judge(site, sets):
    upload(site)
    jobs.wait_for(sample_sets(site.study, sets))
    jobs.wait_for(lifecycle.launch(site.study, actor=None))
    jobs.wait_for(simulation.simulate(site.study))


def test_an_edge_uses_gold_then_the_ranker_then_the_heuristic(site):
    judge(site, 12)
    before = edges(site)
    assert sorted(edge["basis"] for edge in before) == ["gold"] * 12 + ["heuristic"] * 9
    gold = study_scaling(site.study).scores
    for edge in (each for each in before if each["basis"] == "gold"):
        [row] = gold[gold["item"] == edge["statement"]].itertuples()
        assert edge["score"] == row.score == gold.loc[gold["set"] == row.set, "score"].max()

    jobs.wait_for(study_rankers.start_training(site.study))
    for _ in range(2):
        site.get("map/")
    run_jobs(site.study)
    after = edges(site)
    assert site.study.jobs.filter(name="score_statements").count() == 1
    assert [each for each in after if each["basis"] == "gold"] == [e for e in before if e["basis"] == "gold"]
    predicted = [each for each in after if each["basis"] == "ranker"]
    assert len(predicted) == 9

    [ranking] = rankings(site, *ends(predicted[0]))
    stored = Statement.objects.filter(set_name=Statement.objects.get(text=predicted[0]["statement"]).set_name)
    frame = pd.DataFrame(
        stored.values_list("set_name", "text", "concept1__name", "concept2__name", "probability"),
        columns=["set", "item", "concept1", "concept2", "probability"],
    )
    scores = from_bytes(bytes(site.study.rankers.get().saved)).score(frame)
    listed = {each["text"]: each["score"] for each in ranking["statements"]}
    assert listed == pytest.approx(dict(zip(frame["item"], scores, strict=True)))
    assert list(listed.values()) == sorted(listed.values(), reverse=True)

    bases = site.get("map/").context["graph"]["bases"]
    assert bases["gold"]["name"] == "Simulated gold" and "simulated" in bases["ranker"]["meaning"]


def test_the_map_follows_the_answers_and_the_concepts(site):
    judge(site, 3)
    assert sum(edge["basis"] == "gold" for edge in edges(site)) == 3
    simulation.discard_simulated(site.study, actor=None)
    run_jobs(site.study)
    assert {edge["basis"] for edge in edges(site)} == {"heuristic"}
    concept = site.study.concepts.get(name="Kestrel")
    site.post(f"concepts/{concept.id}/drop")
    assert {name for edge in edges(site) for name in ends(edge)} == set(NAMES) - {"Kestrel"}
    site.post(f"concepts/{concept.id}/restore")
    assert len(edges(site)) == 21


def test_each_statement_has_its_sentence_and_document(site):
    upload(site)
    texts = articles()
    for edge in edges(site):
        assert edge["statement"] == " ".join([edge["source"], edge["label"], edge["target"]])
        [ranking] = rankings(site, *ends(edge))
        assert [ranking] == rankings(site, edge["target"].upper(), edge["source"])
        assert ranking["statements"][0]["text"] == edge["statement"]
        assert ranking["total"] == len(ranking["statements"]) == edge["statements"]
        for each in ranking["statements"]:
            assert each["sentence"] == ["On Monday, ", each["text"], "."]
            assert "".join(each["sentence"]) in texts[each["document"]]
    assert rankings(site, "Kestrel", "nobody") == rankings(site, "", "") == []


def test_a_file_gives_a_map_whose_direction_and_capitals_come_from_the_text(site):
    rows = [["a", "nato", "the un", "The UN warned NATO", 2], ["a", "nato", "the un", "NATO met the UN", -1]]
    load_rows(site.study, [[*HEADER, "Document"], *([*row, "page 4"] for row in rows)])
    [edge] = edges(site)
    assert (*ends(edge), edge["label"], edge["basis"]) == ("the UN", "NATO", "warned", "file")
    [ranking] = rankings(site, "nato", "the un")
    listed = [(each["score"], each["document"], each["sentence"]) for each in ranking["statements"]]
    assert listed == [(2, "page 4", None), (-1, "page 4", None)]


def test_scores_of_different_kinds_or_sets_are_never_compared(site):
    rows = [
        ["a", "x hit y", -2],
        ["a", "x met y", -3],
        ["a", "x has long known of y", ""],
        ["b", "x saw y", 3],
    ]
    load_rows(site.study, [HEADER, *([name, "x", "y", *rest] for name, *rest in rows)])
    assert [edge["statement"] for edge in edges(site)] == ["x hit y"]
    found = [(each["basis"], each["set"], each["total"]) for each in rankings(site, "x", "y")]
    assert found == [("file", "a", 2), ("file", "b", 1), ("heuristic", "", 1)]
    load_rows(site.study, [HEADER, ["a", "x", "y", "y paid x", 0]])
    assert [edge["statement"] for edge in edges(site)] == ["y paid x"]


def test_text_stays_text_in_the_page_and_in_graphml(site):
    first, second = "</script><b>", "A & 🚢"
    load_rows(site.study, [HEADER, ["a", first, second, f'{first} "met"\x0bwith {second}', 1.5]])
    assert "<b>" not in site.get("map/").text
    graph = nx.read_graphml(BytesIO(site.get("map/graphml").getvalue()))
    [(source, target, edge)] = graph.edges(data=True)
    assert graph.is_directed()
    assert (graph.nodes[source]["label"], graph.nodes[target]["label"]) == (first, second)
    assert (edge["label"], edge["score"], edge["basis"]) == ('"met" with', 1.5, "file score")


def test_only_managers_and_researchers_see_the_map(site):
    assert ">Map</a>" not in site.get("scores/").text
    assert "No statements link two concepts yet" in site.get("map/").text
    load_rows(site.study, [HEADER, ["a", "x", "y", "x met y", 1]])
    assert ">Map</a>" in site.get("scores/", "researcher").text
    for path in ["map/", "map/pair?first=x&second=y", "map/graphml"]:
        assert statuses(site, "get", path) == REFUSED | {"researcher": 200}


def test_every_published_set_is_an_edge_with_its_best_score(site, shared_data):
    load(site.study, path := shared_data("balkans/scored.csv"))
    best = pd.read_csv(path, keep_default_na=False).groupby(["concept1", "concept2"])["score"].max()
    found = {frozenset(map(str.lower, ends(edge))): edge["score"] for edge in edges(site)}
    assert found == {frozenset(pair): score for pair, score in best.items()}


def test_the_demo_map_is_in_one_piece_and_leaves_work_for_a_ranker(db):
    demo.add_demo()
    links = study_map(study := Study.objects.get(name="demo-map")).links
    graph = nx.Graph(map(tuple, links))
    assert nx.is_connected(graph) and len(graph) == len(demo.MAP_CONCEPTS.split(", "))
    assert {link.basis for link in links.values()} == {"gold", "heuristic"}
    jobs.wait_for(study_rankers.start_training(study))
    jobs.wait_for(start_scoring(study, study_map(study).unscored_by))
    assert {link.basis for link in study_map(study).links.values()} == {"gold", "ranker"}


def test_a_large_study_is_scored_by_jobs_for_its_map_and_its_ranker(site, monkeypatch):
    judge(site, 12)
    jobs.wait_for(study_rankers.start_training(site.study))
    small = edges(site)
    run_jobs(site.study)
    ranked = edges(site)
    RankerScore.objects.all().delete()
    monkeypatch.setattr(revisions, "SMALL_STUDY", 0)
    assert "Drawing the map…" in site.get("map/").text
    assert "Comparing the ranker with the scores…" in site.get("scores/ranker/").text
    for job in prepared.jobs_of(site.study.id):
        jobs.wait_for(job)

    def refuse(*arguments):
        raise AssertionError("A request scored the study.")

    with monkeypatch.context() as patch:
        patch.setattr(results, "_cached_results", refuse)
        assert edges(site) == small
        assert rankings(site, *ends(small[0]))[0]["statements"][0]["text"] == small[0]["statement"]
        assert len(nx.read_graphml(BytesIO(site.get("map/graphml").getvalue())).edges) == len(small)
        assert site.get("scores/ranker/").context["outdated"] is False
    run_jobs(site.study)
    assert "The study has changed" in site.get("map/").text
    assert not site.study.jobs.filter(ended_at=None).exists(), "the earlier map asks for no second scoring"
    assert "map/graphml?shown" in site.get("map/").text
    for path, shown in [("map/graphml?shown", small), ("map/graphml", ranked)]:
        saved = nx.read_graphml(BytesIO(site.get(path).getvalue())).edges(data="score")
        assert sorted(score for *_, score in saved) == sorted(edge["score"] for edge in shown)
    assert edges(site) == ranked != small


def test_the_legend_warns_of_a_ranker_that_is_near_chance(site):
    for interval, warned in [([0.2, 0.6], False), ([-0.1, 0.6], True)]:
        site.study.rankers.create(model="context", saved=b"", report={"interval": interval})
        meaning = site.get("map/").context["graph"]["bases"]["ranker"]["meaning"]
        assert ("not clearly better than chance" in meaning) == warned


def test_an_archived_study_keeps_its_rankers_and_concepts(site):
    judge(site, 12)
    jobs.wait_for(study_rankers.start_training(site.study))
    ranker, concept = site.study.rankers.get(), site.study.concepts.first()
    archiving.archive(site.study, actor=None)
    file = SimpleUploadedFile("ranker.json", bytes(ranker.saved))
    for change in [
        lambda: uploaded_rankers.upload_ranker(site.study, file, actor=None),
        lambda: uploaded_rankers.remove_ranker(site.study, ranker.id, actor=None),
        lambda: study_rankers.start_training(site.study),
        lambda: review.keep_concept(site.study, concept.id, False),
        lambda: review.add_concepts(site.study, [concept.name]),
    ]:
        with pytest.raises(UserError, match="archived"):
            change()
    page = site.get("scores/ranker/").text
    assert "Download the ranker" in page and not re.search("Upload the ranker|>Train<|Remove…", page)
