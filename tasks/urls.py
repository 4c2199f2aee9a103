from django.contrib.auth.views import LogoutView
from django.urls import include, path

from tasks.views import accounts, home, jobs, overview, work

study_pages = [
    path("", overview.overview, name="study"),
    path("upload/", overview.overview, name="upload"),
    path("people/", overview.overview, name="people"),
    path("jobs/", jobs.unfinished, name="jobs"),
    path("jobs/<int:job_id>/retry", jobs.retry, name="job-retry"),
    path("jobs/<int:job_id>/dismiss", jobs.dismiss, name="job-dismiss"),
    path("work/", work.page, name="work"),
    path("work/<slug:action>", work.action, name="work-action"),
    path("preview/<slug:stage>/", work.preview, name="preview"),
    path("preview/<slug:stage>/<slug:action>", work.preview_action, name="preview-action"),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("new/", home.new_study, name="new-study"),
    path("account/", accounts.account, name="account"),
    path("sign-in/", accounts.sign_in, name="sign-in"),
    path("sign-in/<int:person_id>/<slug:token>/", accounts.sign_in_by_link, name="sign-in-link"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("join/<slug:token>/", accounts.join, name="join"),
    path("studies/<slug:study>/", include(study_pages)),
]
