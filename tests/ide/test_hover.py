"""Hover, and the texts behind it."""

import re

import pytest

from acc_lsp.dialect.registry import all_dialects
from acc_lsp.dialect.tables.acc.attributes import ATTRIBUTES
from acc_lsp.dialect.tables.acc.ops import ACC_OPS
from acc_lsp.ide.descriptions import case_text, inherent_text
from acc_lsp.syntax.tokens import is_word
from tests.ide.support import FAMILY

pytestmark = pytest.mark.asyncio(loop_scope="module")

PROGRAM = """
func.func @f(%a: memref<8xf32>, %n: i32) {
  %two = arith.constant 2 : i32
  %d = acc.copyin varPtr(%a : memref<8xf32>) -> memref<8xf32> {dataClause = #acc<data_clause acc_copy>, name = "a|`b"}
  acc.parallel dataOperands(%d : memref<8xf32>) num_gangs({%n : i32}, {%two : i32} [#acc.device_type<nvidia>]) {
    acc.loop gang({dim=%two : i32}) vector([#acc.device_type<nvidia>]) control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
      %u = unknown.op %i : i32
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  acc.copyout accPtr(%d : memref<8xf32>) to varPtr(%a : memref<8xf32>) {dataClause = #acc<data_clause acc_copy>}
  acc.update asinc
  return
}
"""  # noqa: E501


async def hover(session, text, word):
    await session.show(text.replace(word, word[0] + "$0" + word[1:], 1))
    found = await session.ask("hover")
    assert word.startswith(session.text_of(found.range))
    return re.sub(" +", " ", found.contents.value)


@pytest.mark.parametrize(
    ("word", "parts"),
    [
        (
            "acc.copyin",
            ["Clause: `copy`", "`` a|`b ``", "`varType`: `f32`", "`acc.copyout` on line 11"],
        ),
        ("acc.copyout", ["Clause: `copy`", "Entry: `acc.copyin` on line 3"]),
        (
            "acc.parallel",
            ["| `nvidia` | otherwise |", "| `num_gangs` | `%two = 2` | `%n` |", "[async"],
        ),
        ("acc.loop", ["| `gang` | | `dim: %two = 2` |", "| `vector` | ✓ | |", "| ✓ | ✓ |"]),
        ("acc.parallel", ["| `copy` | `` a\\|`b `` | `` a\\|`b `` |"]),
        ("acc.update", ["`update` directive"]),
        ("num_gangs", ["num_gangs({%a : T, ...}", "gangs"]),
        ("dim=", ["`dim`", "dimension"]),
        ("independent", ["independent = [#acc.device_type<case>, ...]", "iterations"]),
        ("#acc.device_type", ["kind of device", "`radeon`"]),
        ("nvidia", ["`nvidia` in `#acc.device_type`", "NVIDIA"]),
        ("acc_copy>", ["`copy`"]),
        ("%d : memref", ["%d : memref<8xf32>", "Result of `acc.copyin`, on line 3", "`copy`"]),
        ("%n : i32", ["%n : i32", "Argument of `func.func`, on line 1"]),
        ("%i : i32\n", ["%i : i32", "Argument of `acc.loop`, on line 5"]),
        ("%u =", ["Result of `unknown.op`"]),
    ],
)
async def test_what_hover_says(session, word, parts):
    text = await hover(session, PROGRAM, word)
    assert [part for part in parts if part not in text] == [], text


@pytest.mark.parametrize("word", ["@r_gang", "acc.routine", "@foo)", "@foo_vector", '"foo"'])
async def test_each_member_shows_the_whole_family(session, word):
    family = FAMILY.replace(") gang", ") gang([#acc.device_type<nvidia>])")
    text = await hover(session, family, word)
    assert "Original: `@foo` on line 3" in text
    assert "| `@r_gang` on line 1 | `nvidia` | gang |" in text
    assert "`@r_vector` on line 2 | any device | vector | `@foo_vector` on line 9 (vector)" in text


async def test_locations_are_left_out_of_a_definition_and_named_below_it(session):
    text = """#here = loc("build/../a.f90":3:1)
func.func @f(%a: i32 loc("a.f90":9:9), %b: i32 {k = loc("x":1:1)} loc(fused[#here])) {
  acc.serial {
    acc.yield
  } loc("a.f90":4:9)
  return
} loc(#here)
"""
    head = 'func.func @f(%a: i32, %b: i32 {k = loc("x":1:1)}) {…}'
    assert await hover(session, text, "@f") == f"```mlir\n{head}\n```\n\nSource: `a.f90:3:1`"
    assert "Source: `a.f90:4:9`" in await hover(session, text, "acc.serial")
    assert '#here = loc("build/../a.f90":3:1)' in await hover(session, text, "#here]")


async def test_a_family_whose_original_is_gone(session):
    lines = FAMILY.replace("func(@foo)", "func(@foo_vector)").splitlines(keepends=True)
    text = await hover(session, "".join(lines[1:2] + lines[8:]), "@r_vector")
    assert "Original: `@foo`, which is not here" in text


@pytest.mark.parametrize("fixture", ["// acc.l$0oop", "x.y %$0undefined", "$0", "x.y  $0  {k}"])
async def test_nothing_to_say(session, fixture):
    await session.show(fixture)
    assert await session.ask("hover") is None


async def test_every_table_describes_its_ops_types_and_attributes():
    texts = {}
    for table in all_dialects():
        texts |= {name: specs[0].about for name, specs in table.ops.items() if specs[0].is_read}
        texts |= {(table.name, name): spec.about for name, spec in table.types.items()}
        texts |= {(table.name, name, "#"): spec.about for name, spec in table.attributes.items()}
    assert len(texts) > 500
    assert [key for key, text in texts.items() if not text] == []


async def test_each_word_of_acc_is_described():
    texts = {}
    for name, attribute in ATTRIBUTES.items():
        texts |= {(name, case): case_text(f"acc.{name}", case) for case in attribute.cases}
    for spec in (spec for specs in ACC_OPS.values() for spec in specs):
        words = [word for one in spec.clauses for word in (one.keyword, one.other_keyword)]
        texts |= {(spec.name, word): spec.meaning(word) for word in filter(is_word, words)}
        texts |= {(spec.name, key, "="): inherent_text(spec, key) for key in spec.attributes}
    assert [key for key, text in texts.items() if not text] == []


@pytest.mark.parametrize(
    ("word", "parts"),
    [
        ("fir.load", ["**fir.load**: ", "fir.load : (!fir.ref<i32>) -> i32", "fir.load %memref"]),
        ("!fir.ref", ["!fir.ref\n```\n\n"]),
        ("slt", ["`slt` in `predicate`"]),
    ],
)
async def test_the_ops_around_acc(session, word, parts):
    text = "%v = fir.load %p : !fir.ref<i32>\n%less = arith.cmpi slt, %v, %v : i32"
    found = await hover(session, text, word)
    assert [part for part in parts if part not in found] == []
