"""What a row asks of a type, an attribute or a region, with LLVM's name for each."""

from collections.abc import Callable
from typing import Final, NamedTuple

from acc_lsp.dialect import types
from acc_lsp.dialect.releases import since
from acc_lsp.dialect.types import Type
from acc_lsp.syntax.parsed import Attribute, Kind


class TypeRule(NamedTuple):
    summary: str
    test: Callable[[Type], object]
    implied: str | None = None
    """The only type that fits, which custom syntax leaves out."""
    parsed_as: str | None = None
    """In custom form, LLVM's parser refuses another kind of type, and names this one, if any."""
    since_23: str = ""
    """Its summary from LLVM 23 on, if that is another."""

    def summary_in(self, release: str) -> str:
        if release not in since("23"):
            return self.summary
        return self.since_23 or self.summary.replace("any type", "any non-token type")

    def accepts(self, text: str) -> bool:
        """True also where we cannot tell."""
        type_ = types.parse(text)
        return type_.is_unknown or bool(self.test(type_))


def exactly(summary: str, text: str) -> TypeRule:
    kind = text[1:] if text[0] == "!" else "builtin.index" if text == "index" else "builtin.integer"
    return TypeRule(summary, lambda type_: not types.differ(type_, text), text, kind)


def named(summary: str, *names: str) -> TypeRule:
    return TypeRule(summary, lambda type_: type_.name in names)


def any_of(*rules: TypeRule) -> TypeRule:
    summary = " or ".join(rule.summary for rule in rules)
    return TypeRule(summary, lambda type_: any(rule.test(type_) for rule in rules))


def scalar_of(type_: Type) -> Type:
    """The element of a vector or tensor, or else the type itself."""
    return type_.element if type_.name in ("vector", "tensor") and type_.element else type_


def like(summary: str, test: Callable[[Type], object]) -> TypeRule:
    """A scalar, or a vector or tensor of them."""
    return TypeRule(summary, lambda type_: test(scalar_of(type_)))


def _with_trait(traits: int) -> Callable[[Type], object]:
    return lambda type_: type_.is_opaque or type_.traits & traits


ANY_TYPE: Final = TypeRule("any type", lambda _: True)
BOOLEAN: Final = exactly("1-bit signless integer", "i1")
I32_TYPE: Final = exactly("32-bit signless integer", "i32")
I64_TYPE: Final = exactly("64-bit signless integer", "i64")
INDEX: Final = exactly("index", "index")
SIGNLESS: Final = named("signless integer", "i")
SIGNLESS_OR_INDEX: Final = named("signless integer or index", "i", "index")
ANY_INTEGER: Final = named("integer", "i", "si", "ui")
INTEGER: Final = any_of(ANY_INTEGER, INDEX)
FLOAT: Final = TypeRule("floating-point", lambda type_: type_.is_float)
COMPLEX: Final = named("complex-type", "complex")
NUMBER: Final = any_of(ANY_INTEGER, FLOAT, COMPLEX)
FUNCTION: Final = named("function type", types.FUNCTION)
MEMREF: Final = TypeRule(
    "memref of any type values",
    lambda type_: type_.name == "memref" and type_.shape is not None,
    parsed_as="builtin.memref",
)

BOUNDS: Final = exactly("Type for representing acc data clause bounds information", types.BOUNDS)
TOKEN: Final = exactly("declare token type", types.DECLARE_TOKEN)
POINTER: Final = TypeRule("pointer-like type", _with_trait(types.POINTER_LIKE), parsed_as="")
POINTER_INSTANCE: Final = TypeRule("PointerLikeType instance", _with_trait(types.POINTER_LIKE))
VARIABLE: Final = TypeRule(
    "any pointer or mappable", _with_trait(types.POINTER_LIKE | types.MAPPABLE)
)
PRIVATE_HANDLE: Final = named(
    "Handle type for privatized storage across parallel dimensions", types.PRIVATE
)
STREAM: Final = exactly("GPU async token type", "!gpu.async.token")


class AttributeRule(NamedTuple):
    summary: str
    kind: Kind
    type: str = ""
    """The `Attribute.type` that it must have, if any."""
    item: "AttributeRule | None" = None
    test: Callable[[Attribute], object] | None = None
    """What else it must pass. With the kind OTHER and no type, that alone decides."""
    cases: tuple[str, ...] = ()
    """The words for 0, 1 and so on, of an enum that is kept as an integer."""
    default: str | None = None
    """The `Attribute.value` that it has where it is left out."""
    is_name: bool = False
    """A string that custom form writes as `@name`, to define a symbol."""
    is_discardable: bool = False
    """The op relies on it, but LLVM keeps it in the dictionary and not among the properties."""
    is_judged: bool = True
    """Not so where older releases take the name for a discardable attribute."""

    @property
    def takes_any_kind(self) -> bool:
        return self.kind is Kind.OTHER and not self.type

    def accepts(self, attribute: Attribute) -> bool:
        if not (self.takes_any_kind or self._has_kind(attribute)):
            return not self.is_judged
        if self.cases and not 0 <= (attribute.integer or 0) < len(self.cases):
            return False
        items_fit = self.item is None or all(map(self.item.accepts, attribute.items))
        return items_fit and (self.test is None or bool(self.test(attribute)))

    def _has_kind(self, attribute: Attribute) -> bool:
        if attribute.kind is self.kind and self.type in ("", attribute.type):
            return True
        # `true` is `1 : i1`, and a type's alias may stand for either.
        if attribute.kind is Kind.BOOL:
            return self.kind is Kind.INTEGER and self.type in ("", "i1")
        return (
            attribute.kind is Kind.INTEGER
            and self.kind in (Kind.BOOL, Kind.INTEGER)
            and not types.differ(attribute.type, self.type or "i1")
        )


def enum(name: str, summary: str) -> AttributeRule:
    """A dialect's attribute, such as `acc.device_type`."""
    return AttributeRule(summary, Kind.DIALECT, name)


def integer(width: int) -> AttributeRule:
    return AttributeRule(f"{width}-bit signless integer attribute", Kind.INTEGER, f"i{width}")


def integer_enum(cases: str, summary: str = "", type_: str = "i64") -> AttributeRule:
    words = tuple(cases.split())
    numbers = ", ".join(map(str, range(len(words))))
    usual = f"allowed {type_[1:]}-bit signless integer cases: {numbers}"
    return AttributeRule(summary or usual, Kind.INTEGER, type_, cases=words)


def array(summary: str, item: AttributeRule) -> AttributeRule:
    return AttributeRule(summary, Kind.ARRAY, item=item)


def type_attribute(summary: str, rule: TypeRule) -> AttributeRule:
    return AttributeRule(summary, Kind.TYPE, test=lambda found: rule.accepts(found.value))


def _is_flat(symbol: Attribute) -> bool:
    return not symbol.value


ANY_ATTRIBUTE: Final = AttributeRule("any attribute", Kind.OTHER)
UNIT: Final = AttributeRule("unit attribute", Kind.UNIT)
BOOL: Final = AttributeRule("bool attribute", Kind.BOOL)
I32: Final = integer(32)
I64: Final = integer(64)
INDEX_ATTRIBUTE: Final = AttributeRule("index attribute", Kind.INTEGER, "index")
STRING: Final = AttributeRule("string attribute", Kind.STRING)
SYMBOL_NAME: Final = STRING._replace(is_name=True)
SYMBOL: Final = AttributeRule("symbol reference attribute", Kind.SYMBOL)
FLAT_SYMBOL: Final = AttributeRule("flat symbol reference attribute", Kind.SYMBOL, test=_is_flat)
TYPE: Final = AttributeRule("any type attribute", Kind.TYPE)
FUNCTION_TYPE: Final = type_attribute("type attribute of function type", FUNCTION)
LOCATION: Final = AttributeRule("location attribute", Kind.OTHER, "loc")
ARRAY: Final = AttributeRule("array attribute", Kind.ARRAY)
DICTIONARY: Final = AttributeRule("dictionary of named attribute values", Kind.DICTIONARY)
DICTIONARIES: Final = array("Array of dictionary attributes", DICTIONARY)
SEGMENTS: Final = AttributeRule("i32 dense array attribute", Kind.DENSE_ARRAY, "i32")
DENSE_I64: Final = AttributeRule("i64 dense array attribute", Kind.DENSE_ARRAY, "i64")
FLAGS: Final = AttributeRule("i1 dense array attribute", Kind.DENSE_ARRAY, "i1")
BOOLS: Final = array("1-bit boolean array attribute", BOOL)
I64S: Final = array("64-bit integer array attribute", I64)
STRINGS: Final = array("string array attribute", STRING)
SYMBOLS: Final = array("symbol ref array attribute", SYMBOL)

DEVICE: Final = enum("acc.device_type", "built-in device type supported by OpenACC")
DEVICES: Final = array("device type array attribute", DEVICE)
DEVICE_LIST: Final = array("Device type attributes", DEVICE)
GANG_KINDS: Final = array("gang arg type array attribute", enum("acc.gang_arg_type", ""))
DATA_CLAUSE: Final = enum("acc.data_clause", "data clauses supported by OpenACC")
MODIFIERS: Final = enum("acc.data_clause_modifier", "Captures data clause modifiers")
DEFAULT: Final = enum("acc.defaultvalue", "DefaultValue Clause")
COMBINED: Final = enum("acc.combined_constructs", "Differentiate between combined constructs")
OPERATOR: Final = enum(
    "acc.reduction_operator", "built-in reduction operations supported by OpenACC"
)
PAR_DIM: Final = enum("acc.par_dim", "GPU parallel dimension")
PAR_DIMS: Final = enum("acc.par_dims", "list of GPU parallel dimensions")
DESCRIPTOR_KINDS: Final = enum("acc.desc_kind", "descriptor kinds")
MAP_FLAGS: Final = enum("acc.map_flags", "mapping flags")


class RegionRule(NamedTuple):
    summary: str
    least: int = 0
    most: int | None = None
    """How many blocks it may have."""


ANY_REGION: Final = RegionRule("any region")
ONE_BLOCK: Final = RegionRule("region with 1 blocks", 1, 1)
AT_MOST_ONE_BLOCK: Final = RegionRule("region with at most 1 blocks", 0, 1)
