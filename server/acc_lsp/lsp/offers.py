"""What the server says it can do. It stands apart from the handlers, which are imported later.

A test holds this against the handlers that the features register.
"""

from typing import Final

from lsprotocol import types

COMMANDS: Final = (
    "acc-lsp.applyAction",
    "acc-lsp.buildStatus",
    "acc-lsp.dataFlow",
    "acc-lsp.documentSettings",
    "acc-lsp.dumpPipeline",
    "acc-lsp.findPass",
    "acc-lsp.goTo",
    "acc-lsp.listPasses",
    "acc-lsp.listTests",
    "acc-lsp.readBytecode",
    "acc-lsp.runPass",
    "acc-lsp.runReproducer",
    "acc-lsp.runTest",
    "acc-lsp.showPassDifference",
    "acc-lsp.showTestOutput",
    "acc-lsp.updateTest",
)

TOKEN_TYPES: Final = (
    *("keyword", "function", "variable", "parameter", "property", "enum", "enumMember"),
    *("type", "macro", "label", "string", "number"),
)
"""In the order of `ide.highlighting.Style`."""

_WITHOUT_OPTIONS: Final = (
    types.CALL_HIERARCHY_INCOMING_CALLS,
    types.CALL_HIERARCHY_OUTGOING_CALLS,
    types.CODE_ACTION_RESOLVE,
    types.TEXT_DOCUMENT_CODE_LENS,
    types.TEXT_DOCUMENT_DEFINITION,
    types.TEXT_DOCUMENT_DID_CLOSE,
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_SAVE,
    types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT,
    types.TEXT_DOCUMENT_DOCUMENT_LINK,
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL,
    types.TEXT_DOCUMENT_FOLDING_RANGE,
    types.TEXT_DOCUMENT_FORMATTING,
    types.TEXT_DOCUMENT_HOVER,
    types.TEXT_DOCUMENT_IMPLEMENTATION,
    types.TEXT_DOCUMENT_INLAY_HINT,
    types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY,
    types.TEXT_DOCUMENT_PREPARE_RENAME,
    types.TEXT_DOCUMENT_RANGE_FORMATTING,
    types.TEXT_DOCUMENT_REFERENCES,
    types.TEXT_DOCUMENT_RENAME,
    types.TEXT_DOCUMENT_SELECTION_RANGE,
    types.WORKSPACE_SYMBOL,
)


def methods(client: types.TextDocumentClientCapabilities) -> dict[str, object]:
    """Each with its options, or None."""
    legend = types.SemanticTokensLegend(TOKEN_TYPES, ["definition"])
    offered: dict[str, object] = {
        **dict.fromkeys(_WITHOUT_OPTIONS),
        types.TEXT_DOCUMENT_CODE_ACTION: None,
        # Not `{` or `(`: the Enter that follows one would accept an item.
        types.TEXT_DOCUMENT_COMPLETION: types.CompletionOptions(
            trigger_characters=list("%@^#!.<[")
        ),
        types.TEXT_DOCUMENT_ON_TYPE_FORMATTING: types.DocumentOnTypeFormattingOptions("}"),
        types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: legend,
        types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL_DELTA: legend,
        types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE: legend,
        types.TEXT_DOCUMENT_SIGNATURE_HELP: types.SignatureHelpOptions(["(", ","], [" "]),
    }
    if client.code_action and client.code_action.code_action_literal_support:
        kinds = ["quickfix", "refactor.rewrite", "source", "source.fixAll"]
        offered[types.TEXT_DOCUMENT_CODE_ACTION] = types.CodeActionOptions(
            code_action_kinds=kinds, resolve_provider=True
        )
    if client.diagnostic:
        # A client that could both pull and be pushed to would show each problem twice.
        offered[types.TEXT_DOCUMENT_DIAGNOSTIC] = types.DiagnosticOptions(
            identifier="acc-lsp", inter_file_dependencies=False, workspace_diagnostics=False
        )
    return offered
