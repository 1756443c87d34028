"""`acc-respell`: a file's ops and its `CHECK` patterns, in another release's spelling."""

from collections.abc import Iterator
from typing import Final

from acc_lsp.dialect import releases
from acc_lsp.lit.expectations import error_lines
from acc_lsp.passes.base import Comments, Option, Pass, Steps, Unit
from acc_lsp.passes.respell.ops import respell
from acc_lsp.syntax.tree import Op
from acc_lsp.text.positions import TextEdit

_TARGET: Final = Option(
    "llvm", releases.NEWEST, "the release whose spelling to write", releases.ALL
)


def _respelt(unit: Unit, _: Op | None) -> Steps:
    target, comments = unit.options[_TARGET.name], unit.comments
    expecting = error_lines(unit.buffer.lines, comments.first, comments.stop) if comments else ()
    yield from respell(unit.index, unit.buffer, target, expecting, unit.notes.append)
    if comments and comments.script:
        edits, left = _ported(unit, comments, target)
        unit.notes += [f"left the pattern on line {line + 1} as it is: {why}" for line, why in left]
        yield edits


def _has_other_spelling(unit: Unit) -> Iterator[object]:
    target, comments = unit.options[_TARGET.name], unit.comments
    yield unit.index.evidence[target, releases.WRONG_SPELLING]
    if comments and comments.script:
        yield _ported(unit, comments, target)[0]


def _ported(
    unit: Unit, comments: Comments, target: str
) -> tuple[list[TextEdit], list[tuple[int, str]]]:
    from acc_lsp.passes.respell.patterns import port_patterns  # reads FileCheck's directives

    return port_patterns(unit.buffer, *comments, target)


RESPELL: Final = Pass(
    "acc-respell",
    "Respell the file for LLVM main",
    _respelt,
    _has_other_spelling,
    offer=lambda _unit, _op: None,
    relies_on=lambda _: False,
    options=(_TARGET,),
    variants=(("Respell the file for LLVM 22 and 23", {_TARGET.name: "23"}),),
    is_spelling=True,
)
