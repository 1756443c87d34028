"""Which ops make the code inside them run on the device. `sides` adds what calls do."""

from collections.abc import Iterable
from typing import Final

from acc_lsp.dialect import traits as t
from acc_lsp.dialect.model import op_model
from acc_lsp.syntax.parsed import ParsedOp
from acc_lsp.syntax.tree import Op

SPECIALIZED: Final = "acc.specialized_routine"
UNSURE: Final = "?"

_CUDA_KIND: Final = "cuf.proc_attr"
_OTHER_MODELS: Final = ("cuf.", "omp.")


def offloaded_by(around: Iterable[Op]) -> str:
    """The name of the first op that offloads, else `UNSURE` if one might, else ""."""
    answer = ""
    for op in around:
        parsed = op.parsed
        if _offloads(parsed):
            return parsed.name
        is_other_model = _CUDA_KIND in parsed.attributes or parsed.name.startswith(_OTHER_MODELS)
        if is_other_model or parsed.broken or not parsed.traits & t.KNOWN:
            answer = UNSURE
    return answer


def _offloads(parsed: ParsedOp) -> bool:
    model = op_model(parsed)
    if model and model.spec.effects and model.spec.effects.offloads:
        return True
    is_recipe = parsed.traits & t.ACC and parsed.name.endswith(".recipe")
    return bool(is_recipe) or parsed.name.startswith("gpu.") or SPECIALIZED in parsed.attributes
