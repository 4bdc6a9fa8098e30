"""The `assets` command."""

import argparse
from pathlib import Path

from ..assets.convert import RECIPE_NAME, find_recipes, find_stale_outputs
from ..assets.memory import NOTICE
from ..support.errors import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", type=Path, metavar="PATH", help=f"an {RECIPE_NAME}, or a directory to search (.)"
    )
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if an output is stale")


def main(arguments: argparse.Namespace) -> int:
    stale: dict[Path, str] = {}
    for path in arguments.paths or [Path()]:
        recipes = find_recipes(path)
        if not recipes:
            raise UsageError(f"{path.absolute()} holds no {RECIPE_NAME}")
        for recipe in recipes:
            stale |= find_stale_outputs(recipe)
    for path in () if arguments.check else stale:
        # An output is kept in version control, so its first line takes the place of a manifest.
        first_line = path.read_bytes().lstrip().partition(b"\n")[0] if path.is_file() else b""
        if first_line and NOTICE.encode() not in first_line:
            raise UsageError(f"{path} was not written by Playtest, and would be replaced; move it away")
    for path, text in stale.items():
        if arguments.check:
            print(f"{path} is stale: run `assets` without --check")
            continue
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        except OSError as error:
            raise UsageError(f"{path}: cannot be written: {error}") from None
        print(f"wrote {path}")
    if not stale:
        print("Every memory image is up to date.")
    return int(arguments.check and bool(stale))
