from django.apps import AppConfig

from tasks import registry

JOB_MODULES = [
    "ranking.corpus.adding",
    "ranking.corpus.extracting",
    "ranking.corpus.sampling",
    "ranking.maps.kept_map",
    "ranking.maps.ranker_scores",
    "ranking.study_rankers",
]


class RankingConfig(AppConfig):
    name = "ranking"

    def ready(self) -> None:
        from ranking.corpus.documents import datasheet_facts, has_documents, kept
        from ranking.corpus.settings import chosen, save_settings
        from ranking.forms import SettingsForm
        from ranking.goals import GOALS
        from ranking.maps.statements import has_concepts
        from ranking.study_rankers import chosen_language
        from ranking.views import documents, ranker
        from tasks.seams import Panel, Tab

        tabs = [
            Tab("Documents", "documents", 25, shown=has_documents),
            Tab("Map", "concept-map", 65, ("manager", "researcher"), has_concepts),
        ]
        panels = [
            Panel("upload", "ranking/documents_offer.html", documents.upload_panel),
            Panel("upload-step", "ranking/documents_step.html", documents.step_panel),
            Panel("results", "ranking/ranker_offer.html", ranker.results_panel),
        ]
        setup = {"extraction": registry.SetupTable(chosen, SettingsForm, save_settings)}
        registry.add_extension(
            registry.Extension(
                "best-worst",
                tabs,
                panels,
                JOB_MODULES,
                datasheet_facts,
                contents=kept,
                setup=setup,
                goals=GOALS,
                items_language=chosen_language,
            )
        )
