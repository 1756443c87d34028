"""`acc-lsp update-test`: writes tests' `CHECK` lines from what their `RUN` lines print."""

import argparse
import sys
from pathlib import Path
from typing import Final

from acc_lsp.cli.arguments import add_tools, new_parser, parse_with_paths
from acc_lsp.cli.diff import print_diff
from acc_lsp.cli.inputs import Input, named_inputs
from acc_lsp.cli.status import FAILURE, REFUSED, SUCCESS
from acc_lsp.cli.terminal import complain, printable
from acc_lsp.lit.script import script_of
from acc_lsp.project.source import SourceError, read_source, replace_source
from acc_lsp.text.buffer import split_lines
from acc_lsp.toolchain.errors import HOW_TO_NAME_A_BUILD, ToolError
from acc_lsp.toolchain.lit.session import session_for
from acc_lsp.toolchain.lit.updating import update_test
from acc_lsp.toolchain.runner import Cancellation

_EPILOG: Final = """\
This runs each file's RUN lines, which are shell commands: use it only on tests that you trust.
A function whose checks pass is left as it is. The result passes, or nothing is written.

exit status: 0 every test passes now, 1 one could not be updated, 2 a wrong option or file"""


def _parser() -> argparse.ArgumentParser:
    description = "Write or update the CHECK lines of lit tests from their real output."
    parser = new_parser("update-test", description, _EPILOG)
    parser.add_argument("paths", metavar="FILE", nargs="*", help="a lit test")
    add_tools(parser, "with FileCheck among them")
    parser.add_argument("--diff", action="store_true", help="print the changes, and write nothing")
    return parser


def main(arguments: list[str]) -> int:
    parser = _parser()
    options = parse_with_paths(parser, arguments)
    if not options.paths or any(name == "-" or Path(name).is_dir() for name in options.paths):
        parser.error("name each test that is to be run, and no folder")
    inputs = named_inputs(options)
    if inputs is None:
        return FAILURE
    statuses = [FAILURE if inputs.unreadable else SUCCESS]
    for file in inputs.files:
        if not (file.path and file.settings.tools):
            complain(f"update-test needs a build of LLVM; {HOW_TO_NAME_A_BUILD}")
            return FAILURE
        statuses.append(_update(file, file.path, file.settings.tools, prints_diff=options.diff))
    return max(statuses)


def _update(file: Input, path: Path, tools: Path, *, prints_diff: bool) -> int:
    try:
        source = read_source(path)
        if not script_of(split_lines(source.text)):
            raise ToolError("it has no `RUN` line")
        with session_for(tools, path, Cancellation()) as session:
            updated = update_test(session, source.text)
        if prints_diff:
            print_diff(source, updated.text, file.name)
        elif updated.text != source.text:
            replace_source(path, source, source.encode(updated.text))
    except (SourceError, ToolError) as error:
        complain(f"{file.name}: {error}; nothing was written")
        return FAILURE if isinstance(error, SourceError) else REFUSED
    summary = updated.summary(is_preview=prints_diff)
    sys.stderr.write(printable(f"{file.name}: {summary}") + "\n")
    return SUCCESS
