import shlex
import sqlite3
from contextlib import closing
from xml.etree import ElementTree

import pytest

from harness import make_failure_step
from playtest.execution import local
from playtest.results.output_directory import load_regression, lock_output_directory

UNSAFE_TEXT = "\x00\x1b[2J</testcase>]]><script>alert(1)</script>\uffff|`"


def read_junit(sandbox):
    return ElementTree.parse(sandbox.output_directory / "junit.xml").getroot()


def test_failure_records_signature_waveform_and_replay_command(toy):
    toy.write_script({"toy.top.boots": make_failure_step(when="at 4 us")})
    text = toy("run", "--set", "items=a b", status=1)
    run = toy.read_runs()[1]
    assert (run["verdict"], run["signature"]) == ("fail", "board: item differs")
    assert (toy.output_directory / run["waveform"]).exists()
    assert "FAIL toy.top.boots  seed 1  at 4 us" in text
    assert run["replay"] in text
    assert (read_junit(toy).get("tests"), read_junit(toy).get("failures")) == ("2", "1")

    toy(*shlex.split(run["replay"])[1:], status=1)
    assert toy.take_requests()[-1]["settings"] == {"items": "a b"}
    assert toy.read_verdicts(toy.root / "out/debug") == {("toy.top.boots", 1): "fail"}


@pytest.mark.parametrize(
    ("step", "verdict", "status"),
    [
        ({"checks": 0}, "unchecked", 1),
        ({"verdict": "timeout"}, "timeout", 1),
        ({"exit": 0}, "crash", 1),
        ({"raw": "PASS"}, "error", 3),
        ({"verdict": "passed"}, "error", 3),
        ({"seed": 9}, "error", 3),
    ],
)
def test_invalid_pass_is_rejected_without_affecting_next_run(toy, step, verdict, status):
    toy.write_script({"toy.top.boots/1": step})
    toy("run", "toy.top", "--seeds", "2", "-j1", status=status)
    assert list(toy.read_verdicts().values()) == [verdict, "pass"]


def test_unresponsive_bench_is_killed(toy, monkeypatch):
    monkeypatch.setattr(local, "RESPONSE_TIMEOUT_MARGIN_SECONDS", 0)
    toy.write_script({"*": {"sleep": 999}})
    toy("run", "toy.top", "--timeout", "0.1", "--memory", "2G", status=1)
    [run] = toy.read_runs()
    assert run["verdict"] == "timeout"
    assert "--timeout 0.1 --memory 2048M" in run["replay"]


def test_build_failure_replaces_previous_results(toy):
    toy()
    toy.edit_file("toy.sv", "endmodule", "")
    text = toy(status=3)
    assert "toy.sv:13:1: syntax error" in text
    assert "--build" not in text, "the failed step's command line is noise"
    assert set(toy.read_verdicts().values()) == {"error"}
    assert read_junit(toy).get("errors") == "2"
    assert "PASSED" not in (toy.output_directory / "report/index.html").read_text()


def test_configure_failure_replaces_previous_results(toy):
    toy()
    toy.edit_file("CMakeLists.txt", "configure_file(spec", "no_such_command(spec")
    assert "no_such_command" in toy(status=3)
    assert set(toy.read_verdicts().values()) == {"error"}


def test_unmatched_pattern_keeps_previous_results(toy):
    toy()
    toy("run", "nothing", status=2)
    assert len(toy.read_runs()) == 2


def test_large_unsafe_logs_give_bounded_escaped_files(toy):
    toy.write_script(
        {"*": make_failure_step(UNSAFE_TEXT * 100, message=UNSAFE_TEXT * 9999, log=UNSAFE_TEXT * 2000)}
    )
    assert "\x1b" not in toy("run", "--seeds", "3", status=1)
    assert len(read_junit(toy).findall(".//failure")) == 6
    for name in ("junit.xml", "results.json", "summary.md", "report/index.html"):
        assert (toy.output_directory / name).stat().st_size < 300_000
    assert "<script>alert" not in (toy.output_directory / "report/index.html").read_text()
    unindented = [
        line for line in (toy.output_directory / "summary.md").read_text().splitlines() if line[:1] != " "
    ]
    assert "<script>" not in "".join(unindented)


def test_failure_buckets_distinguish_new_from_known(toy):
    toy.write_script({"toy.block.quick": make_failure_step("old")})
    toy("run", "--seeds", "5", status=1)
    toy.write_script(
        {"toy.block.quick": make_failure_step("old"), "toy.top.boots/2": make_failure_step("fresh")}
    )
    toy("run", "--seeds", "5", status=1)
    regression = load_regression(toy.output_directory)
    buckets = [
        (bucket.signature, bucket.runs, bucket.shortest.seed, bool(bucket.known_since))
        for bucket in regression.failures
    ]
    assert buckets == [("old", 5, 1, True), ("fresh", 1, 2, False)]
    assert [entry.designs["toy"].passed for entry in regression.history] == [5, 4]


def test_signature_is_new_when_it_recurs_after_fix(toy):
    for script, status in [({"*": make_failure_step()}, 1), ({}, 0), ({"*": make_failure_step()}, 1)]:
        toy.write_script(script)
        toy(status=status)
    assert load_regression(toy.output_directory).failures[0].known_since is None


def test_unreadable_history_is_reported_and_unmodified(toy, tmp_path):
    history = tmp_path / "history"
    with closing(sqlite3.connect(history)) as database:
        database.execute("PRAGMA user_version = 99")
    assert f"{history}: format 99 is from a later Playtest" in toy("run", "--history", history, status=2)
    history.write_text("not a database" * 99)
    assert str(history) in toy("run", "--history", history, status=2)
    assert history.read_text().startswith("not a database")


def test_passing_runs_create_no_per_run_files(toy):
    toy()
    initial_files = set(toy.output_directory.rglob("*"))
    toy("run", "--seeds", "50")
    assert {
        file for file in set(toy.output_directory.rglob("*")) - initial_files if "report" not in file.parts
    } == set()
    assert not (toy.output_directory / "journal.jsonl").exists()


def test_server_is_reused_per_worker_and_bench(toy):
    toy("run", "--seeds", "20", "-j2")
    assert len({request["pid"] for request in toy.take_requests()}) <= 4


def test_locked_output_directory_is_rejected(toy):
    with lock_output_directory(toy.output_directory):
        assert "another Playtest command" in toy(status=2)
