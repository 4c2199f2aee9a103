"""The rankers that need no download, on the Balkans candidates. Seed 0 settled their design, so it is not used."""

from pathlib import Path

import pandas as pd

from bench.measure import Run, figure, installation, public_data, timed
from tests.installation import Installation

SEED = 1


def measured(
    goldsmith: Installation,
    path: Path,
    model: str,
    split: str,
    spearman: float,
    top_pick: float | None = None,
) -> Run:
    run = timed(goldsmith, "train", path, "--model", model, "--split", split, "--seed", SEED, "--json")
    low, high = run.json["interval"]
    figure(f"{model}, by {split}: Spearman ({low:.3f} to {high:.3f})", run.json["spearman"], least=spearman)
    figure(f"  top pick (at best {run.json['best_pick']:.2f})", run.json["top_pick"], least=top_pick)
    figure("  time", run.seconds, "s", most=45 if model == "context" else None)
    figure("  peak memory", run.megabytes, "MB", most=1024 if model == "context" else None)
    return run


def run() -> None:
    if not (path := public_data("balkans/scored.csv")):
        return
    with installation() as goldsmith:
        once = measured(goldsmith, path, "context", "sets", 0.61, 1.35)
        measured(goldsmith, path, "context", "concepts", 0.61, 1.35)
        larger = goldsmith.home / "larger.csv"
        _ten_times(pd.read_csv(path, keep_default_na=False)).to_csv(larger, index=False)
        tenfold = timed(goldsmith, "train", larger, "--seed", SEED)
        figure("context on ten times the data: times as long", tenfold.seconds / once.seconds, most=15)
        figure("  peak memory", tenfold.megabytes, "MB")

        for split in ("sets", "concepts"):
            report = measured(goldsmith, path, "paper", split, 0.443).json
            for name, baseline in report["baselines"].items():
                label = f"  {name} baseline (top pick {baseline['top_pick']:.2f}): Spearman"
                figure(label, baseline["spearman"], most=report["spearman"])


def _ten_times(frame: pd.DataFrame) -> pd.DataFrame:
    """Ten copies, each in sets of its own."""
    return pd.concat([frame.assign(set=frame["set"] + f" {copy}") for copy in range(10)])
