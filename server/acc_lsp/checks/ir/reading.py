"""Mistakes found while reading, and text that the chosen release cannot read."""

import re
from collections.abc import Iterable, Iterator
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.checks.rule import RULES, Finding, Findings, Fix, Phase, Reads, Rule, Severity, check
from acc_lsp.dialect import registry
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.grammar import parser_error
from acc_lsp.dialect.model import op_model
from acc_lsp.dialect.releases import ALL, AUTO, NOT_IN_RELEASE, WRONG_SPELLING
from acc_lsp.dialect.typos import closest, did_you_mean, is_only_match
from acc_lsp.rewrite.layout import replace
from acc_lsp.syntax.builder import UNCLOSED_REGION
from acc_lsp.syntax.limits import MAX_CHARACTERS, MAX_NESTING, MAX_TYPE_NESTING
from acc_lsp.syntax.parsed import (
    ALIAS,
    NOT_OPS,
    RESOURCES,
    Attribute,
    Kind,
    ParsedOp,
    Problem,
    Span,
)
from acc_lsp.syntax.tree import Op

SYNTAX: Final = Rule(
    "syntax",
    Severity.ERROR,
    "The text cannot be read as MLIR.",
    """Reading goes on at the next op. Of an op whose syntax acc-lsp does not know, only the
    brackets and quotes are checked.""",
    bad="acc.parallel combined() {\n}\n",
    good="acc.parallel combined(loop) {\n}\n",
    phase=Phase.PARSING,
    blocks_passes=True,
)
UNKNOWN_NAME: Final = Rule(
    "unknown-name",
    Severity.ERROR,
    "An op, clause, attribute or enum case that does not exist.",
    "Where one that exists is close to it, the message names that, and a quick fix writes it.",
    bad="acc.paralel {\n}\n",
    good="acc.parallel {\n}\n",
    supersedes=("misplaced-terminator",),
    phase=Phase.PARSING,
    blocks_passes=True,
)
DIALECT_TYPO: Final = Rule(
    "misspelt-dialect",
    Severity.WARNING,
    "An op's dialect is unknown, and its name is nearly that of an op that exists.",
    "Where unregistered dialects are allowed, LLVM keeps the op, and no pass acts on it.",
    bad='"ac.init"() : () -> ()\n',
    good="acc.init\n",
)
LIMIT: Final = Rule(
    "limit",
    Severity.ERROR,
    "The input is past one of acc-lsp's limits.",
    f"""A file may have {MAX_CHARACTERS >> 20} MB. Regions, and brackets in attributes, may nest
    {MAX_NESTING} deep, and the brackets of a type {MAX_TYPE_NESTING} deep.""",
    bad="",
    good="",
    phase=Phase.PARSING,
    blocks_passes=True,
)
OP_STRUCTURE: Final = Rule(
    "op-structure",
    Severity.ERROR,
    "An op has the wrong number of operands, results, regions or blocks.",
    "In generic form, `operandSegmentSizes` must also share out the operands exactly.",
    bad='%0 = "acc.terminator"() : () -> i32\n',
    good='"acc.terminator"() : () -> ()\n',
    blocks_passes=True,
)
Rule(
    WRONG_SPELLING,
    Severity.ERROR,
    "An op is spelled as in another LLVM release.",
    """LLVM main writes inherent attributes as clauses, and 22 and 23 write them in the attribute
    dictionary. Each rejects the other's spelling. Under `--llvm auto`, the spelling that most ops
    of a section use is the right one.""",
    bad="acc.parallel {\n} defaultAttr(none)\n",
    good="acc.parallel {\n} attributes {defaultAttr = #acc<defaultvalue none>}\n",
    release="22",
    phase=Phase.PARSING,
)
Rule(
    NOT_IN_RELEASE,
    Severity.ERROR,
    "The chosen LLVM release lacks this op, type, attribute or form.",
    "`--llvm auto` accepts what any supported release has.",
    bad="%0 = acc.par_width {par_dim = #acc.par_dim<thread_x>}\n",
    good="acc.init\n",
    release="22",
    phase=Phase.PARSING,
)

_FLANG: Final = re.compile(r'llvm\.ident = "[^"]*flang version ([0-9]+)\.')
_UNKNOWN_WORD: Final = re.compile(r"custom op '([^.']+)' is unknown")
_DEFAULT_DIALECTS: Final = {"builtin.module": "builtin", "func.func": "func"}
_NEIGHBOURS: Final = frozenset({"air", "cir", "cpu", "mir", "npu", "tf", "tpu", "xpu"})
"""Real dialects whose names are one slip from one of ours."""


def _finding(op: Op, problem: Problem) -> Finding:
    span, meant = problem.span, problem.replacement
    fixes = []
    if meant:
        title = f"Change to `{meant}`"
        fixes.append(Fix(title, lambda _: [replace(op, span, meant)], problem.is_sure))
    return RULES[problem.code].at(op, span, problem.message, fixes=fixes, detail=problem.detail)


def _is_reported_nearby(op: Op) -> bool:
    """One mistake may cut an op in two, or join the `}` of a region to the op above it."""
    before = op.sibling(-1)
    if before and before.parsed.broken and before.offset + before.height == op.offset:
        return not op.parsed.problems[0].is_sure
    if op.parsed.problems[0].message != UNCLOSED_REGION or not op.regions:
        return False
    return any(last.parsed.broken and last.height for last in op.regions[-1].ops[-1:])


def _lender(op: Op) -> Op | None:
    """Only the op directly around it, in custom form, can lend an op its dialect."""
    return next((owner for owner in op.ancestors() if not owner.parsed.generic), None)


def _with_lent_name(op: Op, message: str) -> str:
    """LLVM looks for an unknown word in the default dialect too, and says so."""
    word = _UNKNOWN_WORD.fullmatch(message)
    if word is None or _may_lend_any(lender := _lender(op)):
        return message
    if dialect := _DEFAULT_DIALECTS.get(lender.name) if lender else "builtin":
        return f"{message} (tried '{dialect}.{word[1]}' as well)"
    return f"Dialect `' not found for custom op '{word[1]}'  (tried '.{word[1]}' as well)"


def _may_lend_any(lender: Op | None) -> bool:
    return bool(lender and (lender.parsed.broken or not lender.parsed.traits & t.KNOWN))


def is_bare(parsed: ParsedOp) -> bool:
    """Whether it is a `return` or a `call` without its dialect, which we read as func's."""
    return parsed.name.startswith("func.") and "." not in _written_name(parsed)


def is_borrowed(op: Op) -> bool:
    """Whether a bare op may be another dialect's. A check that asks reads ancestors."""
    return is_bare(op.parsed) and _may_lend_any(_lender(op))


def _stops_at_bare_op(op: Op) -> bool:
    """A word that begins a line may be an op of the dialect of an enclosing op that we lack."""
    problem, text = op.parsed.problems[0], op.parsed.template.text
    before = text[: problem.span.start]
    begins_line = "\n" in before[len(before.rstrip()) :]
    is_word = problem.message.startswith("custom op") and problem.message.endswith("is unknown")
    lender = _lender(op)
    return (
        begins_line and is_word and _may_lend_any(lender) and not (lender and lender.parsed.broken)
    )


@check(when=lambda parsed: parsed.problems, reads=Reads.ANCESTORS)
def reading_problems(op: Op, _: Index) -> Findings:
    if op.parsed.broken and (_is_reported_nearby(op) or _stops_at_bare_op(op)):
        return
    lender = _lender(op)
    if is_borrowed(op) and not (lender and lender.parsed.broken):
        return
    for problem in op.parsed.problems:
        yield _finding(op, problem._replace(message=_with_lent_name(op, problem.message)))
        for message in problem.more:
            yield RULES[problem.code].at(op, problem.span, message)


@check(
    when=lambda parsed: parsed.rejections and ALL[0] not in parsed.rejections, reads=Reads.OWN_TEXT
)
def older_text(op: Op, index: Index) -> Findings:
    return _release_rejections(op, index)


@check(when=lambda parsed: ALL[0] in parsed.rejections, reads=Reads.ANCESTORS)
def newer_text(op: Op, index: Index) -> Findings:
    """LLVM takes a clause that it lacks for an op, in words that depend on the op around it."""
    return _release_rejections(op, index)


def _release_rejections(op: Op, index: Index) -> Findings:
    release, is_chosen = index.release, index.requested_release != AUTO
    problem = op.parsed.rejections.get(release)
    if problem is None or not (is_chosen or problem.code == WRONG_SPELLING):
        return
    # Flang changed its spelling later than acc did, so one file may have both.
    if not (is_chosen or op.parsed.traits & t.ACC):
        return
    from acc_lsp.passes.respell import is_rejected_for_spelling, respell_op  # rarely needed

    why = "under" if is_chosen else "the section is written for"
    message, detail = problem.message, f" ({why} LLVM {release})"
    if ALL[0] in op.parsed.rejections:
        if problem.code == WRONG_SPELLING and (said := parser_error(op.parsed, release)):
            message, detail = said, f": {message}{detail}"
        message = _with_lent_name(op, message)
    finding = _finding(op, problem._replace(message=message, detail=detail))
    if is_rejected_for_spelling(op, release):
        title = f"Respell this op for LLVM {release}"
        fix = Fix(title, lambda buffer: respell_op(op, index, buffer, release), is_only_answer=True)
        finding = finding._replace(fixes=(fix,))
    yield finding


def _only_scanned(parsed: ParsedOp) -> bool:
    return bool(parsed.rejections and parsed.traits & t.KNOWN) and parsed.model is None


@check(when=_only_scanned, reads=Reads.ANCESTORS)
def syntax_is_that_of_its_compiler(op: Op, index: Index) -> Findings:
    """Where we lack a later release's syntax, any text may be that, unless flang says otherwise."""
    module = [op, *op.ancestors()][-1]
    compiler = _FLANG.search(module.parsed.template.text)
    problem = op.parsed.rejections.get(compiler[1]) if compiler else None
    if compiler and problem and index.requested_release == AUTO:
        detail = f" (the module is from flang {compiler[1]})"
        yield _finding(op, problem._replace(code=SYNTAX.code, detail=detail))


def _quoted_cases(attributes: Iterable[Attribute]) -> Iterator[Attribute]:
    """The enum cases that were taken out of the text as names, so that reading never saw them."""
    for attribute in attributes:
        if attribute.kind is Kind.ALIAS and attribute.type:
            yield attribute
        yield from _quoted_cases([*attribute.items, *attribute.entries.values()])


def _quoted_words(parsed: ParsedOp) -> Iterator[tuple[Span, tuple[str, ...], str]]:
    """The place of each, the cases that it may be, and LLVM's message, with `{}` for it."""
    for case in _quoted_cases(parsed.attributes.values()):
        if spec := registry.attribute_spec(case.type):
            yield case.span, spec.cases, spec.unknown_case
    model = op_model(parsed)
    for name, value in parsed.attributes.items() if model else ():
        rule = model.spec.attributes.get(name) if model else None
        if rule and rule.cases and parsed.template.text[slice(*value.span)] == '""':
            yield (
                value.span,
                rule.cases,
                f"custom op '{parsed.name}' invalid {name} attribute specification: {{}}",
            )


def _has_quoted_case(parsed: ParsedOp) -> bool:
    return '""' in parsed.template.text and not parsed.broken and any(_quoted_words(parsed))


@check(when=_has_quoted_case)
def quoted_cases_exist(op: Op, _: Index) -> Findings:
    for span, cases, message in _quoted_words(op.parsed):
        if (written := op.string(span)) not in cases:
            meant = closest(written, cases)
            problem = Problem(
                span,
                message.replace("{}", op.text(span)),
                UNKNOWN_NAME.code,
                meant,
                detail=did_you_mean(meant),
            )
            yield _finding(op, problem)


def _meant_op(parsed: ParsedOp) -> str | None:
    """For `ac.yield`, `acc.yield`."""
    prefix, dot, rest = parsed.name.partition(".")
    if not dot or parsed.broken or prefix in registry.DIALECT_NAMES or prefix in _NEIGHBOURS:
        return None
    for name in sorted(registry.DIALECT_NAMES):
        dialect = registry.dialect_of(name) if is_only_match(prefix, name, [name]) else None
        if dialect and f"{name}.{rest}" in dialect.op_names:
            return f"{name}.{rest}"
    return None


@check(when=lambda parsed: not parsed.traits and _meant_op(parsed), only_warns=True)
def dialect_is_spelt_right(op: Op, _: Index) -> Findings:
    meant, (start, end), quotes = _meant_op(op.parsed), op.parsed.name_span, op.parsed.generic
    message = f"`{op.name}` is of no known dialect"
    span = Span(start + quotes, end - quotes)
    yield _finding(op, Problem(span, message, DIALECT_TYPO.code, meant, detail=did_you_mean(meant)))


def _written_name(parsed: ParsedOp) -> str:
    return parsed.template.text[parsed.name_span.start : parsed.name_span.end]


def _lacks_dialect(parsed: ParsedOp) -> bool:
    is_op = not (parsed.generic or parsed.broken or parsed.name in NOT_OPS)
    return is_op and "." not in _written_name(parsed)


@check(when=_lacks_dialect, reads=Reads.ANCESTORS)
def name_without_dialect(op: Op, _: Index) -> Findings:
    written, around = _written_name(op.parsed), _lender(op)
    lender = around.name if around else "builtin.module"
    if _may_lend_any(around):
        return
    if op.name == "builtin.module" or (op.name != written and op.name.startswith("builtin.")):
        return
    if op.name.startswith("func.") and lender == "func.func":
        return
    if op.name == written and lender.startswith(("llvm.", "gpu.")):
        return
    full = op.name if op.name != written else None
    hint = f"; outside the body of a func.func, write `{full}`" if full else ""
    message = _with_lent_name(op, f"custom op '{written}' is unknown")
    problem = Problem(op.parsed.name_span, message, UNKNOWN_NAME.code, full, True, detail=hint)
    yield _finding(op, problem)


@check(ALIAS, RESOURCES)
def only_at_top_level(op: Op, _: Index) -> Findings:
    if op.parent and not op.parsed.broken:
        what = "an alias" if op.name == ALIAS else "file metadata"
        detail = f": {what} must stand outside all ops"
        yield SYNTAX.at(op, op.parsed.name_span, "expected operation name in quotes", detail=detail)
