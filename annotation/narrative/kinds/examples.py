"""The questions with which each stage's test starts, of the kinds that the paper describes, and the practice text."""

from tasks.seams import Example

WRITE = [
    Example(
        {
            "text": "I had been saving for months to see my sister in Lisbon. I packed the night before and got to "
            "the airport three hours early. At the desk I handed over my passport, and the agent started to laugh. "
            "I had brought my husband's passport instead of mine. By the time I had been home and back, I had "
            "missed the flight.",
            "prompt": "",
        },
        {"text": "The time I missed my flight because I brought my husband's passport to the airport."},
        "Name what makes the story worth telling: the flight was missed because of the wrong passport.",
    ),
]

_CANOE = "My canoe tipped over on a school trip"
COMPARE = [
    Example(
        {"first": f"{_CANOE}.", "second": f"{_CANOE}, and my teacher had to dive in to save me."},
        {"same_event": True, "extra": "second"},
        "Both tell of the canoe tipping over, and only the second tells of the rescue.",
    ),
    Example(
        {
            "first": "I burned the dinner that I was cooking for my boss, and the fire brigade came.",
            "second": "I burned the dinner that I was cooking for my boss, on the night I meant to ask for a raise.",
        },
        {"same_event": True, "extra": "both"},
        "It is the same burned dinner. Only the first has the fire brigade, and only the second has the raise.",
    ),
    Example(
        {"first": "I locked myself out on my first day in town.", "second": "My neighbour's parrot bit me."},
        {"same_event": False, "extra": None},
        "Being locked out and being bitten are different events, even if one story holds both.",
    ),
    Example(
        {
            "first": "I found a wallet on the bus, and its owner gave me a job.",
            "second": "I found a wallet on the bus.",
        },
        {"same_event": True, "extra": "first"},
        "Both tell of finding the wallet, and only the first tells of the job.",
    ),
]

SELECT = [
    Example(
        {
            "sentences": "Last summer I worked at a garden centre.\nMost days were very quiet.\n"
            "One morning a goat wandered in and ate all of our roses.\nMy manager was on holiday that week.\n"
            "I still shop there sometimes.",
            "abstract": "Early one day, a goat strolled in and devoured every rose we had.",
        },
        {"sentences": [2]},
        "The sentence about the goat says all that the summary says, so no other is needed.",
    ),
]

ALIGN = [
    Example(
        {
            "summary": "On the way to my interview [[my car broke down]], and a farmer gave me a lift.",
            "options": "I had ironed my only good shirt\nthe engine coughed twice and died\n"
            "a man on a tractor told me to hop on\nI had bought the car that spring",
        },
        {"choice": 1},
        "The engine dying is the car breaking down. A phrase aligns by its meaning, not by sharing a word.",
    ),
]


def _rewrite(excerpt: str, summary: str, answer: str, explanation: str) -> Example:
    return Example({"excerpt": excerpt, "summary": summary}, {"answer": answer}, explanation)


# As in the paper, the questions of one test are different alignments of the same excerpt and summary.
LABEL = {
    "reduction": [
        _rewrite(
            "[[I dropped my brand new phone in the lake]], and my dad laughed until he cried.",
            "[[I dropped my phone in the lake]] and my father found it hilarious.",
            "yes",
            "“Brand new” is dropped, and the rest is kept word for word.",
        ),
        _rewrite(
            "I dropped my brand new phone in the lake, and [[my dad laughed until he cried]].",
            "I dropped my phone in the lake and [[my father found it hilarious]].",
            "no",
            "The words are replaced. A reduction only leaves words out.",
        ),
    ],
    "lexical_paraphrasing": [
        _rewrite(
            "[[We missed the last train home]], so we purchased two cheap bicycles.",
            "[[We missed the last train]] and bought two inexpensive bikes.",
            "no",
            "“Home” is dropped, but no word is replaced by another.",
        ),
        _rewrite(
            "We missed the last train home, so we [[purchased two cheap bicycles]].",
            "We missed the last train and [[bought two inexpensive bikes]].",
            "yes",
            "“Bought”, “inexpensive” and “bikes” replace words that mean the same.",
        ),
    ],
    "syntactic_reordering": [
        _rewrite(
            "[[A seagull stole my sandwich]], and I shouted at it.",
            "[[My sandwich was stolen by a seagull]], and I yelled at it.",
            "yes",
            "The active phrase has become passive.",
        ),
        _rewrite(
            "A seagull stole my sandwich, and [[I shouted at it]].",
            "My sandwich was stolen by a seagull, and [[I yelled at it]].",
            "no",
            "One word is replaced, but the phrase is built in the same way.",
        ),
    ],
    "detail": [
        _rewrite(
            "[[It rained, it hailed and the wind flattened our tent]]. We went home. Then I got sick.",
            "[[The weather was awful]], so we went home, and I spent a week in bed with flu.",
            "generalization",
            "Three details have become one short, broad description.",
        ),
        _rewrite(
            "It rained, it hailed and the wind flattened our tent. We went home. Then [[I got sick]].",
            "The weather was awful, so we went home, and [[I spent a week in bed with flu]].",
            "specification",
            "The summary says which illness it was and how long it lasted.",
        ),
        _rewrite(
            "It rained, it hailed and the wind flattened our tent. [[We went home]]. Then I got sick.",
            "The weather was awful, so [[we went home]], and I spent a week in bed with flu.",
            "neither",
            "Both phrases give the same amount of detail.",
        ),
    ],
}

PRACTICE_SUMMARY = "My dog ran off at the beach, and a lifeguard found him eating a stranger's picnic."
# By position in a longer story.
PRACTICE_EXCERPT = {
    1: "We had barely reached the sand when Biscuit slipped his collar and bolted.",
    2: "I shouted until I was hoarse.",
    5: "An hour later, one of the lifeguards spotted him behind a dune, halfway through some family's sandwiches.",
}
PRACTICE_LINKS = [
    ("My dog ran off", "Biscuit slipped his collar and bolted."),
    ("at the beach,", "We had barely reached the sand"),
    ("a lifeguard found him", "one of the lifeguards spotted him"),
    ("eating a stranger's picnic.", "halfway through some family's sandwiches."),
]
