"""A build depends on the content of its inputs, and a running command keeps its own build."""

import gc
import json
import os
import subprocess
import time

import pytest

from harness import Sandbox
from playtest.model.build import build_model
from playtest.model.record import read_build_record
from playtest.model.spec import ModelSpec, Toolchain
from playtest.project import cmake
from playtest.project.snapshots import SnapshotStore
from playtest.results.output_directory import load_regression
from playtest.run.data_files import DataFileMonitor
from playtest.support.errors import ToolError
from playtest.support.hashing import hash_file
from playtest.tools import CHECKOUT, require_tool

CMAKE = """cmake_minimum_required(VERSION 3.25)
project(copies NONE)
add_custom_command(OUTPUT result COMMAND sh "${PROJECT_SOURCE_DIR}/step.sh" "${PROJECT_SOURCE_DIR}" 1
                   DEPENDS source DEPFILE result.d VERBATIM)
add_custom_target(copy DEPENDS result)
"""
STEP = """cat "$1/source" "$1/header" > result; echo "$2" >> result; echo >> "$1/steps"
echo "result: ../header" > result.d
"""


def replace_keeping_mtime(path, text):
    status = path.stat()
    path.write_text(text)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def build_result(root):
    cmake.configure_project(root, root / "build")
    cmake.build_targets(root, root / "build", ["copy"], 1)
    return (root / "build/result").read_text().strip()


@pytest.fixture
def root(tmp_path):
    (tmp_path / "a b").mkdir()
    for name, text in {"CMakeLists.txt": CMAKE, "step.sh": STEP, "source": "a", "header": "b"}.items():
        (tmp_path / "a b" / name).write_text(text)
    return tmp_path / "a b"


def test_rebuilds_inputs_with_unchanged_size_and_mtime(root):
    assert build_result(root) == build_result(root) == "ab1"
    assert (root / "steps").read_text() == "\n"
    replace_keeping_mtime(root / "source", "c")
    assert build_result(root) == "cb1"
    replace_keeping_mtime(root / "header", "d")
    assert build_result(root) == "cd1"
    replace_keeping_mtime(root / "CMakeLists.txt", CMAKE.replace('" 1', '" 2'))
    assert build_result(root) == "cd2"
    assert build_result(root.rename(root.with_name("moved"))) == "cd2"


def test_rebuilds_an_input_that_is_edited_during_the_build(root):
    (root / "step.sh").write_text(STEP + 'grep -q e "$1/header" || { printf e > "$1/header"; touch result; }')
    assert build_result(root) == "ae1"
    (root / "step.sh").write_text(STEP + 'printf e >> "$1/header"; touch result')
    (root / "source").write_text("f")
    with pytest.raises(ToolError, match="header changed during each of 3 builds"):
        build_result(root)


def test_snapshot_is_immutable_and_is_removed_when_unused(tmp_path):
    program = tmp_path / "program"

    def create_snapshot(store, text):
        program.write_text(text)
        return store.create_snapshot("bench", {"bin/program": program}, {}) / "bin/program"

    running_store = SnapshotStore(tmp_path)
    first = create_snapshot(running_store, "1")
    second = create_snapshot(SnapshotStore(tmp_path), "2")
    assert (first.read_text(), second.read_text()) == ("1", "2")
    del running_store
    gc.collect()
    assert create_snapshot(SnapshotStore(tmp_path), "2") == second
    assert not first.exists()
    assert len(list((tmp_path / "snapshots/.contents").iterdir())) == 1


def test_model_depends_on_variables_shadowing_files_dpi_headers_and_compiler(tmp_path, monkeypatch):
    files = {
        "design.toml": 'top = "top"\nfiles = ["all.f"]',
        "all.f": "+define+OFFSET=$OFFSET -y first -y second top.sv offset.c",
        "top.sv": 'module top (output int y); import "DPI-C" function int get_offset(); leaf leaf ();\n'
        "assign y = get_offset() + `OFFSET; endmodule",
        "offset.c": "#include <offset.h>\nint get_offset(void) { return C_OFFSET; }",
        "first/offset.h": "#define C_OFFSET 1",
        "second/leaf.v": "module leaf; endmodule",
        "compiler": '#!/bin/sh\nexec g++ "$@"\n',
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "compiler").chmod(0o755)
    verilator = require_tool("verilator")
    verilator_root = subprocess.check_output([verilator, "--getenv", "VERILATOR_ROOT"], text=True).strip()
    toolchain = Toolchain(
        verilator=verilator,
        verilator_root=verilator_root,
        compiler=[str(tmp_path / "compiler")],
        include=CHECKOUT / "verif/lib/include",
    )
    spec = ModelSpec(
        name="Top", root=tmp_path, declaration=tmp_path / "design.toml", toolchain=toolchain, optimise="-O0"
    )
    monkeypatch.setenv("OFFSET", "1")
    library = build_model(spec, tmp_path / "model")
    assert " T get_offset" in subprocess.check_output(["nm", "-D", library], text=True)
    record = read_build_record(library.parent)
    for name in ("top.sv", "offset.c", "first/offset.h", "second/leaf.v", "compiler"):
        replace_keeping_mtime(tmp_path / name, files[name] + "\n")
        assert not record.is_current(spec), name
        replace_keeping_mtime(tmp_path / name, files[name])
        assert record.is_current(spec), name
    monkeypatch.setenv("OFFSET", "2")
    assert not record.is_current(spec)
    monkeypatch.setenv("OFFSET", "1")
    (tmp_path / "first/leaf.v").write_text(files["second/leaf.v"])
    assert not record.is_current(spec)


def test_data_file_monitor_reports_a_file_written_after_the_start(tmp_path):
    early, late = tmp_path / "early.hex", tmp_path / "late.hex"
    for file in (early, late):
        file.write_text("1")
    monitor = DataFileMonitor(tmp_path)
    assert monitor.find_changed_file([str(early)]) is None
    assert monitor.get_new_hashes() == {str(early): hash_file(early)} and not monitor.get_new_hashes()
    time.sleep(0.02)  # The resolution of the ctime.
    for file in (early, late):
        replace_keeping_mtime(file, "2")
        assert monitor.find_changed_file([str(file)]) == str(file)


def test_results_name_data_files_and_a_change_is_an_error(tmp_path):
    project = Sandbox(tmp_path / "toy", "scripted")
    image, script = project.root / "rom.hex", project.root / "script.json"
    image.write_text("1")
    script.write_text(json.dumps({"toy.block.quick": {"files_read": [str(image)]}}))
    project("run", "toy.block.quick")
    assert load_regression(project.output_directory).metadata.data_files == {"rom.hex": hash_file(image)}
    log = project.root / "requests.jsonl"  # The bench appends to it in each run.
    script.write_text(json.dumps({"toy.block.quick": {"files_read": [str(log)]}}))
    assert "requests.jsonl changed during the regression" in project("run", "toy.block.quick", status=3)
