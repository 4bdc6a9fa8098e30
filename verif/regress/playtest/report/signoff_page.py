"""Writes the self-contained HTML page of the sign-off report."""

from functools import cache
from pathlib import Path

import jinja2

from ..results.signoff_record import SignoffRecord
from ..support.hashing import hash_file
from ..support.json_store import write_atomically
from ..support.text import replace_control_characters

SIGNOFF_PAGE = "report/signoff.html"


def write_signoff_page(record: SignoffRecord, root: Path, output_directory: Path) -> None:
    @cache
    def read_lines(file: str, digest: str) -> list[str]:
        """Returns the lines of `file`, or none if its hash is no longer `digest`."""
        path = root / file
        return (
            path.read_text(encoding="utf-8-sig", errors="replace").split("\n")
            if hash_file(path) == digest
            else []
        )

    def get_source_line(design: str, file: str, line: int) -> str:
        return "".join(read_lines(file, record.designs[design].inputs.get(file, ""))[line - 1 : line]).strip()

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("signoff.html").render(
        project=root.name,
        designs=dict(sorted(record.designs.items())),
        gates=list(
            dict.fromkeys(
                gate for design in record.designs.values() for gate in (*design.required_gates, *design.gates)
            )
        ),
        get_source_line=get_source_line,
        regressions={
            name
            for name in record.designs
            if (output_directory / name / "regression/report/index.html").exists()
        },
    )
    (output_directory / SIGNOFF_PAGE).parent.mkdir(exist_ok=True)
    write_atomically(output_directory / SIGNOFF_PAGE, replace_control_characters(page))
