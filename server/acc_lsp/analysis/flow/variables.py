"""Where a function's variables come from, what they are called, and what is known of them."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING, Final

from acc_lsp.analysis.flow.numbers import Sum
from acc_lsp.analysis.flow.references import NULL, Reference, Shape, facts_of
from acc_lsp.analysis.flow.steps import (
    WRITE,
    Allocate,
    Fact,
    Home,
    Variable,
)
from acc_lsp.analysis.linking import PROGRAM, is_definition
from acc_lsp.analysis.names import demangled
from acc_lsp.dialect.meanings import Meaning, layout_of
from acc_lsp.syntax.parsed import ParsedOp, Span
from acc_lsp.syntax.tree import Op

if TYPE_CHECKING:
    from acc_lsp.analysis.flow.reading import Reader

_WORDS: Final = re.compile(r"\w+")
_FACT_OF_WORD: Final = {
    "pointer": Fact.POINTER,
    "target": Fact.TARGET,
    **dict.fromkeys(("parameter", "cray_pointer", "cray_pointee"), Fact.UNTRACKED),
    **dict.fromkeys(("acc_declare_link", "acc_declare_device_resident"), Fact.UNTRACKED),
    "acc_deviceptr": Fact.UNTRACKED,
}


class Variables:
    def __init__(self, reader: "Reader") -> None:
        self.hands_out_procedures = False
        """Unknown code may then call one that reaches the main program's variables."""
        self._reader = reader
        self._values = reader.values
        self._globals: dict[str, Reference] = {}
        self._named: set[int] = set()
        self._scratch: dict[str, Reference | None] = {}
        """The descriptors that flang makes to pass a box, by name, with what each last held."""

    def allocation(self, op: Op, own: Meaning) -> Reference | None:
        values, attributes, layout = self._values, op.parsed.attributes, own.result
        own_name = f"%{op.names[op.parsed.results[0].hole]}" if op.parsed.results else ""
        name = "" if op.name.startswith("fir.") else own_name
        if given := attributes.get("acc.var_name"):
            name = op.text(given.span).partition('"')[2].rpartition('"')[0]
        elif given := attributes.get("bindc_name"):
            name = _users_name(op.string(given.span))
        if layout.is_descriptor and not name:
            self._scratch[own_name[1:]] = None
        else:
            self._scratch.pop(own_name[1:], None)
        home = Home.HEAP if own.effects.allocates == "heap" else Home.LOCAL
        reference = values.new(Variable(name, home, self._reader.site(op), 0, facts_of(layout)))
        if (
            layout.is_descriptor
            or not layout.shape
            or layout.shape.count(None) != len(own.operands)
        ):
            return values.typed(reference, layout)
        sizes = iter([values.number(op, use) for use in own.operands])
        extents = tuple([next(sizes) if size is None else size for size in layout.shape])
        return values.shaped(reference, Shape(None, extents), layout.first)

    def temporary(self, op: Op, own: Meaning) -> Reference | None:
        reference = self._values.new(
            Variable("", Home.LOCAL, self._reader.site(op), 0, Fact.FORTRAN)
        )
        value = self._values.of(op, own.operands[0])
        if type(value) in (int, Sum):
            self._reader.access(op, reference, WRITE, value)
        return self._values.typed(reference, own.result)

    def global_(self, op: Op, own: Meaning) -> Reference | None:
        references = op.parsed.references
        self.hands_out_procedures |= not own.result.is_address
        if not (references and own.result.is_address):
            return None
        symbol = op.string(references[0])
        reference = self._globals.get(symbol)
        if reference is None:
            defined = (
                None if symbol.startswith("_QQ") else self._reader.index.symbols.named(op, symbol)
            )
            facts = facts_of(own.result) | (
                self._global_facts(defined) if defined else Fact.UNTRACKED
            )
            variable = Variable(
                _users_name(symbol), Home.GLOBAL, self._reader.site(op), symbol, facts
            )
            reference = self._globals[symbol] = self._values.new(variable)
        return self._values.typed(reference, own.result)

    def _global_facts(self, op: Op) -> int:
        """flang puts `acc.declare` only on the definition."""
        facts, index = _facts_in(op.parsed), self._reader.index
        if is_definition(op) or facts & Fact.DECLARED:
            return facts
        index.watchers.note(PROGRAM)
        found = index.program and index.program.definition(op)
        return facts | (_facts_in(found.op.parsed) if found else Fact.FOREIGN)

    def declaration(self, op: Op, own: Meaning) -> Reference | None:
        values = self._values
        reference = values.reference(op, own.operands[0])
        if reference is None or reference.variable not in self._named:
            given = op.parsed.attributes.get("uniq_name")
            unique = op.text(given.span)[1:-1] if given else ""
            name = _users_name(unique) if unique.startswith("_Q") else ""
            facts = _facts_in(op.parsed) | Fact.FORTRAN
            if reference is None:
                facts |= facts_of(own.result)
                reference = values.new(
                    Variable(name, Home.UNKNOWN, self._reader.site(op), 0, facts)
                )
            elif own.model and own.model.operands.get("storage"):
                reference = self._overlaid(op, own, reference, name, facts)
            elif name and not (reference.fields or reference.path):
                _, home, _, key, known = values.variables[reference.variable]
                named = Variable(name, home, self._reader.site(op), key, known | facts)
                values.variables[reference.variable] = named
            self._named.add(reference.variable)
        if own.selection.shape or not (own.result.shape is None or reference.open):
            return self._seen_as(op, own, reference)
        return reference

    def name(self, reference: Reference, op: Op, given: Span) -> None:
        """Gives a variable that we know only as a value the name that a clause has for it."""
        if self._values.variables[reference.variable].name.startswith("%") and not reference.fields:
            self._values.change(reference, op.string(given).partition("(")[0].partition("[")[0])

    def copy_of(self, op: Op, reference: Reference, name: str) -> Reference:
        """A private copy."""
        facts = self._values.variables[reference.variable].facts & Fact.UNTRACKED
        copy = self._values.new(
            Variable(name, Home.PRIVATE, self._reader.site(op), 0, facts | Fact.FORTRAN)
        )
        self._named.add(copy.variable)
        if not reference.open:
            return copy if reference.spans is not None else copy.vague()
        return Reference(copy.variable, (), (), *reference[3:])

    def _overlaid(self, op: Op, own: Meaning, block: Reference, name: str, facts: int) -> Reference:
        """A member of a common block, or a name in an equivalence."""
        whole, offset = (
            self._values.variables[block.variable],
            op.parsed.attributes.get("storage_offset"),
        )
        is_equivalence = (own.operands[0].type or "").startswith("!fir.ptr")
        facts |= whole.facts & Fact.DECLARED | Fact.TARGET | facts_of(own.result)
        facts |= Fact.UNTRACKED if is_equivalence or whole.facts & Fact.UNTRACKED else 0
        self._values.change(block, facts=Fact.POINTER)
        facts |= 0 if facts & Fact.DECLARED else Fact.FOREIGN
        key = f"{whole.key}+{offset.integer if offset else 0}"
        home = Home.UNKNOWN if is_equivalence else whole.home
        return self._values.new(Variable(name, home, self._reader.site(op), key, facts))

    def view(self, op: Op, own: Meaning) -> object:
        value = self._values.of(op, own.operands[0])
        if type(value) is Reference:
            return self._seen_as(op, own, value)
        return value if value is NULL else None

    def _seen_as(self, op: Op, own: Meaning, base: Reference) -> Reference | None:
        values = self._values
        reference = values.typed(values.selected(op, base, own.selection), own.result)
        if reference is None:
            self._reader.forget(op, base, is_for_good=True)
        return reference

    def description(self, op: Op, own: Meaning) -> None:
        values, use = self._values, own.operands[1]
        value, descriptor = values.of(op, own.operands[0]), values.reference(op, use)
        name = op.names[use.hole]
        target = value if type(value) is Reference else None
        if name in self._scratch:
            # With two stores, we cannot tell which of them a later use sees.
            earlier, self._scratch[name] = self._scratch[name], target
            if earlier and target and earlier.variable != target.variable:
                self._reader.forget(op, earlier, is_for_good=True)
                self._reader.forget(op, target, is_for_good=True)
            self._values.table[name] = target or descriptor
            return
        held = values.variables[target.variable] if target else None
        if descriptor and target and held and held.home is Home.HEAP and not held.name:
            self._reader.weight += 1
            place = values.place(
                target._replace(variable=descriptor.variable, path=descriptor.path)
            )
            self._reader.steps.append(Allocate(self._reader.site(op), place, target.lows))
            return
        if target:
            self._reader.forget(op, target, is_for_good=True)
        if descriptor and (value is not NULL or layout_of(use.type or "").is_pointer):
            self._reader.weight += 1
            self._reader.forget(op, descriptor, is_for_good=False)


@lru_cache(maxsize=4096)
def _users_name(symbol: str) -> str:
    """Empty for what flang has made up."""
    name = demangled(symbol)
    return "" if name.startswith((".", "_QQ")) else name


@lru_cache(maxsize=4096)
def _facts_in(parsed: ParsedOp) -> int:
    """What the attributes of a global or a declaration say."""
    attributes, facts = parsed.attributes, 0
    for key in ("fortran_attrs", "acc.declare"):
        if given := attributes.get(key):
            for word in _WORDS.findall(parsed.template.text, *given.span):
                facts |= _FACT_OF_WORD.get(word, 0)
    facts |= Fact.DECLARED if "acc.declare" in attributes else 0
    facts |= Fact.TARGET if "target" in attributes else 0
    if parsed.broken or "constant" in attributes or "data_attr" in attributes:
        facts |= Fact.UNTRACKED
    return facts
