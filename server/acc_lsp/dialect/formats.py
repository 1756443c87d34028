"""Compiles a format into the clauses that the reader and the printer follow.

The notation is that of MLIR's `assemblyFormat`, without `custom` and `ref`:

    $lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)
"""

import re
from typing import Final

from acc_lsp.dialect.schema import Clause, Form, OpSpec, Step
from acc_lsp.syntax.parsed import Kind

_TOKEN: Final = re.compile(r"`[^`]*`|\$?[\w-]+|\S")
_FIXED: Final = {
    "attr-dict": Clause("", Form.DICTIONARY),
    "attr-dict-with-keyword": Clause("", Form.KEYWORD_DICTIONARY),
    "prop-dict": Clause("", Form.PROPERTIES),
    "operands": Clause("", Form.OPERAND, required=True),
    "``": Clause("", Form.NO_SPACE, required=True),
    "` `": Clause("", Form.SPACE, required=True),
    "`\n`": Clause("", Form.SPACE, required=True),
    "`\\n`": Clause("", Form.SPACE, required=True),
}
_ENDS: Final = ("", ")", "|")


class _Compiler:
    def __init__(self, spec: OpSpec, format_: str) -> None:
        self._spec = spec
        self._tokens = ["", *reversed(_TOKEN.findall(format_))]
        self._anchors: list[Clause] = []

    def _accept(self, token: str) -> bool:
        found = self._tokens[-1] == token
        if found:
            self._tokens.pop()
        return found

    def expect(self, token: str) -> None:
        if not self._accept(token):
            raise ValueError(f"{self._spec.name}: expected {token!r}, not {self._tokens[-1]!r}")

    def steps(self) -> list[Step]:
        steps: list[Step] = []
        while self._tokens[-1] not in _ENDS:
            steps.append(self._any_order() if self._accept("oilist") else self._element())
        return steps

    def _element(self) -> Clause:
        clause = self._unmarked(self._tokens.pop())
        if self._accept("^"):
            self._anchors.append(clause)
        return clause

    def _unmarked(self, token: str) -> Clause:
        if token in _FIXED:
            return _FIXED[token]
        if token[0] == "`":
            return Clause(token[1:-1], Form.KEYWORD, required=True)
        if token[0] == "$":
            return self._variable(token[1:])
        if token == "(":
            return self._optional()
        self.expect("(")
        if token == "qualified":
            clause = self._unmarked(self._tokens.pop())._replace(is_qualified=True)
        elif token == "type":
            name = self._tokens.pop()
            is_operand = name == "operands" or name[1:] in self._spec.operands
            form = Form.OPERAND_TYPE if is_operand else Form.RESULT_TYPE
            clause = Clause("", form, self._typed(name), required=True)
        elif token == "functional-type":
            inputs = self._typed(self._tokens.pop())
            self.expect(",")
            results = self._typed(self._tokens.pop())
            clause = Clause("", Form.FUNCTION_TYPE, inputs, required=True, results=results)
        else:
            raise ValueError(f"{self._spec.name}: unknown directive {token!r}")
        self.expect(")")
        return clause

    def _typed(self, token: str) -> str:
        if token in ("operands", "results"):
            return ""
        if token[1:] not in self._spec.operands | self._spec.results:
            raise ValueError(f"{self._spec.name}: {token} has no type")
        return token[1:]

    def _variable(self, name: str) -> Clause:
        spec = self._spec
        for groups, form in (
            (spec.operands, Form.OPERAND),
            (spec.region_groups, Form.REGION),
            (spec.successors, Form.SUCCESSOR),
        ):
            if name in groups:
                return Clause("", form, name, required=True)
        if name not in spec.attributes:
            raise ValueError(f"{spec.name}: nothing is named ${name}")
        rule = spec.attributes[name]
        form = Form.NAME if rule.is_name else Form.BARE_ATTRIBUTE
        form = Form.FLAG if rule.kind is Kind.UNIT else form
        return Clause("", form, attribute=name, rule=rule, required=True)

    def _optional(self) -> Clause:
        outer, self._anchors = self._anchors, []
        body = self.steps()
        self.expect(")")
        anchors, otherwise = self._anchors, []
        if self._accept(":"):
            self.expect("(")
            self._anchors = []
            otherwise = self.steps()
            self.expect(")")
        self.expect("?")
        self._anchors = outer
        return _group(body, anchors)._replace(otherwise=otherwise)

    def _any_order(self) -> list[Clause]:
        self.expect("(")
        groups: list[Clause] = []
        while not groups or self._accept("|"):
            body = self.steps()
            groups.append(_group(body, [one for one in body if isinstance(one, Clause)]))
        self.expect(")")
        return groups


def _group(body: list[Step], anchors: list[Clause]) -> Clause:
    first = body[0]
    keyword = first.keyword if isinstance(first, Clause) and first.form is Form.KEYWORD else ""
    anchors = [one for one in anchors if one.form not in (Form.KEYWORD, Form.SPACE, Form.NO_SPACE)]
    return Clause(keyword, Form.GROUP, body=body[bool(keyword) :], anchors=anchors)


def compile_format(spec: OpSpec, format_: str) -> list[Step]:
    compiler = _Compiler(spec, format_)
    steps = compiler.steps()
    compiler.expect("")
    return steps
