"""Measures the wall-clock time from an edit to its result in a project copy, and the two-core speedup."""

import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

from playtest.bench.rows import BenchmarkRow, make_lower_limit_row, make_upper_limit_row
from playtest.project.project import Project
from playtest.support.process import run_tool
from playtest.tools import get_tools_directory

# Per test: the edit kind, time limit in seconds, file and anchor text. Every edit misses the compiler cache.
EDITS = {
    "transform.cordic.keeps_order_under_back_pressure": [
        ("test", 5, "verif/benches/transform/cordic_tests.cpp", "co_await rst.pulse();"),
        ("RTL", 15, "rtl/transform/cordic.sv", "endmodule"),
    ],
    "dino.game.reaches_top_speed": [
        ("test", 5, "verif/benches/dino/game_tests.cpp", "co_await "),
        ("RTL", 15, "rtl/dino/dino_runner.sv", "endmodule"),
    ],
}
INSERTED_TEXT = {"test": 'log("edit {}", %d); ', "RTL": 'final $display("edit %d"); '}
SCALING_ARGUMENTS = ["tetris.game", "sprites.engine", "pong.game", "--seeds=40"]


def measure(project: Project, rounds: int) -> list[BenchmarkRow]:
    with tempfile.TemporaryDirectory() as temporary_directory:
        root = Path(temporary_directory, "project")
        shutil.copytree(project.root, root, ignore=shutil.ignore_patterns("build", "out", ".*"))
        rows = [
            make_upper_limit_row(f"edit to result: {test.rpartition('.')[0]} {kind}", seconds, limit, "s")
            for test, edits in EDITS.items()
            for kind, limit, file, text in edits
            for seconds in [
                median(
                    time_edit_and_run(root, test, root / file, text, INSERTED_TEXT[kind])
                    for _ in range(rounds)
                )
            ]
        ]
        time_command(root, "list", *SCALING_ARGUMENTS[:-1])
        speedups = [
            time_command(root, "run", *SCALING_ARGUMENTS, "-j1")
            / time_command(root, "run", *SCALING_ARGUMENTS, "-j2")
            for _ in range(min(rounds, 3))
        ]
    return [
        *rows,
        make_lower_limit_row("two cores against one", median(speedups), 1.8, "times the runs a second"),
    ]


def time_edit_and_run(root: Path, test: str, file: Path, text: str, inserted_text: str) -> float:
    time_command(root, "list", test)
    file.write_text(file.read_text().replace(text, inserted_text % time.time_ns() + text, 1))
    return time_command(root, "run", test)


def time_command(root: Path, *arguments: str) -> float:
    start_time = time.monotonic()
    environment = {"PLAYTEST_TOOLS": str(get_tools_directory())}
    run_tool([root / "run_regress.py", *arguments], environment=environment)
    return time.monotonic() - start_time
