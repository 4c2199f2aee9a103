"""The spans of a sentence that run from one concept to another and can stand alone."""

from collections.abc import Iterator, Sequence

from ranking.extraction import wellformed
from ranking.extraction.phrases import Mention
from ranking.extraction.tagging import Sentence
from ranking.extraction.vocabulary import NEGATIONS, TIMES

MAX_CHARACTERS = 75
LEAST_PROBABILITY = 0.5

_FINITE = ("VBD", "VBZ", "VBP", "MD")
_BREAKS = frozenset(":;-.?!")


def statements_in(
    sentence: Sentence, mentions: Sequence[Mention]
) -> Iterator[tuple[Mention, Mention, float]]:
    for at, first in enumerate(mentions):
        opening = _opening(sentence, first)
        if not first.whole or not _can_open(sentence, opening, first.end):
            continue
        for last in mentions[at + 1 : at + MAX_CHARACTERS]:
            if sentence.offsets[last.end - 1][1] - sentence.offsets[first.start][0] > MAX_CHARACTERS:
                break
            if (
                first.concept != last.concept
                and _is_one_piece(sentence, first, last)
                and _can_close(sentence, first, last)
            ):
                chance = wellformed.probability(sentence.words, sentence.tags, opening, last.end)
                if chance > LEAST_PROBABILITY:
                    yield first, last, chance


def _opening(sentence: Sentence, first: Mention) -> int:
    """The model learned from whole runs of nouns, such as "party leader Charles Kennedy"."""
    start = first.start
    while start and sentence.tags[start - 1].startswith("NN"):
        start -= 1
    return start


def _can_open(sentence: Sentence, start: int, end: int) -> bool:
    """Cutting off "no" or "if" would make the text claim what it does not."""
    before = [word.lower() for word in sentence.words[max(start - 2, 0) : start]]
    return not any(word in NEGATIONS or word in ("if", "unless", "whether") for word in before)


def _is_one_piece(sentence: Sentence, first: Mention, last: Mention) -> bool:
    words = sentence.words[first.end : last.start]
    if words.count('"') % 2 or words.count("(") != words.count(")") or words.count("[") != words.count("]"):
        return False
    return _BREAKS.isdisjoint(words) and any(
        tag.startswith(("VB", "MD")) for tag in sentence.tags[first.end : last.start]
    )


def _can_close(sentence: Sentence, first: Mention, last: Mention) -> bool:
    word, tag = (
        (sentence.words[last.end].lower(), sentence.tags[last.end])
        if last.end < len(sentence.words)
        else ("", "")
    )
    if tag in _FINITE or tag == "POS" or word in ("'s", "of") or (tag.startswith("NN") and word not in TIMES):
        return False
    return True
