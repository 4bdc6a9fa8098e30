"""The ports of a module and their types, as Verilator and slang report them."""

import itertools
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Number:
    width: int
    signed: bool = False


@dataclass(frozen=True)
class Real:
    width: int = 64


@dataclass(frozen=True)
class Enum:
    name: str
    width: int
    signed: bool
    items: tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class Struct:
    name: str
    width: int
    members: tuple[tuple[str, "Packed"], ...]


@dataclass(frozen=True)
class Array:
    width: int
    element: "Packed"
    size: int


Packed = Number | Real | Enum | Struct | Array


@dataclass(frozen=True)
class Port:
    name: str  # As in the RTL.
    direction: str  # "input", "output" or "inout".
    type: Packed  # Of one element.
    ranges: tuple[tuple[int, int], ...] = ()  # The left and right bound of each unpacked dimension.
    member: str = ""  # Verilator's C++ identifier for it, if Verilator reported it.
    file: Path = Path()  # Its declaration, if slang reported it.
    line: int = 0

    @property
    def dimensions(self) -> tuple[int, ...]:
        return tuple(abs(left - right) + 1 for left, right in self.ranges)

    def list_cpp_subscripts(self) -> list[str]:
        """Returns the zero-based subscript of each element, such as `[0][1]`, or [""] for a scalar."""
        return _format_subscripts([range(size) for size in self.dimensions])

    def list_rtl_subscripts(self) -> list[str]:
        """Returns the declared subscript of each element, from left to right, or [""] for a scalar."""
        return _format_subscripts(
            [range(a, b + 1) if a <= b else range(a, b - 1, -1) for a, b in self.ranges]
        )

    def format_concatenation(self) -> str:
        """Returns a SystemVerilog expression for all of the port's bits."""
        return "{" + ", ".join(f"\\{self.name} {subscript}" for subscript in self.list_rtl_subscripts()) + "}"


@dataclass(frozen=True)
class Pull:
    """A pull resistor on one bit of an `inout` port."""

    port: str
    offset: int  # From bit 0 of the element with the lowest index.
    level: int


def _format_subscripts(axes: list[range]) -> list[str]:
    return ["".join(f"[{index}]" for index in indices) for indices in itertools.product(*axes)]


@dataclass(frozen=True)
class ModuleInterface:
    module: str
    ports: list[Port]
    parameters: dict[str, int] = field(default_factory=dict)

    def get_one_bit_inputs(self) -> list[Port]:
        """Returns the ports that can be a clock or a reset."""
        return [
            port for port in self.ports if (port.direction, port.type.width, port.ranges) == ("input", 1, ())
        ]
