"""Where the parts of an op are."""

from acc_lsp.dialect.model import AccOp
from acc_lsp.dialect.schema import Clause
from acc_lsp.syntax.parsed import Span
from acc_lsp.syntax.tree import Op
from acc_lsp.text.positions import Range


def head(op: Op) -> Range:
    """Up to and with the `{`."""
    return op.range(Span(0, op.parsed.regions[0].start + 1))


def tail(op: Op, *, with_location: bool) -> Range:
    """From the `}` on."""
    end = op.parsed.span.end if with_location else _end_before_location(op)
    return op.range(Span(op.parsed.regions[0].end - 1, end))


def body(op: Op) -> Range:
    return Range(head(op).end, tail(op, with_location=True).start)


def without_location(op: Op) -> Range:
    return op.range(Span(0, _end_before_location(op)))


def clause_place(model: AccOp, clause: Clause) -> int:
    """In custom form, the end of all that is written and belongs before a clause."""
    steps = model.spec.clauses
    ends = [span.end for other, span in model.clauses if steps.index(other) < steps.index(clause)]
    return max([model.name_span.end, *ends])


def written_type(op: Op, type_: str) -> str:
    """One of an op's types, with the strings and symbols that its template leaves out."""
    start = op.parsed.template.text.find(type_) if '"' in type_ or "@" in type_ else -1
    return op.text(Span(start, start + len(type_))) if start >= 0 else type_


def _end_before_location(op: Op) -> int:
    parsed = op.parsed
    if parsed.location is None:
        return parsed.span.end
    before = parsed.template.text[: parsed.location.start]
    return len(before.rstrip(" \t")) if before.rstrip(" \t")[-1] not in "\r\n" else parsed.span.end
