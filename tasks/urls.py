from django.urls import include, path

from tasks.views import work

study_pages = [
    path("work/", work.page, name="work"),
    path("work/<slug:action>", work.action, name="work-action"),
    path("preview/<slug:stage>/", work.preview, name="preview"),
    path("preview/<slug:stage>/<slug:action>", work.preview_action, name="preview-action"),
]

urlpatterns = [
    path("studies/<slug:study>/", include(study_pages)),
]
