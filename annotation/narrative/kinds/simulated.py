"""Answers for a rehearsal. Each follows a crude rule on the words, so that people mostly agree, with some slips."""

from collections.abc import Sequence
from random import Random

from annotation.narrative.corpus import QUESTIONS
from annotation.narrative.kinds.words import likeness, stems
from tasks.seams import Json

Word = tuple[int, int, str]

SLIP = 0.1
WORDS_A_CLAUSE = 12


def abstract(sentences: Sequence[str], rng: Random) -> str:
    """The two longest sentences, cut short. Now and then a writer finds another event."""
    positions = sorted(range(len(sentences)), key=lambda position: -len(sentences[position]))
    if rng.random() < SLIP / 2:
        rng.shuffle(positions)
    clauses = []
    for position in sorted(positions[:2]):
        first, *rest = sentences[position].split()
        kept = [first, *(word for word in rest if rng.random() > 2 * SLIP)][:WORDS_A_CLAUSE]
        if rng.random() < 0.3:
            kept.insert(
                rng.randint(1, len(kept)), rng.choice(["somehow", "that very day", "as it turned out"])
            )
        clauses.append(" ".join(kept).rstrip(".,;:!?") + ".")
    return " ".join(clauses)


def comparison(first: str, second: str, rng: Random) -> Json:
    """Two writers can tell one event in quite different words, so only some unlike pairs are taken to differ."""
    # Drawn from the pair and not the person, so that everyone sees the same in it, in either order.
    differ = likeness(first, second) < 0.15 and Random(ascii(sorted([first, second]))).random() < 0.3
    if differ != (rng.random() < SLIP / 2):
        return {"same_event": False, "extra": None}
    one, other = stems(first), stems(second)
    has_more = [len(own) + rng.random() > 3.5 for own in (one - other, other - one)]
    return {
        "same_event": True,
        "extra": ["neither", "first", "second", "both"][has_more[0] + 2 * has_more[1]],
    }


def selection(summary: str, sentences: Sequence[str], rng: Random) -> list[int]:
    """The sentence that says most of the summary, and the one that says most of the rest."""
    unsaid, said, chosen = stems(summary), [stems(sentence) for sentence in sentences], set()
    for turn in range(2):
        gains = [len(unsaid & each) for each in said]
        if not turn or (max(gains) and rng.random() > SLIP):
            chosen.add(best := gains.index(max(gains)))
            unsaid -= said[best]
    if rng.random() < 2 * SLIP:
        chosen.add(rng.randrange(len(sentences)))
    return sorted(chosen)


def alignments(summary: Sequence[Word], excerpt: Sequence[Word], rng: Random) -> list[tuple[int, ...]]:
    """Each half of the summary with the stretch of the excerpt that is most like it, give or take a word."""
    middle, links = len(summary) // 2, set()
    in_excerpt = [stems(word[2]) for word in excerpt]
    for half in filter(None, (summary[:middle], summary[middle:])):
        wanted = stems(" ".join(word[2] for word in half))
        hits = [bool(wanted & each) for each in in_excerpt]
        width = len(half) + 3
        start = max(range(len(excerpt)), key=lambda at: sum(hits[at : at + width]))
        matched = [at for at in range(start, min(start + width, len(excerpt))) if hits[at]]
        if not matched or rng.random() < SLIP / 2:
            continue
        first, last = (
            max(0, matched[0] - rng.randrange(2)),
            min(len(excerpt) - 1, matched[-1] + rng.randrange(2)),
        )
        if rng.random() < SLIP:
            first, last = sorted(rng.randrange(len(excerpt)) for _ in range(2))
        links.add((half[0][0], half[-1][1], excerpt[first][0], excerpt[last][1]))
    return sorted(links)


def vote(question: str, excerpt: str, summary: str, rng: Random) -> str:
    if rng.random() < 2 * SLIP:
        return rng.choice(QUESTIONS[question])
    before, after = stems(excerpt), stems(summary)
    if question == "detail":
        longer = len(summary.split()) - len(excerpt.split())
        return "generalization" if longer < -1 else "specification" if longer > 0 else "neither"
    applies = {
        "reduction": after < before,
        "lexical_paraphrasing": bool(after - before and before - after),
        "syntactic_reordering": not stems(" ".join(summary.split()[:2]))
        & stems(" ".join(excerpt.split()[:3])),
    }
    return "yes" if applies[question] else "no"
