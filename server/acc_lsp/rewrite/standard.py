"""Short ways to create the standard ops that passes need most."""

from acc_lsp.dialect import types
from acc_lsp.rewrite.builder import Defined, Inserter, New
from acc_lsp.rewrite.nodes import SSAValue


def constant(
    at: Inserter, number: int, type_: str = "index", result: Defined | None = None
) -> SSAValue:
    literal = ("true" if number else "false") if type_ == "i1" else f"{number} : {type_}"
    stem = f"c{number}" if type_ == "index" else f"c{number}_{type_}"
    return at.create("arith.constant", {}, {"value": literal}, [result or New(stem, type_)]).result


def arithmetic(
    at: Inserter,
    result: str | SSAValue,
    name: str,
    left: SSAValue,
    right: SSAValue,
    *,
    may_wrap: bool = True,
) -> SSAValue:
    """`name` is such as `addi`. `result` is a value to define, or the stem of a new one's name."""
    flags = {} if may_wrap else {"overflowFlags": "#arith.overflow<nsw>"}
    defined = New(result, left.type) if isinstance(result, str) else result
    return at.create(f"arith.{name}", {"lhs": left, "rhs": right}, flags, [defined]).result


def index_cast(at: Inserter, value: SSAValue, result: Defined) -> SSAValue:
    return at.create("arith.index_cast", {"in": value}, results=[result]).result


def load(at: Inserter, address: SSAValue, pointer: str, result: Defined) -> SSAValue:
    """`pointer` is the address's type, with its aliases expanded."""
    return at.create(f"{_dialect(pointer)}.load", {"memref": address}, results=[result]).result


def store(at: Inserter, value: SSAValue, address: SSAValue, pointer: str) -> None:
    dialect = _dialect(pointer)
    at.create(
        f"{dialect}.store", {"value": value, "addr" if dialect == "llvm" else "memref": address}
    )


def copy(at: Inserter, source: SSAValue, target: SSAValue, pointer: str) -> None:
    """Of a memref, or of a scalar of FIR."""
    if _dialect(pointer) == "memref":
        at.create("memref.copy", {"source": source, "target": target})
    else:
        store(
            at,
            load(at, source, pointer, New("read", types.element(pointer) or "")),
            target,
            pointer,
        )


def _dialect(pointer: str) -> str:
    return types.head(pointer).lstrip("!").partition(".")[0]
