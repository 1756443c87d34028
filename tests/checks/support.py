from functools import cache

from acc_lsp.checks import warnings
from acc_lsp.checks.rule import Rule, Severity
from tests.checks.samples import SAMPLES
from tests.passes.respell.support import respelled
from tests.support.corpus import SEPARATOR
from tests.support.fixtures import diagnostics
from tests.support.llvm import opt

OWN_RULES = {
    rule
    for module in vars(warnings).values()
    for rule in getattr(module, "__dict__", {}).values()
    if isinstance(rule, Rule)
}
CODES = {rule.code for rule in OWN_RULES}


def findings(text, release="auto"):
    """The errors, and what the rules of this package say."""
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
