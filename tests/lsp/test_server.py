"""The real server process, through open, edit and close."""

import pytest
from lsprotocol import types

from tests.support.corpus import SEQ_GANG
from tests.support.in_process import LocalServer
from tests.support.lsp import URI, codes, running_server


async def test_open_edit_close():
    async with running_server() as editor:
        (found,) = await editor.open(SEQ_GANG)
        assert found.code == "seq-with-parallelism"
        assert found.range == types.Range(editor.position("gang"), editor.position("gang", 4))
        assert found.related_information[0].location.range.start == editor.position("seq =")
        assert await editor.replace("seq =", "independent =") == []
        assert codes(await editor.replace("acc.parallel", "acc.paralel")) == ["unknown-name"]
        editor.client.text_document_did_close(types.DidCloseTextDocumentParams(editor.document))
        assert await editor.pushed() == []


async def test_a_client_that_pulls_is_not_pushed_to():
    pulls = types.TextDocumentClientCapabilities(diagnostic=types.DiagnosticClientCapabilities())
    async with running_server(types.ClientCapabilities(text_document=pulls)) as editor:
        params = types.DocumentDiagnosticParams(editor.document)
        await editor.open(SEQ_GANG, wait=False)
        report = await editor.client.text_document_diagnostic_async(params)
        assert codes(report.items) == ["seq-with-parallelism"]
        await editor.replace(" gang", "", wait=False)
        assert not (await editor.client.text_document_diagnostic_async(params)).items
        assert not editor.client.diagnostics


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 42), ("utf-16", 39), ("utf-32", 38)])
async def test_position_encodings(encoding, column):
    general = types.GeneralClientCapabilities(position_encodings=[encoding])
    async with running_server(types.ClientCapabilities(general=general)) as editor:
        (found,) = await editor.open('"a.b"() {s = "é😀"} : () -> ()         acc.inti\r\n\f')
        assert found.range.start == types.Position(0, column)
        assert await editor.apply([types.TextEdit(found.range, "acc.init")]) == []


def test_a_completion_is_answered_although_the_user_types_on():
    sent = []
    local = LocalServer(sent.append)
    local.open("acc.ini")
    end = {"line": 0, "character": 7}
    local.send("textDocument/completion", {"textDocument": {"uri": URI}, "position": end}, id=2)
    local.change({"range": {"start": end, "end": end}, "text": "t"})
    (answer,) = [message for message in sent if message.get("id") == 2]
    assert "acc.init" in [item["label"] for item in answer["result"]["items"]]
