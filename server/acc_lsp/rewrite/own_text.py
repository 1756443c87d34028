"""A node's own text: printed if it is new, and otherwise the user's, brought up to date."""

import re
from copy import copy
from functools import lru_cache
from itertools import chain, count, repeat
from typing import Final

from acc_lsp.analysis.document import Document
from acc_lsp.dialect.printer import Operand, OpParts, Printed, RegionParts, parts_of, print_op
from acc_lsp.dialect.releases import ALL
from acc_lsp.rewrite.errors import RewriteError
from acc_lsp.rewrite.nodes import Body, Node, piece_spans
from acc_lsp.rewrite.retouch import Words, carried_over, items_of, joined, retouched, words_of
from acc_lsp.rewrite.trivia import text_at
from acc_lsp.syntax.parsed import Span
from acc_lsp.syntax.tokens import STRING
from acc_lsp.syntax.tree import Op
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import Range

_STAND_IN: Final = re.compile(rf"{STRING}|%([0-9]+)")


def printed(node: Node, release: str) -> Printed:
    """Of a new or edited node."""
    parts = copy(node.parts)
    types = {one.name: one.type for group in parts.operands.values() for one in group}
    parts.name, parts.is_short = (
        node.name,
        is_in_its_dialect(node) and (parts.is_short or not node.source),
    )
    if node.source is None:
        parts.location = node.location
        parts.result_types = parts.result_types or [value.type for value in node.results]
        parts.regions = list(map(_region_parts, node.regions, chain(parts.regions, repeat(None))))
    else:
        parts.regions = list(parts.regions)
    parts.results = [name.definition for name in node.result_names]
    parts.attributes = node.attributes
    parts.operands = {
        group: [Operand(str(value), types.get(str(value)) or value.type) for value in values]
        for group, values in node.operands.items()
    }
    if node.source and node.source.regions and node.argument_names:
        written = node.source.parsed.argument_region
        number = node.region_numbers[written]
        region = parts.regions[number] = copy(parts.regions[number])
        pairs = zip(region.arguments, node.regions[written].arguments, strict=True)
        region.arguments = [argument._replace(name=str(value)) for argument, value in pairs]
    if node.source or node.regions or node.is_recreated:
        return print_op(parts, release, generic=node.is_generic)
    return _printed_like_others(parts, release, generic=node.is_generic)


def _printed_like_others(parts: OpParts, release: str, *, generic: bool) -> Printed:
    """A pass makes thousands of ops that differ only in their values' names and their location."""
    groups = parts.operands.items()
    template = _template(
        (parts.name, release, generic, parts.is_short),
        tuple(parts.attributes.items()),
        tuple([(group, tuple([one.type for one in operands])) for group, operands in groups]),
        tuple([result.partition(":")[2] for result in parts.results]),
        tuple(parts.result_types),
    )
    names = [result.partition(":")[0] for result in parts.results]
    names += [operand.name for _, operands in groups for operand in operands]
    text = _STAND_IN.sub(
        lambda found: names[int(found[1])] if found[1] else found[0], template.pieces[0]
    )
    return template._replace(pieces=[f"{text} {parts.location}".rstrip()])


@lru_cache(maxsize=1024)
def _template(
    form: tuple[str, str, bool, bool],
    attributes: tuple[tuple[str, str], ...],
    operands: tuple[tuple[str, tuple[str, ...]], ...],
    counts: tuple[str, ...],
    result_types: tuple[str, ...],
) -> Printed:
    (name, release, generic, is_short), names = form, (f"%{number}" for number in count())
    results = [f"{next(names)}:{size}".rstrip(":") for size in counts]
    given = {group: [Operand(next(names), one) for one in types] for group, types in operands}
    parts = OpParts(name, given, dict(attributes), results, list(result_types), is_short=is_short)
    return print_op(parts, release, generic=generic)


def _region_parts(body: Body, old: RegionParts | None) -> RegionParts:
    written = {argument.name: argument for argument in old.arguments} if old else {}
    arguments = [written.get(str(one)) or Operand(str(one), one.type) for one in body.arguments]
    is_empty = not any(body.nodes()) and (old is None or old.is_empty)
    return RegionParts(arguments=arguments, is_empty=is_empty)


def pieces(buffer: Buffer, node: Node, release: str) -> list[str]:
    """Of a node that has a source, cut as by `piece_spans`."""
    op = node.source
    assert op
    if not node.is_edited:
        return _substituted(buffer, op, substitutions(node))
    if not node.is_respelt:  # An op in the other spelling, or of a later release, stays so.
        release = next((one for one in (release, *ALL) if one not in op.parsed.rejections), release)
    after = printed(node, release)
    written = list(map(words_of, _substituted(buffer, op, [])))
    wanted = _printed_words(after, op)
    if after.rejection and node.is_respelt:
        raise RewriteError(f"it would answer: {after.rejection}")
    if len(wanted) != len(written) or after.is_generic != node.is_generic:
        raise RewriteError(f"the {op.name} on line {op.line + 1} would need generic form")
    if not node.is_respelt:
        before = _printed_words(print_op(node.parts, release, generic=node.is_generic), op)
        if [words.texts for words in written] != [words.texts for words in before]:
            wanted = _merged(written, before, wanted, release, op) or wanted
    return [
        retouched(*pair, keeps_lines=node.is_respelt) for pair in zip(written, wanted, strict=True)
    ]


def _printed_words(result: Printed, op: Op) -> list[Words]:
    """The printer sorts the properties of generic form. Here they have the op's own order."""
    first, *others = result.pieces
    if result.is_generic and op.parsed.properties and " <{" in first:
        start = first.index(" <{") + len(" <{")
        end = start + len(joined(words_of(first[start:], until="}")))
        order = {name: number for number, name in enumerate(op.parsed.properties.entries)}
        entries = items_of(words_of(first[start:end]))
        entries.sort(key=lambda entry: order.get(entry.texts[0], len(order)))
        first = first[:start] + ", ".join(joined(one).strip() for one in entries) + first[end:]
    return list(map(words_of, [first, *others]))


def _merged(
    written: list[Words], before: list[Words], after: list[Words], release: str, op: Op
) -> list[Words] | None:
    """Only if reading it back gives the op that was meant."""
    merged = [words for words in map(carried_over, written, before, after) if words]
    if len(merged) < len(after):
        return None
    text = "".join(map(joined, merged))
    ops = Document(text).sections[0].root.ops
    parts = parts_of(ops[0]) if len(ops) == 1 else None
    if parts is None:
        return None
    for region in parts.regions[: len(op.regions)]:
        region.is_empty = False
    again = _printed_words(print_op(parts, release, generic=op.parsed.generic), op)
    is_same = [words.texts for words in again] == [words.texts for words in after]
    return merged if is_same else None


def substitutions(node: Node) -> list[tuple[Span, str]]:
    """What brings the names in a node's source up to date, in order."""
    op = node.source
    assert op
    parsed, changes = op.parsed, list(node.retargeted.items())
    names = node.result_names + node.argument_names
    for definition, name in zip(parsed.results + parsed.arguments, names, strict=True):
        if name.text != name.written:
            changes.append(
                (Span(definition.span.start, definition.span.start + 1), f"%{name.text}")
            )
    for use, value in zip(parsed.uses, node.written_uses, strict=True):
        if value.name.text != value.name.written or value is not node.mirror.used(op, use):
            changes.append((use.span, str(value)))
    if has_short_name(op) and not is_in_its_dialect(node):
        changes.append((parsed.name_span, op.name))
    return sorted(changes)


def has_short_name(op: Op) -> bool:
    """As `return` has in a `func.func`."""
    return op.name.startswith("func.") and "." not in op.text(op.parsed.name_span)


def is_in_its_dialect(node: Node) -> bool:
    parent = node.parent
    return parent is not None and parent.name == "func.func" and not parent.is_generic


def _substituted(buffer: Buffer, op: Op, changes: list[tuple[Span, str]]) -> list[str]:
    """From the buffer, because a template may lack the space and comments before a `}`."""
    pending = list(zip(op.ranges([span for span, _ in changes]), changes, strict=True))[::-1]
    texts = []
    for done, end in op.ranges(piece_spans(op)):
        parts = []
        while pending and pending[-1][0].start < end:
            extent, (_, text) = pending.pop()
            parts += [text_at(buffer, Range(done, extent.start)), text]
            done = extent.end
        texts.append("".join([*parts, text_at(buffer, Range(done, end))]))
    return texts
