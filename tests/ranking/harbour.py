"""An invented corpus, in which every two of a few names are connected in several ways."""

from itertools import combinations
from random import Random

from ranking.corpus.documents import add_documents
from ranking.corpus.extracting import start_extraction
from ranking.extraction.documents import Document
from tasks import jobs
from tests.helpers import best_worst_study

NAMES = ["Northwind", "Kestrel", "Lowbridge", "Alderton", "Selmont", "Cairnside", "Ternhill"]
VERBS = [
    "sued",
    "praised",
    "has accused",
    "will pay",
    "signed a contract with",
    "sold two ships to",
    "has borrowed money from",
    "rejected an offer from",
    "sent a long letter to",
]
STATEMENTS_A_SET = 6


def articles(names=NAMES, count=6):
    """Texts by name. Each starts with an emoji and has CRLF, so that wrong offsets show."""
    rng = Random(1)
    sentences = []
    for pair in combinations(names, 2):
        for verb in rng.sample(VERBS, STATEMENTS_A_SET):
            first, second = rng.sample(pair, 2)
            sentences.append(f"On Monday, {first} {verb} {second}.")
    rng.shuffle(sentences)
    return {
        f"news-{n}": "🚢 It was a busy week.\r\n\r\n" + " ".join(sentences[n::count]) for n in range(count)
    }


def extracted_study(name="words"):
    study = best_worst_study(0, name=name, launch=False)
    add_documents(study, [Document(*each) for each in articles().items()])
    jobs.wait_for(start_extraction(study, NAMES))
    return study
