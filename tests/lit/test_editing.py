"""Navigation, rename, hover and completion in a test's comments. `‸` is the cursor."""

import pytest

from acc_lsp.analysis.document import Document
from acc_lsp.ide.highlighting import Style, tokens
from acc_lsp.ide.lit.completion import completions_in_comments
from acc_lsp.ide.lit.highlighting import with_directives
from acc_lsp.ide.lit.hover import hover_in_comments
from acc_lsp.ide.lit.names import named_at, rename
from acc_lsp.ide.lit.navigation import definitions_in_comments
from acc_lsp.ide.rename import RenameError
from acc_lsp.passes.base import Option
from acc_lsp.text.buffer import apply_edits
from acc_lsp.text.positions import Position
from acc_lsp.toolchain.catalogue import BuildPass

RUN = "// RUN: mlir-opt %s | FileCheck %s\n"
TWO = (
    "// RUN: mlir-opt %s | FileCheck %s --check-prefixes=CHECK,A\n"
    "// RUN: mlir-opt %s | FileCheck %s --check-prefixes=CHECK,B -DN=1\n"
)
IR = "func.func @f() {\n  acc.init\n  return\n}\nfunc.func @g() {\n  acc.init\n  return\n}\n"
BUILD = {"my-pass": BuildPass("my-pass", "Does *it*", [Option("fast", "", "Hurries")])}


def opened(text):
    before = text[: text.index("‸")].split("\n")
    return Document(text.replace("‸", "")), Position(len(before) - 1, len(before[-1]))


def checks(*directives):
    return "".join(f"// {directive}\n" for directive in directives)


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (RUN + checks("CHECK: [[X:a]]", "CHECK: [[X:b]]", "CHECK: [[‸X]]"), [2]),
        (RUN + checks("CHECK: [[X:a]]", "CHECK-NOT: [[‸X]]", "CHECK: [[X:b]]"), [3]),
        (RUN + checks("CHECK: [[#X:]]", "CHECK: [[#X:add(‸X, 1)]]"), [1]),
        (RUN + checks("CHECK: [[X:a]]", "CHECK{LITERAL}: [[‸X]]"), []),
        (TWO + checks("A: [[X:a]]", "B: [[X:b]]", "CHECK: [[X‸]]"), [2, 3]),
        (TWO + checks("B: [[‸N]]"), [1]),
        (TWO + checks("‸B-NOT: x"), [1]),
        (RUN + checks("CHECK-LABEL: @‸g(") + IR, [6]),
        (RUN + checks("CHECK-LABEL: @g(", "CHECK: acc.‸init") + IR, [8]),
        (RUN + checks("CHECK-LABEL: @g(", "CHECK: acc.‸wait") + IR, []),
    ],
)
def test_definition(text, lines):
    assert [found.start.line for found in definitions_in_comments(*opened(text))] == lines


def renamed(text, name):
    document, position = opened(text)
    return apply_edits(document.buffer, rename(document, named_at(document, position), name))


def test_renaming_a_capture_keeps_to_its_definitions():
    text = TWO + checks("A: [[‸X:a]]", "B: [[X:b]]", "CHECK: [[X]]", "CHECK: [[X:c]] [[X]]")
    wanted = TWO + checks("A: [[Y:a]]", "B: [[Y:b]]", "CHECK: [[Y]]", "CHECK: [[X:c]] [[X]]")
    assert renamed(text, "Y") == wanted


def test_a_capture_of_the_command_line_and_a_prefix_are_renamed_there_too():
    assert renamed(TWO + checks("B: [[‸N]]"), "M") == TWO.replace("-DN", "-DM") + checks("B: [[M]]")
    assert renamed(TWO + checks("‸B-NOT: x"), "C") == TWO.replace(",B", ",C") + checks("C-NOT: x")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (RUN + checks("CHECK: [[Y:a]] [[‸X:b]]", "CHECK: [[Y]]"), "Y"),
        (RUN + checks("CHECK: [[‸X:b]]"), "1 a"),
        (RUN + checks("‸CHECK: a"), "OTHER"),
        (TWO + checks("‸A: a", "B: b"), "B"),
        (TWO + checks("‸A: a", "NOTE: b"), "NOTE"),
    ],
)
def test_a_rename_that_would_change_the_test_is_refused(text, name):
    with pytest.raises(RenameError):
        renamed(text, name)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (RUN + checks("CHECK-‸DAG: a"), "in any order"),
        (TWO + checks("‸B: a"), "line 2: `mlir-opt %s | FileCheck"),
        (RUN + checks("CHECK: [[X:a+]]", "CHECK: [[‸X]]"), "[[X:a+]]"),
        (RUN + checks("CHECK: %{{.*}} = acc.‸copyin"), "**acc.copyin**"),
        (RUN + checks("CHECK: call @‸g") + IR, "func.func @g()"),
        ("// RUN: mlir-opt -acc-implicit-‸routine", "`device-type`"),
        ("// RUN: mlir-opt --pass-pipeline='a.b(my-‸pass)'", "`Does *it*`"),
        ("// RUN: mlir-opt --pass-pipeline='a.b(my-pass{‸fast=1})'", "Hurries"),
        ("// RUN: FileCheck %s --enable-‸var-scope", "each label"),
    ],
)
def test_hover(text, said):
    assert said in hover_in_comments(*opened(text), BUILD).markdown


@pytest.mark.parametrize(
    ("text", "label", "result"),
    [
        (TWO + "// B‸", "B-NEXT:", "// B-NEXT:"),
        (RUN + "acc.init // CHECK-N‸OT: a", "CHECK-NEXT:", "acc.init // CHECK-NEXT: a"),
        (RUN + "// CHECK: [[X:a]]\n// CHECK: %[[‸", "X", "// CHECK: %[[X]]"),
        (RUN + "// CHECK: [[X:a]]\n// CHECK: %[[‸]]", "X", "// CHECK: %[[X]]"),
        (RUN + "// CHECK: [[X:a]]\n// CHECK: (%‸)", "%[[X]]", "// CHECK: (%[[X]])"),
        (RUN + "// CHECK: [[#X:]]\n// CHECK: [[#1+‸]]", "X", "// CHECK: [[#1+X]]"),
        (RUN + IR + "// CHECK: @‸", "@g", "// CHECK: @g"),
        (RUN + "// CHECK: acc.cop‸", "acc.copyin", "// CHECK: acc.copyin"),
        ("// RUN: mlir-opt --‸", "cse", "// RUN: mlir-opt --cse"),
        ("// RUN: mlir-opt -p 'a.b(my‸", "my-pass", "// RUN: mlir-opt -p 'a.b(my-pass"),
        ("// RUN: mlir-opt \\\n// RUN: -my-pass=‸ %s", "fast", "// RUN: -my-pass=fast %s"),
        (
            "// A-NOT: b\n// RUN: FileCheck -check-prefix=‸",
            "A",
            "// RUN: FileCheck -check-prefix=A",
        ),
    ],
)
def test_completion(text, label, result):
    document, position = opened(text)
    found = completions_in_comments(document, position, BUILD)
    (item,) = [item for item in found.items if item.label == label]
    document.edit(found.range, item.text or item.label)
    assert document.buffer.line(position.line) == result


@pytest.mark.parametrize("text", ["// a sentence.‸", "acc.‸", '"// ‸"', "// CHECK: {{a.‸}}"])
def test_no_completion_in_prose_or_regexes(text):
    found = completions_in_comments(*opened(RUN + text), {})
    assert not (found and found.items)


def test_captures_are_highlighted_in_order_with_the_ir():
    document = Document(RUN + "acc.init // CHECK: [[X:a]] [[X]]\nacc.init\n")
    found = [*filter(None, with_directives(tokens(document, 0, 3), document, 0, 3))]
    assert found == sorted(found)
    assert [one for one in found if one[3] is Style.VARIABLE] == [
        (1, 21, 22, Style.VARIABLE, True),
        (1, 29, 30, Style.VARIABLE, False),
    ]
