"""The owner's switch that lets colleagues on the network reach a running `serve`."""

from typing import Any, Protocol
from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from tasks.errors import UserError
from tasks.hosts import is_loopback
from tasks.models import Member, Role
from tasks.views.access import study_view
from tasks.views.actions import attempt
from tasks.views.addresses import public_origin


class Switch(Protocol):
    # This computer's address at which colleagues are let in, or "".
    open_at: str

    def addresses(self) -> dict[str, str]:
        """Each with the name of its adapter, the likeliest first."""

    def turn_on(self, address: str) -> None: ...

    def turn_off(self) -> None: ...


# `serve` sets one of these, unless only its public address is for other people. A team server has neither.
switch: Switch | None = None
started_with_host = ""


def facts(request: HttpRequest) -> dict[str, Any]:
    """What the People page says of who can reach this server."""
    return {
        "loopback": is_loopback(urlsplit(public_origin(request)).hostname or ""),
        "host": started_with_host,
        "has_switch": switch is not None,
        "open_at": switch.open_at if switch else "",
        "addresses": switch.addresses() if switch else {},
        "from_network": _came_by_network(request),
    }


def _came_by_network(request: HttpRequest) -> bool:
    return bool(switch and switch.open_at == urlsplit(f"//{request.get_host()}").hostname)


@study_view(Role.MANAGER)
@require_POST
def change(request: HttpRequest, member: Member) -> HttpResponse:
    def act() -> str:
        if not (member.person and member.person.is_owner):
            raise UserError("Only the owner, who runs this Goldsmith, can change who may reach it.")
        if switch is None:
            raise UserError(
                "Who can reach this server was settled when it started. Restart it to change that."
            )
        if "off" not in request.POST:
            switch.turn_on(request.POST.get("address", ""))
            return (
                "Colleagues on your network are let in. Copy any link again, since its address has changed."
            )
        if _came_by_network(request):
            raise UserError("That would shut you out too. Do it on the computer that runs Goldsmith.")
        switch.turn_off()
        return "Only this computer can reach Goldsmith now. Accounts and answers stay."

    attempt(request, act)
    return redirect("people", member.study.name)
