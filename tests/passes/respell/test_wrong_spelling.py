"""The quick fix that respells one op."""

import pytest

from acc_lsp.passes.base import PassError
from acc_lsp.text.buffer import Buffer
from tests.passes.respell.pairs import PAIRS
from tests.passes.respell.support import respelled
from tests.support.corpus import CORPUS
from tests.support.fixtures import all_fixed, applied, errors
from tests.support.llvm import opt

OLDER = "acc.serial {\n} attributes {defaultAttr = #acc<defaultvalue none>}\n"
MAIN = "acc.serial {\n} defaultAttr(none)\n"


def fixes(text, release):
    offered = [fix for one in errors(text, release) for fix in one.fixes]
    return [fix for fix in offered if fix.title.startswith("Respell")]


def fixed(text, release):
    (fix,) = fixes(text, release)
    return applied(text, fix)


# Every release reads `async([...])`, so it draws no error.
@pytest.mark.parametrize(("older", "main"), [pair for pair in PAIRS if "asyncOnly" not in pair[0]])
def test_it_writes_the_chosen_spelling(older, main):
    assert fixed(older, "main") == main
    assert fixed(main, "23") == older


@pytest.mark.needs("mlir-opt-22")
@pytest.mark.parametrize("around", ["BODY", "func.func @f() {\nBODY\n}", "acc.serial {\nBODY\n}"])
@pytest.mark.parametrize("main", [main for older, main in PAIRS if "asyncOnly" not in older])
def test_the_error_has_llvms_words(main, around):
    text = around.replace("BODY", main)
    ours = [one.llvm_text for one in errors(text, "22") if one.rule.code == "wrong-spelling"]
    if ours:
        assert opt(text).errors[0] in ours


@pytest.mark.parametrize(("usual", "odd"), [(OLDER, MAIN), (MAIN, OLDER)])
def test_under_auto_the_odd_op_follows_the_others(usual, odd):
    assert fixed(usual + odd + usual, "auto") == usual * 3


def test_it_is_not_offered_for_an_op_that_the_release_lacks():
    text = "%w = acc.par_width {par_dim = #acc.par_dim<thread_x>}"
    assert [(one.rule.code, one.fixes) for one in errors(text, "22")] == [("not-in-release", ())]


def test_an_op_that_the_release_cannot_write_says_why_and_stops_no_other():
    stuck = "acc.serial {\n} attributes {hasWaitDevnum = [true]}\n"
    (fix,) = fixes(stuck, "main")
    with pytest.raises(PassError, match="generic form"):
        fix.edits(Buffer(stuck))
    assert all_fixed(stuck + OLDER, "main") == stuck + MAIN


def test_a_comment_inside_a_clause_stays():
    result = fixed("acc.serial {\n} defaultAttr( // why\n none)\n", "22")
    assert result.replace(" // why\n", "", 1) == OLDER != result


def test_a_keyword_does_not_run_into_the_next_op():
    assert fixed("acc.serial {} attributes {selfAttr}acc.init", "main").endswith(
        "selfAttr acc.init"
    )


@pytest.mark.needs("corpus")
def test_fixing_each_op_gives_what_the_pass_gives():
    text = (CORPUS / "llvm-22" / "ops.mlir").read_text()
    assert all_fixed(text, "main") == respelled(text, "main")
