"""Functions, and calls and returns against their signatures."""

from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.regions import entry_types, has_body
from acc_lsp.checks.ir.reading import is_bare, is_borrowed
from acc_lsp.checks.rule import Findings, Phase, Reads, Related, Rule, Severity, check, op_error
from acc_lsp.syntax.parsed import Kind, ParsedOp
from acc_lsp.syntax.tree import Op

CALL: Final = Rule(
    "call-mismatch",
    Severity.ERROR,
    "A `func.call` does not fit a function of its module.",
    "The callee must be a `func.func` whose arguments and results have the call's types.",
    bad="func.func private @f(i32)\nfunc.call @f() : () -> ()\n",
    good="func.func private @f()\nfunc.call @f() : () -> ()\n",
    phase=Phase.SYMBOLS,
)
RETURN: Final = Rule(
    "return-mismatch",
    Severity.ERROR,
    "A `return` does not fit its function's results.",
    "It must give one value of the right type for each result.",
    bad="func.func @f(%n: i32) -> i32 {\n  return\n}\n",
    good="func.func @f(%n: i32) -> i32 {\n  return %n : i32\n}\n",
)
BODY: Final = Rule(
    "function-body",
    Severity.ERROR,
    "A function's body, or its lack of one, does not fit its signature.",
    "A function without a body must be `private`. A body takes the signature's arguments.",
    bad="func.func @f()\n",
    good="func.func private @f()\n",
)


def _is_read(parsed: ParsedOp) -> bool:
    return not parsed.broken


def _declared(function: Op) -> Related:
    return Related(function, function.parsed.title_span, "declared here")


@check("func.call", when=lambda parsed: _is_read(parsed) and not is_bare(parsed))
@check("func.call", when=lambda parsed: _is_read(parsed) and is_bare(parsed), reads=Reads.ANCESTORS)
def call_fits_callee(op: Op, index: Index) -> Findings:
    callee, stated = op.parsed.attributes.get("callee"), op.parsed.signature
    if callee is None or callee.kind is not Kind.SYMBOL or callee.value or is_borrowed(op):
        return
    function = index.symbols.resolve(op, callee.span)
    if function is None or (function.name != "func.func" and not function.parsed.broken):
        name = op.string(callee.span)
        if function is None and index.aliases.may_name(name):
            return
        message = op_error(op, f"'{name}' does not reference a valid function")
        related = [_declared(function)] if function else []
        yield CALL.at(op, callee.span, message, *related, cause=(CALL, function or name))
        return
    wanted = function.parsed.signature
    if wanted is None or stated is None or wanted == stated:
        return
    problems = []
    if len(wanted.inputs) != len(stated.inputs):
        problems.append((callee.span, "incorrect number of operands for callee"))
    else:
        for number, (use, expected) in enumerate(zip(op.parsed.uses, wanted.inputs, strict=False)):
            if index.aliases.differ(use.type, expected):
                types = f"expected operand type '{expected}', but provided '{use.type}'"
                problems.append(
                    (use.span, f"operand type mismatch: {types} for operand number {number}")
                )
    if len(wanted.results) != len(stated.results):
        problems.append((callee.span, "incorrect number of results for callee"))
    else:
        for number, (got, expected) in enumerate(zip(stated.results, wanted.results, strict=True)):
            if index.aliases.differ(got, expected):
                notes = [
                    Related(
                        op, op.parsed.name_span, f"{title} result types: {listed}", is_llvms=True
                    )
                    for title, listed in (
                        ("      op", _quoted(stated.results)),
                        ("function", _quoted(wanted.results)),
                    )
                ]
                message = op_error(op, f"result type mismatch at index {number}")
                detail = f": '{got}' vs '{expected}'"
                yield CALL.at(op, callee.span, message, *notes, _declared(function), detail=detail)
    for span, message in problems:
        yield CALL.at(op, span, op_error(op, message), _declared(function))


def _quoted(types: tuple[str, ...]) -> str:
    return ", ".join(f"'{type_}'" for type_ in types)


@check("func.return", when=_is_read, reads=Reads.ANCESTORS)
def return_fits_function(op: Op, index: Index) -> Findings:
    function, uses = op.parent, op.parsed.uses
    if function is None or function.name != "func.func" or function.parsed.signature is None:
        return
    results = function.parsed.signature.results
    if len(uses) != len(results):
        wanted = f"enclosing function (@{function.symbol}) returns {len(results)}"
        message = f"has {len(uses)} operands, but {wanted}"
        yield RETURN.at(op, op.parsed.name_span, op_error(op, message), _declared(function))
        return
    for number, (use, expected) in enumerate(zip(uses, results, strict=True)):
        if index.aliases.differ(use.type, expected):
            message = (
                f"type of return operand {number} ('{use.type}') doesn't match function result "
                f"type ('{expected}') in function @{function.symbol}"
            )
            yield RETURN.at(op, use.span, message, _declared(function))


@check("func.func", when=_is_read)
def body_fits_signature(op: Op, index: Index) -> Findings:
    parsed = op.parsed
    span, visibility = parsed.title_span, parsed.attributes.get("sym_visibility")
    if not has_body(op):
        if op.regions and not parsed.generic:
            if not parsed.arguments:
                yield BODY.at(op, span, "custom op 'func.func' expected non-empty function body")
        elif visibility is None or op.string(visibility.span) == "public":
            yield BODY.at(
                op, span, op_error(op, "symbol declaration cannot have public visibility")
            )
        return
    found = entry_types(op, 0)
    if parsed.signature is None or parsed.arguments or found is None:
        return
    inputs = parsed.signature.inputs
    if len(found) != len(inputs):
        message = f"entry block must have {len(inputs)} arguments to match function signature"
        yield BODY.at(op, span, op_error(op, message))
    for number, (got, expected) in enumerate(zip(found, inputs, strict=False)):
        if len(found) == len(inputs) and index.aliases.differ(got, expected):
            message = (
                f"type of entry block argument #{number}('{got}') must match the type of the "
                f"corresponding argument in function signature('{expected}')"
            )
            yield BODY.at(op, span, op_error(op, message))
