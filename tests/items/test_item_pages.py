import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tasks.forms.items import fingerprint
from tasks.items import changes
from tasks.models import Comment, Role
from tests.helpers import answer_task, best_worst_study, member, run_jobs
from tests.items.helpers import client_of, item, report, word_study
from tests.narrative.helpers import load_records, narrative_study

ITEMS = "/studies/words/items/"


@pytest.fixture
def study(db, settings, tmp_path):
    settings.GOLDSMITH_HOME = tmp_path
    return word_study()


@pytest.fixture
def manager(study):
    return client_of(study.members.first())


def listed(client, **query):
    return [each.text for each, _ in client.get(ITEMS, query).context["rows"]]


def test_a_draft_is_listed_searched_and_filtered(db):
    study = best_worst_study(["Ärger", "<b>x</b>", *(f"word {n}" for n in range(50))], launch=False)
    client = client_of(study.members.first())
    changes.withdraw(study, [item(study, "word 7")], actor=None)
    assert listed(client, page=2) == listed(client, page=99) == ["word 48", "word 49"]
    assert listed(client, search=" äRGER ") == ["Ärger"]
    assert listed(client, show="withdrawn") == ["word 7"]
    assert listed(client, show="in-use", search="7") == [f"word {n}7" for n in (1, 2, 3, 4)]
    assert "No item matches" in client.get(ITEMS, {"search": "%"}).text
    assert "<b>x" not in client.get(ITEMS).text


def test_a_stale_correction_keeps_both_texts_until_it_is_confirmed(study, manager):
    typo = item(study, "w0")
    url = f"{ITEMS}{typo.number}/correction/"
    changes.correct(study, typo, "relieve", actor=None)
    page = manager.post(url, {"text": "receive", "seen": fingerprint("recieve")})
    assert "relieve" in page.text and "receive</textarea>" in page.text
    assert item(study, "w0").text == "relieve"
    again = {"text": "receive", "seen": page.context["form"]["seen"].value()}
    assert "The text is corrected" in manager.post(url, again, follow=True).text
    assert manager.post(url, again).status_code == 302
    assert list(study.item_changes.values_list("after", flat=True)) == ["relieve", "receive"]


def test_a_browsers_line_breaks_are_no_correction(study, manager):
    url, seen = f"{ITEMS}{item(study, 'w5').number}/correction/", fingerprint("two\nlines")
    assert (
        "nothing was changed" in manager.post(url, {"text": "two\r\nlines", "seen": seen}, follow=True).text
    )
    assert "already has the text" in manager.post(url, {"text": "calm", "seen": seen}).text
    manager.post(url, {"text": " Two\r\nlines", "seen": seen})
    assert item(study, "w5").text == " Two\nlines"


def test_a_withdrawal_is_shown_first_and_returns_to_the_same_search(study, manager):
    chosen = "&".join(f"item={item(study, name).number}" for name in ("w0", "w1"))
    url = f"{ITEMS}withdrawal/?{chosen}&from=list&search=w"
    assert manager.get(url).context["touched"].tasks > 0
    assert listed(manager, show="withdrawn") == []
    page = manager.post(url, follow=True)
    assert "Withdrew 2 items." in page.text and page.redirect_chain == [(f"{ITEMS}?search=w", 302)]
    assert "2 items were withdrawn already." in manager.post(url, follow=True).text
    assert "Restored 2 items." in manager.post(url + "&undo=1", follow=True).text


def test_another_studys_item_is_not_found(study, manager):
    other = item(best_worst_study(name="other", launch=False), "word 1").number
    for number in (other, 10**30):
        for path in (f"{number}/", f"{number}/correction/", f"withdrawal/?item={number}"):
            assert manager.get(ITEMS + path).status_code == 404


def test_a_researcher_sees_pseudonyms_and_no_buttons(study):
    reported, boss = report(study, "Mina"), member(study, "Bosse", Role.MANAGER)
    answer_task(member(study, "Mina"))
    changes.correct(study, reported, "better", actor=boss.person)
    assert study.item_changes.get().answers == 1
    reader = client_of(member(study, "reader", Role.RESEARCHER))
    for url in (f"{ITEMS}{reported.number}/", "/studies/words/comments/?show=resolved"):
        page = reader.get(url).text
        assert "annotator-2" in page and "A typo." in page
        assert not [
            word for word in ("Mina", "Bosse", "/correction/", "/withdrawal/", "/delete") if word in page
        ]
        assert "Mina" in client_of(boss).get(url).text


def test_a_comment_is_dealt_with_opened_again_and_deleted(study, manager):
    report(study)
    url = f"/studies/words/comments/{Comment.objects.get().id}/"
    for action, is_open in [("resolve", False), ("resolve", False), ("reopen", True)]:
        manager.post(url + action)
        assert ("A typo." in manager.get("/studies/words/comments/").text) == is_open
    manager.post(url + "delete")
    assert not Comment.objects.exists()
    assert "no longer there" in manager.post(url + "delete", follow=True).text


def test_an_upload_shows_its_corrections_and_records_who_made_them(study, manager):
    file = SimpleUploadedFile("fixed.csv", b"id,item\nw0,receive\nw6,calm\n")
    page = manager.post("/studies/words/upload/", {"file": file, "update": "on"}, follow=True)
    assert "It corrects 1 item" in page.text and "<del>recieve</del><ins>receive</ins>" in page.text
    assert item(study, "w0").text == "recieve"
    manager.post(page.redirect_chain[-1][0])
    run_jobs(study)
    assert item(study, "w0").text == "receive"
    assert study.item_changes.get().actor == study.members.first()


def test_a_narrative_has_the_same_pages(db):
    study = narrative_study()
    client, base = client_of(study.members.first()), f"/studies/{study.name}/items/"
    story = client.get(base).context["rows"][0][0]
    url = f"{base}{story.number}/correction/"
    assert "Save the correction" in client.get(url).text
    page = client.post(url, {"text": story.text + " The end.", "seen": fingerprint(story.text)}, follow=True)
    assert "The end.</ins>" in page.text
    assert "Withdrew" in client.post(f"{base}withdrawal/?item={story.number}", follow=True).text


def test_a_narrative_with_no_id_is_called_by_its_first_words(db):
    study = narrative_study(0, launch=False)
    load_records(study, [{"text": "We left\nat dawn."}])
    story, client = item(study, "We left\nat dawn."), client_of(study.members.first())
    base = f"/studies/{study.name}/items/"
    page = client.get(f"{base}{story.number}/").text
    assert "<title>We left at dawn." in page and f"Its id in files: <code>{story.id}</code>" in page
    for route, *number in [
        ("narrative", story.number),
        ("narrative-sentences", story.number),
        ("narrative-results",),
    ]:
        page = client.get(reverse(route, args=[study.name, *number])).text
        assert story.id not in page and "We left at dawn." in page
    page = client.post(f"{base}withdrawal/?item={story.number}", follow=True)
    assert "Withdrew “We left at dawn.”" in page.text
