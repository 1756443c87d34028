"""Lists code actions in the form that the client takes, and builds the edit of a chosen one."""

import logging
from collections.abc import Iterator
from typing import Any, Final

from lsprotocol import types

from acc_lsp.lsp.action_menu import QUICK_FIX, REWRITE, Action, Edits, Menu, is_asked_for
from acc_lsp.lsp.diagnostic_json import json_diagnostic
from acc_lsp.lsp.diagnostics import errors_known
from acc_lsp.lsp.documents import Json, OpenDocument
from acc_lsp.lsp.jobs import Job, Steps, encode, paced
from acc_lsp.lsp.loop import Pausing
from acc_lsp.lsp.server import Server, content_modified, request_failed
from acc_lsp.lsp.window import apply_edits, show_message
from acc_lsp.passes.base import PassError
from acc_lsp.rewrite.errors import RewriteError
from acc_lsp.text.positions import Position, Range, TextEdit

logger: Final = logging.getLogger(__name__)

APPLY_ACTION: Final = "acc-lsp.applyAction"
"""For clients that take only commands as actions. Its argument is private to the server."""
_MAX_NOTES: Final = 10


def _edits_of(action: Action) -> Edits:
    if action.refusal:
        raise PassError(action.refusal)
    return action.edits()


def _kinds(context: types.CodeActionContext) -> list[str]:
    """The light bulb, which editors update by themselves, never shows `source` actions."""
    if context.only:
        return [getattr(kind, "value", kind) for kind in context.only]
    return [QUICK_FIX, REWRITE] if _is_bulb(context) else [""]


def _is_bulb(context: types.CodeActionContext) -> bool:
    return context.trigger_kind == types.CodeActionTriggerKind.Automatic


def _json_action(opened: OpenDocument, action: Action) -> Json:
    converted: Json = {"title": action.title, "kind": action.kind}
    if action.diagnostic:
        converted["diagnostics"] = [json_diagnostic(opened, action.diagnostic)]
    if action.is_preferred and not action.refusal:
        converted["isPreferred"] = True
    return converted


class _Actions:
    def __init__(self, server: Server) -> None:
        self._server = server

    def _supports(self, capability: str) -> Any:
        return self._server.supports(f"text_document.code_action.{capability}")

    def offered(self, opened: OpenDocument, params: types.CodeActionParams) -> Pausing[list[Json]]:
        yield from errors_known(self._server, opened)
        extent, asked = opened.range(params.range), _kinds(params.context)
        place = {"uri": opened.uri, "version": opened.version, "range": extent, "kinds": asked}
        listed: list[Json | None] = []
        for entry in paced(Menu(opened, extent, asked, is_bulb=_is_bulb(params.context)).actions()):
            if entry:
                listed.append((yield from self._listed(opened, *entry, place)))
            else:
                yield None
        for other in paced(self._from_other_features(opened, extent, asked)):
            if other:
                listed.append(other)
            else:
                yield None
        return list(filter(None, listed))

    def _from_other_features(
        self, opened: OpenDocument, extent: Range, asked: list[str]
    ) -> Iterator[Json | None]:
        self._server.load_features()
        for source in self._server.action_sources:
            for action in source(opened, extent):
                if action and is_asked_for(action.get("kind") or REWRITE, asked):
                    is_literal = self._supports("code_action_literal_support")
                    yield action if is_literal else action["command"]
                yield None

    def _listed(
        self, opened: OpenDocument, action: Action, number: int, place: Json
    ) -> Pausing[Json | None]:
        converted, data = _json_action(opened, action), place | {"number": number}
        if not self._supports("code_action_literal_support"):
            arguments = [data | {"title": action.title}]
            command = {"title": action.title, "command": APPLY_ACTION, "arguments": arguments}
            return None if action.refusal else command
        resolved = self._supports("resolve_support.properties") or ()
        if not action.refusal and self._supports("data_support") and "edit" in resolved:
            return converted | {"data": data}
        try:
            edits = yield from _edits_of(action)
        except (PassError, RewriteError) as error:
            disabled = converted | {"disabled": {"reason": str(error)}}
            return disabled if self._supports("disabled_support") else None
        except Exception:
            logger.exception("the action %r failed", action.title)
            return None
        return converted | {"edit": self._server.workspace_edit(opened, edits)} if edits else None

    def _chosen(
        self, opened: OpenDocument, title: str, data: Json
    ) -> Pausing[tuple[Action, list[TextEdit]]]:
        if opened.version != data["version"]:
            raise content_modified()
        yield from errors_known(self._server, opened)
        extent = Range(*(opened.document.buffer.clamp(Position(*at)) for at in data["range"]))
        for entry in paced(Menu(opened, extent, data["kinds"], is_bulb=False).actions()):
            if entry is None:
                yield None
            elif (entry[0].title, entry[1]) == (title, data["number"]):
                try:
                    edits = yield from _edits_of(entry[0])
                except (PassError, RewriteError) as error:
                    raise request_failed(str(error)) from None
                self._tell(entry[0].notes())
                return entry[0], edits
        raise request_failed("this action is no longer available")

    def _tell(self, notes: list[str]) -> None:
        if notes:
            more = [f"and {len(notes) - _MAX_NOTES} more"] if len(notes) > _MAX_NOTES else []
            text = "\n".join(["acc-lsp:", *notes[:_MAX_NOTES], *more])
            show_message(self._server, text, types.MessageType.Warning)

    def resolve(self, given: types.CodeAction) -> Job | types.CodeAction:
        data = given.data
        if not isinstance(data, dict):
            return given
        opened = self._server.documents.get(data["uri"])
        if opened is None:
            raise content_modified()

        def resolved() -> Steps:
            action, edits = yield from self._chosen(opened, given.title, data)
            edit = self._server.workspace_edit(opened, edits)
            return encode(_json_action(opened, action) | {"data": data, "edit": edit})

        return Job(resolved(), opened.uri)

    def apply(self, opened: OpenDocument, data: Json) -> Pausing[None]:
        action, edits = yield from self._chosen(opened, data["title"], data)
        apply_edits(self._server, opened, edits, action.title)


def register(server: Server) -> None:
    actions = _Actions(server)
    server.answers(types.TEXT_DOCUMENT_CODE_ACTION)(actions.offered)
    server.feature(types.CODE_ACTION_RESOLVE)(actions.resolve)
    server.document_command(APPLY_ACTION)(actions.apply)
