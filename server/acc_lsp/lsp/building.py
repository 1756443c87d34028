"""What the features that use the user's own LLVM build share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Final

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from acc_lsp.lsp.documents import OpenDocument, path_of
from acc_lsp.lsp.server import request_failed
from acc_lsp.passes.base import PassError
from acc_lsp.toolchain.errors import NEEDS_BUILD, CancelledError, ToolError

if TYPE_CHECKING:
    from acc_lsp.toolchain.driver import Driver
    from acc_lsp.toolchain.runner import Cancellation

_running: Final[dict[object, Cancellation]] = {}


@contextmanager
def newest_run(opened: OpenDocument, kind: str = "") -> Iterator[Cancellation]:
    """Cancels the document's older job of a kind, and this one when the block or its task ends."""
    from acc_lsp.toolchain.runner import Cancellation

    cancellation = Cancellation()
    key = (opened.uri, kind) if kind else cancellation
    if older := _running.get(key):
        older.cancel()
    _running[key] = cancellation
    try:
        yield cancellation
    finally:
        cancellation.cancel()
        if _running.get(key) is cancellation:
            del _running[key]


@contextmanager
def driver_of(opened: OpenDocument, replacing: str = "") -> Iterator[Driver]:
    """Its runs end with the block. `replacing` is a kind for `newest_run`. Raises `ToolError`."""
    from acc_lsp.toolchain.driver import driver_for

    document, tools = opened.document, opened.settings.tools
    if tools is None:
        raise ToolError(NEEDS_BUILD)
    with newest_run(opened, replacing) as cancellation:
        file = str(path_of(opened.uri) or "-")
        yield driver_for(tools, document.script, document.buffer.text, file, cancellation)


@contextmanager
def tool_errors_shown() -> Iterator[None]:
    """Turns a build's or a pass's error into the refusal of the request."""
    try:
        yield
    except (PassError, ToolError) as error:
        raise request_failed(str(error)) from None
    except CancelledError:
        message = "a newer run has taken its place"
        raise JsonRpcException(message, types.LSPErrorCodes.RequestCancelled) from None
