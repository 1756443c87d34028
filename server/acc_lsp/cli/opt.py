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
from acc_lsp.cli.diff import unified_diff
from acc_lsp.cli.status import FAILURE
from acc_lsp.cli.terminal import complain, printable
from acc_lsp.dialect.releases import ALL, AUTO
from acc_lsp.dialect.spelling import closest, did_you_mean
from acc_lsp.passes.base import Options, Pass, PassError
from acc_lsp.passes.registry import PASSES, edits_for_file
from acc_lsp.project.lookup import SettingsError, SettingsLookup
from acc_lsp.project.settings import Settings
from acc_lsp.project.source import Source, SourceError, decode, read_source, write_atomically
from acc_lsp.syntax.limits import MAX_CHARACTERS
from acc_lsp.text.buffer import apply_edits

Step = tuple[Pass, Options]

_REFUSED: Final = 1
_STANDARD_STREAM: Final = "-"
_BOOLEANS: Final = {"": "true", "1": "true", "0": "false"}


def _pass_help() -> str:
    lines = ["passes, run in the order given, as --PASS or --PASS='OPTION=VALUE OPTION=VALUE':"]
    for pass_ in PASSES.values():
        lines.append(f"  --{pass_.name:28}{pass_.title}")
        for option in pass_.options:
            values = f" ({', '.join(option.choices)})" if option.choices else ""
            lines.append(f"      {option.name:26}{option.help}{values}")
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
    add("file", metavar="FILE", nargs="?", default="-", help="default: - for standard input")
    add("--llvm", choices=(AUTO, *ALL), help="whose passes to follow (default: auto, by spelling)")
    for always_on in ("split-input-file", "allow-unregistered-dialect"):
        add(f"--{always_on}", f"-{always_on}", action="store_true", help=argparse.SUPPRESS)
    add = parser.add_mutually_exclusive_group().add_argument
    add("-o", dest="output", metavar="OUT", default="-", help="write here, not to standard output")
    add("--in-place", action="store_true", help="replace the file, atomically")
    add("--diff", action="store_true", help="print the changes as a unified diff")
    return parser


def _step(argument: str) -> Step:
    name, _, written = argument.lstrip("-").partition("=")
    if name not in PASSES:
        raise PassError(f"there is no pass {name}{did_you_mean(closest(name, PASSES))}")
    pass_, given = PASSES[name], {}
    flags = {option.name for option in pass_.options if "true" in option.choices}
    for entry in written.split():
        key, _, value = entry.partition("=")
        given[key] = _BOOLEANS.get(value, value.lower()) if key in flags else value
    pass_.with_defaults(given)
    return pass_, given


def _parse(arguments: list[str]) -> tuple[argparse.Namespace, list[Step]]:
    parser = _parser()
    stop = arguments.index("--") if "--" in arguments else len(arguments)
    passes = [word for word in arguments[:stop] if word.startswith(("--acc-", "-acc-"))]
    options = parser.parse_args([w for w in arguments[:stop] if w not in passes] + arguments[stop:])
    if options.in_place and options.file == _STANDARD_STREAM:
        parser.error("--in-place needs a file")
    if not passes:
        parser.error("name at least one pass; --help lists them")
    try:
        return options, [_step(word) for word in passes]
    except PassError as error:
        parser.error(printable(str(error)))


def run_pipeline(text: str, steps: list[Step], settings: Settings) -> str:
    document = Document(text, settings.llvm)
    safety = Safety(Review(document, settings.selection))
    for pass_, _ in steps:
        if refusal := safety.refusal(pass_):
            raise PassError(f"{pass_.name}: {refusal}")
    del safety
    for pass_, given in steps:
        options = pass_.with_defaults(given, settings.device_type)
        try:
            edits = edits_for_file(pass_, options, document)
        except PassError as error:
            raise PassError(f"{pass_.name}: {error}") from None
        if edits:
            text = apply_edits(document.buffer, edits)
            document = Document(text, AUTO if pass_.is_spelling else document.release)
            if document.is_too_large and pass_ is not steps[-1][0]:
                raise PassError(f"{pass_.name}: the result is too large for another pass")
    return text


def _write(options: argparse.Namespace, source: Source, text: str) -> None:
    data = source.encode(text)
    if options.diff:
        old = source.encode(source.text).decode()
        sys.stdout.buffer.write(unified_diff(old, data.decode(), printable(options.file)).encode())
    elif options.in_place:
        if text != source.text:
            write_atomically(Path(options.file), data)
    elif options.output == _STANDARD_STREAM:
        sys.stdout.buffer.write(data)
    elif (output := Path(options.output)).is_file():
        write_atomically(output, data)
    else:
        output.write_bytes(data)


def main(arguments: list[str]) -> int:
    options, steps = _parse(arguments)
    is_piped = options.file == _STANDARD_STREAM
    name, path = "<stdin>" if is_piped else options.file, Path(options.file)
    gc.disable()
    try:
        settings = SettingsLookup().for_path(path)
        settings = settings._replace(llvm=options.llvm or settings.llvm)
        source = (
            decode(sys.stdin.buffer.read(MAX_CHARACTERS + 1)) if is_piped else read_source(path)
        )
        _write(options, source, run_pipeline(source.text, steps, settings))
    except (PassError, SourceError) as error:
        complain(f"{name}: {error}")
        return _REFUSED if isinstance(error, PassError) else FAILURE
    except SettingsError as error:
        complain(str(error))
        return FAILURE
    return 0
