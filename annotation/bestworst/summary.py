"""Scores as plain text, for the terminal."""

from annotation.systems.summary import more, rows_of, system_lines
from tasks.seams import Json
from tasks.text import flag_lines, one_line, plural

ROWS_SHOWN = 20


def describe_scores(report: Json) -> str:
    if "criteria" not in report:
        return "\n".join([*_figures(report), *_items(report["scores"], report["method"])])
    simulated = report.get("simulated")
    blocks = [f"Simulated judgments in all: {simulated:,}."] if simulated else []
    for figures in report["criteria"]:
        name = figures["criterion"]
        own = rows_of(report, name)
        title = [f"Criterion: {one_line(name or 'unnamed')}"] if name or len(report["criteria"]) > 1 else []
        table = system_lines(own)
        # Where systems are compared, they are the result, and the first few outputs would only bury it.
        if not own["systems"]:
            table += _items([row for row in report["scores"] if row["criterion"] == name], figures["method"])
        blocks.append("\n".join([*title, *_figures(figures), *table]).rstrip())
    if report.get("systems"):
        blocks.append("--json also gives each item's score, and the wins of each pair.")
    return "\n\n".join(blocks)


def _figures(report: Json) -> list[str]:
    reliability = report["reliability"]
    lines = [
        f"{plural(report['items'], 'item')} in {plural(report['sets'], 'set')}, "
        f"{plural(report['judgments'], 'judgment')}, scored by {report['method']}."
    ]
    if report.get("simulated"):
        lines.append(f"Simulated judgments among them: {report['simulated']:,}.")
    if assistance := report.get("assistance"):
        return [
            *lines,
            assistance["note"],
            assistance["conclusion"],
            *flag_lines(report.get("annotators", ())),
            "",
        ]
    figures = "undefined, as the judgments cannot be halved that way"
    if reliability["spearman"] is not None:
        figures = f"Spearman {reliability['spearman']:.4f}, Pearson {reliability['pearson']:.4f}"
    if report.get("expected_reliability") is not None:
        lines.append(
            f"Expected reliability, against a rerun of the same size: {report['expected_reliability']:.4f}."
        )
    lines += [
        f"Split-half reliability by {reliability['split']}: {figures}.",
        *flag_lines(report.get("annotators", ())),
        "",
    ]
    return lines


def _items(scores: list[Json], method: str) -> list[str]:
    lines = []
    for before, row in zip([{"set": None}, *scores], scores[:ROWS_SHOWN], strict=False):
        if row["set"] != before["set"]:
            lines.append(one_line(row["set"]))
        score = "" if row["score"] is None else f"{row['score']:.{0 if method == 'counts' else 3}f}"
        interval = "" if row.get("low") is None else f" ±{row['score'] - row['low']:.2f}"
        lines.append(
            f"{score:>8}{interval}  {one_line(row['item'])}"
            + ("" if row.get("judged", True) else " (not judged)")
        )
    return lines + more(len(scores) - ROWS_SHOWN)
