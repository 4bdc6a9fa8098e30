"""formal.json, and how its verdicts are counted."""

from collections import Counter
from typing import Literal

import msgspec

from ..support.errors import ToolError

RECORD_FILE = "formal.json"
Verdict = Literal["proven", "failed", "bounded", "vacuous", "unsupported", "reached", "unreachable"]
_FAILING_VERDICTS = ("failed", "vacuous", "unsupported", "unreachable")


class PropertyResult(msgspec.Struct, omit_defaults=True):
    design: str
    name: str
    kind: Literal["assert", "cover", "automatic"]
    verdict: Verdict
    file: str
    line: int
    message: str = ""
    replay: str = ""  # A command.
    waveform: str = ""
    trace: str = ""
    depth: int | None = None  # In steps: the bound of `bounded`, or the length of the trace.
    engine: str = ""
    cone: str = ""  # The hash of the logic that the verdict depends on.
    cached: bool = False
    advisory: bool = False  # It does not change the exit status.

    @property
    def is_failure(self) -> bool:
        return self.verdict in _FAILING_VERDICTS and not self.advisory


class Assumption(msgspec.Struct):
    design: str
    name: str
    file: str
    line: int


class DesignResult(msgspec.Struct):
    properties: list[PropertyResult] = []
    assumptions: list[Assumption] = []
    notes: list[str] = []
    errors: list[str] = []
    error_status: int = 0
    has_contradiction: bool = False  # Among the assumptions.

    def add_error(self, message: str, status: int = ToolError.exit_status) -> None:
        self.errors.append(message)
        self.error_status = max(self.error_status, status)

    @property
    def exit_status(self) -> int:
        return max(self.error_status, any(result.is_failure for result in self.properties))

    @property
    def summary(self) -> str:
        counts = Counter(
            f"{result.verdict}{' (advisory)' if result.advisory else ''}" for result in self.properties
        )
        return ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common()) or "no properties"
