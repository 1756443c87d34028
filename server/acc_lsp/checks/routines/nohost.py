"""Calls to routines that have no host version."""

from collections.abc import Iterator
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.routines import ROUTINE, routines_of
from acc_lsp.analysis.sides import Side, where_called
from acc_lsp.checks.examples import CALL_OF_G, construct, routine
from acc_lsp.checks.placed import Diagnostic, Note, at_site
from acc_lsp.checks.rule import Rule, Severity, section_check
from acc_lsp.rewrite.symbols import reference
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


def _is_nohost(routine: Op) -> bool:
    return "nohost" in routine.parsed.attributes


@section_check
def nohost_routines_stay_on_the_device(index: Index) -> Iterator[Diagnostic]:
    named = (
        index.symbols.resolve_attribute(op, "func_name")
        for op in index.ops_named[ROUTINE]
        if _is_nohost(op) and not op.parsed.broken
    )
    for function in dict.fromkeys(filter(None, named)):
        routines = routines_of(function, index)
        if not all(map(_is_nohost, routines)):
            continue
        clause = routines[0].parsed.attributes["nohost"].entry_span
        note = Note(routines[0].range(clause), "declared `nohost` here")
        for site in index.calls.to(function):
            side = where_called(site, index).side
            is_nohost = f"`{'::'.join(map(reference, site.call.path))}` is `nohost`, but"
            if side is Side.HOST:
                yield at_site(ON_HOST, site, f"{is_nohost} this call runs on the host", [note])
            elif side is Side.ROUTINE and site.caller and not site.call.offloader:
                own = routines_of(site.caller, index)
                if own and not any(_is_nohost(op) or op.parsed.broken for op in own):
                    message = f"{is_nohost} the routine that calls it is not"
                    yield at_site(IN_HOST_ROUTINE, site, message, [note])
