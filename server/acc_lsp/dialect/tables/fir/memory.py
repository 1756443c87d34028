"""FIR's ops that allocate, name, address, read and write memory."""

from typing import TYPE_CHECKING, Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import types
from acc_lsp.dialect.effects import PURE, Effects
from acc_lsp.dialect.releases import since
from acc_lsp.dialect.schema import OpSpec, custom, derived
from acc_lsp.dialect.tables.fir import queries as q
from acc_lsp.dialect.tables.fir import rules as r
from acc_lsp.dialect.tables.fir import variables
from acc_lsp.dialect.types import Type
from acc_lsp.dialect.verifying import Fault, View
from acc_lsp.syntax.parsed import Kind
from acc_lsp.syntax.tokens import is_word

if TYPE_CHECKING:
    from acc_lsp.dialect.printing import Printing
    from acc_lsp.dialect.reading import Reading

_DYNAMIC_INDEX: Final = -(2**31)
"""In `field_indices`, it stands for the next operand."""
_NOT_ALLOCATED: Final = {"!fir.ref": (q.REF,), "!fir.heap": (q.REF, q.HEAP, q.POINTER, "(")}


def _read_extents(reading: "Reading") -> None:
    if reading.cursor.accept(","):
        extents = reading.cursor.uses()
        reading.add("shape", extents)
        reading.set_types("shape", ["index"] * len(extents))


def _print_extents(printing: "Printing") -> None:
    if printing.has("shape"):
        printing.syntax("`,` $shape")


def _is_incomplete(type_: Type, extents: int = 0) -> bool:
    if type_.name == q.ARRAY:
        return not type_.shape or type_.shape.count(None) > extents
    return any(map(_is_incomplete, (q.fields(type_) or {}).values()))


def _has_wrong_lengths(element: Type, count: int) -> bool:
    if count and element.name == q.RECORD:
        return q.has_other_length_count(element, count)
    return count != q.has_unknown_length(element)


def _allocation(name: str, about: str, address: c.TypeRule, kind: str, place: str) -> OpSpec:
    def verify(view: View) -> Fault | str | None:
        type_ = view.type("in_type")
        if type_.name in _NOT_ALLOCATED[kind]:
            return Fault(f"invalid allocate type: '{type_}'", plain=True, at="in_type")
        if _is_incomplete(type_, view.count("shape")):
            return Fault("invalid type for allocation", at="in_type")
        if _has_wrong_lengths(q.inside(type_, q.ARRAY), view.count("typeparams")):
            return Fault("LEN params do not correspond to type", at="in_type")
        if kind == q.HEAP and q.has_unknown_rank(type_):
            return "cannot allocate !fir.box of unknown rank or type"
        return None

    own = {"pinned?": c.UNIT} if kind == q.REF else {}
    return OpSpec(
        name,
        [
            "$in_type (`(` $typeparams^ `:` type($typeparams) `)`)?",
            custom(_read_extents, _print_extents, "[, %extent, ...]"),
            "attr-dict",
        ],
        about,
        operands={"typeparams* shape*": r.INTEGER},
        results={"res": address},
        attributes={"in_type": c.TYPE, "uniq_name? bindc_name?": c.STRING, **own},
        ties=[derived("res", "in_type", lambda type_: f"{kind}<{type_}>")],
        effects=Effects(allocates=place),
        verify=verify,
        words={"shape": "The extent of each dimension that the type writes as `?`."},
    )


def _store(view: View) -> Fault | None:
    if types.differ(view.type("value"), q.loaded(view.type("memref"))):
        return Fault("store value type must match memory reference type", at="value")
    return None


def _copy(view: View) -> str | None:
    if types.differ(q.loaded(view.type("source")), q.loaded(view.type("destination"))):
        return "source and destination must have the same value type"
    return None


def _save_result(view: View) -> str | None:
    value, lengths = view.type("value"), view.count("typeparams")
    if types.differ(value, q.loaded(view.type("memref"))):
        return "value type must match memory reference type"
    if q.has_unknown_rank(value):
        return "cannot save !fir.box of unknown rank or type"
    if value.name in q.DESCRIPTORS:
        is_bare = not (lengths or view.has("shape"))
        return (
            None
            if is_bare
            else ("must not have shape or length operands if the value is a fir.box")
        )
    if q.rank(value) != (q.rank(view.type("shape")) if view.has("shape") else 0):
        if value.name != q.ARRAY:
            return "shape operand should only be provided if the value is a fir.array"
        return (
            "shape operand must be provided and have the value rank when the value is a fir.array"
        )
    return _saved_lengths(q.inside(value, q.ARRAY), lengths)


def _saved_lengths(element: Type, count: int) -> str | None:
    if element.name == q.RECORD:
        message = "length parameters number must match with the value type length parameters"
        return message if q.has_other_length_count(element, count) else None
    if element.name == q.CHAR:
        message = "no more than one length parameter must be provided for character value"
        return message if count > 1 else None
    return "length parameters must not be provided for this value type" if count else None


def _char_convert(view: View) -> str | None:
    source, target = (q.inside(q.loaded(view.type(name)), q.ARRAY) for name in ("from", "to"))
    if source.name != q.CHAR or target.name != q.CHAR:
        return "not a reference to a character"
    return "buffers must have different KIND values" if source["kind"] == target["kind"] else None


def _read_prefetch(reading: "Reading") -> None:
    cursor = reading.cursor
    cursor.expect("{")
    for flag, off, on, message in (
        ("rw", "read", "write", "Expected either read or write keyword"),
        ("cacheType", "instruction", "data", "Expected either intruction or data keyword"),
    ):
        if cursor.accept(on):
            reading.flag(flag)
        elif not cursor.accept(off):
            cursor.fail(message)
        cursor.expect(",")
    cursor.expect("localityHint")
    cursor.expect("=")
    reading.set("localityHint", cursor.attribute())
    cursor.expect("}")


def _print_prefetch(printing: "Printing") -> None:
    access = "write" if printing.attribute("rw") else "read"
    cache = "data" if printing.attribute("cacheType") else "instruction"
    printing.write(f"{{{access}, {cache}, localityHint = {printing.text('localityHint')}}}")


def _read_path(reading: "Reading") -> None:
    cursor = reading.cursor
    for _ in cursor.commas():
        if is_word(cursor.token):
            cursor.take()
        else:
            reading.add("coor", [cursor.use()])


def _number_components(reading: "Reading") -> None:
    """The type that gives the names their numbers stands after them."""
    cursor, signature = reading.cursor, reading.cursor.parsed.signature
    base = signature.inputs[0] if signature and signature.inputs else ""
    reading.made("baseType", Kind.TYPE, base)
    at = cursor.starts.index(reading.uses("ref")[0].span.start)
    type_, numbers = types.parse(base), []
    while cursor.texts[at + 1] == ",":
        at += 2
        name, record = cursor.texts[at], q.scalar_type(type_)
        if not is_word(name):
            numbers.append(_DYNAMIC_INDEX)
            continue
        if record.name not in ("", q.RECORD):
            reading.fail("base must be a derived type when field name appears", cursor.span_at(at))
        fields = q.fields(record)
        if fields is None:
            reading.model.is_complete = False  # They are written elsewhere.
            return
        if name not in fields:
            message = f"field '{name}' is not a component or subcomponent of the base type"
            cursor.misspelt(f"custom op 'fir.coordinate_of' {message}", cursor.span_at(at), fields)
        numbers.append(list(fields).index(name))
        type_ = fields[name]
    if len(numbers) > len(reading.uses("coor")):
        reading.dense("field_indices", numbers, "i32")


def _print_path(printing: "Printing") -> None:
    printing.attribute("baseType")
    steps = [operand.name for operand in printing.operands("coor")]
    given = printing.attribute("field_indices")
    type_ = types.parse(printing.types("ref")[0])
    for position, item in enumerate(given.items if given else ()):
        fields = list((q.fields(q.scalar_type(type_)) or {}).items())
        if item.integer is not None and 0 <= item.integer < len(fields):
            name, type_ = fields[item.integer]
            steps.insert(position, name)
    printing.write(", ".join(steps))


def _coordinate_of(view: View) -> str | None:
    base = view.type("ref")
    type_ = q.held(base)
    if base.name in q.ADDRESSES:
        if type_.name == q.ARRAY and not type_.shape:
            return "cannot find coordinate in unknown shape"
        if None in (type_.shape or ())[:-1]:
            return "cannot find coordinate with unknown extents"
        is_string = type_.name == q.CHAR and type_["length"] != 1
        if not (type_.name in (q.ARRAY, q.RECORD, "tuple") or q.is_complex(type_) or is_string):
            return "cannot apply to this element type"
    return _coordinate_steps(type_, view.types("coor"), q.loaded(view.type("result")))


def _coordinate_steps(type_: Type, steps: list[Type], found: Type) -> str | None:
    remaining = len(steps)
    # Which component a value selects is not in this op's text.
    while remaining > 0 and steps[-remaining].name not in (q.FIELD, q.LEN):
        if type_.name in (q.RECORD, "tuple"):
            return None
        if type_.name == q.ARRAY and not type_.shape:
            return "cannot apply to array of unknown rank"
        remaining -= q.rank(type_) or 1
        if type_.name == q.CHAR:
            if type_["length"] == 1:
                return "cannot apply to character singleton"
            type_ = types.parse(f"{q.CHAR}<{type_['kind']}>")
            if types.differ(type_, found):
                return "character type mismatch"
        elif type_.name in (q.ARRAY, "complex"):
            type_ = q.inside(type_, q.ARRAY, "complex")
        else:
            return "invalid parameters (too many)"
    return None


_ACCESS: Final = {"tbaa?": r.TBAA_TAGS, "nontemporal?": c.UNIT, "accessGroups?": r.ACCESS_GROUPS}

OPS: Final = [
    _allocation(
        "fir.alloca",
        "Reserves uninitialised stack memory for a type, until the enclosing scope ends.",
        r.REF,
        q.REF,
        "stack",
    ),
    _allocation(
        "fir.allocmem",
        "Allocates uninitialised heap memory for a type. `fir.freemem` releases it.",
        r.HEAP,
        q.HEAP,
        "heap",
    ),
    OpSpec(
        "fir.freemem",
        "$heapref attr-dict `:` type($heapref)",
        "Releases memory that `fir.allocmem` allocated.",
        operands={"heapref": r.HEAP},
        effects=Effects(frees="heapref"),
    ),
    OpSpec(
        "fir.address_of",
        "`(` $symbol `)` attr-dict `:` type($resTy)",
        "Gives the address of a global or of a function.",
        results={"resTy": c.named("any addressable", q.REF, types.FUNCTION)},
        attributes={"symbol": c.SYMBOL},
        effects=Effects(address_of="symbol"),
    ),
    OpSpec(
        "fir.load",
        "$memref attr-dict `:` type($memref)",
        "Reads the value at an address.",
        operands={"memref": r.ADDRESS},
        results={"res": r.FIR_OR_BUILTIN},
        attributes=_ACCESS,
        ties=[derived("res", "memref", q.pointee)],
        effects=Effects(reads="memref"),
    ),
    OpSpec(
        "fir.store",
        "$value `to` $memref attr-dict `:` type($memref)",
        "Writes a value to an address.",
        operands={"value": c.ANY_TYPE, "memref": r.ADDRESS},
        attributes=_ACCESS,
        ties=[derived("value", "memref", q.pointee)],
        effects=Effects(writes="memref", stored="value"),
        verify=_store,
    ),
    OpSpec(
        "fir.copy",
        "$source `to` $destination (`no_overlap` $no_overlap^)? attr-dict `:` type(operands)",
        "Copies an array, string or derived type of constant size from one address to another.",
        operands={"source destination": r.FIXED_AGGREGATE_ADDRESS},
        attributes={"no_overlap?": c.UNIT},
        effects=Effects(reads="source", writes="destination"),
        verify=_copy,
        words={"no_overlap": "The two share no memory, so the copy may go in any order."},
    ),
    OpSpec(
        "fir.save_result",
        f"$value `to` $memref (`(` $shape^ `)`)? {r.TYPE_PARAMETERS} attr-dict `:` type(operands)",
        "Says where the array, descriptor or derived type that a call returned is to be kept.",
        operands={
            "value": c.named("fir.box, fir.array or fir.type", q.ARRAY, q.RECORD, *q.DESCRIPTORS),
            "memref": r.ADDRESS,
            "shape?": r.SHAPE,
            "typeparams*": r.INTEGER,
        },
        effects=Effects(writes="memref", stored="value"),
        verify=_save_result,
    ),
    OpSpec(
        "fir.char_convert",
        "$from `for` $count `to` $to attr-dict `:` type(operands)",
        "Copies a number of characters into a buffer of another kind.",
        operands={"from": r.ADDRESS, "count": r.INTEGER, "to": r.ADDRESS},
        effects=Effects(reads="from", writes="to"),
        verify=_char_convert,
    ),
    OpSpec(
        "fir.prefetch",
        [
            "$memref",
            custom(
                _read_prefetch,
                _print_prefetch,
                "{read | write, data | instruction, localityHint = N : i32}",
            ),
            "`:` type($memref)",
        ],
        "Asks the processor to bring an address into its cache.",
        operands={"memref": r.ADDRESS},
        attributes={
            "rw? cacheType?": c.UNIT,
            "localityHint": c.I32._replace(
                summary=f"{c.I32.summary} whose minimum value is 0 whose maximum value is 3",
                test=lambda hint: 0 <= (hint.integer or 0) <= 3,
            ),
        },
        effects=PURE,
    ),
    OpSpec(
        "fir.coordinate_of",
        [
            "$ref `,`",
            custom(_read_path, _print_path, "%index | component, ..."),
            r.CONVERSION,
            custom(_number_components, lambda _: None, ""),
        ],
        """Gives the address of a part of a variable, by a path of component names and indices.
        The indices count from 0.""",
        operands={"ref": r.VARIABLE, "coor*": r.COORDINATE},
        results={"result": r.REF_OR_LLVM_POINTER},
        attributes={"baseType": c.TYPE, "field_indices?": c.SEGMENTS},
        effects=Effects(views="ref", part=True, indices="coor"),
        verify=_coordinate_of,
        example="fir.coordinate_of %«ref», «x» : (!fir.ref<«!fir.type<t{x:f32}>»>) -> "
        "!fir.ref<«f32»>",
    ),
    OpSpec(
        "fir.dummy_scope",
        "attr-dict `:` type(results)",
        "Stands for one call of this procedure, to which the declarations of its dummies refer.",
        results={"result": r.SCOPE},
        effects=PURE,
    ),
    OpSpec(
        "fir.declare",
        [variables.DECLARED, *variables.PROPERTIES, r.CONVERSION],
        """Says that some memory is a Fortran variable, with its name, bounds and attributes. The
        result is the same address.""",
        operands=variables.OPERANDS,
        results={"result": r.VARIABLE},
        attributes=variables.ATTRIBUTES,
        effects=Effects(views="memref"),
        verify=variables.verify_declaration,
        ties=[derived("result", "memref", lambda type_: type_)],
    ),
    OpSpec(
        "fir.declare_value",
        [f"$value {variables.DUMMY}", *variables.PROPERTIES, "attr-dict `:` type($value)"],
        "Says that a value is, for now, that of a scalar variable which no longer has memory.",
        operands={"value": c.ANY_TYPE, "dummy_scope?": r.SCOPE},
        attributes=variables.NAMING,
        effects=PURE,
        releases=since("23"),
    ),
]
