"""Parses the command line. Each command's code is imported only when it runs."""

import argparse
import os
import sys
from collections.abc import Callable
from typing import Final

from acc_lsp import __version__
from acc_lsp.dialect.releases import ALL, AUTO

FAILURE: Final = 2
_INTERRUPTED: Final = 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("acc-lsp", description="Tools for MLIR's acc dialect.")
    parser.add_argument("--version", action="version", version=f"acc-lsp {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    serve = commands.add_parser("serve", help="run the language server")
    serve.add_argument(
        "--stdio", action="store_true", help="use standard input and output (the default)"
    )
    check = commands.add_parser("check", help="report problems in files")
    check.add_argument(
        "paths", nargs="*", metavar="PATH", help="files, folders, or - for standard input"
    )
    check.add_argument("--format", choices=("text", "json"), default="text")
    check.add_argument("--llvm", choices=(AUTO, *ALL), default=AUTO)
    return parser


def run(arguments: list[str], serve: Callable[[], int]) -> int:
    options = _parser().parse_args(arguments)
    try:
        if options.command == "serve":
            return serve()
        from acc_lsp.cli.check import check

        status = check(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Python would try to flush again on its way out, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILURE
    return status
