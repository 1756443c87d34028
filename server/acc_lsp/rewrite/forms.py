"""Converts ops between generic and custom form."""

from collections.abc import Iterable, Iterator

from acc_lsp.analysis.index import Index
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.model import op_model
from acc_lsp.dialect.printer import RegionParts, print_op
from acc_lsp.dialect.registry import op_spec
from acc_lsp.rewrite.builder import Builder
from acc_lsp.rewrite.errors import RewriteError
from acc_lsp.rewrite.nodes import Node
from acc_lsp.rewrite.queues import adapt_queues
from acc_lsp.syntax.parsed import NOT_OPS
from acc_lsp.syntax.tree import Op, Region
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import Range, TextEdit


def selected_ops(root: Region, selection: Range) -> Iterator[Op]:
    """Those that begin in it, or without a selection the op at the cursor."""
    start, end = selection
    if start == end:
        yield from filter(None, [root.op_at(start)])
    else:
        yield from (op for op in root.ops_between(start.line, end.line) if start <= op.start < end)


def may_convert(op: Op, *, generic: bool) -> bool:
    """Quick, and right for all but the ops that custom form cannot say."""
    parsed = op.parsed
    model = None if parsed.name in NOT_OPS or parsed.problems else op_model(parsed)
    return model is not None and model.is_complete and parsed.generic != generic


def convert(index: Index, buffer: Buffer, ops: Iterable[Op], *, generic: bool) -> list[TextEdit]:
    """Leaves the ops that we do not know, and those that the other form cannot say."""
    builder = Builder.following(index, buffer)
    for op in ops:
        if may_convert(op, generic=generic) and _can_say(
            builder, builder.node(op), generic=generic
        ):
            node = builder.recreate(op, generic=generic)
            model, row = index.any_model(op), op_spec(op.name, builder.release)
            if model and row and builder.release not in model.spec.releases:
                adapt_queues(node, model, row)
            _adapt_terminators(builder, op, node)
    return builder.commit()


def _can_say(builder: Builder, node: Node, *, generic: bool) -> bool:
    if node.is_erased:
        return False
    try:
        parts = node.parts
    except RewriteError:
        return False
    types = [operand.type for group in parts.operands.values() for operand in group]
    printed = print_op(parts, builder.release, generic=generic)
    return printed.is_generic == generic and all(types + parts.result_types)


def _adapt_terminators(builder: Builder, op: Op, node: Node) -> None:
    """Generic form writes out those that custom form implies."""
    model = op_model(op.parsed)
    terminator = model.spec.implicit_terminator if model else ""
    numbers = builder.node(op).region_numbers
    for number, region in zip(numbers, op.regions, strict=True) if terminator else ():
        last = region.ops[-1].parsed if region.ops else None
        if node.is_generic and not (last and last.traits & t.TERMINATOR):
            spec = op_spec(terminator, builder.release)
            groups = spec.region_groups.values() if spec else ()
            blocks = [() for group in groups if group.arity == "1"]
            end = builder.inside(node, number).create(terminator, regions=blocks)
            end.parts.regions = [RegionParts(is_empty=False) for _ in blocks]
        elif not node.is_generic and last and last.name == terminator:
            if not (last.uses or last.attributes or last.regions):
                builder.erase(region.ops[-1])
