from functools import cache

from acc_lsp.checks.constructs import clause_values, duplicates, placement
from acc_lsp.checks.data import data_types, default_none, exit_ops, exit_pointers, privates
from acc_lsp.checks.ir import near_misses
from acc_lsp.checks.loops import nesting
from acc_lsp.checks.routines import agreement, links, nohost
from acc_lsp.checks.rule import Rule, Severity
from tests.checks.samples import SAMPLES
from tests.passes.respell.support import respelled
from tests.support.corpus import SEPARATOR
from tests.support.fixtures import diagnostics
from tests.support.llvm import opt

SAMPLED = [
    *(clause_values, duplicates, placement, near_misses, nesting, agreement, links, nohost),
    *(data_types, default_none, exit_ops, exit_pointers, privates),
]
OWN_RULES = {rule for module in SAMPLED for rule in vars(module).values() if isinstance(rule, Rule)}
CODES = {rule.code for rule in OWN_RULES}


def findings(text, release="auto"):
    """The errors, and what the sampled rules say."""
    found = diagnostics(text, release)
    return [one for one in found if one.rule.severity is Severity.ERROR or one.rule.code in CODES]


@cache
def generic_samples():
    """As LLVM prints them. One process for all, since none of them makes it fail."""
    texts = [text for text, _ in SAMPLES.values()]
    verdict = opt(SEPARATOR.join(texts), "--split-input-file", "--mlir-print-op-generic")
    assert verdict.accepted, verdict.errors
    return dict(zip(SAMPLES, verdict.output.split(SEPARATOR), strict=True))


def in_form(name, form):
    """A sample's text, and the release to check it for."""
    text = generic_samples()[name] if "generic" in form else SAMPLES[name][0]
    if form == "windows":
        return "\ufeff// é😀\r\n" + text.replace("  ", "\t").replace("\n", "\r\n").rstrip(), "auto"
    return (respelled(text, "main"), "main") if "main" in form else (text, "auto")
