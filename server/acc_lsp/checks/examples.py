"""Pieces of the rules' examples."""

from typing import Final

ARRAY: Final = "memref<8xf32>"
COPY: Final = "{dataClause = #acc<data_clause acc_copy>}"
COPYIN: Final = f"%d = acc.copyin varPtr(%a : {ARRAY}) -> {ARRAY} {COPY}\n"
KERNEL: Final = f"acc.serial dataOperands(%d : {ARRAY}) {{\n  acc.yield\n}}\n"
COPYOUT: Final = f"acc.copyout accPtr(%d : {ARRAY}) to varPtr(%a : {ARRAY}) {COPY}\n"
CALL_OF_G: Final = "func.call @g() : () -> ()\n"
ONE: Final = "%1 = arith.constant 1 : i32\n"


def indented(lines: str) -> str:
    """Importing `textwrap` for this would slow every check."""
    return "".join([f"  {line}" for line in lines.splitlines(keepends=True)])


def on_arrays(*ops: str) -> str:
    """A function of the arrays `%a` and `%b`."""
    return f"func.func @f(%a: {ARRAY}, %b: {ARRAY}) {{\n{indented(''.join(ops))}  return\n}}\n"


def construct(head: str, body: str = "", attributes: str = "") -> str:
    end = "acc.terminator" if head.startswith(("kernels", "data")) else "acc.yield"
    dictionary = f" attributes {{{attributes}}}" if attributes else ""
    return f"acc.{head} {{\n{indented(body)}  {end}\n}}{dictionary}\n"


def loop(clauses: str, body: str = "", variable: str = "i") -> str:
    """It needs `ONE`."""
    control = f"control(%{variable} : i32) = (%1 : i32) to (%1 : i32) step (%1 : i32)"
    head = " ".join(filter(None, ("loop", clauses, control)))
    return construct(head, body, "independent = [#acc.device_type<none>]")


def routine(name: str, clauses: str, body: str = "") -> str:
    info = f"acc.routine_info = #acc.routine_info<[@{name}_routine]>"
    return (
        f"acc.routine @{name}_routine func(@{name}) {clauses}\n"
        f"func.func @{name}() attributes {{{info}}} {{\n{indented(body)}  return\n}}\n"
    )


PAIRED: Final = on_arrays(COPYIN, KERNEL, COPYOUT)
