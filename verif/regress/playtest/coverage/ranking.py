"""Greedy set cover. Finding a minimum cover is NP-hard."""

import heapq
from collections.abc import Sequence


def select_greedy_cover(sets: Sequence[int]) -> list[tuple[int, int]]:
    """Returns an irredundant cover of the bit `sets` as (index, new bit count).

    The lower index wins a tie.
    """
    queue = [(-bits.bit_count(), index) for index, bits in enumerate(sets) if bits]
    heapq.heapify(queue)
    selected, covered = [], 0
    while queue:
        _, index = heapq.heappop(queue)
        gain = (sets[index] & ~covered).bit_count()
        if gain and queue and (-gain, index) > queue[0]:
            heapq.heappush(queue, (-gain, index))
        elif gain:
            selected.append(index)
            covered |= sets[index]
    return _drop_redundant_sets(selected, sets)


def _drop_redundant_sets(selected: list[int], sets: Sequence[int]) -> list[tuple[int, int]]:
    suffix_unions = [0]
    for index in reversed(selected):
        suffix_unions.append(suffix_unions[-1] | sets[index])
    suffix_unions.pop()
    kept, covered = [], 0
    for index in selected:
        if sets[index] & ~(covered | suffix_unions.pop()):
            kept.append((index, (sets[index] & ~covered).bit_count()))
            covered |= sets[index]
    return kept
