"""`// acc-lsp: ignore[code]`."""

from typing import Final

from acc_lsp.checks.comments import Suppression
from acc_lsp.checks.diagnostics import Diagnostic
from acc_lsp.checks.rule import Rule, Severity
from acc_lsp.checks.selection import Selection, unknown_rule
from acc_lsp.lit.marks import Marks, columns
from acc_lsp.syntax.paragraphs import is_blank

INVALID: Final = Rule(
    "invalid-suppression",
    Severity.WARNING,
    "A suppression comment is malformed, or names a rule that does not exist.",
    """It would hide nothing. `// acc-lsp: ignore[code, code]` hides those rules on its own line,
    or on the next line of code if it stands alone. `ignore-file` hides them in the whole file.""",
    bad="// acc-lsp: ignore[waring]\nacc.init\n",
    good="// acc-lsp: ignore[warning]\nacc.init\n",
)
_MALFORMED: Final = "expected `acc-lsp: ignore[code, ...]` or `acc-lsp: ignore-file[code, ...]`"
_WHOLE_FILE: Final = -1


def without_suppressed(
    diagnostics: list[Diagnostic], suppressions: Marks[Suppression], text: list[str]
) -> list[Diagnostic]:
    """Adds those about the comments themselves."""
    hidden: dict[int, list[Selection]] = {}
    invalid: list[Diagnostic] = []
    next_code = 0
    for line, mark in suppressions:
        problems = map(unknown_rule, sorted(mark.names)) if mark.is_well_formed else [_MALFORMED]
        invalid += [
            Diagnostic(columns(line, mark.start, mark.end), INVALID, problem)
            for problem in problems
            if problem
        ]
        covered = [line]
        if mark.is_for_file:
            covered = [_WHOLE_FILE]
        elif mark.stands_alone:
            next_code = max(next_code, line + 1)
            while next_code < len(text) and is_blank(text[next_code]):
                next_code += 1
            covered = [line + 1, next_code]  # the first may be a `RUN` line or a directive
        for line in covered if mark.is_well_formed else ():
            hidden.setdefault(line, []).append(Selection(mark.names))

    def is_hidden(found: Diagnostic) -> bool:
        lines = (_WHOLE_FILE, found.range.start.line, home_line(found))
        return any(one.allows(found.rule) for line in lines for one in hidden.get(line, ()))

    return [found for found in diagnostics + invalid if not is_hidden(found)]


def home_line(diagnostic: Diagnostic) -> int:
    """Its op's first line, which stands for the whole op."""
    return diagnostic.op.line if diagnostic.op else diagnostic.range.start.line
