import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness import make_failure_step
from playtest.run.selection import select_shard_runs
from playtest.support.test_patterns import get_bench_name, match_cli_pattern, select_candidate_benches

SMOKE = [("toy.block.quick", 1), ("toy.top.boots", 1)]
MAX_SEED = 2**64 - 1


def test_default_suite_is_smoke(toy):
    assert "PASSED: 2 of 2 runs passed" in toy()
    assert list(toy.read_verdicts()) == SMOKE
    assert toy.read_results()["format"] == 1
    assert toy.read_runs()[0].keys() >= {"design", "test", "seed", "verdict", "cycles", "checks", "seconds"}


def test_nightly_suite_uses_per_test_seed_count(toy):
    toy("run", "--suite", "nightly", "--first-seed", "100")
    seeds = {
        test: [seed for name, seed in toy.read_verdicts() if name == test] for test, _ in toy.read_verdicts()
    }
    assert seeds == {
        "toy.block.quick": list(range(100, 110)),
        "toy.block.soak": [100, 101, 102, 103],
        "toy.top.boots": [100, 101],
    }


def test_seeds_have_64_bits(toy):
    toy("run", "toy.top", "--seed", MAX_SEED, "--seeds", "2")
    assert list(toy.read_verdicts()) == [("toy.top.boots", 0), ("toy.top.boots", MAX_SEED)]
    toy("run", "toy.top", "--seed", "0", "--suite", "nightly")
    assert list(toy.read_verdicts()) == [("toy.top.boots", 0)]


@pytest.mark.parametrize(
    "option",
    [
        f"--seed={2**64}",
        "--seed=-1",
        "--seeds=0",
        "--shard=0/3",
        "--shard=4/3",
        "--set=items",
        "--budget=soon",
    ],
)
def test_invalid_option_value_is_reported(toy, option):
    assert f"'{option.partition('=')[2]}' is not" in toy("run", option, status=2)


def test_run_count_above_limit_is_rejected(toy):
    assert "at most 1,000,000" in toy("run", "--seeds", 10**12, status=2)


def test_only_candidate_benches_are_built(toy):
    toy("run", "*.top.*")
    assert [file.name for file in (toy.root / "build").glob("toy.*.py")] == ["toy.top.py"]


def test_unmatched_pattern_suggests_nearest_names(toy):
    assert "nearest: toy.block.quick" in toy("run", "toy.block.qick", status=2)
    assert "nearest: toy.block.quick" in toy("run", "quick", status=2)
    assert "nearest: toy" in toy("run", "toy", "tyo", status=2)
    assert "nearest: run" in toy("rnu", status=2)


def test_full_test_name_overrides_suite(toy):
    assert "--suite nightly has toy.block.soak" in toy("run", "toy.block.so", status=2)
    toy("run", "toy.block.soak")
    assert list(toy.read_verdicts()) == [("toy.block.soak", 1)]


def test_list_prints_all_tests(toy):
    toy("list")
    assert toy("list").split() == ["toy.block.quick", "toy.block.soak", "toy.top.boots"]
    assert [test["suite"] for test in json.loads(toy("list", "toy.block", "--json"))] == ["smoke", "nightly"]


def test_setting_is_forwarded_and_must_be_read(toy):
    toy("run", "toy.top", "--set", "items=a=b")
    assert toy.take_requests()[0]["settings"] == {"items": "a=b"}
    assert "--set itmes: no test read this setting; nearest: items" in toy(
        "run", "--set", "itmes=3", status=2
    )
    assert not toy.read_results()["passed"]


def test_failing_seed_runs_first_until_it_passes(toy):
    toy.write_script({f"toy.top.boots/{MAX_SEED}": make_failure_step()})
    toy("run", "--seed", MAX_SEED, status=1)
    toy.take_requests()
    toy("run", "-j1", status=1)
    assert toy.take_requested_runs()[0] == ("toy.top.boots", MAX_SEED)
    toy("run", "--seed", "5")
    toy.write_script({})
    toy()
    assert len(toy.read_runs()) == 3
    toy()
    assert list(toy.read_verdicts()) == SMOKE


def test_longest_tests_start_first(toy):
    toy.write_script({"toy.top.boots": {"seconds": 9}})
    toy()
    toy.take_requests()
    toy("run", "-j1")
    assert toy.take_requested_runs() == SMOKE[::-1]


def test_budget_adds_random_seeds(toy):
    toy.write_script({"toy.top.boots": {"seconds": 999}})
    toy("run", "--budget", "2s")
    assert [run for run in toy.read_verdicts() if run[0] == "toy.top.boots"] == [("toy.top.boots", 1)]
    assert len(toy.read_verdicts()) > 4
    assert toy.read_results()["info"]["seconds"] > 1.5


NAMES = st.lists(st.text("ab", min_size=1, max_size=2), min_size=3, max_size=3).map(".".join)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(NAMES, min_size=8, max_size=20), st.text("ab.*?", min_size=1, max_size=6))
def test_candidate_benches_include_all_matching_tests(tests, pattern):
    benches = select_candidate_benches(pattern, set(map(get_bench_name, tests)))
    assert set(map(get_bench_name, match_cli_pattern(pattern, tests))) <= set(benches)


@pytest.mark.parametrize("count", [1, 2, 3, 7])
def test_shards_partition_runs(count):
    planned, retries = [("a", seed) for seed in range(20)], [("b", seed) for seed in range(9)]
    shards = [select_shard_runs(planned, retries, (number + 1, count)) for number in range(count)]
    assert sorted(run for shard in shards for run in shard) == planned + retries
