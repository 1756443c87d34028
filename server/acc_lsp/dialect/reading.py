"""Reads an op in custom form by following the syntax in its row. Hooks read through it too."""

from collections.abc import Iterable, Sequence
from typing import Final, NoReturn

from acc_lsp.dialect import types
from acc_lsp.dialect.attribute_reader import AttributeReader
from acc_lsp.dialect.clause_forms import FORMS
from acc_lsp.dialect.model import OpModel
from acc_lsp.dialect.releases import ALL, WRONG_SPELLING, Feature, lacking, title
from acc_lsp.dialect.schema import Clause, Form, Step, Tie
from acc_lsp.syntax.cursor import ReadError
from acc_lsp.syntax.parsed import Attribute, Kind, Span, Use
from acc_lsp.syntax.tokens import is_word

_ONCE: Final = "clause can appear at most once in the expansion of the oilist directive"
_MARKS: Final = frozenset({*",:=()[]<>", "->"})
_SPACES: Final = (Form.SPACE, Form.NO_SPACE)


class Reading:
    def __init__(self, cursor: AttributeReader, model: OpModel) -> None:
        self.cursor = cursor
        self.model = model
        self.spec = model.spec
        self.keyword = model.name_span
        """Of the clause that is being read."""
        self._passed: list[Clause] = []
        """The optional elements that could have stood at the cursor."""
        self._operand_types: list[tuple[str, tuple[str, ...], Span]] = []
        self._result_types: dict[str, tuple[str, ...] | None] = {}

    def read(self) -> None:
        cursor, parsed = self.cursor, self.cursor.parsed
        self.steps(self.spec.syntax, self.model.clauses)
        if cursor.token and cursor.token != "loc":
            self._suggest(self._passed, None)
            cursor.unexpected()
        self._settle_types()
        for name, value in parsed.dictionary.entries.items() if parsed.dictionary else ():
            if name in self.spec.attributes:
                self._inherent_entry(name, value)

    def _inherent_entry(self, name: str, value: Attribute) -> None:
        spec, rule = self.spec, self.spec.attributes[name]
        if spec.is_strict:
            self._is_older_spelling(name, value)
        if name == "sym_name" and value.kind is Kind.STRING:
            self.cursor.parsed.symbol = value.span  # It wins over the name after the `@`.
        is_of_kind = rule.takes_any_kind or value.kind in (rule.kind, Kind.ALIAS, Kind.BOOL)
        if not (is_of_kind or rule.accepts(value)):
            # A parser that is written by hand drops it without a word.
            if any(clause.hook for clause in spec.clauses):
                del self.model.attributes[name]

    # What hooks and forms use.

    def syntax(self, format_: str) -> None:
        self.steps(self.spec.compiled(format_), [])

    def fail(self, message: str, span: Span | None = None) -> NoReturn:
        """As an op's own parser does in LLVM."""
        self.cursor.fail(f"custom op '{self.spec.name}' {message}", span)

    def only_in(self, releases: tuple[str, ...], message: str, span: Span | None = None) -> None:
        """Notes that other releases reject the text at the cursor, with this message."""
        self.cursor.only_in(releases, span or self.cursor.here, message)

    def uses(self, group: str) -> list[Use]:
        return self.model.operands[group]

    def add(self, group: str, uses: Iterable[Use]) -> None:
        self.model.operands[group] += uses

    def set_types(self, group: str, given: Iterable[str], span: Span | None = None) -> None:
        """Of a group of operands, also one that is read later, or of results."""
        if group in self.spec.operands or (group == "operands" and group not in self.spec.results):
            self.set_operand_types(group if group in self.spec.operands else "", given, span)
        else:
            self.set_result_types(group if group in self.spec.results else "", given)

    def set_operand_types(self, group: str, given: Iterable[str], span: Span | None) -> None:
        self._operand_types.append((group, tuple(given), span or self.model.name_span))

    def set_result_types(self, group: str, given: Iterable[str] | None) -> None:
        """The group "" is all results, and None says that their types cannot be told."""
        self._result_types[group] = None if given is None else tuple(given)

    def set(self, name: str, attribute: Attribute) -> None:
        attribute.key = self.keyword if self.keyword != self.model.name_span else attribute.span
        self.model.attributes[name] = attribute

    def made(self, name: str, kind: Kind, value: str = "", type_: str = "") -> Attribute:
        """Sets an attribute that the text implies."""
        attribute = self.model.attributes[name] = Attribute(kind, self.keyword, value, type_)
        return attribute

    def flag(self, name: str) -> None:
        self.made(name, Kind.UNIT)

    def dense(self, name: str, values: Iterable[int], type_: str) -> None:
        is_flag = type_ == "i1"
        self.made(name, Kind.DENSE_ARRAY, type_=type_).items = [
            Attribute(Kind.BOOL, self.keyword, "true" if value else "false")
            if is_flag
            else Attribute(Kind.INTEGER, self.keyword, str(value), type_)
            for value in values
        ]

    def region(self, name: str) -> None:
        self.model.add_region(name, len(self.cursor.parsed.regions))
        self.cursor.region()

    def successor(self, name: str) -> None:
        cursor = self.cursor
        span = cursor.here
        if not cursor.accept("^"):
            cursor.fail("expected block name")
        cursor.parsed.successors.append(span)
        self.model.successors.setdefault(name, []).append(span)

    # The walk over the syntax.

    def steps(self, steps: Sequence[Step], written: list[tuple[Clause, Span]]) -> None:
        cursor = self.cursor
        for step in steps:
            if isinstance(step, list):
                self._any_order(step, written)
            elif step.form is Form.KEYWORD and cursor.token == step.keyword in _MARKS:
                cursor.take()
                self._passed = []
            elif step.keyword:
                if self.is_next(step):
                    self._clause(step, written)
                else:
                    self._absent(step)
            elif step.form in _SPACES:
                continue
            elif step.required:
                if step.form is Form.REGION and cursor.token != "{":
                    self._suggest(self._passed, step)
                self._clause(step, written)
            elif self.is_next(step):
                self._clause(step, written)
            else:
                self._absent(step)

    def _any_order(self, clauses: list[Clause], written: list[tuple[Clause, Span]]) -> None:
        seen: list[Clause] = []
        while clause := next(filter(self.is_next, clauses), None):
            if any(clause is other for other in seen):
                self.fail(f"`{clause.keyword}` {_ONCE}")
            seen.append(clause)
            self._clause(clause, written)
            if self.cursor.token == "," and self._may_take_comma(clauses):
                self.cursor.take()
        self._passed += clauses
        self.cursor.offer(clause for clause in clauses if clause not in seen)

    def _may_take_comma(self, clauses: list[Clause]) -> bool:
        """Main separates clauses such as `arg_attrs = [...]` by commas."""
        is_clause = any(clause.keyword == self.cursor.peek() for clause in clauses)
        return is_clause and any(clause.form is Form.ASSIGNED for clause in clauses)

    def _absent(self, clause: Clause) -> None:
        self.cursor.offer([clause])
        if clause.required:
            self._suggest([*self._passed, clause], clause)
            self.cursor.expect(clause.other_keyword or clause.keyword)
        self._passed.append(clause)
        if clause.otherwise:
            self.steps(clause.otherwise, [])

    def is_next(self, clause: Clause) -> bool:
        token = self.cursor.token
        if clause.keyword:
            return token == clause.keyword or (token == clause.other_keyword and bool(token))
        if clause.form is Form.GROUP:
            steps = (one if isinstance(one, list) else [one] for one in clause.body)
            first = next(step for step in steps if step[0].form not in _SPACES)
            return any(map(self.is_next, first))
        return FORMS[clause.form].begins(self, clause)

    def _clause(self, clause: Clause, written: list[tuple[Clause, Span]]) -> None:
        cursor, outer = self.cursor, self.keyword
        first = cursor.index
        if is_word(clause.keyword):
            self.keyword = cursor.here
        if clause.keyword:
            cursor.take()
            self._passed = []
        cursor.enter(clause, first)
        try:
            FORMS[clause.form].read(self, clause)
        except ReadError as error:
            is_ours = is_word(clause.keyword) and clause.form is not Form.GROUP
            if error.problem.message != "expected ':'" or error.problem.detail or not is_ours:
                raise
            detail = f": the clause is written `{clause.keyword}{clause.form.value}`"
            raise ReadError(error.problem._replace(detail=detail)) from None
        cursor.leave()
        self.keyword = outer
        if cursor.index == first:
            return
        span = cursor.since(first)
        written.append((clause, span))
        if clause.form not in (Form.GROUP, Form.HOOK):
            self._passed = []
        if clause.releases != ALL:
            self.spelt_in(clause.releases, span, clause.keyword or clause.form.value)

    def spelt_in(self, releases: tuple[str, ...], span: Span, written: str) -> None:
        message = f"`{written}` here is {title(releases[0])}'s spelling"
        self.cursor.only_in(releases, span, message, WRONG_SPELLING)

    def _is_older_spelling(self, name: str, value: Attribute) -> None:
        message = (
            f"inherent attribute '{name}' cannot be parsed from attr-dict when strict properties "
            "in assembly format is enabled"
        )
        self.cursor.only_in(lacking(Feature.CLAUSES), value.entry_span, message, WRONG_SPELLING)

    def _suggest(self, possible: list[Clause], wanted: Clause | None) -> None:
        """Fails with help, if the word at the cursor is nearly a clause or is one out of place."""
        cursor, spec = self.cursor, self.spec
        word = cursor.token
        if not is_word(word):
            return
        if wanted is None:
            expected = f"custom op '{word}' is unknown"
        elif wanted.keyword:
            expected = f"expected '{wanted.other_keyword or wanted.keyword}'"
            expected = (
                f"custom op '{spec.name}' {expected}" if is_word(wanted.keyword) else expected
            )
        else:
            expected = "expected '{' to begin a region"
        if spec.clause(word):
            cursor.fail(expected, detail=f": `{word}` is out of place in '{spec.name}'")
        words = [
            keyword
            for clause in possible
            for keyword in (clause.keyword, clause.other_keyword, FORMS[clause.form].first)
            if is_word(keyword)
        ]
        if self.model.clauses and self.model.clauses[-1][0].form is Form.VARIABLE:
            words.append("varType")
        detail = f": '{spec.name}' has no `{word}` clause here"
        data_clauses = spec.dialect.attributes.get("data_clause")
        if spec.clause("dataOperands") and data_clauses and f"acc_{word}" in data_clauses.cases:
            advice = "a data clause is an op, whose result goes in `dataOperands`"
            cursor.fail(expected, detail=f"{detail}: {advice}")
        cursor.misspelt(expected, cursor.here, words, detail=detail)

    # Types.

    def _settle_types(self) -> None:
        """Gives each operand and result the type that is written, implied or tied to another."""
        spec, model, parsed = self.spec, self.model, self.cursor.parsed
        for group, given, span in self._operand_types:
            uses = model.operands[group] if group else model.all_uses
            if len(uses) != len(given):
                counts = f"got {len(uses)} operands and {len(given)} types"
                self.fail(f"number of operands and types do not match: {counts}", span)
            for use, type_ in zip(uses, given, strict=True):
                use.type = type_
        for name, uses in model.operands.items():
            if uses and (implied := spec.operands[name].rule.implied):
                for use in uses:
                    use.type = use.type or implied
        results = self._result_types
        is_whole = "" in results or (parsed.result_types is not None and not results)
        if is_whole:
            parsed.result_types = results.get("", parsed.result_types)
            model.share_results(parsed.result_types)
            results.update({name: tuple(found) for name, found in model.results.items()})
        for name, result in spec.results.items():
            if name not in results and result.arity == "1" and result.rule.implied:
                results[name] = (result.rule.implied,)
        for _ in spec.ties:
            if not any([self._follow(tie) for tie in spec.ties]):  # noqa: C419 - follows each
                break
        if not is_whole:
            found = [
                results.get(name, None if one.arity == "1" else ())
                for name, one in spec.results.items()
            ]
            if None not in found:
                parsed.result_types = tuple([one for group in found for one in group or ()])
                model.results = {name: results.get(name) or () for name in spec.results}

    def _known(self, name: str) -> str | None:
        if name in self.model.operands:
            return next((use.type for use in self.model.operands[name] if use.type), None)
        if name in self.spec.results:
            return next(iter(self._result_types.get(name) or ()), None)
        return self.model.attribute_type(name)

    def _lacks_type(self, name: str) -> bool:
        if name in self.model.operands:
            return not all(use.type for use in self.model.operands[name])
        return name in self.spec.results and name not in self._result_types

    def _follow(self, tie: Tie) -> bool:
        """Whether the tie gave a type that was not known."""
        names = tie.names or (*self.spec.operands, *self.spec.results)
        untyped = list(filter(self._lacks_type, names[:1] if tie.derive else names))
        sources = names[1:] if tie.derive else names
        source = next(filter(None, map(self._known, sources)), None) if untyped else None
        if not source:
            return False
        found = tie.follow(types.parse(source)) if tie.derive else (source,)
        for name in untyped:
            if name not in self.model.operands:
                if tie.derive or self.spec.results[name].arity == "1":
                    self._result_types[name] = found
            elif found is not None:
                uses = self.model.operands[name]
                if len(found) != 1 and len(found) != len(uses):
                    counts = f"got {len(uses)} operands and {len(found)} types"
                    self.fail(f"number of operands and types do not match: {counts}")
                for use, type_ in zip(uses, found * len(uses), strict=False):
                    use.type = use.type or type_
        return True
