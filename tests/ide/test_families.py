"""Lenses and go to implementation, on what `acc-routine-lowering` makes."""

from acc_lsp.analysis.document import Document
from acc_lsp.ide.families import implementations
from acc_lsp.ide.lenses import lenses
from acc_lsp.passes.registry import PASSES
from acc_lsp.text.buffer import apply_edits
from tests.passes.running import edits_for_file

ROUTINES = """\
acc.routine @v func(@f) vector
acc.routine @s func(@f) seq
func.func @f() attributes {acc.routine_info = #acc.routine_info<[@v, @s]>} {
  return
}
"""


def lowered():
    document, lowering = Document(ROUTINES, "23"), PASSES["acc-routine-lowering"]
    edits = edits_for_file(lowering, {"device-type": "none"}, document)
    return Document(apply_edits(document.buffer, edits))


def test_lenses_lead_both_ways():
    found = filter(None, lenses(lowered(), "none"))
    assert {one.op.symbol: (one.title, [op.symbol for op in one.targets]) for one in found} == {
        "f": ("2 specializations: vector, seq", ["f_0", "f_1"]),
        "v": ("1 specialization: vector", ["f_0"]),
        "s": ("1 specialization: seq", ["f_1"]),
        "f_0": ("vector version of @f, from @v", ["v", "f"]),
        "f_1": ("seq version of @f, from @s", ["s", "f"]),
    }


def test_the_copies_are_the_implementations():
    document = lowered()
    names = {op.symbol: op.range(op.parsed.symbol).start for op in document.sections[0].root.ops}
    found = {
        name: [op.symbol for op in implementations(document, at)] for name, at in names.items()
    }
    assert found == {"f": ["f_0", "f_1"], "v": ["f_0"], "s": ["f_1"], "f_0": [], "f_1": []}
