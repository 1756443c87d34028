"""What the warnings' messages and fixes share."""

from acc_lsp.analysis.levels import level_name
from acc_lsp.checks.rule import Fix, Related
from acc_lsp.dialect.model import NO_DEVICE
from acc_lsp.rewrite.layout import remove, replace
from acc_lsp.syntax.parsed import Span
from acc_lsp.syntax.tree import Op
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import TextEdit


def on_device(device: str) -> str:
    return "" if device == NO_DEVICE else f" for device type `{device}`"


def level_text(level: str) -> str:
    return f"`{level_name(level)}`"


def at_op(op: Op, message: str) -> Related:
    return Related(op, op.parsed.title_span, message)


def replacing(
    op: Op, span: Span, text: str, *, is_only_answer: bool = False, is_safe: bool = False
) -> Fix:
    return Fix(f"Change to `{text}`", lambda _: [replace(op, span, text)], is_only_answer, is_safe)


def removing(op: Op, *, is_only_answer: bool = False, is_safe: bool = False) -> Fix:
    def edits(buffer: Buffer) -> list[TextEdit]:
        # In the generic form, an empty region has no block unless a label begins one.
        if len(op.region.ops) == 1 and op.parent and op.parent.parsed.generic:
            return [TextEdit(op.extent, "^bb0:")]
        return [remove(buffer, op.extent)]

    return Fix(f"Remove this `{op.name}`", edits, is_only_answer, is_safe)


def say_the_same(*ops: Op) -> bool:
    """Whether ops differ at most in their results' names, their locations and white space."""
    ends = (
        (op, op.parsed.location.start if op.parsed.location else op.parsed.span.end) for op in ops
    )
    texts = (op.text(Span(op.parsed.name_span.start, end)) for op, end in ends)
    return len({"".join(text.split()) for text in texts}) == 1
