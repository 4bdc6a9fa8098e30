"""`python -m playtest.model SPEC`: builds a model in the directory of its spec, for CMake."""

import sys
from pathlib import Path

from ..support.errors import PlaytestError
from .build import build_model, read_model_inputs
from .spec import ModelSpec


def _escape_for_make(path: Path) -> str:
    return str(path).replace(" ", "\\ ").replace("#", "\\#").replace("$", "$$")


def main(spec_path: Path) -> int:
    directory = spec_path.parent
    try:
        library = build_model(ModelSpec.load_file(spec_path), directory)
    except PlaytestError as error:
        print(error, file=sys.stderr)
        return error.exit_status
    library.touch()
    inputs = " ".join(map(_escape_for_make, read_model_inputs(directory)))
    (directory / "model.d").write_text(f"{_escape_for_make(library)}: {inputs}\n", encoding="utf-8")
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).absolute()))
