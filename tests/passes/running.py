"""Runs passes and offers on a text, without a process."""

import re
from textwrap import dedent

from acc_lsp.analysis.document import Document
from acc_lsp.passes.base import Unit
from acc_lsp.passes.registry import PASSES, steps_for_file
from acc_lsp.text.buffer import apply_edits

ROUTINE = "acc-implicit-routine"
COPIES = "acc-specialize-routines"
DEVICE = "acc-specialize-for-device"
HOST = "acc-specialize-for-host"
FALLBACK = "acc-specialize-for-host=enable-host-fallback=true"
SERIAL = "acc-legalize-serial"
DECLARE = "acc-implicit-declare"
DATA = "acc-implicit-data"
LOWERING = "acc-routine-lowering"
BIND = "acc-bind-routine"
EVERY_PASS = (ROUTINE, COPIES, DEVICE, HOST, FALLBACK, SERIAL, DECLARE, DATA)
"""Those whose results LLVM 22 reads, and that find work in any program."""


def lookup(flag):
    name, _, option = flag.partition("=")
    return PASSES[name], PASSES[name].with_defaults(dict([option.split("=", 1)] if option else []))


def edits_for_file(pass_, options, document):
    return [edit for step in steps_for_file(pass_, options, document) for edit in step]


def run(text, *flags, release="auto"):
    """Also holds each pass to what its cheap test foretold."""
    for flag in flags:
        pass_, options = lookup(flag)
        document = Document(text, release)
        edits = edits_for_file(pass_, options, document)
        units = [Unit(section.index, document.buffer, options) for section in document.sections]
        assert any(any(pass_.changes(unit)) for unit in units) == bool(edits)
        text = apply_edits(document.buffer, edits)
    return text


def offers(text, flag):
    """For each distinct offer: the first op that has it, its title, and a function to apply it."""
    pass_, options = lookup(flag)
    document, seen = Document(text), set()
    for section in document.sections:
        unit = Unit(section.index, document.buffer, options)
        for op in section.root.walk():
            offer = pass_.offer(unit, op)
            if offer and offer.scope not in seen:
                seen.add(offer.scope)

                def result(unit=unit, scope=offer.scope):
                    return apply_edits(document.buffer, pass_.edits(unit, scope))

                yield op, offer.title, result


def sides(fixture):
    """The text before and after, from lines that begin with `-`, `+` or a space, as in a diff."""
    lines = [line or " " for line in dedent(fixture).strip("\n").split("\n")]
    return ["".join(f"{line[1:]}\n" for line in lines if line[0] != other) for other in "+-"]


def without_recipes(text):
    """Of flang's output."""
    return re.sub(r"(?ms)^  acc\.\w+\.recipe .*?^  \}\n", "", text)
