"""What each word of an op is, and what may come next, as the one reader sees them.

Both come from reading the text again with a reader that takes notes, so plain reading pays nothing.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple, NoReturn

from acc_lsp.dialect import registry
from acc_lsp.dialect.constraints import AttributeRule, TypeRule
from acc_lsp.dialect.grammar import DialectReader
from acc_lsp.dialect.model import SEGMENT_SIZES, OpModel, op_model
from acc_lsp.dialect.reading import Reading
from acc_lsp.dialect.schema import Clause, Form, OpSpec
from acc_lsp.dialect.tables.acc.attributes import MARKERS
from acc_lsp.syntax.cursor import ReadError
from acc_lsp.syntax.parsed import Attribute, Definition, Kind, ParsedOp, Span, Use
from acc_lsp.syntax.template import split_names, template_of
from acc_lsp.syntax.tokens import TYPE_NAME, is_word


class Role(Enum):
    OP = auto()
    CLAUSE = auto()
    INNER_WORD = auto()
    """A keyword inside a clause, or one that a hook reads."""
    INHERENT = auto()
    MARKER = auto()
    ATTRIBUTE = auto()
    CASE = auto()
    TYPE = auto()


class Word(NamedTuple):
    span: Span
    role: Role
    name: str
    """In full for an op, an attribute or a type: `acc.loop`, `acc.device_type`, `!fir.ref`."""
    attribute: str = ""
    """Whose case or field it is: a dialect's attribute, or one of the op's own."""


class Next(Enum):
    KEYWORD = auto()
    PUNCTUATION = auto()
    OPERAND = auto()
    ARGUMENT = auto()
    """A new name for a region's argument."""
    TYPE = auto()
    ATTRIBUTE = auto()
    CASE = auto()
    KEY = auto()
    """Of a dictionary."""
    SYMBOL = auto()
    SUCCESSOR = auto()
    REGION = auto()


class Choice(NamedTuple):
    kind: Next
    text: str = ""
    """The word or mark itself; or the name of the group or attribute, where that is known."""
    clause: Clause | None = None
    """The one that a keyword begins."""
    type_rule: TypeRule | None = None
    attribute_rule: AttributeRule | None = None
    owner: str = ""
    """As `Word.attribute`, for a case."""


class Expected(NamedTuple):
    spec: OpSpec | None
    choices: list[Choice]
    """In the order of the syntax. Empty if the text has a mistake before its end."""
    inside: list[Clause]
    """The elements of the syntax that the end of the text is in or before, outermost first."""


_BY_FORM = {
    Form.OPERAND: Next.OPERAND,
    Form.OPERAND_TYPE: Next.TYPE,
    Form.RESULT_TYPE: Next.TYPE,
    Form.BARE_ATTRIBUTE: Next.ATTRIBUTE,
    Form.NAME: Next.SYMBOL,
    Form.SUCCESSOR: Next.SUCCESSOR,
    Form.REGION: Next.REGION,
}
_MARKS = {"^": Next.SUCCESSOR}


class _Tracer(DialectReader):
    """Reads by one row, and notes the role of what it takes and what it tries at the end."""

    def __init__(self, parsed: ParsedOp, spec: OpSpec | None, release: str = "") -> None:
        super().__init__(parsed)
        self.spec = spec
        self.words: dict[Span, Word] = {}
        self.choices: list[Choice] = []
        self.inside: list[Clause] = []
        self._release = release
        self._open: list[Clause] = []
        self._length = len(parsed.template.text.rstrip())

    def custom_op(self) -> None:
        parsed = self.parsed
        self.spec = self.spec or registry.op_spec(parsed.name, self._release)
        if self.spec and self.spec.is_read:
            parsed.traits = self.spec.traits
            Reading(self, OpModel(self.spec, parsed)).read()
        else:
            self.seek(len(self.texts) - 1)

    def finish_op(self) -> None:
        pass

    def _note(self, span: Span, role: Role, name: str, attribute: str = "") -> None:
        self.words.setdefault(span, Word(span, role, name, attribute))

    def _want(self, choice: Choice) -> None:
        if not self.token and self.starts[self.index] >= self._length:
            self.choices.append(choice)
            self.inside = self.inside or list(self._open)

    def _element(self, kind: Next, clause: Clause | None) -> Choice:
        """What the row says of the operand, type or attribute that a clause holds."""
        spec = self.spec
        if clause is None or spec is None:
            return Choice(kind)
        if kind is Next.ATTRIBUTE and clause.rule.kind in (Kind.SYMBOL, Kind.TYPE):
            kind = Next.SYMBOL if clause.rule.kind is Kind.SYMBOL else Next.TYPE
        if kind in (Next.ATTRIBUTE, Next.SYMBOL):
            return Choice(
                kind, clause.attribute, attribute_rule=spec.attributes.get(clause.attribute)
            )
        group = (spec.results if clause.form is Form.RESULT_TYPE else spec.operands).get(
            clause.operands
        )
        return Choice(kind, clause.operands, type_rule=group.rule if group else None)

    def _want_here(self, kind: Next) -> None:
        if not self.token:
            self._want(self._element(kind, self._open[-1] if self._open else None))

    def _beginnings(self, clause: Clause) -> Iterator[Choice]:
        if self._release and self._release not in clause.releases:
            return
        for word in filter(None, (clause.keyword, clause.other_keyword)):
            yield Choice(Next.KEYWORD if is_word(word) else Next.PUNCTUATION, word, clause)
        if clause.keyword:
            return
        if clause.form is Form.GROUP:
            steps = (one if isinstance(one, list) else [one] for one in clause.body)
            for first in next(step for step in steps if step[0].form.value.strip()):
                yield from self._beginnings(first)
        elif clause.form is Form.KEYWORD_DICTIONARY:
            yield Choice(Next.KEYWORD, "attributes", clause)
        elif clause.form is Form.BARE_ATTRIBUTE and clause.rule.cases:
            yield from (
                Choice(Next.CASE, case, owner=clause.attribute) for case in clause.rule.cases
            )
        elif clause.form in _BY_FORM:
            yield self._element(_BY_FORM[clause.form], clause)

    def offer(self, choices: Iterable[Clause | str], owner: str = "") -> None:
        for choice in choices if not self.token else ():
            if isinstance(choice, str):
                kind = Next.CASE if owner else Next.KEYWORD if is_word(choice) else Next.PUNCTUATION
                self._want(Choice(kind, choice, owner=owner))
            else:
                for beginning in self._beginnings(choice):
                    self._want(beginning)

    def enter(self, clause: Clause, first: int) -> None:
        if is_word(clause.keyword):
            self._note(self.span_at(first), Role.CLAUSE, self.texts[first])
        self._open.append(clause)

    def leave(self) -> None:
        self._open.pop()

    def mark_case(self, span: Span, owner: str, case: str) -> None:
        if case:
            self._note(span, Role.CASE, case, owner)

    def mark_attribute(self, span: Span, name: str) -> None:
        self._note(span, Role.ATTRIBUTE, name)

    def accept(self, token: str) -> bool:
        if self.token == token and is_word(token) and token != "attributes":
            self._note(self.here, Role.INNER_WORD, token)
        elif not self.token and not (self._open and self._open[-1].form is Form.BARE_ATTRIBUTE):
            is_region = token == "{" and self._open and self._open[-1].form is Form.REGION
            kind = Next.KEYWORD if is_word(token) else _MARKS.get(token, Next.PUNCTUATION)
            self._want(Choice(Next.REGION if is_region else kind, token))
        return super().accept(token)

    def use(self) -> Use:
        self._want_here(Next.OPERAND)
        return super().use()

    def uses(self) -> list[Use]:
        self._want_here(Next.OPERAND)
        return super().uses()

    def argument(self) -> Definition:
        self._want(Choice(Next.ARGUMENT))
        return super().argument()

    def type(self) -> str:
        self._want_here(Next.TYPE)
        if self.token.endswith("<") and self.token[0] != "#":
            self.choices.append(Choice(Next.TYPE))  # The text ends inside this type.
            self.inside = list(self._open)
        return super().type()

    def symbol(self) -> Attribute:
        self._want_here(Next.SYMBOL)
        return super().symbol()

    def attribute(self) -> Attribute:
        key = self.texts[self.index - 2] if self.texts[self.index - 1] == "=" else ""
        if key and self.spec:
            self._want(Choice(Next.ATTRIBUTE, key, attribute_rule=self.spec.attributes.get(key)))
        else:
            self._want_here(Next.ATTRIBUTE)
        return super().attribute()

    def fail(self, message: str, span: Span | None = None, detail: str = "") -> NoReturn:
        if message == "expected attribute name":
            self._want(Choice(Next.KEY))
        elif self._open and self._open[-1].form is Form.NAME:
            self._want_here(Next.SYMBOL)
        super().fail(message, span, detail)

    def attribute_end(self, span: Span, *, dotted: bool) -> int:
        """One that is not closed goes on to the end of the text."""
        if self.token.endswith("<"):
            return len(self.parsed.template.text)
        return super().attribute_end(span, dotted=dotted)

    def note_the_rest(self) -> None:
        """Types and keys, and what the row did not reach: after a mistake, or without syntax."""
        spec, depth = self.spec, 0
        for index, token in enumerate(self.texts[:-1]):
            span = self.span_at(index)
            depth += (token in "([{<") - (token in ")]}>")
            is_key = (
                depth > 0 and self.texts[index - 1] in "{,<" and self.texts[index + 1] in "=,}>"
            )
            if "!" in token:
                self._note_types(token, span.start)
            if token[0] == "#":
                self.seek(index)
                with suppress(ReadError):
                    self.dialect_attribute()
            elif token in MARKERS and span != self.parsed.name_span:
                self._note(span, Role.MARKER, token)
            elif spec and is_key and (token in spec.attributes or token == SEGMENT_SIZES):
                self._note(span, Role.INHERENT, token)
            elif spec and not depth and is_word(token) and spec.clause(token):
                self._note(span, Role.CLAUSE, token)

    def _note_types(self, token: str, start: int) -> None:
        for found in TYPE_NAME.finditer(token):
            dialect = registry.dialect_of(found[1]) if found[1] else None
            if dialect and found[2] in dialect.types:
                self._note(Span(start + found.start(), start + found.end()), Role.TYPE, found[0])


def spec_of(parsed: ParsedOp) -> OpSpec | None:
    """The row that it was read by, or, if it is broken, its oldest."""
    model = op_model(parsed)
    return model.spec if model else registry.op_spec(parsed.name)


def words_of(parsed: ParsedOp) -> list[Word]:
    """The words that a table describes, in the order of the text."""
    spec = spec_of(parsed)
    tracer = _Tracer(ParsedOp(parsed.template), spec)
    if spec:
        tracer.words[parsed.name_span] = Word(parsed.name_span, Role.OP, parsed.name)
        with suppress(ReadError):
            tracer.statement(())
    tracer.note_the_rest()
    return sorted(tracer.words.values(), key=lambda word: word.span)


def expected_after(text: str, release: str) -> Expected:
    """For an op's own text up to the word that is being typed, with `{}` for each region."""
    split = split_names(text)
    del split[2::3]
    tracer = _Tracer(ParsedOp(template_of(tuple(split))), None, release)
    with suppress(ReadError):
        tracer.statement(())
    spec = tracer.spec or registry.op_spec(tracer.parsed.name, release)
    unique = {(choice.kind, choice.text): choice for choice in reversed(tracer.choices)}
    return Expected(spec, list(reversed(unique.values())), tracer.inside)
