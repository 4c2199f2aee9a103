"""What the pages' buttons share."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme

from tasks.accounts.throttle import TooMany
from tasks.errors import UserError
from tasks.models import Member, Role


def attempt(request: HttpRequest, act: Callable[[], str]) -> None:
    """Do something, and put what it says, or why it was refused, on the next page."""
    try:
        if said := act():
            messages.success(request, said)
    except UserError as error:
        messages.error(request, str(error))


def too_many(page: HttpResponse, error: TooMany) -> HttpResponse:
    page.status_code, page["Retry-After"] = 429, error.seconds
    return page


def go_back(request: HttpRequest, member: Member) -> HttpResponse:
    """Return to the page that the button was on."""
    page = request.headers.get("Referer", "")
    return redirect(page if url_has_allowed_host_and_scheme(page, request.get_host()) else member.study)


def go_to_study(member: Member) -> HttpResponse:
    return redirect("work" if member.role == Role.ANNOTATOR else "study", member.study.name)
