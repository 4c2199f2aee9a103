"""Words and numbers as people read them."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any
from unicodedata import category

from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt


@lru_cache(maxsize=256)
def render_markdown(source: str) -> SafeString:
    # Raw HTML stays text. Images are off because a page must fetch nothing from elsewhere.
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    return mark_safe(markdown.render(source))


def plural(number: int, noun: str, nouns: str = "") -> str:
    return f"{number:,} {noun if number == 1 else nouns or noun + 's'}"


def duration(seconds: float) -> str:
    minutes = max(1, round(seconds / 60))
    if minutes < 90:
        return plural(minutes, "minute")
    return f"{minutes / 60:.1f} hours" if minutes < 600 else plural(round(minutes / 60), "hour")


def one_line(text: str, width: int = 100) -> str:
    """Users' text for a terminal, which would obey its control characters."""
    plain = "".join(" " if category(character) in ("Cc", "Zl", "Zp") else character for character in text)
    return plain if len(plain) <= width else plain[: width - 1] + "…"


def flag_lines(annotators: Sequence[Mapping[str, Any]], most: int = 10) -> list[str]:
    """Who is flagged, for a terminal."""
    flagged = [row for row in annotators if row["flags"]]
    lines = [
        f"Flagged: {one_line(row['annotator'])}, for {' and '.join(row['flags'])}"
        + (f" in the stage {row['stage']}." if "stage" in row else ".")
        for row in flagged[:most]
    ]
    return lines + [f"… and {len(flagged) - most:,} more flagged."] * (len(flagged) > most)
