"""Outline, workspace symbols, folding, selection, tokens, hints and call hierarchy."""

import pytest
from lsprotocol import types

from tests.ide.support import FAMILY, running_session

pytestmark = pytest.mark.asyncio(loop_scope="module")

CONTROL = "control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32)"
PROGRAM = f"""\
// One comment
// and another
module @m {{
  memref.global @table : memref<f32>
  acc.private.recipe @own : memref<f32> init {{
  ^bb0(%a: memref<f32>):
    acc.yield %a : memref<f32>
  }}
  acc.routine @r func(@f) worker
  func.func @f(%n: i32, %c: i1) {{
    scf.if %c {{
      acc.parallel {{
        acc.loop gang {CONTROL} {{
          acc.yield
        }} attributes {{independent = [#acc.device_type<none>]}}
        acc.yield
      }}
    }}
    cf.br ^end
  ^end:
    broken.op (
    return
  }}
}}
// -----
#one = 1
#two = 2
func.func private @"odd name"()
"""


def tree(symbols):
    return [(one.name, one.kind.name, one.detail, *tree(one.children)) for one in symbols]


async def test_outline(session):
    await session.show(PROGRAM)
    loop = ("acc.loop", "Operator", "gang independent")
    assert tree(await session.ask("documentSymbol")) == [
        (
            *("@m", "Module", "builtin.module"),
            ("@table", "Variable", "memref.global"),
            ("@own", "Constructor", "acc.private.recipe"),
            ("@r", "Interface", "worker routine of @f"),
            ("@f", "Function", "func.func", ("acc.parallel", "Struct", "", loop)),
        ),
        ('@"odd name"', "Function", "func.func"),
    ]
    await session.show(FAMILY)
    assert (await session.ask("documentSymbol"))[-1].detail == "vector version of @foo"
    await session.show("")
    assert not await session.ask("documentSymbol")


async def test_a_flat_outline_and_the_search_in_all_documents():
    async with running_session(client=types.ClientCapabilities()) as session:
        await session.show(FAMILY, "file:///project/b.mlir")
        await session.show(PROGRAM)
        flat = [(one.name, one.container_name) for one in await session.ask("documentSymbol")]
        assert flat[3:6] == [("@r", "@m"), ("@f", "@m"), ("acc.parallel", "@f")]

        async def search(query):
            params = types.WorkspaceSymbolParams(query)
            found = await session.client.workspace_symbol_async(params)
            return sorted((one.name, one.location.uri[-6]) for one in found)

        assert await search("@FoVec") == [("@foo_vector", "b")]
        assert await search("on") == [('@"odd name"', "a"), ("@foo_gang", "b"), ("@own", "a")]
        assert await search("]^\\") == []
        assert len(await search("")) == 11


async def test_folding(session):
    await session.show(PROGRAM)
    folds = await session.ask("foldingRange")
    regions = [(2, 22), (4, 6), (9, 21), (10, 16), (11, 15), (12, 13)]
    comment, block, section, aliases = (0, 1), (19, 21), (24, 27), (25, 26)
    found = sorted((fold.start_line, fold.end_line) for fold in folds)
    assert found == [comment, *regions, block, section, aliases]
    assert [fold.start_line for fold in folds if fold.kind == "comment"] == [0]


async def test_selection_grows_by_syntax(session):
    parallel = "acc.parallel async(%n : i32 [#acc.device_type<nvidia>]) {\n    acc.yield\n  }"
    text = f"func.func @f(%n: i32) {{\n  {parallel}\n  return\n}}"
    await session.show(text.replace("nvidia", "nvi$0dia"))
    (found,) = await session.ask("selectionRange", positions=[session.cursor])
    chain = []
    while found:
        chain.append(session.text_of(found.range))
        found = found.parent
    assert chain == [
        "nvidia",
        "#acc.device_type<nvidia>",
        "[#acc.device_type<nvidia>]",
        "%n : i32 [#acc.device_type<nvidia>]",
        "async(%n : i32 [#acc.device_type<nvidia>])",
        parallel,
        f"{parallel}\n  return",
        text,
    ]


async def words(session, extent=None):
    found = await session.tokens(extent)
    return [f"{session.text_of(at)} {kind}{'!' * defines}" for at, kind, defines in found]


async def test_tokens(session):
    await session.show("""
        func.func @f(%n: i32) {
          acc.loop gang({num=%n : i32}) {
          ^body:
            %long_name = x.y @f {k = "text", m = #alias} 12
          «} attributes {seq = [#acc.device_type<none>]}»
        }
    """)
    below = ["seq property", "#acc.device_type enum", "none enumMember"]
    assert await words(session) == [
        *("func.func function", "@f function!", "%n parameter!", "i32 type"),
        *("acc.loop keyword", "gang keyword", "num keyword", "%n variable", "i32 type"),
        *("^body label!", "%long_name variable!", "x.y function", "@f function", "k property"),
        *('"text" string', "m property", "#alias macro", "12 number"),
        *below,
    ]
    assert await words(session, session.marked[0]) == below


async def test_a_long_file_has_all_its_tokens(session):
    await session.show("%a = x.y\n" + "\n" * 20_000 + "acc.wait")
    assert await words(session) == ["%a variable!", "x.y function", "acc.wait keyword"]


HINTED = f"""
    func.func @f(%a: memref<8xf32>, %p: !llvm.ptr, %n: i32) {{
      %0 = acc.copyin varPtr(%a : memref<8xf32>)«» -> memref<8xf32>
      %1 = acc.copyin varPtr(%p : !llvm.ptr) varType(f32) -> !llvm.ptr
      acc.loop«» gang {CONTROL} {{
        acc.yield
      }} attributes {{independent = [#acc.device_type<none>], collapse = [2],
                    collapseDeviceType = [#acc.device_type<none>]}}
      acc.loop«» vector([#acc.device_type<nvidia>]) {CONTROL} {{
        acc.yield
      }} attributes {{auto_ = [#acc.device_type<none>], independent = [#acc.device_type<nvidia>]}}
      return
    }}
"""


async def test_inlay_hints(session):
    await session.show(HINTED)
    hints = await session.ask("inlayHint", range=session.whole)
    assert [hint.position for hint in hints] == [mark.start for mark in session.marked]
    assert [hint.label for hint in hints] == ["varType(f32)", "independent collapse(2)", "auto"]
    inside = types.Range(types.Position(4, 0), types.Position(6, 0))
    assert not await session.ask("inlayHint", range=inside)


async def test_hints_follow_the_device_type():
    async with running_session(initialization_options={"deviceType": "nvidia"}) as session:
        await session.show(HINTED)
        hints = await session.ask("inlayHint", range=session.whole)
        assert hints[-1].label == "vector independent"


CALLS = """
    func.func private @leaf()
    acc.routine @r func(@marked) seq
    func.func @marked() attributes {acc.routine_info = #acc.routine_info<[@r]>} {
      func.call «@leaf»() : () -> ()
      return
    }
    func.func @unmarked() {
      fir.call «@leaf»() : () -> ()
      return
    }
    func.func @main() {
      func.call «@leaf»() : () -> ()
      func.call «@leaf»() : () -> ()
      acc.serial {
        func.call «@leaf»() : () -> ()
        func.call @unmarked() : () -> ()
        func.call @missing() : () -> ()
        acc.yield
      }
      return
    }
"""


async def test_call_hierarchy_marks_device_calls(session):
    await session.show(CALLS.replace("@leaf", "@$0leaf", 1))
    incoming = await session.calls("incoming")
    assert [(call.from_.name, call.from_.detail) for call in incoming] == [
        ("@marked", "also on the device, in a routine"),
        ("@unmarked", "also on the device, which calls the caller"),
        ("@main", ""),
        ("@main", "on the device, in acc.serial"),
    ]
    assert [place for call in incoming for place in call.from_ranges] == session.marked
    # The editor keeps the item while lines move.
    await session.editor.replace("func.func private", "\n\n\nfunc.func private")
    outgoing = await session.calls_of(incoming[-1].from_, "outgoing")
    assert [(call.to.name, call.to.detail, len(call.from_ranges)) for call in outgoing] == [
        ("@leaf", "", 2),
        ("@leaf", "on the device, in acc.serial", 1),
        ("@unmarked", "on the device, in acc.serial", 1),
    ]


async def test_a_routine_stands_for_its_function(session):
    await session.show(CALLS.replace("@r ", "@$0r "))
    assert [item.name for item in await session.ask("prepareCallHierarchy")] == ["@marked"]
