"""Samples each output during reset, from many random initial states."""

import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from ..execution.local import LocalPool
from ..project.project import Project
from ..run.launcher import Launcher

SEED_COUNT = 256


@dataclass(frozen=True)
class ProbeResult:
    constant_outputs: dict[str, str] = field(default_factory=dict)  # Hexadecimal values by name.
    varying_outputs: list[str] = field(default_factory=list)
    failure: str = ""


def probe_outputs(project: Project, bench: str) -> ProbeResult:
    """Runs the probe test of `bench`, which writes each output's value to a file, with SEED_COUNT seeds."""
    [test] = project.build_and_list_tests([bench])
    values: dict[str, set[str]] = {}
    with tempfile.TemporaryDirectory() as output_directory, LocalPool(project.worker_count) as pool:
        launcher = Launcher(project, Path(output_directory), request_fields={"waves": "off"})
        for job, response in pool.run_jobs(launcher.make_job(test.name, seed) for seed in range(SEED_COUNT)):
            if response.verdict != "unchecked":
                return ProbeResult(failure=f"{response.message}  {response.file}:{response.line}")
            for line in Path(job.request.directory, "outputs.txt").read_text(encoding="utf-8").splitlines():
                name, value = line.split()
                values.setdefault(name, set()).add(value)
    constant_outputs = {name: min(observed) for name, observed in values.items() if len(observed) == 1}
    return ProbeResult(constant_outputs, [name for name in values if name not in constant_outputs])
