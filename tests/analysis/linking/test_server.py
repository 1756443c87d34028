"""Whole programs in the editor."""

from contextlib import asynccontextmanager

import pytest
from lsprotocol import types

from tests.analysis.linking.support import FILES, LIBRARY, SETTING, with_routine
from tests.cli.support import write
from tests.support.lsp import codes, running_server
from tests.toolchain.support import save, shown, until

NO_ROUTINE = "definition-without-routine"
TAKES_ACTIONS = types.ClientCapabilities(
    text_document=types.TextDocumentClientCapabilities(
        code_action=types.CodeActionClientCapabilities(
            code_action_literal_support=types.ClientCodeActionLiteralOptions(
                types.ClientCodeActionKindOptions(["quickfix"])
            )
        )
    )
)


@asynccontextmanager
async def editing(folder, name="main.mlir", setting=SETTING):
    write(folder, FILES | {"acc-lsp.toml": setting})
    async with running_server(TAKES_ACTIONS, root_uri=folder.as_uri()) as editor:
        await editor.open(FILES[name], (folder / name).as_uri(), wait=False)
        yield editor


def places(locations):
    return [(one.uri.rpartition("/")[2], one.range.start.line + 1) for one in locations or ()]


@pytest.mark.parametrize(
    ("needle", "setting", "expected"),
    [
        ("@work(%x)", SETTING, ("work.mlir", 5)),
        ("@table : memref<4xf32>\n  func", SETTING, ("work.mlir", 1)),
        ("@helper() :", SETTING, ("main.mlir", 3)),
        ("@work(%x)", "", ("main.mlir", 2)),
    ],
)
async def test_definition_leads_into_a_file_that_is_not_open(tmp_path, needle, setting, expected):
    async with editing(tmp_path, setting=setting) as editor:
        params = types.DefinitionParams(editor.document, editor.position(needle, 1))
        assert places(await editor.client.text_document_definition_async(params)) == [expected]


async def test_references_and_symbols_cross_files(tmp_path):
    async with editing(tmp_path, "lib/work.mlir") as editor:

        async def references(needle, *, declarations):
            context, at = types.ReferenceContext(declarations), editor.position(needle, 1)
            params = types.ReferenceParams(context, editor.document, at)
            return places(await editor.client.text_document_references_async(params))

        assert await references("@work", declarations=False) == [("main.mlir", 10)]
        assert len(await references("@work", declarations=True)) == 3
        assert await references("@helper", declarations=False) == [("work.mlir", 6)]
        found = await editor.client.workspace_symbol_async(types.WorkspaceSymbolParams("main"))
        assert places(one.location for one in found) == [("main.mlir", 6)]


async def test_the_call_hierarchy_crosses_files(tmp_path):
    async with editing(tmp_path, "lib/work.mlir") as editor:
        client = editor.client
        params = types.CallHierarchyPrepareParams(editor.document, editor.position("@work", 1))
        (work,) = await client.text_document_prepare_call_hierarchy_async(params)
        asked = types.CallHierarchyIncomingCallsParams(work)
        (call,) = await client.call_hierarchy_incoming_calls_async(asked)
        assert (places([call.from_]), call.from_ranges[0].start.line) == ([("main.mlir", 6)], 9)
        assert "on the device" in call.from_.detail
        asked = types.CallHierarchyOutgoingCallsParams(call.from_)
        callees = [one.to for one in await client.call_hierarchy_outgoing_calls_async(asked)]
        assert places(callees) == [("main.mlir", 3), ("work.mlir", 5)]


async def test_the_warning_follows_the_other_file_on_the_disk_and_in_the_editor(tmp_path):
    async with editing(tmp_path) as editor:
        main = editor.uri

        def in_main():
            return codes(editor.client.diagnostics.get(main, ()))

        await until(lambda: in_main() == [NO_ROUTINE])
        write(tmp_path, {"lib/work.mlir": with_routine(LIBRARY, "seq")})
        await until(lambda: in_main() == ["needs-routine"])
        await editor.open(with_routine(LIBRARY, "gang"), (tmp_path / "lib/work.mlir").as_uri())
        await until(lambda: "definition-with-other-level" in in_main())
        await editor.replace("gang", "seq", wait=False)
        save(editor)
        await until(lambda: in_main() == ["needs-routine"])


async def test_a_quick_fix_marks_the_definition(tmp_path):
    async with editing(tmp_path) as editor:
        await until(lambda: codes(shown(editor)) == [NO_ROUTINE])
        extent, context = shown(editor)[0].range, types.CodeActionContext([], only=["quickfix"])
        params = types.CodeActionParams(editor.document, extent, context)
        actions = await editor.client.text_document_code_action_async(params)
        (action,) = [one for one in actions if one.title.endswith("for @work in work.mlir")]
        (edits,) = action.edit.changes.values()
        await editor.open(LIBRARY, (tmp_path / "lib/work.mlir").as_uri(), wait=False)
        await editor.apply(edits, wait=False)
        assert all(f"func(@{name}) implicit" in editor.text for name in ("work", "helper"))


async def test_a_data_effect_follows_the_other_file(tmp_path):
    array = "memref<8xf32>"
    enters = (
        f"  %d = acc.copyin varPtr(%a : {array}) -> {array} {{structured = false}}\n"
        f"  acc.enter_data dataOperands(%d : {array})\n"
    )
    library = f"func.func @enter(%a: {array}) {{\n{enters}  return\n}}\n"
    main = f"""\
func.func private @enter({array})
func.func @main() {{
  %a = memref.alloc() : {array}
  func.call @enter(%a) : ({array}) -> ()
  memref.dealloc %a : {array}
  return
}}
"""
    write(tmp_path, {"main.mlir": main, "lib/enter.mlir": library, "acc-lsp.toml": SETTING})
    async with running_server(root_uri=tmp_path.as_uri()) as editor:
        await editor.open(main, (tmp_path / "main.mlir").as_uri(), wait=False)
        await until(lambda: "freed-while-mapped" in codes(shown(editor)))
        write(tmp_path, {"lib/enter.mlir": library.replace(enters, "")})
        await until(lambda: not shown(editor))
