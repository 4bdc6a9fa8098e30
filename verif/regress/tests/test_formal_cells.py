"""Compares the AIG of each operator with slang's constant evaluation of the same expression."""

from random import Random

import pyslang
import pytest

from playtest.design.design import load_design
from playtest.formal.circuit import Circuit
from playtest.formal.cone import Cone
from playtest.proofs.instrumentation import InstrumentedDesign

OPERANDS = {"a": "logic [5:0]", "b": "logic [2:0]", "s": "logic signed [5:0]", "t": "logic signed [2:0]"}
OPERATORS = [
    "+",
    "-",
    "*",
    "/",
    "%",
    "&",
    "|",
    "^",
    "~^",
    "<<",
    ">>",
    ">>>",
    "<<<",
    "<",
    "<=",
    ">",
    ">=",
    "==",
    "!=",
    "===",
    "!==",
    "&&",
    "||",
]
EXPRESSIONS = [
    *(f"{x} {operator} {y}" for operator in OPERATORS for x, y in ("ab", "st", "sb", "ts")),
    *(f"{operator}{x}" for operator in ["-", "~", "!", "&", "|", "^", "~^", "~&", "~|"] for x in "at"),
    *("a ** b", "s ** b", "a[b]", "a[t]", "a[b +: 2]", "a[t -: 2]", "b ? s : t", "$countones(a)"),
    "select(b, a)",
    "a inside {[3:9], 6'b1??00?}",
]
CASE_FUNCTION = """function automatic logic [5:0] select(logic [2:0] key, logic [5:0] value);
  logic [5:0] result;
  case (key) 0: result = value; 2, 3: result = ~value; 5: result = 9; default: result = value + 1; endcase
  return result;
endfunction"""


@pytest.mark.nightly
def test_operators_agree_with_slang(tmp_path):
    ports = [f"input {kind} {name}" for name, kind in OPERANDS.items()]
    ports += [f"output logic [7:0] y{index}" for index in range(len(EXPRESSIONS))]
    body = "".join(f"assign y{index} = {text};\n" for index, text in enumerate(EXPRESSIONS))
    (tmp_path / "dut.sv").write_text(f"module dut ({', '.join(ports)});\n{CASE_FUNCTION}\n{body}endmodule")
    (tmp_path / "design.toml").write_text('top = "dut"\nfiles = ["dut.sv"]')
    design = InstrumentedDesign(load_design(tmp_path / "design.toml", tmp_path), tmp_path / "work")
    circuit = Circuit(design.read_netlist(), {}, design.config, {})
    cone = Cone(
        circuit.graph, circuit.get_word([x for i in range(len(EXPRESSIONS)) for x in circuit.nets[f"y{i}"]])
    )
    random = Random(1)
    for _ in range(40):
        session, true_inputs = pyslang.ast.ScriptSession(), set()
        session.eval(CASE_FUNCTION)
        for name, kind in OPERANDS.items():
            word = circuit.get_word(circuit.input_ports[name])
            value = random.getrandbits(len(word))
            session.eval(f"{kind} {name} = {value};")
            true_inputs |= {signal for index, signal in enumerate(word) if value >> index & 1}
        [low] = cone.simulate([frozenset(true_inputs)])
        [high] = cone.simulate([frozenset(true_inputs | circuit.approximations.keys())])
        for index, text in enumerate(EXPRESSIONS):
            expected = session.eval(f"8'({text})").value
            actual = [sum(bit << i for i, bit in enumerate(bits[8 * index :][:8])) for bits in (low, high)]
            if expected.hasUnknown:
                assert actual[0] != actual[1], f"{text} must be unconstrained"
            else:
                assert actual == [int(expected) % 256] * 2, text
