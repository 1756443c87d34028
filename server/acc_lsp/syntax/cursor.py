"""Reads the parts that all ops share from one op's tokens: values, types and regions."""

import sys
from bisect import bisect_left
from collections.abc import Iterator
from typing import Final, NoReturn

from acc_lsp.syntax.limits import MAX_NESTING
from acc_lsp.syntax.parsed import Definition, ParsedOp, Problem, Signature, Span, Use
from acc_lsp.syntax.tokens import BRACKETED_TYPES, CLOSER_OF, is_type, is_word, tokenize
from acc_lsp.text.records import record

_UNENDED: Final = {")": "expected ')'", "]": "expected ',' or ']'", ">": "expected ',' or '>'"}


class ReadError(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.message)
        self.problem = problem


def function_type_text(signature: Signature) -> str:
    results = ", ".join(signature.results)
    if len(signature.results) != 1 or results.startswith("("):
        results = f"({results})"
    return f"({', '.join(signature.inputs)}) -> {results}"


class Cursor:
    def __init__(self, parsed: ParsedOp) -> None:
        self.parsed = parsed
        self.texts, self.starts = tokenize(parsed.template.text)
        self.index = 0
        self.token = self.texts[0]
        self.depth = 0

    def seek(self, index: int) -> None:
        self.index = index
        self.token = self.texts[index]

    def peek(self, ahead: int = 1) -> str:
        return self.texts[min(self.index + ahead, len(self.texts) - 1)]

    def take(self) -> str:
        token = self.token
        if token:
            self.index += 1
            self.token = self.texts[self.index]
        return token

    def accept(self, token: str) -> bool:
        if self.token != token:
            return False
        self.take()
        return True

    def expect(self, token: str, context: str = "") -> None:
        if not self.accept(token):
            self.fail(f"expected '{token}'{context}")

    def span_at(self, index: int) -> Span:
        start = self.starts[index]
        return record(Span, (start, start + len(self.texts[index])))

    @property
    def here(self) -> Span:
        """The current token or, past the end, the last one."""
        return self.span_at(self.index if self.token or not self.index else self.index - 1)

    def since(self, index: int) -> Span:
        """From the token at `index` to the last one taken."""
        last = self.index - 1 if self.index > index else index
        return record(Span, (self.starts[index], self.starts[last] + len(self.texts[last])))

    def fail(self, message: str, span: Span | None = None, detail: str = "") -> NoReturn:
        raise ReadError(Problem(span or self.here, message, detail=detail))

    def commas(self) -> Iterator[None]:
        """Runs a loop's body once, and again after each comma."""
        yield
        while self.accept(","):
            yield

    def until(self, closer: str, context: str = "") -> Iterator[None]:
        """Like `commas`, for a list that may be empty and ends with `closer`."""
        self.depth += 1
        if self.depth > MAX_NESTING:
            message = f"brackets nest more than {MAX_NESTING} deep, which is acc-lsp's limit"
            raise ReadError(Problem(self.here, message, "limit"))
        if self.token != closer:
            yield from self.commas()
        if not self.accept(closer):
            self.fail(f"expected '{closer}'{context}" if context else _UNENDED[closer])
        self.depth -= 1

    def word(self, message: str = "expected valid keyword") -> str:
        if not is_word(self.token):
            self.fail(message)
        return self.take()

    def hole_at(self, index: int) -> int:
        return bisect_left(self.parsed.template.holes, self.starts[index] + 1)

    def use_at(self, index: int) -> Use:
        number = self.texts[index].partition("#")[2][:18]
        use = Use(self.hole_at(index), int(number) if number else 0, self.span_at(index))
        self.parsed.uses.append(use)
        return use

    def use(self) -> Use:
        if not self.token.startswith("%"):
            self.fail("expected SSA operand")
        self.take()
        return self.use_at(self.index - 1)

    def uses(self) -> list[Use]:
        """A list that may be empty."""
        return [self.use() for _ in self.commas()] if self.token.startswith("%") else []

    def typed_use(self) -> Use:
        use = self.use()
        self.expect(":")
        use.type = self.type()
        return use

    def assign_types(self, uses: list[Use], types: tuple[str, ...], span: Span) -> None:
        if len(uses) != len(types):
            self.fail(
                f"custom op '{self.parsed.name}' number of operands and types do not match: "
                f"got {len(uses)} operands and {len(types)} types",
                span,
            )
        for use, type_ in zip(uses, types, strict=True):
            use.type = type_

    def typed_uses(self) -> list[Use]:
        """`%a, %b : A, B`."""
        first = self.index
        uses = self.uses()
        self.expect(":")
        types = self.types()
        if self.at_type:
            self.fail("expected ')'", detail=", or a comma before this type")
        self.assign_types(uses, types, self.since(first))
        return uses

    def argument_at(self, index: int) -> Definition:
        argument = Definition(self.hole_at(index), self.span_at(index), 1, is_result=False)
        self.parsed.arguments.append(argument)
        return argument

    def argument(self) -> Definition:
        if self.token != "%":
            self.fail("expected SSA operand", detail=": an argument's name, with no result number")
        self.take()
        self.parsed.argument_region = len(self.parsed.regions)
        return self.argument_at(self.index - 1)

    def typed_argument(self) -> Definition:
        argument = self.argument()
        self.expect(":", " and type for SSA operand")
        argument.types = (self.type(),)
        return argument

    @property
    def at_type(self) -> bool:
        return self.token == "(" or is_type(self.token)

    def type(self) -> str:
        if self.token == "(":
            return sys.intern(function_type_text(self.function_type()))
        if self.token in BRACKETED_TYPES:
            self.fail(f"expected '<' in {self.token} type")
        if not is_type(self.token):
            self.fail("expected non-function type")
        self.check_type()
        return sys.intern(self.take())

    def check_type(self) -> None:
        """A dialect's chance to reject the type at the cursor."""

    def types(self) -> tuple[str, ...]:
        return tuple([self.type() for _ in self.commas()])

    def result_types(self) -> tuple[str, ...]:
        """What follows an arrow: one type, or a list in parentheses."""
        if self.accept("("):
            return tuple([self.type() for _ in self.until(")")])
        return (self.type(),)

    def function_type(self) -> Signature:
        if self.token != "(":
            self.fail("expected function type")
        inputs = self.result_types()
        self.expect("->", " in function type")
        return Signature(inputs, self.result_types())

    def region(self) -> None:
        first = self.index
        self.expect("{", " to begin a region")
        if not self.accept("}"):
            self.fail("expected operation name in quotes")
        self.parsed.regions.append(self.since(first))

    def skip_group(self) -> None:
        """Moves past a bracket and all up to its partner."""
        opened: list[int] = []
        while True:
            token = self.token
            if token in CLOSER_OF:
                opened.append(self.index)
            elif not token or token in ")]}":
                innermost = opened.pop()
                closer = CLOSER_OF[self.texts[innermost]]
                if token != closer:
                    self.fail(f"expected '{closer}'", self.span_at(innermost))
            self.take()
            if not opened:
                return

    def location(self) -> Span | None:
        if self.token != "loc":
            return None
        first = self.index
        self.take()
        if self.token != "(":
            self.fail("expected '(' in location")
        self.skip_group()
        return self.since(first)
