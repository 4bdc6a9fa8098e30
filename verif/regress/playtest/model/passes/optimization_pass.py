"""The interface of an optimization pass."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from ...design.ports import Pull
from ..syntax_tree import Node
from .generated_code import GeneratedCode
from .known_constructs import list_unknown_constructs

Stage = Literal["flags", "code"]  # Before and after Verilator generates C++.


@dataclass
class ModelBuild:
    """The state of one model's build, which passes read and change."""

    tree: Node  # Verilator's syntax tree.
    verilator_flags: list[str] = field(default_factory=list)  # Added by the passes of the "flags" stage.
    code: GeneratedCode = field(default_factory=GeneratedCode)  # Empty before the "code" stage.
    one_bit_inputs: list[str] = field(default_factory=list)  # The C++ members that may be clocks.
    methods: str = ""  # Overrides for the C++ class that wraps the model.
    pulse_masks: dict[str, int] = field(
        default_factory=dict
    )  # By C++ member, for clocks that are only pulsed.
    pulls: list[Pull] = field(default_factory=list)  # On the `inout` ports.
    applied_passes: list[str] = field(default_factory=list)

    @cached_property
    def has_only_known_constructs(self) -> bool:
        return not list_unknown_constructs(self.tree)


class OptimizationPass(ABC):
    """A transformation that changes a model's speed, and never its results."""

    name: str  # As in DISABLE_PASSES, and in the build record.
    stage: Stage = "code"

    @abstractmethod
    def is_applicable(self, build: ModelBuild) -> bool: ...

    @abstractmethod
    def apply(self, build: ModelBuild) -> None: ...
