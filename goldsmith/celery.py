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
    broker_transport_options={"polling_interval": 0.1},
    beat_schedule={
        name: {"task": name, "schedule": seconds, "options": {"expires": 2 * seconds}}
        for name, seconds in SECONDS_BETWEEN.items()
    },
)
# Celery's "current app" is for one thread only, and jobs are sent from many.
app.set_default()
