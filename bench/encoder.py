"""The ranker with a pretrained encoder, which it downloads on first use."""

from importlib.util import find_spec

from bench.measure import installation, public_data
from bench.ranker import measured


def run() -> None:
    if not find_spec("transformers"):
        print("  skipped: the encoder extra is not installed")
    elif path := public_data("balkans/scored.csv"):
        with installation() as goldsmith:
            for split in ("sets", "concepts"):
                measured(goldsmith, path, "encoder", split, 0.66)
