"""A real Celery worker and its schedule, in threads of this process."""

import os
import threading

from celery.beat import EmbeddedService

from goldsmith.celery import app

JOBS_AT_ONCE = 4


def start_embedded_worker() -> None:
    """They end with the process. A job that is cut short is still a row, and runs again at the next start."""
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    worker = app.WorkController(
        pool_cls="threads",
        concurrency=JOBS_AT_ONCE,
        prefetch_multiplier=0,
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
    )
    threading.Thread(target=worker.start, name="worker", daemon=True).start()
    EmbeddedService(app, thread=True, scheduler_cls="celery.beat:Scheduler", max_interval=1).start()  # type: ignore[union-attr]
