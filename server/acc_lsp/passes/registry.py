"""Every pass, in the order of a pipeline, and how one is run on a whole file."""

from collections.abc import Iterator
from typing import Final

from acc_lsp.analysis.document import Document
from acc_lsp.dialect import releases
from acc_lsp.passes.base import Option, Options, Pass, Steps, Unit
from acc_lsp.passes.implicit_declare import IMPLICIT_DECLARE
from acc_lsp.passes.implicit_routine import IMPLICIT_ROUTINE
from acc_lsp.passes.legalize_serial import LEGALIZE_SERIAL
from acc_lsp.passes.respell import respell
from acc_lsp.passes.specialize import SPECIALIZE_FOR_DEVICE, SPECIALIZE_FOR_HOST
from acc_lsp.passes.specialize_routines import SPECIALIZE_ROUTINES
from acc_lsp.syntax.tree import Op
from acc_lsp.text.positions import TextEdit

_TARGET: Final = Option("llvm", releases.MAIN, "the release whose spelling to write", releases.ALL)


def _respelt(unit: Unit, _: Op | None) -> Steps:
    yield respell(unit.index, unit.buffer, unit.options[_TARGET.name])


def _has_other_spelling(unit: Unit) -> Iterator[bool]:
    target, ops_named = unit.options[_TARGET.name], unit.index.ops_named
    return (target in op.parsed.rejections for name in ops_named for op in ops_named[name])


_RESPELL: Final = Pass(
    "acc-respell",
    "Respell the file for LLVM main",
    _respelt,
    _has_other_spelling,
    offer=lambda _unit, _op: None,
    relies_on=lambda _: False,
    options=(_TARGET,),
    variants=(("Respell the file for LLVM 22 and 23", {_TARGET.name: releases.V23}),),
    is_spelling=True,
)

PASSES: Final = {
    pass_.name: pass_
    for pass_ in (
        IMPLICIT_ROUTINE,
        SPECIALIZE_ROUTINES,
        SPECIALIZE_FOR_DEVICE,
        SPECIALIZE_FOR_HOST,
        LEGALIZE_SERIAL,
        IMPLICIT_DECLARE,
        _RESPELL,
    )
}


def steps_for_file(pass_: Pass, options: Options, document: Document) -> Steps:
    for section in document.sections:
        yield from pass_.steps(Unit(section.index, document.buffer, options), None)


def edits_for_file(pass_: Pass, options: Options, document: Document) -> list[TextEdit]:
    return [edit for step in steps_for_file(pass_, options, document) for edit in step]
