"""The ops that say how to privatise or reduce a variable, which FIR and OpenMP declare alike."""

from typing import TYPE_CHECKING

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import traits as t
from acc_lsp.dialect import types
from acc_lsp.dialect.effects import PURE
from acc_lsp.dialect.schema import AttributeSpec, OpSpec, custom
from acc_lsp.dialect.structures import bracketed_enum
from acc_lsp.dialect.types import Type
from acc_lsp.dialect.verifying import Fault, View

if TYPE_CHECKING:
    from acc_lsp.dialect.printing import Printing


def kind_attribute(cases: str, cpp_name: str, about: str) -> AttributeSpec:
    return bracketed_enum("{type = ...}", cases, cpp_name, about)


def _yields(view: View, region: str) -> list[View]:
    yield_name = f"{view.name.partition('.')[0]}.yield"
    return [op for op in view.ops(region) if op.name == yield_name]


def _all_are(found: list[Type], wanted: Type, count: int) -> bool:
    return len(found) == count and not any(types.differ(one, wanted) for one in found)


def _privatizer_region(view: View, name: str, wanted: Type, count: int) -> Fault | None:
    region = f"{name}_region"
    given = len(view.arguments(region))
    if given != count:
        return Fault(f"`{name}`: expected {count} region arguments, got: {given}", plain=True)
    for end in _yields(view, region):
        yielded = end.operand_types
        if name == "dealloc" and yielded:
            return Fault("Did not expect any values to be yielded.", plain=True, on=end)
        if name != "dealloc" and not _all_are(yielded, wanted, 1):
            got = ", ".join(f"'{one}'" for one in yielded) or "None"
            message = f"Invalid yielded value. Expected type: '{wanted}', got: {got}"
            return Fault(message, plain=True, on=end)
    return None


def privatizer(name: str, about: str, kind: str, rule: c.AttributeRule, noun: str) -> OpSpec:
    """`kind` is the attribute that says whether the copy starts with the original's value."""
    counts = {"init": 2, "copy": 2, "dealloc": 1}

    def verify(view: View) -> Fault | None:
        given = [name for name in counts if not view.is_empty(f"{name}_region")]
        arguments = [type_ for name in given for type_ in view.arguments(f"{name}_region")]
        for type_ in arguments:
            if types.differ(type_, arguments[0]):
                message = f"Region argument type mismatch: got '{type_}' expected '{arguments[0]}'."
                return Fault(message, plain=True)
        (case,) = view.cases(kind)
        if (case in ("local_init", "firstprivate")) != ("copy" in given):
            need = "do not require a" if "copy" in given else "require at least a"
            return Fault(f"`{case}` {noun} {need} `copy` region.", plain=True)
        wanted = arguments[0] if arguments else view.type("type")
        faults = (_privatizer_region(view, name, wanted, counts[name]) for name in given)
        return next(filter(None, faults), None)

    def print_kind(printing: "Printing") -> None:
        printing.write(f"{{type = {''.join(item.value for item in printing.items(kind))}}}")

    return OpSpec(
        name,
        [
            custom(lambda reading: reading.syntax(f"${kind}"), print_kind, "{type = kind}"),
            "$sym_name `:` $type (`init` $init_region^)? (`copy` $copy_region^)?",
            "(`dealloc` $dealloc_region^)? attr-dict",
        ],
        about,
        attributes={
            "sym_name": c.SYMBOL_NAME,
            "type": c.TYPE._replace(summary="type attribute of any type"),
            kind: rule,
        },
        regions={"init_region copy_region dealloc_region": c.ANY_REGION},
        traits=t.ISOLATED | t.SYMBOL | t.ORDERED | t.NEEDS_TERMINATOR,
        verify_around=verify,
        words={
            "init": "Sets up the new copy, given the original and the copy.",
            "copy": "Gives the copy the original's value.",
            "dealloc": "Releases what `init` allocated.",
        },
    )


def _yields_other_than(view: View, region: str, wanted: Type) -> bool:
    return not all(_all_are(end.operand_types, wanted, 1) for end in _yields(view, region))


def _initializer_problem(view: View, wanted: Type) -> str | None:
    if _yields_other_than(view, "allocRegion", wanted):
        return "alloc region to yield a value of the reduction type"
    if view.is_empty("initializerRegion"):
        return "non-empty initializer region"
    arguments, allocates = view.arguments("initializerRegion"), not view.is_empty("allocRegion")
    if len(arguments) != 1 + allocates:
        return {
            1: "two arguments to the initializer region when an allocation region is used",
            2: "one argument to the initializer region when no allocation region is used",
        }.get(len(arguments), "one or two arguments to the initializer region")
    if not _all_are(arguments, wanted, len(arguments)):
        return "initializer region argument to match the reduction type"
    if _yields_other_than(view, "initializerRegion", wanted):
        return "initializer region to yield a value of the reduction type"
    return None


def _combiner_problem(view: View, wanted: Type) -> str | None:
    if view.is_empty("reductionRegion"):
        return "non-empty reduction region"
    if not _all_are(view.arguments("reductionRegion"), wanted, 2):
        return "reduction region with two arguments of the reduction type"
    if _yields_other_than(view, "reductionRegion", wanted):
        return "reduction region to yield a value of the reduction type"
    if not view.is_empty("atomicReductionRegion"):
        pair = view.arguments("atomicReductionRegion")
        if not (pair and _all_are(pair, pair[0], 2)):
            return "atomic reduction region with two arguments of the same type"
    if not (view.is_empty("cleanupRegion") or _all_are(view.arguments("cleanupRegion"), wanted, 1)):
        return "cleanup region with one argument of the reduction type"
    return None


def _verify_reduction(view: View) -> str | None:
    wanted = view.type("type")
    problem = _initializer_problem(view, wanted) or _combiner_problem(view, wanted)
    return problem and f"expects {problem}"


def reduction(name: str, about: str) -> OpSpec:
    return OpSpec(
        name,
        "$sym_name `:` $type attr-dict-with-keyword (`alloc` $allocRegion^)? "
        "`init` $initializerRegion `combiner` $reductionRegion (`atomic` $atomicReductionRegion^)? "
        "(`cleanup` $cleanupRegion^)? (`data_ptr_ptr` $dataPtrPtrRegion^)?",
        about,
        attributes={"sym_name": c.SYMBOL_NAME, "type byref_element_type?": c.TYPE},
        regions={
            "allocRegion": c.AT_MOST_ONE_BLOCK,
            "initializerRegion reductionRegion atomicReductionRegion": c.ANY_REGION,
            "cleanupRegion dataPtrPtrRegion": c.ANY_REGION,
        },
        traits=t.ISOLATED | t.SYMBOL | t.ORDERED | t.NEEDS_TERMINATOR,
        verify_around=_verify_reduction,
        words={
            "alloc": "Reserves the private copy, where it is passed by reference.",
            "init": "Gives the value that leaves any other unchanged.",
            "combiner": "Combines two partial results.",
            "atomic": "Combines the second argument into the first, atomically.",
            "cleanup": "Releases what `init` allocated.",
        },
    )


def yield_(name: str, about: str, parents: str | dict[str, str]) -> OpSpec:
    return OpSpec(
        name,
        "(`(` $results^ `:` type($results) `)`)? attr-dict",
        about,
        operands={"results*": c.ANY_TYPE},
        traits=t.TERMINATOR,
        parents=parents,
        effects=PURE,
    )
