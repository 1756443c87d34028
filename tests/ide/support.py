"""Fixtures for editor features: `$0` is the cursor, and `«...»` marks an expected range."""

import re
from contextlib import asynccontextmanager
from textwrap import dedent

from lsprotocol import types

from acc_lsp.text.buffer import Buffer
from acc_lsp.text.encodings import from_units, to_units
from acc_lsp.text.positions import Position, Range
from tests.support.lsp import TAKES_ACTIONS, URI, running_server

_MARK = re.compile(r"\$0|«|»")

FAMILY = """\
acc.routine @r_gang func(@foo) gang
acc.routine @r_vector func(@foo) vector
func.func @foo() attributes {acc.routine_info = #acc.routine_info<[@r_gang, @r_vector]>} {
  return
}
func.func @foo_gang() attributes {acc.specialized_routine = #acc.specialized_routine<@r_gang, <gang_dim1>, "foo">} {
  return
}
func.func @foo_vector() attributes {acc.specialized_routine = #acc.specialized_routine<@r_vector, <vector>, "foo">} {
  return
}
"""  # noqa: E501


def capabilities(encoding="utf-16"):
    item = types.ClientCompletionItemOptions(
        snippet_support=True,
        label_details_support=True,
        documentation_format=[types.MarkupKind.Markdown],
    )
    return types.ClientCapabilities(
        general=types.GeneralClientCapabilities(position_encodings=[encoding]),
        text_document=types.TextDocumentClientCapabilities(
            code_action=TAKES_ACTIONS.code_action,
            completion=types.CompletionClientCapabilities(completion_item=item),
            document_symbol=types.DocumentSymbolClientCapabilities(
                hierarchical_document_symbol_support=True
            ),
        ),
    )


class Session:
    """Asks a running server about one document, at its cursor."""

    def __init__(self, editor, encoding):
        self.editor, self.client, self.encoding = editor, editor.client, encoding

    async def show(self, fixture, uri=URI):
        """Opens it, and returns its diagnostics."""
        fixture = dedent(fixture).lstrip("\n")
        text, places = _MARK.sub("", fixture), {"$0": [], "«": [], "»": []}
        self.buffer = Buffer(text)
        for mark in _MARK.finditer(fixture):
            places[mark[0]].append(self.at(len(_MARK.sub("", fixture[: mark.start()]))))
        self.cursor = next(iter(places["$0"]), None)
        self.marked = list(map(types.Range, places["«"], places["»"]))
        return await self.editor.open(text, uri)

    def at(self, offset):
        lines = Buffer(self.buffer.text[:offset]).lines
        return types.Position(len(lines) - 1, to_units(lines[-1], len(lines[-1]), self.encoding))

    def place(self, position):
        line = self.buffer.lines[position.line]
        return Position(position.line, from_units(line, position.character, self.encoding))

    def text_of(self, extent):
        return self.buffer.slice(Range(self.place(extent.start), self.place(extent.end)))

    @property
    def whole(self):
        return types.Range(types.Position(0, 0), self.at(self.buffer.size))

    async def ask(self, method, **params):
        method = f"textDocument/{method}"
        params_type = types.METHOD_TO_TYPES[method][2]
        if hasattr(params_type, "__attrs_attrs__"):
            if any(field.name == "position" for field in params_type.__attrs_attrs__):
                params.setdefault("position", self.cursor)
        params = params_type(text_document=self.editor.document, **params)
        return await self.client.protocol.send_request_async(method, params)

    async def references(self, **params):
        context = types.ReferenceContext(include_declaration=True)
        return [one.range for one in await self.ask("references", context=context, **params)]

    async def tokens(self, extent=None):
        """Each as its range, its type, and whether it is a definition."""
        if extent:
            found = await self.ask("semanticTokens/range", range=extent)
        else:
            found = await self.ask("semanticTokens/full")
        legend = self.editor.server_capabilities.semantic_tokens_provider.legend
        decoded, line, column = [], 0, 0
        for first in range(0, len(found.data), 5):
            down, right, length, kind, modifiers = found.data[first : first + 5]
            line, column = line + down, right if down else column + right
            place = types.Range(types.Position(line, column), types.Position(line, column + length))
            decoded.append((place, legend.token_types[kind], bool(modifiers)))
        return decoded

    async def calls(self, direction):
        (item,) = await self.ask("prepareCallHierarchy")
        return await self.calls_of(item, direction)

    async def calls_of(self, item, direction):
        method = f"callHierarchy/{direction}Calls"
        params = types.METHOD_TO_TYPES[method][2](item)
        return await self.client.protocol.send_request_async(method, params)


@asynccontextmanager
async def running_session(encoding="utf-16", client=None, **initialize_params):
    async with running_server(client or capabilities(encoding), **initialize_params) as editor:
        yield Session(editor, encoding)


def filled_in(snippet):
    """With each blank's default."""
    return re.sub(r"\$\{\d+:([^}]*)\}|\\(.)|\$0", lambda found: found[1] or found[2] or "", snippet)
