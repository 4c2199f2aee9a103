from django.contrib.auth.views import LogoutView
from django.urls import include, path

from tasks.views import accounts, entry, home, jobs, overview, people, unfinished, upload, visit, work
from tasks.views.crowd import batch, funds, launching, reviewing

crowd_pages = [
    path("crowd/", funds.page, name="crowd"),
    path("crowd/budget", funds.budget, name="budget"),
    path("crowd/team/<slug:key>", funds.team, name="stage-team"),
    path("crowd/ledger/", funds.ledger_page, name="ledger"),
    path("crowd/ledger.<slug:format>", funds.ledger_file, name="ledger-file"),
    path("crowd/payments/<int:payment_id>/settle", funds.settle, name="settle-payment"),
    path("crowd/launch/<slug:channel>/", launching.page, name="crowd-launch"),
    path("crowd/launch/<slug:channel>/confirm/", launching.confirm, name="crowd-confirm"),
    path("crowd/batches/<int:batch_id>/", batch.page, name="batch"),
    path("crowd/batches/<int:batch_id>/places/", batch.add_places, name="add-places"),
    path("crowd/batches/<int:batch_id>/owed/", batch.owed, name="owed"),
    path("crowd/batches/<int:batch_id>/owed.<slug:format>", batch.owed_file, name="owed-file"),
    path("crowd/batches/<int:batch_id>/<slug:action>", batch.steer, name="batch-action"),
    path("crowd/visits/<int:visit_id>/", reviewing.page, name="review"),
    path("crowd/visits/<int:visit_id>/bonus/", reviewing.bonus, name="bonus"),
    path("crowd/visits/<int:visit_id>/<slug:action>", reviewing.decide, name="review-action"),
]

study_pages = [
    path("", overview.overview, name="study"),
    path("steer/<slug:action>", overview.steer, name="study-action"),
    path("stages/<slug:key>/steer", overview.steer_stage, name="stage-action"),
    path("stages/<slug:key>/tasks/", unfinished.task_list, name="stage-tasks"),
    path("stages/<slug:key>/tasks/finish", unfinished.finish_many, name="finish-tasks"),
    path("stages/<slug:key>/tasks/<int:number>/<slug:action>", unfinished.change, name="task-action"),
    path("upload/", upload.choose, name="upload"),
    path("upload/<slug:token>/", upload.check, name="upload-check"),
    path("upload/<slug:token>/cancel", upload.cancel, name="upload-cancel"),
    path("tests/", entry.page, name="entry"),
    path("tests/<slug:key>/rules", entry.rules, name="test-rules"),
    path("tests/<slug:key>/new/", entry.question, name="new-question"),
    path("tests/<slug:key>/<int:question_id>/", entry.question, name="question"),
    path("people/<int:number>/tests/<slug:key>/<slug:action>", entry.decide, name="test-decision"),
    path("people/", people.everyone, name="people"),
    path("people/invitations/<slug:role>", people.invitation, name="invitation"),
    path("people/exclusions/<int:exclusion_id>/undo", people.undo, name="undo-exclusion"),
    path("people/<int:number>/", people.person, name="person"),
    path("people/<int:number>/<slug:action>", people.change, name="person-action"),
    path("jobs/", jobs.unfinished, name="jobs"),
    path("jobs/<int:job_id>/retry", jobs.retry, name="job-retry"),
    path("jobs/<int:job_id>/dismiss", jobs.dismiss, name="job-dismiss"),
    path("work/", work.page, name="work"),
    path("work/<slug:action>", work.action, name="work-action"),
    path("preview/<slug:stage>/", work.preview, name="preview"),
    path("preview/<slug:stage>/<slug:action>", work.preview_action, name="preview-action"),
    *crowd_pages,
]

urlpatterns = [
    path("", home.home, name="home"),
    path("new/", home.new_study, name="new-study"),
    path("account/", accounts.account, name="account"),
    path("sign-in/", accounts.sign_in, name="sign-in"),
    path("sign-in/<int:person_id>/<slug:token>/", accounts.sign_in_by_link, name="sign-in-link"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("join/<slug:token>/", accounts.join, name="join"),
    path("enter/<slug:token>/", visit.enter, name="enter"),
    path("visit/<str:token>/", visit.page, name="visit"),
    path("visit/<str:token>/<slug:action>", visit.action, name="visit-action"),
    path("studies/<slug:study>/", include(study_pages)),
]
