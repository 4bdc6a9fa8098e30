"""Projects of one small design, for the gates that need no bench."""

import json

from harness import REPOSITORY, Sandbox

CMAKE = f"""cmake_minimum_required(VERSION 3.25)
project(small NONE)
include("{REPOSITORY}/verif/lib/cmake/Playtest.cmake")
playtest_design(dut DECLARATION design.toml)
"""


def read_gate_result(sandbox, gate):
    [design] = json.loads((sandbox.root / "out/signoff/signoff.json").read_text())["designs"].values()
    return design["gates"][gate]


def list_findings(sandbox, gate):
    """Returns the rule and the source line of each finding of `gate`."""
    return [
        (
            finding["rule"],
            (sandbox.root / finding["file"]).read_text().split("\n")[finding["line"] - 1].strip(),
        )
        for finding in read_gate_result(sandbox, gate)["findings"]
    ]


class SmallDesign(Sandbox):
    def __init__(self, directory, rtl, declaration="", settings=None):
        super().__init__(directory / "un été")
        self.root.mkdir()
        (self.root / "CMakeLists.txt").write_text(CMAKE)
        (self.root / "dut.sv").write_text(rtl)
        (self.root / "design.toml").write_text(f'top = "dut"\nfiles = ["dut.sv"]\n{declaration}')
        if settings is not None:
            (self.root / "signoff.toml").write_text(settings)

    def run_gate(self, gate, status):
        self("signoff", "--only", gate, status=status)
        assert read_gate_result(self, gate)["passed"] == (status == 0)
        return list_findings(self, gate)
