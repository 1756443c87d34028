"""flang's output draws no warning, and those on LLVM's own tests are the ones known to be true."""

import pytest

from acc_lsp.checks.rule import Severity
from tests.support.corpus import CORPUS, FORTRAN, corpus_files, name_of
from tests.support.fixtures import diagnostics, summary
from tests.support.llvm import FORMS

# By file and rule, the lines. Each was read in its place and is model-labelled as true.
TRUE_WARNINGS = {
    # `vector` loops in `seq` routines.
    ("llvm-22/acc-specialize-for-host", "loop-level-in-routine"): [245, 267],
    ("llvm-23/acc-specialize-for-host", "loop-level-in-routine"): [298, 325],
    # Routines whose function has no `acc.routine_info`.
    ("llvm-22/invalid", "missing-link-back"): [92],
    ("llvm-23/acc-routine-lowering", "missing-link-back"): [
        *(5, 22, 39, 52, 65, 81, 104, 115, 116, 130)
    ],
    ("llvm-main/acc-routine-lowering", "missing-link-back"): [
        *(5, 16, 27, 35, 43, 54, 68, 76, 77, 85)
    ],
    ("llvm-23/acc-routine-to-gpu-func", "missing-link-back"): [23, 46],
    # Tests of what a pass does with an unmapped variable under `default(none)`.
    ("llvm-23/acc-implicit-data-defaultnone", "unmapped-variable"): [12],
    ("llvm-23/acc-implicit-data", "unmapped-variable"): [55],
    ("llvm-23/acc-specialize-for-device", "data-directive-in-compute"): [101],
    # The inclusive bounds 0 to 10, on ten elements.
    ("llvm-23/offload-livein-value-canonicalization", "bounds-out-of-range"): [56, 77],
    # `if_present` for `ifPresent`, one function bound anew at one level, a hook that is not there.
    ("llvm-23/ops", "misspelt-attribute"): [1525],
    ("llvm-23/ops", "duplicate-bind"): [1806, 1807, 1808],
    ("llvm-23/ops", "dangling-link"): [1879],
    # Tests of syntax or of one pass, which were never meant to run.
    ("llvm-22/acc-implicit-declare", "undeclared-global"): [48],
    ("llvm-23/acc-implicit-declare", "undeclared-global"): [77],
    ("llvm-22/acc-specialize-for-host", "loop-race"): [268],
    ("llvm-23/acc-specialize-for-host", "loop-race"): [326],
    ("llvm-23/acc-compute-lowering-compute", "loop-race"): [19],
    ("llvm-23/acc-compute-lowering-loop", "loop-race"): [103],
    ("llvm-23/acc-emit-remarks-loop-pipeline", "loop-race"): [13],
    ("llvm-23/ops", "loop-race"): [20],
    ("llvm-23/ops", "too-few-loops"): [244, 248],
    ("llvm-23/acc-implicit-data", "not-present"): [104],
    ("llvm-23/legalize-data", "stale-read"): [70],
    ("llvm-23/region-branchop-interface", "lost-private-write"): [24, 47],
}


def warnings_on(text):
    return [one for one in diagnostics(text) if one.rule.severity is Severity.WARNING]


@pytest.mark.needs("corpus")
def test_corpus():
    found = {}
    for path in corpus_files():
        name = path.relative_to(CORPUS).with_suffix("").as_posix()
        for one in warnings_on(path.read_text()):
            found.setdefault((name, one.rule.code), []).append(one.range.start.line + 1)
    assert found == TRUE_WARNINGS


@pytest.mark.needs("flang-22")
@pytest.mark.parametrize("program", FORTRAN, ids=name_of)
def test_flang_output(flang, program):
    for form in FORMS:
        assert summary(warnings_on(flang(program, form))) == [], form
