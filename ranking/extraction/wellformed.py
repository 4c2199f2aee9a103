"""The probability that a span of a sentence reads as a sentence when it is cut out."""

import json
import math
from collections.abc import Sequence
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path

WEIGHTS = Path(__file__).with_name("wellformed.json")

_CLASSES = {"NN": "N", "NNS": "N", "NNP": "N", "NNPS": "N", "VBD": "V", "VBZ": "V", "VBP": "V", "MD": "V"}
_MODIFIERS = ("JJ", "RB", "DT", "CD", "PRP$", "PDT")
_KEPT_WORDS = frozenset({"of", "that", "if", "because", "as", "but", "when", "while", "said", "says"})
_BE = frozenset({"is", "are", "was", "were", "be", "been", "am", "'m", "'re"})


def probability(words: Sequence[str], tags: Sequence[str], start: int, end: int) -> float:
    bias, weights = _model()
    total = bias + sum(weights.get(name, 0) for name in features(words, tags, start, end))
    return 1 / (1 + math.exp(-total))


def features(words: Sequence[str], tags: Sequence[str], start: int, end: int) -> list[str]:
    """Tags in and around `words[start:end]`, also as outlines with modifiers dropped and repeats joined."""

    def outline(first: int, last: int) -> list[str]:
        kinds = (_kind(words[at], tags[at]) for at in range(max(first, 0), min(last, len(tags))))
        return [kind for kind, _ in groupby(filter(None, kinds))]

    inside = outline(start, end)
    before = ["^", "^", *outline(start - 12, start)]
    after = [*outline(end, end + 6), "$", "$"]
    verbs = [at for at, kind in enumerate(inside) if kind in ("V", "be")]
    count, lead = min(len(verbs), 3), inside[: verbs[0]] if verbs else ["none"]
    next_tag = tags[end] if end < len(tags) else "$"
    names = [
        f"verbs {count}",
        f"length {min((end - start) // 2, 8)}",
        f"lead {' '.join(lead[:5])}",
        f"tail {' '.join(inside[verbs[-1] :][:5]) if verbs else 'none'}",
        f"before {before[-1]}",
        f"before {before[-2]} {before[-1]}",
        f"before {before[-1]} verbs {count}",
        f"before {before[-1]} opens {' '.join(inside[1:2])}",
        f"verb before {'V' in before or 'be' in before} verbs {count}",
        f"previous {tags[start - 1] if start else '^'}",
        f"second {tags[min(start + 1, end - 1)]}",
        f"next {next_tag}",
        f"after {after[0]} {after[1]}",
        f"after {after[0]} closes {' '.join(inside[-2:-1])}",
        *(f"opens {' '.join(inside[:size])}" for size in (2, 3, 4)),
        *(f"closes {' '.join(inside[-size:])}" for size in (2, 3)),
        *(f"has {tag}" for tag in tags[start:end]),
        *(f"leads {kind}" for kind in lead),
        *(f"pair {one} {other}" for one, other in pairwise(inside)),
    ]
    return list(dict.fromkeys(names))


def _kind(word: str, tag: str) -> str:
    if (word := word.lower()) in _KEPT_WORDS:
        return "V" if tag.startswith("V") else word
    if word in _BE:
        return "be" if _CLASSES.get(tag) == "V" else "been"
    return "" if tag.startswith(_MODIFIERS) else _CLASSES.get(tag, tag)


@cache
def _model() -> tuple[float, dict[str, float]]:
    model = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return model["bias"], model["weights"]
