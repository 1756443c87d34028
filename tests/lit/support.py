"""Runs and updates tests with Debian's LLVM 22."""

from functools import cache

import pytest

from acc_lsp.lit.directives import directives_of
from acc_lsp.lit.protection import code_of
from acc_lsp.lit.script import script_of
from acc_lsp.text.buffer import split_lines
from acc_lsp.toolchain.lit.running import run_test
from acc_lsp.toolchain.lit.session import session_for
from acc_lsp.toolchain.lit.updating import update_test
from acc_lsp.toolchain.runner import Cancellation
from tests.support.corpus import CORPUS
from tests.support.llvm import opt
from tests.toolchain.stand_ins import debian_tools

needs_llvm = pytest.mark.needs("mlir-opt-22", "FileCheck-22")
needs_corpus = pytest.mark.needs("corpus", "mlir-opt-22", "FileCheck-22")

RUN = "// RUN: mlir-opt %s -acc-legalize-serial -split-input-file | FileCheck %s\n"


def function(name, *directives):
    comments = "".join(f"// {directive}\n" for directive in directives)
    body = "  acc.serial async(%queue : i32) {\n    acc.yield\n  }\n  return\n"
    return f"{comments}func.func @{name}(%queue: i32) {{\n{body}}}\n"


def line_of(text, needle):
    return text[: text.index(needle)].count("\n")


def run(text, section=None, *, tools=None, path=None):
    with session_for(tools or debian_tools(), path, Cancellation()) as session:
        return run_test(session, text, section)


def update(text, line=None):
    with session_for(debian_tools(), None, Cancellation()) as session:
        return update_test(session, text, line)


def without_checks(text):
    lines = split_lines(text)
    for number, _ in directives_of(lines, script_of(lines)):
        code = code_of(lines[number]).rstrip()
        lines[number] = code and f"{code}\n"
    return "".join(lines)


@cache
def runnable_tests():
    """By name, the corpus's tests of acc whose commands before FileCheck succeed on LLVM 22."""
    found = {}
    for path in sorted(CORPUS.glob("llvm-*/*.mlir")):
        text = path.read_text()
        script = script_of(split_lines(text))
        commands = script.opt_commands
        if any(one.is_filecheck for one in script.commands) and all(
            one.program == "mlir-opt" and opt(text, *one.flags, unregistered=False).accepted
            for one in commands
        ):
            found[f"{path.parent.name}/{path.name}"] = text
    return found


@cache
def passing_tests():
    """Those that pass as they are, each with what its FileCheck commands read."""
    found = {}
    for name, text in runnable_tests().items():
        with session_for(debian_tools(), None, Cancellation()) as session:
            steps = session.run(text).steps
        if not any(step.status for step in steps):
            inputs = [one.input for step in steps for one in step.commands]
            found[name] = text, [output for output in inputs if output is not None]
    return found
