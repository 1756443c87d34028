"""A spelling that LLVM 22 and 23 print, but cannot read."""

from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.checks.rule import Findings, Fix, Phase, Reads, Rule, Severity, check
from acc_lsp.dialect.model import model_of, unreadable_device_lists
from acc_lsp.dialect.releases import AUTO, Feature, has
from acc_lsp.syntax.parsed import ParsedOp
from acc_lsp.syntax.tree import Op

BARE_LIST: Final = Rule(
    "bare-device-list",
    Severity.HINT,
    "A clause has only a list of devices, which the chosen release prints but cannot read.",
    """Flang's output has these, so outside a lit test it is no error. The fix moves the list to
    the attribute dictionary, from which every release before main reads it.""",
    bad="acc.serial async([#acc.device_type<nvidia>]) {\n  acc.yield\n}\n",
    good="acc.serial {\n  acc.yield\n} attributes {asyncOnly = [#acc.device_type<nvidia>]}\n",
    release="22",
    phase=Phase.PARSING,
    in_tests=True,
)


def _has_one(parsed: ParsedOp) -> bool:
    model = model_of(parsed)
    return bool(model and unreadable_device_lists(model))


@check(when=_has_one, reads=Reads.OWN_TEXT)
def device_lists_can_be_read(op: Op, index: Index) -> Findings:
    model, release = model_of(op.parsed), index.requested_release
    if model is None or release == AUTO or has(release, Feature.BARE_DEVICE_LISTS):
        return
    from acc_lsp.passes.respell import respell_op  # rarely needed

    fix = Fix(
        "Move the list to the attribute dictionary",
        lambda buffer: respell_op(op, index, buffer, release),
        is_only_answer=True,
        is_safe=True,
    )
    detail = f": LLVM {release} prints a list of devices with no value after it, but cannot read it"
    for span in unreadable_device_lists(model)[:1]:
        yield BARE_LIST.at(op, span, "expected ','", fixes=[fix], detail=detail)
