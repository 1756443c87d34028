"""The commands that editors' own extensions call, and their JSON Schemas."""

from typing import Any, Final

from pygls.exceptions import JsonRpcInvalidParams

from acc_lsp.analysis.document import collector_paused
from acc_lsp.checks.pass_safety import Safety
from acc_lsp.dialect import releases
from acc_lsp.dialect.acc_attributes import DEVICE_TYPES
from acc_lsp.lsp.documents import Json, OpenDocument
from acc_lsp.lsp.server import Server, request_failed
from acc_lsp.passes.base import PassError
from acc_lsp.passes.pipeline import pass_named
from acc_lsp.passes.registry import PASSES, edits_for_file
from acc_lsp.text.buffer import apply_edits

LIST_PASSES: Final = "acc-lsp.listPasses"
RUN_PASS: Final = "acc-lsp.runPass"
DOCUMENT_SETTINGS: Final = "acc-lsp.documentSettings"

_STRING: Final[Json] = {"type": "string"}
_COUNT: Final[Json] = {"type": "integer", "minimum": 0}


def _object(*optional: str, **properties: Json) -> Json:
    required = [name for name in properties if name not in optional]
    return {"type": "object", "properties": properties, "required": required}


def _array(items: Json) -> Json:
    return {"type": "array", "items": items}


def _command(description: str, argument: Json | None, result: Json) -> Json:
    arguments = _array(argument or {}) | dict.fromkeys(
        ("minItems", "maxItems"), int(bool(argument))
    )
    return {"description": description, **_object(arguments=arguments, result=result)}


_POSITION: Final = _object(line=_COUNT, character=_COUNT)
_OPTION: Final = _object(name=_STRING, default=_STRING, help=_STRING, choices=_array(_STRING))
_RUN: Final = {
    "uri": _STRING,
    "pass": {"enum": list(PASSES)},
    "options": {
        "type": "object",
        "additionalProperties": {"type": ["string", "boolean", "integer"]},
    },
}

SCHEMAS: Final = {
    LIST_PASSES: _command(
        "The passes, in the order of a pipeline. An option without choices takes free text.",
        None,
        _array(_object(name=_STRING, title=_STRING, options=_array(_OPTION))),
    ),
    RUN_PASS: _command(
        "What a pass makes of a whole open document. The server does not apply the edits.",
        _object("options", **_RUN),
        _object(
            version={"type": "integer"},
            edits=_array(_object(range=_object(start=_POSITION, end=_POSITION), newText=_STRING)),
            text=_STRING,
        ),
    ),
    DOCUMENT_SETTINGS: _command(
        "The settings in force for an open document. `release` is what `llvm` comes to there.",
        _object(uri=_STRING),
        _object(
            llvm={"enum": [releases.AUTO, *releases.ALL]},
            release={"enum": list(releases.ALL)},
            deviceType={"enum": list(DEVICE_TYPES)},
        ),
    ),
}
"""By command. Each describes an object with the command's `arguments` and its `result`."""


def _run_pass(opened: OpenDocument, request: Json) -> Json:
    given = request.get("options") or {}
    if not isinstance(given, dict):
        raise JsonRpcInvalidParams("`options` must be an object")
    texts = {name: str(value).lower() for name, value in given.items()}
    try:
        pass_ = pass_named(str(request.get("pass")))
    except PassError as error:
        raise JsonRpcInvalidParams(str(error)) from None
    try:
        options = pass_.with_defaults(texts, opened.settings.device_type)
        if refusal := Safety(opened.review).refusal(pass_):
            raise PassError(refusal)
        with collector_paused():
            edits = edits_for_file(pass_, options, opened.document)
    except PassError as error:
        raise request_failed(f"{pass_.name}: {error}") from None
    text = apply_edits(opened.document.buffer, edits)
    return {"version": opened.version, "edits": opened.json_edits(edits), "text": text}


def register(server: Server) -> None:
    @server.command(LIST_PASSES)
    def list_passes(*_: Any) -> list[Json]:
        fields = _OPTION["required"]
        return [
            {
                "name": pass_.name,
                "title": pass_.title,
                "options": [{key: getattr(one, key) for key in fields} for one in pass_.options],
            }
            for pass_ in PASSES.values()
        ]

    server.document_command(RUN_PASS)(_run_pass)

    @server.document_command(DOCUMENT_SETTINGS)
    def document_settings(opened: OpenDocument, _: Json) -> Json:
        found = (section.index.release for section in opened.document.sections)
        return {
            "llvm": opened.settings.llvm,
            "release": max(found, key=releases.ALL.index),
            "deviceType": opened.settings.device_type,
        }
