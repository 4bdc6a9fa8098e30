"""Finds the data files that the RTL names."""

import os
import re
from pathlib import Path

from .parsing import list_compiled_files
from .paths import normalize_path
from .scan import list_includes
from .source_set import SourceSet

_FILE_NAME = re.compile(r"[^\n%]{1,200}\.\w+")  # Excludes format strings.


def list_file_name_literals(file: Path) -> list[str]:
    """Returns the string literals in `file` that have the form of a file name, except `include operands.

    The file is lexed without preprocessing, so macro bodies and inactive `ifdef branches are included.
    """
    import pyslang

    text = file.read_text("utf-8-sig", errors="replace")
    if '"' not in text:
        return []
    source_manager, allocator, diagnostics = (
        pyslang.SourceManager(),
        pyslang.BumpAllocator(),
        pyslang.Diagnostics(),
    )
    lexer = pyslang.parsing.Lexer(source_manager.assignText(text), allocator, diagnostics, source_manager)
    literals, previous_text = [], ""
    while (token := lexer.lex()).kind != pyslang.parsing.TokenKind.EndOfFile:
        if token.kind == pyslang.parsing.TokenKind.StringLiteral and previous_text != "`include":
            literals.append(token.rawText[1:-1])
        previous_text = token.rawText
    return list(filter(_FILE_NAME.fullmatch, literals))


def find_file_names(source_set: SourceSet) -> list[tuple[Path, str]]:
    """Returns each possible file name in the synthesized RTL, its macros and parameters, with its file."""
    files = [*list_compiled_files(source_set, "synthesis"), *(i.header for i in list_includes(source_set))]
    values = [value.strip('"') for _, value in (*source_set.parameters, *source_set.defines) if value]
    return [
        *((file, name) for file in dict.fromkeys(files) for name in list_file_name_literals(file)),
        *((file, value) for file in files[:1] for value in values),
    ]


def list_named_data_files(source_set: SourceSet) -> list[Path]:
    """Returns the existing files that `find_file_names` finds, whether or not the design declares them."""
    paths = (normalize_path(source_set.data_directory / name) for _, name in find_file_names(source_set))
    return sorted(set(filter(os.path.isfile, paths)))
