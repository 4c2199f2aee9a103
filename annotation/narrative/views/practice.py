"""The alignment task on a stock example, with a model answer. Open to anyone, since paid workers have no account."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.views.decorators.http import require_safe

from annotation.narrative.kinds.align import AlignPhrases, practice


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    shown, suggested = practice()
    screen = {"script": static(AlignPhrases.script), "shown": shown}
    return render(request, "narrative/practice.html", {"screen": screen, "suggested": suggested})
