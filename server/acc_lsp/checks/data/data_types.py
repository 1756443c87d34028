"""What a data op says about its variable, against the variable's type."""

from collections.abc import Iterator
from math import prod
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.origins import constant_of
from acc_lsp.analysis.values import resolve
from acc_lsp.checks.data.recipes import recipe_example
from acc_lsp.checks.examples import ARRAY, on_arrays
from acc_lsp.checks.rule import Findings, Reads, Related, Rule, Severity, acc_check
from acc_lsp.checks.wording import replacing
from acc_lsp.dialect import types
from acc_lsp.dialect.model import AccOp, model_of
from acc_lsp.dialect.tables.acc.ops import DATA_ROLES
from acc_lsp.dialect.types import Type
from acc_lsp.syntax.parsed import ParsedOp, Use
from acc_lsp.syntax.tree import Op


def _device_pointer(clause: str) -> str:
    return f"%d = acc.deviceptr varPtr(%a : {ARRAY}) {clause} -> {ARRAY}\n"


def _section(last: int) -> str:
    return on_arrays(
        f"%last = arith.constant {last} : index\n%s = acc.bounds upperbound(%last : index)\n",
        _device_pointer("bounds(%s)"),
    )


def _private(type_: str) -> str:
    return (
        f"{recipe_example('memref<f32>')}%a = memref.alloc() : {type_}\n"
        f"%p = acc.private varPtr(%a : {type_}) recipe(@p) -> {type_}\n"
    )


VAR_TYPE: Final = Rule(
    "var-type-mismatch",
    Severity.WARNING,
    "A `varType` contradicts the type of its pointer.",
    "The size of the transfer comes from `varType`, so too much or too little is moved.",
    bad=on_arrays(_device_pointer("varType(tensor<3xi8>)")),
    good=on_arrays(_device_pointer("varType(tensor<8xf32>)")),
)
BOUNDS: Final = Rule(
    "bounds-out-of-range",
    Severity.WARNING,
    "Constant bounds reach beyond the memref.",
    """Bounds count from 0, and the upper bound is inclusive. Bounds that fit when they are counted
    from their `startIdx` are accepted.""",
    bad=_section(8),
    good=_section(7),
    in_tests=False,
)
RECIPE_TYPE: Final = Rule(
    "recipe-type-mismatch",
    Severity.WARNING,
    "A variable is privatized with a recipe of another type.",
    "The recipe's regions are inlined with the variable as their argument.",
    bad=_private("memref<i32>"),
    good=_private("memref<f32>"),
)

_DATA_OPS: Final = (*DATA_ROLES, "map_info")
_ARRAYS: Final = ("memref", "tensor", "!fir.array", "!llvm.array")
_COMPARABLE: Final = ("index", "complex", "!fir.logical", "!fir.type")


def _layout(type_: Type) -> tuple[tuple[int | None, ...] | None, Type]:
    return (
        (type_.shape, type_.element) if type_.name in _ARRAYS and type_.element else (None, type_)
    )


def _is_comparable(element: Type) -> bool:
    return element.is_integer or element.is_float or element.name in _COMPARABLE


def _contradicts(pointer: Type, var_type: Type, *, is_whole: bool) -> bool:
    is_memref = pointer.name == "memref"
    sizes, element = _layout(pointer if is_memref else pointer.element or pointer)
    said_sizes, said_element = _layout(var_type)
    # FIR addresses untyped storage, such as a common block, as bytes.
    if not (_is_comparable(element) and _is_comparable(said_element)) or (
        element.text == "i8" and not is_memref
    ):
        return False
    if types.differ(element, said_element):
        return True
    if not (sizes and said_sizes and is_whole):
        return False
    if len(sizes) == len(said_sizes):
        return types.sizes_differ(sizes, said_sizes)
    counts = [prod(filter(None, known)) for known in (sizes, said_sizes) if None not in known]
    return len(set(counts)) == 2


@acc_check(*_DATA_OPS, reads=Reads.OWN_TEXT, only_warns=True)
def var_type_fits_pointer(op: Op, model: AccOp, _: Index) -> Findings:
    var, given = model.use("var"), model.attributes.get("varType")
    if not (var and var.type and given and given.value and types.is_pointer_like(var.type)):
        return
    pointee = types.element(var.type)
    if given.value != pointee and _contradicts(
        types.parse(var.type), types.parse(given.value), is_whole=not model.uses("bounds")
    ):
        yield VAR_TYPE.at(
            op,
            given.span,
            f"`varType` is `{given.value}`, but the pointer is a `{var.type}`",
            Related(op, var.span, "the pointer"),
            fixes=[replacing(op, given.span, pointee)] if pointee else [],
        )


def _has_bounds(parsed: ParsedOp) -> bool:
    model = model_of(parsed)
    if model is None or not model.uses("bounds"):
        return False
    return not (parsed.uses[0].type or "").startswith("!fir.")


@acc_check(*_DATA_OPS, when=_has_bounds, only_warns=True)
def bounds_fit_memref(op: Op, model: AccOp, index: Index) -> Findings:
    var = model.use("var") or model.uses("accVar")[0]
    sizes, uses = types.dimensions(var.type or ""), model.uses("bounds")
    if not sizes or len(sizes) != len(uses):
        return
    # The innermost dimension comes first, but LLVM's tests also list them the other way round.
    if not any(_excesses(op, uses, sizes, index)):
        return
    larger = [a and b and max(a, b) for a, b in zip(sizes, reversed(sizes), strict=True)]
    surest = list(_excesses(op, uses, larger, index))
    for use, related, excess in surest or _excesses(op, uses, sizes[::-1], index):
        message = f"{excess} of `{var.type}`"
        yield BOUNDS.at(op, use.span, message, related, cause=(BOUNDS, related.op, message))


def _excesses(
    op: Op, uses: list[Use], sizes: list[int | None], index: Index
) -> Iterator[tuple[Use, Related, str]]:
    for use, size in zip(uses, sizes, strict=True):
        value = resolve(op, use)
        bounds = index.model(value.op) if value and value.op.name == "acc.bounds" else None
        if value and bounds and (found := _excess(value.op, bounds, size, index)):
            yield use, Related(value.op, bounds.place_of(found[0]), "given here"), found[1]


def _excess(op: Op, model: AccOp, size: int | None, index: Index) -> tuple[str, str] | None:
    """The clause at fault, and what is wrong with it."""
    lower, upper, extent = (
        constant_of(op, model.use(name), index) for name in ("lowerbound", "upperbound", "extent")
    )
    if extent == 0 or (lower is not None and upper is not None and upper < lower):
        return None
    if lower is not None and lower < 0:
        return "lowerbound", f"the lower bound {lower} is before index 0"
    if size is None:
        return None
    beyond = f"beyond the last index, {size - 1},"
    # LLVM's own tests also count from `startIdx`. Bounds that fit when read so are let pass.
    base = constant_of(op, model.use("startIdx"), index) or 0
    if base > 0 and lower is not None and lower >= base:
        last = lower + (extent or 1) - 1 if upper is None else upper
        if last < base + size and (extent or 0) <= size:
            return None
    if upper is not None and upper >= size:
        return "upperbound", f"the upper bound {upper} is {beyond}"
    # Beside an upper bound, flang gives the extent of the whole dimension.
    start = 0 if model.use("upperbound") else lower or 0
    if extent is not None and start + extent > size:
        return "extent", f"{extent} elements from index {start} reach {beyond}"
    return None


def _plain(type_: str) -> str:
    """flang shares a recipe between variables that are volatile and those that are not."""
    return type_.replace(", volatile>", ">")


@acc_check(
    "private",
    "firstprivate",
    "reduction",
    when=lambda parsed: "recipe" in parsed.attributes,
    only_warns=True,
)
def recipe_fits_variable(op: Op, model: AccOp, index: Index) -> Findings:
    named = model.attributes["recipe"].span
    recipe = index.symbols.resolve(op, named)
    its_model = index.model(recipe) if recipe and recipe.name == f"{op.name}.recipe" else None
    if recipe is None or its_model is None:
        return
    wanted, var = its_model.attributes["type"], model.uses("var")[0]
    # The recipe of an array section is for the section's type, which is the result's.
    own = (var.type or "!?", *(op.parsed.result_types or ()))
    if all(index.aliases.differ(_plain(wanted.value), _plain(type_)) for type_ in own):
        message = f"`{op.text(named)}` is a recipe for `{wanted.value}`, not for `{var.type}`"
        yield RECIPE_TYPE.at(op, named, message, Related(recipe, wanted.span, "the recipe's type"))
