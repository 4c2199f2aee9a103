"""The reading options reach the reader from the page and from commands."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from tasks.errors import UserError
from tests.api.helpers import Script
from tests.helpers import load, run_jobs
from tests.narrative.corpora import empty_study
from tests.pages.conftest import site as site

STRAY = 'text\tid\n"Not me.\ta\nA nail of 2"\tb\n'


def upload(site, content, name="a.csv"):
    page = site.post("upload/", file=SimpleUploadedFile(name, content.encode()))
    return page, page.request["PATH_INFO"]


def contents(site):
    return site.study.study_type.contents(site.study)


def test_the_page_takes_a_file_with_no_header(site):
    page, path = upload(site, "Come in\nSit down\nGo home\n")
    assert "2 items" in page.text and 'name="no_header"' in page.text
    site.post(f"{path}?no_header=on")
    assert contents(site).startswith("3 ")


@pytest.mark.parametrize(
    ("content", "query"),
    [
        ("q,word,mark\n1,fig,best\n1,yam,worst\n", "column-tuple=q&column-item=word&column-pick=mark"),
        (
            "left,right,most,least\nfig,yam,fig,yam\n",
            "column-item1=left&column-item2=right&column-best=most&column-worst=least",
        ),
    ],
)
def test_the_page_shows_unknown_columns_and_is_told_that_they_are_judgments(site, content, query):
    page, path = upload(site, content)
    assert "Add to the study" not in page.text and ">yam</td>" in page.text
    for choice in query.split("&"):
        assert f'<select name="{choice.partition("=")[0]}"' in page.text
    assert "1 judgment of 2 items" in site.get(f"{path}?{query}").text


def test_only_a_command_is_told_of_flags(site, tmp_path):
    (path := tmp_path / "a.csv").write_text(judged := "Item1,Item2,BestItem,WorstItem\nfig,yam,nut,yam\n")
    with pytest.raises(UserError, match=r"or leave out invalid answers \(--skip-invalid\)\.$"):
        load(site.study, path)
    assert "or leave out invalid answers.</p>" in upload(site, judged)[0].text
    assert "say that there is no header. If" in upload(site, "Come in\nSit down\n")[0].text
    page = site.post("upload/documents/new/", documents=SimpleUploadedFile("a.csv", b"a,b\n1,2\n"))
    assert "or say which it is." in page.text

    api = Script(site.members["manager"].person, site.study)
    assert "or leave out invalid answers." in api.load(SimpleUploadedFile("a.csv", judged.encode())).text
    said = api.load(SimpleUploadedFile("a.csv", b"Come in (--now)\nSit down\n")).json()["warnings"][0]
    assert '"Come in (--now)"' in said and "there is no header. If" in said


def test_the_page_reads_stories_with_quotes_as_text(db, client, settings, tmp_path):
    settings.GOLDSMITH_HOME, study = tmp_path, empty_study()
    client.force_login(study.members.get().person)
    file = SimpleUploadedFile("a.txt", STRAY.encode())
    page = client.post(f"/studies/{study.name}/upload/", {"file": file}, follow=True)
    assert 'name="quotes"' in page.text and "lines 2 to 3" in page.text
    client.post(page.request["PATH_INFO"] + "?quotes=none")
    run_jobs(study)
    assert dict(study.narratives.values_list("key", "text")) == {"a": '"Not me.', "b": 'A nail of 2"'}


def test_a_command_takes_both_options(transactional_db, tmp_path):
    study = empty_study()
    (path := tmp_path / "a.csv").write_text('"Not me.\nA nail of 2"\n')
    call_command("load", study.name, path, "--no-header", "--quotes", "none")
    assert set(study.narratives.values_list("text", flat=True)) == {'"Not me.', 'A nail of 2"'}


def test_the_api_takes_both_options(db, settings, tmp_path):
    settings.GOLDSMITH_HOME, study = tmp_path, empty_study()
    file = SimpleUploadedFile("a.csv", b'"Not me.\nA nail of 2"\n')
    Script(study.members.get().person, study).load(file, quotes="none", no_header=True)
    run_jobs(study)
    assert set(study.narratives.values_list("text", flat=True)) == {'"Not me.', 'A nail of 2"'}
