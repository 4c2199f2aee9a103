"""Who may see a study's pages."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404

from tasks.models import Member

View = Callable[..., HttpResponseBase]


def study_view(*roles: str, study_type: str | None = None) -> Callable[[View], View]:
    """Turn `view(request, member, ...)` into a view of a route with a `study` name in it.

    A stranger is sent to sign in. Someone outside the study gets 404, and a member in another role 403.
    """

    def decorate(view: View) -> View:
        @login_required
        @wraps(view)
        def guarded(request: HttpRequest, study: str, **arguments: Any) -> HttpResponseBase:
            members = Member.objects.select_related("study", "person").filter(person=request.user.pk)
            if study_type:
                members = members.filter(study__type=study_type)
            member = get_object_or_404(members, study__name=study)
            if member.role not in roles:
                raise PermissionDenied
            return view(request, member, **arguments)

        return guarded

    return decorate
