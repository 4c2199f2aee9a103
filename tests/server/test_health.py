import logging
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from goldsmith.logs import WithoutSecrets
from tasks import people
from tasks.models import Job
from tests.helpers import best_worst_study, member


def client_of(person):
    client = Client()
    client.force_login(person)
    return client


def test_a_server_is_not_ready_while_jobs_are_neglected(db, client):
    job = Job.objects.create(name="any", title="Any", due_at=timezone.now() - timedelta(seconds=60))
    assert client.get("/readyz").status_code == 200
    job.due_at -= timedelta(minutes=9)
    job.save()
    reply = client.get("/readyz")
    assert (reply.status_code, reply.json()["jobs"], reply.json()["database"]) == (503, False, True)
    assert 600 <= reply.json()["longest_wait_seconds"] < 660
    assert "waited for 10 minutes" in client_of(people.owner()).get("/jobs/").text
    assert client.get("/healthz").status_code == 200


def test_only_the_owner_sees_and_retries_every_failed_job(db, client):
    study = best_worst_study(launch=False)
    failed = {"state": "failed", "due_at": None, "ended_at": timezone.now(), "message": "<b>The cause"}
    job = Job.objects.create(name="any", title="Tending", attempts=6, **failed)
    manager, owner = client_of(member(study, "other", "manager").person), client_of(people.owner())
    retry = f"/jobs/{job.id}/retry"
    assert [each.get("/jobs/").status_code for each in (client, manager)] == [302, 403]
    assert [each.post(retry).status_code for each in (client, manager)] == [302, 403]
    assert owner.get(retry).status_code == 405
    assert "&lt;b&gt;The cause" in owner.get("/jobs/").text
    assert "No job has failed" in owner.post(retry, follow=True).text
    job.refresh_from_db()
    assert (job.state, job.attempts) == ("waiting", 0)


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("Internal Server Error: /visit/WzEs:s3cret-word/answer", "/visit/[hidden]/answer"),
        (
            '"GET /enter/s3cret-word/?PROLIFIC_PID=s3cret HTTP/1.1" 302',
            '/enter/[hidden]/?[hidden] HTTP/1.1" 302',
        ),
        ("Not Found: /join/s3cret-word", "/join/[hidden]"),
        ("GET /sign-in/1/s3cret-word/", "/sign-in/1/[hidden]/"),
        ("GET /sign-in/?next=%2Fjoin%2Fs3cret", "/sign-in/?[hidden]"),
        ("Cannot connect to redis://:s3cret@redis:6379/0", "redis://:[hidden]@redis:6379/0"),
        ("duplicate key\nDETAIL:  Key (token)=(s3cret) already exists.", "duplicate key"),
        ("Illegal header value b'Token s3cret-of-prolific'", "Token [hidden]"),
    ],
)
def test_no_secret_reaches_the_log_in_a_message_or_a_traceback(monkeypatch, line, kept):
    monkeypatch.setenv("PROLIFIC_TOKEN", "s3cret-of-prolific")
    record = logging.makeLogRecord({"msg": "%s", "args": (line,), "exc_info": (OSError, OSError(line), None)})
    written = WithoutSecrets().format(record)
    assert "s3cret" not in written and written.count(kept) == 2
