"""Files that a released version stored open without loss."""

import json
import shutil

import pytest

from harness import FIXTURES
from playtest.cli import main
from playtest.execution.replay import Replay
from playtest.report.signoff_page import write_signoff_page
from playtest.results.history import History
from playtest.results.output_directory import load_regression, save_regression
from playtest.results.signoff_record import SignoffRecord
from playtest.support.json_store import read_json


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(FIXTURES / "format_1", tmp_path / "stored")


def assert_contains(actual, expected, path="$"):
    """Asserts that the JSON value `actual` has all that `expected` has. It may have more keys."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert key in actual, f"{path}.{key} is lost"
            assert_contains(actual[key], value, f"{path}.{key}")
    elif isinstance(expected, list):
        for index, (actual_item, expected_item) in enumerate(zip(actual, expected, strict=True)):
            assert_contains(actual_item, expected_item, f"{path}[{index}]")
    else:
        assert actual == expected, path


def assert_file_preserved(new_file, old_file):
    assert_contains(json.loads(new_file.read_text()), json.loads(old_file.read_text()))


def test_assert_contains_detects_a_lost_key():
    with pytest.raises(AssertionError, match=r"\$\.runs\[0\]\.seed is lost"):
        assert_contains({"runs": [{}]}, {"runs": [{"seed": 1}]})


@pytest.mark.parametrize("name", ["passing_run", "failing_run"])
def test_results_and_coverage_survive_a_round_trip(stored, tmp_path, name):
    save_regression(load_regression(stored / name), tmp_path)
    for file in (stored / name).glob("*.json"):
        assert_file_preserved(tmp_path / file.name, file)


def test_merge_reads_results_with_their_files_and_history(stored, tmp_path):
    history, merged = stored / "failing_history.sqlite", tmp_path / "merged"
    assert main(["merge", f"{stored}/failing_run", f"--out={merged}", f"--history={history}"]) == 1
    regression = load_regression(merged)
    assert [(merged / run.waveform).stat().st_size for run in regression.runs] == [4990, 2338]
    assert regression.failures[0].known_since < regression.metadata.started
    assert "board: item _ differs" in (merged / "report/index.html").read_text()


def test_history_keeps_failing_seeds_durations_and_trends(stored):
    options = load_regression(stored / "failing_run").metadata.run_options
    failing_runs = History(stored / "failing_history.sqlite").get_failing_runs(options)
    assert failing_runs == [("relay.block.passes_bytes", 1), ("relay.block.passes_bytes", 2)]
    history, regression = History(stored / "passing_history.sqlite"), load_regression(stored / "passing_run")
    assert list(history.get_durations()) == ["meter.block.adds_up"]
    stored_trend = regression.history
    history.record_regression(regression)
    assert len(stored_trend) == 2 and regression.history == stored_trend


def test_replay_file_survives_a_round_trip(stored, tmp_path):
    read_json(stored / "replay.json", Replay).save_file(tmp_path / "replay.json")
    assert_file_preserved(tmp_path / "replay.json", stored / "replay.json")


def test_signoff_record_survives_a_round_trip(stored, tmp_path):
    record = SignoffRecord.load_file(stored / "signoff")
    assert record.designs["meter"].passed and not record.designs["meter"].failure_reasons
    record.save_file(tmp_path)
    assert_file_preserved(tmp_path / "signoff.json", stored / "signoff/signoff.json")
    write_signoff_page(record, stored, tmp_path)
    assert "40 of 40 mutants caught" in (tmp_path / "report/signoff.html").read_text()
