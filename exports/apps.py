from django.apps import AppConfig

from tasks import registry


class ExportsConfig(AppConfig):
    name = "exports"

    def ready(self) -> None:
        registry.add_tab(registry.Tab("Export", "export", 70, roles=("manager", "researcher")))
