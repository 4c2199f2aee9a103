"""Asking a model, against the loopback stand-in, in a study type that knows only whether words are edible."""

import json
from email.utils import formatdate
from io import StringIO
from time import time
from unittest.mock import patch

import pytest
from django.core import serializers
from django.core.management import call_command
from django.utils import timezone

from goldsmith.logs import WithoutSecrets
from tasks import jobs, registry
from tasks.errors import UserError
from tasks.language_models import asking, calling, client, editing, plans, runs, summaries
from tasks.language_models.endpoints import endpoint
from tasks.language_models.loading import ModelLoad
from tasks.language_models.replies import json_object
from tasks.models import Answer, Job, LanguageModel, Member, ModelReply, ModelRun
from tasks.seams import Question
from tasks.setup import archiving, deleting
from tasks.studies import lifecycle, revisions
from tests.helpers import at_once, load_rows, write_csv
from tests.seams.edible import EdibleStudy
from tests.standins import language_model as standin
from tests.standins.language_model import KEY, Talker, completion, fail, respond, throttle

YES = '{"edible": true}'
WORDS = ["pear", "plum", "brick", "fig"]


class EdibleWork:
    noun = "word"

    def __init__(self, kind):
        self.kind, self.values = kind, {}

    def obstacle(self, study):
        return ""

    def default_prompt(self, study):
        return "Say what is edible."

    def units(self, study):
        return list(self.kind.words)

    def question(self, study, model, unit):
        if unit not in self.kind.words:
            raise UserError("It is withdrawn.")
        return Question(unit, {"word": unit})

    def read(self, question, text):
        return self.kind.validate(question.shown, json_object(text))

    def store(self, reply, question, value):
        self.values[reply.unit] = value["edible"]


class Killed(BaseException):
    pass


@pytest.fixture
def study(db):
    edible = EdibleStudy()
    edible.model_work = EdibleWork(edible.kind)
    with patch.dict(registry.task_kinds), patch.dict(registry.study_types):
        registry.add_study_type(edible)
        call_command("create", "food", "--type", "edible", stdout=StringIO())
        load_rows(study := lifecycle.find_study("food"), [["word"], *([word] for word in WORDS)])
        yield study


@pytest.fixture
def talker(monkeypatch):
    monkeypatch.setattr(calling, "FIRST_WAIT", 0.001)
    with Talker(lambda message: YES) as talker:
        for name, value in talker.environment.items():
            monkeypatch.setenv(name, value)
        yield talker


@pytest.fixture
def model(study):
    return editing.add(study, "tiny")


def ask(*options, name="tiny", err=None):
    out = StringIO()
    call_command("ask", "food", "--model", name, "--json", *options, stdout=out, stderr=err or StringIO())
    return json.loads(out.getvalue())


def asked(talker):
    return [call.message.split()[-1] for call in talker.calls]


def work_on(job):
    """As a server does once the job is due."""
    Job.objects.filter(id=job.id).exclude(due_at=None).update(due_at=timezone.now())
    jobs.run_if_due(job.id)
    job.refresh_from_db()
    return job


def after_reply(number, act):
    """Do something once the endpoint has had its call, and before the reply is stored."""
    complete, count = client.Client.complete, iter(range(1, 100))

    def interrupted(self, *arguments):
        reply = complete(self, *arguments)
        if next(count) == number:
            act()
        return reply

    return patch.object(client.Client, "complete", interrupted)


def raising(error):
    def act():
        raise error

    return act


def test_each_task_is_one_call_and_is_never_asked_again(study, talker):
    talker.script += [YES, "Plums are nice.", '{"edible": "perhaps"}', '```json\n{"edible": false}\n```']
    members = Member.objects.count()
    done = ask(err=(err := StringIO()))
    assert f"4 calls to {talker.url}/chat/completions, with the key" in err.getvalue()
    assert (done["valid"], done["invalid"], done["calls"], done["running"]) == (2, 2, 4, False)
    assert {each["example"] for each in done["problems"]} == {"Plums are nice.", '{"edible": "perhaps"}'}
    assert study.study_type.model_work.values == {"pear": True, "fig": False}
    assert talker.calls[0].authorization == f"Bearer {KEY}"
    assert talker.calls[0].body == {
        "model": "tiny",
        "messages": [{"role": "user", "content": "Say what is edible.\n\npear"}],
        "stream": False,
        "temperature": 0,
    }
    assert "nothing to ask" in ask()["result"] and asked(talker) == WORDS
    assert Member.objects.count() == members and not Answer.objects.exists()

    ask("--discard", "invalid")
    assert ask()["valid"] == 4 and asked(talker)[4:] == ["plum", "brick"]


def test_the_cap_counts_retries(study, talker):
    talker.script += [throttle(), fail(503), YES, standin.hang_up]
    done = ask("--limit", "4")
    assert asked(talker) == ["pear", "pear", "pear", "plum"]
    assert done["valid"] == 1 and "The limit was reached. Left to ask: 3 words." in done["result"]


@pytest.mark.parametrize("step", [standin.hang, standin.trickle, respond(200, b"<html>Sign in</html>")])
def test_what_is_no_reply_is_tried_again(study, talker, monkeypatch, step):
    monkeypatch.setattr(client, "SECONDS_TO_REPLY", 0.3)
    talker.script.append(step)
    assert ask()["valid"] == 4 and asked(talker)[:2] == ["pear", "pear"]


@pytest.mark.parametrize(
    ("step", "problem"),
    [
        (respond(200, completion(None)), "empty"),
        (respond(200, completion('{"edi', "length")), "cut off"),
        ("x" * client.MOST_BYTES, "longer than"),
        ("\0\ud83d", "not one JSON object"),
    ],
    ids=["no content", "cut off", "too long", "unstorable"],
)
def test_an_odd_reply_is_kept_as_invalid(study, talker, step, problem):
    talker.script.append(step)
    done = ask("--limit", "1")
    assert problem in done["problems"][0]["problem"] and calling.NONE_VALID in done["result"]


@pytest.mark.parametrize(
    ("step", "said"),
    [
        (fail(401, f"Wrong key {KEY[:12]}***"), "Check GOLDSMITH_MODEL_KEY"),
        (fail(404, "No such model"), "No such model. Check the address and the name 'tiny'"),
        (respond(307, {}, {"Location": "/v1/chat/completions?moved"}), "redirects"),
        (respond(429, {"error": {"code": "insufficient_quota"}}), "out of credit"),
        (throttle(86_400), "wait of 24 hours"),
    ],
)
def test_what_no_retry_mends_stops_at_once(study, talker, step, said):
    talker.script.append(step)
    with pytest.raises(UserError, match=said) as error:
        ask()
    assert len(talker.calls) == 1 and KEY[:12] not in str(error.value) and not ModelReply.objects.exists()


def test_a_server_that_is_down_is_named(study):
    with Talker() as gone:
        pass
    with pytest.raises(UserError, match="cannot be reached"):
        ask("--url", gone.url)


def test_a_task_that_is_declined_or_always_fails_holds_up_no_other(study, talker):
    steps = {"pear": fail(400, "Too long"), "brick": fail(500)}
    talker.answer = lambda message: steps.get(message.split()[-1], YES)
    with pytest.raises(UserError, match="6 calls in a row brought no reply"):
        ask()
    assert asked(talker) == ["pear", "plum", *["brick"] * 6]
    assert ask("--limit", "2")["valid"] == 2 and asked(talker)[8:] == ["fig", "pear"]


def test_an_endpoint_that_declines_everything_is_left_alone(study, talker):
    talker.answer = lambda message: fail(400, "Unsupported value: temperature")
    with pytest.raises(UserError, match="Unsupported value: temperature"):
        ask()
    assert len(talker.calls) == 3
    talker.answer = lambda message: YES
    assert ask("--temperature", "none")["valid"] == 4 and "temperature" not in talker.calls[-1].body


@pytest.mark.parametrize("as_date", [False, True])
def test_a_throttled_job_waits_as_told_and_holds_no_worker(model, talker, as_date):
    talker.script.append(throttle(formatdate(time() + 600, usegmt=True) if as_date else 600))
    job = work_on(asking.start(model).job)
    assert job.state == "waiting" and 500 < (job.due_at - timezone.now()).total_seconds() <= 600
    assert "limits the rate" in summaries.status(model)["note"]
    assert asking.stop(model) and work_on(job).state == "done" and len(talker.calls) == 1


def test_a_killed_job_resumes_within_its_cap(model, talker):
    job = asking.start(model, 3).job
    with after_reply(2, raising(Killed)), pytest.raises(Killed):
        work_on(job)
    assert work_on(job).state == "done"
    assert asked(talker) == ["pear", "plum", "plum"] and model.replies.count() == 2


def test_a_job_goes_in_rounds_and_asks_no_more_than_was_agreed(study, model, talker, monkeypatch):
    monkeypatch.setattr(calling, "SECONDS_IN_A_ROUND", 0)
    job = work_on(asking.start(model).job)
    assert job.state == "waiting" and len(talker.calls) == 1
    load_rows(study, [["word"], ["moss"]])
    assert "Left to ask: 1 word." in jobs.wait_for(job) and asked(talker) == WORDS


def test_a_server_does_not_follow_the_address_of_a_killed_command(model, talker):
    with Talker(lambda message: YES) as other:
        with after_reply(2, raising(Killed)), pytest.raises(Killed):
            ask("--url", other.url)
        assert "repeat the command" in work_on(Job.objects.get(name="ask_model")).message
        assert len(other.calls) == 2
        assert ask("--url", other.url)["valid"] == 4
    assert not talker.calls and {call.authorization for call in other.calls} == {None}
    assert not Job.objects.filter(state="failed").exists()


def test_the_key_goes_to_url_if_it_belongs_nowhere_else(study, talker, monkeypatch):
    monkeypatch.delenv("GOLDSMITH_MODEL_URL")
    with pytest.raises(UserError, match="Set GOLDSMITH_MODEL_URL"):
        ask()
    assert not LanguageModel.objects.exists()
    ask("--url", talker.url, "--limit", "1")
    assert talker.calls[0].authorization == f"Bearer {KEY}"


def test_an_address_that_would_show_the_key_is_refused(talker):
    with pytest.raises(UserError, match="holds the key"):
        endpoint(f"{talker.url}/{KEY}")


def test_a_narrative_study_takes_no_model_for_a_person(db, tmp_path):
    call_command("create", "tales", "--type", "narrative", stdout=StringIO())
    rows = [["text", "abstract", "annotator"], ["It rained. We left.", "Rain.", "Model: tiny"]]
    path = str(write_csv(tmp_path / "tales.csv", rows))
    with pytest.raises(UserError, match="would count as people's"):
        call_command("load", "tales", path)
    with pytest.raises(UserError, match="takes no answers from a language model"):
        call_command("load", "tales", path, "--model", "tiny")
    assert Member.objects.count() == 1


def test_control_c_leaves_nothing_for_a_server_to_go_on_with(model, talker):
    with after_reply(2, raising(KeyboardInterrupt)), pytest.raises(KeyboardInterrupt):
        ask()
    assert work_on(Job.objects.get(name="ask_model")).ended and len(talker.calls) == 2


@pytest.mark.parametrize(
    ("act", "replies"),
    [
        (asking.stop, 1),
        (editing.remove, 0),
        (lambda model: archiving.archive(model.study, actor=None), 1),
        (lambda model: deleting.delete(model.study, "food"), 1),
        (lambda model: runs.halt_restored(), 1),
    ],
)
def test_no_call_follows_a_stop(model, talker, act, replies):
    job = asking.start(model).job
    with after_reply(1, lambda: act(model)):
        assert work_on(job).state == "done"
    assert len(talker.calls) == 1 and ModelReply.objects.count() == replies


def test_a_deleted_study_takes_its_models_and_a_withdrawn_item_is_not_asked(study, talker):
    with after_reply(1, lambda: study.study_type.kind.words.remove("plum")):
        assert ask()["valid"] == 3
    jobs.wait_for(deleting.delete(study, "food"))
    assert not LanguageModel.objects.exists() and not ModelRun.objects.exists()


def test_secrets_are_stored_and_logged_nowhere(study, talker, caplog):
    caplog.set_level("INFO")
    caplog.handler.setFormatter(WithoutSecrets())
    url = talker.url.replace("//", "//ana:pass-word-1@") + "?key=in-the-query"
    echo = f"{KEY} pass-word-1 in-the-query"
    talker.script += [echo, json.dumps({"edible": echo}), fail(400, echo), fail(404, echo)]
    with pytest.raises(UserError) as error:
        ask("--url", url, err=(err := StringIO()))
    rows = [*ModelReply.objects.all(), *ModelRun.objects.all(), *Job.objects.all(), *study.audit_log.all()]
    seen = serializers.serialize("json", rows) + str(error.value) + err.getvalue() + caplog.text
    assert talker.calls[0].path.endswith("?key=in-the-query") and "[hidden]" in seen
    assert not [secret for secret in echo.split() if secret in seen]


def test_each_reply_keeps_the_prompt_that_it_answered(study, talker, tmp_path):
    assert ask("--preview")["message"] == "Say what is edible.\n\npear" and not LanguageModel.objects.exists()
    ask("--limit", "1")
    (tmp_path / "prompt.txt").write_text("\ufeffBe {brief}.\r\n", encoding="utf-8")
    shown = ask("--prompt", str(tmp_path / "prompt.txt"), "--preview")
    assert shown["calls"] == 3 and "1 reply came under another prompt" in shown["cautions"][0]
    assert ask("--limit", "1")["wordings"] == 2
    prompts = dict(ModelReply.objects.values_list("unit", "run__prompt"))
    assert prompts == {"pear": "Say what is edible.", "plum": "Be {brief}."}

    ask("--rename", "brief")
    ask("--default-prompt", "--limit", "1", name="brief")
    assert talker.calls[-1].body["model"] == "tiny" and talker.calls[-1].message.startswith("Say what")
    assert "its 3 replies" in ask("--remove", name="brief")["result"] and not ModelReply.objects.exists()


@pytest.mark.parametrize(
    "options", ["--limit 0", "--temperature nan", "--temperature hot", "--max-tokens 0", "--prompt absent"]
)
def test_bad_options_change_nothing(study, talker, options):
    with pytest.raises(UserError):
        ask(*options.split())
    assert not talker.calls and not LanguageModel.objects.exists()


def test_the_prompt_stays_while_a_model_is_asked(model, talker):
    asking.start(model)
    with pytest.raises(UserError, match="Stop that first"):
        editing.configure(model, prompt="Another")


@pytest.mark.postgres
@pytest.mark.django_db(transaction=True)
def test_two_tabs_make_one_job(model, talker):
    at_once(lambda limit: asking.start(LanguageModel.objects.get(), limit), [2, 3])
    assert ModelRun.objects.count() == Job.objects.filter(name="ask_model").count() == 1


def test_loaded_answers_are_added_once_and_never_mix_with_asked_ones(study, model, talker):
    before = revisions.of_results(study)
    assert list(ModelLoad(study, "model: big").add(["pear", "plum", "pear"])) == ["pear", "plum"]
    assert ModelLoad(study, "big").add(["plum"]) == {} and ModelRun.objects.count() == 1
    assert revisions.of_results(study) != before
    assert "loaded from a file" in plans.plan(editing.find(study, "big")).obstacle
    with pytest.raises(UserError, match="another name"):
        ModelLoad(study, "tiny")
