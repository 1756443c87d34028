"""Rewrites ops between the spelling of LLVM 22 and 23 and that of main."""

from acc_lsp.passes.respell.ops import is_rejected_for_spelling, respell, respell_op, respell_text
from acc_lsp.passes.respell.source import respell_enums

__all__ = ["is_rejected_for_spelling", "respell", "respell_enums", "respell_op", "respell_text"]
