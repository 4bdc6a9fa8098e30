"""Runs `playtest formal` on one small design."""

import json

from signoff_harness import SmallDesign

ONE_CLOCK = 'clocks = { clk = "100MHz" }\nresets = { rst = "high" }\n'


class FormalDesign(SmallDesign):
    def __init__(self, directory, rtl, declaration=ONE_CLOCK):
        super().__init__(directory, rtl, declaration)

    def prove(self, *arguments, status):
        """Returns the verdict of each property by its name below the top, and sets `results` and `output`."""
        self.output = self("formal", *arguments, status=status)
        self.record = json.loads((self.root / "out/formal/formal.json").read_text())
        self.results = {item["name"].removeprefix("dut."): item for item in self.record["properties"]}
        return {name: item["verdict"] for name, item in self.results.items()}

    def prove_as_labelled(self, *arguments, status):
        """Requires that each label begins with the verdict of its property, and that none is missing."""
        verdicts = self.prove(*arguments, status=status)
        labelled = {
            name: verdict for name, verdict in verdicts.items() if self.results[name]["kind"] != "automatic"
        }
        assert labelled == {name: name.rpartition(".")[2].partition("_")[0] for name in labelled}, self.output
        return labelled
