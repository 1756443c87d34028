"""Compares IR as LLVM prints it, allowing for names and for what its rewrite driver folds."""

import re

from tests.support.corpus import sections
from tests.support.llvm import opt

DRIVER_ALONE = "--canonicalize=region-simplify=aggressive enable-patterns=none"
_CONSTANT = re.compile(r'\s*(%\w+) = "arith.constant"\(\) <\{value = (.*)\}> .*')
_VALUE = re.compile(r"%\w+")


def verdict_on(text, *flags):
    """LLVM would also split at a `// -----` inside a string."""
    split = ["--split-input-file"] * (len(sections(text)) > 1)
    return opt(text, *split, *flags, tool="fir-opt-22" if "fir." in text else "mlir-opt-22")


def printed(text, *flags):
    verdict = verdict_on(text, *flags)
    assert verdict.accepted, verdict.errors
    return verdict.output


def nameless(text, *flags):
    """The generic form numbers the values itself."""
    return printed(text, *flags, "--mlir-print-op-generic").splitlines()


def folded(text, *flags):
    """Constants stand in for their names, because the driver moves them as it pleases."""
    return without_constants(printed(text, *flags, DRIVER_ALONE, "--mlir-print-op-generic"))


def without_constants(output):
    return [line for section in sections(output) for line in _without_constants(section)]


def _without_constants(section):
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


def functions(lines):
    parts = "\n".join(lines).split('"func.func"')
    return [(re.search(r'sym_name = "(.*?)"|$', part)[1], part) for part in parts]
