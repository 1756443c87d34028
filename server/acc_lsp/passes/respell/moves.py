"""Moves an op's inherent attributes to where the target release writes them.

Line breaks and comments move along, so a wrapped op keeps its lines.
"""

from collections.abc import Iterator
from functools import cache
from heapq import merge
from itertools import chain, repeat
from typing import Final

from acc_lsp.dialect.acc_attributes import device_list
from acc_lsp.dialect.model import AccOp
from acc_lsp.dialect.releases import MAIN
from acc_lsp.dialect.schema import Clause, Form, OpSpec
from acc_lsp.passes.respell.source import Change, Source
from acc_lsp.passes.respell.writing import DEVICE_LIST_FORMS, cases_of, clause_text, entry_text
from acc_lsp.syntax.parsed import Attribute, Span

_BRACKETS: Final = {
    Form.DICTIONARY: ("{", "}"),
    Form.KEYWORD_DICTIONARY: ("attributes {", "}"),
    Form.PROPERTIES: ("<{", "}>"),
}
# LLVM 22 prints these with a list of devices alone, but reads that only from the dictionary.
_NEED_OPERANDS: Final = (Form.DEVICE_VALUES_OR_BARE, Form.WAIT)


def end_of_step(model: AccOp, clause: Clause) -> int:
    """The offset at which a clause can be added to an op in custom form."""
    steps = _steps(model.spec)
    ends = (span.end for written, span in model.clauses if steps[id(written)] <= steps[id(clause)])
    return max(ends, default=model.name_span.end)


@cache
def _steps(spec: OpSpec) -> dict[int, int]:
    """Each clause's place in the syntax, by its `id`."""
    return {id(clause): number for number, step in enumerate(spec.steps) for clause in step}


class Mover:
    def __init__(self, source: Source, model: AccOp) -> None:
        self._source = source
        self._model = model
        self._changes: list[Change] = []
        self._gaps: list[str] = []
        """What stood before each thing that was taken out."""
        self._arrivals: dict[Clause, list[str]] = {}
        """What is to be written at each place. A dictionary has several entries."""

    def changes(self) -> list[Change]:
        model, dictionary = self._model, self._source.op.parsed.dictionary
        entries = dictionary.entries if dictionary else {}
        is_strict = self._source.target == MAIN
        moving = [name for name in entries if is_strict and name in model.spec.attributes]
        for clause, span in model.clauses:
            if clause.form is Form.PROPERTIES and not is_strict:
                self._move_properties(span)
            elif self._must_move(clause, span):
                self._take_out(span, [span])
                self._place(clause.attribute, model.attributes[clause.attribute])
        for name in moving:
            self._place(name, model.attributes[name])
        if moving or any(clause.form in _BRACKETS for clause in self._arrivals):
            self._rebuild_dictionary(entries, moving)
        gaps = chain(self._gaps, repeat(" "))
        for clause in sorted(self._arrivals, key=lambda clause: _steps(model.spec)[id(clause)]):
            offset = end_of_step(model, clause)
            self._changes.append(Change(Span(offset, offset), self._arrival(clause, gaps)))
        return self._changes

    def _must_move(self, clause: Clause, span: Span) -> bool:
        if self._source.target not in clause.releases:
            return True
        is_list_alone = (
            clause.form in _NEED_OPERANDS
            and not self._model.uses(clause.operands)
            and span.end - span.start > len(clause.keyword)
        )
        return is_list_alone and self._source.target != MAIN

    def _move_properties(self, span: Span) -> None:
        properties = self._source.op.parsed.properties
        entries = properties.entries if properties else {}
        self._take_out(span, [value.entry_span for value in entries.values()])
        self._merge_entries(
            [entry_text(self._source, name, value) for name, value in entries.items()]
        )

    def _rebuild_dictionary(self, entries: dict[str, Attribute], moving: list[str]) -> None:
        clause = self._model.spec.dictionary_clause
        for written, span in self._model.clauses:
            if written == clause:
                self._take_out(span, [value.entry_span for value in entries.values()])
        staying = [value for name, value in entries.items() if name not in moving]
        self._merge_entries([self._source.text(value.entry_span) for value in staying])

    def _merge_entries(self, entries: list[str]) -> None:
        """A dictionary that was sorted, as LLVM prints it, comes back sorted."""
        if entries:
            clause = self._model.spec.dictionary_clause
            self._arrivals[clause] = list(merge(self._arrivals.get(clause, []), entries))

    def _take_out(self, whole: Span, items: list[Span]) -> None:
        """Keeps one gap for each item, and every comment that is not inside an item."""
        source = self._source
        gaps = source.gaps_in(whole)
        self._changes.append(Change(Span(gaps[0].start, whole.end), ""))
        kept = [""] * max(1, len(items))
        number = 0
        for gap in gaps:
            while number < len(items) and items[number].end <= gap.start:
                number += 1
            text = source.written(gap)
            is_inside = number < len(items) and items[number].start < gap.end
            if not is_inside and ("//" in text or ("\n" in text and number < len(items))):
                slot = min(number, len(kept) - 1)
                kept[slot] = kept[slot].rstrip(" \t") + text
        self._gaps += [text or " " for text in kept]

    def _place(self, name: str, value: Attribute) -> None:
        source, model = self._source, self._model
        clauses = [clause for clause in model.spec.clauses if source.target in clause.releases]
        own = next((clause for clause in clauses if clause.attribute == name), None)
        properties = next((clause for clause in clauses if clause.form is Form.PROPERTIES), None)
        if source.target != MAIN and (own is None or own.form in _NEED_OPERANDS):
            self._add_entry(self._model.spec.dictionary_clause, name, value)
        elif own:
            self._add_clause(own, value)
        elif properties and not any(name in clause.attribute_rules() for clause in clauses):
            self._add_entry(properties, name, value)
        else:
            reason = f"`{name}` has no clause of its own; use generic form"
            raise source.refusal(reason)

    def _add_entry(self, holder: Clause, name: str, value: Attribute) -> None:
        self._arrivals.setdefault(holder, []).append(entry_text(self._source, name, value))

    def _add_clause(self, clause: Clause, value: Attribute) -> None:
        source = self._source
        text = clause_text(source, clause, value)
        written = next((span for other, span in self._model.clauses if other == clause), None)
        if text is None:
            reason = f"no clause can hold this value of `{clause.attribute}`"
            raise source.refusal(reason)
        if written is None:
            self._arrivals[clause] = [text]
            return
        _, parenthesis, rest = source.written(written).partition("(")
        if source.written(written) == text:
            return
        if clause.form not in DEVICE_LIST_FORMS or not parenthesis or rest.lstrip()[0] == "[":
            reason = f"`{clause.keyword}` is both a clause and in the dictionary; use generic form"
            raise source.refusal(reason)
        inside = source.gaps_in(written)[2].end
        self._changes.append(
            Change(Span(inside, inside), f"{device_list(cases_of(source, value))}, ")
        )

    def _arrival(self, clause: Clause, gaps: Iterator[str]) -> str:
        first, *others = self._arrivals[clause]
        opener, closer = _BRACKETS.get(clause.form, ("", ""))
        head = next(gaps) + opener + first
        return head + "".join(f",{next(gaps)}{other}" for other in others) + closer
