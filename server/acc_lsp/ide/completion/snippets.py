"""The text that completes an op, a clause or an attribute, with `«blanks»` to fill in.

The printer writes a sample of it, whose names, types and values then become the blanks.
"""

import re
from collections.abc import Iterable
from typing import Final

from acc_lsp.dialect import registry, types
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.constraints import AttributeRule, TypeRule
from acc_lsp.dialect.parts import Operand, OpParts, RegionParts
from acc_lsp.dialect.printer import print_op, printed_from
from acc_lsp.dialect.printing import NoCustomFormError, Printing
from acc_lsp.dialect.releases import NEWEST, OLDEST
from acc_lsp.dialect.schema import Clause, Form, OpSpec
from acc_lsp.ide.notation import spec_for
from acc_lsp.syntax.parsed import Kind

_CURSOR: Final = "«»"
_VARIABLE: Final = "memref<f32>"
_SCALARS: Final = ("i32", "i64", "f32", "f64", "index", "i1", "complex<f32>")
_FIR: Final = (
    *("!fir.ref<i32>", "!fir.heap<i32>", "!fir.box<!fir.array<?xi32>>", "!fir.array<8xi32>"),
    *("!fir.shape<1>", "!fir.shift<1>", "!fir.shapeshift<1>", "!fir.slice<1>", "!fir.boxchar<1>"),
    *("!fir.char<1,8>", "!fir.logical<4>", "!fir.field", "!fir.dscope", "!hlfir.expr<?xi32>"),
)
_OTHERS: Final = ("memref<?xf32>", "memref<8xf32>", "memref<?xi8>", "() -> ()", "!llvm.ptr")
_ACC: Final = (_VARIABLE, "i32", f"{types.PRIVATE}<{_VARIABLE}>")
_SHARED_MEMORY: Final = "memref<8xf32, #gpu.address_space<workgroup>>"
_ACC_TYPES: Final = {
    "expr": "f32",
    "value": "f32",
    "element_type": "f32",
    "type": _VARIABLE,
    "acc.gpu_shared_memory": _SHARED_MEMORY,
}
"""Where the first type that fits would not verify: by an operand, an attribute or an op."""
_VALUES: Final = {
    Kind.UNIT: "unit",
    Kind.BOOL: "true",
    Kind.FLOAT: "1.0",
    Kind.STRING: '"text"',
    Kind.ARRAY: "[]",
    Kind.DICTIONARY: "{}",
    Kind.OTHER: "0 : i32",
}
_USUAL_CASES: Final = {
    "acc.reduction_operator": "add",
    "acc.combined_constructs": "parallel_loop",
    "acc.par_dim": "thread_x",
    "acc.par_dims": "thread_x",
}
_ATTRIBUTE_BODIES: Final = {
    "acc.routine_info": "<[@«routine»]>",
    "acc.specialized_routine": '<@«routine», <«seq»>, "«original»">',
    "acc.declare": "<dataClause = «acc_create»>",
    "acc.declare_action": "<«postAlloc» = @«function»>",
    "acc.var_name": '<"«name»">',
}
_WITH_DATA: Final = "data host_data enter_data exit_data update declare_enter declare_exit"
_NEEDED: Final = {
    **{f"acc.{name}": ("dataOperands",) for name in _WITH_DATA.split()},
    **{f"acc.{name}": ("recipe",) for name in ("private", "firstprivate", "reduction")},
    "acc.bounds": ("lowerbound", "upperbound"),
    "acc.loop": ("control", "independent"),
    "acc.routine": ("seq",),
    "acc.set": ("device_num",),
}
"""What the syntax leaves optional, though the op does not verify or means little without it."""
_COMPLETE_WHEN_BARE: Final = (
    *(Form.VALUE_OR_BARE, Form.VALUES_OR_BARE, Form.DEVICE_VALUES_OR_BARE, Form.DEVICES),
    *(Form.WAIT, Form.GANG, Form.ROUTINE_GANG),
)
_PAIR: Final = [Operand("%first", _VARIABLE), Operand("%second", _VARIABLE)]
_ARGUMENTS: Final = {
    "initRegion": [Operand("%original", _VARIABLE)],
    "copyRegion": _PAIR,
    "destroyRegion": _PAIR,
    "combinerRegion": _PAIR,
    "acc.atomic.update": [Operand("%old", "f32")],
}
"""Of acc's regions, by their own names or their ops'."""
_SHORT_NAMES: Final = {"acc.loop": {"lowerbound": "lower", "upperbound": "upper"}}

_BLANK_TYPES: Final = sorted({*_SCALARS, *_FIR, *_OTHERS, _VARIABLE} - {"() -> ()"}, key=len)
_ANY_TYPE: Final = "|".join(map(re.escape, reversed(_BLANK_TYPES)))
_BLANK: Final = re.compile(
    rf"(?<![\w.])(?:{_ANY_TYPE}|[0-9]+|true|unknown)(?![\w.])"
    r'|(?<=[%@"])\w+|(?<=\^)(?!bb0)\w+'
)
_FIXED: Final = re.compile(r"(?<=array<)«(\w+)»")


def _case(name: str, rule: AttributeRule | None = None) -> str:
    spec = registry.attribute_spec(name)
    cases = [case for case in (spec.cases if spec else ()) if not rule or case != rule.default]
    return _USUAL_CASES.get(name) or next(iter(cases), "")


def _value(name: str, rule: AttributeRule, release: str) -> str:
    spec = registry.attribute_spec(rule.type) if rule.kind is Kind.DIALECT else None
    if spec and spec.is_enum:
        return spec.spell(rule.type, _case(rule.type, rule), release)
    if rule.item and rule.item.kind is not Kind.DICTIONARY:
        return f"[{_value(name, rule.item, release)}]"
    if rule.kind is Kind.TYPE:
        usual = "memref<8xf32>" if rule.test else "i32"
        return "() -> ()" if name == "function_type" else usual
    if rule.kind is Kind.INTEGER:
        number = "0" if rule.cases else "1"
        return number if rule.type in ("", "i64") else f"{number} : {rule.type}"
    if rule.kind is Kind.DENSE_ARRAY:
        return f"array<{rule.type}: {'true' if rule.type == 'i1' else 1}>"
    if rule.kind is Kind.SYMBOL:
        return f"@{name}"
    if rule.type == "loc":
        return "loc(unknown)"
    return '"name"' if rule.is_name else _VALUES.get(rule.kind, "unit")


def _with_blanks(text: str, rules: Iterable[AttributeRule]) -> str:
    leaves = [rule.item or rule for rule in rules]
    cases = {rule.cases[0] for rule in leaves if rule.cases}
    cases |= {_case(rule.type, rule) for rule in leaves if rule.kind is Kind.DIALECT}
    cases |= {case.removesuffix("_loop") for case in cases}
    text = _FIXED.sub(r"\1", _BLANK.sub(r"«\g<0>»", text))
    words = "|".join(filter(None, cases))
    return re.sub(rf"(?<=[ <(\[])(?:{words})\b(?![.(])", r"«\g<0>»", text) if words else text


def _fitting_types(spec: OpSpec, name: str, rule: TypeRule) -> list[str]:
    """The likeliest first."""
    if rule.implied:
        return [rule.implied]
    is_fortran = spec.dialect.name in ("fir", "hlfir", "cuf")
    samples: tuple[str, ...] = _SCALARS + (_FIR + _OTHERS if is_fortran else _OTHERS + _FIR)
    if spec.traits & t.ACC:
        own = _ACC_TYPES.get(name) or _ACC_TYPES.get(spec.name)
        samples = (own, *_ACC) if own else _ACC
    return [one for one in samples if rule.accepts(one)] or ["i32"]


class _Sample:
    """The least that an op needs. Clauses can be added to it."""

    def __init__(self, spec: OpSpec, release: str) -> None:
        self.spec = spec
        self.release = release
        self.parts = OpParts(spec.name)
        for name in spec.required:
            if name != "varType":  # The variable's type implies it.
                self._attribute(name)
        self._types = self._choose_types()
        effects, loop = spec.effects, spec.effects.loop if spec.effects else None
        shown = {clause.operands for clause in spec.clauses if clause.required}
        lists = shown - set(effects.arguments.split() if effects else ())
        lists |= set(effects.indices.split() if effects else ())
        for name, group in spec.operands.items():
            if group.arity == "1" or (group.arity == "*" and name in lists):
                self._operand(name)
        single = (name for name, group in spec.results.items() if group.arity == "1")
        self.parts.result_types = [self._types[name] for name in single]
        self.parts.successors = [f"^{n}" for n, one in spec.successors.items() if one.arity == "1"]
        self._regions: dict[str, RegionParts] = {}
        for name, region in spec.region_groups.items():
            if region.arity != "*":
                is_needed = region.rule.least or name in shown or spec.traits & t.FUNCTION
                self._regions[name] = RegionParts(self._arguments(name), is_empty=not is_needed)
        self.parts.regions = list(self._regions.values())
        if loop and not spec.traits & t.ACC:
            self._types |= dict.fromkeys(loop[:3], "index")
            self._count(loop[:3])

    def _arguments(self, region: str) -> list[Operand]:
        is_acc = self.spec.traits & t.ACC
        return _ARGUMENTS.get(region) or _ARGUMENTS.get(self.spec.name, []) if is_acc else []

    def _choose_types(self) -> dict[str, str]:
        spec = self.spec
        chosen = {n: _fitting_types(spec, n, one.rule)[0] for n, one in spec.operands.items()}
        tied = {name for tie in spec.ties for name in tie.names or spec.results}
        for name, group in spec.results.items():
            # Equal blanks are filled in together, and a cast's two types must not be.
            fitting = _fitting_types(spec, name, group.rule)
            may_repeat = name in tied or spec.traits & t.ACC
            chosen[name] = next(
                (one for one in fitting if may_repeat or one not in chosen.values()), fitting[0]
            )
        for name, text in self.parts.attributes.items():
            chosen[name] = text.rpartition(" : ")[2]
        for tie in (*spec.ties, *spec.ties):
            names = tie.names or (*spec.operands, *spec.results)
            source = chosen.get(names[-1] if tie.derive else names[0], "")
            if found := tie.follow(types.parse(source)) if tie.derive else (source,):
                chosen |= dict.fromkeys(names[:1] if tie.derive else names, found[0])
        return chosen

    def _attribute(self, name: str) -> None:
        spec, rule = self.spec, self.spec.attributes[name]
        keywords = (one.keyword for one in spec.clauses if one.attribute == name and one.keyword)
        is_acc_type = rule.kind is Kind.TYPE and spec.traits & t.ACC
        value = _value(next(keywords, name), rule, self.release)
        self.parts.attributes[name] = _ACC_TYPES.get(name, value) if is_acc_type else value
        self.parts.explicit |= {name}

    def _operand(self, group: str) -> None:
        name = _SHORT_NAMES.get(self.spec.name, {}).get(group) or re.sub("Operands?$", "", group)
        self.parts.operands[group] = [Operand(f"%{name}", self._types[group])]

    def _count(self, groups: tuple[str, ...]) -> None:
        for group in groups:
            self._operand(group)
        self.parts.regions[0].arguments = [Operand("%i", self._types[groups[0]])]

    def add(self, clause: Clause) -> None:
        spec = self.spec
        if clause.form is Form.CONTROL and spec.effects and spec.effects.loop:
            self._count(spec.effects.loop[:3])
        elif clause.form in _COMPLETE_WHEN_BARE:
            self._attribute(clause.attribute)
        elif clause.operands in self._regions:
            self._regions[clause.operands].is_empty = False
        elif clause.operands in spec.operands:
            self._operand(clause.operands)
            for name in filter(None, (clause.devices, clause.segments)):
                self._attribute(name)
            if clause.form is Form.CAPTURES:
                self.parts.regions[0].arguments = [Operand("%inner", self._types[clause.operands])]
        else:
            for name in filter(None, (clause.attribute, clause.devices)):
                self._attribute(name)
        for anchor in clause.anchors:
            self.add(anchor)

    def body(self, region: str) -> list[str]:
        """The lines of a region, with the terminator that its op wants."""
        spec, arguments = self.spec, self._regions[region].arguments
        if not spec.traits & t.ACC:
            return [_CURSOR, *(["return"] if spec.name == "func.func" else [])]
        if spec.name == "acc.atomic.capture":
            inner = (
                _Sample(spec_for(f"acc.atomic.{one}", self.release), self.release)
                for one in ("read", "write")
            )
            return [line for sample in inner for line in self._lines(sample.parts)]
        if region == "initRegion" or spec.name == "acc.reduction_init":
            allocation = OpParts("memref.alloca", results=["%copy"], result_types=[_VARIABLE])
            return self._lines(allocation) + self._yield([Operand("%copy", _VARIABLE)])
        if region == "combinerRegion" or spec.name == "acc.atomic.update":
            return [_CURSOR, *self._yield(arguments[:1])]
        if spec.name in spec_for("acc.yield", NEWEST).parents(NEWEST) and region not in (
            "copyRegion",
            "destroyRegion",
        ):
            return [_CURSOR, *self._yield([])]
        return [_CURSOR, *(["acc.terminator"] if spec.traits & t.NEEDS_TERMINATOR else [])]

    def _yield(self, operands: list[Operand]) -> list[str]:
        return self._lines(OpParts("acc.yield", {"operands": operands}))

    def _lines(self, parts: OpParts) -> list[str]:
        return print_op(parts, self.release).lines()

    def bodies(self) -> list[list[str]]:
        return [[] if one.is_empty else self.body(name) for name, one in self._regions.items()]


def op_snippet(spec: OpSpec, release: str) -> str:
    """From the op's name on. For an acc op it verifies; for an irregular one it may be the name."""
    if spec.example:
        return spec.example
    sample = _Sample(spec, release)
    for keyword in _NEEDED.get(spec.name, ()):
        sample.add(spec.clause(keyword) or Clause("", Form.KEYWORD))
    for region in sample.parts.regions:
        region.arguments = [] if region.is_empty else region.arguments
    printed = print_op(sample.parts, release)
    if printed.is_generic:
        return spec.name
    return _with_blanks("\n".join(printed.lines(sample.bodies(), "\t")), spec.attributes.values())


def clause_snippet(spec: OpSpec, clause: Clause, release: str) -> str:
    """From its keyword on."""
    sample = _Sample(spec, release)
    sample.add(clause)
    printing = Printing(spec, sample.parts, release)
    try:
        printing.clause(clause)
    except (NoCustomFormError, LookupError):
        return clause.keyword
    printed = printed_from(printing, printing.cut_at_regions())
    text = "\n".join(printed.lines(sample.bodies(), "\t")).strip()
    return clause.keyword + _with_blanks(
        text.removeprefix(clause.keyword), spec.attributes.values()
    )


def loop_bounds_snippet(word: str) -> str:
    """The rest of an `acc.loop`'s bounds, from `to` or `step` on."""
    loop = spec_for("acc.loop", OLDEST)
    control = next(clause for clause in loop.clauses if clause.form is Form.CONTROL)
    text = clause_snippet(loop, control, OLDEST)
    return text[text.index(f" {word} ") + 1 :]


def attribute_snippet(name: str, release: str) -> str:
    """For a name such as `acc.device_type`."""
    spec = registry.attribute_spec(name)
    if spec and spec.is_enum:
        return spec.spell(name, f"«{_case(name)}»", release)
    return f"#{name}{_ATTRIBUTE_BODIES.get(name, f'<{_CURSOR}>' if spec and spec.shown else '')}"


def entry_snippet(name: str, rule: AttributeRule, release: str) -> str:
    if rule.kind is Kind.UNIT:
        return name
    if rule.kind is Kind.DIALECT and rule.type:
        return f"{name} = {attribute_snippet(rule.type, release)}"
    value = (
        _CURSOR if rule.takes_any_kind else _with_blanks(_value("symbol", rule, release), [rule])
    )
    return f"{name} = {value}"
