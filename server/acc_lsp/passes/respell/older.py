"""Finds syntax from before LLVM 22 in an acc op that cannot be read, and says how it is now."""

from collections.abc import Callable
from typing import Final, NamedTuple

from acc_lsp.dialect.constraints import POINTER
from acc_lsp.dialect.schema import GANG_WORDS, Form
from acc_lsp.dialect.tables.acc.ops import ACC_OPS
from acc_lsp.syntax.attributes import AttributeCursor
from acc_lsp.syntax.cursor import ReadError
from acc_lsp.syntax.parsed import ParsedOp, Span
from acc_lsp.syntax.tokens import CLOSER_OF

Pieces = list[str | Span]
"""Text to write, in which a span stands for that part of the op."""


class Recipe(NamedTuple):
    """One `@symbol -> %value : type` of a private, firstprivate or reduction clause."""

    symbol: Span
    value: Span
    type: Span


class OlderSyntax(NamedTuple):
    keyword: str
    span: Span
    cause: str
    replacement: Pieces
    recipes: tuple[Recipe, ...] = ()
    llvm_text: str = ""
    """LLVM's error, if it stops before our reader does."""


def older_syntax(parsed: ParsedOp) -> list[OlderSyntax]:
    """Empty unless it is the first mistake in the op, which is then the first in the list."""
    if parsed.generic or not parsed.broken or parsed.name not in ACC_OPS:
        return []
    scanner = _Scanner(ParsedOp(parsed.template), parsed.name)
    found = scanner.scan()
    if not found:
        return []
    following = next(start for start in scanner.starts if start >= found[0].span.end)
    return found if found[0].span.start <= parsed.problems[0].span.start <= following else []


def _listed(items: list[Pieces]) -> Pieces:
    return [piece for item in items for piece in (", ", *item)][1:]


class _Scanner(AttributeCursor):
    def __init__(self, scratch: ParsedOp, name: str) -> None:
        super().__init__(scratch)
        self._name = name

    def scan(self) -> list[OlderSyntax]:
        found: list[OlderSyntax] = []
        depth = 0
        while token := self.token:
            first = self.index
            older = self._attempt() if depth == 0 else None
            if older:
                found.append(older)
            else:
                depth += (token in CLOSER_OF) - (token in CLOSER_OF.values())
                self.seek(first + 1)
        return found

    def _attempt(self) -> OlderSyntax | None:
        try:
            read = self._reader()
            return read(self) if read else None
        except ReadError:
            return None

    def _reader(self) -> "Callable[[_Scanner], OlderSyntax | None] | None":
        if self._name == "acc.atomic.read":
            return _Scanner._atomic_types if self.token == ":" else None
        if self._name == "acc.loop" and self.token == "(":
            return _Scanner._control if self.texts[self.index - 1] != "control" else None
        clauses = [spec.clause(self.token) for spec in ACC_OPS[self._name]]
        forms = {clause.form if clause else None for clause in clauses}
        form = forms.pop()
        return _BY_FORM.get(form) if form and not forms and self.peek() == "(" else None

    def _open(self) -> tuple[int, str]:
        first, keyword = self.index, self.take()
        self.take()
        return first, keyword

    def _type(self) -> Span:
        first = self.index
        self.type()
        return self.since(first)

    def _typed_value(self) -> tuple[Span, Span]:
        value = self.use().span
        self.expect(":")
        return value, self._type()

    def _recipes(self) -> OlderSyntax | None:
        first, keyword = self._open()
        if f"acc.{keyword}.recipe" not in ACC_OPS:
            return None
        recipes = []
        for _ in self.commas():
            symbol = self.symbol().span
            self.expect("->")
            recipes.append(Recipe(symbol, *self._typed_value()))
        self.expect(")")
        cause = (
            f"`{keyword}(@recipe -> %x : T)` is from before LLVM 22, "
            f"which names the recipe on the `acc.{keyword}` op"
        )
        return OlderSyntax(keyword, self.since(first), cause, [], tuple(recipes))

    def _gang(self) -> OlderSyntax:
        first, keyword = self._open()
        if self.accept(")"):
            cause = "`gang()` is from before LLVM 19, which writes `gang`"
            return OlderSyntax(keyword, self.since(first), cause, ["gang"])
        inside = self.index
        for _ in self.commas():
            if self.word() not in GANG_WORDS:
                self.fail("expected num, dim or static")
            self.expect("=")
            self._typed_value()
        values = self.since(inside)
        self.expect(")")
        cause = "`gang(num=...)` is from before LLVM 18, which puts the values in braces"
        return OlderSyntax(keyword, self.since(first), cause, ["gang({", values, "})"])

    def _group(self) -> OlderSyntax | None:
        """`(%a, %b : T, U)` or `(%a : T, %b : U)`."""
        first, keyword = self._open()
        values: list[Span] = []
        types: list[Span] = []
        for _ in self.commas():
            if self.token.startswith("%"):
                values.append(self.use().span)
                if not self.accept(":"):
                    continue
            types.append(self._type())
        self.expect(")")
        if len(values) != len(types):
            return None
        pairs = _listed([[value, " : ", type_] for value, type_ in zip(values, types, strict=True)])
        cause = (
            f"`{keyword}` without braces is from before LLVM 18, "
            f"which writes `{keyword}({{%a : T, %b : T}})`"
        )
        return OlderSyntax(keyword, self.since(first), cause, [f"{keyword}({{", *pairs, "})"])

    def _variable(self) -> OlderSyntax:
        first, keyword = self._open()
        self._typed_value()
        pointer = self.since(first)
        self.expect(",")
        element = self._type()
        self.expect(")")
        cause = (
            f"`{keyword}(%a : T, U)` is from before LLVM 20, "
            f"which writes `{keyword}(%a : T) varType(U)`"
        )
        return OlderSyntax(keyword, self.since(first), cause, [pointer, ") varType(", element, ")"])

    def _control(self) -> OlderSyntax:
        first = self.index
        self.take()
        for _ in self.commas():
            self._typed_value()
        self.expect(")")
        variables = self.since(first)
        self.expect("=")
        cause = "loop variables without `control` are from before LLVM 19"
        return OlderSyntax("control", variables, cause, ["control", variables])

    def _atomic_types(self) -> OlderSyntax | None:
        self.take()
        first, pointer = self.index, self._type()
        self.expect(",")
        element = self._type()
        if self.token == ",":
            return None
        cause = "one type for both pointers is from before LLVM 20, which writes `: T, T, E`"
        pieces = _listed([[pointer], [pointer], [element]])
        older = OlderSyntax("", self.since(first), cause, pieces)
        if POINTER.accepts(self.parsed.template.text[element.start : element.end]):
            return older
        return older._replace(llvm_text=f"custom op '{self._name}' invalid kind of type specified")


_BY_FORM: Final[dict[Form, Callable[[_Scanner], OlderSyntax | None]]] = {
    Form.VALUES: _Scanner._recipes,
    Form.GANG: _Scanner._gang,
    Form.DEVICE_GROUPS: _Scanner._group,
    Form.WAIT: _Scanner._group,
    Form.VARIABLE: _Scanner._variable,
}
