from django.apps import AppConfig

from tasks import registry


class RankingConfig(AppConfig):
    name = "ranking"

    def ready(self) -> None:
        # Importing the views registers their jobs too.
        from ranking.corpus.documents import has_documents
        from ranking.maps import ranker_scores  # noqa: F401 (registers its job)
        from ranking.maps.statements import has_concepts
        from ranking.views import documents, ranker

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
