"""A bare Django view under our settings: it checks the session, locks and changes a row, and reads another."""

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, JsonResponse
from django.urls import path

from goldsmith.wsgi import application
from tasks.models import Member, Task

__all__ = ["application"]


@transaction.atomic
def cycle(request: HttpRequest, study: str, action: str) -> JsonResponse:
    member = Member.objects.select_for_update().get(person=request.user.pk)
    member.screens_answered += 1
    member.save(update_fields=["screens_answered"])
    task = Task.objects.get(id=member.screens_answered % 1000 + 1)
    return JsonResponse({"screen": {"assignment": task.id, "screen": 0}})


settings.ROOT_URLCONF = __name__
urlpatterns = [
    path("healthz", lambda request: JsonResponse({})),
    path("studies/<slug:study>/work/<slug:action>", cycle),
]
