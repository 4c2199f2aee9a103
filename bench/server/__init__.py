"""What a claim-and-answer cycle costs the real server, how annotators fare in a crowd, and a large export."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from statistics import median

from bench.measure import figure, timed
from bench.server.clients import Annotator
from bench.server.crowding import crowded
from bench.server.stages import STUDY, OneMachine, Running, TeamServer, launch, scene
from tests.installation import Installation

RUNS = 3
TEAM, CYCLES_EACH, CROWD = 20, 40, 200
SMALL, LARGE = 10_000, 1_000_000


def run() -> None:
    for kind in (OneMachine, TeamServer):
        print(f" {kind.title}", flush=True)
        with ExitStack() as stack:
            large = costs(kind(stack))
            export(large)
        with ExitStack() as stack:
            crowd(kind(stack))


def cycle_cost(server: Running, sessions: list[str]) -> float:
    """Milliseconds of processor time, in all of the server's processes."""
    team = [Annotator(server.url, STUDY, session) for session in sessions]
    with ThreadPoolExecutor(len(team)) as pool:
        list(pool.map(lambda each: [each.cycle() for _ in range(5)], team))
        before = server.cpu_seconds()
        list(pool.map(lambda each: [each.cycle() for _ in range(CYCLES_EACH)], team))
    return 1000 * (server.cpu_seconds() - before) / (len(team) * CYCLES_EACH)


def costs(kind: OneMachine) -> Installation:
    small, large = kind.install(), kind.install()
    launch(small, SMALL)
    launch(large, LARGE)
    few, many = (scene(each, "sessions", TEAM)[1:] for each in (small, large))
    mostly_done = kind.install(like=large)
    scene(mostly_done, "answered", LARGE * 9 // 10)
    cases = {
        "bare": (kind.serve_bare, small, few),
        "small": (kind.serve, small, few),
        "large": (kind.serve, large, many),
        "done": (kind.serve, mostly_done, many),
    }
    found = defaultdict(list)
    for _ in range(RUNS):
        for name, (serve, goldsmith, sessions) in cases.items():
            with serve(goldsmith) as server:
                found[name].append(cycle_cost(server, sessions))
    cost = {name: median(values) for name, values in found.items()}
    figure("a bare Django view", cost["bare"], "ms")
    figure(f"a cycle at {SMALL:,} tasks", cost["small"], "ms", most=15)
    figure(f"  at {LARGE:,} tasks, times as much", cost["large"] / cost["small"], most=1.25)
    figure("  and with nine tenths of them done", cost["done"] / cost["small"], most=1.25)
    return mostly_done


def export(goldsmith: Installation) -> None:
    scene(goldsmith, "answered", LARGE)
    runs = [timed(goldsmith, "export", STUDY, "--out", goldsmith.home / "gold") for _ in range(RUNS)]
    figure("a million judgments exported", median(each.seconds for each in runs), "s", most=60)
    figure("  peak memory", median(each.megabytes for each in runs), "MB", most=500)


def crowd(kind: OneMachine) -> None:
    goldsmith = kind.install()
    launch(goldsmith, 5 * SMALL)
    manager, *sessions = scene(goldsmith, "sessions", CROWD)
    scene(goldsmith, "answered", 3 * SMALL)
    runs = []
    with kind.serve(goldsmith) as server:
        for number in range(RUNS):
            timed(goldsmith, "create", f"empty-{number}", "--type", "best-worst")
            runs.append(crowded(server.url, manager, sessions, f"empty-{number}"))
    figure(
        f"{CROWD} annotators and a busy manager: 95th percentile",
        median(each.milliseconds for each in runs),
        "ms",
        most=250,
    )
    figure("  errors in all runs", sum(each.errors for each in runs), most=0)
