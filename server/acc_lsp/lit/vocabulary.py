"""The passes and options that tests of the acc dialect name, for when there is no build to ask."""

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from acc_lsp.lit.commands import Command, Word


class Entry(NamedTuple):
    text: str
    options: tuple[str, ...] = ()
    """A pass's own."""


_DEVICE: Final = ("device-type",)

PASSES: Final = {
    "acc-bind-routine": Entry(
        "Makes calls on the device go to the callee's `bind` target.", _DEVICE
    ),
    "acc-cg-to-gpu": Entry("Turns `acc.compute_region` and its kin into the `gpu` dialect."),
    "acc-compute-lowering": Entry(
        "Turns compute constructs into `acc.compute_region`, and their loops into `scf`.", _DEVICE
    ),
    "acc-declare-gpu-module-insertion": Entry("Copies declared globals into the GPU module."),
    "acc-emit-remarks-data": Entry("Reports each construct's data clauses as remarks."),
    "acc-emit-remarks-loop": Entry(
        "Reports how each loop is run as remarks.", ("gpu-dim-separator",)
    ),
    "acc-emit-remarks-private": Entry("Reports private variables as remarks."),
    "acc-if-clause-lowering": Entry(
        "Splits a compute construct with `if` into a device branch and a host branch."
    ),
    "acc-implicit-data": Entry(
        "Gives a data clause to each variable that a compute construct uses without one.",
        ("enable-implicit-reduction-copy", "ignore-default-none"),
    ),
    "acc-implicit-declare": Entry("Marks the globals that device code uses with `acc.declare`."),
    "acc-implicit-routine": Entry(
        "Adds an `acc.routine` for each function that device code calls.", _DEVICE
    ),
    "acc-initialize-fir-analyses": Entry("Tells the acc passes after it about FIR."),
    "acc-legalize-serial": Entry(
        "Turns `acc.serial` into `acc.parallel` with one gang, worker and lane."
    ),
    "acc-loop-tiling": Entry("Tiles the loops that have a `tile` clause.", ("default-tile-size",)),
    "acc-recipe-materialization": Entry("Inlines private, firstprivate and reduction recipes."),
    "acc-routine-lowering": Entry("Makes a device copy of each routine's function.", _DEVICE),
    "acc-routine-to-gpu-func": Entry("Moves routines' device copies into the GPU module.", _DEVICE),
    "acc-specialize-for-device": Entry(
        "Removes the constructs that mean nothing in device code.", ("the-device-types",)
    ),
    "acc-specialize-for-host": Entry(
        "Turns acc ops that run on the host into plain IR.", ("enable-host-fallback",)
    ),
    "canonicalize": Entry("Folds and simplifies ops.", ("max-iterations", "test-convergence")),
    "convert-openacc-to-scf": Entry("Wraps a data directive that has an `if` in an `scf.if`."),
    "cse": Entry("Merges equal ops that have no side effects."),
    "fir-acc-recipe-bufferization": Entry("Makes recipes of boxes take references to boxes."),
    "offload-livein-value-canonicalization": Entry(
        "Recomputes, inside an offloaded region, the values that need not be passed to it."
    ),
    "offload-target-verifier": Entry(
        "Fails if an offloaded region uses a value or symbol that the device lacks.",
        ("soft-check",),
    ),
    "openacc-legalize-data-values": Entry(
        "Makes a construct's body use the results of its data ops in place of the host's values.",
        ("apply-to-acc-data-construct", "host-to-device"),
    ),
    "symbol-dce": Entry("Removes private symbols that nothing uses."),
}

OPT_OPTIONS: Final = {
    "allow-unregistered-dialect": Entry("Accepts ops of dialects that the program lacks."),
    "mlir-disable-threading": Entry("Runs on one thread, so that messages come in order."),
    "mlir-print-debuginfo": Entry("Prints each op's location."),
    "mlir-print-ir-after-all": Entry("Prints the IR after each pass, on standard error."),
    "mlir-print-local-scope": Entry("Prints attributes and types in place, without aliases."),
    "mlir-print-op-generic": Entry("Prints every op in the generic form."),
    "pass-pipeline": Entry("The passes to run, each inside the op that it runs on."),
    "remarks-filter": Entry("Prints the remarks whose category matches a regex."),
    "split-input-file": Entry("Treats each `// -----` section as a file of its own."),
    "verify-diagnostics": Entry(
        "Passes only if the messages are those that `expected-*` comments name. With "
        "`=only-expected`, others are allowed."
    ),
    "verify-roundtrip": Entry("Checks that the IR reads back as it was printed."),
}

FILECHECK_OPTIONS: Final = {
    "allow-empty": Entry("Accepts an empty input."),
    "allow-unused-prefixes": Entry("Accepts a prefix that has no directive."),
    "check-prefix": Entry("Reads the directives of this prefix, in place of `CHECK`."),
    "check-prefixes": Entry("Reads the directives of these prefixes, separated by commas."),
    "comment-prefixes": Entry("The prefixes that make a line a comment, in place of `COM,RUN`."),
    "dump-input": Entry("When to print the input with the matches marked."),
    "enable-var-scope": Entry("Forgets captures at each label, unless their names begin with `$`."),
    "ignore-case": Entry("Matches letters of either case."),
    "implicit-check-not": Entry("A pattern that may occur only where a directive matches it."),
    "input-file": Entry("Checks this file, in place of standard input."),
    "match-full-lines": Entry("Makes each pattern cover a whole line."),
    "strict-whitespace": Entry("Makes the number of spaces matter."),
}

_IN_PIPELINE: Final = re.compile(r"([\w.-]++)\s*+(?:(\()|\{([^{}]*+)\}?)?")
_PASS_OPTION: Final = re.compile(r"(?<![^\s{])[A-Za-z][\w-]*+")


class Name(NamedTuple):
    """A pass or an option in a command."""

    word: Word
    choices: dict[str, Entry]
    """Those that we know in its place."""
    owner: str = ""
    """The pass whose option it is."""
    is_in_pipeline: bool = False


def names_in(command: Command) -> Iterator[Name]:
    if command.is_filecheck:
        yield from (Name(name, FILECHECK_OPTIONS) for name, _ in command.options)
    elif command.is_opt:
        for name, value in command.options:
            yield Name(name, OPT_OPTIONS | PASSES)
            if value and name.text in ("pass-pipeline", "p"):
                yield from _names_in_pipeline(value)
            elif value and name.text not in OPT_OPTIONS:
                yield from _options_of(name.text, value)


def _names_in_pipeline(pipeline: Word) -> Iterator[Name]:
    for found in _IN_PIPELINE.finditer(pipeline.text):
        if not found[2]:
            yield Name(pipeline.part(*found.span(1)), PASSES, is_in_pipeline=True)
        if found[3]:
            yield from _options_of(found[1], pipeline.part(*found.span(3)))


def _options_of(owner: str, written: Word) -> Iterator[Name]:
    known = PASSES[owner].options if owner in PASSES else ()
    choices = dict.fromkeys(known, Entry(f"An option of `{owner}`."))
    for found in _PASS_OPTION.finditer(written.text):
        yield Name(written.part(*found.span()), choices, owner)
