from django.urls import include, path

urlpatterns = [
    path("", include("tasks.urls")),
    path("", include("annotation.bestworst.urls")),
    path("", include("annotation.narrative.urls")),
    path("", include("exports.urls")),
    path("", include("ranking.urls")),
]
