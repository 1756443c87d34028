"""What the analysis leaves out to save time, which must not change what it finds."""

import gc
from pathlib import Path

import pytest

from acc_lsp.analysis.document import Document, collector_paused
from acc_lsp.analysis.flow import reading
from acc_lsp.analysis.flow.liveness import needed_ops
from tests.support.fixtures import diagnostics, summary

CASES = Path(__file__).parent / "cases"
DECLARED = """
func.func @f(%a: !fir.ref<f32>, %b: !fir.ref<f32>, %n: i32) {
  %unused = arith.addi %n, %n : i32
  %told = fir.declare %a {uniq_name = "_QFfEa"} : (!fir.ref<f32>) -> !fir.ref<f32>
  %idle = fir.declare %b {uniq_name = "_QFfEb"} : (!fir.ref<f32>) -> !fir.ref<f32>
  %read = fir.load %a : !fir.ref<f32>
  return
}
"""


def function_of(text):
    section = Document(text).sections[0]
    return section.root.ops[0], section.index


def test_a_declaration_stays_only_if_its_variable_is_used():
    function, index = function_of(DECLARED)
    assert [op.names[:1] for op in needed_ops(function.regions[0], index)] == [
        ["told"],
        ["read"],
        [],
    ]


@pytest.mark.needs("flang-22")
@pytest.mark.parametrize("stage", ["hlfir", "fir"])
def test_unused_values_change_no_finding(compiled, monkeypatch, stage):
    text = compiled((CASES / "wrong.f90").read_text(), stage)
    found = summary(diagnostics(text))
    monkeypatch.setattr(reading, "needed_ops", lambda body, _: body.ops)
    assert found
    assert summary(diagnostics(text)) == found


def test_reading_a_function_leaves_nothing_for_the_collector():
    function, index = function_of(DECLARED)
    reading.read(function, index)
    with collector_paused():
        gc.collect(0)
        assert reading.read(function, index)
        assert gc.collect(0) == 0


@pytest.mark.needs("flang-22")
def test_a_long_chain_of_computed_numbers_is_followed(compiled):
    chain = "m = m / 3\n" * 3000
    kernel = "!$acc parallel loop copy(t)\ndo i = 1, 9\nt = t + i\nend do"
    text = compiled(
        f"subroutine work(m, t)\n{chain}if (m > 0) then\n{kernel}\nend if\nend\n", "fir"
    )
    assert [one.rule.code for one in diagnostics(text)] == ["loop-race"]
