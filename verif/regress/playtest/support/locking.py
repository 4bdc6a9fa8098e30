"""Inter-process locks on directories. Imports only the standard library, since tool set-up uses it."""

import fcntl
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import UsageError

LOCK_FILE = ".playtest.lock"


@contextmanager
def lock_directory(directory: Path, wait: bool = True) -> Iterator[None]:
    """Creates and locks `directory`. The operating system releases the lock if the process ends."""
    try:
        directory.mkdir(parents=True, exist_ok=True)
        file = (directory / LOCK_FILE).open("a")
    except OSError as error:
        raise UsageError(f"cannot write to {directory}: {error.strerror}") from None
    with file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if not wait:
                raise UsageError(f"another Playtest command is writing to {directory}") from None
            print(f"Waiting for another Playtest command to finish with {directory}", file=sys.stderr)
            fcntl.flock(file, fcntl.LOCK_EX)
        yield
