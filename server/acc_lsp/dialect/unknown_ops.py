"""Gets values, symbols, regions and attributes from an op whose syntax no row gives."""

from typing import Final

from acc_lsp.dialect import registry, xdsl_bridge
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.attribute_reader import AttributeReader
from acc_lsp.dialect.typos import is_only_match
from acc_lsp.syntax.cursor import ReadError
from acc_lsp.syntax.tokens import is_type, is_word

_SYMBOL_ENDINGS: Final = frozenset({"func", "global", "module", "type_info"})
_TYPED_BY_XDSL: Final = ("vector.", "tensor.")
# In these, and in the dialects that have a table, a terminator shows by its name.
_UPSTREAM: Final = frozenset(
    {"affine", "amdgpu", "bufferization", "linalg", "nvgpu", "nvvm", "rocdl", "tensor", "vector"}
)
_TERMINATOR_ENDINGS: Final = (
    *("yield", "return", "terminator", "br", "switch"),
    *("unreachable", "resume", "invoke", "end", "result"),
)


def defines_symbol(name: str) -> bool:
    spec = registry.op_spec(name)
    if spec and spec.is_described:
        return "sym_name" in spec.attributes
    return name.rpartition(".")[2] in _SYMBOL_ENDINGS


def traits_of(name: str) -> int:
    if spec := registry.op_spec(name):
        return spec.traits
    if name.startswith("acc."):
        return t.ACC
    return t.FUNCTION if name.endswith(".func") else t.CALL if name == "cir.call" else 0


def may_end_block(name: str, traits: int) -> bool:
    if traits & t.KNOWN:
        return bool(traits & t.TERMINATOR)
    dialect = registry.dialect_of(name)
    is_listed = name in dialect.op_names if dialect else name.partition(".")[0] in _UPSTREAM
    return not is_listed or name.endswith(_TERMINATOR_ENDINGS)


def scan_op(cursor: AttributeReader) -> None:
    _Scanner(cursor).read()


class _Scanner:
    def __init__(self, cursor: AttributeReader) -> None:
        self._cursor = cursor
        self._parsed = cursor.parsed

    def read(self) -> None:
        cursor, parsed = self._cursor, self._parsed
        cursor.check_brackets()
        first = cursor.index
        self._scan()
        end = cursor.index
        self._name_symbol(first, end)
        self._sort_values(end)
        if parsed.traits & t.CALL and cursor.texts[first].startswith("@"):
            cursor.seek(first)
            parsed.attributes["callee"] = cursor.symbol()
        if parsed.results and parsed.name.startswith(_TYPED_BY_XDSL):
            self._ask_xdsl(cursor.starts[end])
        cursor.seek(end)

    def _scan(self) -> None:
        cursor, parsed = self._cursor, self._parsed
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
            elif depth == 0 and texts[index - 2] == ":" and is_word(token):
                self._refuse_next_op(index)
            if depth == 0 and token == "loc" and self._is_last_group(index + 1):
                break
            index += 1
        cursor.seek(index)

    def _refuse_next_op(self, index: int) -> None:
        """A mistyped `return` is not seen to begin an op, and so joins the line above."""
        cursor = self._cursor
        word = cursor.texts[index]
        gap = self._parsed.template.text[cursor.starts[index - 1] : cursor.starts[index]]
        if (
            "\n" in gap
            and is_type(cursor.texts[index - 1])
            and is_only_match(word, "return", ["return"])
        ):
            cursor.misspelt(f"custom op '{word}' is unknown", cursor.span_at(index), ["return"])

    def _is_last_group(self, index: int) -> bool:
        cursor = self._cursor
        cursor.seek(index)
        if cursor.token != "(":
            return False
        cursor.skip_group()
        return not cursor.token

    def _braces(self, index: int, depth: int) -> int:
        """Reads a region or the op's dictionary, and returns the index past it; or 0."""
        cursor, parsed = self._cursor, self._parsed
        cursor.seek(index)
        before = cursor.texts[index - 1]
        if cursor.peek() == "}" and before != "attributes":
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
        cursor, parsed = self._cursor, self._parsed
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
        cursor, parsed = self._cursor, self._parsed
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
                use.maybe_definition = not parsed.name.endswith(".if")
                parsed.uses.append(use)

    def _ask_xdsl(self, end: int) -> None:
        parsed = self._parsed
        template = parsed.template
        text = template.text[:end]
        if parsed.regions or parsed.symbol or "#" in text or "!" in text or '"' in text:
            return
        names = [f"v{hole}x" for hole in range(len(template.holes))]
        found = xdsl_bridge.result_types(template.fill(names, parsed.name_span.start, end))
        if found and sum(result.count for result in parsed.results) == len(found):
            parsed.result_types = found
