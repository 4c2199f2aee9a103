"""Scores as plain text, for the terminal."""

from tasks.seams import Json
from tasks.text import flag_lines, one_line, plural

ROWS_SHOWN = 20


def describe_scores(report: Json) -> str:
    reliability, scores = report["reliability"], report["scores"]
    lines = [
        f"{plural(report['items'], 'item')} in {plural(report['sets'], 'set')}, "
        f"{plural(report['judgments'], 'judgment')}, scored by {report['method']}."
    ]
    if report.get("simulated"):
        lines.append(f"Simulated judgments among them: {report['simulated']:,}.")
    figures = "undefined, as the judgments cannot be halved that way"
    if reliability["spearman"] is not None:
        figures = f"Spearman {reliability['spearman']:.4f}, Pearson {reliability['pearson']:.4f}"
    if report.get("expected_reliability") is not None:
        lines.append(
            f"Expected reliability, against a rerun of the same size: {report['expected_reliability']:.4f}."
        )
    lines += [
        f"Split-half reliability by {reliability['split']}: {figures}.",
        *flag_lines(report["annotators"]),
        "",
    ]
    for before, row in zip([{"set": None}, *scores], scores[:ROWS_SHOWN], strict=False):
        if row["set"] != before["set"]:
            lines.append(one_line(row["set"]))
        score = "" if row["score"] is None else f"{row['score']:.{0 if report['method'] == 'counts' else 3}f}"
        interval = "" if row.get("low") is None else f" ±{row['score'] - row['low']:.2f}"
        lines.append(f"{score:>8}{interval}  {one_line(row['item'])}")
    if len(scores) > ROWS_SHOWN:
        lines.append(f"… and {len(scores) - ROWS_SHOWN:,} more. --json gives them all.")
    return "\n".join(lines)
