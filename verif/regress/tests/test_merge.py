import shutil

from harness import make_failure_step
from playtest.results.output_directory import load_regression

NIGHTLY = ("run", "--suite", "nightly")


def run_shard(toy, number, *arguments, status=0):
    toy(*NIGHTLY, "--shard", f"{number}/3", "--out", toy.root / f"shard{number}", *arguments, status=status)
    return toy.root / f"shard{number}"


def test_three_merged_shards_equal_one_regression(toy):
    toy.write_script({"toy.block.quick/2": make_failure_step()})
    shards = [run_shard(toy, 1), run_shard(toy, 2, status=1), run_shard(toy, 3)]
    shutil.rmtree(toy.root / "build")
    merged = toy.root / "out/merge"
    toy("merge", *shards, status=1)
    assert not (toy.root / "build").exists()
    toy(*NIGHTLY, status=1)
    assert toy.read_outcomes(merged) == toy.read_outcomes()
    assert (merged / "lcov.info").read_text() == (toy.output_directory / "lcov.info").read_text()
    assert (merged / toy.read_runs(merged)[1]["waveform"]).exists()
    assert len(load_regression(toy.output_directory).history) == 2, (
        "the history must have the merged regression and no shard"
    )


def test_merge_rejects_missing_or_duplicate_shard(toy):
    shards = [run_shard(toy, 1), run_shard(toy, 3)]
    assert "shard 2/3 is missing" in toy("merge", *shards, status=2)
    assert not toy.read_results(toy.root / "out/merge")["passed"]
    assert "other tests or seeds" in toy("merge", *shards, run_shard(toy, 2, "--first-seed", "9"), status=2)
    shutil.copytree(shards[0], toy.root / "copy")
    assert "shard 1/3 is given twice" in toy("merge", *shards, toy.root / "copy", status=2)
    assert "results.json" in toy("merge", toy.root / "absent", status=2)
    assert "would overwrite" in toy("merge", *shards, "--out", shards[0], status=2)


def test_merge_rejects_different_builds(toy):
    first = run_shard(toy, 1)
    assert "differ in --plant or --set" in toy(
        "merge", first, run_shard(toy, 2, "--set", "items=1"), status=2
    )
    toy.write_script({"build": "second"})
    assert "different builds" in toy("merge", first, run_shard(toy, 2), status=2)
    toy.write_script({})
    toy.edit_file("toy.sv", "busy_o = 1", "busy_o = 0")
    assert "different build" in toy("merge", first, run_shard(toy, 2), status=2)


def test_shard_build_failure_fails_merge(toy):
    shards = [run_shard(toy, 1), run_shard(toy, 2)]
    toy.edit_file("toy.sv", "endmodule", "")
    toy("merge", *shards, run_shard(toy, 3, status=3), status=3)


def test_failure_overrides_pass_of_same_run(toy):
    toy("run", "--out", toy.root / "good")
    toy.write_script({"toy.top.boots": make_failure_step()})
    toy("run", "--out", toy.root / "bad", status=1)
    for order in (["good", "bad"], ["bad", "good"]):
        toy("merge", *(toy.root / name for name in order), status=1)
        assert list(toy.read_verdicts(toy.root / "out/merge").values()) == ["pass", "fail"]


def test_merge_reports_unread_setting(toy):
    shards = [run_shard(toy, number, "--set", "itmes=1") for number in (1, 2, 3)]
    assert "no test read this setting" in toy("merge", *shards, status=2)
