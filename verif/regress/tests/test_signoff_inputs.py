"""A sign-off belongs to the exact files, options and tool versions."""

import json
import shutil
from types import SimpleNamespace

import pytest

from playtest.design.design import load_design
from playtest.frontend.slang import Elaboration
from playtest.project.project import Project
from playtest.results.signoff_record import GateResult
from playtest.signoff import runner
from playtest.signoff.declared_configuration import list_differences
from playtest.signoff.gate import Gate
from playtest.signoff.verify import verify_signoff
from signoff_harness import SmallDesign

GATE = Gate(
    name="toy",
    tools=("yosys",),
    get_cache_inputs=lambda context: None,
    simulates=False,
    check=lambda context: GateResult(True, [], "checked"),
)
RTL = """module dut; `include "mask.svi"
logic [7:0] rom[2]; initial $readmemh("rom.hex", rom); leaf leaf (); endmodule"""


@pytest.fixture
def root(tmp_path, monkeypatch):
    """A signed-off project whose list has variables, and a file outside the project."""
    root = SmallDesign(tmp_path, RTL).root
    (tmp_path / "ip").mkdir()
    (tmp_path / "ip/leaf.v").write_text("module leaf; endmodule")
    (root / "design.toml").write_text('top = "dut"\nfiles = ["all.f"]')
    (root / "all.f").write_text("+define+OFFSET=$OFFSET +incdir+. -y $IP dut.sv")
    (root / "mask.svi").touch()
    (root / "rom.hex").touch()
    monkeypatch.setenv("OFFSET", "1")
    monkeypatch.setenv("IP", str(tmp_path / "ip"))
    monkeypatch.setattr(runner, "load_gates", lambda: [GATE])
    assert not is_cached(root)
    assert verify_signoff(root, root / "out", []) == 0
    return root


def is_cached(root):
    assert runner.run_signoff(Project(root, root / "build"), [], [], root / "out", fresh=False) == 0
    return json.loads((root / "out/signoff.json").read_text())["designs"]["dut"]["gates"]["toy"].get("cached")


def test_each_change_invalidates_the_record_and_the_cache(root, monkeypatch, capsys):
    changes = {
        "the define OFFSET has changed": lambda: monkeypatch.setenv("OFFSET", "2"),
        "mask.svi has changed": lambda: (root / "mask.svi").write_text("\n"),
        "rom.hex has changed": lambda: (root / "rom.hex").write_text("1"),
        "  leaf.v is new": lambda: shutil.copy(root.parent / "ip/leaf.v", root),
    }
    assert is_cached(root)
    for message, make_change in changes.items():
        make_change()
        assert verify_signoff(root, root / "out", []) == 1
        assert message in capsys.readouterr().out
        assert not is_cached(root)


def test_verify_survives_a_move_and_checks_tool_versions(root, capsys):
    (root.parent / "deeper").mkdir()
    root = root.rename(root.parent / "deeper/moved")
    assert verify_signoff(root, root / "out", []) == 0
    record = json.loads((root / "out/signoff.json").read_text())
    record["designs"]["dut"]["tools"]["yosys"] = "0.1"
    (root / "out/signoff.json").write_text(json.dumps(record))
    assert verify_signoff(root, root / "out", []) == 1
    assert "but was 0.1" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("top", "parameters", "defines", "flags", "expected"),
    [
        ("", {}, {}, ["-Wno-WIDTH"], []),
        ("", {"Divisor": "'d100", "Width": "8"}, {}, [], []),
        ("", {"Divisor": "10"}, {}, [], ["Divisor = 10 instead of 100"]),
        ("", {"Width": "4"}, {}, [], ["Width = 4 instead of 8"]),
        ("", {}, {"FAST": "1"}, [], ["FAST = 1 instead of undefined"]),
        ("", {}, {}, ["-GDivisor=10"], ["the Verilator option -GDivisor=10"]),
        ("wrapper", {"Value": "100"}, {}, [], []),
        ("wrapper", {}, {}, [], ["Divisor = 3 instead of 100"]),
        ("leaf", {}, {}, [], None),
    ],
)
def test_compares_model_with_declared_configuration(tmp_path, top, parameters, defines, flags, expected):
    rtl = "module dut #(int Divisor = 1, int Width = 8, type T = logic); endmodule module leaf; endmodule"
    root = SmallDesign(tmp_path, rtl, "parameters = { Divisor = 100 }").root
    (root / "wrapper.sv").write_text("module wrapper #(int Value = 3); dut #(Value) dut (); endmodule")
    declared = load_design(root / "design.toml", root).source_set
    context = SimpleNamespace(
        top=declared,
        specs={"Model": SimpleNamespace(verilator_flags=flags)},
        get_model_sources=lambda name: declared.select_module(
            top, parameters, defines, [root / "wrapper.sv"]
        ),
        get_elaboration=Elaboration,
    )
    assert list_differences(context, "Model") == expected
