"""The benchmark's command line."""

import argparse
import os
import platform
import random
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from . import command_rows, request_rows, server_rows
from .inputs import Inputs
from .programs import compile_our_package
from .report import Row, print_table
from .run import Run

TABLES: dict[str, dict[str, Callable[[Run], Iterator[Row]]]] = {
    "90,000 lines, no hints": {"large-clean": server_rows.large_clean},
    "90,000 lines, with hints": {"large-hints": server_rows.large_with_hints},
    "900,000 lines, with hints": {"scaling": server_rows.scaling},
    "other keystrokes": {"keystroke": server_rows.other_keystrokes},
    "requests": {"requests": request_rows.requests, "busy": request_rows.busy_keystroke},
    "the server's commands": {"commands": request_rows.commands, "dump": request_rows.dump},
    "start-up": {"start": server_rows.start_up},
    "command line": {
        "cli-check": command_rows.check,
        "cli-project": command_rows.check_project,
        "cli-others": command_rows.other_commands,
    },
    "passes": {"passes": command_rows.passes},
}
ROW_NAMES = [name for rows in TABLES.values() for name in rows]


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
        default=set(ROW_NAMES),
        help=f"names or their beginnings, with commas between: {', '.join(ROW_NAMES)}",
    )
    parser.add_argument("--quick", action="store_true", help="fewer samples, and 30 files")
    parser.add_argument("--verbose", action="store_true", help="add each kind of keystroke")
    parser.add_argument(
        "--files",
        metavar="DIR",
        type=lambda folder: tuple(sorted(Path(folder).rglob("*.mlir"))),
        default=(),
        help="also time `check` on flang's output in this folder, under cli-project",
    )
    return parser.parse_args()


def main() -> int:
    options = _parse_arguments()
    run = Run(Inputs(options.seed), options.quick, options.verbose, options.files)
    compile_our_package()
    print(f"Seed {options.seed}, Python {platform.python_version()}, {os.cpu_count()} cores.")
    print("Figures are medians unless marked. A ratio is the peer's figure over ours.")
    failures = run.failures

    def measured_rows(rows: dict) -> Iterator[Row]:
        for name, measure in rows.items():
            if name in options.only:
                try:
                    yield from measure(run)
                except (RuntimeError, OSError) as failure:
                    failures.append(f"{name}: {failure}")

    for title, rows in TABLES.items():
        print_table(title, measured_rows(rows))
    for failure in failures:
        print(f"\nNot measured, {failure}", file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
