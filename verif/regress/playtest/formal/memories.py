"""The memories of a circuit, with one state bit for each stored bit."""

from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from .aig import FALSE, Signal
from .word_cells import Word

if TYPE_CHECKING:
    from .circuit import Circuit

# The data read from a larger memory is unconstrained.
MAX_RAM_BITS = 16_384
MAX_TOTAL_RAM_BITS = 32_768  # In a design with more, the limit for each RAM is the one below.
MAX_SMALL_RAM_BITS = 1024
MAX_ROM_BITS = 131_072


def get_parameter(cell: Any, name: str) -> int:
    """Returns the integer parameter `name` of a cell in Yosys's JSON, or 0 if it has none."""
    return int(cell["parameters"].get(name, "").strip() or "0", 2)


class Memory:
    def __init__(self, circuit: "Circuit", name: str, shape: dict[str, Any]) -> None:
        self.cells: list[Any] = []
        self.width: int = shape["width"]
        self.initial_values: dict[tuple[int, int], Signal] = {}  # By address and bit index.
        self._circuit = circuit
        self._name = name
        self._addresses = range(shape["start_offset"], shape["start_offset"] + shape["size"])
        self._words: dict[int, Word] = {}
        self._selects: dict[tuple[int, int], Signal] = {}

    def _list_cells(self, kind: str, order: str) -> list[Any]:
        cells = [cell for cell in self.cells if cell["type"].removesuffix("_v2") == kind]
        return sorted(cells, key=lambda cell: get_parameter(cell, order))

    @cached_property
    def _write_ports(self) -> list[Any]:
        return self._list_cells("$memwr", "PORTID")

    @cached_property
    def _is_modelled(self) -> bool:
        sizes = [len(x._addresses) * x.width for x in self._circuit.memories.values() if x._write_ports]
        exceeds_total = sum(size for size in sizes if size <= MAX_RAM_BITS) > MAX_TOTAL_RAM_BITS
        limit = (
            MAX_ROM_BITS if not self._write_ports else MAX_SMALL_RAM_BITS if exceeds_total else MAX_RAM_BITS
        )
        return (
            len(self._addresses) * self.width <= limit
            and self._addresses.start >= 0
            and all(cell["type"].endswith(("_v2", "$meminit")) for cell in self.cells)
            and all(get_parameter(cell, "WIDTH") == self.width for cell in self.cells)
            and all(get_parameter(cell, "CLK_ENABLE") for cell in self._write_ports)
        )

    @cached_property
    def _initializers(self) -> dict[tuple[int, int], str]:
        digits = {}
        for cell in self._list_cells("$meminit", "PRIORITY"):
            pins = cell["connections"]
            base = int("".join(reversed(pins["ADDR"])), 2)
            for position, digit in enumerate(pins["DATA"]):
                offset, index = divmod(position, self.width)
                if "EN" not in pins or pins["EN"][index] == "1":
                    digits[base + offset, index] = digit
        return digits

    def _is_addressed(self, cell: Any, address: int) -> Signal:
        if (key := (id(cell), address)) not in self._selects:
            word = self._circuit.get_word(cell["connections"]["ADDR"])
            self._selects[key] = self._circuit.operators.is_constant(word, address)
        return self._selects[key]

    def _get_word(self, address: int) -> Word:
        if address not in self._words:
            self._words[address] = [self._add_bit(address, index) for index in range(self.width)]
        return self._words[address]

    def _add_bit(self, address: int, index: int) -> Signal:
        initializer = self._initializers.get((address, index), "x")
        if initializer in ("0", "1") and not self._write_ports:
            return int(initializer)
        get_next_state = partial(self._get_next_state, address, index)
        state, initial = self._circuit.add_state(
            (self._name, address, index), initializer, get_next_state, len(self._addresses) * self.width
        )
        if initial:
            self.initial_values[address, index] = initial
        return state

    def _get_next_state(self, address: int, index: int) -> Signal:
        circuit, value = self._circuit, self._words[address][index]
        for cell in self._write_ports:
            pins = cell["connections"]
            edge = circuit.get_edge(pins["CLK"][0], bool(get_parameter(cell, "CLK_POLARITY")))
            writes = circuit.graph.add_and_reduction(
                [edge, circuit.get_signal(pins["EN"][index]), self._is_addressed(cell, address)]
            )
            if writes != FALSE:
                value = circuit.graph.add_mux(writes, circuit.get_signal(pins["DATA"][index]), value)
        return value

    def read_word(self, cell: Any) -> Word:
        """Returns the data of the asynchronous read port `cell`. It is undefined out of range."""
        circuit = self._circuit
        if not self._is_modelled:
            return [circuit.add_approximation(f"the memory {self._name}") for _ in range(self.width)]
        address_bits = circuit.get_word(cell["connections"]["ADDR"])

        def select_word(base: int, bit_count: int) -> Word:
            if base >= self._addresses.stop or base + (1 << bit_count) <= self._addresses.start:
                return circuit.get_word("x" * self.width)
            if not bit_count:
                return self._get_word(base)
            select, half = address_bits[bit_count - 1], 1 << bit_count - 1
            if select <= 1:
                return select_word(base + select * half, bit_count - 1)
            high, low = select_word(base + half, bit_count - 1), select_word(base, bit_count - 1)
            return circuit.operators.select(select, high, low)

        return select_word(0, len(address_bits))
