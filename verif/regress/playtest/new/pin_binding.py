"""Chooses the C++ expression that binds the pins of a bus. `BusPins` in pins.hpp is its counterpart."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..design.buses import Bus, split_name
from ..design.ports import Packed, Port, Struct

# These tokens distinguish the two struct ports of one bus.
_STRUCT_ROLE_TOKENS = {"req", "request", "rsp", "resp", "response", "m2s", "s2m", "mosi", "miso"}


@dataclass(frozen=True)
class SignalSource:
    port: Port
    expression: str  # It converts to a Pin.


def expand_ports(ports: list[Port], members: dict[str, str]) -> dict[Port, SignalSource]:
    """Returns each signal that a bus may use: a plain port, an array element or a struct field."""
    signals = {}
    for port in ports:
        for subscript in port.list_cpp_subscripts() if port.direction != "inout" else []:
            expression = f"dut.{members[port.name]}{subscript}"
            name = port.name + re.sub(r"\[(\d+)]", r"_\1", subscript)
            signal = Port(name, port.direction, port.type) if subscript else port
            signals[signal] = SignalSource(port, expression)
            stem = "_".join(token for token in split_name(name) if token not in _STRUCT_ROLE_TOKENS)
            for path, lsb, type_ in _list_fields(port.type, stem, 0) if isinstance(port.type, Struct) else []:
                field_expression = f"Pin{{{expression}}}.slice({lsb}, {type_.width})"
                signals[Port(path, port.direction, type_)] = SignalSource(port, field_expression)
    return signals


def _list_fields(type_: Packed, path: str, lsb: int) -> Iterator[tuple[str, int, Packed]]:
    if not isinstance(type_, Struct):
        yield path, lsb, type_
        return
    for name, member_type in reversed(type_.members):
        yield from _list_fields(member_type, f"{path}_{name}", lsb)
        lsb += member_type.width


def _list_lookup_keys(name: str) -> set[str]:
    """Returns the names under which `BusPins` finds the port `name`."""
    variants = [name, re.sub(r"(?i)_(i|o|in|out)$", "", name), re.sub(r"(?i)^[io]_", "", name)]
    return {variant.lower().replace("_", "") for variant in variants}


def find_prefix(bus: Bus, ports: list[Port]) -> str | None:
    """Returns the prefix that selects exactly the pins of `bus` among `ports`, or None if there is none."""
    spellings = {spelling for spelling, _ in bus.protocol.list_spellings()}
    tokens = split_name(bus.first_port.name)
    for start in (0, 1):
        for end in range(start, len(tokens)):
            keys = {"".join(tokens[start:end]) + spelling for spelling in spellings}
            if {port for port in ports if _list_lookup_keys(port.name) & keys} == set(bus.pins.values()):
                return "_".join(tokens[start:end])
    return None
