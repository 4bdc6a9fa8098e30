"""The clocks and resets that drive a design in a proof.

Time advances in steps. In each step the inputs take their values, the logic settles, and then some clocks
change. With several clocks, any of them may change in a step, so a proof holds at all frequencies.
"""

from collections.abc import Hashable, Mapping
from functools import partial

from ..design.config import FormalConfig
from .aig import FALSE, TRUE, AndInverterGraph, Signal


class Environment:
    def __init__(
        self,
        graph: AndInverterGraph,
        clocks: Mapping[Hashable, bool],
        has_derived_clocks: bool,
        resets: Mapping[str, str],
        config: FormalConfig,
    ) -> None:
        """`clocks` says for each clock input whether its level or falling edge is used.

        Such a clock takes two steps for each cycle. Any other clock rises and falls within one step.
        """
        self._graph = graph
        self._clocks = clocks
        self._config = config
        self.is_first_step = graph.add_delay(TRUE) ^ 1
        self.power_up_step_count = config.reset_cycles * (1 + any(clocks.values())) if resets else 0
        is_running = TRUE
        for _ in range(self.power_up_step_count):
            is_running = graph.add_delay(is_running)
        self.is_powering_up = is_running ^ 1
        self._has_one_clock = len(clocks) <= 1 and not has_derived_clocks
        self.active_resets = {name: self._build_reset(name) for name in resets}
        self.is_in_reset = graph.add_or_reduction(self.active_resets.values())
        starts = graph.add_or_reduction(
            graph.add_and(active, graph.add_delay(active) ^ 1) for active in self.active_resets.values()
        )
        self.has_reset_recurred = graph.add_ever(graph.add_and(starts, self.is_first_step ^ 1))
        is_partial = graph.add_and(starts, graph.add_and_reduction(self.active_resets.values()) ^ 1)
        # Whether one reset has been asserted without the others.
        self.has_partial_reset = graph.add_ever(is_partial) if len(resets) > 1 else FALSE
        self.rising_edges = [self.get_edge(clock, True) for clock in clocks]

    def _get_change(self, clock: Hashable) -> Signal:
        if self._has_one_clock:
            return TRUE
        return self._graph.add_or(self.is_powering_up, self._graph.add_input("clock", clock))

    def get_level(self, clock: Hashable) -> Signal:
        """Returns the value of `clock` before its change in this step."""
        if not self._clocks[clock]:
            return FALSE
        return self._graph.add_latch(("level", clock), partial(self.get_next_level, clock))

    def get_next_level(self, clock: Hashable) -> Signal:
        return self._graph.add_xor(self.get_level(clock), self._get_change(clock))

    def get_edge(self, clock: Hashable, is_rising: bool) -> Signal:
        return self._graph.add_and(self._get_change(clock), self.get_level(clock) ^ is_rising)

    def _build_reset(self, name: str) -> Signal:
        """A reset stays active until each clock has had `reset_cycles` cycles, and then for any time."""
        graph, mode = self._graph, self._config.resets
        request = graph.add_input("reset", name)
        if mode == "independent" and self._has_one_clock and self.power_up_step_count == 1:
            return graph.add_or(self.is_powering_up, request)
        was_active = graph.add_latch(("reset", name), lambda: is_active)

        def add_seen(previous: Signal, edge: Signal) -> Signal:
            seen: Signal = graph.add_latch(
                ("reset edge", name, previous, edge),
                lambda: graph.add_and(is_active, graph.add_or(seen, graph.add_and(previous, edge))),
            )
            return seen

        is_complete = TRUE
        for clock, has_level in self._clocks.items():
            for is_rising in (True, False)[: 1 + has_level]:
                seen = TRUE
                for _ in range(self._config.reset_cycles):
                    seen = add_seen(seen, self.get_edge(clock, is_rising))
                is_complete = graph.add_and(is_complete, seen)
        start = {"independent": request, "together": graph.add_input("all resets"), "once": FALSE}[mode]
        is_held = graph.add_and(was_active, graph.add_or(request, is_complete ^ 1))
        is_active: Signal = graph.add_or_reduction([self.is_powering_up, start, is_held])
        return is_active
