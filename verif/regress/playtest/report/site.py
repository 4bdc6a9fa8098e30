"""Renders pages that share a base template and a stylesheet. All template values are HTML-escaped."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined

from ..coverage.points import format_percent
from ..support.json_store import write_atomically
from ..support.text import format_count, replace_control_characters

_PACKAGE_DIRECTORY = Path(__file__).parent


class Site:
    """Writes pages to `directory`. `templates` is an extra template directory that may extend `base.html`.

    Every page receives `shared`. `base.html` reads `project` and `nav`, a list of (file, label), from it.
    """

    def __init__(self, directory: Path, templates: Path | None = None, **shared: object) -> None:
        self.directory = directory
        self._environment = _create_environment(templates)
        self._shared = {"project": "", "nav": [], **shared}
        directory.mkdir(parents=True, exist_ok=True)
        for file in (_PACKAGE_DIRECTORY / "static").iterdir():
            write_atomically(directory / file.name, file.read_bytes())

    def write_page(self, page: str, template: str = "", **values: object) -> None:
        """Renders `template` (by default, the one named `page`) with `values` into the file `page`."""
        text = self._environment.get_template(template or page).render(self._shared | values, page=page)
        write_atomically(self.directory / page, replace_control_characters(text))


@cache
def _create_environment(templates: Path | None) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(
            [directory for directory in (templates, _PACKAGE_DIRECTORY / "templates") if directory]
        ),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=FileSystemBytecodeCache(),
    )
    environment.filters |= {
        function.__name__: function
        for function in (
            format_count,
            format_percent,
            format_number,
            format_rate,
            format_duration,
            format_link,
        )
    }
    return environment


def format_link(path: str) -> str:
    """Returns the relative URL of `path` in the output directory.

    Quoting prevents a change of host or scheme.
    """
    return "../" + quote(path, errors="replace")


def make_slug(name: str) -> str:
    """Returns `name` reduced to at most 60 characters that are safe in a file name."""
    return re.sub(r"[^\w-]", "_", name)[:60]


def format_number(value: float) -> str:
    """Formats an integer `value` in full, and any other with six significant digits."""
    return f"{value:,.0f}" if value % 1 == 0 and abs(value) < 1e15 else f"{value:,.6g}"


def format_rate(value: float) -> str:
    """Formats `value` with three significant digits and an SI prefix, such as `12.3 M`."""
    prefix, size = next(
        (unit for unit in ((" G", 1e9), (" M", 1e6), (" k", 1e3)) if value >= unit[1]), ("", 1)
    )
    return f"{format_number(float(f'{value / size:.3g}'))}{prefix}"


def format_duration(seconds: float) -> str:
    for unit, size in (("h", 3600), ("min", 60), ("s", 1)):
        if seconds >= size:
            return f"{seconds / size:,.1f} {unit}"
    return f"{seconds * 1000:.3g} ms"
