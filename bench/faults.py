"""A team server under load, while each of its parts is killed in turn, and a backup taken under that load."""

import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPException
from itertools import count, cycle, islice
from typing import Any

import httpx
import psycopg

from bench.measure import figure, installation, timed
from bench.server.clients import Annotator, headers
from bench.server.stages import STUDY, items, scene
from tests.installation import Installation, until
from tests.servers import Postgres, Server, postgres_server, redis_server
from tests.team_server import team_server

ROUNDS = 20
ANNOTATORS = 12
TASKS, ANSWERS_WANTED = 20_000, 3
SECONDS_BETWEEN_ANSWERS = 0.1
ITEMS_IN_A_JOB = 20_000


class Crowd:
    """Annotators who repeat a request until it is answered, as their page does."""

    def __init__(self, url: str, sessions: list[str]) -> None:
        self.annotators = [Annotator(url, STUDY, session) for session in sessions]
        self.acknowledged: list[tuple[int, float]] = []
        self.misses: list[str] = []
        self.marks, self.over = count(1), threading.Event()

    def work(self, annotator: Annotator) -> None:
        while not self.over.wait(SECONDS_BETWEEN_ANSWERS):
            # No two answers claim the same seconds, so each can be found again.
            assignment, mark = annotator.screen["assignment"], next(self.marks) / 64
            asked = {
                "assignment": assignment,
                "screen": 0,
                "answer": {"best": 0, "worst": 1},
                "seconds": mark,
            }
            annotator.screen = until(lambda asked=asked: self.send(annotator, asked), 300)["screen"]
            self.acknowledged.append((assignment, mark))

    def send(self, annotator: Annotator, asked: dict[str, Any]) -> Any:
        try:
            return annotator.ask("answer", **asked)
        except (OSError, HTTPException, RuntimeError) as error:
            self.misses.append(str(error)[:3] if isinstance(error, RuntimeError) else "cut off")
            annotator.http.close()

    def wait_for_answers(self) -> None:
        wanted = len(self.acknowledged) + 3 * len(self.annotators)
        until(lambda: len(self.acknowledged) >= wanted)

    @contextmanager
    def working(self) -> Iterator[None]:
        with ThreadPoolExecutor(len(self.annotators)) as pool:
            threads = pool.map(self.work, self.annotators)
            try:
                yield
            finally:
                self.over.set()
                list(threads)


def run() -> None:
    with ExitStack() as stack:
        postgres = stack.enter_context(postgres_server(durable=True))
        redis, home = stack.enter_context(redis_server()), stack.enter_context(installation()).home
        goldsmith = Installation(home, postgres.new_database(), redis.url)
        manager, *sessions = prepare(goldsmith)
        with team_server(goldsmith) as web:
            crowd = Crowd(web.url, sessions)
            with crowd.working():
                for number, part in enumerate(islice(cycle([web, web.worker, redis, postgres]), ROUNDS)):
                    one_round(goldsmith, part, start_job(web.url, manager, number))
                    crowd.wait_for_answers()
                before_backup = set(crowd.acknowledged)
                timed(goldsmith, "backup", home / "backup.zip")
                during_backup = len(crowd.acknowledged) - len(before_backup)
            with suppress(AssertionError):
                until(lambda: not query(goldsmith, "SELECT 1 FROM tasks_job WHERE ended_at IS NULL"), 300)
        check_answers(goldsmith, crowd)
        check_jobs(goldsmith)
        figure("answers acknowledged while the backup was taken", during_backup, least=1)
        check_backup(goldsmith, postgres, before_backup)


def query(goldsmith: Installation, statement: str, *parameters: object) -> list[Any]:
    with psycopg.connect(goldsmith.env["DATABASE_URL"]) as connection:
        return connection.execute(statement, parameters).fetchall()


def prepare(goldsmith: Installation) -> list[str]:
    (words := goldsmith.home / "words.csv").write_text(items(100))
    sizes = ["--set", f"tuple_count={TASKS}", "--set", f"answers_wanted={ANSWERS_WANTED}"]
    timed(goldsmith, "create", STUDY, "--type", "best-worst", "--seed", 1, *sizes)
    timed(goldsmith, "load", STUDY, words)
    timed(goldsmith, "launch", STUDY)
    return scene(goldsmith, "sessions", ANNOTATORS)


def start_job(url: str, manager: str, number: int) -> str:
    """The manager loads a file into a new study, whose name this returns."""
    study = f"load-{number}"
    with httpx.Client(base_url=url, headers=headers(manager), trust_env=False, timeout=120) as http:
        http.post("/new/", data={"title": study, "type": "best-worst"})
        check = http.post(f"/studies/{study}/upload/", files={"file": ("words.csv", items(ITEMS_IN_A_JOB))})
        http.post(check.headers["location"])
    return study


def one_round(goldsmith: Installation, part: Server, study: str) -> None:
    """The part dies once the job has begun to write."""
    written = (
        "SELECT 1 FROM bestworst_candidate JOIN bestworst_candidateset ON set_id = bestworst_candidateset.id"
    )
    ours = "study_id = (SELECT id FROM tasks_study WHERE name = %s)"
    until(lambda: query(goldsmith, f"{written} WHERE {ours} LIMIT 1", study), 300)
    part.kill()
    time.sleep(1)
    part.start()


def stored_answers(goldsmith: Installation) -> Counter[tuple[int, float]]:
    judged = "SELECT assignment_id, seconds FROM tasks_answer JOIN bestworst_judgment ON answer_id = id"
    return Counter(query(goldsmith, judged))


def check_answers(goldsmith: Installation, crowd: Crowd) -> None:
    stored, misses = stored_answers(goldsmith), Counter(crowd.misses)
    figure(f"answers acknowledged in {ROUNDS} rounds of kill -9", len(crowd.acknowledged))
    figure("  not stored exactly once", sum(stored[each] != 1 for each in crowd.acknowledged), most=0)
    figure("  stored besides", len(stored.keys() - set(crowd.acknowledged)), most=0)
    figure("requests cut off, and repeated", misses.pop("cut off", 0), least=1)
    figure("  told 503, and repeated", misses.pop("503", 0), least=1)
    figure(f"  given any other error {dict(misses) or ''}", misses.total(), most=0)
    wrong = """
        SELECT t.id FROM tasks_task t JOIN tasks_assignment a ON a.task_id = t.id GROUP BY t.id
        HAVING count(*) > t.slots OR count(a.slot) <> t.taken
            OR count(a.slot) FILTER (WHERE a.state = 'complete') <> t.counted"""
    figure("tasks overfilled or miscounted", len(query(goldsmith, wrong)), most=0)


def check_jobs(goldsmith: Installation) -> None:
    loads = query(goldsmith, "SELECT attempts FROM tasks_job WHERE name = 'load_upload' AND state = 'done'")
    figure("loads done", len(loads), least=ROUNDS)
    figure("  after being cut short", sum(attempts > 1 for (attempts,) in loads), least=1)
    sizes = query(goldsmith, "SELECT count(*) FROM bestworst_candidate GROUP BY set_id")
    figure("  that stored each item once", sizes.count((ITEMS_IN_A_JOB,)), least=ROUNDS)
    unfinished = "SELECT name, message FROM tasks_job WHERE state <> 'done'"
    figure("jobs failed or never ended", len(query(goldsmith, unfinished)), most=0)


def check_backup(goldsmith: Installation, postgres: Postgres, before: set[tuple[int, float]]) -> None:
    """The original has moved on, so its later answers are set aside before its report is compared."""
    with installation() as on_sqlite, installation() as folder:
        on_postgres, reports = Installation(folder.home, postgres.new_database()), []
        for restored in (on_postgres, on_sqlite):
            timed(restored, "restore", goldsmith.home / "backup.zip")
            reports.append(timed(restored, "report", STUDY, "--json").json)
        kept = stored_answers(on_postgres)
    figure("  acknowledged before it, and not in it", len(before - kept.keys()), most=0)
    later = "UPDATE tasks_assignment SET state = 'lapsed', slot = NULL WHERE id <> ALL(%s) RETURNING id"
    query(goldsmith, later, [assignment for assignment, _ in kept])
    original = timed(goldsmith, "report", STUDY, "--json").json
    figure("  databases on which it restores to the same report", reports.count(original), least=2)
