"""A memory's contents, and the file formats that hold them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..support.errors import UsageError
from .recipe import MAX_WORDS

NOTICE = "Written by `playtest assets`."


@dataclass(frozen=True)
class MemoryRegion:
    """The location of one source file in a memory. `dimensions` has Width and Height, or Length."""

    source: Path
    start: int
    dimensions: dict[str, int]


@dataclass
class MemoryImage:
    width: int
    words: list[int] = field(default_factory=list)
    regions: list[MemoryRegion] = field(default_factory=list)

    def append_region(self, source: Path, words: list[int], dimensions: dict[str, int]) -> None:
        self.regions.append(MemoryRegion(source, len(self.words), dimensions))
        self.words += words
        if len(self.words) > MAX_WORDS:
            raise UsageError(f"{source} takes the memory past the limit of {MAX_WORDS} words")

    def pad_to_depth(self, depth: int | None) -> "MemoryImage":
        word_count = len(self.words)
        if depth is not None and word_count > depth:
            raise UsageError(
                f"the ROM overflows by {word_count - depth} words: {word_count} in a depth of {depth}"
            )
        return MemoryImage(self.width, self.words + [0] * ((depth or word_count) - word_count))

    def format_hex_words(self) -> list[str]:
        digits = f"0{(self.width + 3) // 4}x"
        texts = {word: format(word, digits) for word in set(self.words)}
        return [texts[word] for word in self.words]


def _format_readmemh(memory: MemoryImage) -> Iterator[str]:
    yield f"// {NOTICE} {len(memory.words)} words of {memory.width} bits."
    words = memory.format_hex_words()
    for start in range(0, len(words), 32):
        yield " ".join(words[start : start + 32])


def _format_mif(memory: MemoryImage) -> Iterator[str]:
    yield from (f"-- {NOTICE}", f"DEPTH = {len(memory.words)};", f"WIDTH = {memory.width};")
    yield from ("ADDRESS_RADIX = HEX;", "DATA_RADIX = HEX;", "CONTENT", "BEGIN")
    for address, word in enumerate(memory.format_hex_words()):
        yield f"{address:x} : {word};"
    yield "END;"


def _format_coe(memory: MemoryImage) -> Iterator[str]:
    yield from (f"; {NOTICE}", "memory_initialization_radix=16;", "memory_initialization_vector=")
    yield ",\n".join(memory.format_hex_words()) + ";"


_FORMATS: dict[str, Callable[[MemoryImage], Iterator[str]]] = {
    ".hex": _format_readmemh,
    ".mem": _format_readmemh,
    ".mif": _format_mif,
    ".coe": _format_coe,
}


def format_image(memory: MemoryImage, path: Path) -> str:
    """Returns the text of `memory` in the format that the suffix of `path` selects."""
    lines = _FORMATS.get(path.suffix.lower())
    if lines is None:
        raise UsageError(f"{path.name}: a memory image ends in one of {', '.join(_FORMATS)}")
    return "\n".join(lines(memory)) + "\n"


def format_offset_table(memory: MemoryImage, path: Path) -> str:
    """Returns the region offsets as a SystemVerilog package, or as a memory that ends with the total."""
    if path.suffix.lower() != ".sv":
        starts = [region.start for region in memory.regions] + [len(memory.words)]
        return format_image(MemoryImage(starts[-1].bit_length(), starts), path)
    if not re.fullmatch(r"[A-Za-z_]\w*", path.stem, re.ASCII):
        raise UsageError(f"{path.name}: '{path.stem}' cannot be a package's name")
    lines = [f"// {NOTICE}", f"package {path.stem};", "  // verilator lint_off UNUSEDPARAM"]
    sources_by_name: dict[str, Path] = {}
    for region in memory.regions:
        name = "".join(part.capitalize() for part in re.findall(r"[A-Za-z0-9]+", region.source.stem))
        name = name if name[:1].isalpha() else f"Item{name}"
        if name in sources_by_name:
            raise UsageError(
                f"{path.name}: {sources_by_name[name]} and {region.source} would both be named {name}"
            )
        sources_by_name[name] = region.source
        dimensions = {"Start": region.start} | region.dimensions
        lines += [f"  localparam int {name}{dimension} = {value};" for dimension, value in dimensions.items()]
    return "\n".join([*lines, "  // verilator lint_on UNUSEDPARAM", "endpackage", ""])
