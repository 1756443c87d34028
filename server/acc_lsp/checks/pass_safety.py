"""Which errors make a pass unsafe. The editor and the command line refuse for the same reasons."""

from acc_lsp.analysis.document import Document, Section
from acc_lsp.checks.diagnostics import Diagnostic
from acc_lsp.checks.review import Review
from acc_lsp.checks.rule import Severity
from acc_lsp.checks.selection import Selection
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.releases import NOT_IN_RELEASE, WRONG_SPELLING
from acc_lsp.passes.base import Offer, Pass, PassError
from acc_lsp.passes.pipeline import Outcome, Step, run_pipeline
from acc_lsp.syntax.tree import Op


class Safety:
    """For one text: make a new one after an edit."""

    def __init__(self, review: Review) -> None:
        self._all = _errors(review.everything())
        self._review = review

    def refusal(
        self, pass_: Pass, section: Section | None = None, offer: Offer | None = None
    ) -> str | None:
        """Why a pass must not run on the file, on a section, or for an offer in that section."""
        if pass_.is_spelling and self._all:
            unexpected = _errors(self._review.unexpected())
            errors = [error for error in unexpected if not error.op or error.op.parsed.broken]
        else:
            errors = [
                error
                for error in self._all
                if section is None or section.first <= error.range.start.line < section.stop
                if error.rule.blocks_passes or _is_relied_on(pass_, error.op)
            ]
        if offer and errors:
            # The offer goes ahead beside errors in functions that it has nothing to do with.
            touched = {_member_around(op) for op in (offer.scope, *offer.reaches())}
            errors = [error for error in errors if _concerns(error, touched)]
        if not errors:
            return None
        return f"fix the error on line {errors[0].range.start.line + 1} first: {errors[0].message}"


def run_safely(text: str, steps: list[Step], release: str, device_type: str) -> Outcome:
    """Raises `PassError` if the text has an error that makes one of the passes unsafe."""
    document = Document(text, release)
    safety = Safety(Review(document, Selection(), errors_only=True))
    for step in steps:
        if refusal := safety.refusal(step.pass_):
            raise PassError(f"{step.pass_.name}: {refusal}")
    del safety
    return run_pipeline(document, steps, device_type)


def _errors(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """An op is read in either spelling and for any release, so those errors do not count."""
    error = Severity.ERROR
    return [
        found
        for found in diagnostics
        if found.rule.severity is error and found.rule.code not in (WRONG_SPELLING, NOT_IN_RELEASE)
    ]


def _is_relied_on(pass_: Pass, op: Op | None) -> bool:
    return op is None or op.parsed.broken or bool(pass_.relies_on(op))


def _concerns(error: Diagnostic, touched: set[Op]) -> bool:
    if error.op is None:
        return True
    member = _member_around(error.op)
    # A symbol that cannot be read, or a missing brace, may hide anything.
    is_unsure = error.rule.blocks_passes or error.op.parsed.broken
    return member in touched or (member is error.op and is_unsure)


def _member_around(op: Op) -> Op:
    """The op itself or its ancestor, whichever stands directly in a module."""
    while (parent := op.parent) and not parent.parsed.traits & t.SYMBOL_TABLE:
        op = parent
    return op
