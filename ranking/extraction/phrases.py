"""The noun phrases of a sentence, and the people among them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ranking.extraction.tagging import Sentence
from ranking.extraction.vocabulary import HONORIFICS, POINTERS, TIMES, TITLES

# phrasemachine's grammar, (A|N)*N(PD*(A|N)*N)*, with a preposition only between two names (M).
_NOUN_PHRASE = re.compile("[ANM]*[NM](?:(?<=M)PM+(?![NM]))?")

Key = tuple[str, ...]


class Mention(NamedTuple):
    """Words `start` to `end` of a sentence. `whole` is false if words before it narrow its meaning."""

    start: int
    end: int
    concept: str
    whole: bool = True


def key_of(words: Sequence[str]) -> Key:
    return tuple(word.casefold() for word in words)


def noun_phrases(sentence: Sentence) -> Iterator[tuple[int, int]]:
    letters = "".join(map(_letter, sentence.words, sentence.tags))
    return (found.span() for found in _NOUN_PHRASE.finditer(letters))


def _letter(word: str, tag: str) -> str:
    if word.lower() in TIMES and word.endswith("day"):
        return "O"
    if tag.startswith("NN"):
        return "M" if word[0].isupper() else "N"
    return "A" if tag.startswith("JJ") and word.lower() not in POINTERS else "P" if word == "of" else "O"


class People:
    """Gives "Mr Blair", "Blair" and "Prime Minister Tony Blair" one name. A surname is known by a title before it."""

    def __init__(self, corpus: Sequence[Sequence[Sentence]]) -> None:
        names = [
            [each.words[start:end] for each in document for start, end in _names(each)] for document in corpus
        ]
        self.surnames = {
            name[-1]
            for document in names
            for name in document
            if name[-1].lower() not in TITLES
            and not name[-1].isupper()
            and any(word.lower() in TITLES for word in name[-3:-1])
        }
        self.local = [self._full_names(document) for document in names]
        self.anywhere = self._full_names([name for document in names for name in document])

    def mentions(self, document: int, sentence: Sentence) -> Iterator[Mention]:
        for start, end in _names(sentence):
            name = sentence.words[start:end]
            if (surname := name[-1]) not in self.surnames:
                continue
            if _has_first_name(name):
                yield Mention(end - 2, end, " ".join(name[-2:]))
                continue
            known = self.local[document].get(surname) or self.anywhere.get(surname) or Counter([surname])
            titled = len(name) > 1 and name[-2].lower() in HONORIFICS
            yield Mention(end - 1 - titled, end, known.most_common(1)[0][0])

    def _full_names(self, names: list[list[str]]) -> dict[str, Counter[str]]:
        full: dict[str, Counter[str]] = defaultdict(Counter)
        for name in names:
            if name[-1] in self.surnames and _has_first_name(name):
                full[name[-1]][" ".join(name[-2:])] += 1
        return full


def _has_first_name(name: list[str]) -> bool:
    return len(name) > 1 and name[-2].lower() not in TITLES


def _names(sentence: Sentence) -> Iterator[tuple[int, int]]:
    """Runs of capitalised words. Any word has a capital at the start of a sentence, so there the tag decides."""
    letters = "".join(
        "M"
        if word[0].isupper()
        and tag.startswith(("NNP", "JJ", "NN") if at else "NNP")
        and word.lower() not in TIMES
        else "O"
        for at, (word, tag) in enumerate(zip(sentence.words, sentence.tags, strict=True))
    )
    return (found.span() for found in re.finditer("M+", letters))
