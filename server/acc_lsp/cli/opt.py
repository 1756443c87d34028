"""`acc-lsp opt`: runs passes on a file, as `mlir-opt` does, but keeps its comments and layout."""

import argparse
import gc
import sys
from functools import partial
from pathlib import Path
from typing import Final

from acc_lsp.analysis.document import Document
from acc_lsp.checks.pass_safety import Safety
from acc_lsp.checks.review import Review
from acc_lsp.cli.diff import print_diff
from acc_lsp.cli.status import FAILURE, REFUSED, SUCCESS
from acc_lsp.cli.terminal import complain, printable
from acc_lsp.dialect.releases import ALL, AUTO
from acc_lsp.passes.base import DEVICE_TYPE, PassError
from acc_lsp.passes.pipeline import Step, read_pipeline, read_step
from acc_lsp.passes.registry import PASSES, edits_for_file
from acc_lsp.project.lookup import SettingsError, SettingsLookup
from acc_lsp.project.settings import Settings
from acc_lsp.project.source import (
    STDIN,
    Source,
    SourceError,
    read_source,
    read_standard_input,
    replace_source,
    write_atomically,
)
from acc_lsp.text.buffer import apply_edits

_STANDARD_STREAM: Final = "-"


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
    parser = argparse.ArgumentParser(
        "acc-lsp opt",
        usage="%(prog)s FILE|- --PASS[=OPTIONS] ... [-o OUT | --in-place | --diff]",
        description="Run acc passes on a file, keeping its comments, names and layout.",
        epilog=_pass_help(),
        formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=100),
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "file",
        metavar="FILE",
        nargs="?",
        default="-",
        help="a file, or - for standard input (the default)",
    )
    add("--llvm", choices=(AUTO, *ALL), help="whose passes to follow (default: auto, by spelling)")
    add(
        "--pass-pipeline",
        "-pass-pipeline",
        metavar="TEXT",
        default="",
        help="the passes as one text, such as 'builtin.module(acc-implicit-routine)'",
    )
    for always_on in ("split-input-file", "allow-unregistered-dialect"):
        add(f"--{always_on}", f"-{always_on}", action="store_true", help=argparse.SUPPRESS)
    add = parser.add_mutually_exclusive_group().add_argument
    add("-o", dest="output", metavar="OUT", default="-", help="write here, not to standard output")
    add("--in-place", action="store_true", help="replace the file, atomically")
    add("--diff", action="store_true", help="print the changes as a unified diff")
    return parser


def _parse(arguments: list[str]) -> tuple[argparse.Namespace, list[Step]]:
    parser = _parser()
    stop = arguments.index("--") if "--" in arguments else len(arguments)
    passes = [word for word in arguments[:stop] if word.startswith(("--acc-", "-acc-"))]
    options = parser.parse_args([w for w in arguments[:stop] if w not in passes] + arguments[stop:])
    if options.in_place and options.file == _STANDARD_STREAM:
        parser.error("--in-place needs a file")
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


def run_pipeline(text: str, steps: list[Step], settings: Settings) -> str:
    document = Document(text, settings.llvm)
    safety = Safety(Review(document, settings.selection, errors_only=True))
    for pass_, _ in steps:
        if refusal := safety.refusal(pass_):
            raise PassError(f"{pass_.name}: {refusal}")
    del safety
    for number, (pass_, given) in enumerate(steps, 1):
        options = pass_.with_defaults(given, settings.device_type)
        try:
            edits = edits_for_file(pass_, options, document)
        except PassError as error:
            raise PassError(f"{pass_.name}: {error}") from None
        if edits:
            text = apply_edits(document.buffer, edits)
            document = Document(text, AUTO if pass_.is_spelling else document.release)
            if document.is_too_large and number < len(steps):
                raise PassError(f"{pass_.name}: the result is too large for another pass")
    return text


def _write(options: argparse.Namespace, source: Source, text: str) -> None:
    data = source.encode(text)
    if options.diff:
        print_diff(source, text, options.file)
    elif options.in_place:
        if text != source.text:
            replace_source(Path(options.file), source, data)
    elif options.output == _STANDARD_STREAM:
        sys.stdout.buffer.write(data)
    else:
        _write_output(Path(options.output), data)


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


def main(arguments: list[str]) -> int:
    options, steps = _parse(arguments)
    is_piped = options.file == _STANDARD_STREAM
    name, path = STDIN if is_piped else options.file, Path(options.file)
    gc.disable()
    try:
        settings = SettingsLookup().for_path(path)
        settings = settings._replace(llvm=options.llvm or settings.llvm)
        source = read_standard_input() if is_piped else read_source(path)
        _write(options, source, run_pipeline(source.text, steps, settings))
    except (PassError, SourceError) as error:
        complain(f"{name}: {error}")
        return REFUSED if isinstance(error, PassError) else FAILURE
    except SettingsError as error:
        complain(str(error))
        return FAILURE
    except OSError as error:
        if not options.in_place and options.output == _STANDARD_STREAM:
            raise
        complain(f"{name if options.in_place else options.output}: {error.strerror}")
        return FAILURE
    return SUCCESS
