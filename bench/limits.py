"""What files at and past the limits cost, and how launching and loading grow with their size."""

import json
import sys
import tempfile
from collections.abc import Callable, Iterable
from itertools import chain, repeat
from pathlib import Path

from bench.measure import figure, installation, measured, timed
from tests.files.oversized import CASES, WIDE, refusals
from tests.installation import Installation

# Each file's text in pieces, and what its refusal says.
LARGE: dict[str, tuple[Callable[[], Iterable[str]], str]] = {
    "16,001 headers and 6,000 rows.csv": (lambda: [WIDE, "\nb" * 6000], "20,000,000 cells"),
    "190 MB on one line.json": (
        lambda: chain("[", repeat('"ab",' * 10**6, 38), ['"ab"]']),
        "10,000,000 values",
    ),
    "5 million lines.csv": (lambda: chain(["item\n"], (f"w{n}\n" for n in range(5 * 10**6))), "is 1,000,000"),
    "5 million lines.txt": (lambda: (f"w{n}\n" for n in range(5 * 10**6)), "is 1,000,000"),
    "5 million lines.jsonl": (lambda: repeat('{"item": "a"}\n' * 10**6, 5), "2,000,000 objects"),
    "80 million cells.csv": (
        lambda: chain(["item,b,c,d,e,f,g,h,i,j\n"], repeat("a,a,a,a,a,a,a,a,a,a\n" * 10**6, 8)),
        "64,000,000 cells",
    ),
}

# The largest tables that are allowed, and the seconds and megabytes that docs/files.md says reading one may need.
LARGEST: dict[str, tuple[Callable[[], Iterable[str]], int, int]] = {
    "200 MB of items.csv": (lambda: chain(["item\n"], (f"{n:a<208}\n" for n in range(10**6))), 10, 1024),
    "10 million different lines.csv": (
        lambda: chain(["item\n"], (f"{n:a<19}\n" for n in range(10**7 - 1))),
        60,
        3072,
    ),
    "64 million cells.csv": (
        lambda: chain(["item,b,c,d,e,f,g,h\n"], repeat("ab,cd,ef,gh,ij,kl,mn,op\n" * 10**6, 8)),
        60,
        3072,
    ),
    "20 million different cells.csv": (
        lambda: chain(
            ["item,b,c,d,e,f,g,h,i,j\n"],
            (",".join(map(str, range(n, n + 10))) + "\n" for n in range(0, 2 * 10**7, 10)),
        ),
        60,
        3072,
    ),
    "10 million values.jsonl": (
        lambda: (
            json.dumps({key: f"{key}{n}" for key in ("item", "b", "c", "d", "e")}) + "\n"
            for n in range(2 * 10**6)
        ),
        60,
        3072,
    ),
}
READ = "import sys; from tasks.files import read_table; read_table(sys.argv[1], expect=['item'])"


def run() -> None:
    with tempfile.TemporaryDirectory(prefix="goldsmith-bench-") as folder:
        for name, refusal in refusals(Path(folder)).items():
            if (cause := CASES[name][2]) not in refusal["message"]:
                raise RuntimeError(f"{name}: {refusal['message']}")
            figure(f"{name}: {cause}", refusal["seconds"], "s", most=10)
        for part in (large_files, largest_files, many_abstracts, many_people, adaptive_launches):
            with installation() as goldsmith:
                part(goldsmith, Path(folder))


def large_files(goldsmith: Installation, folder: Path) -> None:
    timed(goldsmith, "create", "large", "--type", "best-worst")
    for name, (pieces, refusal) in LARGE.items():
        with (folder / name).open("w") as file:
            file.writelines(pieces())
        taken = timed(goldsmith, "load", "large", folder / name, refusal=refusal)
        figure(f"{name}: refused, CPU time", taken.cpu_seconds, "s", most=10)
        figure("  peak memory", taken.megabytes, "MB", most=1024)
        (folder / name).unlink()


def largest_files(goldsmith: Installation, folder: Path, names: Iterable[str] = LARGEST) -> None:
    for name in names:
        pieces, most_seconds, most_megabytes = LARGEST[name]
        with (folder / name).open("w") as file:
            file.writelines(pieces())
        taken = measured([sys.executable, "-c", READ, str(folder / name)], goldsmith.env)
        figure(f"{name}: read, CPU time", taken.cpu_seconds, "s", most=most_seconds)
        figure("  peak memory", taken.megabytes, "MB", most=most_megabytes)
        (folder / name).unlink()


def many_abstracts(goldsmith: Installation, folder: Path) -> None:
    abstracts = [{"annotator": f"writer {n}", "text": f"Summary {n}."} for n in range(100)]
    (folder / "story.jsonl").write_text(json.dumps({"text": "She left. We wept.", "abstracts": abstracts}))
    timed(goldsmith, "create", "story", "--type", "narrative")
    timed(goldsmith, "load", "story", folder / "story.jsonl")
    launch = timed(goldsmith, "launch", "story")
    figure("Launching a story with 100 abstracts, CPU time", launch.cpu_seconds, "s", most=10)


def many_people(goldsmith: Installation, folder: Path) -> None:
    seconds = []
    for people in (21, 6000):
        rows = (f"p{n % people},a{n % 499},b{n % 503},c,d,a{n % 499},d\n" for n in range(60_000))
        (folder / "judged.csv").write_text(
            "annotator,Item1,Item2,Item3,Item4,BestItem,WorstItem\n" + "".join(rows)
        )
        timed(goldsmith, "create", f"by-{people}", "--type", "best-worst")
        seconds.append(timed(goldsmith, "load", f"by-{people}", folder / "judged.csv").cpu_seconds)
        figure(f"Loading 60,000 judgments by {people:,} people, CPU time", seconds[-1], "s")
    figure("  the second over the first", seconds[1] / seconds[0], most=1.5)


def adaptive_launches(
    goldsmith: Installation, folder: Path, counts: Iterable[int] = (30_000, 300_000, 900_000)
) -> None:
    for count in counts:
        (folder / "items.txt").write_text("".join(f"word {n}\n" for n in range(10_000)))
        timed(goldsmith, "create", name := f"adaptive-{count}", "--type", "best-worst")
        timed(goldsmith, "load", name, folder / "items.txt")
        timed(goldsmith, "configure", name, "--set", "method=adaptive", "--set", f"tuple_count={count}")
        taken = timed(goldsmith, "launch", name)
        figure(f"Launching {count:,} adaptive tuples, CPU time", taken.cpu_seconds, "s")
        figure("  peak memory", taken.megabytes, "MB", most=1024)
