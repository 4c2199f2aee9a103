from django.apps import AppConfig

from tasks import registry


class ExportsConfig(AppConfig):
    name = "exports"

    def ready(self) -> None:
        from exports.export import can_export

        registry.add_tab(
            registry.Tab("Export", "export", 70, roles=("manager", "researcher"), shown=can_export)
        )
