from django.apps import AppConfig

from tasks import registry


class BestWorstConfig(AppConfig):
    name = "annotation.bestworst"

    def ready(self) -> None:
        from annotation.bestworst.kind import JudgeTuple
        from annotation.bestworst.study_type import BestWorst

        registry.add_task_kind(JudgeTuple())
        registry.add_study_type(BestWorst())
        registry.add_tab(registry.Tab("Design", "bestworst-design", 30, study_type=BestWorst.name))
        registry.add_tab(
            registry.Tab("Results", "bestworst-results", 60, ("manager", "researcher"), BestWorst.name)
        )
