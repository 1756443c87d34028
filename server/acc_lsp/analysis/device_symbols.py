"""Which symbols device code may use as they are."""

from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.levels import ANY_DEVICE, named_devices
from acc_lsp.analysis.regions import has_body, is_within
from acc_lsp.analysis.routines import ROUTINE_INFO, SPECIALIZED
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.model import NO_DEVICE
from acc_lsp.dialect.releases import Feature, has, since
from acc_lsp.syntax.tree import Op

DECLARE: Final = "acc.declare"

# The word after `llvm.` in the name of an intrinsic.
_INTRINSIC_FAMILIES: Final = frozenset(
    """
    aarch64 amdgcn arm bpf dx hexagon loongarch mips nvvm ppc r600 riscv s390 spv ve wasm x86 xcore
    abs acos annotation arithmetic asin assume atan atan2 bitreverse bswap canonicalize ceil
    clear_cache convert copysign coro cos cosh ctlz ctpop cttz dbg debugtrap donothing eh exp exp10
    exp2 expect experimental fabs floor fma fmuladd fptosi fptoui fptrunc frameaddress frexp fshl
    fshr get invariant is launder ldexp lifetime llrint llround log log10 log2 lrint lround masked
    matrix maximum maximumnum maxnum memcpy memmove memset minimum minimumnum minnum modf nearbyint
    objectsize pow powi prefetch ptr ptrmask read_register readcyclecounter readsteadycounter reset
    returnaddress rint round roundeven sadd scmp sdiv set sideeffect sin sincos sincospi sinh smax
    smin smul sqrt sshl ssub stackrestore stacksave stepvector strip tan tanh threadlocal trap trunc
    uadd ubsantrap ucmp udiv umax umin umul ushl usub va_copy va_end va_start var vector vp vscale
    write_register
    """.split()  # noqa: SIM905 - a list of words reads better
)


def attribute_text(op: Op, name: str) -> str:
    """As written, or "" if the op has no such attribute."""
    attribute = op.parsed.attributes.get(name)
    return op.text(attribute.span) if attribute else ""


def comes_with_compiler(function: Op) -> bool:
    """A function of flang's runtime, a Fortran intrinsic or a C function: nobody can mark those."""
    kinds = attribute_text(function, "fir.proc_attrs")
    is_foreign = not has_body(function) and ("intrinsic" in kinds or "bind_c" in kinds)
    return is_foreign or "fir.runtime" in function.parsed.attributes


def is_valid_on_device(symbol: Op, index: Index) -> bool:
    attributes = symbol.parsed.attributes
    if ROUTINE_INFO in attributes or SPECIALIZED in attributes or DECLARE in attributes:
        return True
    if is_within(symbol, "gpu.module"):
        return True
    if symbol.parsed.traits & t.FUNCTION:
        return _is_intrinsic(symbol) or (
            has(index.release, Feature.DEVICE_RUNTIME) and comes_with_compiler(symbol)
        )
    storage = attribute_text(symbol, "data_attr")
    return index.release in since("23") and "cuf" in storage and "pinned" not in storage


def _is_intrinsic(function: Op) -> bool:
    if has_body(function):
        return False
    prefix, _, rest = (function.symbol or "").partition(".")
    return (
        prefix == "llvm"
        and rest.partition(".")[0] in _INTRINSIC_FAMILIES
        and "private" in attribute_text(function, "sym_visibility")
    )


def is_bound(routine: Op, index: Index, device: str) -> bool:
    """Whether a `bind` sends the device to another function."""
    model = index.model(routine)
    bound = {entry.device for entry in model.entries("bind")} if model else set()
    if not model or not bound:
        return False
    is_unnamed = device not in named_devices(model)
    return NO_DEVICE in bound or device in bound or (is_unnamed and ANY_DEVICE in bound)
