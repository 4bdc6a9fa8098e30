"""Compares the monitors, built from source text through slang and Yosys, with the direct evaluator."""

import re
from random import Random

import pyslang
import pytest

from playtest.design.design import load_design
from playtest.formal.aig import FALSE
from playtest.formal.circuit import Circuit
from playtest.formal.cone import Cone
from playtest.formal.sva.automaton import compile_property
from playtest.formal.sva.expressions import can_match, is_nullable, lower_sequence
from playtest.formal.sva.monitor import build_monitor
from playtest.formal.sva.terms import Implication, Property, Sequence, UnsupportedError
from playtest.proofs.checks import format_tag
from playtest.proofs.instrumentation import InstrumentedDesign
from playtest.proofs.replay import compile_model
from playtest.support.process import run_tool
from playtest.tools import require_tool
from sva_generator import SIGNALS, find_first_failure, make_linear_property, make_property, make_trace

PORTS = [*SIGNALS, "off"]
TRACES_PER_PROPERTY = 20
MAX_PROPERTY_CHARACTERS = 130  # Longer ones are slow to compile.


def is_legal(term):
    """IEEE 1800 forbids a sequence that cannot match, and one that can be empty as a property."""
    if isinstance(term, Sequence):
        return can_match(lower_sequence(term)) and not is_nullable(lower_sequence(term))
    if isinstance(term, Implication):
        return can_match(lower_sequence(term.antecedent)) and is_legal(term.consequent)
    return all(is_legal(part) for part in vars(term).values() if isinstance(part, Property))


def format_module(texts, action=";"):
    lines = [
        f"p{index}: assert property (@(posedge clk) disable iff (off) {text}) {action.format(index=index)}"
        for index, text in enumerate(texts)
    ]
    return "\n".join([f"module dut (input clk, {', '.join(PORTS)});", *lines, "endmodule", ""])


def generate_properties(random, count, make=make_property):
    properties = []
    while len(properties) < count:
        text, term = make(random, random.randint(0, 2))
        if len(text) > MAX_PROPERTY_CHARACTERS:
            continue
        compilation = pyslang.ast.Compilation()
        compilation.addSyntaxTree(pyslang.syntax.SyntaxTree.fromText(format_module([text])))
        try:
            if is_legal(term) and not any(item.isError() for item in compilation.getAllDiagnostics()):
                properties.append((text, term))
        except UnsupportedError:
            continue
    return properties


@pytest.mark.parametrize("count", [10, pytest.param(525, marks=pytest.mark.nightly)])
def test_monitors_fail_at_the_same_tick_as_the_evaluator(tmp_path, count):
    random = Random(count)
    properties = generate_properties(random, count)
    (tmp_path / "dut.sv").write_text(format_module([text for text, _ in properties]))
    (tmp_path / "design.toml").write_text('top = "dut"\nfiles = ["dut.sv"]')
    design = InstrumentedDesign(load_design(tmp_path / "design.toml", tmp_path), tmp_path / "work")
    circuit = Circuit(design.read_netlist(), {}, design.config, {})
    inputs = [circuit.get_signal(circuit.input_ports[name][0]) for name in PORTS]
    failure_count = compared_count = 0
    for check, (text, term) in zip(design.checks, properties, strict=True):
        assert not check.unsupported, text
        [sample] = circuit.get_samples(format_tag(check.site.name, "values"), None)
        try:
            automaton = compile_property(check.term)
        except UnsupportedError:  # It exceeds the size limit, which is a verdict of its own.
            continue
        compared_count += 1
        cone = Cone(
            circuit.graph,
            [build_monitor(circuit.graph, automaton, sample.values, disable=inputs[-1])],
        )
        for _ in range(TRACES_PER_PROPERTY):
            trace = make_trace(random, 9)
            stimulus = [
                frozenset(x if value else FALSE for x, value in zip(inputs, row, strict=True))
                for row in trace
            ]
            prefix, expected = cone.truncate_at_output(stimulus), find_first_failure(term, trace)
            assert (len(prefix) - 1 if prefix else None) == expected, (text, trace)
            failure_count += expected is not None
    assert compared_count >= count * 0.96
    assert 0.2 < failure_count / (count * TRACES_PER_PROPERTY) < 0.8


def verilate_accepted_properties(directory, properties):
    """Verilates those of `properties` for which Verilator reports no error, and returns them."""
    command = [
        require_tool("verilator"),
        "--cc",
        "--assert",
        "--no-timing",
        "--trace-fst",
        "--public-flat-rw",
    ]
    command += ["-Wno-fatal", "--error-limit", "9999", "--prefix", "Vmodel", "--Mdir", ".", "dut.sv"]
    while True:
        text = format_module([text for text, _ in properties], 'else $display("failed {index}");')
        (directory / "dut.sv").write_text(text)
        result = run_tool(command, directory, check=False)
        if not result.returncode:
            return properties
        lines = set(map(int, re.findall(r"%Error.*?dut.sv:(\d+)", result.stderr)))
        assert lines, result.stderr
        properties = [item for line, item in enumerate(properties, 2) if line not in lines]


@pytest.mark.nightly
def test_verilator_agrees_with_the_evaluator(tmp_path):
    """Verilator 5.052 accepts more than these linear properties, but evaluates many others wrongly."""
    random = Random(7)
    properties = verilate_accepted_properties(
        tmp_path, generate_properties(random, 100, make_linear_property)
    )
    compile_model(tmp_path, require_tool("verilator"))
    disagreements = {}
    for _ in range(TRACES_PER_PROPERTY):
        trace = make_trace(random, 9)
        commands = "".join(
            "".join(f"set TOP.TOP.{name} all {value:d}\n" for name, value in zip(PORTS, row, strict=True))
            + "set TOP.TOP.clk all 0\neval - low\nset TOP.TOP.clk all 1\neval - tick\n"
            for row in trace
        )
        ticks = run_tool(["./model", "waves.fst"], tmp_path, input_text=commands).stdout.split("@tick")[1:]
        for index, (text, term) in enumerate(properties):
            actual = next((tick for tick, output in enumerate(ticks) if f"failed {index}\n" in output), None)
            if actual != (expected := find_first_failure(term, trace)):
                disagreements[text] = (
                    actual,
                    expected,
                    ["".join(str(int(row[i])) for row in trace) for i in range(4)],
                )
    assert len(properties) >= 40 and not disagreements
