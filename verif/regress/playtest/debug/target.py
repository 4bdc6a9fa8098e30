"""The test and seed that are being debugged."""

import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from ..execution.local import LocalPool
from ..execution.protocol import Job, RunResponse
from ..execution.replay import Replay
from ..run.launcher import Launcher


@dataclass(frozen=True)
class DebugTarget:
    launcher: Launcher
    pool: LocalPool
    test: str
    seed: int

    def make_job(self, **request_fields: Any) -> Job:
        """Returns a job for this test and seed. Tracing is off unless `request_fields` enables it."""
        return self.launcher.make_job(self.test, self.seed, **{"waves": "off", **request_fields})

    def run_test(self, **request_fields: Any) -> RunResponse:
        """Runs the test once with `request_fields`, and returns the response."""
        return self.pool.run_job(self.make_job(**request_fields))

    def with_replay(self, replay: Replay, path: Path) -> "DebugTarget":
        """Returns a target on the same models that runs `replay`, which is saved at `path`."""
        launcher = copy.copy(self.launcher)
        launcher.options = msgspec.structs.replace(launcher.options, settings={}, replay=str(path))
        return DebugTarget(launcher, self.pool, replay.test, replay.seed)
