"""The LSP requests to time, and seeded places at which to make them."""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass

from .client import Message
from .keystrokes import places

VISIBLE_LINES = 60

# Ends inside an operand of an acc op, where every request has something to answer.
OPERAND = re.compile(r" +(?:%\S+ = )?acc\.\w+ varPtr\(%")
_CONSTRUCT = re.compile(r" +acc\.p(?=arallel )")
_BRACE = re.compile(r" {4,}\}")
_CALLEE = re.compile(r".* fir\.call @")
_OP_NAME = re.compile(r" +(?:%\S+ = )?acc\.")


def _at_cursor(position: Message) -> Message:
    return {"position": position}


def _whole_document(_position: Message) -> Message:
    return {}


def _on_screen(position: Message) -> Message:
    first = max(0, position["line"] - VISIBLE_LINES)
    return {"range": {"start": {"line": first, "character": 0}, "end": position}}


def _references(position: Message) -> Message:
    return {"position": position, "context": {"includeDeclaration": True}}


def _rename(position: Message) -> Message:
    return {"position": position, "newName": "renamed"}


def _actions(position: Message) -> Message:
    return {"range": {"start": position, "end": position}, "context": {"diagnostics": []}}


def _formatting(position: Message) -> Message:
    return {"options": {"tabSize": 2, "insertSpaces": True}, **_on_screen(position)}


def _closing_brace(position: Message) -> Message:
    return {"options": {"tabSize": 2, "insertSpaces": True}, "position": position, "ch": "}"}


def _symbol_search(_position: Message) -> Message:
    return {"query": "flux"}


@dataclass(frozen=True)
class Request:
    method: str
    capability: str
    params_at: Callable[[Message], Message]
    # Editors send some requests on their own after every change.
    automatic: bool = False
    cursor_after: re.Pattern[str] = OPERAND
    note: str = ""

    def is_offered(self, server_capabilities: Message) -> bool:
        # Options may be an empty object, which still offers the request.
        return server_capabilities.get(self.capability) not in (None, False)

    def seeded_params(self, text: str, seed: int, count: int) -> list[tuple[int, Message]]:
        """Each with the cursor's line."""
        chosen = random.Random(seed).choices(places(text, self.cursor_after), k=count)
        return [
            (line, self.params_at({"line": line, "character": column})) for line, column in chosen
        ]


COMPLETION = Request(
    "textDocument/completion", "completionProvider", _at_cursor, cursor_after=_OP_NAME
)
OUTLINE = Request("textDocument/documentSymbol", "documentSymbolProvider", _whole_document, True)
REQUESTS = (
    COMPLETION,
    Request("textDocument/hover", "hoverProvider", _at_cursor),
    Request(
        "textDocument/hover",
        "hoverProvider",
        _at_cursor,
        cursor_after=_CONSTRUCT,
        note=" on a construct",
    ),
    Request("textDocument/definition", "definitionProvider", _at_cursor),
    Request("textDocument/references", "referencesProvider", _references),
    Request("textDocument/documentHighlight", "documentHighlightProvider", _at_cursor, True),
    Request("textDocument/rename", "renameProvider", _rename),
    OUTLINE,
    Request("textDocument/foldingRange", "foldingRangeProvider", _whole_document, True),
    Request("textDocument/semanticTokens/full", "semanticTokensProvider", _whole_document, True),
    Request("textDocument/semanticTokens/full/delta", "semanticTokensProvider", _whole_document),
    Request("textDocument/semanticTokens/range", "semanticTokensProvider", _on_screen, True),
    Request("textDocument/codeLens", "codeLensProvider", _whole_document, True),
    Request("textDocument/inlayHint", "inlayHintProvider", _on_screen, True),
    Request("textDocument/codeAction", "codeActionProvider", _actions, True),
    Request("textDocument/documentLink", "documentLinkProvider", _whole_document, True),
    Request("textDocument/signatureHelp", "signatureHelpProvider", _at_cursor),
    Request("textDocument/formatting", "documentFormattingProvider", _formatting),
    Request("textDocument/rangeFormatting", "documentRangeFormattingProvider", _formatting),
    Request(
        "textDocument/onTypeFormatting",
        "documentOnTypeFormattingProvider",
        _closing_brace,
        cursor_after=_BRACE,
    ),
    Request(
        "textDocument/prepareCallHierarchy",
        "callHierarchyProvider",
        _at_cursor,
        cursor_after=_CALLEE,
    ),
    Request("workspace/symbol", "workspaceSymbolProvider", _symbol_search),
)
