"""Words and numbers as people read them."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any
from unicodedata import category

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token

HEADINGS_ABOVE_AN_ITEM = 2


@lru_cache(maxsize=256)
def render_markdown(
    source: str, images: tuple[tuple[str, str], ...] = (), *, as_item: bool = False
) -> SafeString:
    """Raw HTML stays text, and nothing is fetched from elsewhere: `images` has the only names that become pictures,
    each with its address.

    `as_item` is for text that the manager did not write, such as a system's output. Its line breaks are kept, its
    headings rank below the page's, and its links show their address and lead nowhere.
    """
    markdown, addresses = _parser(as_item), dict(images)
    blocks = markdown.parse(source)
    # The parser drops what is nested deeper than this.
    if as_item and any(block.level >= markdown.options["maxNesting"] - 1 for block in blocks):
        return mark_safe(f'<p class="user-text">{escape(source)}</p>')
    for block in blocks:
        # The content security policy forbids the inline style that aligns a column.
        if style := block.attrs.pop("style", None):
            block.attrs["class"] = "align-" + str(style).partition(":")[2]
        if as_item and block.type.startswith("heading"):
            block.tag = f"h{min(6, int(block.tag[1]) + HEADINGS_ABOVE_AN_ITEM)}"
        if block.children:
            block.children = [_picture(markdown, token, addresses) for token in block.children]
            if as_item:
                _disarm_links(markdown, block.children)
    return mark_safe(markdown.renderer.render(blocks, markdown.options, {}))


@lru_cache(maxsize=256)
def images_named(source: str) -> tuple[str, ...]:
    """The names in `![description](name)`."""
    markdown = _parser(as_item=False)
    tokens = [token for block in markdown.parse(source) for token in block.children or ()]
    return tuple(dict.fromkeys(_target(markdown, token) for token in tokens if token.type == "image"))


def opening_paragraphs(source: str, most: int) -> list[str]:
    """Markdown's first paragraphs and points as plain lines, of `most` characters in all.

    They end before a later heading, a quotation, a table, code or an image, since those tend to begin the examples.
    """
    lines: list[str] = []
    for before, block in pairwise(_parser(as_item=False).parse(source)):
        words = block.children or []
        if before.tag in ("blockquote", "table", "code") or any(each.type == "image" for each in words):
            break
        if before.type == "heading_open" and lines:
            break
        if before.type == "paragraph_open":
            line = "".join(" " if each.type.endswith("break") else each.content for each in words)
            if lines and sum(map(len, lines)) + len(line) > most:
                break
            lines.append(one_line(line, most))
    # What a last "For example:" led to is not there.
    return lines[:-1] if lines[1:] and lines[-1].endswith((":", "：")) else lines


def _parser(as_item: bool) -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"html": False, "breaks": as_item}).enable("table")
    # A link's definition is not drawn, and what is judged must be shown whole.
    return markdown.enable("strikethrough").disable("reference") if as_item else markdown


def _target(markdown: MarkdownIt, token: Token) -> str:
    return markdown.normalizeLinkText(str(token.attrs.get("src") or token.attrs.get("href") or ""))


def _picture(markdown: MarkdownIt, token: Token, addresses: Mapping[str, str]) -> Token:
    if token.type != "image":
        return token
    name = _target(markdown, token)
    if name not in addresses:
        return Token("text", "", 0, content=f"![{token.content}]({name})")
    token.attrs["src"] = addresses[name]
    return token


def _disarm_links(markdown: MarkdownIt, tokens: list[Token]) -> None:
    address = ""
    for token in tokens:
        if token.type == "link_open":
            address = "" if token.markup == "autolink" else _target(markdown, token)
            token.type, token.content = "html_inline", "<u>"
        elif token.type == "link_close":
            after = f" <small>({escape(address)})</small>" if address else ""
            token.type, token.content = "html_inline", "</u>" + after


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
