"""Works out diagnostics in the background, and pushes them or has them pulled.

Errors go out as soon as all are known, with the slow checks' earlier findings moved along. Those
checks run once typing pauses, and if they find something else, that goes out too.
"""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from functools import partial
from time import perf_counter
from typing import Final
from weakref import WeakKeyDictionary

from lsprotocol import types

from acc_lsp.checks.diagnostics import LONG_LINES
from acc_lsp.checks.pool import cores
from acc_lsp.lsp import memory
from acc_lsp.lsp.diagnostic_json import DiagnosticEncoder
from acc_lsp.lsp.documents import OpenDocument
from acc_lsp.lsp.jobs import STEP_SECONDS, Job, Steps, encode
from acc_lsp.lsp.loop import Pausing, Priority
from acc_lsp.lsp.server import Server
from acc_lsp.lsp.waiting import result_of
from acc_lsp.lsp.window import progress

_KEYSTROKE_SECONDS: Final = 0.02
"""So long may an edit's errors hold up the answers to requests."""
_PAUSE_SECONDS: Final = 0.15
_POLL_SECONDS: Final = 0.01
_PROGRESS_SECONDS: Final = 0.5
_MAX_WORKERS: Final = 15


class _State:
    def __init__(self, server: Server) -> None:
        has_notes = server.supports("text_document.publish_diagnostics.related_information")
        has_notes = has_notes or server.supports("text_document.diagnostic.related_information")
        self.encoder = DiagnosticEncoder(with_related=bool(has_notes))
        self.sent: str | None = None
        self.is_opening = True
        self.waiting: list[Future[None]] = []

    def wake(self, fault: BaseException | None = None) -> None:
        waiting, self.waiting = self.waiting, []
        for future in filter(Future.set_running_or_notify_cancel, waiting):
            if isinstance(fault, Exception):
                future.set_exception(fault)
            else:
                future.set_result(None)


_states: Final[WeakKeyDictionary[OpenDocument, _State]] = WeakKeyDictionary()


def _state(server: Server, opened: OpenDocument) -> _State:
    if opened not in _states:
        _states[opened] = _State(server)
        opened.review.checker.is_stepped = True
        opened.review.checker.workers = min(cores() - 1, _MAX_WORKERS)
    return _states[opened]


def _pulls(server: Server) -> bool:
    return server.supports("text_document.diagnostic") is not None


def _can_refresh(server: Server) -> bool:
    return bool(server.supports("workspace.diagnostics.refresh_support"))


def _readiness(server: Server, opened: OpenDocument) -> Callable[[], bool]:
    """Tells whether there is enough to send, until the next edit."""
    checker, document = opened.review.checker, opened.document
    is_one_round = (
        not document.is_lazy
        or (_state(server, opened).is_opening and len(document.buffer.lines) < LONG_LINES)
        or (_pulls(server) and not _can_refresh(server))
    )
    if opened.is_excluded:
        return lambda: True
    return checker.is_complete if is_one_round else checker.has_all_errors


def _is_ready(server: Server, opened: OpenDocument) -> bool:
    return _readiness(server, opened)()


def _work(
    opened: OpenDocument, is_done: Callable[[], bool], seconds: float, *, is_first: bool = False
) -> bool:
    """Whether it is done."""
    checker, deadline = opened.review.checker, perf_counter() + seconds
    with memory.reading(is_first=is_first):
        while not is_done():
            if perf_counter() > deadline:
                return False
            checker.step()
            if checker.is_waiting:
                return is_done()
    return True


def _pause(server: Server, opened: OpenDocument) -> Future[None] | None:
    """What to yield between two rounds of `_work`."""
    if not opened.review.checker.is_waiting:
        return None
    slept: Future[None] = Future()
    slept.set_running_or_notify_cancel()
    server.loop.call_later(slept, _POLL_SECONDS, partial(slept.set_result, None))
    return slept


def _encoded(server: Server, opened: OpenDocument) -> str:
    with memory.reading():
        return _state(server, opened).encoder.array(opened, opened.diagnostics())


def _push(server: Server, uri: str, version: int | None, diagnostics: str) -> None:
    about = encode({"uri": uri} if version is None else {"uri": uri, "version": version})[:-1]
    method = types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS
    server.protocol.send_json(
        f'{{"jsonrpc":"2.0","method":"{method}","params":{about},"diagnostics":{diagnostics}}}}}'
    )


def _send_news(server: Server, opened: OpenDocument) -> None:
    state, diagnostics = _state(server, opened), _encoded(server, opened)
    if diagnostics == state.sent:
        return
    if not _pulls(server):
        state.sent = diagnostics
        _push(server, opened.uri, opened.version, diagnostics)
    elif state.sent is not None and _can_refresh(server):
        server.workspace_diagnostic_refresh(None)


def schedule(server: Server, opened: OpenDocument) -> None:
    """However many edits arrive before there is time, only the last text is checked."""
    state, key = _state(server, opened), (schedule, opened.uri)

    def begin() -> None:
        if _work(opened, _readiness(server, opened), _KEYSTROKE_SECONDS):
            _deliver(server, opened)
        else:
            server.loop.start(key, _finding_errors(server, opened), Priority.ANSWER)

    state.sent = None
    server.loop.cancel(key)
    if state.is_opening:
        server.loop.start(key, _finding_errors(server, opened), Priority.ANSWER)
    else:
        server.urgent[opened.uri] = begin


def _finding_errors(server: Server, opened: OpenDocument) -> Pausing[None]:
    state, checker = _state(server, opened), opened.review.checker
    with ExitStack() as stack:
        stack.push(lambda _kind, fault, _trace: state.wake(fault))
        bar, most, due = None, 1, perf_counter() + _PROGRESS_SECONDS
        is_ready = _readiness(server, opened)
        is_first = state.is_opening and opened.document.is_lazy
        while not _work(opened, is_ready, STEP_SECONDS, is_first=is_first):
            most = max(most, checker.due_bodies)
            if perf_counter() > due:
                bar = bar or stack.enter_context(progress(server, "Checking"))
                bar.report(100 - 100 * checker.due_bodies // most)
                checker.prefer(opened.cursor_line)
                _send_first_findings(server, opened)
                due = perf_counter() + _PROGRESS_SECONDS
            yield _pause(server, opened)
        _deliver(server, opened)


def _send_first_findings(server: Server, opened: OpenDocument) -> None:
    """In a test, an error that is not found yet would make its expectation look stale."""
    checker = opened.review.checker
    if _state(server, opened).is_opening and not (_pulls(server) or opened.document.script):
        checker.is_hasty = True
        try:
            if opened.diagnostics():
                _send_news(server, opened)
        finally:
            checker.is_hasty = False


def _deliver(server: Server, opened: OpenDocument) -> None:
    state, key = _state(server, opened), (schedule, opened.uri)
    if not _pulls(server):
        _send_news(server, opened)
    state.wake()
    if not (opened.is_excluded or opened.review.checker.is_complete()):
        start = partial(server.loop.start, key, _slow_checks(server, opened))
        server.loop.call_later(key, 0 if state.is_opening else _PAUSE_SECONDS, start)
    state.is_opening = False
    memory.edited(server, opened)


def _slow_checks(server: Server, opened: OpenDocument) -> Pausing[None]:
    try:
        while not _work(opened, opened.review.checker.is_complete, STEP_SECONDS):
            yield _pause(server, opened)
        _send_news(server, opened)
    finally:
        _state(server, opened).wake()


def errors_known(server: Server, opened: OpenDocument) -> Pausing[None]:
    """Use with `yield from` before asking for diagnostics, which would otherwise block."""
    state, key = _state(server, opened), (schedule, opened.uri)
    while server.documents.get(opened.uri) is opened and not _is_ready(server, opened):
        if not server.loop.is_running(key):
            server.loop.start(key, _finding_errors(server, opened), Priority.ANSWER)
        state.waiting.append(Future())
        yield from result_of(state.waiting[-1])


def withdraw(server: Server, opened: OpenDocument, *, is_closed: bool) -> None:
    """For a document that has been closed, or opened again."""
    server.urgent.pop(opened.uri, None)
    server.loop.cancel((schedule, opened.uri))
    opened.review.checker.close()
    _state(server, opened).wake()
    if is_closed and not _pulls(server):
        _push(server, opened.uri, None, "[]")


def refresh(server: Server, *documents: OpenDocument) -> None:
    """For when something other than their text has changed some documents' diagnostics."""
    for opened in documents:
        schedule(server, opened)
    if _pulls(server) and _can_refresh(server):
        server.workspace_diagnostic_refresh(None)


def refresh_all(server: Server) -> None:
    refresh(server, *server.documents.values())


def offer_pull(server: Server) -> None:
    """Call during `initialize`. A client that got both kinds would show each problem twice."""
    if not _pulls(server):
        return

    def report(uri: str) -> Steps:
        while (opened := server.documents.get(uri)) and not _is_ready(server, opened):
            yield from errors_known(server, opened)
        items = "[]"
        if opened:
            items = _state(server, opened).sent = _encoded(server, opened)
        return f'{{"kind":"full","items":{items}}}'

    @server.feature(types.TEXT_DOCUMENT_DIAGNOSTIC)
    def pull(params: types.DocumentDiagnosticParams) -> Job:
        uri = params.text_document.uri
        return Job(report(uri), uri, survives_edits=True)
