"""OpenMP's clauses: how each is written, and which operands and attributes it gives an op."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Final, NamedTuple

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import hooks, types
from acc_lsp.dialect.parts import Operand
from acc_lsp.dialect.schema import Clause, Form, Hook
from acc_lsp.syntax.parsed import Attribute, Kind

if TYPE_CHECKING:
    from acc_lsp.dialect.printing import Printing
    from acc_lsp.dialect.reading import Reading

POINTER: Final = c.TypeRule(
    "OpenMP-compatible variable type",
    lambda type_: type_.is_opaque or type_.traits & (types.POINTER_LIKE | types.MAPPABLE),
)
_HINTS: Final = {"uncontended": 1, "contended": 2, "nonspeculative": 4, "speculative": 8, "none": 0}


class Part(NamedTuple):
    """One clause, with its share of the op's row."""

    syntax: Clause
    operands: Mapping[str, c.TypeRule] = {}
    attributes: Mapping[str, c.AttributeRule] = {}
    names_arguments: bool = False
    """It names arguments of the region, and so has a fixed place after the other clauses."""


def part(
    keyword: str,
    shown: str,
    read: "str | Callable[[Reading], None]",
    operands: Mapping[str, c.TypeRule] | None = None,
    attributes: Mapping[str, c.AttributeRule] | None = None,
    print_: "Callable[[Printing], None] | None" = None,
) -> Part:
    """`read` may be a format. Its first operands or attribute show that an op has the clause."""
    if isinstance(read, str):
        format_ = read
        hook = Hook(lambda r: r.syntax(format_), lambda p: p.syntax(format_), shown)
    else:
        hook = Hook(read, print_, shown)
    group = next(iter(operands or ()), "").split(" ")[-1].rstrip("?*")
    name, rule = next(iter((attributes or {}).items()), ("", c.UNIT))
    syntax = Clause(keyword, Form.HOOK, group, name.rstrip("?"), rule, hook=hook)
    return Part(syntax, operands or {}, attributes or {})


def flag(keyword: str, name: str = "") -> Part:
    name = name or keyword
    return Part(Clause(keyword, Form.FLAG, attribute=name), attributes={f"{name}?": c.UNIT})


def value(keyword: str, name: str, rule: c.TypeRule, arity: str = "?") -> Part:
    typed = "" if rule.implied else f"`:` type(${name})"
    shown = "(%v)" if rule.implied else "(%v : T)" if arity == "?" else "(%a, %b : T, U)"
    return part(keyword, shown, f"`(` ${name} {typed} `)`", {name + arity: rule})


def constant(keyword: str, name: str, rule: c.AttributeRule) -> Part:
    return part(keyword, "(value)", f"`(` ${name} `)`", attributes={f"{name}?": rule})


def _at_least(least: int, words: str) -> c.AttributeRule:
    return c.I64._replace(
        summary=f"{c.I64.summary} whose {words}", test=lambda number: (number.integer or 0) >= least
    )


def _case(reading: "Reading", name: str) -> None:
    reading.set(name, reading.cursor.one_case(reading.spec.attributes[name].type))


def _read_hint(reading: "Reading") -> None:
    cursor, bits = reading.cursor, 0
    cursor.expect("(")
    for _ in cursor.commas():
        if cursor.token not in _HINTS:
            cursor.misspelt(f"{cursor.token} is not a valid hint", cursor.here, _HINTS)
        bits |= _HINTS[cursor.take()]
    cursor.expect(")")
    reading.made("hint", Kind.INTEGER, str(bits), "i64")


def _print_hint(printing: "Printing") -> None:
    given = printing.attribute("hint")
    names = [name for name, bit in _HINTS.items() if given and bit & (given.integer or 0)]
    _in_parentheses(printing, *names or ["none"])


def _in_parentheses(printing: "Printing", *texts: str) -> None:
    printing.glue()
    printing.write(f"({', '.join(filter(None, texts))})")


def _case_of(printing: "Printing", name: str) -> str:
    return "".join(item.value for item in printing.items(name))


def _listed(
    keyword: str,
    item: str,
    read_item: "Callable[[Reading], Attribute | None]",
    operands: Mapping[str, c.TypeRule],
    attributes: Mapping[str, c.AttributeRule] | None = None,
) -> Part:
    """`keyword(item, ...)`. In `item`, `{0}` and `{1}` are operands, and `{it}` what it gives."""
    name = "".join(attributes or ()).rstrip("?")
    groups = [group.rstrip("*") for names in operands for group in names.split()]

    def read(reading: "Reading") -> None:
        cursor = reading.cursor
        first = cursor.index
        cursor.expect("(")
        items = [found for _ in cursor.commas() if (found := read_item(reading))]
        cursor.expect(")")
        if name:
            reading.set(name, cursor.array(cursor.since(first), items))

    def print_(printing: "Printing") -> None:
        given = (
            one.value if one.kind is Kind.DIALECT else printing.source(one)
            for one in printing.items(name)
        )
        rows = zip(*map(printing.operands, groups), strict=False)
        _in_parentheses(printing, *(item.format(*row, it=next(given, "")) for row in rows))

    shown = item.format(Operand("%v", "T"), Operand("%w", "U"), it="value")
    return part(keyword, f"({shown}, ...)", read, operands, attributes, print_)


def _read_allocation(reading: "Reading") -> None:
    reading.add("allocator_vars", [reading.cursor.typed_use()])
    reading.cursor.expect("->")
    reading.add("allocate_vars", [reading.cursor.typed_use()])


def _read_alignment(reading: "Reading") -> Attribute:
    reading.add("aligned_vars", [reading.cursor.typed_use()])
    reading.cursor.expect("->")
    return reading.cursor.attribute()


def _read_dependence(reading: "Reading") -> Attribute:
    kind = reading.cursor.one_case("omp.clause_task_depend")
    reading.cursor.expect("->")
    reading.add("depend_vars", [reading.cursor.typed_use()])
    return kind


def _read_broadcast(reading: "Reading") -> Attribute:
    cursor = reading.cursor
    variable = cursor.use()
    cursor.expect("->")
    copier = cursor.symbol()
    cursor.expect(":")
    variable.type = cursor.type()
    reading.add("copyprivate_vars", [variable])
    return copier


def _read_linear(reading: "Reading") -> None:
    cursor = reading.cursor
    variable = cursor.use()
    cursor.expect("=")
    reading.add("linear_step_vars", [cursor.use()])
    cursor.expect(":")
    variable.type = cursor.type()
    reading.add("linear_vars", [variable])


def _read_order(reading: "Reading") -> None:
    reading.cursor.expect("(")
    if reading.cursor.peek() == ":":
        _case(reading, "order_mod")
        reading.cursor.take()
    _case(reading, "order")
    reading.cursor.expect(")")


def _print_order(printing: "Printing") -> None:
    cases = (_case_of(printing, name) for name in ("order_mod", "order"))
    _in_parentheses(printing, ":".join(filter(None, cases)))


def _print_schedule(printing: "Printing") -> None:
    kind = _case_of(printing, "schedule_kind")
    chunk = f" = {printing.typed('schedule_chunk')}" if printing.has("schedule_chunk") else ""
    simd = "simd" if printing.attribute("schedule_simd") else ""
    _in_parentheses(printing, kind + chunk, _case_of(printing, "schedule_mod"), simd)


def _read_schedule(reading: "Reading") -> None:
    cursor = reading.cursor
    cursor.expect("(")
    _case(reading, "schedule_kind")
    if cursor.accept("="):
        reading.add("schedule_chunk", [cursor.typed_use()])
    while cursor.accept(","):
        if cursor.accept("simd"):
            reading.flag("schedule_simd")
        else:
            _case(reading, "schedule_mod")
    cursor.expect(")")


def _granularity(name: str, enum: str) -> Part:
    def read(reading: "Reading") -> None:
        reading.cursor.expect("(")
        if not reading.cursor.token.startswith("%"):
            _case(reading, f"{name}_mod")
            reading.cursor.expect(",")
        reading.add(name, [reading.cursor.typed_use()])
        reading.cursor.expect(")")

    def print_(printing: "Printing") -> None:
        _in_parentheses(printing, _case_of(printing, f"{name}_mod"), printing.typed(name))

    attributes = {f"{name}_mod?": c.enum(enum, "")}
    return part(name, "([strict,] %v : T)", read, {f"{name}?": c.INTEGER}, attributes, print_)


def _map_index(reading: "Reading") -> int:
    """Which of a target's mapped variables a private one is, or -1."""
    cursor = reading.cursor
    if not cursor.accept("["):
        return -1
    cursor.expect("map_idx")
    cursor.expect("=")
    number = cursor.number("i64").integer or 0
    cursor.expect("]")
    return number


def _with_arguments(keyword: str, stem: str = "", rule: c.TypeRule = POINTER) -> Part:
    """`keyword(@symbol %outer -> %inner, ... : T, ...)`. Only some kinds have the symbol."""
    stem = stem or keyword
    is_reduction = stem.endswith("reduction")
    has_symbols = is_reduction or stem == "private"

    def read(reading: "Reading") -> None:
        cursor, symbols, by_reference, arguments, maps = reading.cursor, [], [], [], []
        first = cursor.index
        cursor.expect("(")
        if stem == "reduction" and cursor.accept("mod"):
            cursor.expect(":")
            _case(reading, "reduction_mod")
            cursor.expect(",")
        for _ in cursor.commas():
            by_reference.append(is_reduction and cursor.accept("byref"))
            symbols += [cursor.symbol()] if has_symbols else []
            reading.add(f"{stem}_vars", [cursor.use()])
            cursor.expect("->")
            arguments.append(cursor.argument())
            maps.append(_map_index(reading) if stem == "private" else -1)
        cursor.expect(":")
        written = cursor.types()
        cursor.expect(")")
        hooks.type_assignments(reading, f"{stem}_vars", arguments, written, cursor.since(first))
        if has_symbols:
            reading.set(f"{stem}_syms", cursor.array(cursor.since(first), symbols))
        if is_reduction:
            reading.dense(f"{stem}_byref", by_reference, "i1")
        if max(maps) >= 0:
            reading.dense("private_maps", maps, "i64")
        if stem == "private" and cursor.accept("private_barrier"):
            reading.flag("private_needs_barrier")

    def print_(printing: "Printing") -> None:
        outer = printing.operands(f"{stem}_vars")
        flags = ("byref " * (one.value == "true") for one in printing.items(f"{stem}_byref"))
        symbols = (f"{printing.source(one)} " for one in printing.items(f"{stem}_syms"))
        entries = ", ".join(
            f"{next(flags, '')}{next(symbols, '')}{original.name} -> {argument.name}"
            for original, argument in zip(outer, printing.arguments(count=len(outer)), strict=False)
        )
        modifier = _case_of(printing, f"{stem}_mod")
        listed = f"{entries} : {', '.join(one.type for one in outer)}"
        _in_parentheses(printing, modifier and f"mod: {modifier}", listed)
        if stem == "private" and printing.attribute("private_needs_barrier"):
            printing.write("private_barrier")

    attributes: dict[str, c.AttributeRule] = {f"{stem}_syms?": c.SYMBOLS} if has_symbols else {}
    if stem == "private":
        attributes |= {"private_needs_barrier?": c.UNIT, "private_maps?": c.DENSE_I64}
    if is_reduction:
        attributes[f"{stem}_byref?"] = c.FLAGS
    if stem == "reduction":
        attributes["reduction_mod?"] = c.enum("omp.reduction_modifier", "reduction modifier")
    shown = f"({'[byref] ' * is_reduction}{'@symbol ' * has_symbols}%outer -> %inner, ... : T, ...)"
    return part(keyword, shown, read, {f"{stem}_vars*": rule}, attributes, print_)._replace(
        names_arguments=True
    )


_POSITIVE: Final = _at_least(1, "value is positive")

CLAUSES: Final = {
    "aligned": _listed(
        "aligned",
        "{0.name} : {0.type} -> {it}",
        _read_alignment,
        {"aligned_vars*": POINTER},
        {"alignments?": c.I64S},
    ),
    "allocate": _listed(
        "allocate",
        "{1.name} : {1.type} -> {0.name} : {0.type}",
        _read_allocation,
        {"allocate_vars* allocator_vars*": c.ANY_TYPE},
    ),
    "bare": flag("ompx_bare", "bare"),
    "bind": constant("bind", "bind_kind", c.enum("omp.bindkind", "BindKind Clause")),
    "copyprivate": _listed(
        "copyprivate",
        "{0.name} -> {it} : {0.type}",
        _read_broadcast,
        {"copyprivate_vars*": POINTER},
        {"copyprivate_syms?": c.SYMBOLS},
    ),
    "depend": _listed(
        "depend",
        "{it} -> {0.name} : {0.type}",
        _read_dependence,
        {"depend_vars*": POINTER},
        {"depend_kinds?": c.ARRAY},
    ),
    "detach": value("detach", "event_handle", POINTER),
    "device": value("device", "device", c.ANY_INTEGER),
    "dist_chunk": value("dist_schedule_chunk_size", "dist_schedule_chunk_size", c.INTEGER),
    "dist_static": flag("dist_schedule_static"),
    "exclusive": value("exclusive", "exclusive_vars", c.ANY_TYPE, "*"),
    "filter": value("filter", "filtered_thread_id", c.INTEGER),
    "final": value("final", "final", c.BOOLEAN),
    "grainsize": _granularity("grainsize", "omp.grainsizetype"),
    "has_device_addr": _with_arguments("has_device_addr"),
    "hint": part(
        "hint", "(hint, ...)", _read_hint, None, {"hint?": c.I64._replace(default="0")}, _print_hint
    ),
    "host_eval": _with_arguments("host_eval", rule=c.ANY_TYPE),
    "if": value("if", "if_expr", c.BOOLEAN),
    "in_reduction": _with_arguments("in_reduction"),
    "inclusive": value("inclusive", "inclusive_vars", c.ANY_TYPE, "*"),
    "is_device_ptr": value("is_device_ptr", "is_device_ptr_vars", POINTER, "*"),
    "linear": _listed(
        "linear",
        "{0.name} = {1.name} : {0.type}",
        _read_linear,
        {"linear_vars*": c.ANY_TYPE, "linear_step_vars*": c.I32_TYPE},
    ),
    "map": value("map_entries", "map_vars", POINTER, "*"),
    "map_arguments": _with_arguments("map_entries", "map"),
    "memory_order": constant(
        "memory_order", "memory_order", c.enum("omp.memoryorderkind", "MemoryOrderKind Clause")
    ),
    "mergeable": flag("mergeable"),
    "nogroup": flag("nogroup"),
    "nontemporal": value("nontemporal", "nontemporal_vars", POINTER, "*"),
    "nowait": flag("nowait"),
    "num_tasks": _granularity("num_tasks", "omp.numtaskstype"),
    "num_teams": part(
        "num_teams",
        "([%lower : T] to %upper : T)",
        "`(` ($num_teams_lower^ `:` type($num_teams_lower))? "
        "`to` $num_teams_upper `:` type($num_teams_upper) `)`",
        {"num_teams_lower? num_teams_upper?": c.ANY_INTEGER},
    ),
    "num_threads": value("num_threads", "num_threads", c.INTEGER),
    "order": part(
        "order",
        "([modifier:] concurrent)",
        _read_order,
        attributes={
            "order?": c.enum("omp.orderkind", "OrderKind Clause"),
            "order_mod?": c.enum("omp.order_mod", "OpenMP Order Modifier"),
        },
        print_=_print_order,
    ),
    "ordered": constant("ordered", "ordered", _at_least(0, "minimum value is 0")),
    "par_level_simd": flag("par_level_simd"),
    "priority": value("priority", "priority", c.ANY_INTEGER),
    "private": _with_arguments("private", rule=c.ANY_TYPE),
    "proc_bind": constant(
        "proc_bind", "proc_bind_kind", c.enum("omp.procbindkind", "ProcBindKind Clause")
    ),
    "reduction": _with_arguments("reduction"),
    "safelen": constant("safelen", "safelen", _POSITIVE),
    "schedule": part(
        "schedule",
        "(kind [= %chunk : T][, modifier])",
        _read_schedule,
        {"schedule_chunk?": c.ANY_TYPE},
        {
            "schedule_kind?": c.enum("omp.schedulekind", "ScheduleKind Clause"),
            "schedule_mod?": c.enum("omp.sched_mod", "OpenMP Schedule Modifier"),
            "schedule_simd?": c.UNIT,
        },
        _print_schedule,
    ),
    "simdlen": constant("simdlen", "simdlen", _POSITIVE),
    "task_reduction": _with_arguments("task_reduction"),
    "thread_limit": value("thread_limit", "thread_limit", c.ANY_INTEGER),
    "untied": flag("untied"),
    "use_device_addr": _with_arguments("use_device_addr"),
    "use_device_ptr": _with_arguments("use_device_ptr"),
}
