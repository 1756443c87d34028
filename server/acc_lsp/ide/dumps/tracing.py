"""Follows an op or a diagnostic through a dump, to the pass where it appears or goes."""

import re
from bisect import bisect_left
from collections.abc import Generator
from typing import Final, NamedTuple

from acc_lsp.analysis.document import Document
from acc_lsp.checks.diagnostics import Diagnostic
from acc_lsp.ide.dumps.history import Stage, stage_at, stages
from acc_lsp.ide.dumps.items import Item, Key, masked, op_name
from acc_lsp.ide.dumps.matching import matched_lines, read

_NUMBERED: Final = re.compile(r"[%^][\w$.#-]+|\blines? [0-9]+")


class Trace(NamedTuple):
    message: str
    line: int | None = None
    """Where to look."""


Tracing = Generator[None, None, Trace]
"""It yields wherever it may pause."""


def _item_at(stage: Stage, line: int) -> Item | None:
    return next((one for one in stage.items if 0 <= line - one.line < len(one.lines)), None)


def _item(items: list[Item] | None, key: Key) -> Item | None:
    return next((item for item in items or () if item.key == key), None)


def _when(stage: Stage) -> str:
    """A dump before a pass shows the work of whatever ran ahead of it."""
    when = "in" if stage.dump.is_after else "before"
    return f"{when} {stage.pass_name}" + (f" on {stage.subject}" if stage.subject else "")


def _followed(old: Item, new: Item, offset: int, *, is_backwards: bool) -> int | None:
    if old.lines == new.lines:
        return offset
    matches = matched_lines(read(old.lines), read(new.lines))
    if is_backwards:
        return next((before for before, after in matches.items() if after == offset), None)
    return matches.get(offset)


def trace_op(document: Document, line: int, *, is_backwards: bool) -> Tracing:
    """An op that only gets other operands or attributes is still the same op."""
    start = stage_at(document, line)
    item = _item_at(start, line) if start else None
    if start is None or item is None or not masked(item.lines[line - item.line]):
        return Trace("There is no op of a dump on this line.")
    everything, offset = stages(document), line - item.line
    name = f"This {op_name(document.buffer.lines[line]).replace('^', 'block')}"
    number = everything.index(start)
    for stage in everything[number::-1] if is_backwards else everything[number + 1 :]:
        yield
        old, new = _item(stage.before, item.key), _item(stage.items, item.key)
        if is_backwards and new:
            line = new.line + offset
            if stage.before is None:
                return Trace(f"{name} is already in the first dump of it, {stage.title}.", line)
            earlier = _followed(old, new, offset, is_backwards=True) if old else None
            if earlier is None:
                return Trace(f"{name} appears {_when(stage)}.", line)
            offset = earlier
        elif old and not is_backwards:
            later = _followed(old, new, offset, is_backwards=False) if new else None
            if later is None or new is None:
                return Trace(f"{name} goes {_when(stage)}.", stage.first - 1)
            line, offset = new.line + later, later
    return Trace(f"{name} is still in the last dump of it.", line)


def _kind(found: Diagnostic) -> tuple[str, str]:
    return found.rule.code, _NUMBERED.sub("", found.message)


def trace_diagnostic(
    document: Document, diagnostics: list[Diagnostic], wanted: Diagnostic, *, is_backwards: bool
) -> Tracing:
    """It is the same if it has the same words, in the same function."""
    line = wanted.range.start.line
    start = stage_at(document, line)
    item = _item_at(start, line) if start else None
    if start is None or item is None:
        return Trace("This diagnostic is not on an op of a dump.")
    alike = (one for one in diagnostics if one.rule.code == wanted.rule.code)
    lines = sorted(one.range.start.line for one in alike if _kind(one) == _kind(wanted))
    everything, name = stages(document), f"`{wanted.rule.code}`"
    number = everything.index(start)
    present, absent = start, None
    for stage in everything[:number][::-1] if is_backwards else everything[number + 1 :]:
        yield
        own = _item(stage.items, item.key)
        if own is None and stage.is_fragment:
            continue
        place = bisect_left(lines, own.line) if own else len(lines)
        if own and place < len(lines) and lines[place] < own.line + len(own.lines):
            present, absent, line = stage, None, lines[place]
            continue
        # A fragment lacks the symbols that some findings need, so a whole module must agree.
        absent = absent or stage
        if not stage.is_fragment:
            break
    if absent is None:
        end = "already in the first" if is_backwards else "still in the last"
        return Trace(f"{name} is {end} dump of its function.", line)
    if is_backwards:
        return Trace(f"{name} appears {_when(present)}.", line)
    return Trace(f"{name} goes {_when(absent)}.", absent.first - 1)
