"""Every pass, in the order of a pipeline, and how one is run on a whole file."""

from typing import Final

from acc_lsp.analysis.document import Document
from acc_lsp.passes.base import Comments, Options, Pass, Steps, Unit
from acc_lsp.passes.bind_routine import BIND_ROUTINE
from acc_lsp.passes.implicit_data import IMPLICIT_DATA
from acc_lsp.passes.implicit_declare import IMPLICIT_DECLARE
from acc_lsp.passes.implicit_routine import IMPLICIT_ROUTINE
from acc_lsp.passes.legalize_serial import LEGALIZE_SERIAL
from acc_lsp.passes.respell.whole_file import RESPELL
from acc_lsp.passes.routine_lowering import ROUTINE_LOWERING
from acc_lsp.passes.specialize import SPECIALIZE_FOR_DEVICE, SPECIALIZE_FOR_HOST
from acc_lsp.passes.specialize_routines import SPECIALIZE_ROUTINES

PASSES: Final = {
    pass_.name: pass_
    for pass_ in (
        IMPLICIT_ROUTINE,
        IMPLICIT_DATA,
        SPECIALIZE_ROUTINES,
        ROUTINE_LOWERING,
        BIND_ROUTINE,
        SPECIALIZE_FOR_DEVICE,
        SPECIALIZE_FOR_HOST,
        LEGALIZE_SERIAL,
        IMPLICIT_DECLARE,
        RESPELL,
    )
}


def units_of(document: Document, options: Options, anchors: tuple[str, ...] = ()) -> list[Unit]:
    return [
        Unit(
            section.index,
            document.buffer,
            options,
            anchors,
            Comments(document.script, section.first, section.stop),
        )
        for section in document.sections
    ]


def steps_for_file(pass_: Pass, options: Options, document: Document) -> Steps:
    for unit in units_of(document, options):
        yield from pass_.steps(unit, None)
