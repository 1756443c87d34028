"""Code actions: quick fixes, the passes, and `source.fixAll`."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import chain, islice
from typing import Any, Final, NamedTuple

from lsprotocol import types

from acc_lsp.analysis.document import collector_paused
from acc_lsp.checks.diagnostics import Diagnostic
from acc_lsp.checks.fixing import fix_all
from acc_lsp.checks.pass_safety import Safety
from acc_lsp.checks.routines.needs_routine import NEEDS_ROUTINE
from acc_lsp.ide.corrections import corrections
from acc_lsp.lsp.diagnostics import json_diagnostic
from acc_lsp.lsp.documents import Json, OpenDocument
from acc_lsp.lsp.server import Server, content_modified, request_failed
from acc_lsp.lsp.window import apply_edits
from acc_lsp.passes.base import Options, Pass, PassError, Unit
from acc_lsp.passes.implicit_routine import IMPLICIT_ROUTINE
from acc_lsp.passes.registry import PASSES, edits_for_file
from acc_lsp.rewrite.difference import edits_between
from acc_lsp.syntax.tree import Op
from acc_lsp.text.positions import Position, Range, TextEdit

logger: Final = logging.getLogger(__name__)

APPLY_ACTION: Final = "acc-lsp.applyAction"
"""For clients that take only commands as actions. Its argument is private to the server."""
_QUICK_FIX: Final = "quickfix"
_REWRITE: Final = "refactor.rewrite"
_SOURCE: Final = "source"
_FIX_ALL: Final = "source.fixAll"
_MAX_DIAGNOSTICS: Final = 100
"""Nobody reads a longer menu, and the selection may be the whole file."""


class _Action(NamedTuple):
    title: str
    kind: str
    edits: Callable[[], list[TextEdit]]
    refusal: str | None = None
    diagnostic: Diagnostic | None = None
    is_preferred: bool = False


class _Menu:
    """The actions for a range. It builds no edit."""

    def __init__(self, opened: OpenDocument, extent: Range, kinds: list[str]) -> None:
        self._opened = opened
        self._extent = extent
        self._kinds = kinds
        self._section = opened.document.section_at(extent.start.line)
        self._hinted: set[Op] = set()
        """The calls whose pass is already listed, as a quick fix."""

    def actions(self) -> Iterator[tuple[_Action, int] | None]:
        """Each with how many before it have its title. None is a chance to pause."""
        titles: Counter[str] = Counter()
        for action in self._all():
            if action and not (action.kind.startswith(_REWRITE) and titles[action.title]):
                yield action, titles[action.title]
                titles[action.title] += 1
            else:
                yield None

    def _all(self) -> Iterator[_Action | None]:
        if self._wants(_QUICK_FIX):
            yield from self._quick_fixes()
        op = self._op_at_cursor()
        for pass_, _, options in self._variants if op else ():
            kind = f"{_REWRITE}.{pass_.name}"
            is_listed = pass_ is IMPLICIT_ROUTINE and op in self._hinted
            if op and self._wants(kind) and not is_listed:
                yield self._at(op, pass_, options, kind)
        for pass_, title, options in self._variants:
            kind = f"{_SOURCE}.{pass_.name}"
            yield from self._whole(pass_, options, title, kind) if self._wants(kind) else ()
        if self._wants(kind := f"{_FIX_ALL}.acc-lsp"):
            if any(fix.is_safe for found in self._diagnostics for fix in found.fixes):
                yield _Action("Fix all problems that have a safe fix", kind, self._all_fixed)

    def _wants(self, kind: str) -> bool:
        return _is_asked_for(kind, self._kinds)

    @cached_property
    def _diagnostics(self) -> list[Diagnostic]:
        return self._opened.diagnostics()

    @cached_property
    def _safety(self) -> Safety:
        return Safety(self._opened.review)

    @cached_property
    def _variants(self) -> list[tuple[Pass, str, Options]]:
        return [
            (pass_, title, pass_.with_defaults(given, self._opened.settings.device_type))
            for pass_ in PASSES.values()
            for title, given in ((pass_.title, {}), *pass_.variants)
        ]

    def _op_at_cursor(self) -> Op | None:
        """In the indentation, the cursor is on the line's first op."""
        document, (line, column) = self._opened.document, self._extent.start
        return document.op_at(Position(line, max(column, len(document.buffer.indentation(line)))))

    def _quick_fixes(self) -> Iterator[_Action | None]:
        """For all that is on the range's lines."""
        opened, (start, end) = self._opened, self._extent
        near = (
            found
            for found in self._diagnostics
            if found.range.start.line <= end.line and start.line <= found.range.end.line
        )
        for found in islice(near, _MAX_DIAGNOSTICS):
            yield None
            for fix in corrections(opened.document, found) + opened.review.fixes(found):
                if found.rule is NEEDS_ROUTINE and found.op and fix in found.fixes:
                    # As the pass, it knows the device type, and which errors make it unsafe.
                    options = IMPLICIT_ROUTINE.with_defaults({}, opened.settings.device_type)
                    action = self._at(found.op, IMPLICIT_ROUTINE, options, _QUICK_FIX)
                    self._hinted.add(found.op)
                    yield action and action._replace(diagnostic=found, is_preferred=True)
                else:
                    edits = partial(fix.edits, opened.document.buffer)
                    yield _Action(fix.title, _QUICK_FIX, edits, None, found, fix.is_only_answer)

    def _at(self, op: Op, pass_: Pass, options: Options, kind: str) -> _Action | None:
        document = self._opened.document
        section = document.section_at(op.line)
        unit = Unit(section.index, document.buffer, options)
        offer = pass_.offer(unit, op)
        if offer is None:
            return None
        refusal = self._safety.refusal(pass_, section, offer)
        return _Action(offer.title, kind, partial(pass_.edits, unit, offer.scope), refusal)

    def _whole(
        self, pass_: Pass, options: Options, title: str, kind: str
    ) -> Iterator[_Action | None]:
        document = self._opened.document
        sections = document.sections if pass_.is_spelling else [self._section]
        units = [Unit(section.index, document.buffer, options) for section in sections]
        for would_change in chain.from_iterable(map(pass_.changes, units)):
            if would_change:
                break
            yield None
        else:
            return
        edits = partial(pass_.edits, units[0], None)
        if pass_.is_spelling:
            edits = partial(edits_for_file, pass_, options, document)
        refusal = self._safety.refusal(pass_, self._section)
        yield _Action(f"{title} ({pass_.name})", kind, edits, refusal)

    def _all_fixed(self) -> list[TextEdit]:
        return edits_between(self._opened.document.buffer, fix_all(self._opened.review).text)


def _is_asked_for(kind: str, kinds: list[str]) -> bool:
    return any(not asked or f"{kind}.".startswith(f"{asked}.") for asked in kinds)


def _edits_of(action: _Action) -> list[TextEdit]:
    if action.refusal:
        raise PassError(action.refusal)
    with collector_paused():
        return action.edits()


def _kinds(context: types.CodeActionContext) -> list[str]:
    """The light bulb, which editors update by themselves, never shows `source` actions."""
    if context.only:
        return [getattr(kind, "value", kind) for kind in context.only]
    is_automatic = context.trigger_kind == types.CodeActionTriggerKind.Automatic
    return [_QUICK_FIX, _REWRITE] if is_automatic else [""]


def _json_action(opened: OpenDocument, action: _Action) -> Json:
    converted: Json = {"title": action.title, "kind": action.kind}
    if action.diagnostic:
        converted["diagnostics"] = [json_diagnostic(opened, action.diagnostic)]
    if action.is_preferred and not action.refusal:
        converted["isPreferred"] = True
    return converted


def register(server: Server) -> None:
    def supports(capability: str) -> Any:
        return server.supports(f"text_document.code_action.{capability}")

    def listed(opened: OpenDocument, action: _Action, data: Json) -> Json | None:
        converted, refusal = _json_action(opened, action), action.refusal
        if not supports("code_action_literal_support"):
            arguments = [data | {"title": action.title}]
            command = {"title": action.title, "command": APPLY_ACTION, "arguments": arguments}
            return None if refusal else command
        resolved = supports("resolve_support.properties")
        if not refusal and supports("data_support") and "edit" in (resolved or ()):
            return converted | {"data": data}
        try:
            edits = _edits_of(action)
        except PassError as error:
            disabled = converted | {"disabled": {"reason": str(error)}}
            return disabled if supports("disabled_support") else None
        except Exception:
            logger.exception("the action %r failed", action.title)
            return None
        return converted | {"edit": server.workspace_edit(opened, edits)} if edits else None

    @server.lists(types.TEXT_DOCUMENT_CODE_ACTION)
    def code_actions(opened: OpenDocument, params: types.CodeActionParams) -> Iterator[Json | None]:
        extent, asked = opened.range(params.range), _kinds(params.context)
        place = {"uri": opened.uri, "version": opened.version, "range": extent, "kinds": asked}
        for entry in _Menu(opened, extent, asked).actions():
            yield entry and listed(opened, entry[0], place | {"number": entry[1]})
        server.load_features()
        for source in server.action_sources:
            for action in source(opened, extent):
                if action and _is_asked_for(action.get("kind") or _REWRITE, asked):
                    yield action if supports("code_action_literal_support") else action["command"]
                yield None

    def chosen(title: str, data: Json) -> tuple[OpenDocument, _Action, list[TextEdit]]:
        opened = server.documents.get(data["uri"])
        if opened is None or opened.version != data["version"]:
            raise content_modified()
        extent = Range(*(opened.document.buffer.clamp(Position(*at)) for at in data["range"]))
        for action, number in filter(None, _Menu(opened, extent, data["kinds"]).actions()):
            if (action.title, number) == (title, data["number"]):
                try:
                    return opened, action, _edits_of(action)
                except PassError as error:
                    raise request_failed(str(error)) from None
        raise request_failed("this action is no longer available")

    @server.feature(types.CODE_ACTION_RESOLVE)
    def resolve(given: types.CodeAction) -> Json | types.CodeAction:
        if not isinstance(given.data, dict):
            return given
        opened, action, edits = chosen(given.title, given.data)
        edit = server.workspace_edit(opened, edits)
        return _json_action(opened, action) | {"data": given.data, "edit": edit}

    @server.document_command(APPLY_ACTION)
    def apply(_: OpenDocument, data: Json) -> None:
        opened, action, edits = chosen(data["title"], data)
        apply_edits(server, opened, edits, action.title)
