"""The benchmark's command line."""

import argparse
import os
import platform
import random
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from . import command_rows, server_rows
from .inputs import Inputs
from .programs import compile_our_package
from .report import Row, print_table
from .run import Run


@dataclass(frozen=True)
class Table:
    title: str
    rows: dict[str, Callable[[Run], Iterator[Row]]]
    sides: tuple[str, str] = ("ours", "peer")
    by_default: bool = True


TABLES = (
    Table(
        "goals",
        {
            "keystroke-large": server_rows.keystroke_large,
            "keystroke-function": server_rows.keystroke_function,
            "keystroke-small": server_rows.keystroke_small,
            "keystroke-lit": server_rows.keystroke_lit,
            "completion": server_rows.completion,
            "open": server_rows.opening,
            "memory": server_rows.memory,
            "check-project": command_rows.check_project,
        },
    ),
    Table("requests", {"requests": server_rows.requests, "busy": server_rows.busy_keystroke}),
    Table("start-up", {"start": server_rows.start_up, "check-one": command_rows.check_one_file}),
    Table("passes", {"passes": command_rows.passes}),
    Table(
        "scaling",
        {"scaling-server": server_rows.scaling, "scaling-commands": command_rows.scaling},
        sides=("90,000 lines", "900,000 lines"),
        by_default=False,
    ),
)
ROW_NAMES = [name for table in TABLES for name in table.rows]


def _matching_rows(prefixes: str) -> set[str]:
    chosen = set()
    for prefix in prefixes.split(","):
        matches = {name for name in ROW_NAMES if name.startswith(prefix)}
        if not matches:
            raise argparse.ArgumentTypeError(f"no row's name starts with {prefix!r}")
        chosen |= matches
    return chosen


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m tools.benchmark", description="Time acc-lsp beside LLVM 22's tools."
    )
    parser.add_argument(
        "--seed", type=int, default=random.randrange(10**6), help="default: a fresh one"
    )
    parser.add_argument(
        "--only",
        metavar="ROWS",
        type=_matching_rows,
        default={name for table in TABLES if table.by_default for name in table.rows},
        help=f"names or their beginnings, with commas between: {', '.join(ROW_NAMES)};"
        " scaling runs only when named",
    )
    parser.add_argument("--quick", action="store_true", help="fewer samples, and 30 files")
    parser.add_argument("--verbose", action="store_true", help="add each kind of keystroke")
    parser.add_argument("--peer-only", action="store_true", help="measure LLVM's tools alone")
    return parser.parse_args()


def main() -> int:
    options = _parse_arguments()
    run = Run(Inputs(options.seed), options.quick, options.verbose, options.peer_only)
    if not run.peer_only:
        compile_our_package()
    print(f"Seed {options.seed}, Python {platform.python_version()}, {os.cpu_count()} cores.")
    print("Figures are medians unless marked. A ratio is the second figure over the first.")
    failures = []

    def measured_rows(table: Table) -> Iterator[Row]:
        for name, measure in table.rows.items():
            if name in options.only:
                try:
                    yield from measure(run)
                except (RuntimeError, OSError) as failure:
                    failures.append(f"{name}: {failure}")

    for table in TABLES:
        print_table(table.title, measured_rows(table), table.sides)
    for failure in failures:
        print(f"\nNot measured, {failure}", file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
