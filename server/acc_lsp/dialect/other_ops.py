"""The table of ops outside acc: their traits, and how their text gives their types.

These are the ops that flang and lit tests print by the thousand. Other ops of the standard
dialects go to xDSL, and about the rest we know only what their tokens show.
"""

from collections.abc import Callable
from enum import Enum, auto
from typing import Final, NamedTuple

from acc_lsp.dialect import traits as t
from acc_lsp.dialect import types, unknown_ops
from acc_lsp.dialect.constraints import TypeRule

Types = tuple[str, ...]
MaybeTypes = tuple[str | None, ...]


class Written(Enum):
    """Where and how an op writes its types."""

    ONE = auto()
    """`: T`"""
    TWO = auto()
    """`: T to U`, `: T, U` or `: T -> U`"""
    ONE_OR_TWO = auto()
    PER_OPERAND = auto()
    AFTER_NAME = auto()
    """`op T`"""
    FUNCTION = auto()
    """`: (A, B) -> C`, with the operands in the order of the text"""
    FUNCTION_UNORDERED = auto()
    """The same, where that order is not known"""
    NONE = auto()


class Typing(NamedTuple):
    """From the types written in an op, those of its operands and of its results."""

    operands: Callable[[Types], MaybeTypes] = lambda _: ()
    """By position. Operands past the end have the type `rest`."""
    results: Callable[[Types], MaybeTypes] = lambda _: ()
    written: Written = Written.ONE
    arity: int | None = None
    """How many operands it has, if that is fixed."""
    rest: str | None = None
    rule: TypeRule | None = None
    """What its first written type must be."""
    predicates: tuple[str, ...] = ()
    """The words of which one comes first in a comparison."""


def _like(summary: str, accepts: Callable[[str], bool]) -> TypeRule:
    """A scalar, or a vector or tensor of them."""

    def is_like(type_: str) -> bool:
        scalar = types.element(type_) if types.head(type_) in ("vector", "tensor") else type_
        return scalar is None or types.is_alias(scalar) or accepts(scalar)

    return TypeRule(summary, lambda type_: is_like(type_.text))


_INTEGERS: Final = _like("signless-integer-like", lambda type_: type_[0] == "i")
_FLOATS: Final = _like("floating-point-like", types.is_float)
_FIXED_WIDTH: Final = _like(
    "signless-fixed-width-integer-like", lambda type_: type_[0] == "i" and type_ != "index"
)


def _or_memref(rule: TypeRule, summary: str) -> TypeRule:
    def accepts(type_: str) -> bool:
        scalar = types.element(type_) if types.head(type_) == "memref" else type_
        return scalar is None or rule.accepts(scalar)

    return TypeRule(summary, lambda type_: accepts(type_.text))


_INDEX_CAST: Final = _or_memref(_INTEGERS, "signless-integer-like or memref of signless-integer")
_BITS: Final = _or_memref(
    _like("", lambda type_: _FIXED_WIDTH.accepts(type_) or types.is_float(type_)),
    "signless-integer-or-float-like or memref of signless-integer or float",
)
CASTS: Final = {
    f"arith.{name}": rules
    for names, rules in {
        "extsi extui trunci": (_FIXED_WIDTH, _FIXED_WIDTH),
        "extf truncf": (_FLOATS, _FLOATS),
        "sitofp uitofp": (_FIXED_WIDTH, _FLOATS),
        "fptosi fptoui": (_FLOATS, _FIXED_WIDTH),
        "index_cast index_castui": (_INDEX_CAST, _INDEX_CAST),
        "bitcast": (_BITS, _BITS),
    }.items()
    for name in names.split()
}
"""What each cast takes and gives."""


def _first(written: Types) -> Types:
    return written[:1]


def _all(written: Types) -> Types:
    return written


def _same(count: int, rule: TypeRule | None = None) -> Typing:
    return Typing(lambda written: written * count, _first, arity=count, rule=rule)


def _compare(rule: TypeRule | None, predicates: str = "") -> Typing:
    def result(written: Types) -> MaybeTypes:
        return (
            None
            if types.head(written[0]) in ("vector", "tensor") or written[0][0] == "!"
            else "i1",
        )

    words = tuple(predicates.split())
    return Typing(lambda written: written * 2, result, arity=2, rule=rule, predicates=words)


def _pointee(written: Types) -> MaybeTypes:
    return (types.element(written[0]),)


def _pointer_to(head: str) -> Typing:
    return Typing(results=lambda written: (f"{head}<{written[0]}>",), written=Written.AFTER_NAME)


_FUNCTIONAL: Final = Typing(written=Written.FUNCTION)
_FUNCTIONAL_RESULTS: Final = Typing(written=Written.FUNCTION_UNORDERED)
_CONSUMES: Final = Typing(_all, written=Written.PER_OPERAND)
_PRODUCES: Final = Typing(results=_first)
_MAKES: Final = Typing(results=_first, written=Written.AFTER_NAME)
_CAST: Final = Typing(_first, lambda written: written[1:], written=Written.TWO, arity=1)


def _each(prefix: str, names: str, typing: Typing) -> dict[str, Typing]:
    return {f"{prefix}.{name}": typing for name in names.split()}


TYPINGS: Final = {
    **_each(
        "arith",
        "addi subi muli divsi divui ceildivsi ceildivui floordivsi remsi remui andi ori "
        "xori shli shrsi shrui maxsi maxui minsi minui",
        _same(2, _INTEGERS),
    ),
    **_each(
        "arith", "addf subf mulf divf remf maximumf minimumf maxnumf minnumf", _same(2, _FLOATS)
    ),
    "arith.negf": _same(1, _FLOATS),
    "arith.cmpi": _compare(_INTEGERS, "eq ne slt sle sgt sge ult ule ugt uge"),
    "arith.cmpf": _compare(
        _FLOATS, "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true"
    ),
    "arith.select": Typing(
        lambda w: (w[0] if w[1:] else "i1", w[-1], w[-1]),
        lambda w: w[-1:],
        written=Written.ONE_OR_TWO,
        arity=3,
    ),
    **dict.fromkeys(CASTS, _CAST),
    **_each(
        "math",
        "absf sqrt rsqrt exp exp2 log log2 log10 sin cos tan asin acos atan sinh cosh tanh erf "
        "ceil floor round trunc",
        _same(1, _FLOATS),
    ),
    **_each("math", "atan2 copysign powf", _same(2, _FLOATS)),
    **_each("math", "absi ctlz cttz ctpop", _same(1, _INTEGERS)),
    "math.fpowi": Typing(_all, _first, written=Written.TWO, arity=2),
    **_each("complex", "add sub mul div pow", _same(2)),
    "complex.powi": Typing(_all, _first, written=Written.TWO, arity=2),
    **_each("memref", "alloc alloca", Typing(results=_first, rest="index")),
    "memref.get_global": _PRODUCES,
    "memref.load": Typing(_first, _pointee, rest="index"),
    "memref.store": Typing(lambda written: _pointee(written) + written, rest="index"),
    "memref.dim": Typing(_first, lambda _: ("index",), arity=2, rest="index"),
    "memref.cast": _CAST,
    "memref.dealloc": _CONSUMES,
    "func.call": _FUNCTIONAL,
    "func.constant": Typing(results=_first),
    **_each("func", "return", _CONSUMES),
    **_each("scf", "yield", _CONSUMES),
    **_each("llvm", "mlir.addressof mlir.zero mlir.undef mlir.constant", _PRODUCES),
    "llvm.alloca": _FUNCTIONAL,
    "llvm.load": Typing(_first, lambda written: written[1:], written=Written.TWO, arity=1),
    "llvm.store": _CONSUMES,
    **_each("llvm", "add sub mul fadd fsub fmul", _same(2)),
    "fir.load": Typing(_first, _pointee, arity=1),
    "fir.store": Typing(lambda written: _pointee(written) + written, arity=2),
    "fir.alloca": _pointer_to("!fir.ref"),
    "fir.allocmem": _pointer_to("!fir.heap"),
    **_each("fir", "undefined zero_bits absent", _MAKES),
    **_each("fir", "address_of dummy_scope string_lit assumed_size_extent", _PRODUCES),
    **_each("fir", "field_index", Typing(results=lambda _: ("!fir.field",), written=Written.NONE)),
    **_each("fir", "addc subc mulc divc", _same(2)),
    **_each("fir", "negc no_reassoc", _same(1)),
    "fir.cmpc": _compare(None),
    **_each("fir", "result has_value freemem", _CONSUMES),
    **_each(
        "fir",
        "array_coor box_addr boxchar_len box_dims box_elesize box_isalloc box_isarray box_isptr "
        "box_offset boxproc_host box_rank box_total_elements box_typecode box_tdesc convert "
        "coordinate_of emboxchar emboxproc extract_value insert_on_range insert_value "
        "is_assumed_size is_assumed_size_extent is_contiguous_box is_present pack_array rebox "
        "rebox_assumed_rank shape shape_shift shift unboxchar unboxproc volatile_cast",
        _FUNCTIONAL,
    ),
    **_each(
        "fir", "call declare embox slice array_load array_fetch array_update", _FUNCTIONAL_RESULTS
    ),
    "hlfir.null": _MAKES,
    "hlfir.no_reassoc": _same(1),
    **_each("hlfir", "assign destroy end_associate yield_element", _CONSUMES),
    **_each(
        "hlfir",
        "all any apply as_expr associate char_extremum char_trim cmpchar concat copy_in count "
        "cshift declare designate dot_product elemental eoshift eval_in_mem forall_index "
        "get_extent get_length index matmul matmul_transpose maxloc maxval minloc minval "
        "parent_comp product reshape set_length shape_of sum transpose",
        _FUNCTIONAL_RESULTS,
    ),
}

XDSL_TYPED: Final = ("arith.", "math.", "memref.", "complex.")
"""Dialects whose other ops xDSL types."""


def _traits(bits: int, names: str) -> dict[str, int]:
    return dict.fromkeys(names.split(), bits | t.KNOWN)


_BODY: Final = t.ORDERED | t.NEEDS_TERMINATOR
_TRAITS: Final = {
    **dict.fromkeys(TYPINGS, t.KNOWN),
    **_traits(t.ISOLATED | t.SYMBOL_TABLE, "builtin.module gpu.module"),
    **_traits(t.ISOLATED | t.SYMBOL | t.FUNCTION | _BODY, "func.func llvm.func gpu.func"),
    **_traits(t.ISOLATED | t.SYMBOL, "fir.global llvm.mlir.global memref.global"),
    **_traits(t.CALL, "func.call func.call_indirect fir.call llvm.call"),
    **_traits(t.CONSTANT, "arith.constant llvm.mlir.constant"),
    **_traits(
        t.TERMINATOR,
        "func.return cf.br cf.cond_br cf.switch scf.yield scf.condition scf.reduce "
        "scf.reduce.return affine.yield llvm.return llvm.br llvm.cond_br gpu.return "
        "gpu.terminator fir.result fir.has_value fir.unreachable fir.select fir.select_case "
        "fir.select_rank fir.select_type hlfir.yield_element",
    ),
    **_traits(
        t.LOOP | t.ORDERED,
        "scf.for scf.forall scf.parallel scf.while affine.for affine.parallel fir.do_loop "
        "fir.iterate_while fir.do_concurrent.loop",
    ),
    **_traits(
        t.ORDERED, "scf.if affine.if fir.if fir.do_concurrent hlfir.elemental hlfir.eval_in_mem"
    ),
    **_traits(_BODY, "scf.execute_region"),
    "cir.call": t.CALL,
}
_SYMBOL_ENDINGS: Final = frozenset({"func", "global", "module", "type_info"})

PARENTS: Final = {
    "func.return": ("func.func",),
    "scf.yield": ("scf.execute_region", "scf.for", "scf.if", "scf.index_switch", "scf.while"),
    "acc.yield": (
        "acc.firstprivate.recipe",
        "acc.loop",
        "acc.parallel",
        "acc.private.recipe",
        "acc.reduction.recipe",
        "acc.serial",
        "acc.atomic.update",
        "acc.compute_region",
        "acc.reduction_init",
        "acc.reduction_combine_region",
    ),
}
"""Where a terminator may stand."""


def traits_of(name: str) -> int:
    return unknown_ops.traits_of(name) | _TRAITS.get(name, 0)


def defines_symbol(name: str) -> bool:
    return name.rpartition(".")[2] in _SYMBOL_ENDINGS
