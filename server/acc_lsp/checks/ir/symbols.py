"""MLIR's rules for symbol tables."""

from functools import lru_cache
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.checks.ir.reading import SYNTAX
from acc_lsp.checks.rule import Findings, Phase, Reads, Related, Rule, Severity, check, op_error
from acc_lsp.dialect import traits as t
from acc_lsp.syntax.parsed import NOT_OPS, ParsedOp, Span
from acc_lsp.syntax.tree import Op

_TWO: Final = "func.func private @f()\nfunc.func private @g()\n"

DUPLICATE: Final = Rule(
    "duplicate-symbol",
    Severity.ERROR,
    "Two symbols of one module have the same name.",
    "Functions, globals, recipes and routines all share the module's names.",
    bad="func.func private @f()\nfunc.func private @f()\n",
    good=_TWO,
    phase=Phase.SYMBOLS,
    blocks_passes=True,
)
MISPLACED: Final = Rule(
    "misplaced-symbol",
    Severity.ERROR,
    "A symbol is defined inside an op that is not a symbol table.",
    "Functions, globals and recipes belong directly in a module.",
    bad="func.func @f() {\n  func.func private @g()\n  return\n}\n",
    good=_TWO,
    blocks_passes=True,
)
_GET: Final = "%g = memref.get_global @g : memref<f32>\n"
UNDEFINED_GLOBAL: Final = Rule(
    "undefined-global",
    Severity.ERROR,
    "A `memref.get_global` does not name a `memref.global` of its module.",
    "LLVM does not ask the same of `fir.address_of`.",
    bad=_GET,
    good="memref.global @g : memref<f32>\n" + _GET,
    phase=Phase.SYMBOLS,
)


def _surely_defines_symbol(parsed: ParsedOp) -> bool:
    is_known = parsed.generic or parsed.traits & t.KNOWN
    return bool(parsed.symbol and is_known) and not parsed.broken and parsed.name not in NOT_OPS


@check(when=_surely_defines_symbol, reads=Reads.ANCESTORS)
def symbol_is_unique(op: Op, index: Index) -> Findings:
    name, span, owner = op.symbol or "", op.parsed.title_span, op.parent
    if owner is None or owner.parsed.traits & t.SYMBOL_TABLE:
        first = index.symbols.in_table(op.region, name)
        if (
            first
            and first is not op
            and first.parsed.symbol
            and _surely_defines_symbol(first.parsed)
        ):
            related = Related(
                first, first.parsed.symbol, "see existing symbol definition here", is_llvms=True
            )
            yield DUPLICATE.at(op, span, f"redefinition of symbol named '{name}'", related)
    elif op.parsed.traits & t.SYMBOL and owner.parsed.traits & t.KNOWN and not owner.parsed.broken:
        yield MISPLACED.at(
            op, span, op_error(op, "symbol's parent must have the SymbolTable trait")
        )


@check("memref.get_global", when=lambda parsed: len(parsed.references) == 1 and not parsed.broken)
def global_exists(op: Op, index: Index) -> Findings:
    span = op.parsed.references[0]
    found = index.symbols.resolve(op, span)
    if found is None or not (found.name == "memref.global" or found.parsed.broken):
        name = op.string(span)
        if found is None and index.aliases.may_name(name):
            return
        message = op_error(op, f"'{name}' does not reference a valid global memref")
        yield UNDEFINED_GLOBAL.at(op, span, message, cause=(UNDEFINED_GLOBAL, name))


@lru_cache(maxsize=4096)
def _bare_names(parsed: ParsedOp) -> list[tuple[Span, int]]:
    """Each symbol that is not quoted, and where its name is."""
    if parsed.broken or not parsed.traits & t.KNOWN:
        return []
    text, spans = parsed.template.text, filter(None, [parsed.symbol, *parsed.references])
    bare = [one for one in spans if text[one.start] == "@" and not text.startswith('@"', one.start)]
    return [(span, parsed.template.holes_before(span.start)) for span in bare]


@check(when=lambda parsed: (parsed.symbol or parsed.references) and _bare_names(parsed))
def symbols_have_names(op: Op, _: Index) -> Findings:
    for span, hole in _bare_names(op.parsed):
        if op.names[hole][:1] in "0123456789$.":
            yield SYNTAX.at(op, span, "@ identifier expected to start with letter or '_'")
