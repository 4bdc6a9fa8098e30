"""Collects safe crossings, and one finding for each cause with its path from source to destination."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..design.clocks import NO_CLOCK
from ..frontend.netlist import Bit
from ..support.findings import Finding, SourceLocation
from .domains import ClockDomains

_MAX_LISTED_NAMES = 3


@dataclass(frozen=True, order=True)
class Crossing:
    kind: str
    source: str
    source_domain: str
    sink: str
    domain: str
    location: SourceLocation


@dataclass(frozen=True)
class Sink:
    """A register, memory, port or pin at which a crossing ends."""

    name: str
    bits: list[Bit]
    location: SourceLocation


def format_names(names: Iterable[str]) -> str:
    names = sorted(set(names))
    return ", ".join(names[:_MAX_LISTED_NAMES]) + (" and others" if names[_MAX_LISTED_NAMES:] else "")


class CrossingReport:
    def __init__(self, domains: ClockDomains) -> None:
        self.findings = list({(f.rule, f.signal, f.message): f for f in domains.findings}.values())
        self.safe_crossings: set[Crossing] = set()
        self.assumptions: set[str] = set()
        self._domains = domains
        self._netlist = domains.netlist

    def list_names(self, sources: Iterable[Bit]) -> list[str]:
        return sorted(set(map(self._netlist.get_source_name, sources)))

    def describe_sources(self, sources: list[Bit]) -> str:
        clocks = {self._domains.source_domains[bit] for bit in sources}
        timing = " and ".join(sorted("asynchronous" if clock == NO_CLOCK else clock for clock in clocks))
        return f"{format_names(self.list_names(sources))} ({timing})"

    def add_safe_crossing(self, kind: str, sources: list[Bit], sinks: Sequence[Sink], domain: str) -> None:
        names, sink_names = format_names(self.list_names(sources)), format_names(sink.name for sink in sinks)
        clocks = format_names(self._domains.source_domains[bit] for bit in sources)
        self.safe_crossings.add(Crossing(kind, names, clocks, sink_names, domain, sinks[0].location))

    def add_finding(
        self,
        rule: str,
        message: str,
        sources: list[Bit],
        sinks: Sequence[Sink],
        *,
        destination: str = "",
        source_rule: str = "",
        path_end: str = "",
    ) -> None:
        """Reports `message` with the path from `sources` to the first of `sinks`, and on to `path_end`.

        The finding's signal is `sources -> destination`, where `destination` defaults to all `sinks`. A
        waiver can also name each sink, or, if `source_rule` is given, the first source under that rule.
        """
        names, location = self.list_names(sources), sinks[0].location
        destination = destination or ", ".join(sorted({sink.name for sink in sinks}))
        path = [*self._trace_path(sources, sinks[0].bits), sinks[0].name, *[path_end] * bool(path_end)]
        message += f"; path: {' -> '.join(dict.fromkeys(path))}"
        finding = Finding.from_location(location, rule, message, f"{', '.join(names)} -> {destination}")
        if source_rule:
            finding.parts = [Finding.from_location(location, source_rule, "", names[0])]
        else:
            parts = dict.fromkeys((sink.location, sink.name) for sink in sinks)
            finding.parts = [Finding.from_location(where, rule, "", name) for where, name in parts]
        self.findings.append(finding)

    def _trace_path(self, sources: list[Bit], bits: list[Bit]) -> list[str]:
        """Returns the source and the named nets on a shortest combinational path from `sources` to `bits`."""
        pending, seen = deque((bit, list[str]()) for bit in bits), set(bits)
        while pending:
            bit, names = pending.popleft()
            if bit in sources:
                return [self._netlist.get_source_name(bit), *names]
            if cell := self._netlist.logic.get(bit):
                names = (
                    [self._netlist.signal_names[bit], *names] if bit in self._netlist.signal_names else names
                )
                pending.extend((source, names) for source in cell.inputs if source not in seen)
                seen.update(cell.inputs)
        return self.list_names(sources)[:1]
