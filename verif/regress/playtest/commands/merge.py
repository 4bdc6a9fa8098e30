"""The `merge` command: merges the output directories of several regressions. It builds nothing."""

import argparse

from ..results.history import History
from ..results.output_directory import (
    RESULT_DIRECTORIES,
    clear_results,
    load_regression,
    lock_output_directory,
)
from ..results.terminal import print_summary
from ..run.merge import copy_run_files, merge_regressions
from ..run.regress import save_results
from ..support.errors import UsageError
from . import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("directories", nargs="+", type=options.parse_absolute_path, metavar="DIR")
    options.add_history_option(parser)
    options.add_project_options(parser)


def main(args: argparse.Namespace) -> int:
    output_directory = options.get_output_directory(args, "merge")
    for index, part in enumerate(args.directories):
        if part in args.directories[:index]:
            raise UsageError(f"{part} is given twice")
        if part == output_directory or (
            part.is_relative_to(output_directory)
            and part.relative_to(output_directory).parts[0] in RESULT_DIRECTORIES
        ):
            raise UsageError(f"--out {output_directory} would overwrite {part}")
    regression, origins = merge_regressions({part: load_regression(part) for part in args.directories})
    with lock_output_directory(output_directory):
        clear_results(output_directory)
        for run, part in zip(regression.runs, origins, strict=True):
            copy_run_files(run, part, output_directory)
        save_results(regression, output_directory, History(options.get_history_file(args)))
    print_summary(regression, output_directory)
    return regression.exit_status
