"""Builds the circuit of an automaton: one latch for each state."""

from collections.abc import Sequence
from functools import partial

from ..aig import FALSE, TRUE, AndInverterGraph, Signal
from .automaton import Automaton


def build_monitor(
    graph: AndInverterGraph,
    automaton: Automaton,
    booleans: Sequence[Signal],
    tick: Signal = TRUE,
    start: Signal = TRUE,
    disable: Signal = FALSE,
) -> Signal:
    """Returns the signal that is true in the step in which an attempt fails.

    An attempt begins at each `tick` with `start`. `disable` ends all attempts, with or without a tick.
    """
    key = object()
    entering = [FALSE] * automaton.state_count

    def get_next_state(state: int) -> Signal:
        return graph.add_and(disable ^ 1, graph.add_mux(tick, entering[state], latches[state]))

    entered = {target for transition in automaton.transitions for target in transition.targets or ()}
    latches = [
        graph.add_latch((key, state), partial(get_next_state, state)) if state in entered else FALSE
        for state in range(automaton.state_count)
    ]
    failure = FALSE
    for transition in automaton.transitions:
        is_taken = graph.add_or(latches[transition.source], FALSE if transition.source else start)
        for index, value in transition.guard:
            is_taken = graph.add_and(is_taken, booleans[index] ^ (not value))
        if transition.targets is None:
            failure = graph.add_or(failure, is_taken)
        for target in transition.targets or ():
            entering[target] = graph.add_or(entering[target], is_taken)
    return graph.add_and_reduction([failure, tick, disable ^ 1])
