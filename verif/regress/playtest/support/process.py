"""Runs external programs, and turns their failures into ToolError. Imports only the standard library."""

import os
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from .errors import ToolError
from .text import truncate_middle

Command = Sequence[str | Path]
_MAX_MESSAGE_CHARACTERS = 8000


def run_tool(
    command: Command,
    directory: Path | None = None,
    error_context: str = "",
    *,
    environment: Mapping[str, str] | None = None,
    input_text: str | None = None,
    timeout_seconds: float | None = None,
    merge_stderr: bool = False,
    check: bool = True,
    decode_errors: str = "replace",
    pass_fds: Sequence[int] = (),
) -> subprocess.CompletedProcess[str]:
    """Runs `command` in `directory`, with `environment` added to this process's, and captures its output.

    Raises ToolError, prefixed by `error_context`, if the program cannot start, exceeds `timeout_seconds`, or
    (with `check`) exits with a nonzero status. Pass `decode_errors="surrogateescape"` if the output is data.
    """
    error_context = error_context or f"{shlex.join(map(str, command))} failed"
    try:
        result = subprocess.run(
            command,
            cwd=directory,
            env={**os.environ, **environment} if environment else None,
            input=input_text,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if merge_stderr else subprocess.PIPE,
            timeout=timeout_seconds,
            encoding="utf-8",
            errors=decode_errors,
            pass_fds=pass_fds,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ToolError(f"{error_context}: {error}") from None
    if check and result.returncode:
        output = (result.stdout + (result.stderr or "")).rstrip() or f"exit status {result.returncode}"
        raise ToolError(f"{error_context}:\n{truncate_middle(output, _MAX_MESSAGE_CHARACTERS)}")
    return result
