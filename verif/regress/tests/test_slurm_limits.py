"""Against mock Slurm commands, which enforce limits that the cluster of ci/slurm cannot."""

import json
import os
import shlex
import sys

import pytest

from harness import FIXTURES

ON_SLURM = ("run", "--executor", "slurm")


@pytest.fixture
def set_limits(tmp_path, monkeypatch):
    """Puts the mocks on PATH. The returned function sets their limits, and returns their job log."""
    for name in ("sbatch", "squeue", "scancel", "scontrol", "srun"):
        command = shlex.join([sys.executable, "-S", str(FIXTURES / "fake_slurm/slurm.py"), name])
        (tmp_path / name).write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setenv("FAKE_SLURM", str(tmp_path))

    def write_limits(**limits):
        (tmp_path / "limits.json").write_text(json.dumps(limits))
        return tmp_path / "accepted.jsonl"

    return write_limits


def test_requests_shrink_to_the_limits_of_the_named_cluster(toy, set_limits, monkeypatch):
    monkeypatch.setenv("SQUEUE_STATES", "RUNNING")
    log = set_limits(cluster="east", max_submit=2, max_wall=15)
    text = toy(*ON_SLURM, "--seeds", "4", "-j", "8", "--slurm", "clusters=east")
    assert "is pending: QOSMaxWallDurationPerJobLimit" in text
    jobs = [json.loads(line) for line in log.read_text().splitlines()]
    assert [(job["options"]["time"], job["task_count"]) for job in jobs] == [("20", 2), ("10", 2)]
    assert not (toy.output_directory / "slurm").exists()


def test_impossible_requests_are_errors(toy, set_limits, tmp_path):
    set_limits(cluster="east", max_wall=15)
    text = toy(*ON_SLURM, "--slurm", "time=16", "--slurm", "clusters=east", status=3)
    assert "cannot start job 7: QOSMaxWallDurationPerJobLimit" in text
    assert not (tmp_path / "job.json").exists(), "the job must be cancelled"
    set_limits(max_submit=0)
    assert "QOSMaxSubmitJobPerUserLimit" in toy(*ON_SLURM, status=3)
    assert "one cluster" in toy(*ON_SLURM, "--slurm", "clusters=east,west", status=2)


@pytest.mark.nightly
def test_budget_holds_with_fewer_slots_than_requested(toy, set_limits):
    log = set_limits(max_submit=2)
    toy.write_script({"*": {"sleep": 0.5}})
    toy(*ON_SLURM, "-j", "4", "--budget", "40s")
    assert len(log.read_text().splitlines()) > 1, "the budget must add an array"
    assert toy.read_results()["info"]["seconds"] < 70
