"""An example of any op or clause, printed from its row, with `«blanks»` to fill in."""

import re
from typing import Final

from acc_lsp.dialect import registry, types
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.constraints import AttributeRule, TypeRule
from acc_lsp.dialect.parts import Operand, OpParts, RegionParts
from acc_lsp.dialect.printer import print_op
from acc_lsp.dialect.printing import NoCustomFormError, Printing
from acc_lsp.dialect.schema import Clause, OpSpec
from acc_lsp.syntax.parsed import Kind

_SCALARS: Final = ("i32", "i64", "f32", "f64", "index", "i1", "complex<f32>")
_FIR: Final = (
    *("!fir.ref<i32>", "!fir.heap<i32>", "!fir.box<!fir.array<?xi32>>", "!fir.array<8xi32>"),
    *("!fir.shape<1>", "!fir.shift<1>", "!fir.shapeshift<1>", "!fir.slice<1>", "!fir.boxchar<1>"),
    *("!fir.char<1,8>", "!fir.logical<4>", "!fir.field", "!fir.dscope", "!hlfir.expr<?xi32>"),
)
_OTHERS: Final = ("memref<?xf32>", "memref<8xf32>", "memref<?xi8>", "() -> ()", "!llvm.ptr")
_VALUES: Final = {
    Kind.UNIT: "unit",
    Kind.BOOL: "true",
    Kind.FLOAT: "1.0",
    Kind.STRING: '"text"',
    Kind.SYMBOL: "@symbol",
    Kind.ARRAY: "[]",
    Kind.DICTIONARY: "{}",
    Kind.OTHER: "0 : i32",
}
_BLANK: Final = re.compile(
    "|".join(
        re.escape(one)
        for one in sorted(_SCALARS + _FIR + _OTHERS, key=len, reverse=True)
        if one[0] != "("
    ).join([r"(?<![\w.])(?:", r"|[0-9]+)(?![\w.])|(?<=[%@^\"])\w+"])
)


def _types_for(spec: OpSpec, rule: TypeRule) -> list[str]:
    """Those that fit, the likeliest first."""
    is_fortran = spec.dialect.name in ("fir", "hlfir", "cuf")
    samples = _SCALARS + (_FIR + _OTHERS if is_fortran else _OTHERS + _FIR)
    return (
        [rule.implied] if rule.implied else [one for one in samples if rule.accepts(one)] or ["i32"]
    )


def _value(name: str, rule: AttributeRule, release: str) -> str:
    spec = registry.attribute_spec(rule.type) if rule.kind is Kind.DIALECT else None
    if spec and spec.is_enum:
        case = next(one for one in (*spec.cases, "none") if one != rule.default)
        return spec.spell(rule.type, case, release)
    if rule.kind is Kind.TYPE:
        return "() -> ()" if name == "function_type" else "memref<8xf32>" if rule.test else "i32"
    if rule.kind is Kind.INTEGER:
        return f"{0 if rule.cases else 1} : {rule.type or 'i64'}"
    if rule.kind is Kind.DENSE_ARRAY:
        return f"array<{rule.type}>"
    return '"name"' if rule.is_name else _VALUES.get(rule.kind, "unit")


def _sample_types(spec: OpSpec, attributes: dict[str, str]) -> dict[str, str]:
    chosen = {name: _types_for(spec, group.rule)[0] for name, group in spec.operands.items()}
    tied = {name for tie in spec.ties for name in tie.names or spec.results}
    for name, group in spec.results.items():
        # Equal blanks are filled in together, and a cast's two types must not be.
        fitting = _types_for(spec, group.rule)
        others = [one for one in fitting if name in tied or one not in chosen.values()]
        chosen[name] = (others or fitting)[0]
    for name, text in attributes.items():
        chosen[name] = text.rpartition(" : ")[2]
    for tie in (*spec.ties, *spec.ties):
        names = tie.names or (*spec.operands, *spec.results)
        source = chosen.get(names[-1] if tie.derive else names[0], "")
        found = tie.follow(types.parse(source)) if tie.derive else (source,)
        if found:
            chosen |= dict.fromkeys(names[:1] if tie.derive else names, found[0])
    return chosen


def _sample(spec: OpSpec, release: str, extra: frozenset[str] = frozenset()) -> OpParts:
    """The least that the op needs, and the optional groups and attributes in `extra`."""
    effects, loop = spec.effects, spec.effects.loop if spec.effects else None
    wanted = {*extra, *(effects.indices.split() if effects else ()), *(loop[:3] if loop else ())}
    always = {clause.operands for clause in spec.clauses if clause.required}
    wanted |= always - set(effects.arguments.split() if effects else ())
    attributes = {
        name: _value(name, rule, release)
        for name, rule in spec.attributes.items()
        if name in spec.required or name in extra
    }
    chosen = _sample_types(spec, attributes)
    if loop:
        chosen |= dict.fromkeys(loop[:3], "index")
    parts = OpParts(spec.name, attributes=attributes, explicit=frozenset(attributes))
    for name, group in spec.operands.items():
        if group.arity == "1" or name in (wanted if group.arity == "*" else extra):
            parts.operands[name] = [Operand(f"%{name}", chosen[name])]
    parts.result_types = [chosen[name] for name, one in spec.results.items() if one.arity == "1"]
    parts.successors = [f"^{name}" for name, one in spec.successors.items() if one.arity == "1"]
    for number, region in enumerate(one for one in spec.region_groups.values() if one.arity != "*"):
        variables = [Operand("%i", "index")] if loop and not number else []
        is_needed = region.rule.least or region.name in wanted or spec.traits & t.FUNCTION
        parts.regions.append(RegionParts(variables, is_empty=not is_needed))
    return parts


def _with_blanks(text: str, spec: OpSpec) -> str:
    cases = [rule.cases[0] for rule in spec.attributes.values() if rule.cases]
    for rule in spec.attributes.values():
        enum = registry.attribute_spec(rule.type) if rule.kind is Kind.DIALECT else None
        cases += [case for case in enum.cases if case != rule.default][:1] if enum else []
    text = _BLANK.sub(r"«\g<0>»", text)
    return re.sub(rf"(?<=[ <(])(?:{'|'.join(cases)})\b", r"«\g<0>»", text) if cases else text


def op_example(spec: OpSpec, release: str) -> str:
    """From the op's name on. Where its syntax is irregular and the row has none, that is all."""
    if spec.example:
        return spec.example
    parts = _sample(spec, release)
    printed = print_op(parts, release)
    if printed.is_generic:
        return spec.name
    ending = ["return"] if spec.traits & t.FUNCTION and spec.dialect.name == "func" else []
    bodies = [["«»", *ending] if not number else [] for number in range(len(parts.regions))]
    return _with_blanks("\n".join(printed.lines(bodies, "\t")), spec)


def clause_example(spec: OpSpec, clause: Clause, release: str) -> str:
    """From its keyword on."""
    held = frozenset(one.operands or one.attribute for one in (clause, *clause.anchors))
    printing = Printing(spec, _sample(spec, release, held), release)
    try:
        printing.clause(clause)
    except (NoCustomFormError, LookupError):
        return clause.keyword
    return _with_blanks("\n\t«»\n".join(printing.cut_at_regions()).strip(), spec)
