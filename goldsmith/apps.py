from importlib import import_module

from django.apps import AppConfig


class GoldsmithConfig(AppConfig):
    name = "goldsmith"

    def ready(self) -> None:
        import_module("goldsmith.celery")
