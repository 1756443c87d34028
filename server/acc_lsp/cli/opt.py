"""`acc-lsp opt`: runs passes on a file, as `mlir-opt` does, but keeps its comments and layout."""

import argparse
import os
import sys
from pathlib import Path

from acc_lsp.checks.pass_safety import run_safely
from acc_lsp.cli.arguments import add_exclusions, add_release, new_parser, split_at_dashes
from acc_lsp.cli.diff import print_diff
from acc_lsp.cli.inputs import STANDARD_STREAM, Input, for_each_file
from acc_lsp.cli.status import FAILURE, REFUSED, SUCCESS
from acc_lsp.cli.terminal import complain, printable
from acc_lsp.lit.script import script_of
from acc_lsp.passes.base import DEVICE_TYPE, PassError
from acc_lsp.passes.pipeline import Step, read_pipeline, read_step
from acc_lsp.passes.registry import PASSES
from acc_lsp.project.source import (
    Source,
    SourceError,
    read_source,
    replace_source,
    write_atomically,
)
from acc_lsp.text.buffer import split_lines


def _pass_help() -> str:
    lines = ["passes, run in the order given, as --PASS or --PASS='OPTION=VALUE OPTION=VALUE':"]
    for pass_ in PASSES.values():
        lines.append(f"  --{pass_.name:28}{pass_.title}")
        for option in pass_.options:
            lines.append(f"      {option.name:26}{option.help}")
            if option.choices:
                default = "the setting" if option is DEVICE_TYPE else option.default
                lines.append(f"{'':32}{'|'.join(option.choices)} (default: {default})")
    status = "Exit status: 0 done, 1 the file makes a pass unsafe, 2 could not do the job."
    return "\n".join([*lines, "", status])


def _parser() -> argparse.ArgumentParser:
    parser = new_parser(
        "opt", "Run passes on files, keeping their comments, names and layout.", _pass_help()
    )
    parser.usage = "%(prog)s PATH ... --PASS[=OPTIONS] ... [-o OUT | --in-place | --diff]"
    parser.allow_abbrev = False
    add = parser.add_argument
    add("paths", metavar="PATH", nargs="*", help="files, folders, or - (default: standard input)")
    add_release(parser, "whose passes to follow")
    add(
        "--pass-pipeline",
        "-pass-pipeline",
        metavar="TEXT",
        default="",
        help="the passes as one text, such as 'builtin.module(acc-implicit-routine)'",
    )
    add_exclusions(parser)
    for always_on in ("split-input-file", "allow-unregistered-dialect"):
        add(f"--{always_on}", f"-{always_on}", action="store_true", help=argparse.SUPPRESS)
    add = parser.add_mutually_exclusive_group().add_argument
    add("-o", dest="output", metavar="OUT", default="-", help="write here, not to standard output")
    add("--in-place", action="store_true", help="replace each file, atomically")
    add("--diff", action="store_true", help="print the changes as a unified diff")
    return parser


def _parse(arguments: list[str]) -> tuple[argparse.Namespace, list[Step]]:
    parser = _parser()
    words, paths = split_at_dashes(arguments)
    passes = [word for word in words if _is_pass(word, parser)]
    options = parser.parse_intermixed_args([word for word in words if word not in passes])
    options.paths = options.paths + paths or [STANDARD_STREAM]
    if options.in_place and STANDARD_STREAM in options.paths:
        parser.error("--in-place needs a file")
    is_several = len(options.paths) > 1 or os.path.isdir(options.paths[0])  # noqa: PTH112
    if is_several and not (options.in_place or options.diff):
        parser.error("several files, or a folder, need --in-place or --diff")
    if passes and options.pass_pipeline:
        parser.error("give either --pass-pipeline or single passes")
    try:
        steps = [read_step(*word.lstrip("-").partition("=")[::2]) for word in passes]
        steps += read_pipeline(options.pass_pipeline)
    except PassError as error:
        parser.error(printable(str(error)))
    if not steps:
        parser.error("name at least one pass; --help lists them")
    return options, steps


def _is_pass(word: str, parser: argparse.ArgumentParser) -> bool:
    """Any flag that is not our own, since a build may have passes of any name."""
    is_output = word.startswith(("-o=", "-o/", "-o."))
    is_flag = word.startswith("-") and word != STANDARD_STREAM and not is_output
    return is_flag and word.partition("=")[0] not in parser._option_string_actions


def _result(file: Input, source: Source, steps: list[Step], *, is_printed: bool) -> str:
    settings = file.settings
    text, notes = run_safely(source.text, steps, settings.llvm, settings.device_type)
    for note in notes:
        complain(f"{file.name}: {note}")
    if is_printed and "RUN:" in text and script_of(split_lines(text)).pipes_our_opt_into_filecheck:
        from acc_lsp.lit.protection import without_directives

        return without_directives(text)  # or each pattern would match itself
    return text


def _write(options: argparse.Namespace, file: Input, source: Source, text: str) -> None:
    if options.diff:
        print_diff(source, text, file.name)
    elif options.in_place and file.path:
        if text != source.text:
            replace_source(file.path, source, source.encode(text))
    elif options.output == STANDARD_STREAM:
        sys.stdout.buffer.write(source.encode(text))
    else:
        _write_output(Path(options.output), source.encode(text))


def _write_output(path: Path, data: bytes) -> None:
    """A failure leaves no half-written file for a build system to take as done."""
    is_new = not path.exists()
    try:
        # Opening it checks the permission, and gives a new file its mode.
        with path.open("ab") as file:
            if not path.is_file():
                file.write(data)
                return
        write_atomically(path, data)
    except BaseException:
        if is_new and path.is_file():
            path.resolve().unlink()
        raise


def _run(options: argparse.Namespace, file: Input, steps: list[Step]) -> int:
    to_stdout = not options.in_place and options.output == STANDARD_STREAM
    try:
        source = read_source(file.path)
        text = _result(file, source, steps, is_printed=to_stdout and not options.diff)
        _write(options, file, source, text)
    except (PassError, SourceError) as error:
        complain(f"{file.name}: {error}")
        return REFUSED if isinstance(error, PassError) else FAILURE
    except OSError as error:
        if to_stdout:
            raise
        complain(f"{file.name if options.in_place else options.output}: {error.strerror}")
        return FAILURE
    return SUCCESS


def main(arguments: list[str]) -> int:
    options, steps = _parse(arguments)
    return for_each_file(options, lambda file: _run(options, file, steps))
