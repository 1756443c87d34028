"""A program of `programs` as Fortran, and as memref IR."""

from itertools import count

from tests.analysis.flow.programs import ALL, ARRAYS, SCALAR, SIZE, Directive, Host, Kernel, Wait

_ASSIGNMENTS = {
    "fill": "{t}(i) = 1",
    "map": "{t}(i) = {u}(i)",
    "shift": "{t}(i) = {u}(i + 1)",
    "first": "{t}(1) = {u}(i)",
    "sum": "s = s + {u}(i)",
    "reduce": "s = s + {u}(i)",
}
_DECLARATIONS = f"real :: a({SIZE}), b({SIZE}), d({SIZE}), s, out\nlogical :: flag\ninteger :: i"


def _section(name, section):
    return (
        name if name == SCALAR or section == ALL else f"{name}({section[0] + 1}:{section[1] + 1})"
    )


def _clauses(clauses, queue=None):
    written = [f"{clause.word}({_section(clause.name, clause.section)})" for clause in clauses]
    return " ".join([*written, *([f"async({queue})"] if queue else [])])


def fortran(program, name):
    procedures, numbers = [], count()

    def lines(body, depth):
        for one in body:
            if isinstance(one, Host):
                element = one.name if one.name == SCALAR else f"{one.name}(i)"
                yield f"do i = {one.section[0] + 1}, {one.section[1] + 1}"
                yield f"{element} = 2" if one.is_write else f"out = out + {element}"
                yield "end do"
            elif isinstance(one, Kernel):
                reduction = " reduction(+:s)" * (one.form == "reduce")
                yield f"!$acc {one.construct} loop{reduction} {_clauses(one.clauses, one.queue)}"
                yield f"do i = {one.section[0] + 1}, {one.section[1] + 1}"
                yield _ASSIGNMENTS[one.form].format(t=one.target, u=one.source)
                yield "end do"
            elif isinstance(one, Directive):
                kind = "update" if one.kind == "update" else f"{one.kind} data"
                yield f"!$acc {kind} {_clauses([one.clause], one.queue)}"
            elif isinstance(one, Wait):
                yield f"!$acc wait({one.queue})" if one.queue else "!$acc wait"
            elif one.kind == "call":
                callee = f"{name}_{next(numbers)}"
                head = f"subroutine {callee}(a, b, d, s, out, flag)"
                procedures.append("\n".join([head, _DECLARATIONS, *lines(one.body, 0), "end"]))
                yield f"call {callee}(a, b, d, s, out, flag)"
            else:
                first, last = {
                    "data": (f"!$acc data {_clauses(one.clauses)}", "!$acc end data"),
                    "repeat": (f"do k{depth} = 1, 3", "end do"),
                    "if": ("if (flag) then", "end if"),
                }[one.kind]
                yield from (first, *lines(one.body, depth + 1), last)

    head = f"subroutine {name}(d, out, flag)", _DECLARATIONS, "a = 0", "b = 0", "s = 0"
    own = "\n".join([*head, *lines(program, 0), "end"])
    return "\n".join([own, *procedures]) + "\n"


_TYPES = {**dict.fromkeys(ARRAYS, f"memref<{SIZE}xf32>"), SCALAR: "memref<f32>"}
_CONSTANTS = [f"%c{number} = arith.constant {number} : index" for number in range(SIZE + 1)]
_PARAMETERS = ", ".join(f"%{name}: {type_}" for name, type_ in _TYPES.items())
RECIPE = """acc.reduction.recipe @add : memref<f32> reduction_operator <add> init {
^bb0(%x: memref<f32>):
  acc.yield %x : memref<f32>
} combiner {
^bb0(%x: memref<f32>, %y: memref<f32>):
  acc.yield %x : memref<f32>
}
"""


class _Memref:
    def __init__(self, name):
        self.name = name
        self.numbers = count()
        self.functions = []

    def function(self, head, before, body):
        lines = [*_CONSTANTS, "%one = arith.constant 1.0 : f32", *before, *self.lines(body)]
        self.functions.append("\n".join([f"func.func {head} {{", *lines, "return", "}"]))

    def data(self, clauses, queue, *, is_structured=True):
        """The ops before a directive, its clauses, and the ops after it."""
        before, after, values = [], [], []
        queued = f" async(%c{queue} : index)" if queue else ""
        structured = f"structured = {str(is_structured).lower()}"
        for clause in clauses:
            word, type_, value = clause.word, _TYPES[clause.name], f"%v{next(self.numbers)}"
            entry = {"copy": "copyin", "copyout": "create", "device": "update_device"}.get(
                word, word
            )
            is_lookup = word == "self" or (not is_structured and word in ("copyout", "delete"))
            said = {"self": "update_self", "device": "update_device"}.get(word, word)
            facts = f"{{dataClause = #acc<data_clause acc_{said}>, {structured}}}"
            bounds = ""
            if clause.section != ALL:
                low, high = clause.section
                before.append(
                    f"{value}b = acc.bounds lowerbound(%c{low} : index) "
                    f"upperbound(%c{high} : index)"
                )
                bounds = f" bounds({value}b)"
            host = f"varPtr(%{clause.name} : {type_})"
            before.append(
                f"{value} = acc.{'getdeviceptr' if is_lookup else entry} "
                f"{host}{bounds}{queued} -> {type_} {facts}"
            )
            device = f"accPtr({value} : {type_}){bounds}{queued}"
            if word in ("copy", "copyout", "self"):
                after.append(
                    f"acc.{'update_host' if word == 'self' else 'copyout'} "
                    f"{device} to {host} {facts}"
                )
            elif is_structured or is_lookup:
                after.append(f"acc.delete {device} {facts}")
            values.append((value, type_))
        operands = " : ".join(", ".join(column) for column in zip(*values, strict=True))
        return before, (f" dataOperands({operands})" if values else "") + queued, after

    def kernel(self, one):
        before, clauses, after = self.data(one.clauses, one.queue)
        inner, scalar, reduction = [], "%s", ""
        if one.form == "reduce":
            inner = ["%r = acc.reduction varPtr(%s : memref<f32>) recipe(@add) -> memref<f32>"]
            scalar, reduction = "%r", "reduction(%r : memref<f32>) "
        body = ["%j = arith.addi %i, %c1 : index"]
        if one.form != "fill":
            body.append(
                f"%x = memref.load %{one.source}[%{'j' if one.form == 'shift' else 'i'}] "
                f": {_TYPES['a']}"
            )
        if one.form in ("sum", "reduce"):
            body += [
                f"%y = memref.load {scalar}[] : memref<f32>",
                "%z = arith.addf %x, %y : f32",
                f"memref.store %z, {scalar}[] : memref<f32>",
            ]
        else:
            value, index = (
                "%one" if one.form == "fill" else "%x",
                "c0" if one.form == "first" else "i",
            )
            body.append(f"memref.store {value}, %{one.target}[%{index}] : {_TYPES['a']}")
        mode = {"parallel": "independent", "serial": "seq", "kernels": "auto_"}[one.construct]
        low, high = one.section
        return [
            *before,
            f"acc.{one.construct} combined(loop){clauses} {{",
            *inner,
            f"acc.loop combined({one.construct}) {reduction}"
            f"control(%i : index) = (%c{low} : index) to (%c{high + 1} : index) "
            "step (%c1 : index) {",
            *body,
            "acc.yield",
            f"}} attributes {{{mode} = [#acc.device_type<none>]}}",
            "acc.terminator" if one.construct == "kernels" else "acc.yield",
            "}",
            *after,
        ]

    def lines(self, body):
        for one in body:
            if isinstance(one, Host):
                element = f"%{one.name}[{'' if one.name == SCALAR else '%i'}] : {_TYPES[one.name]}"
                yield f"scf.for %i = %c{one.section[0]} to %c{one.section[1] + 1} step %c1 {{"
                yield (
                    f"memref.store %one, {element}"
                    if one.is_write
                    else f"%x = memref.load {element}"
                )
                yield "}"
            elif isinstance(one, Kernel):
                yield from self.kernel(one)
            elif isinstance(one, Directive):
                before, clauses, after = self.data([one.clause], one.queue, is_structured=False)
                name = "update" if one.kind == "update" else f"{one.kind}_data"
                yield from (*before, f"acc.{name}{clauses}", *after)
            elif isinstance(one, Wait):
                yield f"acc.wait(%c{one.queue} : index)" if one.queue else "acc.wait"
            elif one.kind == "data":
                before, clauses, after = self.data(one.clauses, None)
                yield from (
                    *before,
                    f"acc.data{clauses} {{",
                    *self.lines(one.body),
                    "acc.terminator",
                    "}",
                    *after,
                )
            elif one.kind == "call":
                callee = f"@{self.name}_{next(self.numbers)}"
                self.function(f"{callee}({_PARAMETERS}, %flag: i1)", [], one.body)
                signature = f"({', '.join(_TYPES.values())}, i1) -> ()"
                yield f"func.call {callee}(%a, %b, %d, %s, %flag) : {signature}"
            else:
                loop = f"scf.for %k{next(self.numbers)} = %c0 to %c3 step %c1 {{"
                yield from (
                    loop if one.kind == "repeat" else "scf.if %flag {",
                    *self.lines(one.body),
                    "}",
                )


def memref(program, name):
    printer = _Memref(name)
    locals_ = [f"%{one} = memref.alloca() : {_TYPES[one]}" for one in "abs"]
    printer.function(f"@{name}(%d: {_TYPES['d']}, %flag: i1)", locals_, program)
    return "\n".join(printer.functions) + "\n"
