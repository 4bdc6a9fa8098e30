"""Validation of bugs.toml. test_real_bench.py injects bugs into compiled models."""

import pytest

from playtest.project.project import Project
from playtest.results.records import RunOptions
from playtest.run.launcher import Launcher
from playtest.variants.catalogue import find_bug
from playtest.variants.injection import InjectedSourceCopy

EDIT = 'edit = [{ file = "toy.sv", find = "mode_i == 0", replace = "mode_i != 0" }]'
PATCH = """diff --git a/toy.sv b/toy.sv
--- a/toy.sv
+++ b/toy.sv
@@ -1,3 +1,3 @@
     if (mode_i == 0) busy_o = 0;
-    else busy_o = 1;
+    else busy_o = 0;
     case (mode_i)
"""


def write_injected_copy(toy, *numbers):
    project = Project(toy.root, toy.root / "build")
    return (
        InjectedSourceCopy(project, [find_bug(project, f"toy/{number}") for number in numbers])
        .write_files()
        .parent
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("mode_i == 0", "mode_i == 1", "bug 1: toy.sv has no 'mode_i == 1'"),
        ("mode_i == 0", "busy_o = 0", "at lines 6, 10"),
        ("mode_i != 0", "mode_i == 0", "changes nothing"),
        ("toy.sv", "bench.py", "the design has no file bench.py"),
        ("replace", "replcae", "nearest: replace"),
        (EDIT, "", "needs an `edit` or a `patch`"),
        (EDIT, 'patch = "toy.sv"', "not a unified diff"),
        (EDIT, f'tests = ["toy.blokc.quick"]\n{EDIT}', "nearest: toy.block"),
    ],
)
def test_invalid_bug_definition_is_rejected(toy, old, new, message):
    toy.edit_file("bugs.toml", old, new)
    text = toy("bugs", "--check", status=2)
    assert "bugs.toml" in text
    assert message in text


def test_unknown_bugs_are_errors(toy):
    assert "toy has toy/1" in toy("run", "--plant", "toy/2", status=2)
    assert "nearest: toy" in toy("bugs", "tyo", status=2)


def test_edit_and_offset_patch_apply_to_crlf_source(toy):
    toy.edit_file("bugs.toml", EDIT, f'patch = "one.patch"\n[[bug]]\nnumber = 2\ntitle = "t"\n{EDIT}')
    (toy.root / "one.patch").write_text(PATCH)
    original = (toy.root / "toy.sv").read_text()
    toy.edit_file("toy.sv", "\n", "\r\n")
    expected = original.replace("== 0", "!= 0").replace("busy_o = 1", "busy_o = 0")
    assert (write_injected_copy(toy, 1, 2) / "toy.sv").read_text() == expected
    assert (toy.root / "toy.sv").read_text() == original
    toy.edit_file("toy.sv", "case (mode_i)", "unique case (mode_i)")
    assert "one.patch no longer applies to toy.sv" in toy("bugs", "--check", status=2)


def test_rtl_outside_project_is_copied(toy):
    outside = toy.root.parent / "outside.sv"
    outside.write_text("module outside; endmodule")
    toy.edit_file("design.toml", '"toy.sv"', '"toy.sv", "../outside.sv"')
    copy = write_injected_copy(toy, 1)
    assert copy.is_relative_to(toy.root / "build")
    assert (copy / "../outside.sv").read_text() == outside.read_text()


def test_injection_rejects_absolute_source_path(toy):
    toy.edit_file("design.toml", "toy.sv", str(toy.root / "toy.sv"))
    assert "by a relative path" in toy("run", "--plant", "toy/1", status=2)


def test_replay_command_injects_only_bugs_of_its_design(toy):
    launcher = Launcher(
        Project(toy.root, toy.root / "build"), toy.output_directory, RunOptions(injected_bugs=["toy/1"])
    )
    assert launcher.format_replay_command("toy.block.any", 3).endswith("--seed 3 --plant toy/1")
    assert launcher.format_replay_command("other.block.any", 3).endswith("--seed 3")
