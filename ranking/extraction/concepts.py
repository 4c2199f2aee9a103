"""Choosing the concepts of a corpus, and finding where each is mentioned."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations

from ranking.extraction.phrases import Key, Mention, People, key_of, noun_phrases
from ranking.extraction.tagging import Sentence, words_in
from ranking.extraction.vocabulary import TIMES, TITLES, VAGUE

Corpus = Sequence[Sequence[Sentence]]
# For each document, for each of its sentences, mentions that do not overlap, in order.
Mentions = list[list[list[Mention]]]

_LONGEST = 5
# Lone common nouns would crowd out the names and phrases that make a map worth reading.
_LONE_NOUN_WEIGHT = 1 / 3


def listed_mentions(corpus: Corpus, concepts: dict[str, list[str]]) -> Mentions:
    """Mentions of the user's concepts, given with their spellings. Of two that overlap, the longer counts."""
    people = People(corpus)
    names = {key_of(words_in(each)): name for name, spellings in concepts.items() for each in spellings}
    # "US" is not "us".
    capitals = {key_of([each]) for spellings in concepts.values() for each in spellings if each.isupper()}
    sizes = {len(key) for key in names if key}

    def mentions(document: int, sentence: Sentence) -> Iterator[Mention]:
        words = key_of(sentence.words)
        for size in sizes:
            for start in range(len(words) - size + 1):
                key = words[start : start + size]
                if key in names and not (key in capitals and sentence.words[start].islower()):
                    yield Mention(start, start + size, names[key])
        for person in people.mentions(document, sentence):
            if name := names.get(key_of(person.concept.split())):
                yield person._replace(concept=name)

    return [[_longest(list(mentions(at, each))) for each in document] for at, document in enumerate(corpus)]


def frequent_mentions(corpus: Corpus, most: int, groups: Sequence[str]) -> Mentions:
    """Mentions of the most frequent noun phrases of each group of documents."""
    people = People(corpus)
    phrases = [[list(_phrases(people, at, each)) for each in document] for at, document in enumerate(corpus)]
    spellings = Counter(each.concept for document in phrases for found in document for each in found)
    names = _names(spellings)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for group, document in zip(groups, phrases, strict=True):
        counts[group].update(names[each.concept] for found in document for each in found if each.whole)
    chosen = {name for count in counts.values() for name in _most_telling(count)[:most]}
    return [
        [
            _longest(
                [
                    each._replace(concept=names[each.concept])
                    for each in found
                    if names[each.concept] in chosen
                ]
            )
            for found in document
        ]
        for document in phrases
    ]


def _phrases(people: People, document: int, sentence: Sentence) -> Iterator[Mention]:
    """People, other noun phrases, and the endings of those: "tax" in "income tax"."""
    persons = list(people.mentions(document, sentence))
    yield from persons
    taken = {at for person in persons for at in range(person.start, person.end)}
    words = sentence.words
    for start, end in noun_phrases(sentence):
        head = words[end - 1]
        if head.lower() in TIMES or head.lower() in VAGUE or len(head) < 2:
            continue
        for first in range(end - 1, max(start, end - _LONGEST) - 1, -1):
            if first in taken:
                break
            # "Ireland" is no mention in "Northern Ireland".
            within_name = first > start and words[first][0].isupper() and words[first - 1][0].isupper()
            if (
                not within_name
                and "of" not in words[start : first + 1]
                and not (first == end - 1 and head.lower() in TITLES)
            ):
                yield Mention(first, end, " ".join(words[first:end]), first == start)


def _names(spellings: Counter[str]) -> dict[str, str]:
    """Each spelling's concept, which is named by its most frequent spelling."""
    usual: dict[Key, str] = {}
    for spelling, _ in spellings.most_common():
        usual.setdefault(key_of(spelling.split()), spelling)
    proper = [name for name in usual.values() if name[0].isupper() and spellings[name] > 2][:500]
    longer: dict[str, list[str]] = defaultdict(list)
    for short, full in permutations(proper, 2):
        if short[0] == full[0] and _abbreviates(short, full):
            longer[short].append(full)
    merged = {}
    for short, fulls in longer.items():
        if len(fulls) == 1:
            merged[short] = merged[fulls[0]] = max(short, fulls[0], key=spellings.__getitem__)
    named = {spelling: usual[key_of(spelling.split())] for spelling in spellings}
    return {spelling: merged.get(name, name) for spelling, name in named.items()}


def _abbreviates(short: str, full: str) -> bool:
    """ "EU" for "European Union", "Lib Dems" for "Liberal Democrats", or "Labour" for "Labour Party"."""
    parts, words = short.split(), full.split()
    if len(words) < 2:
        return False
    if len(parts) == 1:
        initials = "".join(word[0] for word in words if word != "of")
        return short.replace(".", "") == initials or full.lower() == f"{short.lower()} party"
    return len(parts) == len(words) and all(
        len(word) > len(part) + 1
        and word.startswith(part.removesuffix("s"))
        and word.endswith("s") == part.endswith("s")
        for part, word in zip(parts, words, strict=True)
    )


def _most_telling(counts: Counter[str]) -> list[str]:
    def weight(name: str) -> float:
        return counts[name] * (_LONE_NOUN_WEIGHT if name.islower() and " " not in name else 1)

    return sorted(counts, key=lambda name: (-weight(name), name))


def _longest(mentions: list[Mention]) -> list[Mention]:
    kept, taken = [], set[int]()
    for mention in sorted(mentions, key=lambda each: (each.start - each.end, each.start)):
        if taken.isdisjoint(words := range(mention.start, mention.end)):
            kept.append(mention)
            taken.update(words)
    return sorted(kept)
