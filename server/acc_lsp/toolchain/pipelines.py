"""What the user asked to run, cut into runs of the build's passes and of others."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Final, NamedTuple

from acc_lsp.passes.base import ANY_OP, MODULE
from acc_lsp.toolchain.errors import ToolError

_NAME: Final = re.compile(r"[\s,]*+(?:(\))|([\w.-]++)\s*+(\()?)")
_IN_OPTIONS: Final = re.compile(r"""[{}]|"[^"]*+"|'[^']*+'""")


class Call(NamedTuple):
    """One pass as it is written."""

    name: str
    options: str = ""
    """Such as `a=1 b`."""
    anchors: tuple[str, ...] = ()
    """The ops that a pipeline nests it in, outermost first."""


def call_of_flag(flag: str) -> Call:
    """From `--name=options`."""
    name, _, options = flag.lstrip("-").partition("=")
    is_braced = options.startswith("{") and options.endswith("}")
    return Call(name, options[1:-1] if is_braced else options)


def calls_of_pipeline(text: str) -> list[Call]:
    """From `builtin.module(a,func.func(b{c=1}))`, or just `a,b`. Raises `ToolError`."""
    calls: list[Call] = []
    anchors: list[str] = []
    position = 0
    while (found := _NAME.match(text, position)) and (anchors or not found[1]):
        position = found.end()
        if found[1]:
            anchors.pop()
        elif found[3]:
            anchors.append(found[2])
        else:
            end = _end_of_options(text, position)
            calls.append(Call(found[2], text[position:end][1:-1], tuple(anchors)))
            position = end
    if anchors or text[position:].strip():
        raise ToolError(f"cannot read the pipeline at character {position + 1}")
    return calls


def _end_of_options(text: str, start: int) -> int:
    """An option may hold a pipeline, with braces of its own."""
    depth = 0
    for found in _IN_OPTIONS.finditer(text, start) if text.startswith("{", start) else ():
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        if not depth:
            return found.end()
    return start


def pipeline_of(calls: Sequence[Call]) -> str:
    tops = {call.anchors[:1] for call in calls}
    if len(tops) > 1 or not tops <= {(MODULE,), (ANY_OP,)}:
        calls = [call._replace(anchors=(MODULE, *call.anchors)) for call in calls]
    return _nested(calls, 0)


def _nested(calls: Sequence[Call], depth: int) -> str:
    parts: list[str] = []
    for anchor, group in groupby(calls, key=lambda call: call.anchors[depth : depth + 1]):
        if anchor:
            parts.append(f"{anchor[0]}({_nested(list(group), depth + 1)})")
        else:
            parts += [f"{name}{{{options}}}" if options else name for name, options, _ in group]
    return ",".join(parts)


def runs_of(
    calls: Sequence[Call], is_ours: Callable[[str], bool]
) -> Iterator[tuple[bool, list[Call]]]:
    """Neighbours run together, because a pass may use an analysis that an earlier one made."""
    for ours, group in groupby(calls, key=lambda call: is_ours(call.name)):
        yield ours, list(group)
