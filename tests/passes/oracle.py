"""Compares IR as LLVM prints it, allowing for names and for what its rewrite driver folds."""

import re

from tests.support.llvm import opt

_CONSTANT = re.compile(r'\s*(%\w+) = "arith.constant"\(\) <\{value = (.*)\}> .*')
_VALUE = re.compile(r"%\w+")


def tool_for(text):
    return "fir-opt-22" if "fir." in text else "mlir-opt-22"


def printed(text, *flags):
    verdict = opt(text, "--split-input-file", *flags, tool=tool_for(text))
    assert verdict.accepted, verdict.errors
    return verdict.output


def folded(text, *flags):
    """Constants stand in for their names, because the driver moves them as it pleases."""
    output = printed(
        text, *flags, "--canonicalize=region-simplify=aggressive", "--mlir-print-op-generic"
    )
    return [line for section in output.split("// -----") for line in _nameless(section)]


def _nameless(section):
    names, lines = {}, []
    for line in section.strip().splitlines():
        if constant := _CONSTANT.fullmatch(line):
            names[constant[1]] = f"<{constant[2]}>"
        else:
            lines.append(line)
    numbers = {}
    for line in lines:
        if '"func.func"' in line:
            numbers = {}

        def rename(found, numbers=numbers):
            return names.get(found[0]) or numbers.setdefault(found[0], f"%{len(numbers)}")

        yield _VALUE.sub(rename, line)
