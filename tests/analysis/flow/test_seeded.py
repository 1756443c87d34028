"""The warnings on seeded programs, against a simulator. `ACC_LSP_SEED` picks other programs."""

import os
import re
from random import Random

import pytest

from acc_lsp.checks.rule import Severity
from tests.analysis.flow import printing
from tests.analysis.flow.programs import ARGUMENT, mutant, procedures, right_program
from tests.analysis.flow.simulator import is_right, loses_a_result, runs
from tests.support.fixtures import applied, diagnostics
from tests.support.llvm import flang_outputs, opt

SEED = int(os.environ.get("ACC_LSP_SEED", "0"))
ROUNDS = int(os.environ.get("ACC_LSP_ROUNDS", "1"))
KINDS = {
    **dict.fromkeys(("stale-read", "uninitialized-read"), "stale"),
    **dict.fromkeys(("lost-private-write", "skipped-copyout"), "stale"),
    **dict.fromkeys(("loop-race", "loop-dependence"), "race"),
    "not-present": "absent",
    "outside-mapped-bounds": "bounds",
    "freed-while-mapped": "freed",
    "missing-wait": "async",
}


def seeded(seed, count):
    """Right programs, each followed by two mutants that are wrong, and by one of any kind."""
    random = Random(seed)
    for _ in range(count):
        program = right_program(random, is_right)
        mutants = [mutant(random, program) for _ in range(40)]
        yield from (program, mutants[0], *[one for one in mutants[1:] if certain(one)][:2])


def certain(program):
    """The variables with a first fault on some path, whatever the caller has mapped."""
    pairs = [pair for pair in runs(program) if all(pair)]
    # A runtime may or may not take a section that is partly present.
    if any(kind == "partly present" for pair in pairs for faults in pair for kind, _ in faults):
        return set()
    return {absent[0][1] for absent, present in pairs if absent[0][1] == present[0][1]}


def is_true(program, code, name):
    kind, results = KINDS[code], runs(program)
    # After these the program has no meaning, as far as that variable goes.
    wrong = {kind, "absent", "partly present", "bounds"}
    found = [
        [any(one in wrong and whose == name for one, whose in faults) for faults in pair]
        for pair in results
    ]
    if code == "skipped-copyout" and name == ARGUMENT and loses_a_result(program):
        return True
    is_spoilt = [[any(whose == name for _, whose in faults) for faults in pair] for pair in results]
    if kind in ("bounds", "async"):
        # A clause is there because its variable may be absent, as for another caller it may be.
        alone = [faults for body in procedures(program) for pair in runs(body) for faults in pair]
        return any(map(any, found)) or any((kind, name) in faults for faults in alone)
    return any(any(own) and all(spoilt) for own, spoilt in zip(found, is_spoilt, strict=True))


def warnings_by_program(text):
    owners, owner = [], None
    for line in text.split("\n"):
        if found := re.match(r"\s*func\.func @(?:_QP)?p(\d+)", line):
            owner = int(found[1])
        owners.append(owner)
    by_program = {}
    for one in diagnostics(text, at_least=Severity.WARNING):
        assert one.rule.code in KINDS, one.message
        name = re.search(r"`%?([abds])`", one.message)[1]
        by_program.setdefault(owners[one.range.start.line], set()).add((one.rule.code, name))
    return by_program


def score(programs, text):
    """The faulty programs, those of them that were missed, and the false alarms."""
    warnings = warnings_by_program(text)
    faulty, missed, false = [], [], []
    for number, program in enumerate(programs):
        own, names = warnings.get(number, set()), certain(program)
        false += [(number, *one) for one in own if not is_true(program, *one)]
        faulty += [number] if names else []
        missed += [number] if names and names.isdisjoint(name for _, name in own) else []
    return faulty, missed, false


def text_of(programs, form, folder):
    if form == "memref":
        printed = (printing.memref(one, f"p{number}") for number, one in enumerate(programs))
        return printing.RECIPE + "".join(printed)
    path = folder / "seeded.f90"
    path.write_text(
        "".join(printing.fortran(one, f"p{number}") for number, one in enumerate(programs))
    )
    return flang_outputs(path, form)


@pytest.mark.parametrize(
    "form",
    [
        "memref",
        *(pytest.param(form, marks=pytest.mark.needs("flang-22")) for form in ("hlfir", "fir")),
    ],
)
def test_faults_are_found_with_no_false_alarm(form, tmp_path):
    programs = list(seeded(f"{SEED} {form}", 40 * ROUNDS))
    faulty, missed, false = score(programs, text_of(programs, form, tmp_path))
    print(f"{form}: {len(programs)} programs, {len(faulty)} faulty, {len(missed)} missed")
    assert false == []
    assert len(faulty) > len(programs) // 3
    assert len(missed) <= 0.05 * len(faulty), missed


@pytest.mark.needs("mlir-opt-22")
def test_fixes_give_valid_text():
    fixed = []
    for program in seeded(f"{SEED} fixes", 10 * ROUNDS):
        text = printing.RECIPE + printing.memref(program, "p")

        for one in [one for one in diagnostics(text) if one.fixes][:1]:
            fixed.append(applied(text, one.fixes[0]))
            assert fixed[-1] != text
    assert len(fixed) > 10
    assert opt("// -----\n".join(fixed), "--split-input-file").errors == []
