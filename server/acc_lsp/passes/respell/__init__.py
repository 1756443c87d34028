"""Rewrites acc ops between the spelling of LLVM 22 and 23 and that of main."""

from acc_lsp.passes.respell.ops import respell, respell_op
from acc_lsp.passes.respell.source import RespellError

__all__ = ["RespellError", "respell", "respell_op"]
