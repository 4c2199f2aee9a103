"""Requests to one server. The token stays in here, and every failure leaves as a UserError."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from goldsmith.client.telling import progress_bar, warn
from tasks.errors import UserError
from tasks.hosts import is_this_machine

if TYPE_CHECKING:
    from httpx import URL, Response

Json = dict[str, Any]

SECONDS_TO_CONNECT = 10
# A large study's report, export and load reply only when their job has ended.
SECONDS_FOR_A_REPLY = 3600


class Away(UserError):
    """The server did not answer, and may later."""


def pauses(longest: float) -> Iterator[float]:
    """Seconds between looks: short work is noticed soon, and long work is not pestered."""
    pause = 0.05
    while True:
        yield pause
        pause = min(longest, pause * 1.3)


class Transport:
    def __init__(self, url: str, token: str) -> None:
        import httpx

        address = _checked_address(url)
        if not isinstance(token, str) or not re.fullmatch(r"[!-~]+", token := token.strip()):
            raise UserError("That is no token. Make one on your account page, or with `goldsmith token`.")
        self.url = str(address).rstrip("/").removesuffix("/api/v1")
        self._token = token
        self._http = httpx.Client(
            headers={"Authorization": f"Bearer {token}"},
            timeout=httpx.Timeout(SECONDS_FOR_A_REPLY, connect=SECONDS_TO_CONNECT),
            # No socket stays open between cells, so there is nothing to close.
            limits=httpx.Limits(max_keepalive_connections=0),
            # A proxy cannot reach this machine, and would see the token.
            trust_env=not is_this_machine(address.host),
        )

    def send(self, method: str, route: str, **options: Any) -> Response:
        import httpx

        try:
            response = self._http.request(method, f"{self.url}/api/v1/{route}", **options)
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            said = f"Cannot reach {self.url} ({error}). Check the address, and that Goldsmith is running."
            raise Away(self._without_token(said)) from None
        except httpx.HTTPError as error:
            raise Away(
                f"{self.url} did not finish its reply ({type(error).__name__}). The request may have been carried out."
            ) from None
        except (httpx.InvalidURL, TypeError, ValueError) as error:
            raise UserError(self._without_token(f"The request cannot be sent: {error}.")) from None
        if not response.is_success:
            kind = Away if response.status_code in (502, 503, 504) else UserError
            raise kind(self._without_token(self._refusal(response)))
        return response

    def request(self, method: str, route: str, **options: Any) -> Any:
        """The whole reply: with every page of a list, and once any job that it started has ended."""
        response = self.send(method, route, **options)
        if "json" not in response.headers.get("Content-Type", ""):
            return response.content or None
        if not isinstance(reply := response.json(), dict):
            return reply
        warn([*reply.get("warnings", ()), *filter(None, [reply.get("warning")])])
        while "results" in reply and reply.get("next"):
            # Only the query is taken from the server, so the token goes to no other address.
            page = self.send("GET", f"{route.partition('?')[0]}?{reply['next'].partition('?')[2]}").json()
            reply |= {"results": reply["results"] + page["results"], "next": page["next"]}
        if method.upper() != "GET" and route.startswith("studies/"):
            # A copy's job belongs to the new study.
            study = reply["study"]["name"] if isinstance(reply.get("study"), dict) else route.split("/")[1]
            for job in filter(None, [reply.get("job"), *reply.get("jobs", ())]):
                job |= self._finish(study, job)
        return reply

    def _finish(self, study: str, job: Json) -> Json:
        layout = "{desc} {bar} {percentage:3.0f}% {elapsed}"
        with progress_bar(job["title"], total=1, bar_format=layout, leave=False, delay=1) as bar:
            for pause in pauses(1):
                if job["state"] in ("done", "failed"):
                    break
                time.sleep(pause)
                job = self.send("GET", f"studies/{study}/jobs/{job['id']}/").json()
                bar.update(min(job["share_done"] or 0, 1) - bar.n)
        if job["state"] == "failed":
            raise UserError(f"{job['title']} failed. {job['message']}")
        return job

    def _refusal(self, response: Response) -> str:
        if response.is_redirect:
            return f"{self.url} redirects to {response.headers.get('Location')}. Connect to that server's address."
        try:
            return str(response.json()["error"]["message"])
        except (ValueError, LookupError, TypeError):
            return (
                f"{self.url} answered {response.status_code} {response.reason_phrase}, and not as Goldsmith does. "
                "Check the address, and that Goldsmith is running."
            )

    def _without_token(self, message: str) -> str:
        return message.replace(self._token, "[token]")


def _checked_address(url: str) -> URL:
    """A wrong one is not repeated, since it may be the token."""
    import httpx

    try:
        address = httpx.URL(url.strip())
    except (httpx.InvalidURL, AttributeError):
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host or address.userinfo or address.query:
        raise UserError("Give the server's address first, such as http://127.0.0.1:8000, and then the token.")
    return address
