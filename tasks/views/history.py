"""Every change to a study's wording, tests, rules and items, for those who will describe it."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from tasks import history
from tasks.models import Member, Role
from tasks.views.access import study_view

PAGE_SIZE = 50


@study_view(Role.MANAGER)
@require_safe
def page(request: HttpRequest, member: Member) -> HttpResponse:
    study, of_items = member.study, request.GET.get("of") == "items"
    changes: QuerySet[Any] = (
        study.item_changes.select_related("actor__person") if of_items else history.listed(study)
    )
    shown = Paginator(changes.order_by("-id"), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "member": member,
        "of_items": of_items,
        "page": shown,
        "rows": [
            (each, history.in_words(each.before, "\n"), history.in_words(each.after, "\n")) for each in shown
        ],
        "several_stages": study.stages.count() > 1,
        "began": study.changes.filter(name=history.BEGAN).first(),
    }
    return render(request, "tasks/history.html", context)
