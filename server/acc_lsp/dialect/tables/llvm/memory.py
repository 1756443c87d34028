"""The `llvm` ops that allocate, address, read and write memory."""

from typing import TYPE_CHECKING, Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect.effects import PURE, Effects
from acc_lsp.dialect.schema import OpSpec, custom, same
from acc_lsp.dialect.tables.llvm import type_table as k
from acc_lsp.dialect.tables.llvm.values import NO_FLAGS
from acc_lsp.dialect.verifying import View
from acc_lsp.syntax.parsed import Kind

if TYPE_CHECKING:
    from acc_lsp.dialect.printing import Printing
    from acc_lsp.dialect.reading import Reading

_DYNAMIC_INDEX: Final = -(2**31)
"""In `rawConstantIndices`, it stands for the next operand."""
_WRAPPING: Final = {"inbounds": 3, "none": 0, "inbounds_flag": 1, "nusw": 2, "nuw": 4}


def _read_wrapping(reading: "Reading") -> None:
    cursor, bits = reading.cursor, 0
    while cursor.token in _WRAPPING:
        bits |= _WRAPPING[cursor.take()]
        if not cursor.accept("|"):
            break
    if bits:
        reading.made("noWrapFlags", Kind.INTEGER, str(bits), "i32")


def _print_wrapping(printing: "Printing") -> None:
    given = printing.attribute("noWrapFlags")
    bits, names = (given and given.integer) or 0, []
    for name, mask in _WRAPPING.items():
        if mask and bits & mask == mask:
            names.append(name)
            bits &= ~mask
    printing.write("|".join(names))


def _read_indices(reading: "Reading") -> None:
    cursor, numbers = reading.cursor, []
    for _ in cursor.commas():
        if cursor.token.startswith("%"):
            reading.add("dynamicIndices", [cursor.use()])
            numbers.append(_DYNAMIC_INDEX)
        elif cursor.token == "-" or cursor.token[:1].isdigit():
            numbers.append(cursor.number("i32").integer or 0)
        else:
            cursor.fail("expected SSA operand")
    reading.dense("rawConstantIndices", numbers, "i32")


def _print_indices(printing: "Printing") -> None:
    names = (operand.name for operand in printing.operands("dynamicIndices"))
    items = printing.items("rawConstantIndices")
    shown = (next(names, "") if one.integer == _DYNAMIC_INDEX else one.value for one in items)
    printing.write(", ".join(shown))


def _getelementptr(view: View) -> str | None:
    numbers, type_ = view.integers("rawConstantIndices"), view.type("elem_type")
    if numbers.count(_DYNAMIC_INDEX) != view.count("dynamicIndices"):
        return "expected as many dynamic indices as specified in 'rawConstantIndices'"
    for position, number in enumerate(numbers[1:], 1):
        members = type_["members"]
        if type_.name in (k.ARRAY, "vector") and type_.element:
            type_ = type_.element
        elif type_.name not in ("", k.STRUCT):
            return f"type '{type_}' cannot be indexed (index #{position})"
        elif not isinstance(members, tuple):
            break
        elif number == _DYNAMIC_INDEX:
            return f"expected index {position} indexing a struct to be constant"
        elif not 0 <= number < len(members):
            return f"index {position} indexing a struct is out of bounds"
        else:
            type_ = members[number]
    return None


def _access(view: View) -> str | None:
    if view.integer("ordering") and not view.has("alignment"):
        return "expected alignment for atomic access"
    return None


def _addressof(view: View) -> str | None:
    target = view.symbol("global_name")
    if target and target.name in (
        "llvm.func",
        "llvm.mlir.global",
        "llvm.mlir.alias",
        "llvm.mlir.ifunc",
    ):
        return None
    return (
        "must reference a global defined by 'llvm.mlir.global', 'llvm.mlir.alias' or 'llvm.func' "
        "or 'llvm.mlir.ifunc'"
    )


# LLVM leaves the number 3 unused.
_ORDERING: Final = c.integer_enum(
    "not_atomic unordered monotonic consume acquire release acq_rel seq_cst",
    "Atomic ordering for LLVM's memory model",
)
_SCOPE: Final = "(`syncscope` `(` $syncscope^ `)`)?"
_ATOMIC: Final = f"(`atomic` {_SCOPE} $ordering^)?"
_ALIASING: Final = {"access_groups? alias_scopes? noalias_scopes? tbaa?": c.ARRAY}
_MEMORY: Final = {
    "alignment?": c.I64,
    "volatile_?": c.UNIT,
    "syncscope?": c.STRING,
    **_ALIASING,
}
_ACCESS: Final = {
    **_MEMORY,
    "nontemporal? invariantGroup?": c.UNIT,
    "ordering?": _ORDERING._replace(default="0"),
}


def _copy(name: str, about: str) -> OpSpec:
    return OpSpec(
        f"llvm.intr.{name}",
        None,
        about,
        operands={"dst src": k.ADDRESS, "len": c.SIGNLESS},
        attributes={"isVolatile": c.integer(1), **_ALIASING, "arg_attrs?": c.DICTIONARIES},
        effects=Effects(reads="src", writes="dst"),
    )


OPS: Final = [
    _copy("memcpy", "Copies a number of bytes between places that do not overlap."),
    _copy("memmove", "Copies a number of bytes between places that may overlap."),
    OpSpec(
        "llvm.alloca",
        "(`inalloca` $inalloca^)? $arraySize `x` $elem_type attr-dict `:` "
        "functional-type(operands, results)",
        "Reserves stack memory for a number of values of a type.",
        operands={"arraySize": c.SIGNLESS},
        results={"res": k.ADDRESS},
        attributes={"alignment?": c.I64, "elem_type": c.TYPE, "inalloca?": c.UNIT},
        effects=Effects(allocates="stack"),
    ),
    OpSpec(
        "llvm.load",
        f"(`volatile` $volatile_^)? $addr {_ATOMIC} (`invariant` $invariant^)? "
        "(`invariant_group` $invariantGroup^)? (`dereferenceable` `` $dereferenceable^)? "
        "attr-dict `:` type($addr) `->` type($res)",
        "Reads a value of a type at an address.",
        operands={"addr": k.ADDRESS},
        results={"res": k.SIZED},
        attributes={
            **_ACCESS,
            "invariant?": c.UNIT,
            "dereferenceable?": c.enum("llvm.dereferenceable", "LLVM dereferenceable attribute"),
        },
        effects=Effects(reads="addr"),
        verify=_access,
    ),
    OpSpec(
        "llvm.store",
        f"(`volatile` $volatile_^)? $value `,` $addr {_ATOMIC} "
        "(`invariant_group` $invariantGroup^)? attr-dict `:` type($value) `,` type($addr)",
        "Writes a value to an address.",
        operands={"value": k.SIZED, "addr": k.ADDRESS},
        attributes=_ACCESS,
        effects=Effects(writes="addr", stored="value"),
        verify=_access,
    ),
    OpSpec(
        "llvm.atomicrmw",
        f"(`volatile` $volatile_^)? $bin_op $ptr `,` $val {_SCOPE} $ordering "
        "attr-dict `:` type($ptr) `,` type($val)",
        "Combines a value into the one at an address, atomically, and gives the old one.",
        operands={"ptr": k.ADDRESS, "val": k.SIZED},
        results={"res": k.SIZED},
        attributes={
            "bin_op": c.integer_enum(
                "xchg add sub _and nand _or _xor max min umax umin fadd fsub fmax fmin uinc_wrap "
                "udec_wrap usub_cond usub_sat fmaximum fminimum fmaximumnum fminimumnum",
                "llvm.atomicrmw binary operations",
            ),
            "ordering": _ORDERING,
            **_MEMORY,
        },
        ties=[same("val res", "failed to verify that result #0 and operand #1 have the same type")],
        effects=Effects(reads="ptr", writes="ptr"),
    ),
    OpSpec(
        "llvm.getelementptr",
        [
            custom(_read_wrapping, _print_wrapping, "[inbounds | nuw]"),
            "$base `[`",
            custom(_read_indices, _print_indices, "%index | N, ..."),
            "`]` attr-dict `:` functional-type(operands, results) `,` $elem_type",
        ],
        """Computes an address. The first index steps over whole values of the last type, and the
        others go into it.""",
        operands={"base": k.ADDRESSES, "dynamicIndices*": k.INTEGERS},
        results={"res": k.ADDRESSES},
        attributes={
            "rawConstantIndices": c.SEGMENTS,
            "elem_type": c.TYPE,
            "noWrapFlags?": NO_FLAGS,
        },
        effects=Effects(views="base", part=True, indices="dynamicIndices"),
        verify=_getelementptr,
        example="llvm.getelementptr %«base»[%«i»] : (!llvm.ptr, «i64») -> !llvm.ptr, «f32»",
    ),
    OpSpec(
        "llvm.mlir.addressof",
        "$global_name attr-dict `:` type($res)",
        "Gives the address of a global or of a function.",
        results={"res": k.ADDRESS},
        attributes={"global_name": c.FLAT_SYMBOL},
        effects=Effects(address_of="global_name"),
        verify_around=_addressof,
    ),
    OpSpec(
        "llvm.intr.stacksave",
        "attr-dict `:` type($res)",
        "Notes how far the stack has grown, for `llvm.intr.stackrestore`.",
        results={"res": k.COMPATIBLE},
        effects=PURE,
    ),
    OpSpec(
        "llvm.intr.stackrestore",
        "$ptr attr-dict `:` type($ptr)",
        "Releases the stack memory that was reserved since an `llvm.intr.stacksave`.",
        operands={"ptr": k.ADDRESS},
        effects=PURE,
    ),
]
