"""The one page through which money is committed: it shows a total, and the manager types it."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from tasks.crowd import summaries
from tasks.errors import UserError
from tasks.forms.crowd import ConfirmationForm
from tasks.models import Member
from tasks.money import Price

WITH_A_FORM = ["GET", "HEAD", "POST"]


def ask_to_confirm(
    request: HttpRequest,
    member: Member,
    template: str,
    context: dict[str, Any],
    price: Price,
    spend: Callable[[dict[str, Any]], HttpResponse],
    form_class: type[ConfirmationForm] = ConfirmationForm,
) -> HttpResponse:
    """What is bought is in the page's address, so the order that is sent is the one that was shown."""
    form = form_class(request.POST if request.method == "POST" else None, currency=member.study.currency)
    form.fields["confirm"].required = bool(price.total)
    if form.is_valid():
        try:
            return spend(form.cleaned_data)
        except UserError as error:
            form.add_error(None, str(error))
    shared = {"member": member, "form": form, "price": price, "funds": summaries.money(member.study)}
    return render(request, template, context | shared)
