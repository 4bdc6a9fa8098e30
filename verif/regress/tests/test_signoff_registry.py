"""The gate registry, and the gates that a record requires."""

import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import msgspec
import pytest

from harness import REPOSITORY
from playtest.project.project import Project
from playtest.results.signoff_record import ORIGINAL_GATES, DesignRecord, GateResult, SignoffRecord
from playtest.signoff.gate import Gate
from playtest.signoff.gates import GATE_MODULES
from playtest.signoff.runner import run_signoff
from playtest.signoff.verify import verify_signoff
from playtest.support.errors import ToolError
from signoff_harness import SmallDesign

TOY_GATE = Gate(
    name="toy",
    tools=(),
    get_cache_inputs=lambda context: context.settings.thresholds.mutants,
    simulates=False,
    check=lambda context: GateResult(context.settings.thresholds.mutants > 1, [], "checked"),
)


@pytest.fixture
def run_gates(tmp_path, monkeypatch):
    """Returns a function that signs off a small design with only the given gates registered."""
    root = SmallDesign(tmp_path, "module dut; endmodule").root

    def run_registered_gates(*gates, settings=""):
        (root / "signoff.toml").write_text(settings)
        for name in list(GATE_MODULES):
            monkeypatch.delitem(GATE_MODULES, name)
        for gate in gates:
            monkeypatch.setitem(sys.modules, f"{gate.name}_gate", SimpleNamespace(GATE=gate))
            monkeypatch.setitem(GATE_MODULES, gate.name, f"{gate.name}_gate")
        status = run_signoff(Project(root, root / "build"), [], [], root / "out", fresh=False)
        assert verify_signoff(root, root / "out", []) == status
        return SignoffRecord.load_file(root / "out").designs["dut"]

    registered = dict(GATE_MODULES)
    yield run_registered_gates
    monkeypatch.undo()
    GATE_MODULES.clear()  # Undoing a deletion does not restore the order.
    GATE_MODULES.update(registered)


def test_registered_gate_is_cached_until_its_inputs_change(run_gates):
    record = run_gates(TOY_GATE)
    assert record.passed and record.required_gates == ("toy",) and not record.gates["toy"].cached
    assert run_gates(TOY_GATE).gates["toy"].cached
    assert run_gates(TOY_GATE, settings="thresholds.mutants = 1").failure_reasons == ["failed: toy"]


def test_gate_is_skipped_only_if_it_reports_that_it_is_not_required(run_gates):
    def raise_tool_error(context):
        raise ToolError("elaboration failed")

    optional = replace(TOY_GATE, name="optional", is_required=lambda context: False, check=raise_tool_error)
    record = run_gates(TOY_GATE, optional, replace(TOY_GATE, name="undecided", is_required=raise_tool_error))
    assert record.passed and record.required_gates == tuple(record.gates) == ("toy", "undecided")


def test_gate_requires_cache_inputs():
    with pytest.raises(TypeError, match="get_cache_inputs"):
        Gate(name="toy", tools=(), simulates=False, check=TOY_GATE.check)


def test_record_without_required_gates_requires_original_eight():
    stored = {"passed": True, "gates": {}, "started": "2026-01-01T00:00:00Z", "declaration": "design.toml"}
    assert len(ORIGINAL_GATES) == 8
    assert msgspec.convert(stored, DesignRecord).failure_reasons == [f"not run: {', '.join(ORIGINAL_GATES)}"]


def test_command_imports_neither_slang_nor_jinja():
    script = "import sys, playtest.commands.signoff; assert not {'pyslang', 'jinja2'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", script], cwd=REPOSITORY / "verif/regress", check=True)
