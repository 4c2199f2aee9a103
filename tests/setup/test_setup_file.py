import io
import tomllib

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from exports.export import export_study
from tasks import jobs
from tasks.entry import consent, questions
from tasks.errors import UserError
from tasks.models import Question, Study, Terms
from tasks.quality import rules
from tasks.seams import Example
from tasks.setup import applying, file
from tasks.studies import simulation
from tests.api.helpers import manager_of
from tests.helpers import best_worst_study
from tests.narrative.helpers import narrative_study

pytestmark = pytest.mark.django_db
AWKWARD = 'Say "hi" \'\'\' """" C:\\new\\e \\\r\n\r\n  🙂\ttab \x1b\x7f\u2028 # [x]\r\nends with \\"'


def with_entry(study):
    consent.set_terms(study, AWKWARD, 'Rude "words" \\ \x1b')
    rules.set_rules(study, check_mark=70, fewest_checks=3, pause_for=["speed"])
    study.stages.update(lease_minutes=45)
    return study


def words(**options):
    study = with_entry(best_worst_study(**options))
    study.study_type.configure(study, {"instructions": AWKWARD, "best_label": "Most 🙂"})
    stage = study.stages.get()
    for items in ("a\nb\nc", 'NA\n"x"\n\\'):
        source, key = {"items": items, "context": ""}, {"best": 0, "worst": 2}
        questions.save(stage, Example(source, key, AWKWARD))
        questions.save(stage, Example(source, key, ""), check=True)
    questions.set_rules(stage, tested=True, pass_mark=50, tries=3)
    questions.set_check_rate(stage, 10)
    return study


def stories():
    study = with_entry(narrative_study(write_answers=4, own_work=True, align_mode="held"))
    for stage in study.stages.all():
        questions.set_rules(stage, tested=True, pass_mark=60, tries=1)
    return study


def apply(study, text):
    return applying.apply(study, file.parse(text), actor=None)


@pytest.mark.parametrize("make", [words, stories, lambda: narrative_study(writers=3, launch=False)])
def test_a_study_made_from_a_file_has_that_file_and_applying_it_changes_nothing(make):
    study = make()
    text = file.text_of(study)
    saved_on_windows = io.BytesIO(text.replace("\n", "\r\n").encode("utf-8-sig"))
    twin, warnings = applying.create_from(file.read(saved_on_windows), "Twin", actor=None)
    assert (file.text_of(twin), warnings) == (text, [])
    rows = list(Question.objects.values()), list(Terms.objects.values()), study.jobs.count()
    assert apply(study, text) == ([], [])
    assert rows == (list(Question.objects.values()), list(Terms.objects.values()), study.jobs.count())


def test_text_survives_but_for_its_line_ends():
    assert tomllib.loads(file.text_of(words()))["terms"]["consent"] == AWKWARD.replace("\r", "") + "\n"


@pytest.mark.parametrize(
    ("old", "new", "key"),
    [
        (
            "best_label =",
            "best_lable =",
            "settings.best_lable: there is no such key. Did you mean best_label",
        ),
        ("answers_wanted = 3", "answers_wanted = 0", "settings.answers_wanted: "),
        ("tries = 3", "tries = 99", "stages.judge.tries: "),
        ("tested = true", 'tested = "no"', "stages.judge.tested: "),
        ("check_rate = 10", "check_rate = 90", "stages.judge.check_rate: "),
        ("lease_minutes = 45", "lease_minutes = 2026-01-01", "stages.judge.lease_minutes: "),
        ("worst = 2", "worst = 7", "stages.judge.test.1.key: "),
        ('["speed"]', '["sped"]', "quality.pause_for: "),
        ('"best-worst"', '"narrative"', "type: "),
        ("format_version = 1", "format_version = 2", "This setup is in format version 2"),
        ("[terms]", "[terms", "The set-up file is not valid TOML"),
    ],
)
def test_a_wrong_file_is_refused_by_key_and_changes_nothing(old, new, key):
    study = words(launch=False)
    text = file.text_of(study)
    with pytest.raises(UserError) as refused:
        apply(study, text.replace("Most 🙂", "Top").replace(old, new))
    assert str(refused.value).startswith(key)
    assert file.text_of(Study.objects.get()) == text


def test_only_the_edited_question_is_retired():
    study = words()
    edited = file.text_of(study).replace("worst = 2", "worst = 1", 1)
    assert apply(study, edited).changed == ["stages.judge.test"]
    assert (file.text_of(study), Question.objects.filter(retired=True).count()) == (edited, 1)


def test_a_missing_size_is_left_for_launch_and_other_missing_keys_stay():
    study = words(launch=False, tuple_count=30)
    text = 'format = "goldsmith-setup"\nformat_version = 1\ntype = "best-worst"\n'
    assert apply(study, text).changed == ["settings.tuple_count"]
    assert Study.objects.get().stages.get().design.tuple_count is None


def test_the_export_has_the_file_but_never_overwrites_another(tmp_path):
    study = best_worst_study(6)
    jobs.wait_for(simulation.simulate(study))
    path = tmp_path / "setup.toml"
    assert path in export_study(study, tmp_path)
    assert path.read_text() == file.text_of(study)
    path.write_text("mine = 1")
    assert path not in export_study(study, tmp_path)
    assert path.read_text() == "mine = 1"


def test_the_pages_and_the_api_take_the_file(client):
    study, other = words(), best_worst_study(name="other", launch=False)
    client.force_login(study.members.get().person)
    raw = client.get("/studies/words/settings/setup.toml").content
    client.post("/new/", {"title": "Twin", "type": "narrative", "file": SimpleUploadedFile("s.toml", raw)})
    assert manager_of(Study.objects.get(name="twin"))("GET", "setup/") == {"toml": raw.decode()}
    assert "terms.consent" in manager_of(other)("PUT", "setup/", {"toml": raw.decode()})["changed"]
    edited = SimpleUploadedFile("s.toml", raw.replace(b"tries = 3", b"tries = 4"))
    page = client.post("/studies/other/settings/change/apply", {"file": edited}, follow=True)
    assert "Changed stages.judge.tries." in page.text


@pytest.mark.django_db(transaction=True)
def test_the_commands(settings, tmp_path):
    settings.GOLDSMITH_HOME, path = tmp_path, tmp_path / "pilot.toml"
    for command in (
        ["create", "pilot", "--type", "best-worst", "--set", "answers_wanted=5"],
        ["setup", "pilot", "--out", path],
        ["create", "real", "--from", path],
        ["copy", "real", "again"],
        ["configure", "again", "--from", path],
        ["rename", "again", "Once more"],
        ["archive", "pilot"],
    ):
        call_command(*command)
    call_command("setup", "again", stdout=(printed := io.StringIO()))
    assert printed.getvalue() == path.read_text()
    with pytest.raises(UserError, match="Nothing was deleted"):
        call_command("delete", "pilot")
    call_command("delete", "pilot", "--confirm")
    with pytest.raises(UserError, match=r"The studies are: again, real\."):
        call_command("status", "pilot")
