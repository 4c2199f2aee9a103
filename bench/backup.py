"""A million judgments, moved from SQLite to PostgreSQL and back."""

from bench.measure import figure, installation, timed
from bench.server.stages import launch, scene
from tests.installation import Installation
from tests.servers import postgres_server

JUDGMENTS = 1_000_000


def run() -> None:
    with (
        installation() as first,
        installation() as second,
        installation() as third,
        postgres_server() as server,
    ):
        launch(first, JUDGMENTS)
        scene(first, "sessions", 20)
        scene(first, "answered", JUDGMENTS)
        second = Installation(second.home, server.new_database())
        move("SQLite", first, "PostgreSQL", second)
        move("PostgreSQL", second, "SQLite", third)


def move(origin: str, source: Installation, destination: str, target: Installation) -> None:
    file = source.home / "backup.zip"
    for label, run in [
        (f"backup of {JUDGMENTS:,} judgments from {origin}", timed(source, "backup", file)),
        (f"restore to {destination}", timed(target, "restore", file)),
    ]:
        figure(label, run.seconds, "s")
        figure("  peak memory", run.megabytes, "MB", most=500)
    figure("  the file", file.stat().st_size / 2**20, "MB")
