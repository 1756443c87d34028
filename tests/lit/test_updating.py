"""`update-test`, and its action on one function."""

import re
import subprocess
import sys

import pytest

from acc_lsp.toolchain.errors import ToolError
from acc_lsp.toolchain.lit.running import Status
from tests.cli.support import acc_lsp, shown
from tests.lit.support import (
    RUN,
    function,
    line_of,
    needs_corpus,
    needs_llvm,
    run,
    runnable_tests,
    update,
    without_checks,
)
from tests.toolchain.stand_ins import debian_tools

pytestmark = needs_llvm

CHECKS = """\
// CHECK-LABEL: func.func @f(
// CHECK-SAME:    %[[QUEUE:[^:, ]+]]: i32) {
// CHECK-NEXT:    %[[C1_I32:.*]] = arith.constant 1 : i32
// CHECK-NEXT:    acc.parallel async(%[[QUEUE]] : i32) num_gangs({%[[C1_I32]] : i32}) \
num_workers(%[[C1_I32]] : i32) vector_length(%[[C1_I32]] : i32) {
// CHECK-NEXT:      acc.yield
// CHECK-NEXT:    }
// CHECK-NEXT:    return
// CHECK-NEXT:  }
"""
PASSING = function("g", "CHECK-LABEL: @g(", "CHECK: acc.parallel")
FAILING = function("f", "CHECK-LABEL: @f(", "CHECK: acc.serial")


def test_new_checks_have_a_label_and_the_users_names():
    assert update(RUN + function("f")).text == RUN + CHECKS + function("f")


@pytest.mark.parametrize("between", ["\n", "// -----\n"])
def test_only_what_fails_is_rewritten(between):
    updated = update(RUN + PASSING + between + FAILING)
    assert updated.text == RUN + PASSING + between + CHECKS + function("f")
    assert update(updated.text).text == updated.text


def test_checks_below_their_function_stay_there():
    old = f"{RUN}{function('f')}// CHECK-LABEL: @f(\n// CHECK: acc.serial\n\n{PASSING}"
    assert update(old).text == f"{RUN}{function('f')}{CHECKS}\n{PASSING}"


def test_the_checks_of_a_function_that_is_gone_go_too():
    old = f"{RUN}// CHECK-LABEL: @gone(\n// CHECK: return\n\n{PASSING}"
    assert update(old).text == f"{RUN}\n{PASSING}"


def test_prose_and_not_lines_keep_their_places_and_their_captures():
    directives = ["CHECK-LABEL: @f(", "CHECK-SAME: %[[Q:.*]]: i32", "CHECK-NOT: acc.wait(%[[Q]]"]
    directives += ["The construct.", "CHECK: acc.parallel wait", "The end.", "CHECK: return"]
    text = update(RUN + function("f", *directives)).text
    order = ["%[[Q:", "CHECK-NOT: acc.wait(%[[Q]]", "The construct.", "async(%[[Q]]", "The end."]
    assert [text.index(one) for one in order] == sorted(text.index(one) for one in order)
    assert "// The end.\n// CHECK-NEXT:    return\n" in text


def test_a_not_line_is_not_silenced_by_the_new_checks():
    with pytest.raises(ToolError, match="`CHECK-NOT` on line 3 forbids"):
        update(RUN + function("f", "CHECK-LABEL: @f(", "CHECK-NOT: acc.yield", "CHECK: return"))


def test_each_prefix_gets_its_set_and_shares_what_it_can():
    plain = "// RUN: mlir-opt %s | FileCheck %s --check-prefixes=CHECK,PLAIN\n"
    runs = RUN.replace("\n", " --check-prefixes=CHECK,QUEUE\n") + plain
    text = update(runs + function("f") + "func.func @same() {\n  return\n}\n").text
    assert re.search(r"QUEUE-NEXT: +acc.parallel", text)
    assert re.search(r"PLAIN-NEXT: +acc.serial", text)
    assert text.count("-LABEL:") == 2
    assert "// CHECK-LABEL: func.func @same() {\n// CHECK-NEXT:    return\n" in text


def test_text_that_filecheck_would_misread_is_escaped():
    body = '"a.b"() {d = dense<[[[1, 2]], [[3, 4]]]> : tensor<2x1x2xi8>, s = "%x {{"} : () -> ()\n'
    run_line = "// RUN: mlir-opt %s -allow-unregistered-dialect -mlir-print-debuginfo"
    text = f"{run_line} | FileCheck %s\nfunc.func @f(%dry_run: i1) {{\n{body}return\n}}\n"
    updated = update(text)
    assert updated.written == ["@f"]
    assert "/test.mlir" not in updated.text


def test_checked_aliases_and_calls_are_not_taken_for_a_function():
    head = RUN + "// CHECK: #[[$MAP:.+]] = affine_map\nfunc.func private @callee()\n"
    caller = "func.func @{}() attributes {{m = affine_map<(d0) -> (d0)>}} {{\n"
    caller += "  // CHECK: {} @callee\n  call @callee() : () -> ()\n  return\n}}\n"
    kept = "// CHECK-LABEL: @g\n// CHECK-SAME: #[[$MAP]]\n" + caller.format("g", "call")
    updated = update(f"{head}// CHECK-LABEL: @f\n{caller.format('f', 'func.call')}{kept}")
    assert updated.written == ["@f"]
    assert updated.text.startswith(head)
    assert updated.text.endswith(kept)


def test_expectations_stay_on_target():
    run_line = "// RUN: mlir-opt %s -split-input-file -verify-diagnostics | FileCheck %s\n"
    far = "// expected-error@+10 {{at least one}}\n\n"
    text = update(f"{run_line}{far}{function('f')}// -----\n\nacc.set\n").text
    assert "CHECK-LABEL" in text
    assert "@+10" not in text


def test_the_action_changes_one_function_while_others_fail():
    other = function("h", "CHECK-LABEL: @nothing(", "CHECK: acc.serial")
    text = RUN + other + FAILING + function("unchecked")
    wanted = RUN + other + CHECKS + function("f") + function("unchecked")
    for needle in ("func.func @f", "CHECK-LABEL: @f("):
        assert update(text, line_of(text, needle)).text == wanted


def command(folder, *arguments):
    return acc_lsp("update-test", *arguments, "--tools", debian_tools(), cwd=folder)


def test_the_command_keeps_how_a_file_is_saved(tmp_path):
    def saved(text):
        return b"\xef\xbb\xbf" + text.rstrip().replace("\n", "\r\n").encode()

    path = tmp_path / "a test.mlir"
    path.write_bytes(saved(RUN + FAILING))
    done = command(tmp_path, path.name, "--diff")
    assert "-// CHECK: acc.serial" in done.stdout
    assert path.read_bytes() == saved(RUN + FAILING)
    assert command(tmp_path, path.name).returncode == 0
    assert path.read_bytes() == saved(RUN + CHECKS + function("f"))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (RUN + FAILING + "acc.set\n", "fails before FileCheck, on line 10"),
        (RUN.replace("\n", " --implicit-check-not=module\n") + FAILING, "would still fail"),
        ("// RUN: mlir-opt %s\n", "no `RUN` line pipes into"),
        (FAILING, "no `RUN` line"),
    ],
)
def test_nothing_is_written_unless_it_passes(tmp_path, text, said):
    (tmp_path / "a.mlir").write_text(text)
    done = command(tmp_path, "a.mlir")
    assert (done.returncode, (tmp_path / "a.mlir").read_text()) == (1, text)
    assert said in done.stderr


@needs_corpus
def test_the_corpus_gets_checks_that_pass_and_that_fail_without_the_pass(tmp_path):
    tests = runnable_tests()
    assert len(tests) >= 20
    for name, text in tests.items():
        updated = update(without_checks(text))
        assert not updated.left, name
        assert not [code for _, code in shown(updated.text) if "directive" in code], name
        (tmp_path / name.replace("/", "-")).write_text(updated.text)
        without_pass = re.sub(
            r"(?m)(?<=RUN: mlir-opt ).*?(?= 2>&1| \| )", "%s -split-input-file", updated.text
        )
        outcome = run(without_pass)
        assert outcome.status is Status.FAILED or outcome.output == run(updated.text).output, name
    # LLVM's own lit agrees that they pass.
    (tmp_path / "lit.cfg.py").write_text(
        "import lit.formats\nconfig.test_format = lit.formats.ShTest()\n"
        f"config.suffixes = ['.mlir']\nconfig.environment['PATH'] = {str(debian_tools())!r}\n"
    )
    lit = [sys.executable, "-c", "import lit.main; lit.main.main()", "-j1", tmp_path]
    subprocess.run(lit, check=True, capture_output=True)


ERASED = """\
// RUN: mlir-opt %s -symbol-dce | FileCheck %s
// CHECK-LABEL: @unused
func.func private @unused() {
  return
}
"""


def test_an_erased_function_loses_its_checks():
    updated = update(ERASED + function("f"))
    assert (updated.written, updated.removed) == (["@f"], ["@unused"])
    assert run(updated.text).status is Status.PASSED


def test_the_last_directive_does_not_go_with_an_erased_function():
    with pytest.raises(ToolError, match="no `CHECK` line would be left"):
        update(ERASED + function("f"), line_of(ERASED, "func.func"))


@pytest.mark.parametrize("body", [function("f"), FAILING])
def test_matching_full_lines_is_given_as_the_reason(body):
    with pytest.raises(ToolError, match="has `--match-full-lines`"):
        update(RUN.replace("\n", " --match-full-lines\n") + body)
