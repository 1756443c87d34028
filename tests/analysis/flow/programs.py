"""Seeded OpenACC programs: right ones, and the same with one thing changed."""

from dataclasses import dataclass, replace

SIZE = 8
LOCALS = ("a", "b")
ARGUMENT = "d"
ARRAYS = (*LOCALS, ARGUMENT)
SCALAR = "s"
ALL = (0, SIZE - 1)
SECTIONS = (ALL, ALL, ALL, (0, 3), (4, 7), (1, 6), (2, 2))
WORDS = ("copy", "copyin", "copyout", "create", "present")
QUEUES = (None, None, None, 1, 2)


@dataclass(frozen=True)
class Clause:
    word: str
    name: str
    section: tuple = ALL


@dataclass(frozen=True)
class Host:
    is_write: bool
    name: str
    section: tuple


@dataclass(frozen=True)
class Kernel:
    """`fill`: t[i] = 1. `map`: t[i] = u[i]. `shift`: t[i] = u[i + 1]. `first`: t[0] = u[i].
    `sum`: s += u[i], and `reduce` the same with a clause."""

    construct: str
    form: str
    target: str
    source: str
    section: tuple
    clauses: tuple
    queue: int | None


@dataclass(frozen=True)
class Directive:
    """`enter`, `exit` or `update`, whose word is `self` or `device`."""

    kind: str
    clause: Clause
    queue: int | None


@dataclass(frozen=True)
class Wait:
    queue: int | None


@dataclass(frozen=True)
class Nest:
    """`data`, `repeat` (three times), `if` (on an argument) or `call` (of a procedure)."""

    kind: str
    body: tuple
    clauses: tuple = ()


def _clause(random, name, words=WORDS):
    return Clause(random.choice(words), name, random.choice((ALL,) * 9 + ((0, 3), (1, 6))))


def _kernel(random):
    form = random.choice(("fill", "map", "map", "map", "shift", "reduce", "sum", "first"))
    target, source = random.choice(ARRAYS), random.choice(ARRAYS)
    section = random.choice(((0, 6), (1, 6)) if form == "shift" else SECTIONS[:-1])
    names = {"fill": [target], "sum": [source], "reduce": [source]}.get(form, [target, source])
    clauses = [_clause(random, name) for name in dict.fromkeys(names) if random.random() < 0.7]
    clauses += [Clause("copy", SCALAR)] * (form == "sum" and random.random() < 0.6)
    construct = random.choice(("parallel", "parallel", "serial", "kernels"))
    construct = "parallel" if form == "reduce" else construct
    return Kernel(construct, form, target, source, section, tuple(clauses), random.choice(QUEUES))


def _statement(random, depth):
    name, roll = random.choice(ARRAYS), random.random()
    if roll < 0.27:
        return _kernel(random)
    if roll < 0.52:
        name = random.choice((*ARRAYS, *ARRAYS, SCALAR))
        return Host(roll < 0.35, name, (0, 0) if name == SCALAR else random.choice(SECTIONS))
    if roll < 0.66:
        clause = Clause(random.choice(("self", "device")), name, random.choice(SECTIONS))
        return Directive("update", clause, random.choice(QUEUES))
    if roll < 0.73:
        return Directive("enter", Clause(random.choice(("copyin", "create")), name), None)
    if roll < 0.8:
        return Directive("exit", Clause(random.choice(("copyout", "delete")), name), None)
    if roll < 0.87 or depth > 1:
        return Wait(random.choice((None, 1, 2)))
    kind = random.choice(("data", "data", "data", "repeat", "repeat", "if", "call"))
    names = random.sample(ARRAYS, random.randint(1, 3)) if kind == "data" else ()
    return Nest(kind, (), tuple(_clause(random, name, WORDS[:4]) for name in names))


def procedures(body):
    """The bodies of those that it calls."""
    for statement in body:
        if isinstance(statement, Nest):
            yield from [statement.body] * (statement.kind == "call")
            yield from procedures(statement.body)


def _paths(body, path=()):
    """Of each place where a statement may be put."""
    for number in range(len(body) + 1):
        yield (*path, number)
    for number, statement in enumerate(body):
        if isinstance(statement, Nest):
            yield from _paths(statement.body, (*path, number))


def _spliced(body, path, change):
    """`change` gives what replaces the statements from a place to the end of their list."""
    number, *deeper = path
    if not deeper:
        return (*body[:number], *change(body[number:]))
    inner = replace(body[number], body=_spliced(body[number].body, deeper, change))
    return (*body[:number], inner, *body[number + 1 :])


def right_program(random, is_right, length=14):
    """Grown by statements that keep it right, alone or with one that undoes them at the end."""
    program, count = (), 0
    while count < length:
        path = random.choice(list(_paths(program)))
        new = [_statement(random, len(path) - 1)]
        if getattr(new[0], "queue", None) and not isinstance(new[0], Wait):
            new.append(Wait(random.choice((None, new[0].queue))))
        ending = []
        if isinstance(new[0], Directive) and new[0].kind == "enter":
            word = random.choice(("copyout", "delete"))
            ending = [Directive("exit", Clause(word, new[0].clause.name), None)]
        grown = _spliced(program, path, lambda rest, new=new, ending=ending: (*new, *rest, *ending))
        if is_right(grown):
            program, count = grown, count + 1
    return program


def _changed_clauses(random, clauses, words):
    number = random.randrange(len(clauses))
    new = replace(clauses[number], word=random.choice(words))
    if new.name != SCALAR and random.random() < 0.2:
        new = replace(clauses[number], section=(0, 3))
    return (*clauses[:number], *([new] if random.random() < 0.85 else []), *clauses[number + 1 :])


def _changed(random, statement):
    """What a statement becomes by one slip."""
    roll = random.random()
    if isinstance(statement, Kernel):
        if roll < 0.55 and statement.clauses:
            return [replace(statement, clauses=_changed_clauses(random, statement.clauses, WORDS))]
        if roll < 0.7:
            return [replace(statement, queue=random.choice((1, 2)))]
        if statement.form == "reduce":
            return [replace(statement, form="sum")]
        return [replace(statement, construct="parallel")]
    if isinstance(statement, Nest) and statement.clauses and roll < 0.8:
        clauses = _changed_clauses(random, statement.clauses, WORDS)
        return [replace(statement, clauses=clauses)] if clauses else list(statement.body)
    if isinstance(statement, Nest):
        return list(statement.body)
    return [_statement(random, 2), statement] if roll < 0.3 else []


def mutant(random, program):
    path = random.choice(list(_paths(program)))
    return _spliced(program, path, lambda rest: rest and (*_changed(random, rest[0]), *rest[1:]))
