"""The rules about `RUN` lines and directives. Their checks are loaded only for a test."""

from typing import Final

from acc_lsp.checks.rule import Rule, Severity

_RUN: Final = "// RUN: mlir-opt %s | FileCheck %s\n"


def _test(*directives: str, run: str = _RUN) -> str:
    comments = "".join(f"// {directive}\n" for directive in directives)
    return f"{run}{comments}func.func @f(%a: i32) {{\n  acc.wait(%a : i32)\n  return\n}}\n"


_LABEL: Final = "CHECK-LABEL: func.func @f("
_ARGUMENT: Final = "CHECK-SAME: %[[QUEUE:.*]]: i32"
_GOOD: Final = _test(_LABEL, "CHECK-NEXT: acc.wait")
_GOOD_CAPTURE: Final = _test(_LABEL, _ARGUMENT, "CHECK: acc.wait(%[[QUEUE]]")
_EXPECTED: Final = "// expected-remark@+1 {{not supported}}\nacc.init\n"

MISSPELT_DIRECTIVE: Final = Rule(
    "misspelt-directive",
    Severity.WARNING,
    "A comment is nearly a FileCheck directive.",
    "FileCheck takes it for prose, so the test passes without it.",
    bad=_test(_LABEL, "CHECK-NXET: acc.wait"),
    good=_GOOD,
)
MISSING_COLON: Final = Rule(
    "missing-colon",
    Severity.WARNING,
    "A directive, or a `RUN` line, lacks its colon.",
    """It is taken for prose, so the test passes without it. Nothing is said where a sentence
    follows the word.""",
    bad=_test(_LABEL, "CHECK-NEXT acc.wait"),
    good=_GOOD,
)
UNUSED_PREFIX: Final = Rule(
    "unused-prefix",
    Severity.WARNING,
    "No `RUN` line gives FileCheck this directive's prefix.",
    """Nothing checks these directives. A prefix with `TODO`, `FIXME` or `DISABLED` in it is taken
    to be off on purpose.""",
    bad=_test(_LABEL, "HOST-NEXT: acc.wait"),
    good=_GOOD,
)
MISSING_DIRECTIVE: Final = Rule(
    "missing-directive",
    Severity.WARNING,
    "A `RUN` line gives FileCheck a prefix that has no directive.",
    "FileCheck refuses the file, unless it has `--allow-unused-prefixes`.",
    bad=_test(_LABEL, run=_RUN.replace("\n", " --check-prefixes=CHECK,HOST\n")),
    good=_GOOD,
)
INVALID_DIRECTIVE: Final = Rule(
    "invalid-directive",
    Severity.WARNING,
    "FileCheck refuses this directive.",
    """Its pattern is empty or malformed, it is a `CHECK-NEXT`, `-SAME` or `-EMPTY` with no match
    before it, or it is a `CHECK-LABEL` with a capture. The message is FileCheck's.""",
    bad=_test("CHECK-LABEL: func.func @f(%[[QUEUE:.*]]: i32", "CHECK: acc.wait(%[[QUEUE]]"),
    good=_GOOD_CAPTURE,
)
UNDEFINED_CAPTURE: Final = Rule(
    "undefined-capture",
    Severity.WARNING,
    "A pattern uses a capture that is not defined before it.",
    """FileCheck fails when it gets there. Each `RUN` line counts alone, with its own prefixes, `-D`
    and `--enable-var-scope`.""",
    bad=_test(_LABEL, _ARGUMENT, "CHECK: acc.wait(%[[QEUUE]]"),
    good=_GOOD_CAPTURE,
)
MISSPELT_OPTION: Final = Rule(
    "misspelt-option",
    Severity.WARNING,
    "A pass or an option on a `RUN` line is one slip away from a known one.",
    "The program would refuse it. Any other name may be one of your own build's.",
    bad=_test(_LABEL, run=_RUN.replace("%s |", "%s -acc-implict-data |")),
    good=_test(_LABEL, run=_RUN.replace("%s |", "%s -acc-implicit-data |")),
)
UNVERIFIED_EXPECTATION: Final = Rule(
    "unverified-expectation",
    Severity.WARNING,
    "The file has `expected-*` comments, but no `RUN` line has `-verify-diagnostics`.",
    "Nothing checks them.",
    bad=f"// RUN: mlir-opt %s -my-pass\n{_EXPECTED}",
    good=f"// RUN: mlir-opt %s -my-pass -verify-diagnostics\n{_EXPECTED}",
)
UNSPLIT_SECTIONS: Final = Rule(
    "unsplit-sections",
    Severity.WARNING,
    "Sections clash, because no `RUN` line has `-split-input-file`.",
    """Without that option `// -----` is a comment, and the file is one module. A name that two
    sections define is then an error, and this warning on the `RUN` line gives the cause.""",
    bad="",
    good="",
)
_IMPLICIT: Final = (
    "%a = memref.alloca() : memref<f32>\n"
    "%b = acc.create varPtr(%a : memref<f32>) implicit(true) -> memref<f32>\n"
)
PATTERN_SPELLING: Final = Rule(
    "pattern-spelling",
    Severity.WARNING,
    "A pattern is spelled as in another LLVM release than the file's IR.",
    """The release that reads the IR never prints that, so the directive fails or, if it is a
    `CHECK-NOT`, checks nothing. `acc-respell` ports all patterns of a file.""",
    bad=f"{_RUN}// CHECK: acc.create varPtr({{{{.*}}}}) -> memref<f32> {{implicit = true}}\n"
    + _IMPLICIT,
    good=f"{_RUN}// CHECK: acc.create varPtr({{{{.*}}}}) implicit(true) -> memref<f32>\n"
    + _IMPLICIT,
)
PASS_NOT_RUN: Final = Rule(
    "pass-not-run",
    Severity.ERROR,
    "`check --verify-diagnostics` cannot tell whether this test passes.",
    """Its `RUN` line verifies the messages of a pass, which may give one that nothing expects. Run
    the test with lit, or give `--verify-diagnostics=only-expected`, which allows such messages.""",
    bad="",
    good="",
)
