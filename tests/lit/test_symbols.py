"""Renaming a symbol keeps its test passing."""

import pytest

from acc_lsp.analysis.document import Document
from acc_lsp.ide.rename import RenameError, rename
from acc_lsp.text.buffer import apply_edits
from acc_lsp.text.positions import Position
from acc_lsp.toolchain.lit.running import Status
from tests.lit.support import RUN, line_of, needs_corpus, needs_llvm, passing_tests, run

IR = 'func.func @old_f() {\n  return\n}\nfunc.func private @old_f_2() attributes {a = "NAME"}\n'


def renamed(text, name="new"):
    document = Document(text)
    line = line_of(text, "\nfunc.func @old_f(") + 1
    return apply_edits(document.buffer, rename(document, Position(line, 12), name))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("CHECK-LABEL: func @old_f(", "CHECK-LABEL: func @new("),
        ("CHECK: call @old_f{{.*}} @old_f_0 @m::@old_f", "CHECK: call @new{{.*}} @new_0 @m::@new"),
        ("CHECK-LABEL: old_f", "CHECK-LABEL: new"),
        ("CHECK-LABEL: func @old", "CHECK-LABEL: func @new"),
        ('CHECK: sym_name = "old_f"', 'CHECK: sym_name = "new"'),
        ("expected-remark {{symbol(s): old_f}}", "expected-remark {{symbol(s): new}}"),
        ("CHECK: @old_f_2 @old_far %[[old_f:.*]] %old_f", None),
        ("Prose about @old_f.", None),
    ],
)
def test_in_a_comment(old, new):
    assert renamed(f"{RUN}// {old}\n{IR}").split("\n")[1] == f"// {new or old}"


def test_a_string_that_stays_in_the_ir_stays_in_the_pattern():
    text = f'{RUN}// CHECK: a = "old_f"\n{IR.replace("NAME", "old_f")}'
    assert renamed(text).count('a = "old_f"') == 2


@pytest.mark.parametrize(("before", "after"), [("// -----\n", ""), ("module {\n", "}\n")])
def test_another_symbol_of_that_name_keeps_its_patterns(before, after):
    other = f"{before}// CHECK-LABEL: @old_f(\n  func.func @old_f() {{ return }}\n{after}"
    text = renamed(f"{RUN}// CHECK-LABEL: @old_f(\n{IR}{other}")
    assert text.startswith(f"{RUN}// CHECK-LABEL: @new(")
    assert text.endswith(other)


def test_a_label_that_is_cut_short_belongs_to_the_function_below_it():
    longer = "// CHECK-LABEL: @old_f\nfunc.func private @old_f_too()\n"
    assert renamed(f"{RUN}// CHECK-LABEL: @old_f\n{IR}\n{longer}").endswith(longer)


def a_test(name, *directives, flags="", passes=""):
    """The function to rename is the last."""
    first = f"// RUN: mlir-opt %s -acc-legalize-serial {passes} | FileCheck %s {flags}\n"
    comments = "".join(f"// {one}\n" if one[0] == "C" else f"{one}\n" for one in directives)
    body = "  acc.serial {\n    acc.yield\n  }\n  return\n"
    return f"{first}{comments}func.func @{name}() {{\n{body}}}\n"


def last_renamed(text):
    document = Document(text)
    line = text.count("\n", 0, text.rindex("func.func @"))
    return apply_edits(document.buffer, rename(document, Position(line, 11), "fresh"))


SPLIT = "-split-input-file"
OTHER = "func.func private @other()"


@needs_llvm
@pytest.mark.parametrize(
    "text",
    [
        a_test("func", "CHECK-LABEL: func @func"),
        a_test("num_gangs", "CHECK: func {{.*}}num_gangs(", "CHECK: parallel {{.*}}num_gangs("),
        a_test("num_workers", "CHECK: @num_workers", "CHECK: ) num_workers("),
        a_test("scale", "CHECK: scale"),
        a_test("scale", "CHECK: func {{.*}}scale("),
        a_test("_QPscale", "CHECK: func @{{.*}}scale("),
        a_test("_QPscale", "CHECK-LABEL: scale"),
        a_test("scale", "CHECK: @[[FN]](", flags="-DFN=scale"),
        a_test("scale", "CHECK: func [[FN]](", flags="'-DFN=@scale'"),
        a_test("scale", "CHECK: @other", "CHECK: @scale", OTHER, "// -----", passes=SPLIT),
        a_test("oth", "CHECK: @oth", OTHER, "// -----", "CHECK: @oth(", passes=SPLIT),
    ],
)
def test_a_test_passes_before_and_after(text):
    assert run(text).status is Status.PASSED
    assert run(last_renamed(text)).status is Status.PASSED, last_renamed(text)


def test_a_name_that_a_pass_makes_in_another_section_stays():
    made = "CHECK: acc.routine @acc_routine_0 func(@other)"
    assert made in last_renamed(a_test("acc_routine_0", made, OTHER, "// -----", passes=SPLIT))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (a_test("scale", "CHECK: @[[F:scale]]("), "line 2 has `scale` in a regex"),
        (a_test("num_gangs", "CHECK: num_gangs"), "the IR's word"),
        (a_test("_QPscale", "CHECK: @{{_Q.}}scale("), "a part of the name"),
        (a_test("scale", passes="-symbol-privatize=exclude=a,scale"), "in the option"),
        (a_test("scale", "CHECK-NOT: @fre"), "forbids `@fre`"),
        (a_test("scale", flags="--implicit-check-not=fresh"), "forbids `fresh`"),
        (
            a_test("other", "CHECK: @other", "CHECK: @other", OTHER, "// -----", passes=SPLIT),
            "another section",
        ),
    ],
)
def test_what_cannot_be_followed_is_refused(text, reason):
    with pytest.raises(RenameError, match=reason):
        last_renamed(text)


@needs_corpus
def test_tests_that_passed_still_pass_when_every_symbol_is_renamed():
    count = 0
    for name, (text, _) in passing_tests().items():
        document = Document(text)
        ops = [op for one in document.sections for op in one.root.walk() if op.parsed.symbol]
        places = [op.range(op.parsed.symbol).start for op in ops]
        for place in reversed(
            [at for at in places if document.buffer.lines[at.line][at.column] == "@"]
        ):
            count += 1
            for edit in sorted(rename(document, place, f"renamed{count}x"), reverse=True):
                document.edit(*edit)
        outcome = run(document.buffer.text)
        assert outcome.status is Status.PASSED, (name, outcome.message)
    assert count > 50
