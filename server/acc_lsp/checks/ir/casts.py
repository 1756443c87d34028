"""The types between which the casts of the arith dialect convert."""

import re
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.checks.ir.constraints import TYPE
from acc_lsp.checks.rule import Findings, Reads, check, op_error
from acc_lsp.dialect import types, xdsl_bridge
from acc_lsp.dialect.other_ops import CASTS
from acc_lsp.syntax.tree import Op

# The verifiers of xDSL on which a test shows that it agrees with LLVM, for scalars.
_XDSL_VERIFIERS: Final = {
    **{f"arith.{name}": name for name in ("extsi", "extui", "trunci", "index_cast")},
    "arith.index_castui": "index_cast",
}
_WIDTH: Final = re.compile(r"[0-9]{1,9}")


@check(
    *CASTS, when=lambda parsed: len(parsed.uses) == 1 and parsed.result_types, reads=Reads.OWN_TEXT
)
def cast_fits_types(op: Op, index: Index) -> Findings:
    use = op.parsed.uses[0]
    written = use.type or "", (op.parsed.result_types or ("",))[0]
    source, target = map(index.aliases.expand_type, written)
    if not source or "!" in source + target:
        return
    for what, rule, type_ in zip(
        ("operand", "result"), CASTS[op.name], (source, target), strict=True
    ):
        if not rule.accepts(type_):
            message = f"{what} #0 must be {rule.summary}, but got '{type_}'"
            yield TYPE.at(op, use.span, op_error(op, message))
            return
    if _shapes_differ(source, target):
        message = "requires the same shape for all operands and results"
        yield TYPE.at(op, use.span, op_error(op, message))
    elif ("<" in source and types.head(source) != types.head(target)) or _scalars_clash(
        op.name, source, target
    ):
        message = f"operand type '{source}' and result type '{target}' are cast incompatible"
        yield TYPE.at(op, use.span, op_error(op, message))


def _shapes_differ(source: str, target: str) -> bool:
    sizes, others = types.dimensions(source), types.dimensions(target)
    if sizes is None or others is None:
        return ("<" in source) != ("<" in target)
    return types.sizes_differ(sizes, others)


def _scalars_clash(name: str, *both: str) -> bool:
    source, target = (types.element(type_) if "<" in type_ else type_ for type_ in both)
    if source is None or target is None:
        return False
    if verifier := _XDSL_VERIFIERS.get(name):
        facts = xdsl_bridge.read_op(f"%0 = arith.{verifier} %1 : {source} to {target}")
        return bool(facts and facts.error)
    growth = _width(target) - _width(source)
    return {
        "arith.extf": growth <= 0,
        "arith.truncf": growth >= 0,
        "arith.bitcast": growth != 0,
    }.get(name, False)


def _width(scalar: str) -> int:
    digits = _WIDTH.search(scalar)
    return 19 if scalar == "tf32" else int(digits[0]) if digits else 0
