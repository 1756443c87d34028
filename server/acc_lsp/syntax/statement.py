"""Reads one statement's own text: an op in generic form, a label or an alias.

An op in custom form is left to a subclass, which knows dialects. Without one, or after a
mistake, a statement still gives its values, symbols and regions.
"""

import re
from typing import Final

from acc_lsp.syntax.attributes import AttributeCursor, unquote
from acc_lsp.syntax.cursor import ReadError
from acc_lsp.syntax.limits import MAX_TYPE_NESTING
from acc_lsp.syntax.parsed import ALIAS, LABEL, RESOURCES, Definition, Kind, Problem, Span
from acc_lsp.syntax.tokens import BRACKETED_TYPES, CLOSER_OF, is_string, is_word

_STRING: Final = r'"(?:[^"\\\n]++|\\.)*+"'
_SYMBOL: Final = rf"@(?:{_STRING})?"
_SKIPPED: Final = rf"{_STRING}|//[^\n]*+"
_REFERENCE: Final = re.compile(rf"{_SKIPPED}|({_SYMBOL}(?:\s*+:\s*+:\s*+{_SYMBOL})*+)")
_ALIAS_NAME: Final = r"[!#][A-Za-z_$](?:[\w$]++|-(?!>))*+(?![.<])"
_MAY_USE_ALIAS: Final = re.compile(r"[!#][A-Za-z_$][\w$]*+(?![.<])")
_ALIAS_USE: Final = re.compile(rf"{_SKIPPED}|({_ALIAS_NAME})")
_SWALLOWED_RESULT: Final = re.compile(r"(?:^[ \t]*+[^\s%]|\n[ \t]*+)(%)(?!#)", re.MULTILINE)


def _unclosed_builtin(name: str) -> str:
    if name == "memref":
        return "expected ',' or '>' in memref type"
    return f"expected '>' in {name} {'type' if name in BRACKETED_TYPES else 'attribute'}"


class StatementReader(AttributeCursor):
    bodies: tuple[int, ...] = ()

    def read(self, bodies: tuple[int, ...], repair: Problem | None) -> None:
        """`bodies` has the offset of each `{}` that stands for a region with something in it."""
        parsed = self.parsed
        self.bodies = bodies
        problem = repair
        try:
            self.statement(bodies)
        except ReadError as error:
            # A stray quote or bracket explains any other mistake, and that a missing brace.
            is_first = repair is None or error.problem.span.end < repair.span.end
            problem = self._lexical_problem() or (error.problem if is_first else repair)
        if problem:
            self._salvage(problem, bodies)
        text = parsed.template.text
        if parsed.name != RESOURCES:
            if "@" in text:
                parsed.references = self._find(_REFERENCE)
            if _MAY_USE_ALIAS.search(text) and (aliases := self._find(_ALIAS_USE)):
                parsed.aliases = aliases
                parsed.uses_aliases = not parsed.location or aliases[0] < parsed.location

    def custom_op(self) -> None:
        """Reads from after the op's name up to its location."""
        raise NotImplementedError

    def finish_op(self) -> None:
        """Called when an op has been read without a mistake, in either form."""

    def full_name(self, written: str) -> str:
        return written

    def salvage_op(self) -> None:
        """Called on a broken op, with the cursor after its name."""

    def _find(self, pattern: re.Pattern[str]) -> list[Span]:
        spans = (match.span(1) for match in pattern.finditer(self.parsed.template.text))
        return [Span(*span) for span in spans if span[0] >= 0 and span != self.parsed.symbol]

    def statement(self, bodies: tuple[int, ...]) -> None:
        """Raises at the first mistake."""
        parsed = self.parsed
        if self.token == RESOURCES:
            parsed.name, parsed.name_span = RESOURCES, self.here
            self.regions_from(bodies)
            if "#-}" not in self.texts:
                self.fail("expected '#-}' to end the file metadata")
            return
        if self.token == "^":
            self._label()
        elif self.token[:1] in ("#", "!") and self.peek() == "=":
            self._alias()
        else:
            self._op()
        if self.token:
            self.unexpected()
        regions = {region.start for region in parsed.regions}
        for body in bodies:
            if body not in regions:
                span = Span(body, body + 1)
                self.fail("expected attribute name", span, ": no region can stand here")
        self.finish_op()

    def unexpected(self) -> None:
        """Fails as LLVM does, which takes what is left over for the next op."""
        if is_word(self.token):
            self.fail(f"custom op '{self.token}' is unknown")
        self.fail("expected operation name in quotes", detail=f": unexpected '{self.token[:40]}'")

    def _label(self) -> None:
        parsed = self.parsed
        parsed.name = LABEL
        parsed.symbol = parsed.name_span = self.here
        self.take()
        if self.accept("("):
            for _ in self.until(")"):
                argument = self.typed_argument()
                argument.location = self.location()
        self.expect(":", " after block name")

    def _alias(self) -> None:
        parsed = self.parsed
        parsed.name = ALIAS
        parsed.symbol = parsed.name_span = self.here
        name = self.take()
        if "." in name:
            what = "attribute" if name[0] == "#" else "type"
            message = f"{what} names with a '.' are reserved for dialect-defined names"
            self.fail(message, parsed.name_span)
        self.take()
        if name[0] == "!" and not self.at_type:
            self.type()
        parsed.attributes["value"] = self.attribute()

    def _op(self) -> None:
        parsed = self.parsed
        if self.token.startswith("%"):
            self._results()
        parsed.name_span = self.here
        if is_string(self.token):
            parsed.name, parsed.generic = unquote(self.take()), True
            self._generic_op()
        else:
            parsed.name = self.full_name(self.word("expected operation name in quotes"))
            self.custom_op()
        parsed.location = self.location()
        self._type_results()

    def _results(self) -> None:
        for _ in self.commas():
            if self.token != "%":
                self.fail("expected valid ssa identifier")
            result = Definition(self.hole_at(self.index), self.here, 1, is_result=True)
            self.parsed.results.append(result)
            self.take()
            if self.accept(":"):
                if not (self.token.isdigit() and self.token.isascii()):
                    self.fail("expected integer number of results")
                if not self.token.strip("0"):
                    self.fail("expected named operation to have at least 1 result")
                result.count = int(self.take()[:20])
        if not self.accept("="):
            self.fail("expected '=' after SSA name", self.parsed.results[-1].span)

    def _type_results(self) -> None:
        results, types = self.parsed.results, self.parsed.result_types
        if types is None or not results:
            return
        bound = sum(result.count for result in results)
        span = Span(0, results[-1].span.end)
        if not types:
            self.fail("cannot name an operation with no results", span)
        if bound != len(types):
            message = f"operation defines {len(types)} results but was provided {bound} to bind"
            self.fail(message, span)
        first = 0
        for result in results:
            result.types = types[first : first + result.count]
            first += result.count

    def _generic_op(self) -> None:
        parsed = self.parsed
        self.expect("(", " to start operand list")
        uses = self.uses()
        self.expect(")", " to end operand list")
        if self.accept("["):
            for _ in self.until("]"):
                parsed.successors.append(self.here)
                if not self.accept("^"):
                    self.fail("expected block name")
        first = self.index
        if self.accept("<"):
            parsed.properties = self.attribute()
            parsed.attributes.update(parsed.properties.entries)
            self.expect(">", " to close properties")
            parsed.properties.key = self.since(first)
        if self.accept("("):
            for _ in self.commas():
                self.region()
            self.expect(")", " to end region list")
        self.own_dictionary()
        self.expect(":", " followed by operation type")
        first = self.index
        if self.token.startswith("!") and "." not in self.token:
            self.take()  # an alias of a function type
        else:
            parsed.signature = self.function_type()
            inputs, parsed.result_types = parsed.signature
            if len(inputs) != len(uses):
                plural = "" if len(uses) == 1 else "s"
                message = f"expected {len(uses)} operand type{plural} but had {len(inputs)}"
                self.fail(message, self.since(first))
            self.assign_types(uses, inputs, parsed.name_span)
        name = parsed.attributes.get("sym_name")
        if name and name.kind is Kind.STRING:
            parsed.symbol = name.span

    def regions_from(self, bodies: tuple[int, ...]) -> None:
        self.parsed.regions = [Span(body, body + 2) for body in bodies]

    def _lexical_problem(self) -> Problem | None:
        for index, token in enumerate(self.texts):
            if token[:1] != '"' and token[-1:] != "<" and " " <= token <= "~":
                continue
            span = self.span_at(index)
            if token.startswith('"') and not is_string(token):
                return Problem(span, "expected '\"' in string literal")
            if len(token) > 1 and token.endswith("<"):
                if self.parsed.template.text.count("<", span.start) > MAX_TYPE_NESTING:
                    limit = (
                        f"types nest more than {MAX_TYPE_NESTING} deep, which is acc-lsp's limit"
                    )
                    return Problem(span, limit, "limit")
                if token[0] in "!#":
                    return Problem(span, "unbalanced '<' character in pretty dialect name")
                return Problem(span, _unclosed_builtin(token[:-1].rstrip()))
            if len(token) == 1 and not (token.isascii() and token.isprintable()):
                return Problem(span, f"unexpected character U+{ord(token):04X}")
        return None

    def check_brackets(self) -> None:
        """All that can be asked of syntax that we do not know."""
        problem = self._lexical_problem()
        if problem:
            raise ReadError(problem)
        first = self.index
        while self.token:
            if self.token in CLOSER_OF:
                self.skip_group()
            elif self.token in ")]}":
                self.unexpected()
            else:
                self.take()
        self.seek(first)

    def _salvage(self, problem: Problem, bodies: tuple[int, ...]) -> None:
        parsed = self.parsed
        parsed.broken = True
        parsed.problems = [problem]
        parsed.rejections = {}
        parsed.argument_region = min(parsed.argument_region, max(len(bodies) - 1, 0))
        parsed.uses, parsed.successors = [], []
        parsed.result_types = parsed.signature = parsed.model = None
        self.regions_from(bodies)
        for result in parsed.results:
            result.types = ()
        # A mistake before a result's name joins its line to the op above.
        for swallowed in _SWALLOWED_RESULT.finditer(parsed.template.text):
            start, end = swallowed.span(1)
            if all(result.span.start != start for result in parsed.results):
                hole = parsed.template.holes_before(start)
                parsed.results.append(Definition(hole, Span(start, end), 1, is_result=True))
        defined = {value.span.start for value in parsed.results + parsed.arguments}
        after_name = 0
        for index, token in enumerate(self.texts):
            if self.starts[index] == parsed.name_span.start:
                after_name = index + 1
            if token.startswith("%") and self.starts[index] not in defined:
                if parsed.name == LABEL:
                    self.argument_at(index)
                else:
                    self.use_at(index).maybe_definition = True
            elif token == "^" and parsed.name != LABEL:
                parsed.successors.append(self.span_at(index))
        self.seek(min(after_name, len(self.texts) - 1))
        self.salvage_op()
