"""Fixes for clauses of loops and routines that repeat or contradict each other."""

from collections.abc import Mapping

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.levels import LEVEL_CLAUSES, MODE_CLAUSES
from acc_lsp.checks.rule import Fix
from acc_lsp.dialect.model import NO_DEVICE, AccOp, Entry
from acc_lsp.rewrite.builder import Builder
from acc_lsp.rewrite.changes import Edits, rewriting
from acc_lsp.rewrite.clause_entries import add_default_device, can_remove, remove_entries
from acc_lsp.syntax.tree import Op


def _numbers(model: AccOp, keyword: str, device: str) -> list[int]:
    return [number for number, one in enumerate(model.entries(keyword)) if one.device == device]


def removal_of(op: Op, model: AccOp, doomed: Mapping[str, list[int]]) -> Edits:
    """Takes entries from clauses. The numbers count `model.entries(keyword)`."""

    def change(builder: Builder) -> None:
        for keyword, numbers in doomed.items():
            remove_entries(builder.edit(op), model, keyword, numbers)

    return rewriting(change)


def remove_clauses(op: Op, model: AccOp, keywords: list[str], device: str) -> list[Fix]:
    """One fix that takes all that the clauses say for a device type, or none if it cannot."""
    doomed = {keyword: _numbers(model, keyword, device) for keyword in keywords}
    if not all(can_remove(op, model, *pair) for pair in doomed.items()):
        return []
    edits = removal_of(op, model, doomed)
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
            removal_of(op, model, {keyword: [repeat]}),
            is_only_answer=said(entries[first]) == said(entries[repeat]),
        )
    ]


def add_mode(op: Op, model: AccOp, index: Index) -> list[Fix]:
    def fix(mode: str) -> Fix:
        return Fix(
            f"Make the loop `{mode.rstrip('_')}`",
            rewriting(lambda it: add_default_device(it.edit(op), model, mode), index),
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

    def change(builder: Builder) -> None:
        node = builder.edit(op)
        remove_entries(node, model, "seq", _numbers(model, "seq", device))
        add_default_device(node, model, "independent")

    return [Fix("Replace `seq` with `independent`", rewriting(change, index))]
