"""Runs a trace on the Verilated RTL, and evaluates a property on the values that its probes print.

Neither Yosys, nor ABC, nor the monitors take part, so a replay checks all three.
"""

import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ..formal.sva.evaluator import TraceEvaluator
from ..formal.sva.terms import Delay, Property
from ..support.errors import ToolError
from ..support.hashing import hash_file, hash_values
from ..support.manifest import claim_file
from ..support.process import run_tool
from ..tools import require_tool
from .checks import Check, format_tag
from .instrumentation import InstrumentedDesign
from .traces import Trace

_MAIN_FILE = Path(__file__).with_name("replay_main.cpp")
_RUNTIME_FILES = ("verilated", "verilated_threads", "verilated_dpi", "verilated_fst_c")
_STEP_PICOSECONDS = 10_000
_TIMEOUT_SECONDS = 120


@dataclass
class _StepOutput:
    """What the probes of one check printed in one step, by channel."""

    settled: dict[str, list[list[bool]]] = field(default_factory=dict)  # Before the clocks changed.
    printed: dict[str, list[list[bool]]] = field(default_factory=dict)  # At any time.


class Replayer:
    def __init__(self, instrumented: InstrumentedDesign) -> None:
        self._instrumented = instrumented
        self._source_set = instrumented.design.source_set

    @cached_property
    def _executable(self) -> Path:
        source_set, verilator = self._source_set, require_tool("verilator")
        directory, rtl_file = self._instrumented.directory / "replay", self._instrumented.rtl_file
        command: list[str | Path] = [
            *(verilator, "--cc", "--quiet", "-Wno-fatal", "-Wno-lint", "-Wno-style", "-Wno-BLKANDNBLK"),
            *("--no-timing", "--no-assert", "--public-flat-rw", "--trace-fst", "--trace-structs"),
            *("--x-assign", "0", "--x-initial", "0", "--timescale-override", "1ps/1ps", "-DPLAYTEST_REPLAY"),
            *("--prefix", "Vmodel", "--Mdir", ".", "--output-groups", "0", "--top-module", source_set.top),
            *(f"-G{name}={value}" for name, value in source_set.parameters),
            f"../{rtl_file.name}",
        ]
        executable = (
            directory / f"model-{hash_values(command, hash_file(rtl_file), hash_file(_MAIN_FILE))[:16]}"
        )
        if not executable.exists():
            shutil.rmtree(directory, ignore_errors=True)
            directory.mkdir()
            run_tool(command, directory, f"Verilator cannot build {source_set.top} for a replay")
            compile_model(directory, verilator)
            (directory / "model").replace(executable)
        return executable

    def _format_commands(self, trace: Trace, check: Check) -> str:
        top = self._source_set.top
        ports = {port.name for port in self._instrumented.ports}

        def format_writes(values: dict[str, str]) -> list[str]:
            return [f"set TOP.{'TOP' if name in ports else top}.{name} all {values[name]}" for name in values]

        def format_marker(digit: str) -> list[str]:
            return format_writes({check.marker: digit}) if check.has_marker else []

        # The first evaluation runs the initial blocks, which would overwrite the registers.
        lines = [*format_writes(trace.steps[0].inputs), "eval - start"]
        lines += [f"set TOP.{top}.{name} all {digits}" for name, digits in trace.registers.items()]
        for name, words in trace.memories.items():
            lines += [f"set TOP.{top}.{name} {address} {digits}" for address, digits in words.items()]
        for index, step in enumerate(trace.steps):
            time = index * _STEP_PICOSECONDS
            lines += [*format_marker("0"), *format_writes(step.inputs), "eval - inputs"]
            lines += [*format_marker("1"), f"eval {time} settled"]
            lines += [*format_writes(step.clocks), f"eval {time + _STEP_PICOSECONDS // 2} clocks"]
        return "\n".join([*lines, f"eval {len(trace.steps) * _STEP_PICOSECONDS} end", ""])

    def find_failing_step(self, trace: Trace, check: Check, term: Property, waveform: Path) -> int | None:
        """Returns the step by which an attempt of `term` has failed, or None if none does."""
        assert check.site
        claim_file(waveform)
        output = run_tool(
            [self._executable, waveform],
            self._source_set.data_directory,
            f"the replay of {check.name} stopped",
            input_text=self._format_commands(trace, check),
            timeout_seconds=_TIMEOUT_SECONDS,
        ).stdout
        channels = {format_tag(check.site.name, channel): channel for channel in check.channels}
        steps, phase = [_StepOutput()], ""
        for tag, _, text in (line.partition(" ") for line in output.splitlines()):
            if tag == "@missing" and (check.marker in text or text.startswith("TOP.TOP.")):
                raise ToolError(f"the Verilated model has no variable {text}")
            if tag in channels:
                values = [digit == "1" for digit in text[1:]]
                steps[-1].printed.setdefault(channels[tag], []).append(values)
                if phase == "@settled":
                    steps[-1].settled.setdefault(channels[tag], []).append(values)
            elif not text:
                phase = tag
                steps += [_StepOutput()] * (tag in ("@inputs", "@end"))
        return _evaluate_steps(check, term, dict(list(enumerate(steps[1:-1]))[trace.first_checked_step :]))


def _evaluate_steps(check: Check, term: Property, steps: dict[int, _StepOutput]) -> int | None:
    if isinstance(check.term, Delay) and check.timing == "settled":
        evaluator = TraceEvaluator(term, [step.settled["values"][-1] for step in steps.values()])
        return max(steps) if any(map(evaluator.has_failed, range(len(steps)))) else None
    if check.timing != "concurrent":
        for index, step in steps.items():
            rows = (step.printed if check.timing == "immediate" else step.settled).get("values", [])
            if (check.timing != "initial" or index == 0) and any(
                TraceEvaluator(term, [row]).has_failed(0) for row in rows
            ):
                return index
        return None
    # A disable ends all attempts, so each run of steps between two disables is a trace of its own.
    segments: list[list[int]] = [[]]
    for index, step in steps.items():
        if step.settled.get("disable", [[False]])[-1][0]:
            segments.append([])
        elif "values" in step.printed:
            segments[-1].append(index)
    for ticks in segments:
        evaluator = TraceEvaluator(term, [steps[index].printed["values"][0] for index in ticks])
        for start, index in enumerate(ticks):
            if ("enable" not in check.channels or "enable" in steps[index].printed) and evaluator.has_failed(
                start
            ):
                return ticks[-1]
    return None


def compile_model(directory: Path, verilator: Path) -> None:
    """The runtime is compiled by itself, so that ccache has it for every design."""
    include = Path(run_tool([verilator, "--getenv", "VERILATOR_ROOT"]).stdout.strip()) / "include"
    model_files = sorted(file.name for file in directory.glob("Vmodel*.cpp"))
    shutil.copy(_MAIN_FILE, directory)
    (directory / "runtime").symlink_to(include)
    units = {"design": [*model_files, _MAIN_FILE.name], "library": [f"{name}.cpp" for name in _RUNTIME_FILES]}
    compiler = require_tool("g++")
    flags = [
        "-std=c++20",
        "-w",
        "-O0",
        "-I.",
        "-Iruntime",
        "-Iruntime/vltstd",
        "-DVM_TRACE=1",
        "-DVM_TRACE_FST=1",
    ]

    def compile_unit(name: str) -> None:
        (directory / f"{name}.cpp").write_text("".join(f'#include "{file}"\n' for file in units[name]))
        run_tool(
            ["ccache", compiler, *flags, "-c", f"{name}.cpp"], directory, "cannot compile the replay model"
        )

    with ThreadPoolExecutor() as pool:
        list(pool.map(compile_unit, units))
    objects = [f"{name}.o" for name in units]
    run_tool(
        [compiler, *objects, "-lz", "-llz4", "-pthread", "-o", "model"],
        directory,
        "cannot link the replay model",
    )
