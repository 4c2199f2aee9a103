from importlib import import_module

from django.apps import AppConfig

JOB_MODULES = [
    "tasks.crowd.tending",
    "tasks.erasure",
    "tasks.loading",
    "tasks.quality.rules",
    "tasks.queue.exclusions",
    "tasks.queue.sizing",
    "tasks.schedule",
    "tasks.simulation",
    "tasks.studies",
    "tasks.uploads",
]


class TasksConfig(AppConfig):
    name = "tasks"

    def ready(self) -> None:
        for module in JOB_MODULES:
            import_module(module)
