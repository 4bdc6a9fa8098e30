"""Source locations, and the findings that analyses report at them."""

import msgspec


class SourceLocation(msgspec.Struct, frozen=True, order=True):
    file: str  # Relative to the project.
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Finding(msgspec.Struct, omit_defaults=True):
    file: str
    line: int
    rule: str
    message: str
    signal: str = ""  # With its instance path.
    waived: str = ""  # The reason.
    parts: "list[Finding]" = []  # The endpoints of one cause, which waivers can name separately.

    @staticmethod
    def from_location(location: SourceLocation, rule: str, message: str, signal: str = "") -> "Finding":
        return Finding(location.file, location.line, rule, message, signal)
