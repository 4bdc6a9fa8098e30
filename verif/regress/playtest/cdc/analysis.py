"""Classifies each clock and reset domain crossing as a safe structure or a violation."""

from ..design.clocks import NO_CLOCK
from ..frontend.netlist import Bit, Flop
from .domains import ClockDomains
from .memories import MemoryChecker
from .proofs import PROOF_NOTES, CrossingProof, CrossingProver
from .report import CrossingReport, Sink, format_names
from .resets import ResetChecker
from .synchronizers import SynchronizerFinder
from .words import WordChecker, group_synchronizers

_PROBLEMS = {
    "handshake": "may take {} while that changes",
    "logic-before-synchronizer": "takes {} through logic, which may glitch",
    "first-stage": "takes {}, and feeds something other than one second flip-flop",
    "unsynchronised": "depends on {} without a synchronizer",
    "black-box": "is an input of a black box, and depends on {} without a synchronizer",
}


def analyse_crossings(domains: ClockDomains, proof_seconds: int) -> CrossingReport:
    """Returns the violations and the safe crossings in `domains`. `proof_seconds` limits each proof."""
    report, finder = CrossingReport(domains), SynchronizerFinder(domains)
    prover = CrossingProver(domains, proof_seconds)
    resets = ResetChecker(domains, finder, report)
    resets.check_release()
    resets.check_glitches()
    resets.check_reset_domains()
    data = _DataChecker(domains, finder, prover, report)
    data.check_registers()
    data.check_endpoints()
    words = group_synchronizers(domains, data.synchronizers)
    word_checker = WordChecker(domains, words, finder, prover, report)
    memories = MemoryChecker(domains, words, word_checker.list_fifo_pointers(), report)
    data.report_violations(memories)
    word_checker.check_words()
    word_checker.check_reconvergence()
    memories.check_inferred_memories()
    memories.check_vendor_cells()
    return report


class _DataChecker:
    """Finds the synchronizers, and proves that every other crossing is stable when it is sampled."""

    def __init__(
        self,
        domains: ClockDomains,
        finder: SynchronizerFinder,
        prover: CrossingProver,
        report: CrossingReport,
    ) -> None:
        self.synchronizers: dict[Flop, Bit] = {}  # Each first stage, to the net that it samples.
        self._domains = domains
        self._finder = finder
        self._prover = prover
        self._report = report
        # By rule, domain and source names.
        self._violations: dict[tuple[str, str, tuple[str, ...]], tuple[list[Bit], list[Sink], set[str]]] = {}

    def check_registers(self) -> None:
        domains, finder = self._domains, self._finder
        others: dict[tuple[str, str], list[Flop]] = {}
        for flop, domain in domains.flop_domains.items():
            if flop.d not in domains.cross_domain_nets[domain]:
                continue
            source, enabled = finder.find_sampled_net(flop)
            if finder.feeds_clock_mux(flop) and finder.find_next_stage(flop):
                sources = domains.get_cross_domain_sources([flop.d], domain)
                self._report.add_safe_crossing("clock mux", sources, [_make_sink([flop])], domain)
            elif source in domains.source_domains and not enabled and finder.find_next_stage(flop):
                self.synchronizers[flop] = source
            else:
                others.setdefault((flop.register, domain), []).append(flop)
        for (_, domain), flops in others.items():
            sources, proof = self._find_unstable_sources(_make_sink(flops), domain)
            if sources:
                self._classify_register(flops, domain, sources, proof)

    def _classify_register(
        self, flops: list[Flop], domain: str, sources: list[Bit], proof: CrossingProof
    ) -> None:
        domains, finder = self._domains, self._finder
        flops_by_rule: dict[str, list[Flop]] = {}
        for flop in flops:
            source, enabled = finder.find_sampled_net(flop)
            is_direct, is_chain = source in domains.source_domains, finder.find_next_stage(flop)
            # A faulty synchronizer is also checked as one, so that its waiver hides no other fault.
            if (is_chain and (is_direct or not enabled)) or (
                is_direct and not enabled and finder.has_second_stage(flop)
            ):
                self.synchronizers[flop] = source
            if is_direct and is_chain:
                continue
            if enabled:
                rule = "handshake"
            elif is_chain:
                rule = "logic-before-synchronizer"
            else:
                rule = "first-stage" if is_direct else "unsynchronised"
            flops_by_rule.setdefault(rule, []).append(flop)
        if "unsynchronised" in flops_by_rule:
            flops_by_rule["unsynchronised"] += flops_by_rule.pop("first-stage", [])
        for rule, members in flops_by_rule.items():
            sink = _make_sink(members)
            if own := [bit for bit in domains.get_cross_domain_sources(sink.bits, domain) if bit in sources]:
                self._add_violation(rule, domain, own, sink, proof)

    def check_endpoints(self) -> None:
        domains = self._domains
        for endpoint in domains.endpoints:
            sink = Sink(endpoint.name, endpoint.bits, endpoint.location)
            sources, proof = self._find_unstable_sources(sink, endpoint.domain)
            if sources:
                self._add_violation(endpoint.rule, endpoint.domain, sources, sink, proof)
        for cell, clocks in domains.cells.ambiguous_boxes:
            sources = domains.netlist.get_fanin_sources(cell.inputs)
            clocks = clocks or set(sorted({domains.source_domains[bit] for bit in sources} - {NO_CLOCK})[:1])
            foreign = [bit for bit in sources if domains.source_domains[bit] not in clocks]
            if clocks and foreign:
                sink = Sink(cell.name, cell.inputs, cell.location)
                self._add_violation("black-box", format_names(clocks), foreign, sink, "refuted")

    def _find_unstable_sources(self, sink: Sink, domain: str) -> tuple[list[Bit], CrossingProof]:
        """Returns the sources outside `domain` that may change while `sink` samples them."""
        domains, netlist = self._domains, self._domains.netlist
        if not (sources := domains.get_cross_domain_sources(sink.bits, domain)):
            return [], "proven"
        proof = self._prover.prove_stable_when_sampled(sink.bits, domains.cross_domain_nets[domain])
        if proof == "proven":
            self._report.add_safe_crossing("handshake", sources, [sink], domain)
            return [], proof
        if proof != "refuted" or len(names := self._report.list_names(sources)) == 1:
            return sources, proof
        unstable = []
        for name in names:
            bits = [bit for bit in sources if netlist.get_source_name(bit) == name]
            if self._prover.prove_stable_when_sampled(sink.bits, netlist.get_fanout_cone(bits)) != "proven":
                unstable += bits
        return unstable or sources, proof

    def _add_violation(
        self, rule: str, domain: str, sources: list[Bit], sink: Sink, proof: CrossingProof
    ) -> None:
        key = rule, domain, tuple(self._report.list_names(sources))
        all_sources, sinks, notes = self._violations.setdefault(key, ([], [], set()))
        all_sources += sources
        sinks.append(sink)
        notes.add(PROOF_NOTES[proof])

    def report_violations(self, memories: MemoryChecker) -> None:
        for (rule, domain, _), (sources, sinks, notes) in self._violations.items():
            if memories.is_fifo_storage(sources, [bit for sink in sinks for bit in sink.bits], domain):
                self._report.add_safe_crossing("register file", sources, sinks, domain)
                continue
            problem = _PROBLEMS[rule].format(self._report.describe_sources(sources))
            message = f"{format_names(sink.name for sink in sinks)} ({domain}) {problem}{min(notes)}"
            self._report.add_finding(rule, message, sources, sinks)


def _make_sink(flops: list[Flop]) -> Sink:
    return Sink(flops[0].register, [flop.d for flop in flops], flops[0].location)
