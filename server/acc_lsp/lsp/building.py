"""What the features that use the user's own LLVM build share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from acc_lsp.lsp.documents import OpenDocument, path_of
from acc_lsp.lsp.server import request_failed
from acc_lsp.toolchain.errors import ToolError

if TYPE_CHECKING:
    from acc_lsp.toolchain.driver import Driver


@contextmanager
def driver_of(opened: OpenDocument) -> Iterator[Driver]:
    """Its runs end with the block, so also when the task is cancelled. Raises `ToolError`."""
    from acc_lsp.toolchain.driver import driver_for
    from acc_lsp.toolchain.programs import HOW_TO_NAME_A_BUILD

    if opened.settings.tools is None:
        raise ToolError(f"this needs a build of LLVM; {HOW_TO_NAME_A_BUILD}")
    document, file = opened.document, str(path_of(opened.uri) or "-")
    driver = driver_for(opened.settings.tools, document.script, document.buffer.text, file)
    try:
        yield driver
    finally:
        driver.cancellation.cancel()


@contextmanager
def tool_errors_shown() -> Iterator[None]:
    """Turns one into the refusal of the request."""
    try:
        yield
    except ToolError as error:
        raise request_failed(str(error)) from None
