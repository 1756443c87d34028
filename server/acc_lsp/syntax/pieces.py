"""Finds where ops begin and where regions open and close, with no grammar for any op.

The text is cut into pieces: an op up to its first region, a block label, or a `}` with the rest
of the op that it belongs to. Layout decides nothing in valid text. It only breaks ties in text
that is being typed.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Final

from acc_lsp.syntax.template import Template
from acc_lsp.syntax.tokens import CLOSER_OF, is_type, is_word, tokenize

# Ops that MLIR prints without their dialect.
_BARE_OPS: Final = frozenset({"return", "module", "call", "call_indirect"})
# A word alone on a line may be an op or a unit attribute. These are taken for ops.
_LONE_ENDINGS: Final = frozenset({"yield", "return", "terminator", "unreachable"})
_LONE_OPS: Final = frozenset(
    {"fir.result", "fir.end", "scf.reduce", "gpu.barrier", "omp.barrier"}
    | {"acc.init", "acc.shutdown", "acc.wait", "acc.set", "acc.update"}
)
# Their first string, followed by `(`, looks like a generic op.
_STRING_FIRST: Final = frozenset(
    {"fir.string_lit", "fir.dispatch", "llvm.call_intrinsic", "emitc.call_opaque"}
)
_BOUND_WORDS: Final = frozenset({"max", "min", "symbol", "to", "true", "false"})
_WANTS_MORE: Final = frozenset({",", "=", ":", "->", "(", "[", "<"})
# After these two ops, braces hold only the name and attributes of an op that they apply.
_BEFORE_DICTIONARY: Final = frozenset({"attributes", "=", "<", "[", "linalg.map", "linalg.reduce"})

HasRegions = Callable[[Template], bool | None]
"""Whether an op's text, from its name to its first `{ a.b }`, has a region. None if unknown."""


class Piece:
    __slots__ = ("closes", "dangling", "first_hole", "opens", "start", "template")

    def __init__(
        self, whole: Template, start: int, end: int, *, opens: bool, dangling: int
    ) -> None:
        self.template = whole.cut(start, end)
        self.start = start
        self.first_hole = whole.holes_before(start)
        self.closes = whole.text[start] == "}"
        """Begins with a `}` that an earlier piece opened."""
        self.opens = opens
        """Ends with the `{` of a region."""
        self.dangling = dangling
        """How many other braces it leaves open."""


class Splitter:
    def __init__(self, template: Template, has_regions: HasRegions = lambda _: None) -> None:
        self._template = template
        self._has_regions = has_regions
        self._texts, self._starts = tokenize(template.text)
        self._name = ""
        self._name_index = 0
        self._brackets: list[str] = []
        self._not_results_until = 0

    def starts_statement(self) -> bool:
        """Whether the text begins an op, a label or a `}`, whatever may follow it."""
        texts = self._texts
        first = texts[0]
        if first == "%":
            name = self._after_results(0)
            return name > 0 and self._names_op(name)
        if first == "^":
            return self._after_label(0) > 0
        if is_word(first) and texts[1] in ("", "}"):
            return self._is_lone_op(0) and ("." in first or first == "return")
        return first == "}" or self._header_end(0) > 0

    def wants_more(self) -> bool:
        """Whether the last token cannot end a piece."""
        before, last = ["", "", *self._texts[-3:-1]][-2:]
        if last == "{":
            return before in _BEFORE_DICTIONARY
        if self._texts[0] == "^" and self._after_label(0) == len(self._texts) - 1:
            return False
        if not before and ("." in last or last in _BARE_OPS) and is_word(last):
            # Only what follows the next `}` tells an op from a dictionary's one key.
            return last in _STRING_FIRST or not self._is_lone_op(0)
        return last in _WANTS_MORE or last in _STRING_FIRST

    def split(self) -> list[Piece]:
        pieces: list[Piece] = []
        index = 0
        while self._texts[index]:
            first = index
            index, opens = self._piece_end(index)
            end = self._starts[index - 1] + len(self._texts[index - 1])
            dangling = self._brackets.count("{")
            pieces.append(
                Piece(self._template, self._starts[first], end, opens=opens, dangling=dangling)
            )
        return pieces

    def _piece_end(self, index: int) -> tuple[int, bool]:
        texts = self._texts
        brackets = self._brackets = []
        self._name = ""
        if texts[index] == "^" and (end := self._after_label(index)):
            return end, False
        if texts[index] == "}":
            self._name = "}"
            index += 1
        elif end := self._header_end(index):
            self._name, self._name_index = texts[end - 1], end - 1
            index = end
        elif texts[index] != "{":
            index += 1
        braces: list[int] = []
        while token := texts[index]:
            if token == "{":
                if self._opens_region(index, len(braces)):
                    return index + 1, True
                braces.append(index)
                brackets.append(token)
            elif token == "}":
                if not braces:
                    break
                braces.pop()
                while brackets.pop() != "{":
                    pass
            elif token in ("(", "["):
                brackets.append(token)
            elif token in (")", "]"):
                if token == ")" and brackets[-2:] == ["(", "{"] and braces[-1] in self._unclosed:
                    braces.pop()
                    brackets.pop()
                if brackets and CLOSER_OF[brackets[-1]] == token:
                    brackets.pop()
            elif token not in _WANTS_MORE and self._interrupts(index):
                break
            index += 1
        return index, False

    @cached_property
    def _unclosed(self) -> set[int]:
        """Each `{` that has no partner in the text."""
        opened: list[int] = []
        for index, token in enumerate(self._texts):
            if token == "{":
                opened.append(index)
            elif token == "}" and opened:
                opened.pop()
        return set(opened)

    def _begins_line(self, index: int) -> bool:
        starts = self._starts
        return index == 0 or self._template.text.find("\n", starts[index - 1], starts[index]) >= 0

    def _interrupts(self, index: int) -> bool:
        """Whether a new statement begins here, in the middle of a piece."""
        token, before = self._texts[index], self._texts[index - 1]
        if self._brackets or before in _WANTS_MORE:
            # Only a mistake leads here. Trust what begins a line and cannot be an operand.
            if not self._begins_line(index):
                return False
            if token == "%":
                name = self._after_results(index)
                return name > 0 and "." in self._texts[name] and self._names_op(name)
            follower = self._texts[index + 1]
            is_op = is_word(token) and self._header_end(index) > 0
            return is_op and (follower not in ("", "}", ":") or self._is_lone_op(index))
        if token == "^":
            return self._after_label(index) > 0
        if token[0] == '"' and before == self._name and not before.startswith("acc."):
            return before not in _STRING_FIRST and self._begins_line(index) and self._is_op(index)
        if token[0] == '"' and "." not in token and not self._begins_line(index):
            return False  # names a callee, as in pdl's `with "rewriter"(%a : T)`
        if token == "%":
            return self._interrupts_with_value(index)
        return self._header_end(index) > 0

    def _interrupts_with_value(self, index: int) -> bool:
        texts, starts = self._texts, self._starts
        end = self._header_end(index)
        if not self._begins_line(index):
            # An operand list with a comma at its end runs into the next line's results.
            equals = starts[max(index, end - 2)]
            return end > 0 and ",\n" not in self._template.text[starts[index] : equals]
        # No operand directly follows an op's type, so this is a result whose op is half typed.
        return end > 0 or (
            index > 1 and texts[index - 2] in (":", "->") and is_type(texts[index - 1])
        )

    def _is_lone_op(self, index: int) -> bool:
        word = self._texts[index]
        return word in _LONE_OPS or word.rpartition(".")[2] in _LONE_ENDINGS

    def _header_end(self, index: int) -> int:
        """If a statement other than a label begins here, the index past its name; else 0."""
        texts = self._texts
        token = texts[index]
        if token == "%":
            return self._results_and_name_end(index)
        if token[:1] in ("#", "!"):
            # `#variable = %value` is the operand of a debug intrinsic.
            is_alias = texts[index + 1] == "=" and token[-1] != ">" and texts[index + 2][:1] != "%"
            return index + 2 if is_alias else 0
        return index + 1 if token == "{-#" or self._is_op(index) else 0

    def _results_and_name_end(self, index: int) -> int:
        texts = self._texts
        name = self._after_results(index)
        if name and self._names_op(name):
            return name + 1
        if not self._begins_line(index):
            return 0
        if not name:
            # The `=` is missing.
            follower = index + 1
            return follower + 1 if self._is_op(follower) and not self._begins_line(follower) else 0
        # The name is missing, unless this is a loop's `%i = %lower`.
        follower_text = texts[name]
        if follower_text == "%":
            return name if self._after_results(name) else 0
        is_bound = follower_text[:1] in tuple("%#(-[0123456789") or follower_text[:1].isalpha()
        return 0 if is_bound else name

    def _names_op(self, index: int) -> bool:
        """Whether the token after `%x =` is an op's name."""
        token = self._texts[index]
        return token[:1] == '"' or (is_word(token) and token not in _BOUND_WORDS)

    def _is_op(self, index: int) -> bool:
        """Whether a token with no results before it is an op's name."""
        token = self._texts[index]
        if not token:
            return False
        follower = self._texts[index + 1]
        if token[0] == '"':
            return follower == "(" and self._texts[index + 2][:1] in ("%", ")", "")
        if token in _BARE_OPS:
            return follower not in ("=", ",", "(", ")", ":")
        return "." in token and is_word(token) and follower not in ("=", ",", ")")

    def _after_results(self, index: int) -> int:
        """The index past `%a, %b:2 =`, or 0."""
        texts = self._texts
        first = index
        while texts[index] == "%" and first >= self._not_results_until:
            index += 3 if texts[index + 1] == ":" and texts[index + 2].isdigit() else 1
            if texts[index] == "=":
                return index + 1
            if texts[index] != ",":
                break
            index += 1
        if index > first + 64:
            # Spares a long operand list a scan from each of its operands.
            self._not_results_until = index
        return 0

    def _after_label(self, index: int) -> int:
        """The index past `^name(...):`, or 0 for a successor."""
        texts = self._texts
        index += 1
        if texts[index] == "(":
            depth = 1
            while depth:
                index += 1
                if texts[index] in ("", "^"):
                    return 0
                depth += (texts[index] == "(") - (texts[index] == ")")
            index += 1
        if texts[index] != ":" or texts[index + 1] == "(" or is_type(texts[index + 1]):
            return 0
        return index + 1

    def _is_body(self, index: int) -> bool:
        """Whether braces around one word that may name an op are a region, not a dictionary."""
        texts, name = self._texts, self._name
        before, is_lone_op = texts[index - 1], self._is_lone_op(index + 1)
        if before in ("(", ",") and name[:1] in ('"', "}"):
            return True
        if not name:
            return is_lone_op
        if name[0] == '"' or (self._brackets and before not in ("(", ",")):
            return False
        if name == "}":
            # After a region, a keyword such as `else` or a case's number leads to another.
            return is_lone_op or before.isdigit() or (is_word(before) and not is_type(before))
        end = self._starts[index + 1] + len(texts[index + 1])
        head, holes = self._template.cut(self._starts[self._name_index], end)
        if (known := self._has_regions(Template(head + "}", holes))) is not None:
            return known
        is_laid_out = self._begins_line(index + 1) and self._begins_line(index + 2)
        is_akin = texts[index + 1].partition(".")[0] == name.partition(".")[0]
        return is_lone_op or (is_laid_out and is_akin and texts[index + 3] != ":")

    def _opens_region(self, index: int, braces: int) -> bool:
        texts = self._texts
        before, first = texts[index - 1] if index else "", texts[index + 1]
        if braces or before in _BEFORE_DICTIONARY or first == "}":
            return False
        if not first:
            return before != "(" or self._name[:1] == '"' or texts[index - 2] == ">"
        second = texts[index + 2]
        if first == "^":
            return True
        if first == "%" and second == ":" and is_type(texts[index + 3]):
            return False
        if is_word(first) and (second == "}" or not (second or self._begins_line(index + 1))):
            if self._name == "}" and second and texts[index + 3] == ":":
                return False  # a generic op's dictionary, before its type
            return self._is_op(index + 1) and self._is_body(index)
        if self._header_end(index + 1):
            return True
        if self._brackets or before == ":" or second in ("=", ","):
            return False
        # Not a dictionary either, so most likely a region whose first op has a mistake.
        return self._begins_line(index + 1) or (is_word(first) and second[:1] in ("%", "@"))
