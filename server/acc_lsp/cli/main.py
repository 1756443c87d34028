"""Parses the command line. Each command's code is imported only when it runs."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Callable
from functools import partial
from typing import Final

from acc_lsp import __version__
from acc_lsp.cli.status import FAILURE, INTERRUPTED
from acc_lsp.cli.terminal import complain
from acc_lsp.dialect.releases import ALL, AUTO

# Asking the terminal for its width would import shutil and three compression libraries.
_HELP: Final = partial(argparse.HelpFormatter, width=100, max_help_position=32)


def _comma_separated(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _positive(text: str) -> int:
    if not (text.isdecimal() and int(text)):
        raise argparse.ArgumentTypeError(f"expected a number from 1 up, but got {text!r}")
    return int(text)


def _check_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "acc-lsp check",
        description="Report problems in MLIR files.",
        epilog="Exit status: 0 nothing at or above --fail-on, 1 findings, 2 could not do the job.",
        formatter_class=_HELP,
    )
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files, folders, or - (default: this folder)")
    add(
        "--format",
        choices=("text", "json", "github", "sarif"),
        default="text",
        help="how to print the findings (default: text)",
    )
    add("--llvm", choices=(AUTO, *ALL), help="whose verdict to give (default: auto, by spelling)")
    add(
        "--fail-on",
        choices=("error", "warning"),
        default="error",
        help="the least severity that gives status 1 (default: error)",
    )
    add_codes = partial(add, metavar="CODES", type=_comma_separated, action="extend")
    add_codes("--select", help="report only these rules or severities, separated by commas")
    add_codes("--ignore", help="do not report these")
    add("--exclude", metavar="PATTERN", action="append", help="pass over these files in folders")
    add("--force-exclude", action="store_true", help="also pass over excluded files that are named")
    add("--fix", action="store_true", help="apply the fixes that are the only right answer")
    add(
        "--verify-diagnostics",
        "-verify-diagnostics",
        action="store_true",
        help="also fail on an expected-error that is not produced, as mlir-opt does",
    )
    add("--split-input-file", "-split-input-file", action="store_true", help=argparse.SUPPRESS)
    add("--jobs", "-j", metavar="N", type=_positive, help="processes (default: up to one a core)")
    return parser


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "acc-lsp",
        description="A language server and checker for MLIR's acc (OpenACC) dialect.",
        epilog="`acc-lsp COMMAND --help` lists a command's options.",
        formatter_class=_HELP,
    )
    parser.add_argument("--version", action="version", version=f"acc-lsp {__version__}")
    add = parser.add_subparsers(title="commands", dest="command", required=True).add_parser
    serve = add(
        "serve",
        help="run the language server",
        description="Run the language server. An editor starts this, and talks LSP to it.",
    )
    serve.add_argument(
        "--stdio", action="store_true", help="use standard input and output (the default)"
    )
    add("check", help="report problems in files")
    add("opt", help="run acc passes on a file, keeping its comments and layout")
    explain = add(
        "explain",
        help="describe a rule, or list them all",
        description="Describe a rule, with a bad and a good example, or list the rules.",
    )
    explain.add_argument(
        "code",
        nargs="?",
        metavar="CODE",
        help="a rule's code, or a severity to list (default: all)",
    )
    return parser


def _check(arguments: list[str]) -> int:
    # argparse forgets `--` when options and paths may be mixed.
    stop = arguments.index("--") if "--" in arguments else len(arguments)
    options = _check_parser().parse_intermixed_args(arguments[:stop])
    options.paths += arguments[stop + 1 :]
    gc.disable()
    from acc_lsp.cli.check import check

    return check(options)


def _dispatch(arguments: list[str], serve: Callable[[], int]) -> int:
    if arguments[:1] == ["check"]:
        return _check(arguments[1:])
    if arguments[:1] == ["opt"]:
        from acc_lsp.cli.opt import main

        return main(arguments[1:])
    options = _parser().parse_args(["--help"] if arguments == ["help"] else arguments)
    if options.command == "serve":
        return serve()
    from acc_lsp.cli.explain import explain

    return explain(getattr(options, "code", None))


def run(arguments: list[str], serve: Callable[[], int]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _dispatch(arguments, serve)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        # Python would try to flush again on its way out, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            complain(str(error))
        return FAILURE
    finally:
        gc.freeze()  # or Python would free every tree, one object at a time, before it exits
    return status
