"""A study's first page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from tasks.access import study_view
from tasks.models import Member, Role


@study_view(Role.MANAGER, Role.RESEARCHER)
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    return render(request, "tasks/study.html", {"member": member})
