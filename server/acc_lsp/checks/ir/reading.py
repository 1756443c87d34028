"""Mistakes found while reading, and text that the chosen release cannot read."""

from collections.abc import Iterable, Iterator
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.checks.rule import RULES, Finding, Findings, Fix, Reads, Rule, Severity, check
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.acc_attributes import ATTRIBUTES
from acc_lsp.dialect.releases import AUTO, NOT_IN_RELEASE, WRONG_SPELLING
from acc_lsp.dialect.typos import closest, did_you_mean
from acc_lsp.passes.respell import is_rejected_for_spelling, respell_op
from acc_lsp.rewrite.layout import replace
from acc_lsp.syntax.builder import UNCLOSED_REGION
from acc_lsp.syntax.limits import MAX_CHARACTERS, MAX_NESTING, MAX_TYPE_NESTING
from acc_lsp.syntax.parsed import ALIAS, NOT_OPS, RESOURCES, Attribute, Kind, ParsedOp, Problem
from acc_lsp.syntax.tree import Op

SYNTAX: Final = Rule(
    "syntax",
    Severity.ERROR,
    "The text cannot be read as MLIR.",
    """Reading goes on at the next op. Of an op whose syntax acc-lsp does not know, only the
    brackets and quotes are checked.""",
    bad="acc.parallel combined() {\n}\n",
    good="acc.parallel combined(loop) {\n}\n",
)
UNKNOWN_NAME: Final = Rule(
    "unknown-name",
    Severity.ERROR,
    "An op, clause, attribute or enum case that does not exist.",
    "Where one that exists is close to it, the message names that, and a quick fix writes it.",
    bad="acc.paralel {\n}\n",
    good="acc.parallel {\n}\n",
    supersedes=("misplaced-terminator",),
)
LIMIT: Final = Rule(
    "limit",
    Severity.ERROR,
    "The input is past one of acc-lsp's limits.",
    f"""A file may have {MAX_CHARACTERS >> 20} MB. Regions, and brackets in attributes, may nest
    {MAX_NESTING} deep, and the brackets of a type {MAX_TYPE_NESTING} deep.""",
    bad="",
    good="",
)
OP_STRUCTURE: Final = Rule(
    "op-structure",
    Severity.ERROR,
    "An op has the wrong number of operands, results, regions or blocks.",
    "In generic form, `operandSegmentSizes` must also share out the operands exactly.",
    bad='%0 = "acc.terminator"() : () -> i32\n',
    good='"acc.terminator"() : () -> ()\n',
)
Rule(
    WRONG_SPELLING,
    Severity.ERROR,
    "An acc op is spelled as in another LLVM release.",
    """LLVM main writes inherent attributes as clauses, and 22 and 23 write them in the attribute
    dictionary. Each rejects the other's spelling. Under `--llvm auto`, the spelling that most ops
    of a section use is the right one.""",
    bad="acc.parallel {\n} defaultAttr(none)\n",
    good="acc.parallel {\n} attributes {defaultAttr = #acc<defaultvalue none>}\n",
    release="22",
)
Rule(
    NOT_IN_RELEASE,
    Severity.ERROR,
    "The chosen LLVM release lacks this op, type, attribute or form.",
    "`--llvm auto` accepts what any supported release has.",
    bad="%0 = acc.par_width {par_dim = #acc.par_dim<thread_x>}\n",
    good="acc.init\n",
    release="22",
)


def _finding(op: Op, problem: Problem, message: str) -> Finding:
    span, meant = problem.span, problem.replacement
    fixes = []
    if meant:
        title = f"Change to `{meant}`"
        fixes.append(Fix(title, lambda _: [replace(op, span, meant)], problem.is_sure))
    return RULES[problem.code].at(op, span, message, fixes=fixes)


def _is_reported_nearby(op: Op) -> bool:
    """One mistake may cut an op in two, or join the `}` of a region to the op above it."""
    before = op.sibling(-1)
    if before and before.parsed.broken and before.offset + before.height == op.offset:
        return True
    if op.parsed.problems[0].message != UNCLOSED_REGION or not op.regions:
        return False
    return any(last.parsed.broken and last.height for last in op.regions[-1].ops[-1:])


@check(when=lambda parsed: parsed.problems)
def reading_problems(op: Op, _: Index) -> Findings:
    if op.parsed.broken and _is_reported_nearby(op):
        return []
    return [_finding(op, problem, problem.message) for problem in op.parsed.problems]


@check(when=lambda parsed: parsed.rejections, reads=Reads.OWN_TEXT)
def release_rejections(op: Op, index: Index) -> Findings:
    release, is_chosen = index.release, index.requested_release != AUTO
    problem = op.parsed.rejections.get(release)
    if problem is None or not (is_chosen or problem.code == WRONG_SPELLING):
        return
    why = "under" if is_chosen else "the section is written for"
    finding = _finding(op, problem, f"{problem.message} ({why} LLVM {release})")
    if is_rejected_for_spelling(op, release):
        title = f"Respell this op for LLVM {release}"
        fix = Fix(title, lambda buffer: respell_op(op, index, buffer, release), is_only_answer=True)
        finding = finding._replace(fixes=(fix,))
    yield finding


def _quoted_cases(attributes: Iterable[Attribute]) -> Iterator[Attribute]:
    """The enum cases that were taken out of the text as names, so that reading never saw them."""
    for attribute in attributes:
        if attribute.kind is Kind.ALIAS and attribute.type:
            yield attribute
        yield from _quoted_cases([*attribute.items, *attribute.entries.values()])


def _has_quoted_case(parsed: ParsedOp) -> bool:
    text = parsed.template.text
    may_have = '""' in text and (parsed.traits & t.ACC or "#acc" in text) and not parsed.broken
    return bool(may_have) and any(_quoted_cases(parsed.attributes.values()))


@check(when=_has_quoted_case)
def quoted_cases_exist(op: Op, _: Index) -> Findings:
    for case in _quoted_cases(op.parsed.attributes.values()):
        spec, written = ATTRIBUTES[case.type.removeprefix("acc.")], op.string(case.span)
        if written not in spec.cases:
            meant = closest(written, spec.cases)
            problem = Problem(case.span, "", UNKNOWN_NAME.code, meant)
            yield _finding(op, problem, spec.unknown_case + did_you_mean(meant))


def _written_name(parsed: ParsedOp) -> str:
    return parsed.template.text[parsed.name_span.start : parsed.name_span.end]


def _lacks_dialect(parsed: ParsedOp) -> bool:
    is_op = not (parsed.generic or parsed.broken or parsed.name in NOT_OPS)
    return is_op and "." not in _written_name(parsed)


@check(when=_lacks_dialect, reads=Reads.ANCESTORS)
def name_without_dialect(op: Op, _: Index) -> Findings:
    """Only the op directly around it, in custom form, can lend an op its dialect."""
    written = _written_name(op.parsed)
    around = next((owner for owner in op.ancestors() if not owner.parsed.generic), None)
    lender = around.name if around else "builtin.module"
    if around and (around.parsed.broken or not around.parsed.traits & t.KNOWN):
        return
    if op.name == "builtin.module" or (op.name != written and op.name.startswith("builtin.")):
        return
    if op.name.startswith("func.") and lender == "func.func":
        return
    if op.name == written and lender.startswith(("llvm.", "gpu.")):
        return
    full = op.name if op.name != written else None
    hint = f"; outside the body of a func.func, write `{full}`" if full else ""
    problem = Problem(op.parsed.name_span, "", UNKNOWN_NAME.code, full, is_sure=True)
    yield _finding(op, problem, f"custom op '{written}' is unknown{hint}")


@check(ALIAS, RESOURCES)
def only_at_top_level(op: Op, _: Index) -> Findings:
    if op.parent and not op.parsed.broken:
        what = "an alias" if op.name == ALIAS else "file metadata"
        message = f"expected operation name in quotes: {what} must stand outside all ops"
        yield SYNTAX.at(op, op.parsed.name_span, message)
