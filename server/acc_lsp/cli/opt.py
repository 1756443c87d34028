"""`acc-lsp opt`: runs passes on a file, as `mlir-opt` does, but keeps its comments and layout."""

import argparse
import os
import sys
from pathlib import Path

from acc_lsp.cli.arguments import (
    add_exclusions,
    add_release,
    add_tools,
    new_parser,
    split_at_dashes,
)
from acc_lsp.cli.diff import print_diff
from acc_lsp.cli.inputs import STANDARD_STREAM, Input, for_each_file
from acc_lsp.cli.status import FAILURE, REFUSED, SUCCESS
from acc_lsp.cli.terminal import complain, printable
from acc_lsp.ide.pipelines import PassRun, run_passes
from acc_lsp.lit.script import script_of
from acc_lsp.passes.base import DEVICE_TYPE, PassError
from acc_lsp.passes.pipeline import Call, call_of_flag, calls_of_pipeline, steps_of
from acc_lsp.passes.registry import PASSES
from acc_lsp.project.settings import tools_folder
from acc_lsp.project.source import (
    Source,
    SourceError,
    read_source,
    replace_source,
    write_atomically,
)
from acc_lsp.text.buffer import split_lines
from acc_lsp.toolchain.errors import NEEDS_BUILD, ToolError


def _pass_help() -> str:
    lines = ["passes, run in the order given, as --PASS or --PASS='OPTION=VALUE OPTION=VALUE':"]
    for pass_ in PASSES.values():
        lines.append(f"  --{pass_.name:28}{pass_.title}")
        for option in pass_.options:
            name = f"{option.name:26}" if len(option.name) < 26 else f"{option.name}\n{'':32}"
            lines.append(f"      {name}{option.help}")
            if option.choices:
                default = "the setting" if option is DEVICE_TYPE else option.default
                lines.append(f"{'':32}{'|'.join(option.choices)} (default: {default})")
    return "".join([f"{line}\n" for line in lines])


def _parser() -> argparse.ArgumentParser:
    epilog = (
        f"{_pass_help()}  With --tools, any pass of that build too.\n\n"
        "Exit status: 0 done, 1 the file makes a pass unsafe or fail, 2 could not do the job."
    )
    parser = new_parser(
        "opt", "Run passes on files, keeping their comments, names and layout.", epilog
    )
    parser.usage = "%(prog)s PATH ... --PASS[=OPTIONS] ... [-o OUT | --in-place | --diff]"
    parser.allow_abbrev = False
    add = parser.add_argument
    add("paths", metavar="PATH", nargs="*", help="files, folders, or - (default: standard input)")
    add_release(parser, "whose passes to follow")
    add_tools(parser, "for the passes that acc-lsp lacks")
    add("--from-build", action="store_true", help="use the build's pass also where acc-lsp has one")
    add("--list-passes", action="store_true", help="list the passes, with the build's for PATH")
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


def _parse(arguments: list[str]) -> tuple[argparse.Namespace, list[Call]]:
    parser = _parser()
    words, paths = split_at_dashes(arguments)
    if any(word.partition("=")[0] == "--tools" for word in words) and {"-h", "--help"} & {*words}:
        parser.epilog = None
        print(parser.format_help())
        words = ["--list-passes" if word in ("-h", "--help") else word for word in words]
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
    options.build = tools_folder(options.tools, Path.cwd())
    if options.from_build and not options.build:
        parser.error(f"--from-build: {NEEDS_BUILD}")
    try:
        calls = [*map(call_of_flag, passes), *calls_of_pipeline(options.pass_pipeline)]
        ours = [call for call in calls if call.name in PASSES and not options.from_build]
        steps_of(ours if options.build else calls)
    except PassError as error:
        parser.error(printable(str(error)))
    if not (calls or options.list_passes):
        parser.error("name at least one pass; --list-passes lists them")
    return options, calls


def _is_pass(word: str, parser: argparse.ArgumentParser) -> bool:
    """Any flag that is not our own, since a build may have passes of any name."""
    is_output = word.startswith(("-o=", "-o/", "-o."))
    is_flag = word.startswith("-") and word != STANDARD_STREAM and not is_output
    return is_flag and word.partition("=")[0] not in parser._option_string_actions


def _result(
    options: argparse.Namespace, file: Input, source: Source, calls: list[Call], *, is_printed: bool
) -> str:
    settings, name = file.settings, str(file.path or STANDARD_STREAM)
    text, notes, plain_because = run_passes(
        PassRun(
            source.text,
            name,
            calls,
            settings.tools,
            settings.llvm,
            settings.device_type,
            options.from_build,
        )
    )
    for note in notes:
        complain(f"{file.name}: {note}")
    if plain_because and options.in_place:
        raise PassError(f"not replaced, because {plain_because}; without --in-place it is printed")
    if plain_because:
        complain(f"{file.name}: {plain_because}")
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


def _run(options: argparse.Namespace, file: Input, calls: list[Call]) -> int:
    to_stdout = not options.in_place and options.output == STANDARD_STREAM
    try:
        source = read_source(file.path, file.settings.tools)
        text = _result(options, file, source, calls, is_printed=to_stdout and not options.diff)
        _write(options, file, source, text)
    except (PassError, SourceError, ToolError) as error:
        complain(f"{file.name}: {error}")
        return REFUSED if isinstance(error, PassError) else FAILURE
    except OSError as error:
        if to_stdout:
            raise
        complain(f"{file.name if options.in_place else options.output}: {error.strerror}")
        return FAILURE
    return SUCCESS


def _list_passes(options: argparse.Namespace) -> int:
    sys.stdout.write(_pass_help())
    if options.build:
        from acc_lsp.cli.build import pass_list

        path = Path(options.paths[0])
        try:
            sys.stdout.write(f"\n{pass_list(options.build, path if path.is_file() else None)}")
        except ToolError as error:
            complain(str(error))
            return FAILURE
    return SUCCESS


def main(arguments: list[str]) -> int:
    options, calls = _parse(arguments)
    if options.list_passes:
        return _list_passes(options)
    return for_each_file(options, lambda file: _run(options, file, calls))
