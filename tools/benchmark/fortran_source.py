"""Generates varied, correct OpenACC Fortran from a seed.

Every procedure has the same dummy arguments and locals, so any statement fits any procedure and
any procedure can call an earlier one. The variety is in kinds, shapes, clauses and expressions.
"""

import random

PROCEDURES_PER_MODULE = 40
DERIVED_TYPE_USE_SHARE = 0.15

VERBS = ("advect", "blend", "damp", "filter", "gather", "project", "relax", "smooth", "sweep")
NOUNS = ("density", "energy", "flux", "heat", "momentum", "pressure", "tracer", "velocity")
REAL_KINDS = ("real(4)", "real(8)")
VECTORS = ("a", "b", "c")


def program(
    seed: int | str, procedures: int, *, derived_types: bool = True, hints: bool = False
) -> str:
    """Modules that hold `procedures` subroutines in all, and the routines that they call.

    With `hints`, the subroutines are shorter, the functions have no `routine` directive, and some
    loops give sizes to their levels.
    """
    sizes = random.Random(f"{seed}/sizes")
    modules = []
    for first in range(0, procedures, PROCEDURES_PER_MODULE):
        writer = _ModuleWriter(f"{seed}/{first}", f"physics_{first}", derived_types, hints)
        count = min(PROCEDURES_PER_MODULE, procedures - first)
        modules.append(writer.module([sizes.randint(1, 1 if hints else 4) for _ in range(count)]))
    return "\n".join(modules)


def one_long_procedure(seed: int | str, constructs: int) -> str:
    """A module that is almost entirely one subroutine of `constructs` OpenACC constructs."""
    return _ModuleWriter(seed, "monolith", derived_types=False, hints=False).module([constructs])


def _indented(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _awaited(lines: list[str]) -> list[str]:
    return [*lines, "!$acc wait"] if any("async" in line for line in lines) else lines


class _ModuleWriter:
    def __init__(self, seed: int | str, name: str, derived_types: bool, hints: bool) -> None:
        self._hints = hints
        self._random = random.Random(seed)
        self._pick = self._random.choice
        self._between = self._random.randint
        self._name = name
        self._real = self._pick(REAL_KINDS)
        self._type_name = f"{self._pick(NOUNS)}_state" if derived_types else None
        self._functions: list[str] = []
        self._vector_routines: list[str] = []
        self._subroutines: list[str] = []
        self._names_given = 0

    def module(self, constructs_per_procedure: list[int]) -> str:
        declarations = [
            "implicit none",
            f"{self._real} :: gain = {self._number()}, table({self._between(8, 64)})",
            "!$acc declare copyin(gain) create(table)",
            *self._derived_type(),
        ]
        procedures = []
        for index, constructs in enumerate(constructs_per_procedure):
            if index % 5 == 0:
                procedures += self._function()
            if index % 12 == 3:
                procedures += self._vector_routine()
            uses_type = index == 0 or self._chance(DERIVED_TYPE_USE_SHARE)
            procedures += self._subroutine(constructs, uses_type and self._type_name is not None)
        lines = [f"module {self._name}", *_indented(declarations), "contains"]
        return "\n".join([*lines, *_indented(procedures), "end module", ""])

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _some(self, *clauses: str) -> str:
        return " ".join(clause for clause in clauses if self._chance(0.3))

    def _fresh_name(self) -> str:
        self._names_given += 1
        return f"{self._pick(VERBS)}_{self._pick(NOUNS)}_{self._names_given}"

    def _number(self) -> str:
        return f"{self._between(1, 999) / 100}"

    def _derived_type(self) -> list[str]:
        """flang describes each derived type in globals whose lines run to 7,500 characters."""
        if self._type_name is None:
            return []
        forms = ("integer :: {}", "real :: {}(3)", "real(8), allocatable :: {}(:, :)")
        components = [
            f"{self._real}, allocatable :: values(:)",
            *(self._pick(forms).format(self._fresh_name()) for _ in range(self._between(1, 3))),
        ]
        return [f"type {self._type_name}", *_indented(components), "end type"]

    def _expression(self, leaves: list[str], depth: int = 2) -> str:
        if depth == 0 or self._chance(0.15):
            return self._pick(leaves)
        left, right = self._expression(leaves, depth - 1), self._expression(leaves, depth - 1)
        forms = [
            f"({left} {self._pick('+-*')} {right})",
            f"({left} {self._pick('+-*/')} {self._number()})",
            f"{self._pick(('min', 'max', 'sign'))}({left}, {right})",
            f"{self._pick(('abs', 'sin', 'cos', 'exp', 'tanh'))}({left})",
        ]
        if self._functions:
            forms.append(f"{self._pick(self._functions)}({left})")
        return self._pick(forms)

    def _function(self) -> list[str]:
        name = self._fresh_name()
        directive = [] if self._hints else ["!$acc routine seq"]
        value = self._expression(["x", "x", "gain", "table(2)"])
        self._functions.append(name)
        body = [*directive, f"{self._real}, intent(in) :: x", f"{name} = {value}"]
        return [f"{self._real} function {name}(x)", *_indented(body), "end function"]

    def _vector_routine(self) -> list[str]:
        name = self._fresh_name()
        self._vector_routines.append(name)
        body = [
            "!$acc routine vector",
            "integer :: n, i",
            f"{self._real} :: row(n)",
            "!$acc loop vector",
            *self._do("i", [f"row(i) = {self._expression(['row(i)', 'gain'])}"]),
        ]
        return [f"subroutine {name}(row, n)", *_indented(body), "end subroutine"]

    def _subroutine(self, constructs: int, uses_type: bool) -> list[str]:
        name = self._fresh_name()
        shapes = ("(n)", "(n)", "(:)", "(0:n)")
        vectors = ", ".join(vector + self._pick(shapes) for vector in VECTORS)
        body = ["integer :: n, i, j", f"{self._real} :: {vectors}, grid(n, n), total, t"]
        if uses_type:
            body += [f"type({self._type_name}) :: state", *self._deep_copy()]
        for _ in range(constructs):
            body += _awaited(self._construct())
        self._subroutines.append(name)
        header = f"subroutine {name}(a, b, c, grid, n, total)"
        return [header, *_indented(body), "end subroutine"]

    def _construct(self) -> list[str]:
        return self._pick(
            (
                self._map,
                self._map,
                self._stencil,
                self._reduction,
                self._data_region,
                self._unstructured_data,
                self._serial,
                self._atomic,
                self._rows,
                self._host_code,
            )
        )()

    def _do(self, index: str, body: list[str], bounds: str = "1, n") -> list[str]:
        return [f"do {index} = {bounds}", *_indented(body), "end do"]

    def _queueing(self) -> str:
        return self._some(f"async({self._between(1, 4)})", f"wait({self._between(5, 8)})")

    def _launch(self) -> str:
        return self._some(
            f"num_gangs({2 ** self._between(2, 9)})",
            f"vector_length({2 ** self._between(5, 8)})",
            f"if(n > {self._between(10, 5000)})",
            self._queueing(),
            f"device_type({self._pick(('nvidia', 'radeon'))}) num_workers({self._between(2, 8)})",
        )

    def _map(self) -> list[str]:
        target, first, second = self._random.sample(VECTORS, 3)
        value = self._expression([f"{first}(i)", f"{second}(i)", "gain"])
        body = [f"t = {value}", f"{target}(i) = t + {first}(i) * {second}(i)"]
        if self._chance(0.3):
            body.append(f"if (t > {self._number()}) {target}(i) = {self._expression(['t'], 1)}")
        data = self._some(f"copyin({first}, {second}(1:n))", f"copyout({target})")
        levels = self._pick(("", "gang", "gang vector", "gang worker vector", "independent"))
        if self._hints and self._chance(0.7):
            levels = "gang(num: 8) vector(length: 64)"
        construct = self._pick(("parallel", "parallel", "kernels"))
        if "(" in levels:
            return [
                f"!$acc parallel {data}",
                f"!$acc loop {levels} private(t)",
                *self._do("i", body),
                "!$acc end parallel",
            ]
        directive = f"!$acc {construct} loop {levels} private(t) {data} {self._launch()}"
        return [directive, *self._do("i", body)]

    def _stencil(self) -> list[str]:
        value = self._expression(["a(i - 1)", "a(i + 1)", "b(j)", "grid(i, j)"])
        inner = self._do("i", [f"grid(i, j) = {value}"], "2, n - 1")
        schedule = self._pick(("collapse(2)", f"tile({2 ** self._between(2, 5)}, 8)", "gang"))
        if schedule == "gang":
            inner.insert(0, f"!$acc loop {self._pick(('vector', 'worker', 'seq', 'auto'))}")
        return [
            f"!$acc parallel copy(grid) {self._launch()}",
            f"!$acc loop {schedule}",
            *self._do("j", inner),
            "!$acc end parallel",
        ]

    def _reduction(self) -> list[str]:
        operator = self._pick(("+", "*", "max", "min"))
        term = self._expression(["a(i)", "b(i)", "grid(i, 1)"], 1)
        value = f"{operator}(total, {term})" if operator.isalpha() else f"total {operator} {term}"
        directive = f"!$acc parallel loop reduction({operator}:total) {self._launch()}"
        return [directive, *self._do("i", [f"total = {value}"])]

    def _data_region(self) -> list[str]:
        clauses = f"copy(c) {self._pick(('present', 'no_create'))}(grid)"
        inner = _awaited(self._serial()) + _awaited(self._pick((self._stencil, self._reduction))())
        return [f"!$acc data {clauses}", *inner, "!$acc end data"]

    def _unstructured_data(self) -> list[str]:
        vector, queueing = self._pick(VECTORS), self._queueing()
        return [
            f"!$acc enter data copyin({vector}) {queueing}",
            f"!$acc parallel loop present({vector}) {queueing}",
            *self._do("i", [f"{vector}(i) = {vector}(i) * {self._number()}"]),
            f"!$acc update self({vector}) {queueing}",
            f"!$acc exit data delete({vector}) {queueing} {self._some('finalize')}",
        ]

    def _serial(self) -> list[str]:
        recurrence = f"c(i) = c(i - 1) + {self._expression(['a(i)', 'gain'], 1)}"
        return [
            f"!$acc serial copy(c) {self._queueing()}",
            "!$acc loop seq",
            *self._do("i", [recurrence], "2, n"),
            "!$acc end serial",
        ]

    def _atomic(self) -> list[str]:
        slot = f"c(mod(i, {self._between(2, 16)}) + 1)"
        body = ["!$acc atomic update", f"{slot} = {slot} {self._pick('+*')} a(i)"]
        return [f"!$acc parallel loop copy(c) {self._launch()}", *self._do("i", body)]

    def _rows(self) -> list[str]:
        if not self._vector_routines:
            return self._map()
        call = f"call {self._pick(self._vector_routines)}(grid(:, j), n)"
        return ["!$acc parallel loop gang copy(grid)", *self._do("j", [call])]

    def _host_code(self) -> list[str]:
        statements = [
            f"print *, '{self._pick(NOUNS)}', total",
            f"total = {self._pick(('sum', 'maxval'))}({self._pick(VECTORS)}) * {self._number()}",
            f"where (a(1:n) < 0) b(1:n) = {self._number()}",
        ]
        if self._subroutines:
            statements += [f"call {self._pick(self._subroutines)}(a, b, c, grid, n, total)"] * 3
        return [self._pick(statements)]

    def _deep_copy(self) -> list[str]:
        value = self._expression(["a(i)", "gain"], 1)
        return [
            "allocate(state%values(n))",
            "!$acc parallel loop copyin(state) copyout(state%values)",
            *self._do("i", [f"state%values(i) = {value}"]),
        ]
