"""Structured control flow: loops and conditions as regions."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import traits as t
from acc_lsp.dialect import types
from acc_lsp.dialect.effects import PURE, Effects, Loop
from acc_lsp.dialect.hooks import (
    arrow_types,
    assignments,
    iter_args,
    mixed_list,
    read_assignments,
    read_mixed_list,
    type_assignments,
)
from acc_lsp.dialect.releases import since
from acc_lsp.dialect.schema import Dialect, OpSpec, custom, same
from acc_lsp.dialect.types import Type
from acc_lsp.dialect.verifying import Fault, View, edge, yielded

if TYPE_CHECKING:
    from acc_lsp.dialect.printing import Printing
    from acc_lsp.dialect.reading import Reading

_RESULTS: Final = {"results*": c.ANY_TYPE}
_LOOP: Final = t.LOOP | t.ORDERED
_BOUNDS: Final = (("=", "lowerBound"), ("to", "upperBound"), ("step", "step"))
_MIXED_BOUNDS: Final = (("=", "LowerBound"), ("to", "UpperBound"), ("step", "Step"))
_CARRIED: Final = iter_args()
_FOR_BOUNDS: Final = "`=` $lowerBound `to` $upperBound `step` $step"
_SHARED: Final = iter_args("outputs", "shared_outs")


def _read_for(r: "Reading") -> None:
    variable = r.cursor.argument()
    r.syntax(_FOR_BOUNDS)
    r.steps([_CARRIED], [])
    variable.types = (r.cursor.type() if r.cursor.accept(":") else "index",)
    r.set_types("lowerBound", variable.types)


def _print_for(p: "Printing") -> None:
    variable = (p.arguments(count=1) or p.give_up())[0]
    p.write(variable.name)
    p.syntax(_FOR_BOUNDS)
    p.steps([_CARRIED])
    if variable.type != "index":
        p.write(f": {variable.type}")


def _for(v: View) -> str | Fault | None:
    given, results, arguments = v.types("initArgs"), v.result_types, v.arguments("region")
    if len(given) != len(results):
        return "mismatch in number of loop-carried values and defined values"
    if not arguments:
        return "expected body to have at least 1 argument(s) for the induction variable"
    if fault := edge(v, "parent", "Region #0", given, arguments[1:]):
        return fault
    fault = edge(v, "parent", "parent", given, results)
    if types.differ(arguments[0], v.type("lowerBound")):
        return fault or "expected induction variable to be same type as bounds and step"
    return fault or _carried(v, arguments[1:]) or yielded(v, "region", "Region #0", arguments[1:])


def _carried(v: View, wanted: Sequence[Type]) -> Fault | None:
    """What LLVM asks of every loop, before it follows the edges."""
    end = v.terminator("region")
    given = end.operand_types if end and end.name == "scf.yield" else []
    message = ""
    if given and len(given) != len(wanted):
        counts = f"{len(wanted)} != {len(given)}"
        message = f"different number of region iter_args and yielded values: {counts}"
    for number, (one, other) in enumerate(zip(wanted, given, strict=False)):
        if not message and types.differ(one, other) and v.release not in since("23"):
            both = f"{number}-th region iter_arg and {number}-th yielded value"
            message = f"{both} have different type: '{one}' != '{other}'"
    return Fault(message, code="yield-mismatch") if message else None


def _if(v: View) -> str | Fault | None:
    results = v.result_types
    if results and v.is_empty("elseRegion"):
        return "must have an else block if defining values"
    return yielded(v, "thenRegion", "parent", results) or yielded(
        v, "elseRegion", "parent", results
    )


def _read_while(r: "Reading") -> None:
    cursor = r.cursor
    arguments = read_assignments(r, "inits") if cursor.token == "(" else []
    cursor.expect(":")
    first = cursor.index
    inputs, results = cursor.function_type()
    if len(inputs) != len(arguments):
        counts = f"(expected {len(arguments)} got {len(inputs)})"
        r.fail(f"expected as many input types as operands {counts}", cursor.since(first))
    type_assignments(r, "inits", arguments, inputs, cursor.since(first))
    r.set_types("results", results)


def _print_while(p: "Printing") -> None:
    if outer := p.operands("inits"):
        p.write(assignments(p.arguments(count=len(outer)), outer))
    p.syntax("`:` functional-type($inits, results)")


def _while(v: View) -> str | Fault | None:
    before, after = v.terminator("before"), v.terminator("after")
    if before and before.name != "scf.condition":
        return "expects the 'before' region to terminate with 'scf.condition'"
    if after and after.name != "scf.yield":
        return "expects the 'after' region to terminate with 'scf.yield'"
    inputs = v.arguments("before")
    fault = edge(v, "parent", "Region #0", v.types("inits"), inputs)
    if before and not fault:
        passed = before.types("args")
        fault = edge(v, before, "Region #1", passed, v.arguments("after"))
        fault = fault or edge(v, before, "parent", passed, v.result_types)
    return fault or yielded(v, "after", "Region #0", inputs)


def _read_variables(r: "Reading") -> int:
    r.cursor.expect("(")
    variables = [r.cursor.argument() for _ in r.cursor.until(")", " in argument list")]
    for variable in variables:
        variable.types = ("index",)
    return len(variables)


def _read_parallel(r: "Reading") -> None:
    cursor, count = r.cursor, _read_variables(r)
    for word, group in _BOUNDS:
        cursor.expect(word)
        first = cursor.index
        cursor.expect("(")
        r.add(group, [cursor.use() for _ in cursor.until(")", " in operand list")])
        if len(r.uses(group)) != count:
            r.fail(f"expected {count} operands", cursor.since(first))
    first = cursor.index
    r.syntax("(`init` `(` $initVals^ `)`)?")
    given = cursor.result_types() if cursor.accept("->") else ()
    r.set_types("initVals", given, cursor.since(first))
    r.set_types("results", given)


def _print_parallel(p: "Printing") -> None:
    p.write(f"({', '.join(one.name for one in p.arguments())})")
    for word, group in _BOUNDS:
        p.write(f"{word} ({p.names(group)})")
    if p.has("initVals"):
        p.write(f"init ({p.names('initVals')})")
    p.arrow(p.types("results"))


def _parallel(v: View) -> str | Fault | None:
    steps, arguments = v.count("step"), v.arguments("region")
    if not steps:
        return "needs at least one tuple element for lowerBound, upperBound and step"
    if any(
        step is not None and step <= 0 for step in (v.constant("step", n) for n in range(steps))
    ):
        return Fault("constant step operand must be positive", at="step")
    if len(arguments) != steps:
        counts = f"{len(arguments)} as bound and step values: {steps}"
        return f"expects the same number of induction variables: {counts}"
    if not all(argument.is_index for argument in arguments):
        return "expects arguments for the induction variable to be of index type"
    end, results = v.terminator("region"), v.result_types
    if end and end.name != "scf.reduce":
        return None
    reduced = end.operand_types if end else []
    for what, count in (("reductions", len(reduced)), ("initial values", v.count("initVals"))):
        if len(results) != count:
            other = f"number of {what}: {count}"
            return f"expects number of results: {len(results)} to be the same as {other}"
    for number, (one, result) in enumerate(zip(reduced, results, strict=True)):
        if types.differ(one, result):
            operand = f"{number}-th reduction operand: '{one}'"
            wanted = f"the {number}-th result type: '{result}'"
            message = f"expects type of {operand} to be the same as {wanted}"
            return Fault(message, on=end)
    return None


def _reduce(v: View) -> str | None:
    given = v.operand_types
    if v.count("reductions") != len(given):
        counts = (
            f"{v.count('reductions')} to be the same as number of reduction operands: {len(given)}"
        )
        return f"expects number of reduction regions: {counts}"
    for number, type_ in enumerate(given):
        if types.lists_differ(v.arguments("reductions", number), [type_, type_]):
            where = f"in the {number}-th reduction region"
            return f"expected two block arguments with type '{type_}' {where}"
        end = v.terminator("reductions", number)
        if end and end.name != "scf.reduce.return":
            return "reduction bodies must be terminated with an 'scf.reduce.return' op"
    return None


def _reduce_return(v: View) -> str | None:
    owner = v.parent
    if owner is None or owner.name != "scf.reduce":
        return None
    for wanted in owner.arguments("reductions", owner.op.regions.index(v.op.region))[:1]:
        if types.differ(wanted, v.type("result")):
            return f"must have type '{wanted}' (the type of the reduction inputs)"
    return None


def _read_forall(r: "Reading") -> None:
    cursor, count = r.cursor, _read_variables(r)
    is_normal = cursor.accept("in")
    for word, name in _MIXED_BOUNDS:
        if is_normal and word != "to":
            r.dense(f"static{name}", [int(word == "step")] * count, "i64")
            continue
        if not is_normal:
            cursor.expect(word)
        read_mixed_list(r, f"dynamic{name}", f"static{name}", "()")


def _print_forall(p: "Printing") -> None:
    lists = {word: mixed_list(p, f"dynamic{name}", f"static{name}") for word, name in _MIXED_BOUNDS}
    p.write(f"({', '.join(one.name for one in p.arguments(count=len(lists['to'])))})")
    if set(lists["="]) <= {"0"} and set(lists["step"]) <= {"1"}:
        lists = {"in": lists["to"]}
    for word, items in lists.items():
        p.write(f"{word} ({', '.join(items)})")


def _forall(v: View) -> str | None:
    loops, outputs, results = (
        len(v.integers("staticUpperBound")),
        v.types("outputs"),
        v.result_types,
    )
    if len(outputs) != len(results):
        return f"produces {len(results)} results, but has only {len(outputs)} outputs"
    if len(v.arguments("region")) != loops + len(outputs):
        return f"region expects {loops} arguments"
    if v.has("mapping") and len(v.model.items("mapping")) not in (0, loops, loops + 1):
        return "mapping attribute size must match op rank"
    return None


def _read_cases(r: "Reading") -> None:
    values = []
    r.cursor.offer(["case"])
    while r.cursor.accept("case"):
        values.append(r.cursor.number("i64").integer or 0)
        r.region("caseRegions")
    r.dense("cases", values, "i64")


def _print_cases(p: "Printing") -> None:
    for number, value in enumerate(p.items("cases")):
        p.write(f"case {value.value}")
        p.region("caseRegions", number)


def _index_switch(v: View) -> str | None:
    cases, count, results = v.integers("cases"), v.count("caseRegions"), v.result_types
    if len(cases) != count:
        return f"has {count} case regions but {len(cases)} case values"
    seen: set[int] = set()
    for case in cases:
        if case in seen:
            return f"has duplicate case value: {case}"
        seen.add(case)
    regions = [("defaultRegion", 0, "default region")]
    regions += [("caseRegions", number, f"case region #{number}") for number in range(count)]
    for region, number, title in regions:
        end = v.terminator(region, number)
        given = end.operand_types if end else []
        if len(given) != len(results):
            found = f"{title} returns {len(given)}"
            return f"expected each region to return {len(results)} values, but {found}"
        for place, (one, result) in enumerate(zip(given, results, strict=True)):
            if types.differ(one, result):
                return f"expected result #{place} of each region to be '{result}'"
    return None


def _execute_region(v: View) -> str | Fault | None:
    if v.is_empty("region"):
        return "region needs to have at least one block"
    if v.arguments("region"):
        return "region cannot have any arguments"
    ends = (one for one in v.ops("region") if one.name == "scf.yield")
    faults = (edge(v, end, "parent", end.operand_types, v.result_types) for end in ends)
    return next(filter(None, faults), None)


DIALECT: Final = Dialect(
    "scf",
    "Loops and conditions whose bodies are regions, and which hand values on by yielding them.",
    ops=[
        OpSpec(
            "scf.for",
            [
                "(`unsigned` $unsignedCmp^)?",
                custom(
                    _read_for,
                    _print_for,
                    "%i = %lower to %upper step %step "
                    "[iter_args(%inner = %outer, ...) -> (U, ...)] [: T]",
                ),
                "$region attr-dict",
            ],
            """Runs its region for each step from a lower bound up to, but not at, an upper one.
            Each iteration yields the next one's `iter_args`, and the last one the results.""",
            operands={"lowerBound upperBound step": c.SIGNLESS_OR_INDEX, "initArgs*": c.ANY_TYPE},
            results=_RESULTS,
            attributes={"unsignedCmp?": c.UNIT},
            regions={"region": c.ONE_BLOCK},
            ties=[same("lowerBound upperBound step")],
            traits=_LOOP,
            implicit_terminator="scf.yield",
            effects=Effects(loop=Loop("lowerBound", "upperBound", "step", carried="initArgs")),
            verify_around=_for,
        ),
        OpSpec(
            "scf.if",
            [
                "$condition",
                arrow_types(in_parentheses=True),
                "$thenRegion (`else` $elseRegion^)? attr-dict",
            ],
            """Runs its first region if the condition holds, and else its second. Its results are
            what that region yields.""",
            operands={"condition": c.BOOLEAN},
            results=_RESULTS,
            regions={"thenRegion": c.ONE_BLOCK, "elseRegion": c.AT_MOST_ONE_BLOCK},
            traits=t.ORDERED | t.NO_REGION_ARGUMENTS,
            implicit_terminator="scf.yield",
            effects=Effects(condition="condition"),
            verify_around=_if,
        ),
        OpSpec(
            "scf.while",
            [
                custom(_read_while, _print_while, "[(%inner = %outer, ...)] : (T, ...) -> U"),
                "$before `do` $after attr-dict-with-keyword",
            ],
            """Runs its two regions in turn, until the `scf.condition` that ends the first one is
            false.""",
            operands={"inits*": c.ANY_TYPE},
            results=_RESULTS,
            regions={"before after": c.ONE_BLOCK},
            traits=_LOOP | t.SINGLE_BLOCK | t.NEEDS_TERMINATOR,
            effects=PURE,
            verify_around=_while,
        ),
        OpSpec(
            "scf.condition",
            "`(` $condition `)` attr-dict ($args^ `:` type($args))?",
            """Decides whether an `scf.while` goes on. Its values go to the `do` region if so, and
            else to the results.""",
            operands={"condition": c.BOOLEAN, "args*": c.ANY_TYPE},
            traits=t.TERMINATOR,
            parents="scf.while",
            effects=Effects(condition="condition"),
        ),
        OpSpec(
            "scf.parallel",
            [
                custom(
                    _read_parallel,
                    _print_parallel,
                    "(%i, ...) = (%lower, ...) to (%upper, ...) step (%step, ...) "
                    "[init (%first, ...) -> U]",
                ),
                "$region attr-dict",
            ],
            """A nest of loops whose iterations may run in any order, or at once. `scf.reduce`
            merges a value from each into the results.""",
            operands={"lowerBound* upperBound* step*": c.INDEX, "initVals*": c.ANY_TYPE},
            results=_RESULTS,
            regions={"region": c.ONE_BLOCK},
            traits=_LOOP,
            implicit_terminator="scf.reduce",
            effects=Effects(loop=Loop("lowerBound", "upperBound", "step")),
            verify_around=_parallel,
        ),
        OpSpec(
            "scf.reduce",
            "(`(` $operands^ `:` type($operands) `)`)? $reductions attr-dict",
            """Ends an iteration of `scf.parallel`. For each value, a region says how to merge two
            partial results.""",
            operands={"operands*": c.ANY_TYPE},
            regions={"reductions*": c.ONE_BLOCK},
            traits=t.TERMINATOR | t.ORDERED | t.NEEDS_TERMINATOR,
            parents="scf.parallel",
            effects=PURE,
            verify_around=_reduce,
        ),
        OpSpec(
            "scf.reduce.return",
            "$result attr-dict `:` type($result)",
            "Gives the merged value of a region of `scf.reduce`.",
            operands={"result": c.ANY_TYPE},
            traits=t.TERMINATOR,
            parents="scf.reduce",
            effects=PURE,
            verify_around=_reduce_return,
        ),
        OpSpec(
            "scf.forall",
            [
                custom(_read_forall, _print_forall, "(%i, ...) in (%count, ...)"),
                _SHARED,
                "$region attr-dict",
            ],
            "Runs its region on one thread for each point of a grid.",
            operands={
                "dynamicLowerBound* dynamicUpperBound* dynamicStep*": c.INDEX,
                "outputs*": c.named("ranked tensor of any type values", "tensor"),
            },
            results=_RESULTS,
            attributes={
                "staticLowerBound staticUpperBound staticStep": c.DENSE_I64,
                "mapping?": c.ARRAY,
            },
            regions={"region": c.ONE_BLOCK},
            traits=_LOOP,
            implicit_terminator="scf.forall.in_parallel",
            effects=PURE,
            verify_around=_forall,
        ),
        OpSpec(
            "scf.forall.in_parallel",
            "$region attr-dict",
            "Ends an `scf.forall`, and holds the ops that put each thread's part into its results.",
            regions={"region": c.ONE_BLOCK},
            traits=t.TERMINATOR | t.SINGLE_BLOCK,
            parents="scf.forall",
            effects=PURE,
        ),
        OpSpec(
            "scf.index_switch",
            [
                "$arg attr-dict (`->` type($results)^)?",
                custom(_read_cases, _print_cases, "[case N {...}] ..."),
                "`default` $defaultRegion",
            ],
            "Runs the region whose case equals an index, or else the default one.",
            operands={"arg": c.INDEX},
            results=_RESULTS,
            attributes={"cases": c.DENSE_I64},
            regions={"defaultRegion caseRegions*": c.ONE_BLOCK},
            traits=t.ORDERED,
            implicit_terminator="scf.yield",
            effects=PURE,
            verify_around=_index_switch,
        ),
        OpSpec(
            "scf.execute_region",
            [arrow_types(), "(`no_inline` $no_inline^)? $region attr-dict"],
            "Runs its region once. That lets several blocks stand where only one may.",
            results=_RESULTS,
            attributes={"no_inline?": c.UNIT},
            regions={"region": c.ANY_REGION},
            traits=t.ORDERED | t.NEEDS_TERMINATOR,
            effects=PURE,
            verify_around=_execute_region,
        ),
        OpSpec(
            "scf.yield",
            "attr-dict ($results^ `:` type($results))?",
            """Ends a region of an scf op, and hands values to that op. Without values it may be
            left out of `scf.for` and `scf.if`.""",
            operands={"results*": c.ANY_TYPE},
            traits=t.TERMINATOR,
            parents="scf.execute_region scf.for scf.if scf.index_switch scf.while",
            effects=PURE,
        ),
    ],
    words={
        "unsigned": "The bounds are compared as unsigned integers.",
        "iter_args": "The values that each iteration hands to the next, with their first values.",
        "shared_outs": "The tensors that the threads fill together.",
        "init": "The value with which each reduction starts.",
        "no_inline": "Canonicalization must not dissolve the region.",
        "mapping": "The hardware dimension that each loop is mapped to.",
    },
)
