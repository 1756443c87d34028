"""Irregular syntax that several dialects share, each piece read and printed side by side."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from acc_lsp.dialect.attribute_reader import VISIBILITIES
from acc_lsp.dialect.schema import Clause, custom
from acc_lsp.syntax.cursor import function_type_text
from acc_lsp.syntax.parsed import Attribute, Definition, Kind, Signature, Span

if TYPE_CHECKING:
    from acc_lsp.dialect.parts import Operand
    from acc_lsp.dialect.printing import Printing
    from acc_lsp.dialect.reading import Reading

DYNAMIC: Final = -(1 << 63)
"""In a list of numbers, it stands for the next operand."""


def successor_with(successor: str, operands: str) -> str:
    """The format of `^block(%a : T)`."""
    return f"${successor} (`(` ${operands}^ `:` type(${operands}) `)`)?"


def read_visibility(r: "Reading") -> None:
    r.cursor.offer(VISIBILITIES)
    if r.cursor.token in VISIBILITIES:
        r.set("sym_visibility", Attribute(Kind.STRING, r.cursor.here))
        r.cursor.take()


def print_visibility(p: "Printing") -> None:
    if p.has("sym_visibility"):
        p.write(p.text("sym_visibility").strip('"'))


def _parameter(r: "Reading", dictionaries: list[Attribute], *, is_named: bool) -> str:
    cursor = r.cursor
    argument = cursor.typed_argument() if is_named else None
    type_ = argument.types[0] if argument else cursor.type()
    empty = Attribute(Kind.DICTIONARY, cursor.since(cursor.index - 1))
    dictionaries.append(cursor.dictionary() if cursor.token == "{" else empty)
    location = cursor.location()
    if argument:
        argument.location = location
    return type_


def read_signature(r: "Reading", *, may_be_variadic: bool = False) -> tuple[Signature, bool]:
    """`(%a: T {...}, ...) -> U`, and whether it ends with `...`. Sets `arg_attrs` and the like."""
    cursor = r.cursor
    cursor.expect("(")
    is_named, is_variadic = cursor.token.startswith("%"), False
    inputs: list[str] = []
    results: list[str] = []
    dictionaries: dict[str, list[Attribute]] = {"arg_attrs": [], "res_attrs": []}
    for _ in cursor.until(")", " in argument list"):
        if is_variadic:
            r.fail("variadic arguments must be in the end of the argument list")
        if may_be_variadic and cursor.token == ".":
            for _dot in "...":
                cursor.expect(".")
            is_variadic = True
        elif is_named != cursor.token.startswith("%") and (cursor.at_type or not is_named):
            r.fail(
                "expected SSA identifier" if is_named else "expected type instead of SSA identifier"
            )
        else:
            inputs.append(_parameter(r, dictionaries["arg_attrs"], is_named=is_named))
    if cursor.accept("->"):
        if cursor.accept("("):
            listed = cursor.until(")", " in result list")
            results = [_parameter(r, dictionaries["res_attrs"], is_named=False) for _ in listed]
        else:
            results = [cursor.type()]
    for name, found in dictionaries.items():
        if any(one.entries for one in found):
            r.made(name, Kind.ARRAY).items = found
    cursor.parsed.signature = Signature(tuple(inputs), tuple(results))
    return cursor.parsed.signature, is_variadic


def print_signature(
    p: "Printing", signature: Signature, *, has_body: bool, is_variadic: bool = False
) -> None:
    def with_dictionaries(texts: Sequence[str], name: str) -> list[str]:
        found = [p.source(item) if item.entries else "" for item in p.items(name)]
        pairs = zip(texts, found or [""] * len(texts), strict=False)
        return [f"{text} {dictionary}".rstrip() for text, dictionary in pairs]

    is_named = has_body and not any(region.keeps_label for region in p.parts.regions)
    named = p.arguments(count=len(signature.inputs)) if is_named else []
    inputs = [f"{one.name}: {one.type}" for one in named] or list(signature.inputs)
    inputs = with_dictionaries(inputs, "arg_attrs")
    for number, argument in enumerate(named):
        inputs[number] = f"{inputs[number]} {argument.location}".rstrip()
    p.glue()
    p.write(f"({', '.join(inputs + ['...'] * is_variadic)})")
    results = with_dictionaries(signature.results, "res_attrs")
    p.arrow(results, in_parentheses=results != list(signature.results))


def function(region: str = "body") -> Clause:
    """`private @f(%a: T) -> U attributes {...} {...}`."""
    rest = f"attr-dict-with-keyword (${region}^)?"

    def read(r: "Reading") -> None:
        read_visibility(r)
        r.syntax("$sym_name")
        first = r.cursor.index
        signature, _ = read_signature(r)
        type_ = Attribute(Kind.TYPE, r.cursor.since(first), function_type_text(signature))
        r.syntax(rest)
        dictionary = r.cursor.parsed.dictionary
        for name in ("sym_visibility", "sym_name", "function_type") if dictionary else ():
            if dictionary and name in dictionary.entries:
                inferred = "is an inferred attribute and should not be specified in the explicit"
                r.fail(f"'{name}' {inferred} attribute dictionary", dictionary.entries[name].key)
        r.set("function_type", type_)

    def print_(p: "Printing") -> None:
        print_visibility(p)
        p.syntax("$sym_name")
        print_signature(p, p.signature("function_type"), has_body=p.has(region))
        p.syntax(rest)

    return custom(read, print_, "[private] @name(%a: T, ...) [-> U] [attributes {...}] [{...}]")


def read_assignments(r: "Reading", group: str) -> list[Definition]:
    """`(%inner = %outer, ...)`. Gives the region's new arguments, which still lack their types."""
    cursor, arguments = r.cursor, []
    cursor.expect("(")
    for _ in cursor.until(")", " in assignment list"):
        arguments.append(cursor.argument())
        cursor.expect("=")
        r.add(group, [cursor.use()])
    return arguments


def type_assignments(
    r: "Reading", group: str, arguments: list[Definition], given: Sequence[str], span: Span
) -> None:
    r.set_types(group, given, span)
    for argument, type_ in zip(arguments, given, strict=False):
        argument.types = (type_,)


def assignments(inner: "Sequence[Operand]", outer: "Sequence[Operand]") -> str:
    pairs = zip(inner, outer, strict=False)
    return "(" + ", ".join(f"{one.name} = {other.name}" for one, other in pairs) + ")"


def iter_args(group: str = "initArgs", keyword: str = "iter_args") -> Clause:
    """`iter_args(%inner = %outer, ...) -> (T, ...)`, whose types are also the results'."""

    def read(r: "Reading") -> None:
        cursor = r.cursor
        cursor.offer([keyword])
        first = cursor.index
        if not cursor.accept(keyword):
            return
        arguments = read_assignments(r, group)
        cursor.expect("->")
        given = cursor.result_types()
        if len(given) != len(arguments):
            message = "mismatch in number of loop-carried values and defined values"
            r.fail(message, cursor.since(first))
        type_assignments(r, group, arguments, given, cursor.since(first))
        r.set_result_types("", given)

    def print_(p: "Printing") -> None:
        if outer := p.operands(group):
            p.write(keyword + assignments(p.arguments(count=len(outer)), outer))
            p.arrow(p.types(group), in_parentheses=True)

    return custom(read, print_, f"[{keyword}(%inner = %outer, ...) -> (T, ...)]")


def arrow_types(*, in_parentheses: bool = False) -> Clause:
    """`-> T` or `-> (T, ...)`, if the op has results."""

    def read(r: "Reading") -> None:
        r.cursor.offer(["->"])
        r.set_result_types("", r.cursor.result_types() if r.cursor.accept("->") else ())

    def print_(p: "Printing") -> None:
        p.arrow(p.result_types(""), in_parentheses=in_parentheses)

    return custom(read, print_, "[-> (T, ...)]")


def read_mixed_list(r: "Reading", group: str, attribute: str, brackets: str = "[]") -> None:
    """`[%a, 4]`: values go to the group, and the attribute has the numbers, or `DYNAMIC`."""
    cursor, numbers = r.cursor, []
    cursor.expect(brackets[0])
    for _ in cursor.until(brackets[1], " in dynamic index list"):
        if cursor.token.startswith("%"):
            r.add(group, [cursor.use()])
            numbers.append(DYNAMIC)
        elif cursor.token == "-" or cursor.token[:1].isdigit():
            numbers.append(cursor.number("i64").integer or 0)
        else:
            r.fail("expected SSA value or integer")
    r.dense(attribute, numbers, "i64")


def mixed_list(p: "Printing", group: str, attribute: str) -> list[str]:
    names = iter([operand.name for operand in p.operands(group)])
    return [next(names, "") if one.integer == DYNAMIC else one.value for one in p.items(attribute)]


def index_list(group: str, attribute: str) -> Clause:
    return custom(
        lambda r: read_mixed_list(r, group, attribute),
        lambda p: p.write(f"[{', '.join(mixed_list(p, group, attribute))}]"),
        f"[{group}]",
    )
