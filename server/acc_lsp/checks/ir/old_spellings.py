"""Spellings from before LLVM 22."""

from typing import TYPE_CHECKING, Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.levels import MODE_CLAUSES
from acc_lsp.checks.loops.verifier import NO_MODE_MESSAGE
from acc_lsp.checks.rule import Finding, Findings, Fix, Phase, Reads, Rule, Severity, check
from acc_lsp.dialect.model import NO_DEVICE, AccOp, model_of
from acc_lsp.dialect.tables.acc.attributes import device_list
from acc_lsp.rewrite.layout import replace
from acc_lsp.syntax.parsed import Kind, Span
from acc_lsp.syntax.tree import Op
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import TextEdit

if TYPE_CHECKING:
    from acc_lsp.passes.respell.older import OlderSyntax

_LOOP: Final = """acc.parallel {
  %n = arith.constant 8 : i32
  acc.loop control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
    acc.yield
  } attributes {MODE}
  acc.yield
}
"""
OLD_SPELLING: Final = Rule(
    "old-spelling",
    Severity.ERROR,
    "An acc op is spelled as before LLVM 22.",
    """Recipes moved to the data entry ops, operands went into braces, and a loop's mode and
    collapse count gained device types. The fix writes the spelling of LLVM 22.""",
    bad=_LOOP.replace("MODE", "seq"),
    good=_LOOP.replace("MODE", "seq = [#acc.device_type<none>]"),
    supersedes=("syntax", "unknown-name", "attribute-constraint", "missing-loop-mode"),
    phase=Phase.PARSING,
)

_TITLE: Final = "Upgrade to the spelling of LLVM 22"
_ANY_DEVICE: Final = device_list([NO_DEVICE])


@check(when=lambda parsed: parsed.broken)
def old_syntax(op: Op, index: Index) -> Findings:
    from acc_lsp.passes.respell.older import older_syntax  # A right file does without these.
    from acc_lsp.passes.respell.recipes import can_move_recipes

    # LLVM stops at the first, so only that one has its message. Our own hint is left out.
    message = op.parsed.problems[0].message
    for older in older_syntax(op.parsed):
        message = message and (older.llvm_text or message)
        fixes = [_upgrade(op, older, index)] if can_move_recipes(op, older, index) else []
        yield OLD_SPELLING.at(
            op, older.span, message, fixes=fixes, detail=f"{message and ': '}{older.cause}"
        )
        message = ""


def _upgrade(op: Op, older: "OlderSyntax", index: Index) -> Fix:
    def edits(buffer: Buffer) -> list[TextEdit]:
        if older.recipes:
            from acc_lsp.passes.respell.recipes import move_recipes

            return move_recipes(op, older, index, buffer)
        pieces = (one if isinstance(one, str) else op.text(one) for one in older.replacement)
        return [replace(op, older.span, "".join(pieces))]

    return Fix(_TITLE, edits, is_only_answer=True)


@check("acc.loop", reads=Reads.OWN_TEXT)
def old_loop_attributes(op: Op, _: Index) -> Findings:
    model = model_of(op.parsed)
    if model is None:
        return
    given = model.attributes
    for mode in MODE_CLAUSES:
        if mode in given and given[mode].kind is Kind.UNIT:
            yield _old_entry(op, given[mode].entry_span, model.misfit_message(mode), mode)
    if "auto" in given and given["auto"].kind is Kind.UNIT and _lacks_mode(model):
        yield _old_entry(op, given["auto"].entry_span, NO_MODE_MESSAGE, "auto_")
    count = given.get("collapse")
    is_entry = count and not model.written("collapse") and "collapseDeviceType" not in given
    if count and is_entry and count.integer is not None:
        counts = f"[{count.integer}], collapseDeviceType = {_ANY_DEVICE}"
        yield _old_entry(op, count.entry_span, model.misfit_message("collapse"), "collapse", counts)


def _lacks_mode(model: AccOp) -> bool:
    """Beside a mode, LLVM takes `auto` for an attribute of the user's own."""
    devices = {entry.device for mode in MODE_CLAUSES for entry in model.entries(mode)}
    return NO_DEVICE not in devices and "auto_" not in model.attributes


def _old_entry(op: Op, span: Span, message: str, name: str, value: str = _ANY_DEVICE) -> Finding:
    entry = f"{name} = {value}"
    if name != "auto_" and not op.parsed.generic:
        message = f"custom op '{op.name}' {message}"
    cause = f"`{op.text(span)}` is from before LLVM 18, which writes `{entry}`"
    fix = Fix(_TITLE, lambda _: [replace(op, span, entry)], is_only_answer=True)
    return OLD_SPELLING.at(op, span, message, fixes=[fix], detail=f": {cause}")
