"""`acc-lsp format`: sets the indentation and spacing of files."""

import argparse
import sys
from collections import Counter

from acc_lsp.analysis.document import Document
from acc_lsp.cli.arguments import add_exclusions, new_parser, parse_with_paths
from acc_lsp.cli.diff import print_diff
from acc_lsp.cli.inputs import Input, for_each_file
from acc_lsp.cli.status import FAILURE, FINDINGS, SUCCESS
from acc_lsp.cli.terminal import complain, counted, printable
from acc_lsp.project.source import SourceError, read_source, replace_source
from acc_lsp.rewrite.formatting.text import formatted


def _parser() -> argparse.ArgumentParser:
    parser = new_parser(
        "format",
        "Set the indentation and spacing of MLIR files. Names, comments and line breaks stay.",
        "Exit status: 0 done, 1 --check or --diff found a change, 2 could not do the job.",
    )
    what = "files, folders, or - to print standard input (default: this folder)"
    parser.add_argument("paths", nargs="*", metavar="PATH", help=what)
    add_exclusions(parser)
    add = parser.add_mutually_exclusive_group().add_argument
    add("--check", action="store_true", help="name the files that would change, and write nothing")
    add("--diff", action="store_true", help="print what would change, and write nothing")
    return parser


def _format(file: Input, options: argparse.Namespace) -> bool:
    """Whether it changes."""
    source = read_source(file.path)
    text = formatted(Document(source.text))
    is_changed = text != source.text
    if options.diff:
        print_diff(source, text, file.name)
    elif options.check:
        sys.stdout.write(f"{printable(file.name)}\n" if is_changed else "")
    elif file.path is None:
        sys.stdout.buffer.write(source.encode(text))
    elif is_changed:
        try:
            replace_source(file.path, source, source.encode(text))
        except OSError as error:
            raise SourceError(error.strerror) from None
    return is_changed


def main(arguments: list[str]) -> int:
    options = parse_with_paths(_parser(), arguments)
    options.paths = options.paths or ["."]
    is_preview = options.check or options.diff
    by_change: Counter[bool] = Counter()

    def work(file: Input) -> int:
        try:
            is_changed = _format(file, options)
        except SourceError as error:
            complain(f"{file.name}: {error}")
            return FAILURE
        by_change[is_changed] += 1
        return FINDINGS if is_changed and is_preview else SUCCESS

    status = for_each_file(options, work)
    if by_change and (is_preview or options.paths != ["-"]):
        verb = "would be reformatted" if is_preview else "reformatted"
        changed, kept = counted(by_change[True], "file"), counted(by_change[False], "file")
        sys.stderr.write(f"{changed} {verb}, {kept} left as before.\n")
    return status
