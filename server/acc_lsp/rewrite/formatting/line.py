"""One line by itself: its spacing, its brackets, and how it can stand to the line before."""

import re
from typing import Final, NamedTuple

from acc_lsp.syntax.pieces import Splitter
from acc_lsp.syntax.template import split_names, template_of
from acc_lsp.syntax.tokens import AFFINE_SET, STRING, angle_end

_TOKEN: Final = re.compile(
    rf"""([ \t]*+)
    ( //.* | {STRING} | \{{-\# | \#-\}} | -> | :: | [<>=!]= | {AFFINE_SET}
    | (?:[!\#](?:[\w$.]|-(?!>))*+ | \w[\w$.]*+) (?P<opens><(?![{{=]))?
    | [%^][\w$.-]*+ | @[\w$.]*+ | . )""",
    re.VERBOSE | re.DOTALL,
)
CLOSER_OF: Final = {"(": ")", "[": "]", "{": "}", "{-#": "#-}"}
CLOSERS: Final = frozenset({*CLOSER_OF.values(), ">"})
_STRAY_QUOTE: Final = '"'


class Line(NamedTuple):
    """What the lines that differ only in their names have in common."""

    first: str
    last: str
    """Before any comment."""
    brackets: tuple[str, ...]
    """Those whose partner is on another line. An open `<` comes with the name before it."""
    is_readable: bool
    starts_statement: bool
    wants_more: bool
    is_plain: bool
    """A whole statement that is not a label, and that no further region can follow."""


def _tokens(text: str) -> list[tuple[str, str]]:
    """Each with the space before it. A name with its `<...>` is one token, and is never respaced.

    LLVM keeps the body of an unregistered dialect's type or attribute as it is written.
    """
    tokens: list[tuple[str, str]] = []
    position = 0
    is_closed = True  # After one failure, trying each inner `<` would take quadratic time.
    while found := _TOKEN.match(text, position):
        position = found.end()
        if found["opens"] and is_closed:
            end = angle_end(text, found.start(2), position, len(text))
            is_closed, position = end > 0, end or position
        tokens.append((found[1], text[found.start(2) : position]))
    return tokens


def opens_angle(token: str) -> bool:
    return len(token) > 1 and token[-1] == "<" and token[:2] != "//"


def _gap(before: str, written: str, token: str, after: str, is_in_brackets: bool) -> str:
    """Where LLVM's printers differ, the user's choice between a space and none stays."""
    if token.startswith("//"):
        return written or " "
    if before in ("(", "[") or token in (")", "]", ","):
        return ""
    if token == "=" and after[:1] in ("%", "*") and before.isalpha():
        return written and " "  # `gang({num=%n : i32})`
    if before == "=" and token[0] in "%*" and not written:
        return ""
    needs_space = (
        before in (",", "=", "->")
        or token in ("=", "->")
        or (before == ":" and (token[0] in "!(" or token[0].isalpha()))
        or (
            token == ":" and not is_in_brackets and (after[:1] in ("!", "(") or after[:1].isalpha())
        )
        or (token == "{" and before not in ("{", "<") and after[:1] not in ('"', "["))
        or (before == "}" and (token[0] in "%^" or token[0].isalpha()))
    )
    return " " if needs_space or written else ""


def _respaced(tokens: list[tuple[str, str]]) -> str:
    texts = [token for _, token in tokens]
    pieces = texts[:1]
    depth = 0
    # Any other line may go on inside brackets that opened above it.
    is_op = "=" in texts[:4] or texts[0] == "return" or (texts[0][0].isalpha() and "." in texts[0])
    for number in range(1, len(tokens)):
        before, (written, token) = texts[number - 1], tokens[number]
        if opens_angle(before):
            return "".join(pieces + [gap + rest for gap, rest in tokens[number:]])
        depth = max(depth + (before in CLOSER_OF) - (before in CLOSER_OF.values()), 0)
        after = texts[number + 1] if number + 1 < len(texts) else ""
        is_in_brackets = depth > 0 or not is_op
        gap = _gap(before, written, token, after, is_in_brackets)
        if before == "=" and not gap:
            gap = "".join(pieces[-2:-1])  # as much after it as before it
        pieces += gap, token
    return "".join(pieces)


def _unpaired(tokens: list[str]) -> list[str] | None:
    """None if a bracket is closed by another kind."""
    brackets: list[str] = []
    for token in tokens:
        top = brackets[-1] if brackets else ""
        if token in CLOSER_OF or opens_angle(token) or (token == "<" and top not in CLOSER_OF):
            brackets.append(token)
        elif token == ">" and top not in CLOSER_OF:
            if top.endswith("<"):
                brackets.pop()
            else:
                brackets.append(token)
        elif token in CLOSER_OF.values():
            while brackets and brackets[-1] == "<":
                brackets.pop()
            if not brackets or brackets[-1] in CLOSERS:
                brackets.append(token)
            elif CLOSER_OF.get(brackets.pop()) != token:
                return None
    return brackets


class _Form(NamedTuple):
    line: Line
    spaced: list[str] | None
    """The parts of its text once respaced, or None if that moves the places of its names."""


_FORMS: Final[dict[tuple[str, ...], _Form]] = {}
_REMEMBERED: Final = 20_000


def read_line(text: str) -> tuple[Line, str]:
    """For a line of code without its indentation and its end. Also gives it respaced."""
    parts = split_names(text)
    names = parts[2::3]
    del parts[2::3]
    key = tuple(parts)
    form = _FORMS.get(key)
    if form is None:
        if len(_FORMS) > _REMEMBERED:
            _FORMS.clear()
        tokens = _tokens(text)
        spaced = split_names(_respaced(tokens))
        form = _FORMS[key] = _Form(_line(tokens, key), spaced if spaced[2::3] == names else None)
    if form.spaced is None:
        return form.line, _respaced(_tokens(text))
    form.spaced[2::3] = names
    return form.line, "".join(form.spaced)


def _line(tokens: list[tuple[str, str]], key: tuple[str, ...]) -> Line:
    code = [token for _, token in tokens if token[:2] != "//"]
    brackets, splitter = _unpaired(code), Splitter(template_of(key))
    is_readable = brackets is not None and _STRAY_QUOTE not in code
    starts = splitter.starts_statement() or _is_lone_op(code)
    wants_more = splitter.wants_more() and not _is_lone_op(code)
    is_plain = is_readable and starts and not (brackets or wants_more or code[0][0] == "^")
    is_plain = is_plain and code[-1] != "}"
    return Line(code[0], code[-1], tuple(brackets or ()), is_readable, starts, wants_more, is_plain)


def _is_lone_op(code: list[str]) -> bool:
    return len(code) == 1 and "." in code[0] and code[0][0].isalpha() and code[0][-1] not in "<>"
