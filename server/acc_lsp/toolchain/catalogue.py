"""The passes and pipelines of the user's build, with their options, as its `--help` lists them."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Final, NamedTuple

from acc_lsp.dialect.typos import closest, did_you_mean
from acc_lsp.passes.base import ANY_OP, MODULE, Option
from acc_lsp.passes.pipeline import Call
from acc_lsp.toolchain.driver import Driver
from acc_lsp.toolchain.errors import ToolError
from acc_lsp.toolchain.programs import Program
from acc_lsp.toolchain.runner import run

_HEADINGS: Final = ("Passes:", "Pass Pipelines:")
_ENTRY: Final = re.compile(r"( *)(--?|=)([^\s=\[]*)(\S*).*? - +(.*)")


class BuildPass(NamedTuple):
    name: str
    title: str
    options: list[Option]


_catalogues: Final[dict[Program, dict[str, BuildPass]]] = {}


def catalogue(driver: Driver) -> dict[str, BuildPass]:
    """By name. A program is asked once, until it is rebuilt. Raises `ToolError`."""
    if driver.program not in _catalogues:
        finished = run([driver.program.path, "--help"], cancellation=driver.cancellation)
        if not finished.succeeded:
            raise finished.error()
        _catalogues[driver.program] = read_catalogue(finished.stdout.decode(errors="replace"))
    return _catalogues[driver.program]


def flags_of(calls: Sequence[Call], driver: Driver) -> list[str]:
    """Raises `ToolError` for a name that is no pass, so that no other flag can be slipped in."""
    known = catalogue(driver)
    for call in calls:
        if call.name not in known:
            hint = did_you_mean(closest(call.name, known))
            raise ToolError(f"{driver.program.path} has no pass {call.name}{hint}")
    if any(call.anchors for call in calls):
        return [f"--pass-pipeline={_pipeline(calls)}"]
    return [f"--{name}={options}" if options else f"--{name}" for name, options, _ in calls]


def _pipeline(calls: Sequence[Call]) -> str:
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


def read_catalogue(help_text: str) -> dict[str, BuildPass]:
    """Passes are indented below a heading, and their options further. `=value` is a choice."""
    passes: dict[str, BuildPass] = {}
    options: list[Option] = []
    depth = None
    for line in help_text.splitlines():
        if line.strip() in _HEADINGS:
            depth = len(line) - len(line.lstrip()) + 2
        elif depth is not None and (entry := _ENTRY.match(line)):
            indentation, sigil, name, value, text = entry.groups()
            if sigil == "=":
                if options:
                    options[-1] = options[-1]._replace(choices=(*options[-1].choices, name))
            elif len(indentation) > depth:
                options.append(Option(name, "", text, () if value else ("true", "false")))
            elif len(indentation) == depth:
                options = []
                passes[name] = BuildPass(name, text, options)
            else:
                depth = None
    return passes
