"""MLIR's rules for attribute and type aliases."""

from bisect import bisect_right
from functools import lru_cache
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.checks.rule import Findings, Phase, Related, Rule, Severity, check
from acc_lsp.syntax.parsed import ALIAS, ParsedOp, Span
from acc_lsp.syntax.tokens import tokenize
from acc_lsp.syntax.tree import Op

UNDEFINED: Final = Rule(
    "undefined-alias",
    Severity.ERROR,
    "An alias is used but not defined above.",
    "Only an op's own `loc(...)` may name an alias that is defined further down.",
    bad="func.func private @f(!real)\n",
    good="!real = f32\nfunc.func private @f(!real)\n",
    phase=Phase.PARSING,
    blocks_passes=True,
)
REDEFINED: Final = Rule(
    "redefined-alias",
    Severity.ERROR,
    "An alias is defined twice.",
    "Each `// -----` section has its own aliases.",
    bad="!real = f32\n!real = f64\n",
    good="!real = f32\n!double = f64\n",
    phase=Phase.PARSING,
    blocks_passes=True,
)


@lru_cache(maxsize=4096)
def _mentions(parsed: ParsedOp) -> list[tuple[Span, bool]]:
    """Each alias, and whether it is a location, which may be defined further down."""
    text, is_op = parsed.template.text, parsed.name != ALIAS
    return [(span, is_op and _follows_loc(text, span)) for span in parsed.aliases]


@check(when=lambda parsed: parsed.aliases and not parsed.broken)
def aliases_are_defined(op: Op, index: Index) -> Findings:
    text = op.parsed.template.text
    for span, is_location in _mentions(op.parsed):
        name = op.text(span)
        if is_location and name in index.aliases.definitions:
            continue
        alias = index.aliases.named(name)
        if (alias and alias.start < op.start) or _is_inside_dialect_body(text, span):
            continue
        message, detail = f"undefined symbol alias id '{name[1:]}'", ""
        if is_location:
            message, detail = "operation location alias was never defined", f": '{name}'"
        related = [Related(alias, alias.parsed.name_span, "defined only here")] if alias else []
        yield UNDEFINED.at(op, span, message, *related, cause=name, detail=detail)


def _follows_loc(text: str, span: Span) -> bool:
    if text.endswith("loc(", 0, span.start):
        return True
    if "loc" not in text:
        return False
    texts, starts = tokenize(text)
    token = bisect_right(starts, span.start) - 1
    return texts[token - 2 : token] == ["loc", "("]


def _is_inside_dialect_body(text: str, span: Span) -> bool:
    """What a `#` means in there is for the dialect to say."""
    texts, starts = tokenize(text)
    token = bisect_right(starts, span.start) - 1
    return starts[token] < span.start and any(
        mark in texts[token][: span.start - starts[token]] for mark in "#!"
    )


@check(ALIAS)
def alias_is_new(op: Op, index: Index) -> Findings:
    name = op.symbol or ""
    first = index.aliases.named(name)
    if first and first is not op:
        kind = "attribute" if name[0] == "#" else "type"
        related = Related(first, first.parsed.name_span, "previously defined here")
        message = f"redefinition of {kind} alias id '{name[1:]}'"
        yield REDEFINED.at(op, op.parsed.name_span, message, related)
