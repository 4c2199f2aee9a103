"""The few lists of English words that extraction rests on, in lower case."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PEERS = _words("lord lady baroness")
HONORIFICS = PEERS | _words("mr mrs ms miss dr prof mr. mrs. ms. dr. prof. gen. sen. gov. rep. sir dame")
TITLES = HONORIFICS | _words("president chancellor secretary minister senator governor professor judge mayor")

SYNONYMS = (
    ("uk", "britain", "united kingdom", "great britain"),
    ("us", "usa", "united states", "america"),
    ("tories", "conservatives"),
    ("house of lords", "lords"),
    ("house of commons", "commons"),
)

WEEKDAYS = _words("monday tuesday wednesday thursday friday saturday sunday")
TIMES = WEEKDAYS | _words(
    """time times year years month months week weeks day days hour hours minute minutes moment night morning
    afternoon evening weekend decade decades century today yesterday tomorrow future past spring summer autumn
    winter january february march april may june july august september october november december"""
)
# A phrase that ends in one of these, or in its plural, says nothing without its context.
VAGUE = _words(
    """cent percent thing way lot part number kind sort type case fact point end side place issue problem question
    idea move plan proposal decision change claim comment view concern example result reason matter need use level
    something nothing anything everything someone anyone everyone nobody other one people person man men woman
    spokesman spokeswoman spokesperson leader member chairman group figure system report statement speech programme
    action role work support evidence area term process chance choice measure increase response life lives right
    meeting call step difference position situation word line hand order fear department"""
)
# Modifiers that point or count, and so are no part of a name.
POINTERS = _words(
    "last next other such same own many more most few several much first second third new former"
)

# Verbs whose object is seldom the end of what they say: "said Smith [had left]", "put Africa [first]".
UNFINISHED = _words(
    """say says said saying claim claims claimed believe believes believed think thinks thought insist insists
    insisted argue argues argued add adds added suggest suggests suggested admit admits admitted hope hopes hoped
    tell tells told telling put puts putting bring brings brought bringing persuade persuaded convince convinced
    urge urges urged urging ask asks asked asking want wants wanted allow allows allowed allowing let lets letting
    give gives gave given giving make makes made making keep keeps kept keeping force forces forced forcing
    expect expects expected ensure ensures ensured mean means meant describe describes described assure assured
    call calls called calling get gets got getting prevent prevents prevented deprive deprived hold holding use used
    suggesting"""
)
SUBORDINATORS = _words(
    "if unless whether because although though while whereas when where until why how what but"
)
# What follows one of these is not asserted.
DOUBTS = _words(
    "if unless whether deny denies denied denying doubt doubts untrue false rumours rumors not n't"
)
NEGATIONS = _words("no neither nor")
PREPOSITIONS = _words("of on in at by for from with about between against into over")
