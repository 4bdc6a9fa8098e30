import json
import operator
from functools import reduce

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness import make_failure_step
from playtest.coverage import database as coverage_database
from playtest.coverage.points import CoverageSummary
from playtest.coverage.ranking import select_greedy_cover
from playtest.results.output_directory import load_regression

NIGHTLY = ("run", "--suite", "nightly")


def get_coverage_summaries(sandbox):
    coverage = load_regression(sandbox.output_directory).designs["toy"].coverage
    return [str(coverage.summarize_kinds(kind)) for kind in ("functional", "line", "branch")]


def test_coverage_reports_raw_and_waived_percentages_and_holes(toy):
    assert "66.6% (50% raw)" in toy("run", "--seeds", "2")
    assert get_coverage_summaries(toy) == ["50%", "66.6% (50% raw)", "50%"]
    assert (toy.output_directory / "holes.txt").read_text().splitlines() == [
        "# toy: 3 holes",
        "no test     Nobody tests this",
        "functional  modes.mode.m[0]",
        "functional  modes.mode.m[3]",
        "branch      toy.sv:6  [if]  if (mode_i == 0) busy_o = 0;",
    ]


def test_lcov_sums_all_benches(toy):
    toy("run", "--seeds", "3")
    records = "SF:toy.sv BRDA:6,0,0,0 BRDA:6,0,1,6 BRF:2 BRH:1 DA:6,6 DA:7,6 DA:9,6 DA:10,0 LF:4 LH:3"
    assert (toy.output_directory / "lcov.info").read_text().split() == [
        "TN:",
        *records.split(),
        "end_of_record",
    ]


def test_failed_runs_do_not_count(toy):
    toy.write_script({"toy.block.quick/4": make_failure_step(), "toy.top.boots/4": {"checks": 0}})
    toy("run", "--seeds", "4", status=1)
    assert get_coverage_summaries(toy)[0] == "75%"


def test_empty_coverage_reports_no_data(toy):
    toy.write_script({"points": []})
    (toy.root / "plan.toml").write_text("")
    (toy.root / "waivers.toml").write_text("")
    assert "100" not in toy().replace(str(toy.root), "")
    assert get_coverage_summaries(toy) == ["no data"] * 3


def test_partial_coverage_reports_bench_count(toy):
    assert "coverage of 1 of 2 benches" in toy("run", "toy.top", "--seeds", "4")


def test_percentage_rounds_down():
    assert str(CoverageSummary(total=100_000, hit=99_999)) == "99.9%"


def test_plan_reports_feature_states(toy):
    def get_feature_states():
        return [(s.state, s.holes) for s in load_regression(toy.output_directory).designs["toy"].features]

    toy("run", "--seeds", "3")
    assert get_feature_states() == [("holes", ["modes.mode.m[0]"]), ("no test", [])]
    toy(*NIGHTLY)
    assert get_feature_states()[0] == ("passed", [])
    toy("run", "toy.block.soak")
    assert get_feature_states()[0][0] == "not run"
    toy.write_script({"toy.top.boots/2": make_failure_step()})
    toy(*NIGHTLY, status=1)
    assert get_feature_states()[0][0] == "failed"


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("plan.toml", "cover =", "covers =", "unknown key 'covers'; nearest: cover"),
        ("plan.toml", "block.quick", "block.qick", "'toy.block.qick'; nearest: toy.block.quick"),
        ("plan.toml", "modes.mode", "modes.mdoe", "no bin is called 'modes.mdoe'; nearest: modes.mode"),
        ("plan.toml", "modes.mode", "mdoes", "no bin is called 'mdoes'; nearest: modes"),
        ("plan.toml", "Nobody tests this", "Every mode works", "appears twice"),
        ("waivers.toml", "default:", "defualt:", "nearest: default: busy_o = 0;"),
        ("waivers.toml", "default: busy_o = 0;", "endcase", "matches no coverage point at toy.sv:11"),
        ("waivers.toml", "default: busy", "busy", "at lines 6, 10"),
        ("waivers.toml", "toy.sv", "toy.v", "has no file toy.v; nearest: toy.sv"),
        ("waivers.toml", "Two bits have no fifth value.", " ", "reason"),
        ("waivers.toml", 'file = "toy.sv"', "", "either `bin`, or `file` and `text`"),
        ("waivers.toml", 'file = "toy.sv"\ntext', "bin", "no bin is called 'default"),
    ],
)
def test_invalid_plan_or_waiver_error_names_file(toy, file, old, new, message):
    toy.edit_file(file, old, new)
    [error] = [line for line in toy(*NIGHTLY, status=2).splitlines() if line.startswith("error")]
    assert file in error
    assert message in error


def test_waivers_match_by_bin_branch_and_anchor(toy):
    waivers = """waiver = [
      { bin = "modes.mode.m[3]", reason = "r" },
      { file = "./toy.sv", text = "if (mode_i ==   0)", kind = "branch", comment = "if", reason = "r" },
      { file = "toy.sv", after = "case (mode_i)", text = "busy_o = 0;", reason = "r" },
      { file = "toy.sv", text = "mode_i", every = true, kind = "toggle", reason = "not measured here" },
    ]"""
    (toy.root / "waivers.toml").write_bytes(waivers.replace("\n", "\r\n").encode("utf-8-sig"))
    toy.edit_file("toy.sv", "\n", "\r\n")
    toy(*NIGHTLY, "--seeds", "2")
    assert get_coverage_summaries(toy) == ["66.6% (50% raw)", "100% (50% raw)", "100% (50% raw)"]


def test_ranked_runs_preserve_coverage(toy, monkeypatch, tmp_path):
    monkeypatch.setattr(coverage_database, "_MAX_COVERING_RUNS", 5)
    toy(*NIGHTLY, "--seeds", "20")
    ranking = json.loads((toy.output_directory / "ranking.json").read_text())["runs"]
    assert sorted(run["seed"] for run in ranking) == [1, 2, 3, 4]
    toy("run", "--runs", toy.output_directory / "ranking.json", "--out", tmp_path / "ranked")
    assert len(toy.read_runs(tmp_path / "ranked")) == 4
    assert toy.read_results(tmp_path / "ranked")["coverage"] == toy.read_results()["coverage"]


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.integers(0, 2**12 - 1), max_size=20))
def test_greedy_cover_is_complete_and_irredundant(sets):
    def compute_union(indices):
        return reduce(operator.or_, (sets[index] for index in indices), 0)

    cover = dict(select_greedy_cover(sets))
    full_union = compute_union(range(len(sets)))
    assert compute_union(cover) == full_union
    assert sum(cover.values()) == full_union.bit_count()
    assert all(compute_union(cover.keys() - {index}) != full_union for index in cover)
