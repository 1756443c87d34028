"""Runs a program of `programs` on a small device, element by element, and lists what goes wrong.

It shares nothing with the analysis. Each write makes a new version of an element, and a read is
wrong if its copy does not have the latest one.
"""

from collections import Counter
from itertools import count

from tests.analysis.flow.programs import (
    ALL,
    ARGUMENT,
    ARRAYS,
    LOCALS,
    SCALAR,
    Clause,
    Directive,
    Host,
    Kernel,
    Wait,
)


def _elements(name, section):
    return {0} if name == SCALAR else set(range(section[0], section[1] + 1))


class Device:
    def __init__(self, *, is_present, flag):
        """Whether the caller has mapped the argument, and the value of its condition."""
        self.flag = flag
        self.faults = []
        self.versions = count(1)
        self.latest = {name: dict.fromkeys(_elements(name, ALL), 0) for name in (*ARRAYS, SCALAR)}
        self.copies = {"host": {name: dict(own) for name, own in self.latest.items()}, "device": {}}
        self.counts = Counter()
        self.pending = []
        if is_present:
            self.enter(Clause("copyin", ARGUMENT), "caller", None)

    def fault(self, kind, name):
        self.faults.append((kind, name))

    def use(self, side, name, elements, is_write, queue):
        for other, *same, theirs, they_write in self.pending:
            is_unordered = other != queue and same == [side, name]
            if is_unordered and elements & theirs and (is_write or they_write):
                self.fault("async", name)
        if queue:
            self.pending.append((queue, side, name, elements, is_write))

    def access(self, side, name, elements, is_write, queue=None):
        self.use(side, name, elements, is_write, queue)
        copy = self.copies[side][name]
        if not elements <= copy.keys():
            self.fault("bounds", name)
        for element in elements & copy.keys():
            if is_write:
                copy[element] = self.latest[name][element] = next(self.versions)
            elif copy[element] != self.latest[name][element]:
                self.fault("stale", name)

    def transfer(self, name, section, target, queue):
        source = "host" if target == "device" else "device"
        elements = _elements(name, section) & self.copies["device"][name].keys()
        self.use(source, name, elements, False, queue)
        old, new = self.copies[target][name], self.copies[source][name]
        self.use(target, name, elements, False, queue)
        self.use(target, name, {one for one in elements if old[one] != new[one]}, True, queue)
        for element in elements:
            old[element] = new[element]

    def check_section(self, clause):
        if not _elements(clause.name, clause.section) <= self.copies["device"][clause.name].keys():
            self.fault("partly present", clause.name)

    def enter(self, clause, kind, queue, *, is_implicit=False):
        name, device = clause.name, self.copies["device"]
        if name in device:
            if not is_implicit:
                self.check_section(clause)
        else:
            device[name] = dict.fromkeys(_elements(name, clause.section))
            if clause.word == "present":
                self.fault("absent", name)
            if clause.word in ("copy", "copyin", "present"):
                self.transfer(name, clause.section, "device", queue)
        self.counts[name, kind] += 1

    def exit(self, clause, kind, queue):
        name = clause.name
        if not self.counts[name, kind]:
            return
        self.counts[name, kind] -= 1
        if not any(self.counts[name, one] for one in ("structured", "dynamic", "caller")):
            if clause.word in ("copy", "copyout"):
                self.transfer(name, clause.section, "host", queue)
            self.use("device", name, _elements(name, ALL), True, queue)
            del self.copies["device"][name]

    def run(self, body):
        for statement in body:
            if isinstance(statement, Host):
                elements = _elements(statement.name, statement.section)
                self.access("host", statement.name, elements, statement.is_write)
            elif isinstance(statement, Kernel):
                self.kernel(statement)
            elif isinstance(statement, Directive):
                self.directive(statement)
            elif isinstance(statement, Wait):
                self.pending = [
                    one for one in self.pending if statement.queue not in (None, one[0])
                ]
            else:
                for clause in statement.clauses:
                    self.enter(clause, "structured", None)
                for _ in range({"repeat": 3, "if": self.flag}.get(statement.kind, 1)):
                    self.run(statement.body)
                for clause in statement.clauses:
                    self.exit(clause, "structured", None)

    def directive(self, statement):
        clause = statement.clause
        if statement.kind == "enter":
            self.enter(clause, "dynamic", None)
        elif statement.kind == "exit":
            if clause.name in self.copies["device"]:
                self.check_section(clause)
            self.exit(clause, "dynamic", None)
        elif clause.name in self.copies["device"]:
            self.check_section(clause)
            target = "host" if clause.word == "self" else "device"
            self.transfer(clause.name, clause.section, target, statement.queue)
        else:
            self.fault("absent", clause.name)

    def kernel(self, kernel):
        form, queue = kernel.form, kernel.queue
        target = SCALAR if form in ("sum", "reduce") else kernel.target
        used = [target] if form == "fill" else [kernel.source, target]
        named = [clause.name for clause in kernel.clauses]
        is_private = form == "sum" and SCALAR not in named and kernel.construct != "kernels"
        implied = [
            Clause("copy", name)
            for name in dict.fromkeys(used)
            if name not in named and not (name == SCALAR and is_private)
        ]
        for clause in (*kernel.clauses, *implied):
            self.enter(clause, "structured", queue, is_implicit=clause in implied)
        is_parallel = kernel.construct == "parallel"
        if is_parallel and (
            form in ("sum", "first") or (form == "shift" and kernel.source == target)
        ):
            self.fault("race", target)
        for index in sorted(_elements(kernel.source, kernel.section)):
            if form != "fill":
                self.access("device", kernel.source, {index + (form == "shift")}, False, queue)
            if target == SCALAR and not is_private:
                self.access("device", SCALAR, {0}, False, queue)
            if not is_private:
                self.access(
                    "device",
                    target,
                    {0 if form == "first" or target == SCALAR else index},
                    True,
                    queue,
                )
        if is_private:
            self.access("host", SCALAR, {0}, False)
            self.latest[SCALAR][0] = next(self.versions)
        for clause in (*implied, *kernel.clauses):
            self.exit(clause, "structured", queue)

    def finish(self):
        for name in (*LOCALS, SCALAR):
            self.use("host", name, _elements(name, ALL), True, None)
            if name in self.copies["device"]:
                self.fault("freed", name)


def runs(program):
    """By the value of the condition, the faults with the argument absent and present."""
    found = []
    for flag in (0, 1):
        devices = [Device(is_present=is_present, flag=flag) for is_present in (False, True)]
        for device in devices:
            device.run(program)
            device.finish()
        found.append([device.faults for device in devices])
    return found


def is_right(program):
    return not any(faults for pair in runs(program) for faults in pair)


def loses_a_result(program):
    """Whether a caller that reads the argument afterwards would find an old value."""
    return any(
        ("stale", ARGUMENT) in pair[0] for pair in runs((*program, Host(False, ARGUMENT, ALL)))
    )
