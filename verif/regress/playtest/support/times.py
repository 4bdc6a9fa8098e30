"""Parses and formats simulated times."""

import argparse
import re
from decimal import Decimal

_PICOSECONDS = {"s": 10**12, "ms": 10**9, "us": 10**6, "ns": 10**3, "ps": 1}
_TIME = r"([0-9]{1,18}(?:\.[0-9]+)?)([munp]?s)"
_MAX_PICOSECONDS = 2**62


def format_time(ps: int) -> str:
    unit, size = next((pair for pair in _PICOSECONDS.items() if ps >= pair[1]), ("ps", 1))
    return f"{(Decimal(ps) / size).normalize():f} {unit}"


def parse_window(text: str) -> dict[str, int]:
    """Returns the request fields for `all`, a number of cycles, a duration, or `FROM..TO`."""
    normalized = re.sub(r"[\s_]", "", text.lower()).replace("\N{MICRO SIGN}", "u")
    fields = {}
    if normalized == "all":
        return {"from_ps": 0}
    if match := re.fullmatch(r"(\d{1,18})(?:cycles)?", normalized):
        fields = {"window_cycles": int(match[1])}
    elif match := re.fullmatch(_TIME, normalized):
        fields = {"window_ps": _convert_to_picoseconds(*match.groups())}
    elif match := re.fullmatch(rf"(?:0|{_TIME})?\.\.(?:{_TIME})?", normalized):
        fields = {"from_ps": _convert_to_picoseconds(match[1], match[2]) if match[1] else 0}
        if match[3]:
            fields["to_ps"] = _convert_to_picoseconds(match[3], match[4])
    start = fields.get("from_ps", 0)
    ends = [value for name, value in fields.items() if name != "from_ps"]
    if not fields or max(fields.values()) > _MAX_PICOSECONDS or any(end <= start for end in ends):
        raise argparse.ArgumentTypeError(
            f"'{text}' is not a window like 500 (cycles), 20us, 1ms..1.2ms or all"
        )
    return fields


def _convert_to_picoseconds(number: str, unit: str) -> int:
    return round(Decimal(number) * _PICOSECONDS[unit])
