"""OpenMP's clauses: how each is written, and which operands and attributes it gives an op."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Final, NamedTuple

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import hooks, types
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
    group = next(iter(operands or ()), "").split(" ")[0].rstrip("?*")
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
    printing.glue()
    printing.write(f"({', '.join(names) or 'none'})")


def _listed(
    read_item: "Callable[[Reading], Attribute | None]", name: str = ""
) -> "Callable[[Reading], None]":
    """`(item, ...)`. What the items give is collected in the attribute."""

    def read(reading: "Reading") -> None:
        cursor = reading.cursor
        first = cursor.index
        cursor.expect("(")
        items = [item for _ in cursor.commas() if (item := read_item(reading))]
        cursor.expect(")")
        if name:
            reading.set(name, cursor.array(cursor.since(first), items))

    return read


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

    attributes = {f"{name}_mod?": c.enum(enum, "")}
    return part(name, "([strict,] %v : T)", read, {f"{name}?": c.INTEGER}, attributes)


def _with_arguments(keyword: str, stem: str = "", rule: c.TypeRule = POINTER) -> Part:
    """`keyword(@symbol %outer -> %inner, ... : T, ...)`. Only some kinds have the symbol."""
    stem = stem or keyword
    is_reduction = stem.endswith("reduction")
    has_symbols = is_reduction or stem == "private"

    def read(reading: "Reading") -> None:
        cursor, symbols, by_reference, arguments = reading.cursor, [], [], []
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
            if stem == "private" and cursor.token == "[":
                cursor.skip_group()
        cursor.expect(":")
        written = cursor.types()
        cursor.expect(")")
        hooks.type_assignments(reading, f"{stem}_vars", arguments, written, cursor.since(first))
        if has_symbols:
            reading.set(f"{stem}_syms", cursor.array(cursor.since(first), symbols))
        if is_reduction:
            reading.dense(f"{stem}_byref", by_reference, "i1")
        if stem == "private" and cursor.accept("private_barrier"):
            reading.flag("private_needs_barrier")

    attributes: dict[str, c.AttributeRule] = {f"{stem}_syms?": c.SYMBOLS} if has_symbols else {}
    if is_reduction:
        attributes[f"{stem}_byref?"] = c.FLAGS
    if stem == "reduction":
        attributes["reduction_mod?"] = c.enum("omp.reduction_modifier", "reduction modifier")
    shown = f"({'[byref] ' * is_reduction}{'@symbol ' * has_symbols}%outer -> %inner, ... : T, ...)"
    return part(keyword, shown, read, {f"{stem}_vars*": rule}, attributes)._replace(
        names_arguments=True
    )


_POSITIVE: Final = _at_least(1, "value is positive")

CLAUSES: Final = {
    "aligned": part(
        "aligned",
        "(%v : T -> bytes, ...)",
        _listed(_read_alignment, "alignments"),
        {"aligned_vars*": POINTER},
        {"alignments?": c.I64S},
    ),
    "allocate": part(
        "allocate",
        "(%allocator : T -> %v : U, ...)",
        _listed(_read_allocation),
        {"allocate_vars* allocator_vars*": c.ANY_TYPE},
    ),
    "bare": flag("ompx_bare", "bare"),
    "bind": constant("bind", "bind_kind", c.enum("omp.bindkind", "BindKind Clause")),
    "copyprivate": part(
        "copyprivate",
        "(%v -> @copy : T, ...)",
        _listed(_read_broadcast, "copyprivate_syms"),
        {"copyprivate_vars*": POINTER},
        {"copyprivate_syms?": c.SYMBOLS},
    ),
    "depend": part(
        "depend",
        "(kind -> %v : T, ...)",
        _listed(_read_dependence, "depend_kinds"),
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
    "linear": part(
        "linear",
        "(%v = %step : T, ...)",
        _listed(_read_linear),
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
    ),
    "simdlen": constant("simdlen", "simdlen", _POSITIVE),
    "task_reduction": _with_arguments("task_reduction"),
    "thread_limit": value("thread_limit", "thread_limit", c.ANY_INTEGER),
    "untied": flag("untied"),
    "use_device_addr": _with_arguments("use_device_addr"),
    "use_device_ptr": _with_arguments("use_device_ptr"),
}
