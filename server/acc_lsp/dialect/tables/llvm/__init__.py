"""The `llvm` dialect. Its ops for scalars, memory and calls have rows, and the rest only names."""

from typing import Final

from acc_lsp.dialect.releases import ALL, since
from acc_lsp.dialect.schema import AttributeSpec, Body, Dialect, enum_attribute
from acc_lsp.dialect.tables.llvm import functions, memory, values
from acc_lsp.dialect.tables.llvm.type_table import TYPES

_INSTRUCTIONS: Final = """
    blockaddress blocktag call_intrinsic cmpxchg comdat comdat_selector dso_local_equivalent
    extractelement fence freeze indirectbr inline_asm insertelement invoke landingpad
    linker_options mlir.alias mlir.global_ctors mlir.global_dtors mlir.ifunc mlir.none module_flags
    resume shufflevector switch va_arg
"""
_REDUCTIONS: Final = "add and fadd fmax fmin fmul mul or smax smin umax umin xor"
_INTRINSICS: Final = {
    "": """abs acos annotation asin assume atan atan2 bitreverse bswap ceil cos cosh ctlz ctpop cttz
        debugtrap eh.typeid.for exp exp10 exp2 expect expect.with.probability floor frexp fshl fshr
        get.active.lane.mask invariant.end invariant.start is.constant is.fpclass
        launder.invariant.group ldexp lifetime.end lifetime.start llrint llround log log10 log2
        lrint lround memcpy.inline memset memset.inline nearbyint pow powi prefetch
        ptr.annotation ptrmask rint round roundeven scmp sin sincos sinh ssa.copy stepvector
        strip.invariant.group tan tanh threadlocal.address trap trunc ubsantrap ucmp vacopy vaend
        var.annotation vastart vscale
        sadd.sat sshl.sat ssub.sat uadd.sat ushl.sat usub.sat sadd.with.overflow smul.with.overflow
        ssub.with.overflow uadd.with.overflow umul.with.overflow usub.with.overflow""",
    "coro.": "align begin end free id promise resume save size suspend",
    "dbg.": "declare label value",
    "experimental.": "noalias.scope.decl vp.strided.load vp.strided.store",
    "experimental.constrained.": "fpext fptrunc sitofp uitofp",
    "masked.": "compressstore expandload gather load scatter store",
    "matrix.": "column.major.load column.major.store multiply transpose",
    "vector.": "deinterleave2 extract insert interleave2",
    "vector.reduce.": f"{_REDUCTIONS} fmaximum fminimum",
    "vp.reduce.": _REDUCTIONS,
    "vp.": """add and ashr fadd fdiv fma fmul fmuladd fneg fpext fptosi fptoui fptrunc frem fsub
        inttoptr load lshr merge mul or ptrtoint sdiv select sext shl sitofp smax smin srem store
        sub trunc udiv uitofp umax umin urem xor zext""",
}
_INTRINSICS_SINCE_23: Final = {
    "": "arithmetic.fence fake.use",
    "experimental.constrained.": "fadd fdiv fma fmul fmuladd frem fsub",
}


def _names(families: dict[str, str]) -> str:
    return " ".join(
        f"intr.{prefix}{name}" for prefix, names in families.items() for name in names.split()
    )


def _unchecked(about: str) -> AttributeSpec:
    return AttributeSpec(Body.UNCHECKED, about=about)


DIALECT: Final = Dialect(
    "llvm",
    "LLVM IR as ops, which is where lowering ends.",
    ops=[*values.OPS, *memory.OPS, *functions.OPS],
    types=TYPES,
    attributes={
        "fastmath": enum_attribute(
            "none nnan ninf nsz arcp contract afn reassoc fast",
            "::mlir::LLVM::FastmathFlags",
            "Which of the rules for floats the optimiser may break.",
            combines=True,
            separator=", ",
            record="LLVM_FastmathFlagsAttr",
        ),
        "linkage": enum_attribute(
            functions.LINKAGES, "::mlir::LLVM::Linkage", "How the linker treats a symbol."
        ),
        "cconv": enum_attribute(
            functions.CONVENTIONS, "::mlir::LLVM::CConv", "How arguments and results are passed."
        ),
        "tailcallkind": enum_attribute(
            functions.TAIL_CALLS,
            "::mlir::LLVM::TailCallKind",
            "Whether a call may, or must, reuse the caller's frame.",
        ),
        "dereferenceable": _unchecked("How many bytes may be read at an address."),
        "loop_annotation": _unchecked("Asks LLVM to unroll or vectorise a loop, or not to."),
    },
    other_ops={
        f"{_INSTRUCTIONS} {_names(_INTRINSICS)}": ALL,
        f"mlir.metadata_as_value named_metadata ptrtoaddr {_names(_INTRINSICS_SINCE_23)}": since(
            "23"
        ),
    },
    all_attributes=False,
    no_such_type="unknown LLVM type: {}",
)
