"""Compiles the C and C++ sources that define a design's DPI imports."""

from pathlib import Path

from ..design.source_set import SourceSet
from ..support.errors import ToolError
from ..support.process import run_tool
from ..tools.compiler_cache import get_ccache_environment
from .passes.generated_code import PREFIX
from .spec import ModelSpec


def compile_dpi_sources(spec: ModelSpec, source_set: SourceSet, directory: Path) -> list[str]:
    """Compiles into Verilator's output `directory`, and returns the names of the object files."""
    if not source_set.dpi_sources:
        return []
    # Sources include the prototypes by Verilator's default name for them.
    (directory / f"V{source_set.top}__Dpi.h").write_text(f'#include "{PREFIX}__Dpi.h"\n', encoding="utf-8")
    tools = spec.toolchain
    objects: list[str] = []
    flags = ["-fPIC", "-O2", "-MMD", "-I.", "-Iruntime", "-Iruntime/vltstd", *tools.flags]
    flags += [f"-I{path}" for path in source_set.include_directories]

    def compile_source(source: Path, *language_flags: str) -> None:
        run_tool(
            [*tools.compiler, *flags, *language_flags, "-c", source, "-o", objects[-1]],
            directory,
            f"cannot compile {source.name} for the model {spec.name}",
            environment=get_ccache_environment(spec.root),
        )

    for index, source in enumerate(source_set.dpi_sources):
        objects.append(f"dpi_{index}.o")
        try:
            compile_source(source, *(["-xc"] if source.suffix == ".c" else ["-std=c++20"]))
        except ToolError:
            if source.suffix != ".c":
                raise
            compile_source(source, "-xc++", "-std=c++20")  # Verilator's makefile compiles .c files as C++.
    return objects
