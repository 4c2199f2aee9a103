"""A statement's words, their tags, and where its concepts stand."""

import re
import unicodedata
from dataclasses import dataclass

from textblob.en import parser

# Splitting every mark off makes "Kosovo's" and the tokenised "Kosovo 's" the same words.
_WORD = re.compile(r"n't\b|'(?:s|re|ve|ll|d|m)\b|\w+?(?=n't\b)|\w+|''|``|--|\S")
_QUOTES = str.maketrans({"’": "'", "‘": "'", "“": "''", "”": "''", '"': "''"})


@dataclass(frozen=True)
class Words:
    """`middle` is what lies between the concepts: everything, for a statement without them."""

    written: list[str]
    lower: list[str]
    tags: list[str]
    middle: slice


def split_words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", text).translate(_QUOTES))


def read_words(item: str, concept1: str, concept2: str) -> Words:
    written = split_words(item)
    lower = [word.lower() for word in written]
    concepts = [split_words(concept.lower()) for concept in (concept1, concept2)]
    start = max(len(concept) * (lower[: len(concept)] == concept) for concept in concepts)
    tail = max(len(concept) * (lower[-len(concept) :] == concept) for concept in concepts)
    tags = [tag for _, tag in parser.find_tags(written)]
    return Words(written, lower, tags, slice(start, max(start, len(lower) - tail)))
