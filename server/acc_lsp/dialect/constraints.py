"""What the dialect asks of an operand's type and of an attribute, with LLVM's name for each."""

from collections.abc import Callable
from typing import Final, NamedTuple

from acc_lsp.dialect import types
from acc_lsp.syntax.parsed import Attribute, Kind


class TypeRule(NamedTuple):
    summary: str
    accepts: Callable[[str], bool]
    """True also where we cannot tell."""
    implied: str | None = None
    """The only type that fits, which custom syntax leaves out."""


def _exactly(summary: str, type_: str) -> TypeRule:
    return TypeRule(summary, lambda found: not types.differ(found, type_), type_)


def _is_pointer(type_: str) -> bool:
    return types.is_pointer_like(type_) is not False


ANY_TYPE: Final = TypeRule("any type", lambda _: True)
BOOLEAN: Final = _exactly("1-bit signless integer", "i1")
INDEX: Final = _exactly("index", "index")
BOUNDS: Final = _exactly("Type for representing acc data clause bounds information", types.BOUNDS)
TOKEN: Final = _exactly("declare token type", types.DECLARE_TOKEN)
INTEGER: Final = TypeRule("integer or index", lambda t: t == "index" or types.is_integer(t))
POINTER: Final = TypeRule("pointer-like type", _is_pointer)
POINTER_INSTANCE: Final = TypeRule("PointerLikeType instance", _is_pointer)
VARIABLE: Final = TypeRule(
    "any pointer or mappable", lambda t: _is_pointer(t) or types.is_mappable(t) is not False
)
PRIVATE_HANDLE: Final = TypeRule(
    "a private storage handle", lambda t: types.head(t) == types.PRIVATE
)
MEMREF: Final = TypeRule("memref of any type values", lambda t: types.head(t) == "memref")
NUMBER: Final = TypeRule(
    "integer or floating-point or complex-type",
    lambda t: types.is_integer(t) or types.is_float(t) or types.head(t) == "complex",
)
STREAM: Final = _exactly("GPU async token type", "!gpu.async.token")


class AttributeRule(NamedTuple):
    summary: str
    kind: Kind
    type: str = ""
    """The `Attribute.type` that it must have, if any."""
    item: "AttributeRule | None" = None

    def accepts(self, attribute: Attribute) -> bool:
        if attribute.kind is not self.kind or (self.type and attribute.type != self.type):
            # `true` is `1 : i1`, and a type's alias may stand for either.
            return (
                attribute.kind is Kind.INTEGER
                and self.kind in (Kind.BOOL, Kind.INTEGER)
                and not types.differ(attribute.type, self.type or "i1")
            )
        return self.item is None or all(map(self.item.accepts, attribute.items))


def enum(mnemonic: str, summary: str) -> AttributeRule:
    return AttributeRule(summary, Kind.DIALECT, f"acc.{mnemonic}")


def _array(summary: str, item: AttributeRule) -> AttributeRule:
    return AttributeRule(summary, Kind.ARRAY, item=item)


UNIT: Final = AttributeRule("unit attribute", Kind.UNIT)
BOOL: Final = AttributeRule("bool attribute", Kind.BOOL)
I64: Final = AttributeRule("64-bit signless integer attribute", Kind.INTEGER, "i64")
STRING: Final = AttributeRule("string attribute", Kind.STRING)
SYMBOL: Final = AttributeRule("symbol reference attribute", Kind.SYMBOL)
TYPE: Final = AttributeRule("any type attribute", Kind.TYPE)
LOCATION: Final = AttributeRule("location attribute", Kind.OTHER, "loc")
SEGMENTS: Final = AttributeRule("i32 dense array attribute", Kind.DENSE_ARRAY, "i32")
FLAGS: Final = AttributeRule("i1 dense array attribute", Kind.DENSE_ARRAY, "i1")
DEVICE: Final = enum("device_type", "built-in device type supported by OpenACC")
DEVICES: Final = _array("device type array attribute", DEVICE)
DEVICE_LIST: Final = _array("Device type attributes", DEVICE)
BOOLS: Final = _array("1-bit boolean array attribute", BOOL)
I64S: Final = _array("64-bit integer array attribute", I64)
STRINGS: Final = _array("string array attribute", STRING)
SYMBOLS: Final = _array("symbol ref array attribute", SYMBOL)
GANG_KINDS: Final = _array("gang arg type array attribute", enum("gang_arg_type", ""))
DATA_CLAUSE: Final = enum("data_clause", "data clauses supported by OpenACC")
MODIFIERS: Final = enum("data_clause_modifier", "Captures data clause modifiers")
DEFAULT: Final = enum("defaultvalue", "DefaultValue Clause")
COMBINED: Final = enum("combined_constructs", "Differentiate between combined constructs")
OPERATOR: Final = enum("reduction_operator", "built-in reduction operations supported by OpenACC")
PAR_DIM: Final = enum("par_dim", "GPU parallel dimension")
PAR_DIMS: Final = enum("par_dims", "list of GPU parallel dimensions")
DESCRIPTOR_KINDS: Final = enum("desc_kind", "descriptor kinds")
MAP_FLAGS: Final = enum("map_flags", "mapping flags")
