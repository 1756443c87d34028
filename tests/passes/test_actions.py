"""Code actions and commands, through a running server."""

# ruff: noqa: E501 - fixtures have an op a line

import jsonschema
import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from acc_lsp.lsp.commands import DOCUMENT_SETTINGS, LIST_PASSES, RUN_PASS, SCHEMAS
from tests.passes.running import COPIES, DECLARE, DEVICE, FALLBACK, HOST, ROUTINE, SERIAL, run
from tests.support.fixtures import errors
from tests.support.lsp import LITERAL_ACTIONS, running_server

TEXT = """\
memref.global @g : memref<i32> = dense<0>
func.func @work() {
  return
}
acc.routine @r func(@kernel) bind("k" [#acc.device_type<nvidia>]) vector
func.func @kernel(%a: memref<i32>, %x: i32) attributes {acc.routine_info = #acc.routine_info<[@r]>} {
  acc.atomic.write %a = %x : memref<i32>, i32
  return
}
func.func @host(%a: memref<i32>) {
  "test.note"() {text = "é😀"} : () -> () acc.serial {
    func.call @work() : () -> ()
    %p = memref.get_global @g : memref<i32>
    %d = acc.copyin varPtr(%a : memref<i32>) -> memref<i32>
    acc.yield
  }
  return
}
func.func @other(%n: i32) {
  %m = arith.addi %n, %n : i32
  return
}
"""
AT_CURSOR = [
    ("@work() :", "Add an implicit acc.routine for @work", ROUTINE),
    ("acc.routine @r", "Specialize @kernel for vector", COPIES),
    ("func.func @kernel", "Specialize @kernel for vector", COPIES),
    ("acc.copyin", "Remove the host's acc ops from this acc.serial", DEVICE),
    ("acc.atomic", "Lower this orphan acc.atomic.write for the host", HOST),
    ("acc.yield", "Turn this acc.serial into an acc.parallel", SERIAL),
    ("memref.get_global", "Hoist the address of @g out of this acc.serial", DECLARE),
]
RESOLVING = types.ClientCapabilities(
    workspace=types.WorkspaceClientCapabilities(
        workspace_edit=types.WorkspaceEditClientCapabilities(document_changes=True)
    ),
    text_document=types.TextDocumentClientCapabilities(
        code_action=types.CodeActionClientCapabilities(
            code_action_literal_support=LITERAL_ACTIONS,
            data_support=True,
            disabled_support=True,
            resolve_support=types.ClientCodeActionResolveOptions(["edit"]),
        )
    ),
)


async def actions(editor, needle, **context):
    at = editor.position(needle)
    context = types.CodeActionContext([], **context)
    params = types.CodeActionParams(editor.document, types.Range(at, at), context)
    return {one.title: one for one in await editor.client.text_document_code_action_async(params)}


async def apply(editor, action):
    if action.edit:
        return await editor.apply(action.edit.changes[editor.uri])
    (change,) = (await editor.client.code_action_resolve_async(action)).edit.document_changes
    assert change.text_document.version == editor.version
    return await editor.apply(change.edits)


async def command(editor, name, *arguments):
    params = types.ExecuteCommandParams(name, list(arguments))
    result = await editor.client.workspace_execute_command_async(params)
    jsonschema.validate({"arguments": list(arguments), "result": result}, SCHEMAS[name])
    return result


@pytest.mark.parametrize("capabilities", [RESOLVING, None], ids=["lazy", "at-once"])
async def test_each_action_gives_what_the_pass_gives(capabilities):
    async with running_server(capabilities) as editor:
        for needle, title, flag in AT_CURSOR:
            await editor.open(TEXT)
            action = (await actions(editor, needle))[title]
            assert (action.edit is None) == (capabilities is RESOLVING)
            await apply(editor, action)
            assert editor.text == run(TEXT, flag)

            await editor.open(TEXT)
            whole, *_ = (await actions(editor, "%m", only=[f"source.{flag}"])).values()
            await apply(editor, whole)
            assert editor.text == run(TEXT, flag)
            assert whole.title not in await actions(editor, "%m")

        await editor.open(TEXT)
        listed = await actions(editor, "func.func @host")
        await apply(editor, listed["Run everything on the host (acc-specialize-for-host)"])
        assert editor.text == run(TEXT, FALLBACK)


async def test_the_light_bulb_has_only_what_is_under_the_cursor():
    automatic = types.CodeActionTriggerKind.Automatic
    async with running_server(RESOLVING) as editor:
        await editor.open(TEXT)
        assert not await actions(editor, "%m", trigger_kind=automatic)
        listed = await actions(editor, "    func.call", trigger_kind=automatic)
        assert [(one.kind, one.title) for one in listed.values()] == [
            ("quickfix", "Add an implicit acc.routine for @work"),
            ("quickfix", "Ignore `needs-routine` here"),
            ("refactor.rewrite.acc-legalize-serial", "Turn this acc.serial into an acc.parallel"),
        ]


async def test_a_source_action_keeps_to_its_section_but_respelling_takes_the_file():
    loop = "acc.loop {\n  acc.yield\n} attributes {seq = [#acc.device_type<none>]}\n"
    text = f"{TEXT}// -----\n{TEXT}// -----\n{loop}"
    async with running_server(RESOLVING) as editor:
        await editor.open(text)
        (action,) = (await actions(editor, "%m", only=[f"source.{SERIAL}"])).values()
        await apply(editor, action)
        assert editor.text == text.replace(TEXT, run(TEXT, SERIAL), 1)
        for ending in ("} seq\n", loop):
            (action,) = (await actions(editor, "%m", only=["source.acc-respell"])).values()
            await apply(editor, action)
            assert editor.text.endswith(ending)


async def test_an_error_disables_only_what_it_makes_unsafe():
    async with running_server(RESOLVING) as editor:
        await editor.open(TEXT.replace("%n, %n", "%n, %typo"))
        listed = await actions(editor, "@work() :")
        for action in listed.values():
            assert bool(action.disabled) == action.kind.startswith("source"), action.title
        reason = listed[f"Turn every acc.serial into an acc.parallel ({SERIAL})"].disabled.reason
        assert reason.startswith("fix the error on line 20 first: use of undeclared SSA value")

        await editor.open(TEXT.replace("  return", "  return %typo : i32", 1))
        assert (await actions(editor, "@work() :"))[AT_CURSOR[0][1]].disabled


async def test_an_action_for_an_older_text_is_refused():
    async with running_server(RESOLVING) as editor:
        await editor.open(TEXT)
        action = (await actions(editor, "acc.yield"))[AT_CURSOR[5][1]]
        await editor.replace("%m", "%sum")
        with pytest.raises(JsonRpcException, match="has changed"):
            await editor.client.code_action_resolve_async(action)


async def test_quick_fixes_and_fix_all():
    broken = "func.func @f() {\n  acc.parallel {\n    acc.yeild\n  }\n  return\n}\n"
    async with running_server(RESOLVING) as editor:
        for kind in ("quickfix", "source.fixAll"):
            await editor.open(broken)
            action, *_ = (await actions(editor, "acc.yeild", only=[kind])).values()
            await apply(editor, action)
            assert editor.text == broken.replace("yeild", "yield")
        assert not errors(editor.text)
        assert not await actions(editor, "acc.yield", only=["source.fixAll"])


async def test_commands_follow_their_schemas_and_the_settings():
    async with running_server(initialization_options={"deviceType": "nvidia"}) as editor:
        await editor.open(TEXT)
        uri = {"uri": editor.uri}
        assert COPIES in [one["name"] for one in await command(editor, LIST_PASSES)]
        settings = await command(editor, DOCUMENT_SETTINGS, uri)
        assert settings == {"llvm": "auto", "release": "22", "deviceType": "nvidia"}
        assert AT_CURSOR[1][1] not in await actions(editor, "acc.routine @r")
        result = await command(editor, RUN_PASS, uri | {"pass": COPIES})
        assert result == {"version": 1, "edits": [], "text": TEXT}
        request = uri | {"pass": HOST, "options": {"enable-host-fallback": True}}
        assert (await command(editor, RUN_PASS, request))["text"] == run(TEXT, FALLBACK)
        for wrong, why in [
            ({"pass": "cse"}, "does not have the pass cse"),
            ({"pass": SERIAL, "options": {"x": 1}}, "has no option"),
            ({"pass": SERIAL, "uri": "file:///closed"}, "not open"),
        ]:
            with pytest.raises(JsonRpcException, match=why):
                await command(editor, RUN_PASS, uri | wrong)
