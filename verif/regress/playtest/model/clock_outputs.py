"""Connects the outputs of PLLs and oscillators, and declared internal clocks, to the scheduler.

Each output is a variable `playtest_level` that the scheduler writes. playtest_clock_output.sv passes its
address to `update_clock_output`, followed by a placeholder for how the generated code uses it.
"""

import re
from collections.abc import Iterable

from ..design.design import Design
from ..design.primitives import matches_pin
from ..design.scan import scan_sources
from ..design.source_set import SourceSet
from .passes.generated_code import CLOCK_OUTPUT_ARGUMENTS, ROOT_CLASS, GeneratedCode
from .passes.optimization_pass import ModelBuild

DEFINE_FLAG = "-DPLAYTEST_SCHEDULED_CLOCKS"
_INCLUDE = '#include "playtest/detail/clock_output.hpp"\n'


def get_internal_clock_pins(design: Design, source_set: SourceSet) -> dict[str, str]:
    """Returns the pin of each declared internal clock by name, if `source_set` is the design's top level."""
    is_top_level = source_set.top == design.source_set.top
    return {name: clock.pin for name, clock in design.internal_clocks.items() if is_top_level}


def list_tracked_nets(pins: Iterable[str], source_set: SourceSet) -> list[str]:
    """Returns the last name of each of `pins` that is no output of a PLL or an oscillator."""
    primitives = scan_sources(source_set, "simulation").primitives.values()
    sources = filter(None, (primitive.description.clock_source for primitive in primitives))
    outputs = [glob for source in sources if source.kind in ("pll", "oscillator") for glob in source.outputs]
    names = [(pin, pin.rpartition(".")[2].partition("[")[0]) for pin in pins]
    return [name for pin, name in names if not ("." in pin and matches_pin(name, outputs))]


def list_root_levels(code: GeneratedCode) -> list[str]:
    """Returns the variables of the outputs that are members of the model's root class."""
    text = "\n".join((code.hot_sources | code.cold_sources).values())
    return sorted(set(re.findall(rf"offsetof\({ROOT_CLASS}, (\w+__DOT__playtest_level)\)", text)))


def connect_clock_outputs(build: ModelBuild) -> None:
    """Replaces each placeholder with the output's pulse mask, and whether any logic reads the output."""
    code = build.code
    logic = CLOCK_OUTPUT_ARGUMENTS.sub("", "\n".join(code.hot_sources.values()))
    used_members = set(re.findall(r"\w*playtest_level\b", logic))

    def format_arguments(match: re.Match[str]) -> str:
        member = re.findall(r"\w*playtest_level\b", match[1])[0]
        return f"{{&{match[1]}, {build.pulse_masks.get(member, 0)}U, {str(member in used_members).lower()}"

    for sources in (code.hot_sources, code.cold_sources):
        for name, text in sources.items():
            text, count = CLOCK_OUTPUT_ARGUMENTS.subn(format_arguments, text)
            sources[name] = _INCLUDE * bool(count) + text
