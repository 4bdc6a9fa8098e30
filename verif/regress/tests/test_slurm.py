"""Against a real one-node Slurm, which ci/slurm starts on loopback."""

import signal
import subprocess
import tempfile
from pathlib import Path

import psutil
import pytest

from harness import REPOSITORY, Sandbox, make_failure_step, wait_until

SEEDS = ("run", "--seeds", "6")
ON_SLURM = (*SEEDS, "--executor", "slurm")


@pytest.fixture(scope="module")
def cluster():
    # Not under tmp_path, because a socket's path must be short.
    with tempfile.TemporaryDirectory(prefix="slurm") as directory, pytest.MonkeyPatch.context() as patch:
        started = subprocess.run([REPOSITORY / "ci/slurm", "start", directory])
        if started.returncode == 77:
            pytest.skip("this host's name does not resolve to loopback")
        started.check_returncode()
        patch.setenv("SLURM_CONF", f"{directory}/slurm.conf")
        daemons = [psutil.Process(int(file.read_text())) for file in Path(directory).glob("*.pid")]
        try:
            yield daemons
        finally:
            subprocess.run([REPOSITORY / "ci/slurm", "stop", directory], check=True)


def run_slurm_command(*command):
    return subprocess.check_output(command, text=True).split()


def start_blocked_regression(toy):
    """Starts a regression that blocks in one run. Returns the runner and that run's array task."""
    toy.write_script({"toy.top.boots/3": {"sleep": 999}, "toy.block.quick/2": make_failure_step()})
    process = toy.start_process(*ON_SLURM)
    wait_until(
        lambda: toy.count_journal_entries() == 10 and len(run_slurm_command("squeue", "-h", "-o%i")) == 1
    )
    toy.write_script({"toy.block.quick/2": make_failure_step()})
    return process, run_slurm_command("squeue", "-h", "-o%i")[0]


def test_the_cluster_listens_on_loopback_only(cluster):
    addresses = [c.laddr.ip for daemon in cluster for c in daemon.net_connections() if c.status == "LISTEN"]
    assert len(addresses) == 2
    assert all(address.startswith("127.") for address in addresses)


def test_cancelled_task_is_retried_and_matches_local_results(cluster, toy):
    process, task = start_blocked_regression(toy)
    run_slurm_command("scancel", task)
    assert "lost 2 runs" in process.communicate()[0]
    assert process.returncode == 1
    assert not (toy.output_directory / "slurm").exists()
    toy(*SEEDS, "--out", toy.root / "local", status=1)
    assert toy.read_outcomes() == toy.read_outcomes(toy.root / "local")


def test_requeued_task_records_each_run_once(cluster, toy):
    process, task = start_blocked_regression(toy)
    run_slurm_command("scontrol", "requeue", task)
    wait_until(lambda: run_slurm_command("squeue", "-h", "-o%T") == ["PENDING"])
    run_slurm_command("scontrol", "update", f"JobId={task}", "StartTime=now")
    process.communicate()
    toy(*SEEDS, "--out", toy.root / "local", status=1)
    assert toy.read_outcomes() == toy.read_outcomes(toy.root / "local")


def test_sigint_cancels_array(cluster, toy):
    process, _ = start_blocked_regression(toy)
    process.send_signal(signal.SIGINT)
    assert "2 cancelled" in process.communicate()[0]
    wait_until(lambda: not run_slurm_command("squeue", "-h"))


def test_repeatedly_lost_jobs_are_errors(cluster, toy):
    text = toy("run", "--executor", "slurm", "--slurm", f"output={toy.root}/no/such/directory", status=3)
    assert "no answer in 3 attempts" in text
    assert set(toy.read_verdicts().values()) == {"error"}


def test_rejected_submission_reports_slurm_error(cluster, toy):
    assert "nvalid partition" in toy(*ON_SLURM, "--slurm", "partition=absent", status=3)


def test_march_native_build_is_rejected(cluster, toy):
    toy.edit_file(
        "CMakeLists.txt", "foreach(bench", "add_custom_target(fast c++ -march=native)\nforeach(bench"
    )
    assert "-march=native" in toy(*ON_SLURM, status=2)


@pytest.mark.nightly
def test_local_sharded_and_slurm_results_match(cluster, tmp_path):
    repository = Sandbox(REPOSITORY)

    def run_and_get_outcomes(name, *arguments):
        repository(*arguments, "--out", tmp_path / name, "--history", tmp_path / "history")
        return repository.read_outcomes(tmp_path / name)

    three_seeds = ("run", "--seeds", "3")
    for number in "123":
        run_and_get_outcomes(number, *three_seeds, "--shard", f"{number}/3")
    local = run_and_get_outcomes("local", *three_seeds)
    assert run_and_get_outcomes("merged", "merge", *(tmp_path / number for number in "123")) == local
    assert run_and_get_outcomes("slurm", *three_seeds, "--executor", "slurm") == local
