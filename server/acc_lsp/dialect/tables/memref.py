"""Buffers in memory: allocating, viewing, reading and writing them."""

from collections.abc import Callable
from math import prod
from typing import TYPE_CHECKING, Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import traits as t
from acc_lsp.dialect import types
from acc_lsp.dialect.constraints import AttributeRule, TypeRule
from acc_lsp.dialect.effects import PURE, Effects
from acc_lsp.dialect.hooks import DYNAMIC, arrow_types, index_list
from acc_lsp.dialect.releases import since
from acc_lsp.dialect.schema import Dialect, Form, OpSpec, custom, derived, moved, same
from acc_lsp.dialect.tables.arith import incompatible, shapes_differ
from acc_lsp.dialect.types import Type
from acc_lsp.dialect.verifying import Fault, View, yielded
from acc_lsp.syntax.parsed import Attribute, Kind
from acc_lsp.syntax.tokens import tokenize

if TYPE_CHECKING:
    from acc_lsp.dialect.printing import Printing
    from acc_lsp.dialect.reading import Reading


def _memref(summary: str, test: Callable[[Type], object]) -> TypeRule:
    return c.MEMREF._replace(summary=summary, test=lambda one: c.MEMREF.test(one) and test(one))


def _of(test: Callable[[Type], object]) -> Callable[[Type], object]:
    return lambda type_: type_.element and test(type_.element)


def _rank(type_: Type) -> int:
    return len(type_.shape or ())


def _is_power_of_two(value: Attribute) -> bool:
    number = value.integer or 0
    return number > 0 and number.bit_count() == 1


_ANY: Final = c.named("ranked or unranked memref of any type values", "memref")
_STRIDED: Final = c.MEMREF._replace(summary="strided memref of any type values")
_STATIC: Final = _memref(
    "statically shaped memref of any type values", lambda one: None not in (one.shape or ())
)
_FLAT: Final = _memref("1D memref of any type values", lambda one: _rank(one) == 1)
_SCALAR: Final = c.any_of(c.SIGNLESS, c.FLOAT)
_OF_SCALARS: Final = _memref(
    "memref of signless integer or floating-point values", _of(_SCALAR.test)
)
_INDICES: Final = {"indices*": c.INDEX}
_ALIGNMENT: Final = c.I64._replace(
    summary=f"{c.I64.summary} whose value is positive and whose value is a power of two > 0",
    test=_is_power_of_two,
)
_ALIGNED: Final = [moved("alignment", _ALIGNMENT, Form.ASSIGNED)]
_FLAG: Final = c.BOOL._replace(default="false")
_ACCESS: Final = [moved("alignment", _ALIGNMENT), moved("nontemporal", _FLAG)]
_INVARIANT: Final = moved("invariant", _FLAG._replace(is_judged=False))
_GROUPS: Final = c.array("Array of 64-bit integer array attributes", c.I64S)
_SLICE: Final = {"offsets* sizes* strides*": c.INDEX}
_STATIC_SLICE: Final = {"static_offsets static_sizes static_strides": c.DENSE_I64}
_OFFSETS, _SIZES, _STRIDES = (
    index_list(one, f"static_{one}") for one in ("offsets", "sizes", "strides")
)
_CAST: Final = "$source attr-dict `:` type($source) `to` type($dest)"
_KINDS: Final = (
    "addf addi andi assign maximumf maxnumf maxs maxu minimumf minnumf mins minu mulf muli ori xori"
)


def _element(type_: Type) -> Type | None:
    return type_.element if type_.name == "memref" else None


def _misfit(message: str, at: str = "") -> Fault:
    return Fault(message, at=at, code="type-constraint")


def _differ_in(field: str, left: Type, right: Type) -> bool:
    return types.values_differ(left[field], right[field])


def _allocation(v: View) -> Fault | None:
    type_ = v.type("memref")
    wanted, given = (type_.shape or ()).count(None), v.count("dynamicSizes")
    if wanted != given:
        return _misfit(f"incorrect number of dynamic sizes, has {given}, expected {wanted}")
    layout = type_["layout"]
    symbols = 0 if layout is None else None
    if isinstance(layout, tuple):
        symbols = [*layout[0], layout[1]].count(None)
    if symbols not in (None, v.count("symbolOperands")):
        counts = f"expected {symbols}, got {v.count('symbolOperands')}"
        return _misfit(f"symbol operand count does not equal memref symbol count: {counts}")
    return None


def _indexed(message: str) -> Callable[[View], Fault | None]:
    """`message` may have places for the rank and the number of indices."""

    def verify(v: View) -> Fault | None:
        rank, count = _rank(v.type("memref")), v.count("indices")
        if rank == count:
            return None
        newer = "invalid number of indices for accessed memref, expected {} but got {}"
        return _misfit(
            (newer if v.release in since("23") else message).format(rank, count), "memref"
        )

    return verify


_atomic_indices: Final = _indexed("expects the number of subscripts to be equal to memref rank")


def _atomic(v: View) -> str | Fault | None:
    kind, is_float = v.cases("kind")[0], v.type("value").is_float
    if kind != "assign" and is_float != kind.endswith("f"):
        wanted = "an integer" if is_float else "a floating-point"
        return _atomic_indices(v) or f"with kind '{kind}' expects {wanted} type"
    return _atomic_indices(v)


def _generic_atomic(v: View) -> str | None:
    arguments = v.arguments("atomic_body")
    if len(arguments) != 1:
        return "expected single number of entry block arguments"
    if types.differ(arguments[0], v.type("result")):
        return "expected block argument of the same type result type"
    return None


def _atomic_yield(v: View) -> str | None:
    owner, given = v.parent, v.type("result")
    for wanted in owner.result_types[:1] if owner else ():
        if types.differ(given, wanted):
            return f"types mismatch between yield op: '{given}' and its parent: '{wanted}'"
    return None


def _copy(v: View) -> str | None:
    source, target = v.type("source"), v.type("target")
    if _differ_in("element", source, target):
        return "requires the same element type for all operands"
    return shapes_differ(v) and "requires the same shape for all operands"


def _cast(v: View) -> Fault | None:
    source, target = v.type("source"), v.type("dest")
    clashes = _differ_in("element", source, target) or _differ_in("space", source, target)
    is_unranked = source.shape is None and target.shape is None
    if clashes or shapes_differ(v) or (is_unranked and not v.may_be(since("23"))):
        return incompatible(source, target)
    return None


def _space_cast(v: View) -> str | Fault | None:
    source, target = v.type("source"), v.type("dest")
    if _differ_in("element", source, target):
        return "requires the same element type for all operands and results"
    if _differ_in("shape", source, target):
        return shapes_differ(v) or incompatible(source, target)
    return None


def _realloc(v: View) -> str | Fault | None:
    source, result = v.type("source"), v.type("result")
    for field, what in (
        ("space", "memory spaces specified"),
        ("element", "element types specified"),
    ):
        if _differ_in(field, source, result):
            both = f"source memref type '{source}' and result memref type '{result}'"
            return Fault(f"different {what} for {both}", plain=True)
    if (result.shape == (None,)) != v.has("dynamicResultSize"):
        what = "unnecessary" if v.has("dynamicResultSize") else "missing"
        return Fault(f"{what} dimension operand for result type '{result}'", plain=True)
    return None


def _slice_counts(v: View, rank: int) -> str | Fault | None:
    for name in ("offset", "size", "stride"):
        static = v.integers(f"static_{name}s")
        wanted = 1 if name == "offset" and v.name == "memref.reinterpret_cast" else rank
        if len(static) != wanted:
            return Fault(f"expected {wanted} {name} values, got {len(static)}", plain=True)
        if static.count(DYNAMIC) != v.count(f"{name}s"):
            return Fault(f"expected {static.count(DYNAMIC)} dynamic {name} values", plain=True)
    return None


def _static(v: View, name: str) -> list[int | None]:
    return [None if value == DYNAMIC else value for value in v.integers(name)]


def _subview(v: View) -> str | Fault | None:
    source, result = v.type("source"), v.type("result")
    if fault := _slice_counts(v, _rank(source)):
        return fault
    if _differ_in("space", source, result):
        both = f"base memref type '{source}' and subview memref type '{result}'"
        return Fault(f"different memory spaces specified for {both}", plain=True)
    if _rank(result) > _rank(source):
        return "expected result rank to be smaller or equal to the source rank."
    sizes, kept = _static(v, "static_sizes"), list(result.shape or ())
    if [size for size in sizes if size != 1] != [size for size in kept if size != 1]:
        return "expected result type to have the sizes of the slice (mismatch of result sizes)"
    if _differ_in("element", source, result):
        return f"expected result element type to be '{source.element}'"
    return None


def _reinterpret(v: View) -> str | Fault | None:
    source, result = v.type("source"), v.type("result")
    if fault := _slice_counts(v, _rank(result)):
        return fault
    for field, what in (("space", "memory spaces"), ("element", "element types")):
        if _differ_in(field, source, result):
            both = f"source type '{source}' and result memref type '{result}'"
            return Fault(f"different {what} specified for {both}", plain=True)
    pairs = zip(result.shape or (), _static(v, "static_sizes"), strict=True)
    for number, (size, given) in enumerate(pairs):
        if size is not None and size != given:
            wanted = "dynamic" if given is None else given
            message = (
                f"expected result type with size = {wanted} instead of {size} in dim = {number}"
            )
            return Fault(message, plain=True)
    return None


def _regrouping(fewer: str, more: str) -> Callable[[View], str | None]:
    def verify(v: View) -> str | None:
        small, large = v.type(fewer).shape or (), v.type(more).shape or ()
        groups = [[one.integer for one in group.items] for group in v.model.items("reassociation")]
        if len(groups) != len(small):
            counts = f"found {len(groups)}, expected {len(small)}"
            return f"invalid number of reassociation groups: {counts}"
        listed = [number for group in groups for number in group]
        if listed != list(range(len(listed))):
            return "reassociation indices must be contiguous"
        if small and len(listed) != len(large):
            counts = (
                f"({len(large)}) inconsistent with number of reassociation indices ({len(listed)})"
            )
            return f"expanded rank {counts}"
        for size, group in zip(small, groups, strict=True):
            sizes = [large[number or 0] for number in group]
            total = prod(one or 0 for one in sizes)
            if size is not None and None not in sizes and total != size:
                return f"collapsed dim size ({size}) must equal reassociation group size ({total})"
        return None

    return verify


def _view(v: View) -> Fault | None:
    result = v.type("result")
    wanted = (result.shape or ()).count(None)
    if wanted != v.count("sizes"):
        return Fault(f"incorrect number of size operands for type '{result}'", plain=True)
    return None


def _read_global(r: "Reading") -> None:
    cursor = r.cursor
    first = cursor.index
    text = cursor.type()
    type_ = types.parse(text)
    if not _STATIC.accepts(text):
        r.fail(f"type should be static shaped memref, but got '{text}'", cursor.since(first))
    r.set("type", Attribute(Kind.TYPE, cursor.since(first), text))
    if not cursor.accept("="):
        return
    span = cursor.here
    if cursor.accept("uninitialized"):
        r.set("initial_value", Attribute(Kind.UNIT, span))
        return
    sizes = "".join(f"{size}x" for size in type_.shape or ())
    value = cursor.elements(f"tensor<{sizes}{type_.element}>" if type_.element else "")
    if value.kind not in (Kind.OTHER, Kind.ALIAS, Kind.DIALECT):
        r.fail("initial value should be a unit or elements attribute", value.span)
    r.set("initial_value", value)


def _print_global(p: "Printing") -> None:
    p.write(p.text("type"))
    if value := p.attribute("initial_value"):
        is_unit = value.kind is Kind.UNIT
        p.write(f"= {'uninitialized' if is_unit else tokenize(p.source(value)).texts[0]}")


def _global(v: View) -> str | None:
    given = v.string("sym_visibility")
    if given not in (None, "public", "private", "nested"):
        return (
            f'visibility expected to be one of ["public", "private", "nested"], but got "{given}"'
        )
    return None


def _get_global(v: View) -> str | None:
    found = v.symbol("name")
    if found and found.name == "memref.global":
        result, declared = v.type("result"), found.type("type")
        if types.differ(result, declared):
            of = f"of the global memref @{v.string('name')}"
            return f"result type '{result}' does not match type '{declared}' {of}"
    return None


def _read_distinct(r: "Reading") -> None:
    given = r.cursor.types()
    r.set_types("operands", given)
    r.set_types("results", given)


def _read_choice(r: "Reading", name: str, words: tuple[str, str], message: str) -> None:
    r.cursor.offer(words)
    if r.cursor.token not in words:
        r.fail(message)
    r.made(name, Kind.BOOL, "true" if r.cursor.take() == words[1] else "false")


def _read_hints(r: "Reading") -> None:
    _read_choice(r, "isWrite", ("read", "write"), "rw specifier has to be 'read' or 'write'")
    r.syntax("`,` `locality` `<` $localityHint `>` `,`")
    _read_choice(r, "isDataCache", ("instr", "data"), "cache type has to be 'data' or 'instr'")


def _print_hints(p: "Printing") -> None:
    p.write("write" if p.text("isWrite") == "true" else "read")
    p.syntax("`,` `locality` `<` $localityHint `>` `,`")
    p.write("data" if p.text("isDataCache") == "true" else "instr")


def _read_permutation(r: "Reading") -> None:
    cursor, first = r.cursor, r.cursor.index
    for closer in ("->", ""):
        if cursor.token != "(":
            cursor.fail("expected '('")
        cursor.skip_group()
        if closer:
            cursor.expect(closer)
    span = cursor.since(first)
    written = cursor.parsed.template.text[span.start : span.end]
    r.made("permutation", Kind.OTHER, f"affine_map<{written}>")


def _print_permutation(p: "Printing") -> None:
    p.write(p.text("permutation").removeprefix("affine_map<").removesuffix(">"))


def _read_transfer(r: "Reading") -> None:
    cursor, buffers = r.cursor, []
    for part in ("source", "target", "count", "tag"):
        if part != "source":
            cursor.expect(",")
        r.add("operands", [cursor.use()])
        if part != "count":
            buffers.append(r.uses("operands")[-1])
            cursor.expect("[")
            r.add("operands", [cursor.use() for _ in cursor.until("]", " in operand list")])
    strides = cursor.uses() if cursor.accept(",") else []
    if len(strides) not in (0, 2):
        r.fail("expected two stride related operands", r.model.name_span)
    r.add("operands", strides)
    r.syntax("attr-dict `:`")
    given = cursor.types()
    if len(given) != len(buffers):
        r.fail("fewer/more types expected", r.model.name_span)
    for use in r.uses("operands"):
        use.type = "index"
    for use, type_ in zip(buffers, given, strict=True):
        use.type = type_


def _print_transfer(p: "Printing") -> None:
    rest, pieces, buffers = p.operands("operands"), [], []
    while rest:
        first, type_ = rest[0], types.parse(rest[0].type)
        indices, rest = rest[1 : 1 + _rank(type_)], rest[1 + _rank(type_) :]
        if type_.is_index:
            pieces.append(first.name)
        else:
            pieces.append(f"{first.name}[{', '.join(one.name for one in indices)}]")
            buffers.append(first.type)
    p.write(", ".join(pieces))
    p.syntax("attr-dict `:`")
    p.write(", ".join(buffers))


def _transfer(v: View) -> str | None:
    given, at = v.operand_types, 0
    if len(given) < 4:
        return "expected at least 4 operands"
    for role, after in (("source", 3), ("destination", 2), ("tag", 0)):
        if not c.MEMREF.test(given[at]):
            return f"expected {role} to be of memref type"
        end = at + 1 + _rank(given[at])
        if len(given) < end + after:
            return f"expected at least {end + after} operands"
        if not all(one.is_index for one in given[at + 1 : end]):
            return f"expected {role} indices to be of index type"
        if role == "destination" and not given[end].is_index:
            return "expected num elements to be of index type"
        at = end + (role == "destination")
    if len(given) not in (at, at + 2):
        return "incorrect number of operands"
    if not all(one.is_index for one in given[at:]):
        return "expected stride and num elements per stride to be of type index"
    return None


def _allocating(name: str, about: str, where: str) -> OpSpec:
    return OpSpec(
        name,
        [
            "`(` $dynamicSizes `)` (`` `[` $symbolOperands^ `]`)?",
            _ALIGNED,
            "attr-dict `:` type($memref)",
        ],
        about,
        operands={"dynamicSizes* symbolOperands*": c.INDEX},
        results={"memref": c.MEMREF},
        effects=Effects(allocates=where),
        verify=_allocation,
    )


DIALECT: Final = Dialect(
    "memref",
    "Buffers of any rank, with their sizes, strides and memory space in their type.",
    ops=[
        _allocating(
            "memref.alloc",
            "Allocates a buffer that lives until `memref.dealloc`. Each `?` takes an operand.",
            "heap",
        ),
        _allocating(
            "memref.alloca",
            "Allocates a buffer on the stack, until the function ends. Each `?` takes an operand.",
            "stack",
        ),
        OpSpec(
            "memref.dealloc",
            "$memref attr-dict `:` type($memref)",
            "Frees a buffer that `memref.alloc` gave.",
            operands={"memref": _ANY},
            effects=Effects(frees="memref"),
        ),
        OpSpec(
            "memref.realloc",
            [
                "$source (`(` $dynamicResultSize^ `)`)?",
                _ALIGNED,
                "attr-dict `:` type($source) `to` type($result)",
            ],
            "Gives a buffer of another length with the same contents, and frees the old one.",
            operands={"source": _FLAT, "dynamicResultSize?": c.INDEX},
            results={"result": _FLAT},
            effects=Effects(reads="source", frees="source", allocates="heap"),
            verify=_realloc,
        ),
        OpSpec(
            "memref.load",
            ["$memref `[` $indices `]`", [*_ACCESS, _INVARIANT], "attr-dict `:` type($memref)"],
            "Reads one element. It takes an index for each dimension.",
            operands={"memref": c.MEMREF, **_INDICES},
            results={"result": c.ANY_TYPE},
            ties=[
                derived(
                    "result", "memref", _element, "result type matches element type of 'memref'"
                )
            ],
            effects=Effects(reads="memref", indices="indices"),
            verify=_indexed("incorrect number of indices for load, expected {} but got {}"),
        ),
        OpSpec(
            "memref.store",
            ["$value `,` $memref `[` $indices `]`", _ACCESS, "attr-dict `:` type($memref)"],
            "Writes one element. It takes an index for each dimension.",
            operands={"value": c.ANY_TYPE, "memref": c.MEMREF, **_INDICES},
            ties=[
                derived(
                    "value", "memref", _element, "type of 'value' matches element type of 'memref'"
                )
            ],
            effects=Effects(writes="memref", stored="value", indices="indices"),
            verify=_indexed("store index operand count not equal to memref rank"),
        ),
        OpSpec(
            "memref.copy",
            "$source `,` $target attr-dict `:` type($source) `to` type($target)",
            "Copies every element of the first buffer to the second, which has the same shape.",
            operands={"source target": _ANY},
            effects=Effects(reads="source", writes="target"),
            verify=_copy,
        ),
        OpSpec(
            "memref.dim",
            "attr-dict $source `,` $index `:` type($source)",
            "The size of one dimension, counted from zero.",
            operands={
                "source": TypeRule(
                    "unranked.memref of any type values or non-0-ranked.memref of any type values",
                    lambda one: one.name == "memref" and one.shape != (),
                ),
                "index": c.INDEX,
            },
            results={"result": c.INDEX},
            effects=PURE,
        ),
        OpSpec(
            "memref.rank",
            "$memref attr-dict `:` type($memref)",
            "How many dimensions a buffer has.",
            operands={"memref": _ANY},
            results={"result": c.INDEX},
            effects=PURE,
        ),
        OpSpec(
            "memref.global",
            [
                "($sym_visibility^)? (`constant` $constant^)? $sym_name `:`",
                custom(_read_global, _print_global, "T [= uninitialized | = dense<...>]"),
                _ALIGNED,
                "attr-dict",
            ],
            "Defines a buffer that lives as long as the program or, without `=`, declares one.",
            attributes={
                "sym_name": c.SYMBOL_NAME,
                "sym_visibility?": c.STRING,
                "type": c.type_attribute("memref type attribute", c.MEMREF),
                "initial_value?": c.ANY_ATTRIBUTE,
                "constant?": c.UNIT,
            },
            traits=t.ISOLATED | t.SYMBOL,
            verify_around=_global,
        ),
        OpSpec(
            "memref.get_global",
            "$name `:` type($result) attr-dict",
            "Gives the buffer of a `memref.global`.",
            results={"result": _STATIC},
            attributes={"name": c.FLAT_SYMBOL},
            effects=Effects(address_of="name"),
            verify_around=_get_global,
        ),
        OpSpec(
            "memref.cast",
            _CAST,
            "Gives the same buffer under a type that says more, or less, about its sizes.",
            operands={"source": _ANY},
            results={"dest": _ANY},
            effects=Effects(views="source"),
            verify=_cast,
        ),
        OpSpec(
            "memref.memory_space_cast",
            _CAST,
            "Gives the same buffer as it is addressed in another memory space.",
            operands={"source": _ANY},
            results={"dest": _ANY},
            effects=Effects(views="source"),
            verify=_space_cast,
        ),
        OpSpec(
            "memref.subview",
            [
                "$source ``",
                _OFFSETS,
                _SIZES,
                _STRIDES,
                "attr-dict `:` type($source) `to` type($result)",
            ],
            """Views a part of a buffer, given by an offset, a size and a stride for each dimension.
            Dimensions of size 1 may be dropped.""",
            operands={"source": c.MEMREF, **_SLICE},
            results={"result": c.MEMREF},
            attributes=_STATIC_SLICE,
            effects=Effects(views="source", part=True),
            verify=_subview,
        ),
        OpSpec(
            "memref.reinterpret_cast",
            [
                "$source `to` `offset` `` `:`",
                _OFFSETS,
                "`,` `sizes` `` `:`",
                _SIZES,
                "`,` `strides` `` `:`",
                _STRIDES,
                "attr-dict `:` type($source) `to` type($result)",
            ],
            "Views a buffer's memory with a new offset, new sizes and new strides.",
            operands={"source": _ANY, **_SLICE},
            results={"result": _STRIDED},
            attributes=_STATIC_SLICE,
            effects=Effects(views="source", part=True),
            verify=_reinterpret,
        ),
        OpSpec(
            "memref.view",
            "$source `[` $byte_shift `]` `` `[` $sizes `]` attr-dict "
            "`:` type($source) `to` type($result)",
            "Views a buffer of bytes, from an offset on, as an array of any type.",
            operands={
                "source": _memref(
                    "1D memref of 8-bit signless integer values",
                    lambda one: _rank(one) == 1 and str(one.element) == "i8",
                ),
                "byte_shift sizes*": c.INDEX,
            },
            results={"result": c.MEMREF},
            effects=Effects(views="source", part=True),
            verify=_view,
        ),
        OpSpec(
            "memref.collapse_shape",
            "$src $reassociation attr-dict `:` type($src) `into` type($result)",
            "Views each group of neighbouring dimensions as one.",
            operands={"src": _STRIDED},
            results={"result": _STRIDED},
            attributes={"reassociation": _GROUPS},
            effects=Effects(views="src"),
            verify=_regrouping("result", "src"),
        ),
        OpSpec(
            "memref.expand_shape",
            [
                "$src $reassociation `output_shape`",
                index_list("output_shape", "static_output_shape"),
                "attr-dict `:` type($src) `into` type($result)",
            ],
            "Views each dimension as a group of several.",
            operands={"src": _STRIDED, "output_shape*": c.INDEX},
            results={"result": _STRIDED},
            attributes={"reassociation": _GROUPS, "static_output_shape": c.DENSE_I64},
            effects=Effects(views="src"),
            verify=_regrouping("src", "result"),
        ),
        OpSpec(
            "memref.reshape",
            "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)",
            "Views a buffer with the sizes that another buffer holds.",
            operands={
                "source": _ANY,
                "shape": _memref(
                    "1D memref of signless integer or index values",
                    lambda one: _rank(one) == 1 and _of(c.SIGNLESS_OR_INDEX.test)(one),
                ),
            },
            results={"result": _ANY},
            effects=Effects(reads="shape", views="source"),
        ),
        OpSpec(
            "memref.transpose",
            [
                "$in",
                custom(_read_permutation, _print_permutation, "(i, j) -> (j, i)"),
                "attr-dict `:` type($in) `to` type($result)",
            ],
            "Views a buffer with its dimensions in another order. Nothing moves.",
            operands={"in": _STRIDED},
            results={"result": _STRIDED},
            attributes={"permutation": AttributeRule("AffineMap attribute", Kind.OTHER)},
            effects=Effects(views="in"),
            example="memref.transpose %«in» (i, j) -> (j, i) : «memref<?x?xf32>» "
            "to «memref<?x?xf32, strided<[1, ?]>>»",
        ),
        OpSpec(
            "memref.assume_alignment",
            "$memref `,` $alignment attr-dict `:` type($memref)",
            "Gives the same buffer, with the promise that its address is a multiple of a number.",
            operands={"memref": c.MEMREF},
            results={"result": c.MEMREF},
            attributes={
                "alignment": c.I32._replace(
                    summary=f"{c.I32.summary} whose value is positive",
                    test=lambda value: (value.integer or 0) > 0,
                )
            },
            ties=[same()],
            effects=Effects(views="memref"),
            verify=lambda v: (
                None
                if (v.integer("alignment") or 0).bit_count() == 1
                else "alignment must be power of 2"
            ),
        ),
        OpSpec(
            "memref.distinct_objects",
            [
                "$operands attr-dict `:`",
                custom(_read_distinct, lambda p: p.syntax("type($operands)"), "T, ..."),
            ],
            "Gives the same buffers, with the promise that no two of them overlap.",
            operands={"operands*": c.MEMREF},
            results={"results*": c.MEMREF},
        ),
        OpSpec(
            "memref.extract_aligned_pointer_as_index",
            "$source `:` type($source) `->` type(results) attr-dict",
            "The address at which a buffer's memory begins, as an index.",
            operands={"source": _ANY},
            results={"aligned_pointer": c.INDEX},
        ),
        OpSpec(
            "memref.extract_strided_metadata",
            "$source `:` type($source) `->` type(results) attr-dict",
            "Takes a buffer apart into its memory, its offset, its sizes and its strides.",
            operands={"source": _STRIDED},
            results={
                "base_buffer": _memref(
                    "strided memref of any type values of rank 0", lambda one: not one.shape
                ),
                "offset sizes* strides*": c.INDEX,
            },
        ),
        OpSpec(
            "memref.atomic_rmw",
            "$kind $value `,` $memref `[` $indices `]` attr-dict `:` `(` type($value) `,` "
            "type($memref) `)` `->` type($result)",
            "Combines a value with one element in an indivisible step, and gives the old element.",
            operands={"value": _SCALAR, "memref": _OF_SCALARS, **_INDICES},
            results={"result": _SCALAR},
            attributes={"kind": c.integer_enum(_KINDS)},
            ties=[
                same("value result"),
                derived("value", "memref", _element, "value type matches element type of memref"),
            ],
            effects=Effects(reads="memref", writes="memref", indices="indices"),
            verify=_atomic,
        ),
        OpSpec(
            "memref.generic_atomic_rmw",
            "$memref `[` $indices `]` `:` type($memref) $atomic_body attr-dict",
            "Replaces one element, in an indivisible step, with what the region makes of it.",
            operands={"memref": _OF_SCALARS, **_INDICES},
            results={"result": _SCALAR},
            regions={"atomic_body": c.ANY_REGION},
            ties=[
                derived("result", "memref", _element, "result type matches element type of memref")
            ],
            traits=t.ORDERED | t.SINGLE_BLOCK | t.NEEDS_TERMINATOR,
            effects=Effects(reads="memref", writes="memref", indices="indices"),
            verify_around=_generic_atomic,
        ),
        OpSpec(
            "memref.atomic_yield",
            "$result attr-dict `:` type($result)",
            "Gives the new element of a `memref.generic_atomic_rmw`.",
            operands={"result": c.ANY_TYPE},
            traits=t.TERMINATOR,
            parents="memref.generic_atomic_rmw",
            effects=PURE,
            verify_around=_atomic_yield,
        ),
        OpSpec(
            "memref.alloca_scope",
            [arrow_types(in_parentheses=True), "$bodyRegion attr-dict"],
            "Runs its region, and then frees what `memref.alloca` allocated in it.",
            results={"results*": c.ANY_TYPE},
            regions={"bodyRegion": c.ONE_BLOCK},
            traits=t.ORDERED | t.NO_REGION_ARGUMENTS,
            implicit_terminator="memref.alloca_scope.return",
            effects=PURE,
            verify_around=lambda v: yielded(v, "bodyRegion", "parent", v.result_types),
        ),
        OpSpec(
            "memref.alloca_scope.return",
            "attr-dict ($results^ `:` type($results))?",
            "Ends a `memref.alloca_scope`, and gives its results.",
            operands={"results*": c.ANY_TYPE},
            traits=t.TERMINATOR,
            parents="memref.alloca_scope",
            effects=PURE,
        ),
        OpSpec(
            "memref.prefetch",
            [
                "$memref `[` $indices `]` `,`",
                custom(_read_hints, _print_hints, "read | write, locality<N>, data | instr"),
                "attr-dict `:` type($memref)",
            ],
            "Asks for an element to be brought into the cache ahead of its use.",
            operands={"memref": c.MEMREF, **_INDICES},
            attributes={
                "isWrite isDataCache": c.BOOL,
                "localityHint": c.I32._replace(
                    summary=f"{c.I32.summary} whose minimum value is 0 whose maximum value is 3",
                    test=lambda value: 0 <= (value.integer or 0) <= 3,
                ),
            },
            effects=PURE,
            verify=_indexed("too few indices"),
        ),
        OpSpec(
            "memref.dma_start",
            [
                custom(
                    _read_transfer,
                    _print_transfer,
                    "%source[%i, ...], %target[%j, ...], %count, %tag[%k, ...] "
                    "[, %stride, %per_stride] [{attributes}] : T, U, V",
                )
            ],
            "Starts a copy between two buffers, which goes on until `memref.dma_wait`.",
            operands={"operands*": c.ANY_TYPE},
            verify=_transfer,
            example="memref.dma_start %«source»[%«i»], %«target»[%«i»], %«count», %«tag»[%«i»] : "
            "«memref<8xf32>», «memref<8xf32, 1>», «memref<1xi32>»",
        ),
        OpSpec(
            "memref.dma_wait",
            "$tagMemRef `[` $tagIndices `]` `,` $numElements attr-dict `:` type($tagMemRef)",
            "Waits for the copy that `memref.dma_start` began with the same tag.",
            operands={"tagMemRef": c.MEMREF, "tagIndices* numElements": c.INDEX},
        ),
    ],
    words={
        "alignment": "The address is a multiple of this many bytes.",
        "nontemporal": "The element will not be needed again soon, so it need not be cached.",
        "invariant": "Nothing writes the element, so the read may be moved or merged.",
        "constant": "The buffer is never written.",
        "reassociation": "Which dimensions of the larger shape make up each of the smaller.",
    },
    is_strict=True,
)
