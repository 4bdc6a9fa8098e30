"""Finds where two versions of the RTL first differ, under the same test and seed."""

from dataclasses import dataclass, field
from pathlib import Path

from ..execution.protocol import RunResponse
from ..support.errors import ToolError
from ..support.text import format_path
from ..support.times import format_time
from .target import DebugTarget
from .waves import Value, Waveform, WaveformSignal

_INITIAL_INTERVAL_CYCLES = 500  # The interval length doubles, up to _MAX_CHANGES_PER_INTERVAL.
_MAX_CHANGES_PER_INTERVAL = 400_000
_MAX_TOTAL_CHANGES = 2_000_000  # Beyond this count, the rest of the run is bisected.
_MAX_ROWS = 12


@dataclass(frozen=True)
class SignalDifference:
    time_ps: int
    signal: WaveformSignal
    old: Value
    new: Value


@dataclass
class TimeInterval:
    """The waveforms of both RTL versions over one half-open time interval, and their differences."""

    old: Waveform
    new: Waveform
    differences: list[SignalDifference] = field(default_factory=list)  # The first difference of each net.
    change_count: int = 0


class RevisionComparison:
    """Compares the waveforms of the current models with those of `old_models`."""

    def __init__(
        self, target: DebugTarget, old_models: dict[str, str], new: RunResponse, directory: Path
    ) -> None:
        self._target = target
        self._old_models = old_models
        self._directory = directory
        self._old_response = target.run_test(models=old_models, directory=str(directory / "old"))
        if self._old_response.verdict == "error":
            raise ToolError(f"the test cannot run on the older RTL: {self._old_response.message}")
        self._period_ps = new.period_ps
        self._end_ps = int(min(new.time_ps, self._old_response.time_ps))
        self._sampled_range: tuple[int, int] | None = None
        self.first_differences: list[SignalDifference] = []  # Set by `make_report`.

    def make_report(self, revision: str, every_cycle: bool) -> list[str]:
        """Returns the lines that describe the first difference from `revision`.

        With `every_cycle`, the whole run is compared and never bisected.
        """
        if not self._end_ps:
            return ["One of the runs ends at time zero, so there is nothing to compare"]
        interval = self._find_differing_interval(every_cycle)
        lines = _describe_structural_changes(interval, revision)
        if self._old_response.verdict != "pass":
            lines.insert(0, f"The run does not pass at {revision} either: {self._old_response.signature}")
        if differences := interval.differences:
            first_time_ps = min(entry.time_ps for entry in differences)
            lines += [f"The first difference from {revision} is {self._format_timestamp(first_time_ps)}"]
            self.first_differences = [entry for entry in differences if entry.time_ps == first_time_ps]
            lines += _format_rows(self.first_differences)
            ports = {port.net_id: port.name for port in interval.new.ports}
            if port_differences := [entry for entry in differences if entry.signal.net_id in ports]:
                port_time_ps = min(entry.time_ps for entry in port_differences)
                names = [
                    ports[entry.signal.net_id] for entry in port_differences if entry.time_ps == port_time_ps
                ]
                lines += [
                    f"  It reaches {', '.join(names[:_MAX_ROWS])} {self._format_timestamp(port_time_ps)}"
                ]
        else:
            lines += [f"No signal differs from {revision} before {format_time(self._end_ps)}"]
        if self._sampled_range:
            lines += [
                "  From {} to {}, only samples were compared; --window all compares every cycle".format(
                    *map(format_time, self._sampled_range)
                )
            ]
        return [
            *lines,
            f"  old       {format_path(interval.old.path)}",
            f"  new       {format_path(interval.new.path)}",
        ]

    def _format_timestamp(self, time_ps: int) -> str:
        return f"at {format_time(time_ps)} (cycle {round(time_ps / self._period_ps)})"

    def _find_differing_interval(self, every_cycle: bool) -> TimeInterval:
        start, length, change_count = 0, _INITIAL_INTERVAL_CYCLES * self._period_ps, 0
        while every_cycle or change_count < _MAX_TOTAL_CHANGES:
            interval = self._compare_interval(start, min(start + length, self._end_ps))
            start, change_count = start + length, change_count + interval.change_count
            if interval.differences or start >= self._end_ps:
                return interval
            length *= 2 if 2 * interval.change_count < _MAX_CHANGES_PER_INTERVAL else 1
        return self._bisect_run(start, length)

    def _bisect_run(self, equal_ps: int, length: int) -> TimeInterval:
        """Returns an interval after `equal_ps` in which the versions start to differ.

        The search starts at the end of the run, since the divergence usually just precedes the failure.
        """
        compared_until_ps, different_ps = equal_ps, self._end_ps
        middle_ps = different_ps - length
        while different_ps - equal_ps > length:
            if self._compare_interval(middle_ps, middle_ps + self._period_ps).differences:
                different_ps = middle_ps + self._period_ps
            else:
                equal_ps = middle_ps
            middle_ps = (equal_ps + different_ps) // 2
        self._sampled_range = (compared_until_ps, equal_ps) if equal_ps > compared_until_ps else None
        return self._compare_interval(equal_ps, different_ps)

    def _compare_interval(self, start: int, stop: int) -> TimeInterval:
        request_fields = {"waves": "all", "from_ps": start, "stop_ps": stop}
        jobs = [
            self._target.make_job(
                **request_fields, directory=str(self._directory / "old"), models=self._old_models
            ),
            self._target.make_job(**request_fields, directory=str(self._directory / "new")),
        ]
        for _, response in self._target.pool.run_jobs(jobs):
            if not response.waveform:
                raise ToolError(f"a comparison run wrote no waveform: {response.message}")
        interval = TimeInterval(
            Waveform(self._directory / "old/waves.fst"), Waveform(self._directory / "new/waves.fst")
        )
        # Inputs differ only in response to outputs, and a clock's level is unknown where a waveform starts.
        inputs = {port.net_id for port in interval.new.ports if port.direction == "Input"}
        nets = {
            (old.net_id, new.net_id): (old, new)
            for name, new in sorted(interval.new.signals.items(), key=lambda pair: _rank_signal_name(pair[1]))
            if (old := interval.old.signals.get(name)) and not new.is_parameter
        }
        for old, new in nets.values():
            interval.change_count += len(new.variable.signal)
            if new.net_id not in inputs:
                difference = find_first_difference(
                    _get_changes_in_ps(old, interval.old), _get_changes_in_ps(new, interval.new)
                )
                if difference and difference[0] < stop:
                    interval.differences.append(
                        SignalDifference(difference[0], new, difference[1], difference[2])
                    )
        return interval


def _rank_signal_name(signal: WaveformSignal) -> tuple[bool, int]:
    """Returns a sort key that is highest for a net's deepest output, or else its shallowest variable."""
    depth = signal.name.count(".")
    return signal.direction != "Input", depth if signal.direction == "Output" else -depth


def _get_changes_in_ps(signal: WaveformSignal, waveform: Waveform) -> list[tuple[int, Value]]:
    changes = signal.get_changes()
    return changes if waveform.ps_per_tick == 1 else [(int(t * waveform.ps_per_tick), v) for t, v in changes]


def find_first_difference(
    old: list[tuple[int, Value]], new: list[tuple[int, Value]]
) -> tuple[int, Value, Value] | None:
    """Returns the first time at which both signals have a value and differ, with the two values."""
    if old == new:
        return None
    old_by_time, new_by_time = dict(old), dict(new)
    old_value: Value | None = None
    new_value: Value | None = None
    for time in sorted(old_by_time.keys() | new_by_time.keys()):
        old_value, new_value = old_by_time.get(time, old_value), new_by_time.get(time, new_value)
        if old_value is not None and new_value is not None and old_value != new_value:
            return time, old_value, new_value
    return None


def _describe_structural_changes(interval: TimeInterval, revision: str) -> list[str]:
    old, new = interval.old.signals, interval.new.signals
    parameters = [
        SignalDifference(0, signal, old[name].get_changes()[0][1], signal.get_changes()[0][1])
        for name, signal in new.items()
        if signal.is_parameter and name in old and old[name].get_changes()[0][1] != signal.get_changes()[0][1]
    ]
    lines = [f"Parameters differ from {revision}", *_format_rows(parameters)] if parameters else []
    for title, signals, other_signals in [
        (f"Only in {revision}", old, new),
        (f"New since {revision}", new, old),
    ]:
        if names := [name for name in signals if name not in other_signals]:
            lines += [
                f"{title}: {', '.join(names[:4])}" + (f", and {len(names) - 4} more" * (len(names) > 4))
            ]
    return lines


def _format_rows(differences: list[SignalDifference]) -> list[str]:
    listed = differences[:_MAX_ROWS]
    width = max(len(entry.signal.name) for entry in listed)
    rows = [
        f"  {entry.signal.name:{width}}  was {_format_value(entry.old)}   is {_format_value(entry.new)}"
        for entry in listed
    ]
    return rows + [f"  and {len(differences) - len(listed)} more"] * (len(differences) > len(listed))


def _format_value(value: Value) -> str:
    return f"{value:#x}" if isinstance(value, int) and value > 255 else str(value)
