import secrets
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path


@cache
def stored_secret(home: Path) -> str:
    """The key that signs sessions and links: made on first use, and readable by its owner alone."""
    path = home / "secret-key"
    if not path.exists():
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=home) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            # Linking fails if the name is taken, so processes that start together agree on one key.
            path.hardlink_to(draft.name)
    return path.read_text().strip()
