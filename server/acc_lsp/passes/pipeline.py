"""Reads passes and their options as `mlir-opt`'s command line writes them, and runs them."""

import re
from collections.abc import Iterable
from typing import Final, NamedTuple

from acc_lsp.analysis.document import Document
from acc_lsp.dialect.releases import AUTO
from acc_lsp.dialect.typos import closest, did_you_mean
from acc_lsp.passes.base import ANY_OP, MODULE, Options, Pass, PassError
from acc_lsp.passes.registry import PASSES, units_of
from acc_lsp.passes.upstream import UPSTREAM_PASSES
from acc_lsp.text.buffer import apply_edits

_BOOLEANS: Final = {"": "true", "1": "true", "0": "false"}
_NAME: Final = re.compile(r"[\s,]*+(?:(\))|([\w.-]++)\s*+(\()?)")
_IN_OPTIONS: Final = re.compile(r"""[{}]|"[^"]*+"|'[^']*+'""")
ONLY_PREPARES: Final = "acc-initialize-fir-analyses"
"""It makes an analysis for LLVM's next passes. Ours need none."""
_TYPO: Final = 0.9
"""Upstream's names are so alike that anything less close may be a pass of its own."""


class NeedsBuildError(PassError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"acc-lsp does not have the pass {name}; "
            "name a build of LLVM that has it with --tools DIR or ACC_LSP_TOOLS"
        )
        self.name = name


class Call(NamedTuple):
    """One pass as it is written."""

    name: str
    options: str = ""
    """Such as `a=1 b`."""
    anchors: tuple[str, ...] = ()
    """The ops that a pipeline nests it in, outermost first."""


def call_of_flag(flag: str) -> Call:
    """From `--name=options`."""
    name, _, options = flag.lstrip("-").partition("=")
    is_braced = options.startswith("{") and options.endswith("}")
    return Call(name, options[1:-1] if is_braced else options)


def calls_of_pipeline(text: str) -> list[Call]:
    """From `builtin.module(a,func.func(b{c=1}))`, or just `a,b`. Raises `PassError`."""
    calls: list[Call] = []
    anchors: list[str] = []
    position = 0
    while (found := _NAME.match(text, position)) and (anchors or not found[1]):
        position = found.end()
        if found[1]:
            anchors.pop()
        elif found[3]:
            anchors.append(found[2])
        else:
            end = _end_of_options(text, position)
            calls.append(Call(found[2], text[position:end][1:-1], tuple(anchors)))
            position = end
    if anchors or text[position:].strip():
        raise PassError(f"cannot read the pipeline at character {position + 1}")
    return calls


def _end_of_options(text: str, start: int) -> int:
    """An option may hold a pipeline, with braces of its own."""
    depth = 0
    for found in _IN_OPTIONS.finditer(text, start) if text.startswith("{", start) else ():
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        if not depth:
            return found.end()
    return start


class Step(NamedTuple):
    pass_: Pass
    options: Options
    """Only those that the user gave."""
    anchors: tuple[str, ...] = ()
    """The ops that lead from the top module to those that it runs on."""


class Outcome(NamedTuple):
    text: str
    notes: list[str]
    """What the passes left undone."""


def pass_named(name: str) -> Pass:
    if name in PASSES:
        return PASSES[name]
    meant = None if name in UPSTREAM_PASSES else closest(name, {*PASSES, *UPSTREAM_PASSES}, _TYPO)
    if meant:
        raise PassError(f"there is no pass {name}{did_you_mean(meant)}")
    raise NeedsBuildError(name)


def read_step(name: str, written: str, anchors: tuple[str, ...] = ()) -> Step:
    pass_, given = pass_named(name), {}
    flags = {option.name for option in pass_.options if "true" in option.choices}
    for entry in written.split():
        key, _, value = entry.partition("=")
        given[key] = _BOOLEANS.get(value, value.lower()) if key in flags else value
    pass_.with_defaults(given)
    return _anchored(Step(pass_, given), list(anchors))


def steps_of(calls: Iterable[Call]) -> list[Step]:
    return [read_step(*call) for call in calls if call.name != ONLY_PREPARES]


def _anchored(step: Step, anchors: list[str]) -> Step:
    """A function's pass that stands directly in a module runs on all of its functions."""
    pass_, path = step.pass_, anchors[1:] if anchors[:1] in ([MODULE], [ANY_OP]) else anchors[:]
    if path and pass_.is_spelling:
        raise PassError(f"{pass_.name} is for the whole file, and cannot be nested")
    if path[-1:] == [ANY_OP]:
        path[-1] = pass_.runs_on
    elif path and pass_.runs_on == MODULE != path[-1]:
        raise PassError(f"{pass_.name} runs on '{MODULE}', and cannot be nested in '{path[-1]}'")
    return Step(pass_, step.options, tuple(path))


def run_pipeline(document: Document, steps: list[Step], device_type: str) -> Outcome:
    """The caller has made sure that no error in the document makes a pass unsafe."""
    text, notes = document.buffer.text, list[str]()
    for number, step in enumerate(steps, 1):
        pass_, given, anchors = step.pass_, step.options, step.anchors
        options = pass_.with_defaults(given, device_type)
        units = units_of(document, options, anchors)
        try:
            edits = [edit for unit in units for edit in pass_.edits(unit, None)]
        except PassError as error:
            raise PassError(f"{pass_.name}: {error}") from None
        notes += [f"{pass_.name}: {note}" for unit in units for note in unit.notes]
        if edits:
            text = apply_edits(document.buffer, edits)
            document = Document(text, AUTO if pass_.is_spelling else document.release)
            if document.is_too_large and number < len(steps):
                raise PassError(f"{pass_.name}: the result is too large for another pass")
    return Outcome(text, notes)
