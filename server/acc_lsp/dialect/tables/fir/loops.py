"""FIR's ops for structured control flow."""

from typing import TYPE_CHECKING, Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import hooks, types
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.effects import PURE, Effects, Loop
from acc_lsp.dialect.releases import since
from acc_lsp.dialect.schema import OpSpec, custom
from acc_lsp.dialect.tables.fir import rules as r
from acc_lsp.dialect.types import Type
from acc_lsp.dialect.verifying import Fault, View
from acc_lsp.syntax.parsed import Attribute, Definition, Kind, Use

if TYPE_CHECKING:
    from acc_lsp.dialect.parts import Operand
    from acc_lsp.dialect.printing import Printing
    from acc_lsp.dialect.reading import Reading

_BOUNDS: Final = "`=` $lowerBound `to` $upperBound `step` $step"
_MISCOUNT: Final = "mismatch in number of loop-carried values and defined values"
_OPERATION: Final = c.enum("fir.reduce_attr", "")


def _read_assignments(reading: "Reading") -> list[Definition]:
    arguments = hooks.read_assignments(reading, "initArgs")
    reading.cursor.expect("->")
    return arguments


def _carry(reading: "Reading", arguments: list[Definition], carried: tuple[str, ...]) -> None:
    if len(arguments) != len(carried):
        reading.fail(_MISCOUNT, reading.model.name_span)
    hooks.type_assignments(reading, "initArgs", arguments, carried, reading.model.name_span)


def _print_assignments(printing: "Printing", arguments: "list[Operand]") -> None:
    printing.write("iter_args" + hooks.assignments(arguments, printing.operands("initArgs")))


def _read_operation(reading: "Reading") -> Attribute:
    operation = reading.cursor.attribute()
    if operation.kind is not Kind.ALIAS and not _OPERATION.accepts(operation):
        reading.fail("invalid kind of attribute specified", operation.span)
    return operation


def _read_do_loop(reading: "Reading") -> None:
    cursor = reading.cursor
    counter = cursor.argument()
    reading.syntax(f"{_BOUNDS} (`unordered` $unordered^)?")
    if cursor.accept("reduce"):
        first, operations = cursor.index, []
        cursor.expect("(")
        for _ in cursor.until(")"):
            operations.append(_read_operation(reading))
            cursor.expect("->")
            reading.add("reduceOperands", [cursor.typed_use()])
        reading.set("reduceAttrs", cursor.array(cursor.since(first), operations))
    arguments: list[Definition] = []
    results: tuple[str, ...] = ()
    if cursor.accept("iter_args"):
        arguments, results = _read_assignments(reading), cursor.result_types()
    elif cursor.accept("->"):
        if cursor.token != "index":
            reading.only_in(since("23"), "expected 'index'")
        results = (cursor.type(),)
    counter.types = ("index",)
    if cursor.accept(":"):
        reading.only_in(since("23"), "expected '{' to begin a region")
        counter.types = (cursor.type(),)
    for bound in ("lowerBound", "upperBound", "step"):
        reading.set_types(bound, counter.types)
    has_final_value = len(results) == len(arguments) + 1
    if has_final_value:
        reading.flag("finalValue")
    _carry(reading, arguments, results[has_final_value:])
    reading.set_types("results", results)


def _print_do_loop(printing: "Printing") -> None:
    counter, *carried = printing.arguments() or printing.give_up()
    printing.write(counter.name)
    printing.syntax(f"{_BOUNDS} (`unordered` $unordered^)?")
    if operations := printing.attribute("reduceAttrs"):
        pairs = zip(operations.items, printing.operands("reduceOperands"), strict=False)
        listed = (f"{printing.source(how)} -> {value.name} : {value.type}" for how, value in pairs)
        printing.write(f"reduce({', '.join(listed)})")
    results = ", ".join(printing.types("results"))
    printing.attribute("finalValue")
    if carried:
        _print_assignments(printing, carried)
        printing.write(f"-> ({results})")
    elif results:
        printing.write(f"-> {results}")
    if counter.type != "index":
        printing.write(f": {counter.type}")


def _read_iterate_while(reading: "Reading") -> None:
    cursor = reading.cursor
    cursor.expect("(")
    cursor.argument().types = ("index",)
    reading.syntax(f"{_BOUNDS} `)` `and` `(`")
    cursor.argument().types = ("i1",)
    reading.syntax("`=` $iterateIn `)`")
    arguments: list[Definition] = []
    results: tuple[str, ...] = ()
    if cursor.accept("iter_args"):
        arguments, results = _read_assignments(reading), cursor.result_types()
    elif cursor.accept("->"):
        for token in ("(", "index", ",", "i1", ")"):
            cursor.expect(token)
        results = ("index", "i1")
    has_final_value = len(results) == len(arguments) + 2
    if has_final_value:
        reading.flag("finalValue")
    _carry(reading, arguments, results[2 * has_final_value :])
    reading.set_types("results", results if has_final_value else ("i1", *results))


def _print_iterate_while(printing: "Printing") -> None:
    arguments = printing.arguments()
    counter, condition, *carried = arguments if len(arguments) > 1 else printing.give_up()
    printing.write(f"({counter.name}")
    printing.syntax(f"{_BOUNDS} `)`")
    printing.write(f"and ({condition.name} = {printing.names('iterateIn')})")
    results = printing.types("results")[0 if printing.attribute("finalValue") else 1 :]
    if carried:
        _print_assignments(printing, carried)
    if results:
        printing.write(f"-> ({', '.join(results)})")


def _results_fit(view: View, *regions: str) -> Fault | None:
    """LLVM reports this on `fir.result`, also on one that is not written."""
    results = view.result_types
    for region in regions:
        end = view.terminator(region)
        if view.is_empty(region) or (end and end.name != "fir.result"):
            continue
        given = end.operand_types if end else []
        if types.lists_differ(given, results):
            is_miscount = len(given) != len(results)
            problem = "types mismatch between result op and its parent"
            problem = "parent of result must have same arity" if is_miscount else problem
            return Fault(f"'fir.result' op {problem}", plain=True, on=end)
    return None


def _carried_problem(view: View, firsts: list[Type]) -> str | None:
    results, arguments = view.result_types[view.has("finalValue") :], view.arguments("region")[1:]
    if len(firsts) != len(results):
        return _MISCOUNT
    if len(arguments) != len(results):
        return "mismatch in number of basic block args and defined values"
    for number, result in enumerate(results):
        for what, given in (("operand", firsts), ("region arg", arguments)):
            if types.differ(given[number], result):
                return f"types mismatch between {number}th iter {what} and defined value"
    return None


def _counts_by(view: View, counter: Type) -> str | None:
    if types.lists_differ(view.arguments("region")[:1], [counter]):
        return "expected body first argument to be an index argument for the induction variable"
    return None


def _do_loop(view: View) -> Fault | str | None:
    problem = _counts_by(view, view.type("lowerBound"))
    if view.result_types and not problem:
        if view.has("finalValue") and view.has("unordered"):
            return "unordered loop has no final value"
        problem = _carried_problem(view, view.types("initArgs"))
    return problem or _results_fit(view, "region")


def _iterate_while(view: View) -> Fault | str | None:
    firsts = [view.type("iterateIn"), *view.types("initArgs")]
    problem = _counts_by(view, view.type("lowerBound")) or _carried_problem(view, firsts)
    return problem or _results_fit(view, "region")


def _if(view: View) -> Fault | str | None:
    if view.result_types and view.is_empty("elseRegion"):
        return "must have an else block if defining values"
    return _results_fit(view, "thenRegion", "elseRegion")


def _read_bound_list(reading: "Reading", group: str, count: int) -> None:
    cursor = reading.cursor
    first = cursor.index
    cursor.expect("(", " in operand list")
    bounds = cursor.uses()
    cursor.expect(")", " in operand list")
    if len(bounds) != count:
        cursor.fail(f"expected {count} operands", cursor.since(first))
    reading.add(group, bounds)


def _read_locals(reading: "Reading", kind: str) -> None:
    """`local(@p %a -> %b, ... : T, ...)`, or `reduce(...)` with `byref` and an operation each."""
    cursor = reading.cursor
    first = cursor.index
    if not cursor.accept(kind):
        return
    cursor.expect("(")
    symbols, operations, by_reference, arguments = [], [], [], []
    originals: list[Use] = []
    for _ in cursor.commas():
        by_reference.append(kind == "reduce" and cursor.accept("byref"))
        symbols.append(cursor.symbol())
        if kind == "reduce":
            operations.append(_read_operation(reading))
        originals.append(cursor.use())
        cursor.expect("->")
        arguments.append(cursor.argument())
    cursor.expect(":")
    written = cursor.types()
    cursor.expect(")")
    span = cursor.since(first)
    if len(written) != len(originals):
        reading.fail(f"mismatch in number of {kind} arg and types", span)
    for argument, original, type_ in zip(arguments, originals, written, strict=True):
        argument.types, original.type = (type_,), type_
    reading.add(f"{kind}_vars", originals)
    reading.set(f"{kind}_syms", cursor.array(span, symbols))
    if kind == "reduce":
        reading.set("reduce_attrs", cursor.array(span, operations))
        reading.dense("reduce_byref", by_reference, "i1")


def _read_concurrent(reading: "Reading") -> None:
    cursor = reading.cursor
    cursor.expect("(", " in argument list")
    counters = [cursor.argument() for _ in cursor.until(")", " in argument list")]
    for counter in counters:
        counter.types = ("index",)
    for keyword, group in (("=", "lowerBound"), ("to", "upperBound"), ("step", "step")):
        cursor.expect(keyword)
        _read_bound_list(reading, group, len(counters))
    _read_locals(reading, "local")
    _read_locals(reading, "reduce")


def _print_concurrent(printing: "Printing") -> None:
    arguments = [argument.name for argument in printing.arguments()]
    count = len(printing.operands("step"))
    lower, upper, step = map(printing.names, ("lowerBound", "upperBound", "step"))
    printing.write(f"({', '.join(arguments[:count])}) = ({lower}) to ({upper}) step ({step})")
    inner = iter(arguments[count:])
    for kind in ("local", "reduce"):
        given = (printing.attribute(f"{kind}_{part}") for part in ("byref", "syms", "attrs"))
        columns = [attribute.items for attribute in given if attribute]
        entries = []
        for original, *items in zip(printing.operands(f"{kind}_vars"), *columns, strict=False):
            words = [
                "byref" * (one.value == "true") if one.kind is Kind.BOOL else printing.source(one)
                for one in items
            ]
            entries.append(" ".join([*words, original.name, "->", next(inner, "")]).lstrip())
        if entries:
            listed = ", ".join(printing.types(f"{kind}_vars"))
            printing.write(f"{kind}({', '.join(entries)} : {listed})")


def _concurrent_loop(view: View) -> str | None:
    count = view.count("step")
    if not count:
        return "needs at least one tuple element for lowerBound, upperBound and step"
    if not view.count("lowerBound") == view.count("upperBound") == count:
        return "different number of tuple elements for lowerBound, upperBound or step"
    arguments = view.arguments("region")
    counters = len(arguments) - view.count("local_vars") - view.count("reduce_vars")
    if counters != count:
        return (
            f"expects the same number of induction variables: {counters} as bound and step "
            f"values: {count}"
        )
    if not all(type_.is_index for type_ in arguments[:count]):
        return "expects arguments for the induction variable to be of index type"
    return None


def _concurrent(view: View) -> str | None:
    body = view.ops("region")
    if not body:
        return "body cannot be empty"
    is_ended = body[-1].name == "fir.do_concurrent.loop"
    return None if is_ended else "must be terminated by 'fir.do_concurrent.loop'"


_BODY: Final = {"region": c.ONE_BLOCK}
_RESULTS: Final = {"results*": c.ANY_TYPE}
_COUNTED: Final = Loop("lowerBound", "upperBound", "step", inclusive=True, carried="initArgs")

OPS: Final = [
    OpSpec(
        "fir.do_loop",
        [
            custom(
                _read_do_loop,
                _print_do_loop,
                "%i = %lower to %upper step %step [unordered] [reduce(operation -> %v : T, ...)] "
                "[iter_args(%a = %first, ...) -> (T, ...) | -> index]",
            ),
            "attr-dict-with-keyword $region",
        ],
        """A counted `DO` loop, whose upper bound is inclusive. With one more result than it
        carries values, the first result is the counter's value after the loop.""",
        operands={
            "lowerBound upperBound step": c.SIGNLESS_OR_INDEX._replace(summary="index"),
            "reduceOperands* initArgs*": c.ANY_TYPE,
        },
        results=_RESULTS,
        attributes={
            "unordered? finalValue?": c.UNIT,
            "reduceAttrs?": c.ARRAY,
            "loopAnnotation?": r.LOOP_ANNOTATION,
        },
        regions=_BODY,
        traits=t.LOOP | t.ORDERED,
        implicit_terminator="fir.result",
        effects=Effects(loop=_COUNTED),
        verify_around=_do_loop,
    ),
    OpSpec(
        "fir.iterate_while",
        [
            custom(
                _read_iterate_while,
                _print_iterate_while,
                "(%i = %lower to %upper step %step) and (%go = %first) "
                "[iter_args(%a = %first, ...)] [-> (T, ...)]",
            ),
            "attr-dict-with-keyword $region",
        ],
        "A counted loop that also ends as soon as its body yields a false condition.",
        operands={
            "lowerBound upperBound step": c.INDEX,
            "iterateIn": c.BOOLEAN,
            "initArgs*": c.ANY_TYPE,
        },
        results=_RESULTS,
        attributes={"finalValue?": c.UNIT},
        regions=_BODY,
        traits=t.LOOP | t.ORDERED,
        implicit_terminator="fir.result",
        effects=Effects(loop=_COUNTED, condition="iterateIn"),
        verify_around=_iterate_while,
        example="fir.iterate_while (%«i» = %«lower» to %«upper» step %«step») and (%«go» = "
        "%«first») {\n\t«»\n\tfir.result %«go» : i1\n}",
    ),
    OpSpec(
        "fir.if",
        [
            "$condition (`weights` `(` $region_weights^ `)`)?",
            hooks.arrow_types(in_parentheses=True),
            "$thenRegion (`else` $elseRegion^)? attr-dict",
        ],
        "Runs the first region if the condition holds, and otherwise the `else` region.",
        operands={"condition": c.BOOLEAN},
        results=_RESULTS,
        attributes={"region_weights?": c.SEGMENTS},
        regions={"thenRegion": c.ONE_BLOCK, "elseRegion": c.AT_MOST_ONE_BLOCK},
        traits=t.ORDERED | t.NO_REGION_ARGUMENTS,
        implicit_terminator="fir.result",
        effects=Effects(condition="condition"),
        verify_around=_if,
        words={"weights": "How often each region is expected to run."},
    ),
    OpSpec(
        "fir.result",
        "($results^ `:` type($results))? attr-dict",
        "Ends a region of `fir.if` or of a loop, with a value for each of that op's results.",
        operands=_RESULTS,
        traits=t.TERMINATOR,
        parents="fir.if fir.do_loop fir.iterate_while",
        effects=PURE,
    ),
    OpSpec(
        "fir.do_concurrent",
        "$region attr-dict",
        "A `DO CONCURRENT` construct: its index variables, and then a `fir.do_concurrent.loop`.",
        regions=_BODY,
        traits=t.ORDERED | t.SINGLE_BLOCK,
        effects=PURE,
        verify_around=_concurrent,
    ),
    OpSpec(
        "fir.do_concurrent.loop",
        [
            custom(
                _read_concurrent,
                _print_concurrent,
                "(%i, ...) = (%lower, ...) to (%upper, ...) step (%step, ...) "
                "[local(@local %v -> %copy, ... : T, ...)] "
                "[reduce([byref] @reduction operation %v -> %copy, ... : T, ...)]",
            ),
            "$region attr-dict",
        ],
        "The iterations of a `DO CONCURRENT`, which may run in any order.",
        operands={"lowerBound* upperBound* step*": c.INDEX, "local_vars* reduce_vars*": c.ANY_TYPE},
        attributes={
            "loopAnnotation?": r.LOOP_ANNOTATION,
            "local_syms? reduce_syms?": c.SYMBOLS,
            "reduce_byref?": c.FLAGS,
            "reduce_attrs?": c.ARRAY,
        },
        regions=_BODY,
        traits=t.LOOP | t.ORDERED | t.TERMINATOR | t.SINGLE_BLOCK,
        parents="fir.do_concurrent",
        effects=Effects(loop=_COUNTED._replace(carried="")),
        verify_around=_concurrent_loop,
    ),
]
