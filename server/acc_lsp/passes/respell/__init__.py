"""Rewrites acc ops between the spelling of LLVM 22 and 23 and that of main."""

from acc_lsp.passes.respell.ops import is_rejected_for_spelling, respell, respell_op

__all__ = ["is_rejected_for_spelling", "respell", "respell_op"]
