"""A server and a command line that use a folder of programs."""

import asyncio
from contextlib import asynccontextmanager

from lsprotocol import types

from tests.support.lsp import TIMEOUT_SECONDS, running_server

SHOWS_DOCUMENTS = types.ClientCapabilities(
    window=types.WindowClientCapabilities(
        show_document=types.ShowDocumentClientCapabilities(support=True)
    ),
    text_document=types.TextDocumentClientCapabilities(
        document_symbol=types.DocumentSymbolClientCapabilities(
            hierarchical_document_symbol_support=True
        ),
        publish_diagnostics=types.PublishDiagnosticsClientCapabilities(related_information=True),
    ),
)

ONLY_THE_BUILD_REJECTS = """\
func.func @f(%t: tensor<4xf32>) {
  %d = tensor.cast %t : tensor<4xf32> to tensor<5xf32>
  return
}
"""
INCOMPATIBLE = "are cast incompatible"

SOURCE = """\
// RUN: mlir-opt %s
!row = memref<10xf32>

// Doubles its argument.
func.func private @twice(%x: i32) -> i32 {
  %two = arith.constant 2 : i32 // the factor
  %product = arith.muli %x, %two : i32
  return %product : i32
}

func.func @main(%n: i32,   // how many
                %row: !row) -> i32 {
  %first  = arith.addi %n, %n : i32
  // The same again.
  %second = arith.addi %n, %n : i32
  acc.serial { // on the device
    memref.dealloc   %row : !row
    acc.yield
  }
  %sum = arith.subi %first,
                    %second : i32
  %result = call @twice(%second) : (i32) -> i32
  %total = arith.xori %sum, %result : i32
  return %total : i32
}
"""
AFTER_CSE = SOURCE.replace("  %second = arith.addi %n, %n : i32\n", "").replace("%second", "%first")


@asynccontextmanager
async def server_with(tools, **settings):
    options = {"tools": str(tools), **settings} if tools else settings
    async with running_server(SHOWS_DOCUMENTS, initialization_options=options) as editor:
        yield editor


async def until(condition):
    async with asyncio.timeout(TIMEOUT_SECONDS):
        while not (result := condition()):
            await asyncio.sleep(0.01)
    return result


def shown(editor):
    return list(editor.client.diagnostics.get(editor.uri, ()))


def save(editor):
    editor.client.text_document_did_save(types.DidSaveTextDocumentParams(editor.document))


async def execute(editor, name, **argument):
    params = types.ExecuteCommandParams(f"acc-lsp.{name}", [{"uri": editor.uri, **argument}])
    return await editor.client.workspace_execute_command_async(params)


async def lenses(editor):
    found = await editor.client.text_document_code_lens_async(types.CodeLensParams(editor.document))
    return [lens.command for lens in found]


async def click(editor, command):
    params = types.ExecuteCommandParams(command.command, command.arguments)
    return await editor.client.workspace_execute_command_async(params)
