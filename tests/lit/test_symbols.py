"""Renaming a symbol keeps its test passing."""

import pytest

from acc_lsp.analysis.document import Document
from acc_lsp.ide.rename import rename
from acc_lsp.text.buffer import apply_edits
from acc_lsp.text.positions import Position
from acc_lsp.toolchain.lit.running import Status
from tests.lit.support import RUN, line_of, needs_corpus, passing_tests, run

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
        ("CHECK: @old_f_2 @old_far %[[old_f:.*]] %old_f {{old_f}}", None),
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
