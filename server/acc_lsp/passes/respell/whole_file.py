"""`acc-respell`: a file's ops and its `CHECK` patterns, in another release's spelling."""

from collections.abc import Iterator
from typing import Final

from acc_lsp.dialect import releases
from acc_lsp.lit.expectations import error_lines
from acc_lsp.passes.base import Option, Pass, Steps, Unit
from acc_lsp.passes.respell.ops import is_rejected_for_spelling, respell
from acc_lsp.syntax.tree import Op

_TARGET: Final = Option(
    "llvm", releases.NEWEST, "the release whose spelling to write", releases.ALL
)


def _respelt(unit: Unit, _: Op | None) -> Steps:
    target, comments = unit.options[_TARGET.name], unit.comments
    expecting = error_lines(unit.buffer.lines, comments.first, comments.stop) if comments else ()
    yield from respell(unit.index, unit.buffer, target, expecting, unit.notes.append)
    if comments and comments.script:
        from acc_lsp.passes.respell.patterns import port_patterns  # reads FileCheck's directives

        edits, left = port_patterns(unit.buffer, *comments, target)
        unit.notes += [f"left the pattern on line {line + 1} as it is: {why}" for line, why in left]
        yield edits


def _has_other_spelling(unit: Unit) -> Iterator[bool]:
    """A long text that mostly has the target's spelling is not searched for the odd op."""
    index, target = unit.index, unit.options[_TARGET.name]
    clauses = releases.having(releases.Feature.CLAUSES)
    is_spelt_so = (index.release in clauses) == (target in clauses)
    ops = () if is_spelt_so and index.bodies.all else index.root.walk()
    return (is_rejected_for_spelling(op, target) for op in ops if op.parsed.rejections)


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
