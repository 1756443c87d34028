"""The rows of OpenMP's constructs and directives, as LLVM 22 writes them."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import sharing, types
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.effects import PURE, Effects
from acc_lsp.dialect.releases import before
from acc_lsp.dialect.schema import Clause, OpSpec, custom, same
from acc_lsp.dialect.tables.omp.clauses import CLAUSES, POINTER, Part
from acc_lsp.dialect.verifying import Fault, View

if TYPE_CHECKING:
    from acc_lsp.dialect.printing import Printing
    from acc_lsp.dialect.reading import Reading

_WRAPPERS: Final = frozenset(
    f"omp.{name}"
    for name in ("distribute", "loop", "simd", "taskloop", "wsloop", "workshare.loop_wrapper")
)
_LOOP_BOUNDS: Final = (
    "`=` `(` $loop_lower_bounds `)` `to` ` ` `(` $loop_upper_bounds `)` "
    "(`inclusive` $loop_inclusive^)? `step` ` ` `(` $loop_steps `)`"
)
_COLLAPSE: Final = "(`collapse` `(` $collapse_num_loops^ `)`)?"
_REGION: Final = {"region": c.ANY_REGION}
_BODY: Final = t.ORDERED | t.NEEDS_TERMINATOR


def row(
    name: str,
    about: str,
    clauses: str | Iterable[Part],
    first: str | Iterable[str | Clause] = (),
    last: str = "attr-dict",
    **rest: Any,
) -> OpSpec:
    """`clauses` are in the order of the generic form's operands, which follow the op's own."""
    parts = [CLAUSES[one] for one in clauses.split()] if isinstance(clauses, str) else [*clauses]
    any_order = [one.syntax for one in parts if not one.names_arguments]
    in_order = [one.syntax for one in parts if one.names_arguments]
    operands, attributes = dict(rest.pop("operands", {})), dict(rest.pop("attributes", {}))
    for one in parts:
        operands |= one.operands
        attributes |= one.attributes
    start = [first] if isinstance(first, str) else first
    return OpSpec(
        f"omp.{name}",
        [*start, *([any_order] if any_order else []), *in_order, last],
        about,
        operands=operands,
        attributes=attributes,
        releases=before("23"),
        **rest,
    )


def _declared(view: View) -> str | None:
    """The symbols of its clauses are of the right kind."""
    for name in ("private", "reduction", "in_reduction", "task_reduction"):
        wanted = "omp.private" if name == "private" else "omp.declare_reduction"
        for text, found in view.symbols(f"{name}_syms"):
            if found and found.name == wanted:
                continue
            if name == "private":
                return f"failed to lookup privatizer op with symbol: '{text}'"
            return f"expected symbol reference {text} to point to a reduction declaration"
    return None


def _mapped(view: View) -> Fault | str | None:
    for number in range(view.count("map_vars")):
        entry = view.producer("map_vars", number)
        if entry is None or entry.name != "omp.map.info":
            message = (
                "map argument is not a map entry operation" if entry else "missing map operation"
            )
            return Fault(message, plain=True, at="map_vars")
    return _declared(view)


def _wrapper(view: View) -> str | None:
    body = view.ops("region")
    if len(body) != 1:
        return "loop wrapper does not contain exactly one nested op"
    if body[0].name not in (*_WRAPPERS, "omp.loop_nest"):
        return "nested in loop wrapper is not another loop wrapper or `omp.loop_nest`"
    return _declared(view)


def _construct(
    name: str, about: str, clauses: str = "", traits: int = _BODY, **rest: Any
) -> OpSpec:
    rest.setdefault("verify_around", _declared)
    return row(
        name, about, clauses, last="$region attr-dict", regions=_REGION, traits=traits, **rest
    )


def _loop_wrapper(name: str, about: str, clauses: str = "") -> OpSpec:
    return _construct(name, about, clauses, t.ORDERED | t.SINGLE_BLOCK, verify_around=_wrapper)


def _read_loops(reading: "Reading") -> None:
    cursor = reading.cursor
    cursor.expect("(", " in argument list")
    counters = [cursor.argument() for _ in cursor.until(")", " in argument list")]
    cursor.expect(":")
    type_ = cursor.type()
    reading.syntax(_LOOP_BOUNDS)
    for counter in counters:
        counter.types = (type_,)
    for group in reading.spec.operands:
        if len(reading.uses(group)) != len(counters):
            reading.fail(f"expected {len(counters)} operands")
        reading.set_types(group, [type_] * len(counters))
    reading.syntax(_COLLAPSE)
    if cursor.accept("tiles"):
        cursor.expect("(")
        sizes = [cursor.number("i64").integer or 0 for _ in cursor.until(")")]
        reading.dense("tile_sizes", sizes, "i64")


def _print_loops(printing: "Printing") -> None:
    counters = printing.arguments()
    names = ", ".join(counter.name for counter in counters)
    printing.write(f"({names}) : {counters[0].type if counters else printing.give_up()}")
    printing.syntax(f"{_LOOP_BOUNDS} {_COLLAPSE}")
    if sizes := printing.items("tile_sizes"):
        printing.write(f"tiles({', '.join(size.value for size in sizes)})")


def _loop_nest(view: View) -> str | None:
    if (view.integer("collapse_num_loops") or 1) > view.count("loop_steps"):
        return "collapse value is larger than the number of loops"
    is_wrapped = view.parent and view.parent.name in _WRAPPERS
    return None if is_wrapped else "expects parent op to be a loop wrapper"


def _atomic_write(view: View) -> Fault | None:
    target = view.type("x").element
    if target and types.differ(target, view.type("expr")):
        return Fault("address must dereference to value type", plain=True)
    return None


def _critical(view: View) -> str | None:
    found = view.symbol("name") if view.has("name") else None
    if view.has("name") and not (found and found.name == "omp.critical.declare"):
        return (
            f"expected symbol reference @{view.string('name')} to point to a critical declaration"
        )
    return None


def _only_sections(view: View) -> str | None:
    if any(op.name not in ("omp.section", "omp.terminator") for op in view.ops("region")):
        return "expected omp.section op or terminator op inside region"
    return _declared(view)


_ATOMIC: Final = "hint memory_order"
_TRANSFER: Final = "depend device if map nowait"
_CANCELLED: Final = "`cancellation_construct_type` `(` $cancel_directive `)`"
_CANCEL_KIND: Final = {
    "cancel_directive": c.enum("omp.cancellationconstructtype", "CancellationConstructType Clause")
}

OPS: Final = [
    _construct(
        "parallel",
        "Starts a team of threads, each of which runs the region.",
        "allocate if num_threads private proc_bind reduction",
    ),
    _construct(
        "teams",
        "Starts a league of teams, the first thread of each of which runs the region.",
        "allocate if num_teams private reduction thread_limit",
    ),
    _construct(
        "sections",
        "Shares its `omp.section` ops out among the threads.",
        "allocate nowait private reduction",
        verify_around=_only_sections,
    ),
    _construct("section", "A piece of work that one thread runs.", parents="omp.sections"),
    _construct("single", "One thread of the team runs it.", "allocate copyprivate nowait private"),
    _construct("master", "The team's first thread runs it."),
    _construct("masked", "The thread that the filter selects runs it.", "filter"),
    _construct("workshare", "Shares Fortran's array assignments out among the threads.", "nowait"),
    _construct("workdistribute", "Shares Fortran's array assignments out among the teams."),
    _construct("ordered.region", "Runs in the order of the loop's iterations.", "par_level_simd"),
    _construct(
        "task",
        "Work that any thread of the team may run, now or later.",
        "allocate depend final if in_reduction mergeable priority private untied detach",
    ),
    _construct(
        "taskgroup", "Waits at its end for all tasks that it started.", "allocate task_reduction"
    ),
    _construct(
        "target",
        "Runs its region on a device.",
        "allocate bare depend device has_device_addr host_eval if in_reduction is_device_ptr "
        "map_arguments nowait private thread_limit",
        _BODY | t.ISOLATED,
        verify_around=_mapped,
    ),
    _construct(
        "target_data",
        "Keeps data on a device while its region runs.",
        "device if map use_device_addr use_device_ptr",
        verify_around=_mapped,
    ),
    row("target_enter_data", "Maps data to a device.", _TRANSFER, verify_around=_mapped),
    row("target_exit_data", "Ends a mapping to a device.", _TRANSFER, verify_around=_mapped),
    row("target_update", "Copies mapped data either way.", _TRANSFER, verify_around=_mapped),
    _loop_wrapper(
        "wsloop",
        "Shares a loop's iterations out among the threads.",
        "allocate linear nowait order ordered private reduction schedule",
    ),
    _loop_wrapper(
        "simd",
        "Runs several of a loop's iterations at once, in vector registers.",
        "aligned if linear nontemporal order private reduction safelen simdlen",
    ),
    _loop_wrapper(
        "distribute",
        "Shares a loop's iterations out among the teams.",
        "allocate dist_static dist_chunk order private",
    ),
    _loop_wrapper(
        "loop", "Says that a loop's iterations may run at once.", "bind private order reduction"
    ),
    _loop_wrapper(
        "taskloop",
        "Makes tasks of a loop's iterations.",
        "allocate final grainsize if in_reduction mergeable nogroup num_tasks priority private "
        "reduction untied",
    ),
    _loop_wrapper("workshare.loop_wrapper", "Marks a loop that an `omp.workshare` shares out."),
    row(
        "loop_nest",
        "The loops to which the ops around it apply, and their body.",
        "",
        [
            custom(
                _read_loops,
                _print_loops,
                "(%i, ...) : T = (%lower) to (%upper) [inclusive] step (%step)",
            )
        ],
        "$region attr-dict",
        operands={"loop_lower_bounds* loop_upper_bounds* loop_steps*": c.INTEGER},
        attributes={
            "loop_inclusive?": c.UNIT,
            "collapse_num_loops?": c.I64._replace(default="1"),
            "tile_sizes?": c.DENSE_I64,
        },
        regions=_REGION,
        traits=_BODY | t.SAME_VARIADIC_SIZE,
        verify_around=_loop_nest,
        example="omp.loop_nest (%«i») : «i32» = (%«lower») to (%«upper») inclusive step "
        "(%«step») {\n\t«»\n\tomp.yield\n}",
    ),
    row(
        "critical",
        "One thread at a time runs the regions that have this name.",
        "",
        "(`(` $name^ `)`)? $region",
        attributes={"name?": c.FLAT_SYMBOL},
        regions=_REGION,
        traits=_BODY,
        verify_around=_critical,
    ),
    row(
        "critical.declare",
        "Declares a name for `omp.critical`.",
        "hint",
        "$sym_name",
        attributes={"sym_name": c.SYMBOL_NAME},
        traits=t.SYMBOL,
    ),
    row("taskwait", "Waits for the tasks that this task started.", "depend nowait"),
    row(
        "cancel", "Asks to end the enclosing construct.", "if", _CANCELLED, attributes=_CANCEL_KIND
    ),
    row(
        "cancellation_point",
        "Leaves the enclosing construct if it was cancelled.",
        "",
        _CANCELLED,
        attributes=_CANCEL_KIND,
    ),
    row("scan", "Splits an iteration for a running total.", "inclusive exclusive"),
    row(
        "atomic.read",
        "Reads `x` atomically, and writes its value to `v`.",
        _ATOMIC,
        "$v `=` $x",
        "`:` type($v) `,` type($x) `,` $element_type attr-dict",
        operands={"x v": POINTER},
        attributes={"element_type": c.TYPE},
        effects=Effects(reads="x", writes="v"),
    ),
    row(
        "atomic.write",
        "Writes a value atomically.",
        _ATOMIC,
        "$x `=` $expr",
        "`:` type($x) `,` type($expr) attr-dict",
        operands={"x": POINTER, "expr": c.ANY_TYPE},
        effects=Effects(writes="x", stored="expr"),
        verify=_atomic_write,
    ),
    row(
        "atomic.update",
        "Replaces a value, atomically, with what its region makes of it.",
        _ATOMIC,
        last="$x `:` type($x) $region attr-dict",
        operands={"x": POINTER},
        regions={"region": c.ONE_BLOCK},
        traits=t.ORDERED,
        implicit_terminator="omp.yield",
        effects=Effects(reads="x", writes="x"),
    ),
    row(
        "atomic.capture",
        "Reads and changes one variable in a single atomic step.",
        _ATOMIC,
        last="$region attr-dict",
        regions={"region": c.ONE_BLOCK},
        traits=t.ORDERED,
        implicit_terminator="omp.terminator",
    ),
    row(
        "threadprivate",
        "Gives the address of this thread's own copy of a global.",
        "",
        "$sym_addr `:` type($sym_addr) `->` type($tls_addr)",
        operands={"sym_addr": POINTER},
        results={"tls_addr": POINTER},
        ties=[same("sym_addr tls_addr")],
        effects=PURE,
    ),
    row(
        "flush",
        "Makes this thread's writes visible to the others.",
        "",
        "(`(` $varList^ `:` type($varList) `)`)?",
        operands={"varList*": c.ANY_TYPE},
    ),
    OpSpec("omp.barrier", "attr-dict", "Waits until every thread of the team has come here."),
    OpSpec("omp.taskyield", "attr-dict", "Lets the thread run another task first."),
    OpSpec(
        "omp.terminator",
        "attr-dict",
        "Ends the region of a construct.",
        traits=t.TERMINATOR,
        effects=PURE,
    ),
    sharing.yield_(
        "omp.yield",
        "Ends an iteration, or a region that gives a value.",
        {
            "22": "omp.atomic.update omp.declare_reduction omp.loop_nest omp.private",
            "23": "omp.atomic.update omp.atomic.compare omp.declare_reduction omp.loop_nest "
            "omp.private omp.iterator",
        },
    ),
    sharing.privatizer(
        "omp.private",
        "Says how each thread gets its own copy of a variable.",
        "data_sharing_type",
        c.enum("omp.data_sharing_type", "Type of a data-sharing clause"),
        "clauses",
    ),
    sharing.reduction("omp.declare_reduction", "Says how the threads' results are combined."),
]
