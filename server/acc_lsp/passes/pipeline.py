"""Reads passes and their options as `mlir-opt`'s command line writes them."""

import re
from typing import Final

from acc_lsp.dialect.typos import closest, did_you_mean
from acc_lsp.passes.base import Options, Pass, PassError
from acc_lsp.passes.registry import PASSES

Step = tuple[Pass, Options]
"""With only the options that the user gave."""

_BOOLEANS: Final = {"": "true", "1": "true", "0": "false"}
_ELEMENT: Final = re.compile(r"\s*+(?:[\w.]++\s*+(\()|(\))|,|([\w-]++)\s*+(\{[^{}]*+\})?)\s*+")
_ALWAYS_ON: Final = "acc-initialize-fir-analyses"


def read_step(name: str, written: str) -> Step:
    """`written` is such as `a=1 b`, perhaps in braces."""
    if name not in PASSES:
        raise PassError(f"there is no pass {name}{did_you_mean(closest(name, PASSES))}")
    pass_, given = PASSES[name], {}
    flags = {option.name for option in pass_.options if "true" in option.choices}
    is_braced = written.startswith("{") and written.endswith("}")
    for entry in (written[1:-1] if is_braced else written).split():
        key, _, value = entry.partition("=")
        given[key] = _BOOLEANS.get(value, value.lower()) if key in flags else value
    pass_.with_defaults(given)
    return pass_, given


def read_pipeline(text: str) -> list[Step]:
    """Such as `builtin.module(a,func.func(b{c=1}))`. Each pass knows its own anchor."""
    steps: list[Step] = []
    position = depth = 0
    while depth >= 0 and (found := _ELEMENT.match(text, position)):
        opening, closing, name, written = found.groups("")
        position, depth = found.end(), depth + len(opening) - len(closing)
        if name and name != _ALWAYS_ON:
            steps.append(read_step(name, written))
    if depth or position < len(text):
        raise PassError(f"cannot read the pipeline at character {position + 1}")
    return steps
