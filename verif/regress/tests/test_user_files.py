"""Commands overwrite and delete only the files that their manifest lists."""

import json
import shutil
import sqlite3

import psutil
import pytest

from harness import FIXTURES, make_failure_step, wait_until
from playtest.cli import main
from playtest.results.output_directory import lock_output_directory
from playtest.support.errors import UsageError
from playtest.support.json_store import write_atomically
from playtest.support.manifest import MANIFEST_FILE, claim_directory, remove_outputs

RUN_DIRECTORY = "runs/toy.top.boots/1"
USER_FILES = ["notes.txt", "report/paper.html", "runs/notes.log", f"{RUN_DIRECTORY}/my.gtkw", "slurm/job.sh"]


def write_user_files(directory, *names):
    for name in names:
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text("user data")


def assert_user_files_unchanged(directory, *names):
    assert [(directory / name).read_text() for name in names] == ["user data"] * len(names)


def test_rerun_replaces_results_and_keeps_added_files(toy):
    toy.write_script({"*": make_failure_step()})
    toy("run", status=1)
    write_user_files(toy.output_directory, *USER_FILES)
    toy("run", status=1)
    assert ["my.gtkw"] in [request.get("protected_files") for request in toy.take_requests()]
    toy.write_script({})
    toy("run")
    assert_user_files_unchanged(toy.output_directory, *USER_FILES)
    assert [path.name for path in toy.output_directory.glob("runs/*/*/*")] == ["my.gtkw"]
    assert not (toy.output_directory / "runs/toy.block.quick").exists()


def test_foreign_file_with_an_output_name_is_refused(toy):
    toy("run")
    commands = {"run": ["run"], "merge": ["merge", toy.output_directory], "debug": ["debug", "toy.top.boots"]}
    cases = [(command, name) for command in commands.values() for name in ("summary.md", "coverage.json")]
    cases += [(["run"], "report/index.html"), (["run"], "runs"), (["run"], f"{RUN_DIRECTORY}/waves.fst")]
    cases += [(["bugs"], "bugs.json"), (["signoff"], "report/signoff.html"), (["signoff"], "signoff.json")]
    for index, (command, name) in enumerate(cases):
        directory = toy.root / f"results{index}"
        write_user_files(directory, name)
        assert "was not written by Playtest" in toy(*command, "--out", directory, status=2)
        assert_user_files_unchanged(directory, name)


def test_symbolic_links_are_not_followed(toy, tmp_path):
    toy("run")
    write_user_files(tmp_path / "site", "index.html")
    shutil.rmtree(toy.output_directory / "report")
    (toy.output_directory / "report").symlink_to(tmp_path / "site")
    assert "report is a symbolic link" in toy("run", status=2)
    assert_user_files_unchanged(tmp_path / "site", "index.html")


def test_files_added_after_sigkill_survive_resume(toy):
    toy.write_script({"toy.block.quick": make_failure_step(), "toy.top.boots": {"sleep": 999}})
    process = toy.start_process("run", "-j", "1")
    wait_until(
        lambda: toy.count_journal_entries() == 1 and "boots" in (toy.root / "requests.jsonl").read_text()
    )
    for child in psutil.Process(process.pid).children():
        child.suspend()
        process.kill()
        child.kill()
    process.communicate()
    write_user_files(toy.output_directory, *USER_FILES)
    toy.write_script({})
    toy("run", "--resume", status=1)
    toy("run")
    assert_user_files_unchanged(toy.output_directory, *USER_FILES)
    assert not (toy.output_directory / "runs/toy.block.quick").exists()


def test_released_output_directory_is_reused(toy):
    shutil.copytree(FIXTURES / "format_1/failing_run", toy.output_directory)
    names = [*USER_FILES, "runs/relay.block.passes_bytes/1/notes.txt"]
    write_user_files(toy.output_directory, *names)
    toy("run")
    assert_user_files_unchanged(toy.output_directory, *names)
    assert not list(toy.output_directory.rglob("waves.fst"))


def test_regression_without_manifest_is_resumed(toy):
    toy.write_script({"toy.block.quick/1": make_failure_step()})
    toy("run", "--seeds", "3", "-j", "1", "--fail-fast", status=1)
    (toy.output_directory / MANIFEST_FILE).unlink()
    toy("run", "--resume", status=1)
    assert "cancelled" not in toy.read_verdicts().values()
    assert not (toy.output_directory / "journal.jsonl").exists()


def test_released_signoff_directory_owns_only_its_scripts(tmp_path):
    directory = shutil.copytree(FIXTURES / "format_1/signoff", tmp_path / "signoff")
    write_user_files(directory, "meter/vendor/vivado.tcl", "meter/vendor/top.bit")
    with lock_output_directory(directory, ["signoff.json", "meter/"]):
        remove_outputs(directory / "meter/vendor")
        with pytest.raises(UsageError, match="was not written"):
            write_atomically(directory / "meter/vendor/top.bit", "")
    assert [path.name for path in directory.glob("meter/vendor/*")] == ["top.bit"]


def test_damaged_manifest_cannot_delete_other_files(tmp_path):
    directory = tmp_path / "out"
    write_user_files(tmp_path, "outside.txt", "out/runs/notes.txt")
    entries = [
        ["owned", "runs/../../outside.txt"],
        ["owned", str(tmp_path / "outside.txt")],
        ["open", ".."],
        7,
    ]
    (directory / MANIFEST_FILE).write_text("\n".join(map(json.dumps, entries)) + '\n["owned","runs/notes.txt')
    with lock_output_directory(directory):
        claim_directory(directory / "runs", ())
        remove_outputs(directory / "runs")
    assert_user_files_unchanged(tmp_path, "outside.txt", "out/runs/notes.txt")


def test_foreign_history_and_build_directory_are_refused(toy):
    database = sqlite3.connect(toy.root / "library.db")
    database.executescript("CREATE TABLE books (title)")
    database.close()
    (toy.root / "byte").write_text("x")
    for file in (toy.root / "library.db", toy.root / "byte", toy.root / "toy.sv"):
        content = file.read_bytes()
        assert "another --history" in toy("run", "--history", file, status=2)
        assert file.read_bytes() == content
    write_user_files(toy.root / "work", "build.ninja")
    assert "another --build" in toy("run", "--build", toy.root / "work", status=2)
    assert_user_files_unchanged(toy.root / "work", "build.ninja")


def test_assets_keeps_a_hand_written_image(tmp_path):
    from PIL import Image

    Image.new("RGB", (1, 1)).save(tmp_path / "a.png")
    (tmp_path / "assets.toml").write_text('[pictures.a]\nsources = ["a.png"]\noutputs = ["a.hex"]')
    assert main(["assets", str(tmp_path)]) == 0
    write_user_files(tmp_path, "a.hex")
    assert main(["assets", str(tmp_path)]) == 2
    assert_user_files_unchanged(tmp_path, "a.hex")
