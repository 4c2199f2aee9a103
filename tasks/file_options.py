"""What a user can say about how a file is read. It is light, and needs neither Django nor pandas."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

QUOTES = ("csv", "none")
PICKS = ("texts", "positions")
FOLDERS = ("sets", "systems", "none")
_FLAGS = re.compile(
    r' \(--(column|folders|no-header|picks|quotes|raw|skip-invalid|update)\b("[^"]*"|[^()"])*\)'
)


@dataclass(frozen=True)
class FileOptions:
    # The user's header for each role, such as {"item": "Word"}.
    columns: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None
    sheet: str | None = None
    # One of QUOTES. Without it, only a tab-separated file that breaks CSV's rules keeps its quotes as text.
    quotes: str | None = None
    no_header: bool = False
    skip_invalid: bool = False
    # One of PICKS: how an answer names the item that was picked.
    picks: str | None = None


AUTOMATIC = FileOptions()


def without_flags(message: str) -> str:
    """For a page or the REST API. A message about a file names an option in words, and then its flag in brackets."""
    return _FLAGS.sub("", message)
