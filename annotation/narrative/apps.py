from django.apps import AppConfig

from tasks import registry


class NarrativeConfig(AppConfig):
    name = "annotation.narrative"

    def ready(self) -> None:
        from annotation.narrative.kinds import KINDS
        from annotation.narrative.study_type import Narratives

        for kind in KINDS:
            registry.add_task_kind(kind)
        registry.add_study_type(Narratives())
        registry.add_tab(registry.Tab("Pipeline", "narrative-pipeline", 30, study_type=Narratives.name))
        registry.add_tab(
            registry.Tab("Results", "narrative-results", 60, ("manager", "researcher"), Narratives.name)
        )
