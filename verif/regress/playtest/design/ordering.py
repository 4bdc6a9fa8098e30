"""Orders source files so that each package and macro is defined before it is used."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path


@dataclass(frozen=True)
class _Names:
    """Packages by name, and macros by name with the backtick."""

    defined: frozenset[str]
    used: frozenset[str]


def order_sources(files: Sequence[Path], defines: Collection[str] = ()) -> list[Path]:
    """Moves a file forward only if an earlier file uses one of its names that nothing has defined by then."""
    texts = {file: file.read_text("utf-8-sig", errors="replace") for file in files}
    providers: dict[str, Path] = {}
    for file, text in texts.items():
        if "package" in text or "`define" in text:
            providers = dict.fromkeys(_lex_names(text).defined, file) | providers
    defined = {f"`{name}" for name in defines}
    ordered: list[Path] = []
    visited: set[Path] = set()

    def add_file(file: Path) -> None:
        if file in visited:
            return
        visited.add(file)
        if any(name.lstrip("`") in texts[file] for name in providers):
            names = _lex_names(texts[file])
            for name in sorted(names.used.intersection(providers)):
                if name not in defined:
                    add_file(providers[name])
            defined.update(names.defined)
        ordered.append(file)

    for file in texts:
        add_file(file)
    return ordered


@lru_cache(maxsize=4096)
def _lex_names(text: str) -> _Names:
    import pyslang

    manager, allocator, diagnostics = pyslang.SourceManager(), pyslang.BumpAllocator(), pyslang.Diagnostics()
    lexer = pyslang.parsing.Lexer(manager.assignText(text), allocator, diagnostics, manager)
    defined, used, tested = set[str](), set[str](), set[str]()
    previous = ""
    while (token := lexer.lex()).kind != pyslang.parsing.TokenKind.EndOfFile:
        word = token.rawText
        if previous == "package" and word in ("automatic", "static"):
            continue
        if previous in ("package", "`define"):
            defined.add(word if previous == "package" else f"`{word}")
        elif previous in ("`ifdef", "`ifndef", "`elsif"):
            tested.add(f"`{word}")
        elif word == "::" or word.startswith("`"):
            used.add(previous if word == "::" else word)
        previous = word
    return _Names(frozenset(defined), frozenset(used - defined - tested))
