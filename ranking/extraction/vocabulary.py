"""The few lists of English words that extraction rests on, in lower case."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


HONORIFICS = _words(
    "mr mrs ms miss dr prof mr. mrs. ms. dr. prof. gen. sen. gov. rep. sir dame lord lady baroness"
)
TITLES = HONORIFICS | _words("president chancellor secretary minister senator governor professor judge mayor")

TIMES = _words(
    """time times year years month months week weeks day days hour hours minute minutes moment night morning
    afternoon evening weekend decade decades century today yesterday tomorrow future past spring summer autumn winter
    monday tuesday wednesday thursday friday saturday sunday january february march april may june july august
    september october november december"""
)
# A phrase that ends in one of these says nothing without its context.
VAGUE = _words(
    """% cent percent thing things way ways lot part number numbers kind sort type case cases fact point end side
    place issue issues problem problems question questions idea move plan plans proposal proposals decision change
    changes claim claims comment comments view views concern concerns example result reason matter need use level
    something nothing anything everything someone anyone everyone nobody others one people person man men woman
    spokesman spokeswoman spokesperson leader leaders member members chairman group groups figure figures system
    report statement speech programme action role work support evidence area areas term terms process chance"""
)
# Modifiers that point or count, and so are no part of a name.
POINTERS = _words(
    "last next other such same own many more most few several much first second third new former"
)

REPORTING = _words(
    """say says said saying claim claims claimed believe believes believed think thinks thought insist insists
    insisted argue argues argued add adds added suggest suggests suggested admit admits admitted hope hopes hoped"""
)
SUBORDINATORS = _words(
    "if unless whether because although though while whereas when where until why how what"
)
NEGATIONS = _words("no neither nor not without")
