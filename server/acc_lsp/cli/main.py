"""Chooses the command. Its code is imported only when it runs."""

import argparse
import gc
import io
import os
import signal
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Final, NoReturn

from acc_lsp import __version__
from acc_lsp.cli.arguments import new_parser, positive
from acc_lsp.cli.status import FAILURE, INTERRUPTED
from acc_lsp.cli.terminal import complain

Serve = Callable[[int | None], int]
"""Takes the id of the editor's process, if that is known."""

_COMMANDS: Final = {
    "check": ("check", "report problems in files"),
    "opt": ("opt", "run passes on files, keeping their comments and layout"),
    "format": ("format", "set the indentation and spacing of files"),
    "report": ("data_report", "say how each construct gets its variables"),
    "update-test": ("update_test", "write a lit test's CHECK lines from its real output"),
    "explain": ("explain", "describe a rule, or list them all"),
}
"""The module in `cli` whose `main` runs each, and what it is for."""


def _parser() -> argparse.ArgumentParser:
    parser = new_parser(
        "",
        "A language server and checker for MLIR's acc (OpenACC) dialect.",
        "`acc-lsp COMMAND --help` lists a command's options.",
    )
    parser.add_argument("--version", action="version", version=f"acc-lsp {__version__}")
    add = parser.add_subparsers(title="commands", dest="command", required=True).add_parser
    serve = add(
        "serve",
        help="run the language server",
        description="Run the language server. An editor starts this, and talks LSP to it.",
        formatter_class=parser.formatter_class,
    ).add_argument
    serve("--stdio", action="store_true", help="use standard input and output (the default)")
    serve("--clientProcessId", metavar="PID", type=positive, help="end when this process has gone")
    for name, (_, purpose) in _COMMANDS.items():
        add(name, help=purpose, formatter_class=parser.formatter_class)
    return parser


def _terminate(number: int, _: object) -> NoReturn:
    raise SystemExit(128 + number)


def _unwind_on_signals() -> None:
    """So that temporary files and child processes go, as they do after Ctrl+C."""
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, _terminate)


def _dispatch(arguments: list[str], serve: Serve) -> int:
    if arguments and arguments[0] in _COMMANDS:
        gc.disable()
        _unwind_on_signals()
        command = import_module(f"acc_lsp.cli.{_COMMANDS[arguments[0]][0]}")
        return int(command.main(arguments[1:]))
    options = _parser().parse_args(["--help"] if arguments == ["help"] else arguments)
    return serve(options.clientProcessId)


def run(arguments: list[str], serve: Serve) -> int:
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
