"""Settings, lit comments and suppressions, through the real server."""

import asyncio

from lsprotocol import types

from tests.cli.support import ERROR, MENDED, TYPO, UNDECLARED, write
from tests.support.corpus import SEQ_GANG
from tests.support.lsp import codes, running_server

IGNORE = 'ignore = ["undefined-value"]'


def file_changed(editor, path):
    event = types.FileEvent(path.as_uri(), types.FileChangeType.Changed)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))


def editor_changed(editor, settings):
    editor.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(settings))


async def test_a_settings_file_is_watched_and_reloaded(tmp_path):
    watching = types.DidChangeWatchedFilesClientCapabilities(dynamic_registration=True)
    workspace = types.WorkspaceClientCapabilities(did_change_watched_files=watching)
    async with running_server(types.ClientCapabilities(workspace=workspace)) as editor:
        registered = []
        editor.client.feature(types.CLIENT_REGISTER_CAPABILITY)(
            lambda params: registered.extend(params.registrations)
        )
        settings, uri = tmp_path / "acc-lsp.toml", (tmp_path / "é b" / "a.mlir").as_uri()
        settings.write_text(IGNORE)
        assert await editor.open(ERROR, uri) == []
        assert {"globPattern": "**/acc-lsp.toml"} in registered[0].register_options["watchers"]
        settings.unlink()
        file_changed(editor, settings)
        assert codes(await editor.pushed()) == ["undefined-value"]
        write(tmp_path, {"pyproject.toml": '[tool.acc-lsp]\nexclude = ["é b"]'})
        editor.client.text_document_did_save(types.DidSaveTextDocumentParams(editor.document))
        assert await editor.pushed() == []


async def test_a_mistake_is_shown_once_and_the_other_settings_hold(tmp_path):
    write(tmp_path, {"acc-lsp.toml": f"{IGNORE}\nlvm = 22"})
    async with running_server(initialization_options={"selct": [], "path": "x"}) as editor:
        assert await editor.open(ERROR, (tmp_path / "a.mlir").as_uri()) == []
        assert await editor.open(ERROR, (tmp_path / "b.mlir").as_uri()) == []
        in_file, in_editor = [shown.message for shown in editor.client.messages]
        assert in_file.endswith("acc-lsp.toml: unknown key `lvm`; did you mean `llvm`?")
        assert in_editor.endswith("editor's settings: unknown key `selct`; did you mean `select`?")


async def test_the_editors_settings_win_until_they_are_unset(tmp_path):
    write(tmp_path, {"acc-lsp.toml": 'llvm = "main"'})
    async with running_server(initialization_options={"llvm": "22"}) as editor:
        uri = (tmp_path / "a.mlir").as_uri()
        assert codes(await editor.open(SEQ_GANG, uri)) == ["seq-with-parallelism"]
        editor_changed(editor, {"acc-lsp": {"llvm": None}})
        assert "wrong-spelling" in codes(await editor.pushed())


async def test_settings_are_asked_for_by_workspace_folder(tmp_path):
    folders = [types.WorkspaceFolder((tmp_path / name).as_uri(), name) for name in "ab"]
    workspace = types.WorkspaceClientCapabilities(configuration=True)
    capabilities = types.ClientCapabilities(workspace=workspace)
    async with running_server(capabilities, workspace_folders=folders) as editor:
        assert await editor.open(ERROR, folders[0].uri + "/a.mlir")
        quiet = {"exclude": ["/a.mlir"]}
        editor.client.set_configuration(quiet, section="acc-lsp", scope_uri=folders[0].uri)
        editor_changed(editor, None)
        assert await editor.pushed() == []
        assert await editor.open(ERROR, folders[1].uri + "/a.mlir")


async def edits_of(editor, diagnostic, title="", only=None):
    context = types.CodeActionContext([diagnostic], only)
    params = types.CodeActionParams(editor.document, diagnostic.range, context)
    actions = await editor.client.text_document_code_action_async(params)
    return next(action for action in actions if title in action.title).edit.changes[editor.uri]


async def test_an_expectation_is_inserted_goes_stale_and_is_removed():
    async with running_server() as editor:
        (error,) = await editor.open(ERROR)
        assert await editor.apply(await edits_of(editor, error, "expected-error")) == []
        assert editor.text == f"// expected-error@+1 {{{{{UNDECLARED}}}}}\n{ERROR}"
        (stale,) = await editor.replace(" if(%ready)", "")
        assert (stale.code, stale.severity) == ("stale-expectation", 2)
        assert await editor.replace("//", "// RUN: mlir-opt -cse -verify-diagnostics %s\n//") == []
        (stale,) = await editor.replace(" -cse", "")
        assert await editor.apply(await edits_of(editor, stale, "Remove")) == []
        assert editor.text == "// RUN: mlir-opt -verify-diagnostics %s\nacc.init\n"


async def test_suppression_and_fix_all():
    async with running_server() as editor:
        await editor.open(ERROR + TYPO)
        (typo,) = await editor.replace("%ready)", "%ready) // acc-lsp: ignore[undefined-value]")
        assert await editor.apply(await edits_of(editor, typo, only=["source.fixAll"])) == []
        assert editor.text.endswith(MENDED)


async def test_a_client_without_literal_actions_gets_commands():
    workspace = types.WorkspaceClientCapabilities(apply_edit=True)
    async with running_server(types.ClientCapabilities(workspace=workspace)) as editor:
        applied = asyncio.get_running_loop().create_future()

        @editor.client.feature(types.WORKSPACE_APPLY_EDIT)
        def apply(params):
            applied.set_result(params.edit.changes[editor.uri])
            return types.ApplyWorkspaceEditResult(applied=True)

        (typo,) = await editor.open(TYPO)
        params = types.CodeActionParams(editor.document, typo.range, types.CodeActionContext([]))
        first, *_ = commands = await editor.client.text_document_code_action_async(params)
        assert all(isinstance(one, types.Command) for one in commands)
        run = types.ExecuteCommandParams(first.command, first.arguments)
        await editor.client.workspace_execute_command_async(run)
        assert await editor.apply(await applied) == []
        assert editor.text == MENDED


async def test_a_long_text_is_fixed_in_a_worker():
    async with running_server() as editor:
        await editor.open(TYPO * 200)
        context = types.CodeActionContext([], only=["source.fixAll"])
        nowhere = types.Range(types.Position(0, 0), types.Position(0, 0))
        params = types.CodeActionParams(editor.document, nowhere, context)
        (action,) = await editor.client.text_document_code_action_async(params)
        await editor.apply(action.edit.changes[editor.uri])
        assert editor.text == MENDED * 200


async def test_an_op_or_a_selection_goes_to_generic_form_and_back():
    custom = "%a = arith.constant 1 : i32 // one\n%b = arith.negf %c : f32\n"
    async with running_server() as editor:
        await editor.open(custom)

        async def convert(form, end):
            extent = types.Range(types.Position(0, 0), end)
            context = types.CodeActionContext([], only=[f"refactor.rewrite.{form}"])
            params = types.CodeActionParams(editor.document, extent, context)
            (action,) = await editor.client.text_document_code_action_async(params)
            await editor.apply(action.edit.changes[editor.uri])
            return editor.text

        first = '%a = "arith.constant"() <{value = 1 : i32}> : () -> i32 // one\n'
        assert await convert("generic", types.Position(0, 0)) == first + custom.partition("\n")[2]
        assert '"arith.negf"(%c)' in await convert("generic", types.Position(2, 0))
        assert await convert("custom", types.Position(2, 0)) == custom
