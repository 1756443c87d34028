import pytest

from acc_lsp.lit.protection import Guard, without_directives
from acc_lsp.lit.script import script_of
from acc_lsp.text.buffer import split_lines

RUN = "// RUN: mlir-opt %s | FileCheck %s\n"


def test_without_directives_keeps_code_and_prose():
    text = RUN + '// prose\r\n  // CHECK: a\r\n"a.b"() {s = "//"} // CHECK-NOT: b\r\n'
    assert without_directives(text) == '// prose\r\n"a.b"() {s = "//"}\r\n'


@pytest.mark.parametrize(
    ("comments", "new", "could_break"),
    [
        (RUN + "// CHECK: acc.wait", "acc.init if(%a)\n", False),
        (RUN + "// CHECK: acc.ini", "acc.init if(%a)\n", True),
        (RUN + "// CHECK-NOT: if(", "acc.init if(%a)\n", True),
        (RUN + "// CHECK: module\n// CHECK-NEXT: }", "acc.init\nacc.shutdown\n", True),
        (RUN.replace("k %s", "k %S/other"), "acc.init if(%a)\n", True),
        ("// RUN: mlir-opt %s | diff %s -", "acc.init if(%a)\n", True),
    ],
)
def test_whether_an_edit_could_break_a_test(comments, new, could_break):
    lines = split_lines(comments)
    assert Guard(lines, script_of(lines)).could_break("acc.init\n", new) == could_break
