"""Reads the dialects' attributes and types by their tables, and judges builtin literals.

A dialect's attribute becomes an `Attribute` of kind DIALECT whose `type` is its full name, such as
`acc.device_type`. An enum's first case is its `value`, and all its cases are its `items`.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Final, NoReturn

from acc_lsp.dialect import literals, registry, types
from acc_lsp.dialect.releases import (
    ALL,
    NOT_IN_RELEASE,
    WRONG_SPELLING,
    Feature,
    having,
    lacking,
)
from acc_lsp.dialect.schema import AttributeSpec, Body, Clause, Dialect
from acc_lsp.dialect.typos import closest, did_you_mean, is_only_match, nearly
from acc_lsp.syntax.cursor import ReadError
from acc_lsp.syntax.parsed import Attribute, Kind, Problem, Span
from acc_lsp.syntax.statement import StatementReader
from acc_lsp.syntax.tokens import CLOSER_OF, is_string, is_word, tokenize_range

VISIBILITIES: Final = ("public", "private", "nested")


def _spec(name: str) -> AttributeSpec:
    return registry.attribute_spec(name) or AttributeSpec(Body.UNCHECKED)


class AttributeReader(StatementReader):
    _is_nested = False
    """Inside an attribute's own token, where LLVM's errors do not name the op."""

    def restart(self, index: int) -> None:
        """Goes back, to read by another row."""
        self.seek(index)
        self.depth = 0

    # These do nothing here. The reader in `guide` takes notes with them.

    def offer(self, choices: Iterable[Clause | str], owner: str = "") -> None:
        """The clauses or words that may stand at the cursor. Cases have an `owner`."""

    def enter(self, clause: Clause, first: int) -> None:
        pass

    def leave(self) -> None:
        pass

    def mark_case(self, span: Span, owner: str, case: str) -> None:
        pass

    def mark_attribute(self, span: Span, name: str) -> None:
        pass

    def expect(self, token: str, context: str = "") -> None:
        if not self.accept(token):
            message = f"expected '{token}'{context}"
            # LLVM names the op where a keyword is missing, but not for punctuation.
            self.fail(self._of_op(message) if is_word(token) else message)

    def only_in(
        self, releases: tuple[str, ...], span: Span, message: str, code: str = NOT_IN_RELEASE
    ) -> None:
        """Notes that every other release rejects this text."""
        for release in ALL if releases != ALL else ():
            earlier = self.parsed.rejections.get(release)
            # The spelling says most about which release a file is for.
            is_telling = earlier is None or earlier.code != code == WRONG_SPELLING
            if release not in releases and is_telling:
                self.parsed.rejections[release] = Problem(span, message, code)

    def misspelt(
        self,
        message: str,
        span: Span,
        choices: Collection[str],
        cutoff: float = 0.75,
        detail: str = "",
    ) -> NoReturn:
        word = self.parsed.template.text[span.start : span.end]
        meant = closest(word, choices, cutoff)
        is_sure = is_only_match(word, meant, choices)
        detail += did_you_mean(meant)
        raise ReadError(Problem(span, message, "unknown-name", meant, is_sure, detail=detail))

    def unknown_name(
        self, dialect: Dialect, message: str, span: Span, choices: Collection[str]
    ) -> None:
        """A name that is nearly a known one is a mistake. Any other may be newer than we are."""
        word = self.parsed.template.text[span.start : span.end]
        if nearly(word, choices, 0.8 if dialect.is_tracked else 0.92):
            self.misspelt(message, span, choices)
        newer = tuple(release for release in ALL if release not in dialect.complete_in)
        self.only_in(newer, span, message)

    def check_type(self) -> None:
        type_ = types.parse(self.token)
        if type_.name == "memref" and "#" in self.token:
            self._check_memory_space()
        if not (type_.problem or type_.only_in):
            return
        here = self.here
        for releases, message in type_.only_in:
            self.only_in(releases, here, message)
        if problem := type_.problem:
            span = Span(here.start + problem.start, here.start + problem.end)
            dialect = registry.dialect_of(problem.dialect)
            if dialect is None:
                self.fail(problem.message, span)
            known = [f"!{dialect.name}.{name}" for name in dialect.types]
            self.unknown_name(dialect, problem.message, span, known)

    def _check_memory_space(self) -> None:
        start, end = self.here
        with self._inside(self.parsed.template.text.rindex("#", start, end), end - 1):
            if self.token.endswith(">") and not self.peek():
                self.dialect_attribute()

    @contextmanager
    def _inside(self, start: int, end: int) -> Iterator[None]:
        """Reads the tokens within the one at the cursor, and then stands at that again."""
        outer = self.texts, self.starts, self.index, self._is_nested
        self.texts, self.starts = tokenize_range(self.parsed.template.text, start, end)
        self._is_nested = True
        self.seek(0)
        try:
            yield
        finally:
            self.texts, self.starts, index, self._is_nested = outer
            self.seek(index)

    def check_number(self, number: Attribute) -> None:
        type_, value = types.parse(number.type), number.integer
        if number.type.startswith("!"):
            return
        if number.kind is Kind.FLOAT:
            if not type_.is_float:
                self.fail("floating point value not valid for specified type", number.span)
        elif type_.is_float:
            if "x" not in number.value:
                message = "unexpected decimal integer literal for a floating point value"
                self.fail(message, number.span)
        elif not (type_.is_integer or type_.is_index):
            self.fail("integer literal not valid for specified type", number.span)
        elif value and not literals.fits(value, type_):
            self.fail("integer constant out of range for attribute", number.span)

    def check_elements(self, token: str, value: Attribute) -> None:
        is_dense = token.partition("<")[0].rstrip() == "dense"
        if is_dense and (problem := literals.dense_problem(token, value.type)):
            self.fail(problem, value.span)

    def dialect_attribute(self) -> Attribute:
        token = self.token
        head, bracket, _ = token[1:].partition("<")
        dialect = registry.dialect_of(head) if bracket or "." in head else None
        if dialect is None:
            return super().dialect_attribute()
        span, dotted = self.here, "." in head
        with self._inside(
            span.start + len(dialect.name) + 2, self.attribute_end(span, dotted=dotted)
        ):
            attribute = self._of_dialect(dialect, span, dotted=dotted)
            for opener, closer in CLOSER_OF.items():
                if (surplus := self.texts.count(opener) - self.texts.count(closer)) != 0:
                    odd = opener if surplus > 0 else closer
                    self.fail(f"unbalanced '{odd}' character in pretty dialect name", span)
        self.take()
        attribute.span = attribute.key = span
        return attribute

    def attribute_end(self, span: Span, *, dotted: bool) -> int:
        """Where the inside of the dialect's attribute at the cursor ends."""
        if self.token.endswith("<"):
            self.fail("unbalanced '<' character in pretty dialect name")
        return span.end - (not dotted)

    def _of_dialect(self, dialect: Dialect, span: Span, *, dotted: bool) -> Attribute:
        # A name such as `vector` or `dense` takes its brackets into its token.
        short = self.token.partition("<")[0]
        name, name_span = f"{dialect.name}.{short}", Span(self.here[0], self.here[0] + len(short))
        spec = dialect.attributes.get(short)
        if spec:
            self.mark_attribute(Span(span.start, name_span.end), name)
        if spec is None or spec.body is Body.UNCHECKED or short != self.token:
            if spec is None and dialect.all_attributes:
                if not is_word(short):
                    self.fail("expected valid keyword")
                unknown = dialect.unknown_attribute(short)
                self.unknown_name(dialect, unknown, name_span, dialect.attributes)
            elif spec:
                self.only_in(spec.releases, span, dialect.unknown_attribute(short))
            return Attribute(Kind.DIALECT, span, type_=name)
        self.take()
        self.only_in(spec.releases, span, dialect.unknown_attribute(short))
        if spec.body is Body.SPACED_CASE and self.token != "<":
            if dialect.is_tracked:
                message = f"expected '<': main writes `#{name}<...>`"
                self.only_in(lacking(Feature.DOTTED_ENUMS), span, message)
            attribute = self.cases(name)
        else:
            if spec.body is Body.SPACED_CASE:
                hint = f"before main it is written `#{dialect.name}<{short} ...>`"
                message = f"expected valid keyword or string: {hint}"
                self.only_in(having(Feature.DOTTED_ENUMS), span, message)
            attribute = self._body(name, spec)
        if self.token and dotted and spec.is_enum:
            self.fail("expected '>'")
        return attribute

    def _body(self, name: str, spec: AttributeSpec) -> Attribute:
        first = self.index
        attribute = Attribute(Kind.DIALECT, self.here, type_=name)
        if spec.read:
            spec.read(self, attribute)
        elif spec.body is Body.CASE_LIST:
            self.expect("[")
            attribute = self._enum(name, [self._case(name) for _ in self.until("]")], first)
        elif spec.is_enum:
            self.expect("<")
            attribute = self.cases(name)
            self.expect(">")
        else:
            self._skip_angles()
        attribute.span = self.since(first)
        parts = [*attribute.items, *attribute.entries.values()]
        if any(part.kind is Kind.ALIAS and not part.type for part in parts):
            return Attribute(Kind.ALIAS, attribute.span)  # What it names cannot be told from here.
        return attribute

    def _skip_angles(self) -> None:
        self.expect("<")
        depth = 1
        while depth:
            token = self.take() or self.fail("expected '>'")
            depth += (token == "<") - (token == ">")

    def _of_op(self, message: str) -> str:
        return message if self._is_nested else f"custom op '{self.parsed.name}' {message}"

    @contextmanager
    def parameter(self, record: str, name: str, cpp_type: str) -> Iterator[None]:
        """Around reading one parameter of an attribute, for which LLVM adds an error."""
        try:
            yield
        except ReadError as error:
            added = f"failed to parse {record} parameter '{name}' which is to be a `{cpp_type}`"
            more = (*error.problem.more, self._of_op(added)) if record else error.problem.more
            raise ReadError(error.problem._replace(more=more)) from None

    def or_alias(self, read: Callable[[], Attribute]) -> Attribute:
        is_alias = self.token.startswith("#") and not {".", "<"} & set(self.token)
        return self.attribute() if is_alias else read()

    def string(self) -> Attribute:
        if not is_string(self.token):
            self.fail(self._of_op("expected string"))
        return self.attribute()

    def stripped(self, name: str) -> Attribute:
        """An attribute whose kind is known, so that `#dialect.name` may be left out."""
        if self.token.startswith("#"):
            attribute = self.dialect_attribute()
            if attribute.kind is not Kind.ALIAS and attribute.type != name:
                self.fail(self._of_op("invalid kind of attribute specified"), attribute.span)
            return attribute
        spec = _spec(name)
        if spec.body is Body.SPACED_CASE and self.token != "<":
            return self.cases(name)
        return self._body(name, spec)

    def cases(self, name: str) -> Attribute:
        spec, first = _spec(name), self.index
        with self.parameter(spec.record, "value", spec.cpp_name):
            items = self._joined_cases(name) if spec.combines else [self._case(name)]
            while spec.combines and self.accept(spec.separator.strip()):
                items += self._joined_cases(name)
        return self._enum(name, items, first)

    def one_case(self, name: str) -> Attribute:
        first = self.index
        return self._enum(name, [self._case(name)], first)

    def _enum(self, name: str, items: list[Attribute], first: int) -> Attribute:
        attribute = Attribute(
            Kind.DIALECT, self.since(first), items[0].value if items else "", name
        )
        attribute.items = items
        return attribute

    def _joined_cases(self, name: str) -> list[Attribute]:
        """One string may hold several."""
        span = self.here
        listed = self._case_text(name).split(_spec(name).separator.strip())
        return [self._known_case(name, case.strip(), span) for case in listed]

    def _case(self, name: str) -> Attribute:
        span = self.here
        return self._known_case(name, self._case_text(name), span)

    def _case_text(self, name: str) -> str:
        self.offer(_spec(name).cases, name)
        if not is_word(self.token) and not is_string(self.token):
            self.fail("expected valid keyword or string")
        return self.take().strip('"')

    def _known_case(self, name: str, case: str, span: Span) -> Attribute:
        spec = _spec(name)
        # A quoted case may have been taken out as a name. A rule judges that one.
        if case and case not in spec.cases:
            self.misspelt(self._of_op(spec.unknown_case), span, spec.cases)
        if case in spec.newer:
            self.only_in(spec.newer[case], span, spec.unknown_case)
        self.mark_case(span, name, case)
        return Attribute(Kind.DIALECT if case else Kind.ALIAS, span, case, name)
