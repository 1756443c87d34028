"""The passes of the user's build, for hover and completion on a `RUN` line."""

from contextlib import suppress

from acc_lsp.ide.lit.descriptions import Build
from acc_lsp.lsp.building import driver_of
from acc_lsp.lsp.documents import OpenDocument
from acc_lsp.lsp.loop import Pausing
from acc_lsp.lsp.waiting import in_thread
from acc_lsp.toolchain.errors import ToolError


def build_passes(opened: OpenDocument, line: int) -> Pausing[Build]:
    """Empty on any other line, and where there is no build or it does not answer."""
    if opened.settings.tools and "RUN:" in opened.document.buffer.lines[line]:
        from acc_lsp.toolchain.catalogue import catalogue

        with suppress(ToolError), driver_of(opened) as driver:
            return (yield from in_thread(lambda: catalogue(driver)))
    return {}
