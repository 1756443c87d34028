"""The ways in which a job for the user's build ends without a result."""

from typing import Final

HOW_TO_NAME_A_BUILD: Final = (
    "name a folder of LLVM's programs with --tools, ACC_LSP_TOOLS or the editor's setting `tools`"
)
NEEDS_BUILD: Final = f"this needs a build of LLVM; {HOW_TO_NAME_A_BUILD}"


class ToolError(Exception):
    """Says, for the user, why a program gave no answer."""


class CancelledError(Exception):
    """A newer run has taken this one's place, so there is nothing to report."""
