import pytest

from ranking.corpus.extracting import extract_statements
from ranking.maps.mentions import words_between
from ranking.models import Corpus, Statement
from tasks.errors import UserError
from tasks.setup import applying, copying, file
from tests.helpers import load
from tests.pages.conftest import site as site
from tests.ranking.test_documents import sample, set_names, statements, text_files, upload
from tests.ranking.test_map import edges, ends, rankings

LONG = "Kestrel has signed a long and very expensive contract for seven new ships with Selmont"
TEXT = (
    "Prime Minister Ada Quill spoke. Mrs Quill has accused Northwind. Northwind sued Kestrel. "
    f"Kestrel has accused Northwind. {LONG}. Alderton is quiet."
)
CONCEPTS = ["Ada Quill", "Northwind", "Kestrel", "Selmont", "Alderton | Old Town"]


def small(site):
    upload(site, text_files({"news": TEXT}), CONCEPTS)


def labelled(site):
    return {(*ends(edge), edge["label"]) for edge in edges(site)}


def test_every_pair_is_on_the_map_and_the_least_number_only_picks_sets(site):
    small(site)
    before = labelled(site)
    assert len(before) == 2 and ("Ada Quill", "Northwind", "has accused") in before
    assert rankings(site, "Northwind", "Ada Quill")[0]["total"] == 1
    known = {each["name"]: each["mentions"] for each in site.get("map/").context["graph"]["concepts"]}
    assert len(known) == 5 and known["Alderton"] == 1
    page = site.get("documents/").text
    assert "Nothing yet" in page and "has 2 links" in page and "would add 1 set." in page
    assert "the most is 2." in page and "allow sets of 2 and statements of 200" in page

    page = site.post("documents/settings", least_candidates=2, longest=75).text
    assert "1 set with 2 statements" in page and "would add" not in page and "too little to train" in page
    assert "the most is" not in page
    sample(site, 5)
    assert set_names(site.study) == {"Kestrel / Northwind"}
    upload(site, text_files({"later": "Northwind has accused Kestrel."}), concepts=None)
    assert "1 set with 2 statements" in site.get("documents/").text
    before = labelled(site)
    assert site.post("documents/settings", least_candidates=9, longest=75).context["sets"] == 1
    assert labelled(site) == before and site.study.jobs.filter(name="extract_statements").count() == 2


def test_another_length_extracts_again_and_a_stale_page_does_not_undo_it(site):
    small(site)
    drawn = site.get("documents/").context["settings"].as_drawn().split('"')[-2]
    site.post("documents/settings", least_candidates=3, longest=len(LONG) - 1)
    assert len(edges(site)) == 2
    site.post("documents/settings", least_candidates=3, longest=len(LONG))
    site.post("documents/settings", least_candidates=2, longest=75, as_drawn=drawn)
    assert rankings(site, "Kestrel", "Selmont")[0]["statements"][0]["text"] == LONG
    assert (
        "greater than or equal to 2" in site.post("documents/settings", least_candidates=1, longest=80).text
    )
    assert (Corpus.of(site.study).least_candidates, Corpus.of(site.study).longest) == (2, len(LONG))


def test_found_concepts_keep_their_merged_spellings_when_one_is_added(site):
    text = "The Tories lost. The Conservatives left. The Tories have accused Northwind. Northwind grew."
    upload(site, text_files({"news": text}), concepts=None)
    assert labelled(site) == {("Conservatives", "Northwind", "have accused")}
    site.post("documents/settings", least_candidates=3, longest=90)
    assert site.study.jobs.filter(name="extract_statements").latest("id").arguments["concepts"] is None
    site.post("documents/add-concept", concept="Kestrel")
    assert labelled(site) == {("Conservatives", "Northwind", "have accused")}


def test_the_settings_are_part_of_the_set_up(site):
    site.post("documents/settings", least_candidates=2, longest=120)
    setup = file.parse(file.text_of(site.study))
    assert setup["extraction"] == {"least_candidates": 2, "longest": 120}
    assert Corpus.of(copying.copy(site.study, "Again", actor=None).study).longest == 120
    with pytest.raises(UserError, match=r"extraction\.longest"):
        applying.apply(site.study, setup | {"extraction": {"longest": 5}}, actor=None)


def test_a_study_of_the_first_release_says_how_to_get_the_rest(site):
    small(site)
    site.post("documents/settings", least_candidates=2, longest=75)
    sample(site, 1)
    whole, sampled = labelled(site), statements(site.study, candidate__isnull=False)
    Corpus.objects.all().delete()
    Statement.objects.filter(candidate=None).delete()
    Statement.objects.update(mention1="", mention2="")
    assert len(edges(site)) == 1
    assert all("Extract the rest" in site.get(path).text for path in ["map/", "documents/"])
    assert "Ask a manager to extract again" in site.get("map/", "researcher").text

    site.post("documents/extract")
    assert labelled(site) == whole and "Extract the rest" not in site.get("map/").text
    assert statements(site.study, candidate__isnull=False) == sampled
    assert not Statement.objects.filter(mention1="").exists()
    assert "3 statements" in extract_statements(lambda share: None, site.study.id, CONCEPTS, 100)


def test_an_extracted_file_gives_the_same_labels(site, tmp_path):
    import pandas as pd

    import goldsmith

    texts = pd.DataFrame({"text": [f"The Firm has accused Kestrel. {LONG}."]})
    concepts = ["Northwind | Firm", "Kestrel", "Selmont"]
    goldsmith.extract(texts, concepts=concepts, least_candidates=1).to_csv(tmp_path / "a.csv", index=False)
    load(site.study, tmp_path / "a.csv")
    assert labelled(site) == {("Northwind", "Kestrel", "has accused")}


@pytest.mark.parametrize(
    ("text", "concepts", "mentions", "label"),
    [
        ("Mr Blair was speaking to MPs", ("Tony Blair", "MPs"), ("", ""), "was speaking to"),
        ("Tories wrote to Dr Fox.", ("Conservatives", "Liam Fox"), ("", ""), "wrote to"),
        ("ministers met the parties", ("minister", "party"), ("", ""), "met the"),
        ("Liberal Democrats met the Tory party", ("Lib Dems", "Conservatives"), ("", ""), "met the"),
        ("EU raised taxes", ("European Union", "tax"), ("", ""), "raised"),
        ("Number Ten thanked the Met", ("Tony Blair", "police"), ("Number Ten", "Met"), "thanked the"),
        ("Mr Blair thanked the police", ("Tony Blair", "police"), ("Mr Bliar", "Met"), "thanked the"),
        ("They all met", ("x", "y"), ("", ""), "They all met"),
    ],
)
def test_a_label_is_the_words_between_the_mentions(text, concepts, mentions, label):
    assert words_between(text, concepts, mentions) == label
