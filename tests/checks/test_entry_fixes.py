"""A construct that is given the host's variable is offered the ops that it lacks."""

import pytest

from acc_lsp.checks.examples import ARRAY, COPYIN, COPYOUT, KERNEL, construct, on_arrays
from tests.passes.respell.support import respelled
from tests.support.corpus import SEPARATOR
from tests.support.fixtures import applied, diagnostics, errors, summary
from tests.support.llvm import opt

OPERAND = f"dataOperands(%a : {ARRAY})"
CHOICES = {
    construct(f"parallel {OPERAND}"): 2,
    construct(f"kernels {OPERAND} async"): 2,
    construct(f"data {OPERAND}"): 2,
    f"acc.host_data {OPERAND} {{\n  acc.terminator\n}}\n": 1,
    f"acc.enter_data async {OPERAND}\n": 2,
    f"acc.update {OPERAND}\n": 1,
}


def fixed(text, release="22"):
    (found,) = errors(text, release)
    return [applied(text, fix) for fix in found.fixes]


@pytest.mark.parametrize("release", ["22", "main"])
@pytest.mark.parametrize(("op", "count"), CHOICES.items())
def test_each_choice_leaves_nothing_to_report(op, count, release):
    results = fixed(respelled(on_arrays(op), release), release)
    assert [summary(diagnostics(text, release)) for text in results] == [[]] * count


@pytest.mark.needs("mlir-opt-22")
def test_llvm_accepts_them():
    texts = [text for op in CHOICES for text in fixed(on_arrays(op))]
    verdict = opt(SEPARATOR.join(texts), "--split-input-file")
    assert verdict.accepted, verdict.errors


def test_an_entry_op_that_is_already_there_is_used():
    as_copy, _ = fixed(on_arrays(COPYIN, KERNEL.replace("%d", "%a"), COPYOUT))
    assert as_copy == on_arrays(COPYIN, KERNEL, COPYOUT)
