"""The interface of an importer."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ..clocks import ClockSpec
from ..constraints import Constraints


@dataclass
class ImportResult:
    """What one file contributes to a design. Paths are absolute. design.toml overrides any of it."""

    config_files: list[Path] = field(default_factory=list)  # The imported file, then those that it refers to.
    sources: list[Path] = field(default_factory=list)  # RTL, `.vlt` control files, and C or C++ for the DPI.
    include_directories: list[Path] = field(default_factory=list)
    defines: dict[str, str] = field(default_factory=dict)
    parameters: dict[str, str] = field(default_factory=dict)
    clocks: list[ClockSpec] = field(default_factory=list)
    device: str = ""
    library_files: list[Path] = field(default_factory=list)
    library_directories: list[Path] = field(default_factory=list)  # List each in `include_directories` too.
    library_suffixes: list[str] = field(default_factory=list)
    top: str = ""
    data_files: list[Path] = field(default_factory=list)
    constraints: Constraints = field(default_factory=Constraints)
    unsupported_files: list[tuple[Path, str]] = field(default_factory=list)  # Each with its kind, as "VHDL".

    def add_constraints(self, other: "ImportResult") -> None:
        """Adds the result of importing a constraint file that this one refers to."""
        self.config_files += other.config_files
        self.constraints.extend(other.constraints)


@dataclass(frozen=True)
class Importer:
    suffixes: tuple[str, ...]  # In lower case, with the dot.
    read_file: Callable[[Path], ImportResult]  # Raises UsageError for bad input.
    read_target: Callable[[Path, str], ImportResult] | None = None  # For a format that has named targets.
