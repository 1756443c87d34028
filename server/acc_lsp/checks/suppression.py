"""`// acc-lsp: ignore[code]`."""

from functools import cache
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

    @cache
    def places(rule: Rule) -> set[int]:
        return {line for line, some in hidden.items() if any(one.allows(rule) for one in some)}

    def is_hidden(found: Diagnostic) -> bool:
        lines = places(found.rule)
        if not lines or _WHOLE_FILE in lines or found.range.start.line in lines:
            return bool(lines)
        # Only now ask for its op, which in a large file may read a function's body.
        return home_line(found) in lines

    return [found for found in diagnostics + invalid if not is_hidden(found)]


def home_line(diagnostic: Diagnostic) -> int:
    """Its op's first line, which stands for the whole op."""
    return diagnostic.op.line if diagnostic.op else diagnostic.range.start.line
