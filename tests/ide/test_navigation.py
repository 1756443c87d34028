"""Definition, references, highlight and rename, for values, blocks, symbols and aliases."""

import re
from textwrap import dedent

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.ide.support import FAMILY

pytestmark = pytest.mark.asyncio(loop_scope="module")

# Each marks every mention of one name. A `*` before the mark is on the definition.
NAMES = {
    "value": """
        func.func @f(*«%a»: i32) {
          %b = arith.addi «%a», «%a» : i32
          acc.parallel async(«%a» : i32) {
            unknown.op «%a» {k = "%a"} // %a
            acc.yield
          }
          return
        }
        func.func @g(%a: i32) {
          unknown.op %a
        }
    """,
    "several results": """
        *«%a»:2 = "x.y"() : () -> (i32, i32)
        %ab = arith.addi «%a»#0, «%a»#1 : i32
    """,
    "sibling regions": """
        "x.y"() ({
          *«%a» = arith.constant 1 : i32
          x.use «%a»
        }, {
          %a = arith.constant 1 : i32
          x.use %a
        }) : () -> ()
    """,
    "induction variable": """
        func.func @f(%n: i32) {
          acc.loop control(*«%i» : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
            x.use «%i»
            acc.yield
          } attributes {seq = [#acc.device_type<none>]}
          return
        }
    """,
    "argument in unknown syntax": """
        %n = arith.constant 1 : index
        unknown.loop *«%i» = %n {
          x.use «%i»
        }
    """,
    "beside errors": """
        func.func @f(*«%a»: i32) {
          acc.paralel async(«%a» : i32) {
            %b = arith.addi «%a»,
          x.use «%a»
          return
        }
    """,
    "block": """
        func.func @f(%c: i1) {
          cf.cond_br %c, «^next», «^next»
        *«^next»:
          "cf.br"()[«^next»] : () -> ()
        }
        func.func @g() {
          cf.br ^next
        ^next:
          return
        }
    """,
    "type alias": """
        *«!t» = memref<f32>
        func.func private @f(«!t», tuple<«!t», i32>)
        // -----
        !t = i32
    """,
    "location alias": """
        x.y loc(«#loc1»)
        x.y loc(#loc12)
        *«#loc1» = loc("a.f90":1:1)
        #loc12 = loc(fused[«#loc1»])
    """,
    "function": re.sub(r'@foo\b|"foo"', r"«\g<0>»", FAMILY).replace("func «", "func *«")
    + """\
acc.routine @bound func(@other) bind(«@foo»)
acc.routine @by_name func(@other) bind(«"foo"»)
func.func @other() attributes {acc.declare_action = #acc.declare_action<postAlloc = «@foo»>} {
  func.call «@foo»() : () -> ()
  fir.call «@foo»() : () -> ()
  "func.call"() <{callee = «@foo»}> : () -> ()
  return
}
module @inner {
  func.func private @foo()
}
// -----
func.func private @foo()
""",
    "routine": "acc.routine *"
    + FAMILY.replace("@r_gang", "«@r_gang»").removeprefix("acc.routine "),
    "recipe": """
        acc.private.recipe *«@own» : memref<f32> init {
        ^bb0(%a: memref<f32>):
          acc.yield %a : memref<f32>
        }
        func.func @f(%a: memref<f32>) {
          %p = acc.private varPtr(%a : memref<f32>) recipe(«@own») -> memref<f32>
          return
        }
    """,
    "generic function": """
        "acc.routine"() <{func_name = «@f», sym_name = "r"}> : () -> ()
        "func.func"() <{function_type = () -> (), sym_name = *«"f"», sym_visibility = "private"}> ({
        }) : () -> ()
    """,
    "through modules": """
        acc.routine @r func(@outer::@kernels::«@f») seq
        module @outer {
          gpu.module @kernels {
            gpu.func *«@f»() {
              func.call «@f»() : () -> ()
              gpu.return
            }
          }
          func.func private @f()
        }
    """,
    "out of a gpu.module": """
        acc.routine *«@r» func(@f) seq
        func.func private @f() attributes {acc.routine_info = #acc.routine_info<[«@r»]>}
        gpu.module @kernels {
          func.func private @f() attributes {
            acc.specialized_routine = #acc.specialized_routine<«@r», <seq>, "f">}
        }
    """,
}
LOWERED = """
    acc.routine @r func(@foo_vector) vector
    func.func @foo_vector() attributes {
        acc.specialized_routine = #acc.specialized_routine<@r, <vector>, "foo">} {
      return
    }
"""


async def show_name(session, kind):
    await session.show(NAMES[kind].replace("*«", "«$0"))


@pytest.mark.parametrize("kind", NAMES)
async def test_every_mention_leads_to_the_others(session, kind):
    await show_name(session, kind)
    (definition,) = (one for one in session.marked if one.start == session.cursor)
    for position in (at for one in session.marked for at in (one.start, one.end)):
        (found,) = await session.ask("definition", position=position)
        assert found.range == definition
        assert await session.references(position=position) == session.marked
    lit = await session.ask("documentHighlight")
    assert [one.range for one in lit] == session.marked
    assert [one.range for one in lit if one.kind == types.DocumentHighlightKind.Write] == [
        definition
    ]
    without = types.ReferenceContext(include_declaration=False)
    assert len(await session.ask("references", context=without)) == len(session.marked) - 1


@pytest.mark.parametrize("kind", NAMES)
async def test_rename(session, kind):
    await show_name(session, kind)
    assert (await session.ask("prepareRename")).range.start == session.cursor
    edit = await session.ask("rename", new_name="fresh", position=session.marked[-1].start)
    await session.editor.apply(edit.changes[session.editor.uri])
    expected = re.sub(r'\*?«(.)\w+("?)»', r"\1fresh\2", dedent(NAMES[kind]).lstrip("\n"))
    assert session.editor.text == expected


async def test_a_symbols_new_name_is_quoted_if_it_must_be(session):
    await session.show(FAMILY.replace("func @foo(", "func @f$0oo("))
    edit = await session.ask("rename", new_name='a "b"')
    assert await session.editor.apply(edit.changes[session.editor.uri]) == []
    assert session.editor.text.count(r'"a \22b\22"') == 5


@pytest.mark.parametrize(
    ("fixture", "name", "reason"),
    [
        ("%$0a = x.y\n%b = x.y", "b", "already taken, on line 2"),
        ("%$0a = x.y\nx.z {\n  %b = x.y\n}", "%b", "already taken, on line 3"),
        ("%b = x.y\nx.z {\n  %$0a = x.y\n}", "b", "already taken, on line 1"),
        ("x.z {\n^$0a:\n  x.y\n^b:\n  x.y\n}", "b", "already taken"),
        ("!$0a = i32\n!b = i32", "b", "already taken"),
        ("func.func private @$0a()\nfunc.func private @b()", "@b", "already taken"),
        ("%$0a = x.y", "1a", "must be"),
        ("#$0a = 1", "a.b", "must be"),
        ("func.func private @$0a()", "", "must be"),
        ("x.y %$0a", "b", "not defined"),
        ("x.$0y", "b", "only a value"),
    ],
)
async def test_rename_refuses(session, fixture, name, reason):
    await session.show(fixture)
    with pytest.raises(JsonRpcException, match=reason):
        await session.ask("rename", new_name=name)


async def implementations(session, fixture):
    await session.show(fixture)
    return [session.text_of(one.range) for one in await session.ask("implementation")]


async def test_implementations(session):
    both = ["@foo_gang", "@foo_vector"]
    assert await implementations(session, FAMILY.replace("func @foo(", "func @$0foo(")) == both
    assert await implementations(session, FAMILY.replace("@r_vector", "@$0r_vector", 1)) == both[1:]
    assert await implementations(session, "acc.$0" + FAMILY.removeprefix("acc.")) == both[:1]
    assert await implementations(session, LOWERED.replace("@r ", "@$0r ")) == both[1:]


async def lenses(session, fixture):
    await session.show(fixture)
    return {
        session.text_of(lens.range): (
            lens.command.title,
            [target["range"]["start"]["line"] for target in lens.command.arguments[2]],
        )
        for lens in await session.ask("codeLens")
    }


async def test_lenses_link_both_ways(session):
    assert await lenses(session, FAMILY) == {
        "@r_gang": ("1 specialization: gang", [5]),
        "@r_vector": ("1 specialization: vector", [8]),
        "@foo": ("2 specializations: gang, vector", [5, 8]),
        "@foo_gang": ("gang version of @foo, from @r_gang", [0, 2]),
        "@foo_vector": ("vector version of @foo, from @r_vector", [1, 2]),
    }
    assert await lenses(session, LOWERED) == {
        "@r": ("1 specialization: vector", [1]),
        "@foo_vector": ("vector version of @foo, from @r", [0]),
    }
    unspecialized = FAMILY[: FAMILY.index("func.func @foo_gang")]
    assert await lenses(session, unspecialized) == {"@foo": ("2 routines: gang, vector", [0, 1])}


async def test_locations_lead_to_the_source(session, tmp_path):
    (source := tmp_path / "x y.f90").touch()
    fixture = """
        x.y «loc("x y.f90":12:3)»
        x.y «loc($0#loc2)»
        x.y loc(unknown)
        x.y loc(#loop)
        #loc1 = «loc("/elsewhere/x y.f90":7:1)»
        #loc2 = «loc(fused[#loc1])»
        #loop = loc(#loop)
    """
    await session.show(fixture, (tmp_path / "a.mlir").as_uri())
    links = await session.ask("documentLink")
    assert [link.range for link in links] == session.marked
    lines = ["12,3", "7,1", "7,1", "7,1"]
    assert [link.target for link in links] == [f"{source.as_uri()}#L{line}" for line in lines]
    (found,) = await session.ask("definition", position=session.marked[0].start)
    assert (found.uri, found.range.start) == (source.as_uri(), types.Position(11, 2))
    assert "x y.f90:7:1" in (await session.ask("hover")).contents.value


async def test_a_long_file_has_links_and_its_locations_can_be_followed(session):
    await session.show('x.y loc("/x.f90":$012:3)' + "\n" * 30_000)
    assert len(await session.ask("documentLink")) == 1
    (found,) = await session.ask("definition")
    assert found.uri == "file:///x.f90"
