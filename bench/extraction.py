"""The well-formedness model on trees that it never saw, and extraction from a corpus of news."""

from bench.measure import figure, installation, public_data, timed
from ranking.extraction.treebank import measure


def run() -> None:
    if news := public_data("news/politics.jsonl"):
        with installation() as goldsmith:
            extraction = timed(goldsmith, "extract", news, "--json")
            every_pair = timed(goldsmith, "extract", news, "--least-candidates", 1, "--json")
        figure(f"{extraction.json['documents']:,} news articles extracted", extraction.seconds, "s", most=30)
        figure("  memory", extraction.megabytes, "MB")
        for label, report in (("", extraction.json), (" with --least-candidates 1", every_pair.json)):
            figure(f"  sets{label}", report["sets"])
            figure(f"  candidates{label}", len(report["candidates"]))
    if trees := public_data("treebank/en_ewt-ud-test.conllu"):
        found = measure(trees)
        figure("Well-formedness on the treebank's test file: AUC", found["auc"], least=0.92)
        figure("  precision at 0.5", found["precision"])
        figure("  recall at 0.5", found["recall"])
