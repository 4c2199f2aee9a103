"""What the banner of a study's jobs asks for."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from tasks import jobs
from tasks.access import study_view
from tasks.models import Job, Member, Role
from tasks.views.actions import go_back

# These complete a decision that is recorded already, so a failure stays in view until a retry works.
MUST_FINISH = ("apply_exclusion", "make_tasks", "publish_batches", "resize_tasks")


@study_view(Role.MANAGER, Role.RESEARCHER)
@require_safe
@never_cache
def unfinished(request: HttpRequest, member: Member) -> HttpResponse:
    active = member.study.jobs.filter(state__in=[Job.State.WAITING, Job.State.RUNNING], routine=False)
    return JsonResponse({str(job.id): job.share_done for job in active})


@study_view(Role.MANAGER)
@require_POST
def retry(request: HttpRequest, member: Member, job_id: int) -> HttpResponse:
    jobs.retry(get_object_or_404(member.study.jobs, id=job_id))
    return go_back(request, member)


@study_view(Role.MANAGER)
@require_POST
def dismiss(request: HttpRequest, member: Member, job_id: int) -> HttpResponse:
    member.study.jobs.filter(id=job_id, state=Job.State.FAILED).exclude(name__in=MUST_FINISH).delete()
    return go_back(request, member)
