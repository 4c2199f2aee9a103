"""Calls to Mechanical Turk's API, with each failure sorted by whether anything may have been done."""

import logging
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from tasks.channels import calls
from tasks.channels.base import ChannelError, Declined, OutcomeUnknown, Unavailable
from tasks.models import Batch
from tasks.seams import Json

ENDPOINTS = {
    "sandbox": "https://mturk-requester-sandbox.us-east-1.amazonaws.com",
    "production": "https://mturk-requester.us-east-1.amazonaws.com",
}
WORKER_SITES = {"sandbox": "https://workersandbox.mturk.com", "production": "https://www.mturk.com"}
PAGE_SIZE = 100
MOST_RESTARTS = 4


class Refusal(Declined):
    def __init__(self, code: str, said: str) -> None:
        # Each message ends in the time of the call.
        super().__init__("MTurk refused: " + calls.quoted(re.sub(r"\s*\(\d{13}( s)?\)\s*$", "", said)))
        self.code = code.rpartition(".")[2].casefold()


def endpoint(options: Json) -> str:
    return calls.variable("MTURK_ENDPOINT_URL") or ENDPOINTS[options["site"]]


def submit_url(options: Json) -> str:
    """From configuration, since the `turkSubmitTo` of an entry link is anyone's to write."""
    site = calls.variable("MTURK_WORKER_URL") or WORKER_SITES[options["site"]]
    return f"{site.rstrip('/')}/mturk/externalSubmit"


@lru_cache(maxsize=4)
def _client(url: str, key: str, secret: str, token: str) -> Any:
    import boto3
    from botocore.config import Config

    # At lower levels botocore logs each request's signed headers.
    logging.getLogger("botocore").setLevel(logging.WARNING)
    config = Config(
        # botocore's own retries would send a bonus again when its reply is lost.
        retries={"total_max_attempts": 1},
        connect_timeout=calls.SECONDS_TO_CONNECT,
        read_timeout=calls.SECONDS_TO_REPLY,
    )
    session = boto3.Session(key, secret, token or None, region_name="us-east-1")
    return session.client("mturk", endpoint_url=url, config=config)


def send(batch: Batch, operation: str, **members: object) -> Json:
    """Exactly one request."""
    from botocore import exceptions

    keys = calls.credential("AWS_ACCESS_KEY_ID"), calls.credential("AWS_SECRET_ACCESS_KEY")
    try:
        client = _client(endpoint(batch.options), *keys, calls.variable("AWS_SESSION_TOKEN"))
    except ValueError:
        raise Unavailable("MTURK_ENDPOINT_URL is not a web address.") from None
    except exceptions.BotoCoreError as error:
        raise Unavailable(f"The AWS settings cannot be used: {calls.quoted(str(error))}") from None
    # The text of these errors can quote a header, so it is dropped.
    try:
        return getattr(client, operation)(**members)
    except exceptions.ClientError as error:
        raise _sorted(dict(error.response)) from None
    except (exceptions.EndpointConnectionError, exceptions.ConnectTimeoutError):
        raise Unavailable("MTurk could not be reached. Amazon closed it on 2026-09-30.") from None
    except exceptions.BotoCoreError:
        raise OutcomeUnknown("MTurk's reply did not arrive.") from None


def _sorted(response: Json) -> ChannelError:
    status, kind = response["ResponseMetadata"]["HTTPStatusCode"], response["Error"].get("Code") or ""
    if not 400 <= status < 500 or status == 408:
        return OutcomeUnknown(f"MTurk gave no usable reply (HTTP {status}).")
    if kind in ("RequestError", "ParameterValidationError", "ValidationException"):
        return Refusal(response.get("TurkErrorCode") or "", response["Error"].get("Message") or kind)
    if status == 429 or "Throttl" in kind:
        return Unavailable("MTurk asks for fewer calls at the moment.")
    return Unavailable(
        f"MTurk did not take the call: {calls.quoted(kind)} Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
    )


def get(batch: Batch, operation: str, **members: object) -> Json:
    return calls.persistently(lambda: send(batch, operation, **members))


def rows(batch: Batch, operation: str, key: str, **members: object) -> Iterator[Json]:
    """A short page may not be the last. Only a missing token ends the list. A row may come more than once."""
    restarts = 0
    while True:
        try:
            page = get(batch, operation, MaxResults=PAGE_SIZE, **members)
        except Refusal as refusal:
            # A call whose reply was lost may have used the token up.
            if not members.pop("NextToken", None):
                raise
            if (restarts := restarts + 1) > MOST_RESTARTS:
                raise Unavailable(str(refusal)) from None
            continue
        yield from page[key]
        if not page.get("NextToken"):
            return
        members["NextToken"] = page["NextToken"]
