from django.urls import include, path

from goldsmith import health

handler500 = health.server_error

urlpatterns = [
    path("healthz", health.alive, name="alive"),
    path("readyz", health.ready, name="ready"),
    path("", include("tasks.urls")),
    path("", include("annotation.bestworst.urls")),
    path("", include("annotation.narrative.urls")),
    path("", include("exports.urls")),
    path("", include("ranking.urls")),
]
