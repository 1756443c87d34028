"""LLVM's verifiers for the atomic ops."""

from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.regions import entry_types, ops_of
from acc_lsp.analysis.values import Value, resolve
from acc_lsp.checks.rule import Findings, Reads, Related, Rule, Severity, acc_check
from acc_lsp.dialect import traits as t
from acc_lsp.dialect import types
from acc_lsp.dialect.model import AccOp, model_of
from acc_lsp.syntax.tree import Op

_VARIABLES: Final = "%v = memref.alloc() : memref<i32>\n%x = memref.alloc() : memref<i32>\n"

ATOMIC: Final = Rule(
    "atomic",
    Severity.ERROR,
    "An atomic op does not have one of the forms that OpenACC allows.",
    """A read goes to another location. A write or update keeps the location's type. A capture holds
    an update and a read, in either order, or a read and then a write, of one location.""",
    bad=_VARIABLES + "acc.atomic.read %x = %x : memref<i32>, memref<i32>, i32\n",
    good=_VARIABLES + "acc.atomic.read %v = %x : memref<i32>, memref<i32>, i32\n",
)

_CAPTURES: Final = {
    ("update", "read"): "updated variable in atomic.update must be captured in second operation",
    ("read", "update"): "captured variable in atomic.read must be updated in second operation",
    ("read", "write"): "captured variable in atomic.read must be updated in second operation",
}


def _location(op: Op) -> Value | None:
    model = model_of(op.parsed)
    return resolve(op, model.uses("x")[0]) if model else None


def _kind(op: Op) -> str:
    """OpenMP's atomic ops have the same interfaces, so LLVM takes them too."""
    return op.name.removeprefix("acc.atomic.").removeprefix("omp.atomic.")


def _pointee(model: AccOp) -> str | None:
    return types.element(model.uses("x")[0].type or "")


@acc_check("atomic.read")
def read_goes_elsewhere(op: Op, model: AccOp, _: Index) -> Findings:
    target, source = model.uses("v")[0], _location(op)
    if source and source == resolve(op, target):
        message = "read and write must not be to the same location for atomic reads"
        yield ATOMIC.at(op, target.span, message)


@acc_check("atomic.write", reads=Reads.OWN_TEXT)
def write_keeps_type(op: Op, model: AccOp, index: Index) -> Findings:
    written = model.uses("expr")[0]
    if index.aliases.differ(_pointee(model), written.type):
        yield ATOMIC.at(op, written.span, "address must dereference to value type")


@acc_check("atomic.update")
def update_keeps_type(op: Op, model: AccOp, index: Index) -> Findings:
    arguments, body = entry_types(op, 0), op.regions[0].ops
    if arguments is None:
        return
    if len(arguments) != 1:
        yield ATOMIC.at(op, model.name_span, "the region must accept exactly one argument")
        return
    last = body[-1]
    yielded = last.parsed.uses if last.name == "acc.yield" else []
    related = Related(last, last.parsed.name_span, "the region ends here")
    if index.aliases.differ(_pointee(model), arguments[0]):
        message = (
            "the type of the operand must be a pointer type whose element type is the same as "
            "that of the region argument"
        )
        yield ATOMIC.at(op, model.uses("x")[0].span, message)
    elif last.parsed.broken or (last.name != "acc.yield" and last.parsed.traits & t.TERMINATOR):
        return
    elif len(yielded) != 1:
        yield ATOMIC.at(op, model.name_span, "only updated value must be returned", related)
    elif index.aliases.differ(yielded[0].type, arguments[0]):
        yield ATOMIC.at(
            op, model.name_span, "input and yielded value must have the same type", related
        )


@acc_check("atomic.capture")
def capture_is_a_pair(op: Op, model: AccOp, _: Index) -> Findings:
    steps = ops_of(op.regions[0])
    if any(step.parsed.broken for step in steps):
        return
    if steps and steps[-1].parsed.traits & t.TERMINATOR:
        steps.pop()
    if len(steps) != 2:
        message = "expected three operations in atomic.capture region "
        message += "(one terminator, and two atomic ops)"
        yield ATOMIC.at(op, model.name_span, message)
        return
    first, second = steps
    related = Related(second, second.parsed.name_span, "the second operation")
    kinds = _kind(first), _kind(second)
    if kinds not in _CAPTURES:
        message = "invalid sequence of operations in the capture region"
        yield ATOMIC.at(first, first.parsed.name_span, message, related)
    elif _location(first) and _location(second) and _location(first) != _location(second):
        yield ATOMIC.at(first, first.parsed.name_span, _CAPTURES[kinds], related)
