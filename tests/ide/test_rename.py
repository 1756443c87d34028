"""Rename follows every mention, and refuses where a name would change its meaning."""

import pytest

from acc_lsp.analysis.document import Document
from acc_lsp.ide.rename import RenameError, rename
from acc_lsp.text.buffer import Buffer, apply_edits


def renamed(fixture, name):
    before, _, after = fixture.partition("$0")
    document = Document(before + after)
    return apply_edits(document.buffer, rename(document, Buffer(before).whole.end, name))


@pytest.mark.parametrize(
    "fixture",
    [
        """#ri = #acc.routine_info<[@old]>
        module {
          acc.routine @$0old func(@f) seq
          func.func private @f() attributes {acc.routine_info = #ri}
        }""",
        """#inner = [@$0old]
        #outer = {all = #inner}
        module { module @m {
          func.func private @old() attributes {test.uses = #outer}
        } }""",
        """#unused = @old
        module { func.func private @$0old() }""",
        "module attributes {test.entry = @old} { func.func private @$0old() }",
        """module attributes {test.entry = #test.wrap<[@m::@old]>} {
          module @m { func.func private @$0old() }
        }""",
        """#copy = #acc.specialized_routine<@r, <seq>, "old">
        module {
          acc.routine @r func(@old) seq
          func.func private @$0old()
          func.func private @g() attributes {acc.specialized_routine = #copy}
        }""",
        """#name = "old"
        acc.routine @r func(@f) bind(#name) seq
        func.func private @f()
        func.func private @$0old()""",
        """func.func private @$0old()
        // ------------ a banner ------------
        func.func @g() { call @old() : () -> () return }""",
    ],
)
def test_every_mention_follows(fixture):
    assert renamed(fixture, "new") == fixture.replace("$0", "").replace("old", "new")


def test_a_namesake_in_another_module_stays():
    other = "module @b attributes {test.entry = @f} { func.func private @f() }"
    assert renamed(f"module @a {{ func.func private @$0f() }}\n{other}", "g").endswith(other)


@pytest.mark.parametrize(
    ("fixture", "reason"),
    [
        ('acc.routine @r func(@f) bind("x") seq\nfunc.func private @$0g()', "line 1 already names"),
        ("func.func private @$0g()\nacc.routine @r func(@x) seq", "line 2 already names @x"),
        ("#a = @x\nmodule { func.func private @$0g() attributes {t.a = #a} }", "line 1 already"),
        ("%$0a = arith.constant 0 : i1\nacc.init if(%x)", "line 2 already names %x"),
        ("func.func @f() {\n  cf.br ^x\n^$0a:\n  return\n}", "line 2 already names"),
        ("#$0a = 1\nacc.init attributes {t.a = #x}", "line 2 already names #x"),
        (
            """#a = @f
            module @one attributes {t.a = #a} { func.func private @$0f() }
            module @two attributes {t.a = #a} { func.func private @f() }""",
            "line 1 also means the symbol on line 3",
        ),
        (
            """acc.routine @$0r func(@f) seq
            gpu.module @m {
              func.func private @f() attributes {acc.routine_info = #acc.routine_info<[@r]>}
              func.func private @x()
            }""",
            "line 3 would then mean the symbol on line 4",
        ),
    ],
)
def test_no_name_changes_its_meaning(fixture, reason):
    with pytest.raises(RenameError, match=reason):
        renamed(fixture, "x")


def test_a_name_does_not_run_into_the_minus_after_a_number():
    text = """func.func @f(%m: memref<4xf32>) {
      affine.for %$00 = 1 to 4 { %v = affine.load %m[%0-1] : memref<4xf32> }
      return
    }"""
    assert "%m[%j -1]" in renamed(text, "j")
    assert "%m[%7-1]" in renamed(text, "7")
