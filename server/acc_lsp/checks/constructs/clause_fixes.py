"""Fixes for clauses of loops and routines that repeat or contradict each other."""

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.levels import LEVEL_CLAUSES, MODE_CLAUSES
from acc_lsp.checks.rule import Fix
from acc_lsp.dialect.model import NO_DEVICE, AccOp, Entry
from acc_lsp.dialect.releases import MAIN
from acc_lsp.rewrite.device_clauses import add_default_device, can_remove, remove_entries
from acc_lsp.rewrite.layout import replace
from acc_lsp.syntax.tree import Op
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import TextEdit


def _numbers(model: AccOp, keyword: str, device: str) -> list[int]:
    return [number for number, one in enumerate(model.entries(keyword)) if one.device == device]


def remove_clauses(op: Op, model: AccOp, keywords: list[str], device: str) -> list[Fix]:
    """One fix that takes all that the clauses say for a device type, or none if it cannot."""
    doomed = {keyword: _numbers(model, keyword, device) for keyword in keywords}
    if not all(can_remove(op, model, *pair) for pair in doomed.items()):
        return []
    # Neighbouring entries of one dictionary share a comma, so they go one fix at a time.
    if not all(map(model.written, keywords)):
        doomed = {keywords[0]: doomed[keywords[0]]}

    def edits(buffer: Buffer) -> list[TextEdit]:
        return [
            edit for pair in doomed.items() for edit in remove_entries(buffer, op, model, *pair)
        ]

    names = " and ".join(f"`{keyword.rstrip('_')}`" for keyword in doomed)
    return [Fix(f"Remove {names}" + ("" if device == NO_DEVICE else f" for {device}"), edits)]


def remove_repeat(op: Op, model: AccOp, keyword: str, first: int, repeat: int) -> list[Fix]:
    """Takes the second of two entries for one device type: surely right if they say the same."""
    if not can_remove(op, model, keyword, [repeat]):
        return []

    def said(entry: Entry) -> object:
        return [op.text(use.span) for use in entry.uses], entry.value and entry.value.value

    entries = model.entries(keyword)
    return [
        Fix(
            f"Remove the second `{keyword.rstrip('_')}` for `{entries[repeat].device}`",
            lambda buffer: remove_entries(buffer, op, model, keyword, [repeat]),
            is_only_answer=said(entries[first]) == said(entries[repeat]),
        )
    ]


def add_mode(op: Op, model: AccOp, index: Index) -> list[Fix]:
    def fix(mode: str) -> Fix:
        return Fix(
            f"Make the loop `{mode.rstrip('_')}`",
            lambda _: [add_default_device(op, model, mode, as_clause=index.release == MAIN)],
        )

    is_parallel = any(_numbers(model, level, NO_DEVICE) for level in LEVEL_CLAUSES)
    modes = ("independent", "auto_") if is_parallel else ("independent", "seq", "auto_")
    return [fix(mode) for mode in modes]


def drop_seq(op: Op, model: AccOp, device: str, index: Index) -> list[Fix]:
    """The default device type needs a mode, so there `independent` takes its place."""
    removal = remove_clauses(op, model, ["seq"], device)
    modes = [mode for mode in MODE_CLAUSES if _numbers(model, mode, NO_DEVICE)]
    if not removal or device != NO_DEVICE or modes != ["seq"]:
        return removal

    def edits(buffer: Buffer) -> list[TextEdit]:
        if len(model.entries("seq")) == 1 and "independent" not in model.attributes:
            return [replace(op, model.attributes["seq"].key, "independent")]
        addition = add_default_device(op, model, "independent", as_clause=index.release == MAIN)
        return [*removal[0].edits(buffer), addition]

    return [Fix("Replace `seq` with `independent`", edits)]
