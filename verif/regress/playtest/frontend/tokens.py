"""Splits SystemVerilog into tokens and comments with slang's lexer, without preprocessing it."""

from pathlib import Path
from typing import Any, NamedTuple

import pyslang
from pyslang import parsing

_COMMENT_KINDS = (parsing.TriviaKind.LineComment, parsing.TriviaKind.BlockComment)
# Non-ASCII bytes are legal only in comments and strings. As spaces they keep their offsets in any encoding.
_TO_ASCII = bytes(byte if 0 < byte < 128 else ord(" ") for byte in range(256))


class SourceToken(NamedTuple):
    kind: str  # The name of a slang TokenKind, or "Comment".
    start: int  # Byte offsets.
    end: int
    text: str


class VerilatorPragma(NamedTuple):
    name: str  # For example, "lint_off".
    line: int


def tokenize_source(content: bytes) -> list[SourceToken]:
    """Returns the tokens and comments of `content`, in order. A compiler directive is one token."""
    source_manager: Any = pyslang.SourceManager()
    allocator, diagnostics = pyslang.BumpAllocator(), pyslang.Diagnostics()
    buffer = source_manager.assignText(content.translate(_TO_ASCII).decode("ascii"))
    options = parsing.LexerOptions()
    options.maxErrors = len(content) + 1  # Code under a false `ifdef` may hold anything.
    lexer: Any = parsing.Lexer(buffer, allocator, diagnostics, source_manager, options)
    tokens, offset = [], 0

    def append_token(kind: str, start: int, length: int) -> None:
        end = start + length
        tokens.append(SourceToken(kind, start, end, content[start:end].decode(errors="replace")))

    while True:
        token = lexer.lex()
        for trivia in token.trivia:
            length = len(trivia.getRawText())
            if trivia.kind in _COMMENT_KINDS:
                append_token("Comment", offset, length)
            offset += length
        if token.kind == parsing.TokenKind.EndOfFile:
            return tokens
        append_token(token.kind.name, token.location.offset, len(token.rawText))
        offset = tokens[-1].end


def find_verilator_pragmas(file: Path) -> list[VerilatorPragma]:
    """Returns the comments in `file` of the form `verilator NAME ...`."""
    content = file.read_bytes()
    if b"verilator" not in content.lower():
        return []
    pragmas = []
    for token in tokenize_source(content):
        if token.kind == "Comment":
            match token.text[2:].removesuffix("*/").split():
                case ["verilator" | "Verilator", name, *_]:
                    pragmas.append(VerilatorPragma(name, content.count(b"\n", 0, token.start) + 1))
    return pragmas
