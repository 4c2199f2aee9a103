from celery import Celery
from django.conf import settings

from tasks.schedule import SECONDS_BETWEEN

app = Celery("goldsmith", broker=settings.CELERY_BROKER_URL)
app.conf.update(
    imports=["tasks.jobs", "tasks.schedule"],
    task_ignore_result=True,
    worker_hijack_root_logger=False,
    worker_enable_remote_control=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    # A request must not wait for a broker that is down: its job's row is sent again later.
    broker_transport_options={"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 2}
    if settings.REDIS_URL
    else {"polling_interval": 0.1},
    beat_schedule={
        name: {"task": name, "schedule": seconds, "options": {"expires": 2 * seconds}}
        for name, seconds in SECONDS_BETWEEN.items()
    },
)
# Celery's "current app" is for one thread only, and jobs are sent from many.
app.set_default()
