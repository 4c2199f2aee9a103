"""Text stays as given, so a slip in typing makes a second item, set or person. These functions point that out."""

import re
import unicodedata
from collections.abc import Callable, Hashable, Iterable

import pandas as pd

from tasks.files.problems import quoted

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")


def as_seen(text: str) -> str:
    """The text without the differences that nobody can see: spacing, and how an accent is encoded."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def loosely(text: str) -> str:
    """Also without letter case, letter width, invisible marks and a final full stop."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))
    return " ".join(text.casefold().split()).removesuffix(".")


def lookalikes(kind: str, texts: Iterable[str], key: Callable[[str], Hashable] = loosely) -> list[str]:
    """A warning about the first two texts that may be meant as one, if there are any."""
    return _first_pair(kind, ((key(text), text) for text in texts))


def lookalike_items(items: pd.DataFrame) -> list[str]:
    sets, texts = items["set"].tolist(), items["item"].tolist()
    keyed = (((name, loosely(text)), text) for name, text in zip(sets, texts, strict=True))
    return lookalikes("sets", dict.fromkeys(sets)) + _first_pair("items", keyed)


def _first_pair(kind: str, keyed: Iterable[tuple[Hashable, str]]) -> list[str]:
    seen: dict[Hashable, str] = {}
    for key, text in keyed:
        if (first := seen.setdefault(key, text)) != text:
            unseen = as_seen(first) == as_seen(text)
            how = " differ only by spaces or by how an accent is encoded, but" if unseen else ""
            both = f"{quoted(first)} and {quoted(text)}"
            return [f"{both}{how} count as different {kind}. Write them alike if they are the same."]
    return []
