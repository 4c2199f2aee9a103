from importlib import import_module

from django.apps import AppConfig

from tasks import registry

JOB_MODULES = [
    "ranking.corpus.extracting",
    "ranking.corpus.sampling",
    "ranking.maps.ranker_scores",
    "ranking.study_rankers",
]


class RankingConfig(AppConfig):
    name = "ranking"

    def ready(self) -> None:
        from ranking.corpus.documents import has_documents
        from ranking.maps.statements import has_concepts
        from ranking.views import documents, ranker

        for module in JOB_MODULES:
            import_module(module)
        registry.add_tab(
            registry.Tab("Documents", "documents", 25, study_type="best-worst", shown=has_documents)
        )
        registry.add_tab(
            registry.Tab("Map", "concept-map", 65, ("manager", "researcher"), "best-worst", has_concepts)
        )
        for place, template, context in [
            ("upload", "ranking/documents_offer.html", documents.upload_panel),
            ("upload-step", "ranking/documents_step.html", documents.upload_panel),
            ("results", "ranking/ranker_offer.html", ranker.results_panel),
        ]:
            registry.add_panel(registry.Panel(place, template, "best-worst", context))
