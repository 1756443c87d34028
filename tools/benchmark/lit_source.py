"""Generates a lit test in the func, memref and acc dialects, with CHECK comments, from a seed."""

import random

HEADER = "// RUN: mlir-opt %s | FileCheck %s\n"


def lit_test(seed: int | str, lines: int = 1000) -> str:
    """A valid file of at least `lines` lines, in one chunk: splitting would flatter a server."""
    chooser = random.Random(seed)
    parts = [HEADER]
    while sum(part.count("\n") + 1 for part in parts) < lines:
        case = chooser.choice((_compute, _compute, _loop, _lifetime, _routine, _atomic))
        element = chooser.choice(("f32", "f64", "i32", "i64"))
        name = f"{case.__name__.lstrip('_')}_{len(parts)}"
        parts.append(case(chooser, name, element, f"memref<{chooser.randint(2, 512)}x{element}>"))
    return "\n".join(parts)


def _function(name: str, arguments: str, body: list[str]) -> str:
    ops = [word for line in body for word in line.split() if word.startswith("acc.")]
    lines = [
        f"func.func @{name}({arguments}) {{",
        *(f"  {line}" for line in body),
        "  return",
        "}",
        f"// CHECK-LABEL: func.func @{name}(",
        *(f"// CHECK: {op}" for op in ops),
    ]
    return "\n".join(lines) + "\n"


def _add(element: str) -> str:
    return "arith.addf" if element.startswith("f") else "arith.addi"


def _compute(chooser: random.Random, name: str, element: str, memref: str) -> str:
    construct = chooser.choice(("parallel", "kernels", "serial"))
    options = ["async(%size : i32)", "wait({%size : i32})"]
    if construct != "serial":
        options += [
            "num_gangs({%size : i32})",
            "num_workers(%size : i32 [#acc.device_type<nvidia>])",
            "vector_length(%size : i32)",
        ]
    clauses = " ".join(chooser.sample(options, chooser.randint(1, 2)))
    attributes = '{dataClause = #acc<data_clause acc_copy>, name = "a"}'
    body = [
        f"%size = arith.constant {2 ** chooser.randint(1, 8)} : i32",
        f"%device = acc.copyin varPtr(%a : {memref}) -> {memref} {attributes}",
        f"acc.{construct} dataOperands(%device : {memref}) {clauses} {{",
        f"  %old = memref.load %device[%i] : {memref}",
        f"  %new = {_add(element)} %old, %old : {element}",
        f"  memref.store %new, %device[%i] : {memref}",
        "  acc.terminator" if construct == "kernels" else "  acc.yield",
        "}",
        f"acc.copyout accPtr(%device : {memref}) to varPtr(%a : {memref}) {attributes}",
    ]
    return _function(name, f"%a: {memref}, %i: index", body)


def _loop(chooser: random.Random, name: str, element: str, memref: str) -> str:
    levels = chooser.choice(("", "gang ", "gang vector ", "worker ", "tile({%step : index}) "))
    mode = "independent" if levels else chooser.choice(("seq", "auto_"))
    body = [
        "%first = arith.constant 0 : index",
        "%step = arith.constant 1 : index",
        "acc.parallel {",
        (
            f"  acc.loop {levels}control(%i : index) = (%first : index) to (%n : index)"
            " step (%step : index) {"
        ),
        f"    memref.store %value, %a[%i] : {memref}",
        "    acc.yield",
        (
            f"  }} attributes {{inclusiveUpperbound = array<i1: false>,"
            f" {mode} = [#acc.device_type<none>]}}"
        ),
        "  acc.yield",
        "}",
    ]
    return _function(name, f"%a: {memref}, %value: {element}, %n: index", body)


def _lifetime(chooser: random.Random, name: str, _element: str, memref: str) -> str:
    entry = chooser.choice(("create", "copyin"))
    body = [
        f"%entered = acc.{entry} varPtr(%a : {memref}) -> {memref} {{structured = false}}",
        f"acc.enter_data if(%offload) dataOperands(%entered : {memref})",
        f"%updated = acc.update_device varPtr(%a : {memref}) -> {memref}",
        f"acc.update dataOperands(%updated : {memref})",
        f"%found = acc.getdeviceptr varPtr(%a : {memref}) -> {memref}",
        f"acc.exit_data dataOperands(%found : {memref})",
        f"acc.delete accPtr(%found : {memref}) {{structured = false}}",
    ]
    return _function(name, f"%a: {memref}, %offload: i1", body)


def _routine(chooser: random.Random, name: str, _element: str, memref: str) -> str:
    level = chooser.choice(("gang", "worker", "vector", "seq"))
    callee = (
        f"acc.routine @{name}_info func(@{name}_callee) {level}\n"
        f"func.func private @{name}_callee({memref})"
        f" attributes {{acc.routine_info = #acc.routine_info<[@{name}_info]>}}\n"
    )
    call = f"  func.call @{name}_callee(%a) : ({memref}) -> ()"
    return callee + _function(name, f"%a: {memref}", ["acc.parallel {", call, "  acc.yield", "}"])


def _atomic(chooser: random.Random, name: str, element: str, _memref: str) -> str:
    body = [
        f"acc.atomic.update %cell : memref<{element}> {{",
        f"^bb0(%old: {element}):",
        f"  %new = {_add(element)} %old, %value : {element}",
        f"  acc.yield %new : {element}",
        "}",
    ]
    if chooser.random() < 0.5:
        body.append(f"acc.atomic.write %cell = %value : memref<{element}>, {element}")
    return _function(name, f"%cell: memref<{element}>, %value: {element}", body)
