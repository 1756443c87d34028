"""Rewrites ops between the spelling of LLVM 22 and 23 and that of main."""

from acc_lsp.passes.respell.enums import respell_enums
from acc_lsp.passes.respell.ops import is_rejected_for_spelling, respell_op, respell_text

__all__ = ["is_rejected_for_spelling", "respell_enums", "respell_op", "respell_text"]
