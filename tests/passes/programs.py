"""Random valid programs, whose names repeat and whose layout is awkward."""

import random

_M = "memref<i32>"
_SEQ = "seq = [#acc.device_type<none>]"
_PRELUDE = f"""\
memref.global @variable : {_M} = dense<0>
memref.global constant @fixed : {_M} = dense<1>
acc.private.recipe @recipe : {_M} init {{
^bb0(%a: {_M}):
  %0 = memref.get_global @fixed : {_M}
  acc.yield %a : {_M}
}}"""
_FUNCTIONS = 4


class _Program:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = _PRELUDE.split("\n")

    def function(self, number):
        attributes, kind = "", self.random.choice(["", "routine_info", "specialized_routine"])
        if kind:
            level = self.random.choice(["seq", "vector", "worker"])
            link = f"[@r{number}]" if kind == "routine_info" else f'@r{number}, <{level}>, "f"'
            attributes = f" attributes {{acc.{kind} = #acc.{kind}<{link}>}}"
            self.lines.append(f"acc.routine @r{number} func(@f{number}) {level}")
        self.lines.append(f"func.func @f{number}(%a: {_M}, %n: i32, %k: index){attributes} {{")
        self.block({"%a": _M, "%n": "i32", "%k": "index"}, 1, "return")
        self.lines.append("}")

    def block(self, outer, depth, terminator):
        values = dict(outer)
        for _ in range(self.random.randint(1, 4 if depth < 3 else 2)):
            makers = [self.load, self.store, self.address, self.call, self.atomic, self.transfer]
            makers += [self.construct, self.construct, self.loop, self.branch] * (depth < 4)
            self.random.choice(makers)(values, depth)
        if terminator.startswith("acc") and self.random.random() < 0.15:
            self.add(depth, "cf.br ^next")
            self.add(depth - 1, "^next:")
            self.store(values, depth)
        self.add(depth, terminator)

    def add(self, depth, text):
        self.lines.append("  " * depth + text)

    def pick(self, values, type_):
        return self.random.choice([name for name in values if values[name] == type_])

    def define(self, values, type_):
        names = ["%0", "%x", "%1", "%lb", "%v0", "%c1_i32", "%c1", *(f"%y{n}" for n in range(99))]
        name = self.random.choice([name for name in names if name not in values][:3])
        values[name] = type_
        return name

    def entry(self, values, depth, op, recipe=""):
        variable = self.pick(values, _M)
        name = self.define(values, _M)
        self.add(depth, f"{name} = acc.{op} varPtr({variable} : {_M}){recipe} -> {_M}")
        return f"({name} : {_M})", f"({variable} : {_M})"

    def load(self, values, depth):
        address = self.pick(values, _M)
        self.add(depth, f"{self.define(values, 'i32')} = memref.load {address}[] : {_M}")

    def store(self, values, depth):
        self.add(
            depth, f"memref.store {self.pick(values, 'i32')}, {self.pick(values, _M)}[] : {_M}"
        )

    def address(self, values, depth):
        symbol = self.random.choice(["@variable", "@variable", "@fixed"])
        self.add(depth, f"{self.define(values, _M)} = memref.get_global {symbol} : {_M}")
        self.store(values, depth)

    def call(self, values, depth):
        callee, type_ = f"@f{self.random.randrange(_FUNCTIONS)}", f"({_M}, i32, index) -> ()"
        self.add(depth, f"func.call {callee}({self.pick(values, _M)}, %n, %k) : {type_}")

    def atomic(self, values, depth):
        address, value = self.pick(values, _M), self.pick(values, "i32")
        if self.random.random() < 0.4:
            self.add(depth, f"acc.atomic.write {address} = {value} : {_M}, i32")
            return
        inner = dict(values)
        old, new = self.define(inner, "i32"), self.define(inner, "i32")
        self.add(depth, f"acc.atomic.update {address} : {_M} {{")
        self.add(depth, f"^bb0({old}: i32):")
        self.add(depth + 1, f"{new} = arith.addi {old}, {value} : i32")
        self.add(depth + 1, f"acc.yield {new} : i32")
        self.add(depth, "}")

    def transfer(self, values, depth):
        device, _ = self.entry(values, depth, "create")
        self.add(depth, f"acc.enter_data dataOperands{device}")

    def construct(self, values, depth):
        device, host = self.entry(values, depth, "copyin")
        name = self.random.choice(["parallel", "serial", "serial", "kernels", "data"])
        self.add(depth, f"acc.{name} dataOperands{device} {{")
        self.block(values, depth + 1, "acc.yield" if name[-1] == "l" else "acc.terminator")
        self.add(depth, "}")
        self.add(depth, f"acc.copyout accPtr{device} to varPtr{host}")

    def loop(self, values, depth):
        private, _ = self.entry(values, depth, "private", " recipe(@recipe)")
        inner = dict(values)
        types = self.random.choices(["i32", "index"], k=self.random.randint(1, 2))
        bounds = f"({', '.join(self.pick(values, one) for one in types)} : {', '.join(types)})"
        variables = ", ".join(f"{self.define(inner, one)} : {one}" for one in types)
        control = f"control({variables}) = {bounds} to {bounds} step {bounds}"
        self.add(depth, f"acc.loop private{private} {control} {{")
        self.block(inner, depth + 1, "acc.yield")
        inclusive = ", ".join(self.random.choice(["true", "false"]) for _ in types)
        self.add(depth, f"}} attributes {{inclusiveUpperbound = array<i1: {inclusive}>, {_SEQ}}}")

    def branch(self, values, depth):
        inner = dict(values)
        self.add(depth, f"scf.for {self.define(inner, 'index')} = %k to %k step %k {{")
        self.block(inner, depth + 1, "scf.yield")
        self.add(depth, "}")


def plain_program(seed):
    program = _Program(seed)
    for number in range(_FUNCTIONS):
        program.function(number)
    return "\n".join(program.lines) + "\n"


def with_awkward_layout(text, seed):
    """Joins and wraps lines, and adds comments, each with a number of its own."""
    choose, pieces = random.Random(seed), []
    for number, line in enumerate(text.splitlines()):
        line, comment = line.partition("  //")[0], f"// note {number} é"
        if pieces and pieces[-1][-1:] != "\n":
            line = line.lstrip()
        elif choose.random() < 0.1:
            pieces.append(f"  {comment} above\n")
        if choose.random() < 0.1:
            line = line.replace(" varPtr", f" {comment} inside\n        varPtr")
        ends = ["\n"] * 5 + [f" {comment}\n", " ", "" if line[-1:] in "{}" else " "]
        pieces.append(line + choose.choice(ends))
    return "".join(pieces).replace("  ", choose.choice(["  ", "\t", "    "]))
