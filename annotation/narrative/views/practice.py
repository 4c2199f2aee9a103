"""The alignment task on an example, with a model answer. Nothing is stored."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from annotation.narrative.kinds.align import practice
from tasks.access import study_view
from tasks.drawing import drawing
from tasks.models import Member, Role


@require_safe
@study_view(*Role.values, study_type="narrative")
def page(request: HttpRequest, member: Member) -> HttpResponse:
    shown, suggested = practice()
    screen = drawing(member.study.stages.get(key="align"), shown)
    return render(request, "narrative/practice.html", {"screen": screen, "suggested": suggested})
