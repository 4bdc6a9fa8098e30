"""A sequential and-inverter graph (AIG), and ABC proofs that one of its signals is never true."""

import math
import re
import resource
import subprocess
import tempfile
from collections import deque
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import Literal

from ..support.errors import ToolError
from ..tools import require_tool

Signal = int  # Twice a node's number, plus one if it is inverted.
FALSE, TRUE = 0, 1
ProofResult = Literal["proven", "refuted", "undecided"]
# Maximum latch depth and register width of each abstraction.
_ABSTRACTIONS = [(6, 3), (2, math.inf), (math.inf, math.inf)]


class AndInverterGraph:
    def __init__(self) -> None:
        self._node_count = 1
        self._named: dict[Hashable, Signal] = {}
        self._by_operands: dict[tuple[Signal, Signal], Signal] = {}
        self._operands: dict[Signal, tuple[Signal, Signal]] = {}
        self._latches: dict[Signal, tuple[Callable[[], Signal] | None, int]] = {}

    def _allocate_node(self) -> Signal:
        self._node_count += 1
        return 2 * self._node_count

    def add_input(self, *name: Hashable) -> Signal:
        """Returns an unconstrained primary input. The same `name` returns the same signal."""
        if name not in self._named:
            self._named[name] = self._allocate_node()
        return self._named[name]

    def add_latch(self, name: Hashable, get_next_state: Callable[[], Signal], width: int = 0) -> Signal:
        """Returns a latch that is initially false. `get_next_state` is called only if a proof needs it.

        `width` is the width of its register. A latch with width 0 is never abstracted.
        """
        signal = self.add_input("latch", name)
        self._latches.setdefault(signal, (get_next_state, width))
        return signal

    def add_and(self, a: Signal, b: Signal) -> Signal:
        a, b = (a, b) if a < b else (b, a)
        if a == FALSE or a == b ^ 1:
            return FALSE
        if a in (TRUE, b):
            return b
        if (a, b) not in self._by_operands:
            signal = self._by_operands[a, b] = self._allocate_node()
            self._operands[signal] = a, b
        return self._by_operands[a, b]

    def add_or(self, a: Signal, b: Signal) -> Signal:
        return self.add_and(a ^ 1, b ^ 1) ^ 1

    def add_or_reduction(self, signals: Iterable[Signal]) -> Signal:
        return reduce(self.add_or, signals, FALSE)

    def add_and_reduction(self, signals: Iterable[Signal]) -> Signal:
        return reduce(self.add_and, signals, TRUE)

    def add_delay(self, signal: Signal) -> Signal:
        """Returns the value of `signal` in the previous step, which is false in the first step."""
        return self.add_latch(("delay", signal), lambda: signal)

    def add_ever(self, signal: Signal) -> Signal:
        """Returns whether `signal` is true in this step or was in an earlier one."""
        if signal == FALSE:
            return FALSE
        earlier: Signal = self.add_latch(("ever", signal), lambda: self.add_or(earlier, signal))
        return self.add_or(earlier, signal)

    def get_operands(self, node: Signal) -> tuple[Signal, Signal] | None:
        """Returns the operands of `node`, or None if it is not an AND gate."""
        return self._operands.get(node)

    def get_latch(self, node: Signal) -> tuple[Callable[[], Signal] | None, int]:
        """Returns the next-state function and the width of the latch `node`, or None and 0."""
        return self._latches.get(node, (None, 0))

    def add_mux(self, select: Signal, high: Signal, low: Signal) -> Signal:
        return high if high == low else self.add_or(self.add_and(select, high), self.add_and(select ^ 1, low))

    def add_xor(self, a: Signal, b: Signal) -> Signal:
        return self.add_mux(a, b ^ 1, b)

    def prove_unreachable(
        self, signal: Signal, cpu_seconds: int, merge_equivalent_latches: bool = False
    ) -> ProofResult:
        """Proves that `signal` is never true. `merge_equivalent_latches` speeds up the proof of a miter."""
        if signal in (FALSE, TRUE):
            return "refuted" if signal else "proven"
        # Replacing distant or wide registers by inputs over-approximates: a proof stays valid, and is faster.
        for depth, width in _ABSTRACTIONS:
            text, is_exact = self._format_blif(signal, depth, width)
            proof = _run_abc(
                text, cpu_seconds if is_exact else math.ceil(cpu_seconds / 3), merge_equivalent_latches
            )
            if proof == "proven" or is_exact:
                break
        return proof

    def _format_blif(self, output: Signal, depth: float, width: float) -> tuple[str, bool]:
        """Returns BLIF with latches beyond `depth` or `width` as inputs, and whether there were none."""
        inputs, lines, seen = (
            ["spare"],
            [".names n0", f".names n{output & ~1} claim\n{~output & 1} 1"],
            {FALSE},
        )
        pending, is_exact = deque([(output, 0)]), True
        while pending:
            signal, distance = pending.popleft()
            if (node := signal & ~1) in seen:
                continue
            seen.add(node)
            get_next_state, register_width = self._latches.get(node, (None, 0))
            if node in self._operands:
                a, b = self._operands[node]
                lines.append(f".names n{a & ~1} n{b & ~1} n{node}\n{~a & 1}{~b & 1} 1")
                pending.extendleft([(a, distance), (b, distance)])
            elif get_next_state and (not register_width or (distance < depth and register_width <= width)):
                a = get_next_state()
                lines.append(f".latch d{node} n{node} 0\n.names n{a & ~1} d{node}\n{~a & 1} 1")
                pending.append((a, distance + 1))
            else:
                inputs.append(f"n{node}")
                is_exact &= not get_next_state
        return "\n".join(
            [".model claim", f".inputs {' '.join(inputs)}", ".outputs claim", *lines, ".end\n"]
        ), is_exact


def require_abc() -> Path:
    return require_tool("yosys").resolve().with_name("yosys-abc")


def run_abc_script(script: str, directory: str, cpu_seconds: int) -> tuple[str, int]:
    """Returns ABC's output and its exit status, which is negative if it exceeded `cpu_seconds`."""
    command = [str(require_abc()), "-s", "-c", script]
    with subprocess.Popen(
        command, cwd=directory, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as abc:
        with suppress(ProcessLookupError):  # Limits CPU time, so results do not depend on load.
            resource.prlimit(abc.pid, resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))
        return abc.communicate()[0], abc.returncode


def _run_abc(blif: str, cpu_seconds: int, merge_equivalent_latches: bool) -> ProofResult:
    script = (
        f"read_blif claim.blif; strash; {'scorr; dc2; ' * merge_equivalent_latches}print_stats; addflop; pdr"
    )
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "claim.blif").write_text(blif)
        output, status = run_abc_script(script, directory, cpu_seconds)
    if "was asserted in frame" in output:
        return "refuted"
    # If simplifying leaves only a constant false, there is nothing for `pdr` to prove.
    if "Property proved" in output or re.search(r"lat = +0 +and = +0 .*\n(.*\n)*All outputs solved", output):
        return "proven"
    if status >= 0 and "UNDECIDED" not in output:
        raise ToolError(f"ABC reported no verdict:\n{output[-2000:]}")
    return "undecided"
