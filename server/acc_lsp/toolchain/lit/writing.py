"""Turns a passage of a test's output into directives, with a capture for each value."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from pathlib import Path
from typing import Final, NamedTuple

from acc_lsp.lit.script import LIT_KEYWORD
from acc_lsp.syntax.parsed import LABEL
from acc_lsp.syntax.tokens import STRING
from acc_lsp.syntax.tree import Op
from acc_lsp.toolchain.lit.output import Passage

_VALUE: Final = re.compile(rf"{STRING}|%([\w$.-]+)")
_HEAD: Final = re.compile(r'\s*((?:%[\w$.:-]+(?:, )?)+ = )?"?([\w.]+|\^)')
_NAMES_AND_SPACE: Final = re.compile(r"[%^][\w$.-]+|\s+")
_LABEL_END: Final = re.compile(rf"@(?:[\w$.]+|{STRING}) ?\(\)?")
_PRINTERS_OWN: Final = re.compile(r"(?:arg)?[0-9]+")
_ESCAPES: Final = {"[[": r"{{\[\[}}", "{{": "{{[{][{]}}"}


class Check(NamedTuple):
    kind: str
    pattern: str
    printed: str
    """What it was made from."""
    defines: tuple[tuple[str, str], ...] = ()
    """Each capture's name, and what it matches."""

    def comment(self, prefix: str) -> str:
        """The patterns line up below each other."""
        head = f"{prefix}-{self.kind}:" if self.kind else f"{prefix}:"
        return f"// {head.ljust(len(prefix) + len('-LABEL:'))} {self.pattern}"


class _Line(NamedTuple):
    text: str
    op: str
    results_end: int
    new: list[str]
    """The values that it is the first to mention."""


def checks_for(
    passage: Passage, source: Op | None, test: Path, prefixes: Iterable[str]
) -> list[Check]:
    """`source` is what the passage was before the passes. No capture is named as a prefix is."""
    if not passage.is_ir:
        return [Check("", _literal(line.strip(), test), line) for line in passage.lines]
    lines = _read(passage.lines)
    wanted = _users_names(lines, source) if source else {}
    captures: dict[str, str] = {}
    taken = Counter(prefixes)
    checks: list[Check] = []
    for number, line in enumerate(lines):
        names = {
            value: _free(wanted.get((number, place)) or _name_for(value, line), taken)
            for place, value in enumerate(line.new)
        }
        captures |= names
        defines = tuple([(name, value) for value, name in names.items()])
        pattern = _pattern(line, captures, test)
        checks.append(Check("NEXT" if number else "", pattern, line.text, defines))
    return _labelled(checks[0]) + checks[1:] if passage.is_function else checks


def _labelled(head: Check) -> list[Check]:
    """A label cannot hold a capture, and should not fail when only the signature changes."""
    found = _LABEL_END.search(head.pattern)
    if not found or head.pattern[found.end() :] in (" {", ""):
        return [head._replace(kind="" if head.defines else "LABEL")]
    label = Check("LABEL", head.pattern[: found.end()], head.printed)
    return [label, head._replace(kind="SAME", pattern="  " + head.pattern[found.end() :].lstrip())]


def _read(texts: list[str]) -> list[_Line]:
    """Sibling regions use the same names again, so a name lasts as long as its indentation."""
    depths: dict[str, int] = {}
    lines: list[_Line] = []
    for text in texts:
        depth, head = len(text) - len(text.lstrip()), _HEAD.match(text)
        if text[depth] == "}":
            while depths and next(reversed(depths.values())) > depth:
                depths.popitem()
        results_end = head.end(1) if head and head[1] else 0
        new: list[str] = []
        for found in _VALUE.finditer(text):
            if found[1] and found[1] not in depths:
                depths[found[1]] = depth + (found.start() >= results_end)
                new.append(found[1])
        lines.append(_Line(text, head[2] if head else "", results_end, new))
    return lines


def _pattern(line: _Line, captures: dict[str, str], test: Path) -> str:
    pieces: list[str] = []
    done, undefined = 0, set(line.new)
    for found in _VALUE.finditer(line.text):
        if value := found[1]:
            is_only_result = (
                found.start() < line.results_end and "," not in line.text[: line.results_end]
            )
            regex = "" if value not in undefined else ":.*" if is_only_result else ":[^:, ]+"
            undefined.discard(value)
            pieces += (
                _literal(line.text[done : found.start()], test),
                f"%[[{captures[value]}{regex}]]",
            )
            done = found.end()
    return "".join(pieces) + _literal(line.text[done:], test)


def _literal(text: str, test: Path) -> str:
    """The test's path and line numbers differ from run to run."""
    text = re.sub(r"\[\[|\{\{", lambda found: _ESCAPES[found[0]], text)
    if str(test.parent) not in text:
        return text
    place = re.escape(str(test.parent)) + r'[^":\s]*(")?((?::[0-9]+(?: offset )?)*)'
    return re.sub(place, lambda found: "{{.*}}" + ('"' if found[1] and not found[2] else ""), text)


def _name_for(value: str, line: _Line) -> str:
    """The printer's name if it says something, such as `c1_i32`, or else the op's."""
    if not _PRINTERS_OWN.fullmatch(value):
        return re.sub(r"(?<=[a-z])_[0-9]+$", "", value)
    return "arg" if value.startswith("arg") or not line.results_end else line.op.rpartition(".")[2]


def _free(wanted: str, taken: Counter[str]) -> str:
    stem = re.sub(r"\W", "_", wanted, flags=re.ASCII).upper()
    name = stem = stem if stem[:1].isalpha() else f"V{stem}"
    while taken[name] or LIT_KEYWORD.search(f"{name}:"):
        name = f"{stem}_{max(taken[stem], 1)}"
        taken[stem] += 1
    taken[name] += 1
    return name


def _users_names(lines: list[_Line], source: Op) -> dict[tuple[int, int], str]:
    """By line and place among its new values. Ops pair up by their text, or else by their name."""
    ops = [op for op in (source, *source.descendants()) if _defined_by(op)]
    waiting = {number: line for number, line in enumerate(lines) if line.new}
    names: dict[tuple[int, int], str] = {}
    for key_of_op, key_of_line in (
        (lambda op: _outline(op.text(op.parsed.span)), lambda line: _outline(line.text)),
        (_printed_name, lambda line: line.op.removeprefix("func.")),
    ):
        by_key = _queues((key_of_op(op), op) for op in ops)
        for number, line in list(waiting.items()):
            if queue := by_key.get(key_of_line(line)):
                del waiting[number]
                for place, name in enumerate(_defined_by(queue.popleft())):
                    names[number, place] = "" if name.isdecimal() else name
        left = {op for queue in by_key.values() for op in queue}
        ops = [op for op in ops if op in left]
    return names


def _queues(keyed: Iterable[tuple[str, Op]]) -> dict[str, deque[Op]]:
    queues: dict[str, deque[Op]] = defaultdict(deque)
    for key, op in keyed:
        queues[key].append(op)
    return queues


def _outline(text: str) -> str:
    """An op's text up to its first region, without names."""
    return _NAMES_AND_SPACE.sub("", text.partition("{\n")[0].removesuffix("{"))


def _printed_name(op: Op) -> str:
    return "^" if op.name == LABEL else op.name.removeprefix("func.")


def _defined_by(op: Op) -> list[str]:
    parsed = op.parsed
    return [op.names[one.hole] for one in parsed.results + parsed.arguments]
