"""The `bench` command: prints each benchmark result with its goal, and writes bench.json."""

import argparse

from ..bench.baselines import BASELINES
from ..bench.rows import format_row
from ..bench.runner import RESULTS_FILE, BenchmarkRunner
from ..results.output_directory import lock_output_directory
from ..support.console import print_line
from ..support.text import format_path
from . import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="workloads and measurement scripts in benchmarks/ (all)")
    add(
        "--peer",
        action="append",
        default=[],
        choices=[baseline.name for baseline in BASELINES],
        help="may be repeated",
    )
    add("--rounds", type=options.parse_positive_integer, default=5, metavar="N", help="runs of each side (5)")
    add("--prove", action="store_true", help="first show that each baseline detects an injected bug")
    options.add_project_options(parser)


def main(args: argparse.Namespace) -> int:
    runner = BenchmarkRunner(options.open_project(args), args.names, args.peer, args.rounds, args.prove)
    output_directory = options.get_output_directory(args, "bench")
    with lock_output_directory(output_directory, [RESULTS_FILE]):
        for row in runner.run_benchmarks(output_directory):
            print_line(format_row(row))
    print_line(f"results  {format_path(output_directory / RESULTS_FILE)}")
    return 0
