"""Calls to routines that have no host version."""

from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.routines import ROUTINE, ROUTINE_INFO, SPECIALIZED, routines_of
from acc_lsp.checks.examples import CALL_OF_G, construct, routine
from acc_lsp.checks.rule import Findings, Related, Rule, Severity, section_check
from acc_lsp.dialect import traits as t
from acc_lsp.syntax.tree import Op

_NOHOST: Final = routine("g", "seq nohost")

ON_HOST: Final = Rule(
    "nohost-call",
    Severity.WARNING,
    "A `nohost` routine is called on the host.",
    "Only its device version is compiled, so the call will not link.",
    bad=f"{_NOHOST}func.func @f() {{\n  {CALL_OF_G}  return\n}}\n",
    good=_NOHOST + construct("serial", CALL_OF_G),
    in_tests=False,
)
IN_HOST_ROUTINE: Final = Rule(
    "nohost-call-in-routine",
    Severity.HINT,
    "A `nohost` routine is called by a routine that is also compiled for the host.",
    "The caller's host version has nothing to call. That does no harm as long as it is discarded.",
    bad=_NOHOST + routine("f", "seq", CALL_OF_G),
    good=_NOHOST + routine("f", "seq nohost", CALL_OF_G),
)

_DEVICE_ATTRIBUTES: Final = frozenset({SPECIALIZED, "cuf.proc_attr"})


def _is_nohost(routine: Op) -> bool:
    return "nohost" in routine.parsed.attributes


def _caller(call: Op) -> Op | None:
    """The function that a call is in, unless something around the call may offload it."""
    function = None
    for owner in call.ancestors():
        parsed = owner.parsed
        is_offloaded = parsed.traits & t.COMPUTE or (
            parsed.traits & t.ACC and parsed.traits & t.ISOLATED
        )
        is_device = is_offloaded or parsed.name.startswith("gpu.")
        is_device = is_device or not _DEVICE_ATTRIBUTES.isdisjoint(parsed.attributes)
        if is_device or parsed.broken or not parsed.traits & t.KNOWN:
            return None
        if function is None and parsed.traits & t.FUNCTION:
            function = owner
    return function


def _has_routine(function: Op, index: Index) -> bool:
    return ROUTINE_INFO in function.parsed.attributes or bool(routines_of(function, index))


def _implicit_routines(functions: set[Op], index: Index) -> set[Op]:
    """Those that device code may reach, so that they will become routines, and some others."""
    callees: dict[Op, list[Op]] = {}
    reached: list[Op] = []
    work, seen = list(functions), set(functions)
    while work:
        function = work.pop()
        for call in index.symbols.calls_to(function):
            caller = _caller(call)
            if caller is None or _has_routine(caller, index):
                reached.append(function)
            else:
                callees.setdefault(caller, []).append(function)
                work += [] if caller in seen else [caller]
                seen.add(caller)
    found: set[Op] = set()
    while reached:
        function = reached.pop()
        found.add(function)
        reached += callees.pop(function, ())
    return found


@section_check
def nohost_routines_stay_on_the_device(index: Index) -> Findings:
    named = (
        index.symbols.resolve_attribute(op, "func_name")
        for op in index.ops_named[ROUTINE]
        if _is_nohost(op) and not op.parsed.broken
    )
    suspects: list[tuple[Op, Op, Op]] = []
    for function in set(filter(None, named)):
        routines = routines_of(function, index)
        if all(map(_is_nohost, routines)):
            callers = ((call, _caller(call)) for call in index.symbols.calls_to(function))
            suspects += [(call, caller, routines[0]) for call, caller in callers if caller]
    plain = {caller for _, caller, _ in suspects if not _has_routine(caller, index)}
    on_host = plain - _implicit_routines(plain, index)
    for call, caller, callee_routine in suspects:
        span = call.parsed.attributes["callee"].span
        clause = callee_routine.parsed.attributes["nohost"].entry_span
        related = Related(callee_routine, clause, "declared `nohost` here")
        is_nohost = f"`{call.text(span)}` is `nohost`, but"
        own = routines_of(caller, index)
        if caller in on_host:
            yield ON_HOST.at(call, span, f"{is_nohost} this call runs on the host", related)
        elif own and not any(_is_nohost(op) or op.parsed.broken for op in own):
            message = f"{is_nohost} the routine that calls it is not"
            yield IN_HOST_ROUTINE.at(call, span, message, related)
