"""`acc-lsp report`: how each construct gets its variables, with its loops and calls."""

import json
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from acc_lsp.analysis.document import Document
from acc_lsp.analysis.index import Index
from acc_lsp.analysis.names import demangled, function_name, source_line
from acc_lsp.cli.arguments import add_release, add_tools, new_parser
from acc_lsp.cli.inputs import Input, for_each_file
from acc_lsp.cli.programs import programs_of
from acc_lsp.cli.status import FAILURE, REFUSED, SUCCESS
from acc_lsp.cli.terminal import complain, printable, width
from acc_lsp.ide.flow.explanation import Explanation, Moment, Use, explain
from acc_lsp.ide.flow.json_form import Json, data_flow, functions_of
from acc_lsp.project.source import SourceError, read_source
from acc_lsp.syntax.tree import Op
from acc_lsp.text.positions import Range


def main(arguments: list[str]) -> int:
    parser = new_parser(
        "report",
        "Say how each construct gets its variables, and what its loops and calls are.",
        "Exit status: 1 if a function could not be followed, 2 if the file cannot be read.",
    )
    parser.add_argument(
        "paths", nargs=1, metavar="FILE", help="an MLIR file, or - for standard input"
    )
    parser.add_argument(
        "--format", choices=("text", "json"), default="text", help="(default: text)"
    )
    add_release(parser, "the LLVM release that the file is for")
    add_tools(parser, "to read bytecode with")
    options = parser.parse_args(arguments)
    if Path(options.paths[0]).is_dir():
        complain(f"{options.paths[0]}: a report is of one file, and this is a folder")
        return FAILURE
    return for_each_file(options, partial(_report, is_json=options.format == "json"))


def _report(file: Input, *, is_json: bool) -> int:
    try:
        source = read_source(file.path, file.settings.tools)
    except SourceError as error:
        complain(f"{file.name}: {error}")
        return FAILURE
    document = Document(source.text, file.settings.llvm)
    if file.settings.programs:
        document.set_program(programs_of([file], as_one=False)[0])
    if document.is_too_large or any(section.refusal for section in document.sections):
        complain(f"{file.name}: it is past a limit; `acc-lsp check` says which")
        return FAILURE
    functions = functions_of(document)
    shown = _print_json(document) if is_json else sum(_print_text(*one) for one in functions)
    if missing := len(functions) - shown:
        complain(
            f"{file.name}: left out {missing} of its functions, for a mistake or tangled loops"
        )
        return REFUSED
    if not functions:
        complain(f"{file.name}: no function uses OpenACC")
    return SUCCESS


def _print_json(document: Document) -> int:
    """Gives the number of functions."""
    steps = data_flow(document, _json_range)
    try:
        while True:
            next(steps)
    except StopIteration as stop:
        sys.stdout.write(json.dumps(stop.value, indent=2) + "\n")
        return len(stop.value["functions"])


def _print_text(function: Op, index: Index) -> bool:
    found = explain(function, index)
    sys.stdout.writelines(
        f"{printable(line)}\n" for line in (_lines(found, index) if found else ())
    )
    return found is not None


def _json_range(extent: Range) -> Json:
    start, end = ({"line": line, "character": column} for line, column in extent)
    return {"start": start, "end": end}


def _place(op: Op, index: Index) -> str:
    return source_line(op, index) or f"line {op.line + 1}"


def _lines(found: Explanation, index: Index) -> Iterator[str]:
    titles = {op: op.name.removeprefix("acc.").replace("_", " ") for op in found.constructs}
    titles |= {op: " ".join(["loop", *levels, mode]) for op, levels, mode in found.loops}
    for op, callee, routine in found.calls:
        titles[op] = (
            f"call of {demangled(callee)}: {f'routine {routine}' if routine else 'no routine'}"
        )
    if titles:
        yield f"{function_name(found.function)}, {_place(found.function, index)}"
    for op in sorted(titles, key=lambda op: op.start):
        yield f"  {_place(op, index)}: {titles[op]}"
        uses = found.constructs.get(op, [])
        widths = [width(printable(use.name)) for use in uses]
        names, clauses = max(widths, default=0), max((len(use.clause) for use in uses), default=0)
        for use, own in zip(uses, widths, strict=True):
            name = use.name + " " * (names - own)
            yield f"    {name}  {use.clause:{clauses}}  {_about(use, index)}"


def _about(use: Use, index: Index) -> str:
    origin = f"implied, as {use.why}" if use.is_implicit else "written"
    effects = use.effects
    if len(effects) == 2 and effects[0].other and effects[0].other is effects[1].other:
        effects = effects[1:]  # Its exit says the same, and what follows from it.
    return "; ".join([origin, *(_effect(moment, index) for moment in effects)])


def _effect(moment: Moment, index: Index) -> str:
    source = moment.other and source_line(moment.other, index)
    text = moment.event.text.replace("on line {}", f"at {source}") if source else moment.text
    return f"{text} [{moment.fault}]" if moment.fault else text
