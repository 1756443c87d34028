"""Reads an op of any dialect but acc in custom form, as far as its syntax is known."""

from typing import Final

from acc_lsp.dialect import traits as t
from acc_lsp.dialect import xdsl_bridge
from acc_lsp.dialect.attribute_reader import VISIBILITIES, AttributeReader
from acc_lsp.dialect.other_ops import (
    TYPINGS,
    XDSL_TYPED,
    Typing,
    Written,
    defines_symbol,
)
from acc_lsp.syntax.cursor import ReadError
from acc_lsp.syntax.parsed import Attribute, Kind, Signature
from acc_lsp.syntax.tokens import is_string, is_type

_TYPE_SEPARATORS: Final = (",", "to", "->")
_COUNTED_LOOPS: Final = ("scf.for", "fir.do_loop")


def read_other_op(cursor: AttributeReader, bodies: tuple[int, ...]) -> None:
    name = cursor.parsed.name
    if name == "func.func":
        _function(cursor)
    elif name == "builtin.module":
        _module(cursor)
    elif name == "arith.constant" and cursor.token != "{":
        _constant(cursor)
    else:
        _Scanner(cursor, bodies).read()


def _module(cursor: AttributeReader) -> None:
    if cursor.token.startswith("@"):
        cursor.parsed.symbol = cursor.here
        cursor.take()
    cursor.keyword_dictionary()
    cursor.region()


def _function(cursor: AttributeReader) -> None:
    parsed = cursor.parsed
    if cursor.token in VISIBILITIES:
        parsed.attributes["sym_visibility"] = Attribute(Kind.STRING, cursor.here)
        cursor.take()
    if not cursor.token.startswith("@"):
        cursor.fail("expected valid '@'-identifier for symbol name")
    parsed.symbol = cursor.here
    cursor.take()
    cursor.expect("(")
    named = cursor.token.startswith("%")
    inputs = tuple([_parameter(cursor, named=named) for _ in cursor.until(")")])
    results: tuple[str, ...] = ()
    if cursor.accept("->"):
        if cursor.accept("("):
            results = tuple([_parameter(cursor, named=False) for _ in cursor.until(")")])
        else:
            results = (cursor.type(),)
    parsed.signature, parsed.result_types = Signature(inputs, results), ()
    cursor.keyword_dictionary()
    if cursor.token == "{":
        cursor.region()


def _parameter(cursor: AttributeReader, *, named: bool) -> str:
    type_ = cursor.typed_argument().types[0] if named else cursor.type()
    if cursor.token == "{":
        cursor.dictionary()
    cursor.location()
    return type_


def _constant(cursor: AttributeReader) -> None:
    value = cursor.parsed.attributes["value"] = cursor.attribute()
    if value.kind is Kind.BOOL:
        cursor.parsed.result_types = ("i1",)
    elif value.kind in (Kind.INTEGER, Kind.FLOAT, Kind.OTHER) and value.type:
        cursor.parsed.result_types = (value.type,)


class _Scanner:
    """Collects values, successors, regions and attributes from syntax that it does not know."""

    def __init__(self, cursor: AttributeReader, bodies: tuple[int, ...]) -> None:
        self._cursor = cursor
        self._shape = cursor.parsed
        self._bodies = set(bodies)
        self._typing = TYPINGS.get(cursor.parsed.name)
        self._colon = 0

    def read(self) -> None:
        cursor, parsed = self._cursor, self._shape
        cursor.check_brackets()
        first = cursor.index
        self._scan()
        end = cursor.index
        self._name_symbol(first, end)
        self._sort_values(end)
        if parsed.name == "func.call" and cursor.texts[first][:1] in ("@", "#"):
            self._direct_call(first)
        elif parsed.traits & t.CALL and cursor.texts[first].startswith("@"):
            cursor.seek(first)
            parsed.attributes["callee"] = cursor.symbol()
        if self._typing:
            self._apply(self._typing, first, end)
        elif parsed.name.startswith("cf."):
            self._type_branch_operands(first, end)
        elif parsed.name.startswith(XDSL_TYPED):
            self._ask_xdsl(cursor.starts[end])
        cursor.seek(end)

    def _direct_call(self, first: int) -> None:
        """`@f(%a, %b)`, whose values have been collected already."""
        cursor = self._cursor
        cursor.seek(first)
        self._shape.attributes["callee"] = cursor.attribute()
        cursor.expect("(")
        self._skip_operands()
        cursor.expect(")")
        if cursor.token not in ("{", "<"):
            cursor.expect(":")

    def _skip_operands(self) -> None:
        cursor = self._cursor
        for _ in cursor.commas() if cursor.token.startswith("%") else ():
            if not cursor.token.startswith("%"):
                cursor.fail("expected SSA operand")
            cursor.take()

    def _arithmetic_operands(self, typing: Typing, first: int) -> None:
        """`slt, %a, %b`."""
        cursor, words = self._cursor, typing.predicates
        cursor.seek(first)
        if words:
            if cursor.token not in words and not is_string(cursor.token):
                wanted = "string or keyword containing one of the following enum values"
                message = f"expected {wanted} for attribute 'predicate' [{', '.join(words)}]"
                cursor.misspelt(message, cursor.here, words)
            cursor.take()
            cursor.expect(",")
        self._skip_operands()
        if cursor.token.startswith("%"):
            cursor.fail("expected ','")

    def _scan(self) -> None:
        cursor, parsed = self._cursor, self._shape
        texts = cursor.texts
        index, depth = cursor.index, 0
        while token := texts[index]:
            if token[0] == "%":
                cursor.use_at(index)
            elif token == "^":
                parsed.successors.append(cursor.span_at(index))
            elif token == "{":
                after = self._braces(index, depth)
                if after:
                    index = after
                    continue
                depth += 1
            elif token in "([":
                depth += 1
            elif token in ")]}":
                depth -= 1
            elif depth == 0 and token == ":" and texts[index + 1] != ":" != texts[index - 1]:
                self._colon = index
            elif depth == 0 and token == "loc" and self._is_last_group(index + 1):
                break
            index += 1
        cursor.seek(index)

    def _is_last_group(self, index: int) -> bool:
        cursor = self._cursor
        cursor.seek(index)
        if cursor.token != "(":
            return False
        cursor.skip_group()
        return not cursor.token

    def _braces(self, index: int, depth: int) -> int:
        """Reads a region or the op's dictionary, and returns the index past it; or 0."""
        cursor, parsed = self._cursor, self._shape
        cursor.seek(index)
        before = cursor.texts[index - 1]
        has_no_regions = self._typing and not parsed.traits & t.ORDERED
        if cursor.peek() == "}" and before != "attributes" and not has_no_regions:
            cursor.region()
            return cursor.index
        if depth:
            return 0
        earlier = parsed.dictionary
        try:
            cursor.own_dictionary()
        except ReadError as error:
            # Braces may hold anything here, but an acc attribute is ours to judge.
            text = parsed.template.text
            start = text.rfind("#acc", 0, error.problem.span.start + 4)
            is_ours = start >= cursor.starts[index]
            if is_ours and (
                parsed.traits & t.KNOWN or ">" not in text[start : error.problem.span.start]
            ):
                raise
            cursor.depth, parsed.dictionary = 0, earlier
            return 0
        if before == "attributes" and parsed.dictionary:
            parsed.dictionary.key = cursor.span_at(index - 1)
        return cursor.index

    def _name_symbol(self, index: int, end: int) -> None:
        cursor, parsed = self._cursor, self._shape
        is_definition = defines_symbol(parsed.name) or (parsed.regions and not parsed.uses)
        if parsed.results or not is_definition:
            return
        while index < end and not cursor.texts[index].startswith("@"):
            index += 1
        if index < end and not (parsed.dictionary and cursor.texts[index - 1] in ("=", ",")):
            is_operand = cursor.texts[index - 1] in ("(", "[", "=", ",")
            parsed.symbol = None if is_operand else cursor.span_at(index)

    def _sort_values(self, end: int) -> None:
        """Tells the values that an op defines for its regions from those that it uses."""
        cursor, parsed = self._cursor, self._shape
        is_function = parsed.traits & t.FUNCTION
        if not is_function and not (parsed.regions or parsed.symbol):
            return
        uses = {use.span.start: use for use in parsed.uses}
        parsed.uses = []
        for index in range(end):
            use = uses.get(cursor.starts[index])
            if use is None:
                continue
            follower = cursor.texts[index + 1]
            if is_function and follower == ":":
                type_ = cursor.texts[index + 2]
                cursor.argument_at(index).types = (type_,) if is_type(type_) else ()
            elif parsed.traits & t.LOOP and follower == "=":
                cursor.argument_at(index)
            else:
                use.maybe_definition = (
                    parsed.name not in _COUNTED_LOOPS and parsed.name[-3:] != ".if"
                )
                parsed.uses.append(use)
        self._type_structured_op(end)

    def _type_structured_op(self, end: int) -> None:
        cursor, parsed = self._cursor, self._shape
        if parsed.name in ("scf.if", "fir.if") and len(parsed.uses) == 1:
            parsed.uses[0].type = "i1"
        elif parsed.name in _COUNTED_LOOPS and parsed.arguments:
            if not self._colon:
                parsed.arguments[0].types = ("index",)
        else:
            return
        if "->" in cursor.texts[:end]:
            cursor.seek(cursor.texts.index("->") + 1)
            parsed.result_types = cursor.result_types()

    def _type_branch_operands(self, index: int, end: int) -> None:
        """`^bb1(%a, %b : T, U)`."""
        cursor, parsed = self._cursor, self._shape
        by_start = {use.span.start: use for use in parsed.uses}
        if parsed.name == "cf.cond_br" and parsed.uses:
            parsed.uses[0].type = "i1"
        for label in range(index, end):
            if cursor.texts[label] == "^" and cursor.texts[label + 1] == "(":
                cursor.seek(label + 2)
                for typed in cursor.typed_uses() if cursor.token != ")" else ():
                    by_start[typed.span.start].type = typed.type
        parsed.uses = list(by_start.values())

    def _apply(self, typing: Typing, first: int, end: int) -> None:
        cursor, parsed = self._cursor, self._shape
        uses = parsed.uses
        if typing.arity is not None and len(uses) != typing.arity:
            message = f"'{parsed.name}' op expected {typing.arity} operands, but found {len(uses)}"
            cursor.fail(
                message, uses[typing.arity].span if len(uses) > typing.arity else parsed.name_span
            )
        if typing.rule:
            self._arithmetic_operands(typing, first)
        if typing.written is Written.AFTER_NAME:
            cursor.seek(first)
            written: tuple[str, ...] = (cursor.type(),)
        elif typing.written is Written.NONE or (typing.written is Written.PER_OPERAND and not uses):
            written = ()
            if typing.written is Written.PER_OPERAND:
                cursor.seek(first)
                self._expect_end(end)
        elif not self._colon:
            cursor.seek(end)
            cursor.fail("expected ':' and the op's type")
        else:
            cursor.seek(self._colon + 1)
            if typing.written in (Written.FUNCTION, Written.FUNCTION_UNORDERED):
                self._apply_function_type(typing, end)
                return
            written = self._written_types(typing.written)
            self._expect_end(end)
        operands = typing.operands(written)
        for position, use in enumerate(uses):
            use.type = operands[position] if position < len(operands) else typing.rest
        results = typing.results(written)
        known = tuple(filter(None, results))
        parsed.result_types = known if len(known) == len(results) else None

    def _apply_function_type(self, typing: Typing, end: int) -> None:
        cursor, parsed = self._cursor, self._shape
        if cursor.token.startswith("!"):
            return  # an alias
        first = cursor.index
        parsed.signature = cursor.function_type()
        inputs, parsed.result_types = parsed.signature
        is_direct_call = "callee" in parsed.attributes
        if typing.written is Written.FUNCTION and parsed.name == "func.call":
            cursor.assign_types(parsed.uses, inputs, cursor.since(first))
        elif len(inputs) == len(parsed.uses) and (
            is_direct_call or typing.written is Written.FUNCTION
        ):
            cursor.assign_types(parsed.uses, inputs, parsed.name_span)
        elif inputs and parsed.uses and parsed.name.endswith((".declare", ".embox", ".designate")):
            parsed.uses[0].type = inputs[0]
        self._expect_end(end)

    def _written_types(self, written: Written) -> tuple[str, ...]:
        cursor = self._cursor
        first = cursor.index
        if written is Written.PER_OPERAND:
            types = cursor.types()
            cursor.assign_types(self._shape.uses, types, cursor.since(first))
            return types
        found = [cursor.type()]
        if written is Written.TWO and cursor.token not in _TYPE_SEPARATORS:
            cursor.fail("expected 'to', ',' or '->', and a second type")
        if written is not Written.ONE and cursor.token in _TYPE_SEPARATORS:
            cursor.take()
            found.append(cursor.type())
        return tuple(found)

    def _expect_end(self, end: int) -> None:
        cursor = self._cursor
        if cursor.token == "{":
            cursor.skip_group()
        if cursor.index < end and not self._shape.regions and cursor.token != "<":
            cursor.unexpected()

    def _ask_xdsl(self, end: int) -> None:
        parsed = self._shape
        template = parsed.template
        text = template.text[:end]
        if parsed.regions or parsed.symbol or "#" in text or "!" in text or '"' in text:
            return
        names = [f"v{hole}x" for hole in range(len(template.holes))]
        facts = xdsl_bridge.read_op(template.fill(names, parsed.name_span.start, end))
        if facts and sum(result.count for result in parsed.results) == len(facts.results):
            parsed.result_types = facts.results
