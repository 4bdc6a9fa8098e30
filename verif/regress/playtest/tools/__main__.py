"""`python -m playtest.tools NAME...` installs the named tools, and prints the path of each."""

import argparse
import sys

from ..support.errors import PlaytestError
from . import load_catalogue, require_tool

parser = argparse.ArgumentParser(prog="ci/setup", description="Installs tools, and prints their paths.")
parser.add_argument("names", nargs="+", choices=list(load_catalogue()), metavar="NAME", help="%(choices)s")
try:
    for name in parser.parse_args().names:
        print(require_tool(name))
except PlaytestError as error:
    print(f"error: {error}", file=sys.stderr)
    sys.exit(error.exit_status)
