"""Builds the monitor of each check on the circuit, and the goals whose reachability decides its verdict."""

from dataclasses import dataclass
from functools import cache, cached_property, partial

from ..formal.aig import FALSE, TRUE, Signal
from ..formal.circuit import Circuit, Sample
from ..formal.cone import Cone, ConeSizeError
from ..formal.portfolio import MAX_NODE_COUNT, Goal
from ..formal.sva.automaton import compile_property
from ..formal.sva.monitor import build_monitor
from ..formal.sva.terms import (
    ANY,
    Delay,
    Not,
    Property,
    UnsupportedError,
    get_activation,
    has_negated_wait,
    negate_cover,
)
from .checks import Channel, Check, format_tag

CONSISTENCY_STEP_COUNT = 20
_MAX_SEARCH_NODE_COUNT = 20_000
_LIVENESS = "a liveness property, which no finite trace can violate; bound the wait, as in ##[1:20]"
_compile_property = cache(compile_property)


@dataclass
class Obligation:
    check: Check
    term: Property  # The property that fails when `goal` is reached.
    goal: Goal
    # For an assertion, that it is not vacuous. For an escape check, that the escape is possible.
    witness: Goal | None
    first_checked_step: int


class ObligationBuilder:
    def __init__(self, circuit: Circuit, checks: list[Check]) -> None:
        """Marks as unsupported each of `checks` that it cannot build."""
        self.obligations: list[Obligation] = []
        self._circuit = circuit
        self._graph = circuit.graph
        self._checks = checks
        self._environment = circuit.environment
        self._violations: list[Signal] = []  # Of the user's assumptions.
        self._bus_violations: dict[str, list[Signal]] = {}
        for check in sorted(checks, key=lambda check: check.role != "assume"):
            try:
                if check.role == "assume" and not check.unsupported:
                    violations = (
                        self._bus_violations.setdefault(check.scope, [])
                        if check.is_bus_rule
                        else self._violations
                    )
                    violations.append(self._build_failure(check, check.term, FALSE))
                elif not check.unsupported:
                    self._add_obligation(check)
            except UnsupportedError as error:
                check.unsupported = str(error)

    @cached_property
    def _bus_inputs(self) -> dict[str, set[Signal]]:
        """The ports that the assumptions of each bus read without a register in between."""
        circuit, inputs = self._circuit, {bus: set[Signal]() for bus in self._bus_violations}
        ports = {
            circuit.get_signal(bit)
            for name, bits in circuit.input_ports.items()
            for bit in bits
            if name not in self._environment.active_resets
        }
        for check in self._checks:
            if check.scope in self._bus_violations and check.role == "assume" and not check.unsupported:
                cone = Cone(self._graph, self._get_only_sample(check, "values").values, is_sequential=False)
                inputs[check.scope] |= ports.intersection(cone.inputs)
        return inputs

    def _assume_legal(self, signal: Signal) -> Signal:
        """Returns `signal`, unless an assumption has failed. A bus that cannot affect it is left idle."""
        graph, violations, other_buses = self._graph, list(self._violations), dict(self._bus_violations)
        while other_buses:
            try:
                inputs = Cone(graph, [signal, *violations], max_node_count=_MAX_SEARCH_NODE_COUNT).inputs
                buses = [bus for bus in other_buses if not self._bus_inputs[bus].isdisjoint(inputs)]
            except ConeSizeError:
                buses = list(other_buses)
            if not buses:
                break
            violations += [violation for bus in buses for violation in other_buses.pop(bus)]
        return graph.add_and(signal, graph.add_ever(graph.add_or_reduction(sorted(violations))) ^ 1)

    def _get_samples(self, check: Check, channel: Channel) -> list[Sample]:
        assert check.site
        if check.has_marker and check.marker not in self._circuit.nets:
            raise UnsupportedError(f"the scope {check.scope}, which is not in Yosys's netlist")
        marker = self._circuit.nets[check.marker][0] if check.has_marker else None
        return self._circuit.get_samples(format_tag(check.site.name, channel), marker)

    def _get_only_sample(self, check: Check, channel: Channel) -> Sample:
        samples = self._get_samples(check, channel)
        if len(samples) != 1:
            raise UnsupportedError(f"a property of which Yosys's netlist has {len(samples)} copies")
        return samples[0]

    def _build_failure(self, check: Check, term: Property, mask: Signal) -> Signal:
        """Returns the signal of a failing attempt of `term`. `mask` disables attempts."""
        graph, failure = self._graph, FALSE
        if has_negated_wait(term) and check.role in ("assert", "assume"):
            raise UnsupportedError(_LIVENESS)
        automaton = _compile_property(term)
        start = self._environment.is_first_step if check.timing == "initial" else TRUE
        is_concurrent = check.timing == "concurrent"
        samples = (
            [self._get_only_sample(check, "values")] if is_concurrent else self._get_samples(check, "values")
        )
        if "disable" in check.channels:
            mask = graph.add_or(mask, self._get_only_sample(check, "disable").values[0])
        if "enable" in check.channels:
            enables = self._get_samples(check, "enable")
            if any(sample.tick != samples[0].tick or not sample.is_clocked for sample in enables):
                raise UnsupportedError("an assertion whose clock is not the clock of its process")
            start = graph.add_or_reduction(sample.enable for sample in enables)
        for sample in samples:
            is_started = graph.add_and(start, sample.enable)
            failure = graph.add_or(
                failure, build_monitor(graph, automaton, sample.values, sample.tick, is_started, mask)
            )
        return failure

    def _reads_uninitialized_state(self, check: Check) -> bool:
        samples = [sample for channel in check.channels for sample in self._get_samples(check, channel)]
        signals = [signal for sample in samples for signal in (sample.enable, *sample.values)]
        inputs = Cone(self._graph, signals, is_sequential=False).inputs
        return not self._circuit.initial_inputs.isdisjoint(inputs)

    def _add_obligation(self, check: Check) -> None:
        graph, environment = self._graph, self._environment
        # Before the first reset has taken effect, registers have arbitrary values.
        is_masked = check.is_automatic or (
            check.timing != "initial" and self._reads_uninitialized_state(check)
        )
        mask = environment.is_powering_up if is_masked else FALSE
        if check.is_automatic:
            mask = graph.add_or_reduction([mask, environment.has_partial_reset])
            mask = graph.add_or(mask, FALSE if check.is_bus_rule else environment.is_in_reset)
        if check.is_fsm_state:
            mask = graph.add_or(mask, environment.has_reset_recurred)

        def build_goal(term: Property) -> Goal:
            return Goal(self._assume_legal(self._build_failure(check, term, mask)))

        term, witness = check.term, None
        if check.role == "escape":
            assert isinstance(term, Delay)
            witness, term = build_goal(Not(term)), Not(term.left)
        elif check.role == "cover":
            term = negate_cover(term)
        elif _compile_property(term).has_unfalsifiable_state:
            raise UnsupportedError(_LIVENESS)
        goal = build_goal(term)
        if check.role == "escape":
            goal.moot_after = witness
        elif check.role == "assert":
            goal.is_invariant = True
            if not (check.is_automatic or check.may_be_unreachable):
                witness = build_goal(Not(get_activation(term) if check.timing == "concurrent" else ANY))
                witness.moot_after = goal
        goal.priority = 2 if check.role == "escape" else int(check.is_automatic)
        if witness:
            witness.priority = 2
        if witness and check.is_advisory:
            witness.max_round_count = goal.max_round_count = 2
        is_unused = not check.has_marker and not self._get_samples(check, "values")
        if not is_unused and (check.is_reported_if_trivial or goal.signal != FALSE):
            first_checked_step = environment.power_up_step_count * is_masked
            self.obligations.append(Obligation(check, term, goal, witness, first_checked_step))

    def build_consistency_goals(self) -> list[Goal]:
        """Returns goals that are unreachable only if the assumptions contradict each other or the design.

        They are a run that loops out of reset with all clocks running, and a run of some length.
        """
        graph, environment = self._graph, self._environment
        if not self._violations:  # Idle buses satisfy the bus rules.
            return []
        is_running, is_long = self._assume_legal(environment.is_in_reset ^ 1), TRUE
        for _ in range(CONSISTENCY_STEP_COUNT + environment.power_up_step_count):
            is_long = graph.add_delay(is_long)
        has_saved = graph.add_ever(graph.add_input("save"))
        had_saved = graph.add_delay(has_saved)
        conditions = [is_running, had_saved, graph.add_ever(graph.add_and(has_saved, is_running ^ 1)) ^ 1]
        conditions += [
            graph.add_delay(graph.add_ever(graph.add_and(has_saved, x))) for x in environment.rising_edges
        ]

        def get_next_copy(latch: Signal) -> Signal:
            return graph.add_mux(had_saved, copies[latch], latch)

        try:
            latches = Cone(
                graph, [is_running, *environment.rising_edges], max_node_count=MAX_NODE_COUNT
            ).latches
        except ConeSizeError:
            return [Goal(graph.add_and(is_running, is_long))]
        copies = {
            latch: graph.add_latch(("saved", latch), partial(get_next_copy, latch)) for latch in latches
        }
        conditions += [graph.add_xor(latch, copy) ^ 1 for latch, copy in copies.items()]
        loop = Goal(graph.add_and_reduction(conditions), max_round_count=1)
        return [loop, Goal(graph.add_and(is_running, is_long), moot_after=loop)]
