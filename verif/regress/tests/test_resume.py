import resource
import signal

import psutil
import pytest

from harness import make_failure_step, wait_until

RUN_SIX_SEEDS = ("run", "toy.top", "--seeds", "6", "-j1")


def start_and_block_at_seed_4(toy):
    toy.write_script({"toy.top.boots/4": {"sleep": 999}})
    process = toy.start_process(*RUN_SIX_SEEDS)
    log = toy.root / "requests.jsonl"
    wait_until(lambda: log.exists() and log.read_text().count("\n") == 4)
    return process, psutil.Process(toy.take_requests()[-1]["pid"])


def assert_resume_matches_full_run(toy, first_pending_seed):
    toy.write_script({})
    toy.take_requests()
    toy("run", "--resume", "-j1")
    assert [seed for _, seed in toy.take_requested_runs()] == list(range(first_pending_seed, 7))
    toy(*RUN_SIX_SEEDS, "--out", toy.root / "whole")
    assert toy.read_outcomes() == toy.read_outcomes(toy.root / "whole")
    assert (toy.output_directory / "lcov.info").read_text() == (toy.root / "whole/lcov.info").read_text()


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_signal_kills_servers_and_reports_finished_runs(toy, signal_number):
    process, server = start_and_block_at_seed_4(toy)
    process.send_signal(signal_number)
    assert "INTERRUPTED: 3 of 6 runs passed (3 cancelled)" in process.communicate()[0]
    assert process.returncode == 130
    assert not server.is_running()
    assert list(toy.read_verdicts().values()) == ["pass"] * 3 + ["cancelled"] * 3
    assert "did not finish" in (toy.output_directory / "junit.xml").read_text()
    assert_resume_matches_full_run(toy, 4)


def test_sigkill_keeps_journal_and_no_stale_results(toy):
    toy()
    toy.take_requests()
    process, server = start_and_block_at_seed_4(toy)
    process.kill()
    server.kill()
    process.communicate()
    assert not (toy.output_directory / "results.json").exists()
    assert "unfinished" in toy("merge", toy.output_directory, status=2)
    assert_resume_matches_full_run(toy, 4)


def test_resume_after_full_disk(toy):
    process, server = start_and_block_at_seed_4(toy)
    size_limit = (
        toy.output_directory / "journal.jsonl"
    ).stat().st_size + 20  # Fits only part of the next line.
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (size_limit, size_limit))
    toy.write_script({})
    server.kill()
    assert "--resume does the rest" in process.communicate()[0]
    assert process.returncode == 3
    assert_resume_matches_full_run(toy, 4)


def test_fail_fast_stops_and_resume_keeps_the_failure(toy):
    toy.write_script({"toy.top.boots/2": make_failure_step()})
    toy(*RUN_SIX_SEEDS, "--fail-fast", status=1)
    assert list(toy.read_verdicts().values()) == ["pass", "fail"] + ["cancelled"] * 4
    toy(*RUN_SIX_SEEDS, "--resume", status=1)
    assert list(toy.read_verdicts().values()) == ["pass", "fail"] + ["pass"] * 4
    assert "Nothing is left" in toy(*RUN_SIX_SEEDS, "--resume", status=1)


def test_resume_rejects_changed_options_and_sources(toy):
    toy(*RUN_SIX_SEEDS, "--resume")
    assert "other tests, seeds or settings" in toy("run", "toy.block", "--resume", status=2)
    toy.edit_file("toy.sv", "== 0", "== 1")
    assert "toy.top has changed" in toy("run", "--resume", status=2)
