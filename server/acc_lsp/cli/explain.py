"""`acc-lsp explain`, and the same pages as docs/rules.md."""

import sys
from textwrap import fill

import acc_lsp.checks.review  # noqa: F401 - registers every rule
from acc_lsp.checks.rule import RULES, Rule
from acc_lsp.checks.selection import GROUPS, unknown_rule
from acc_lsp.cli.status import FAILURE, SUCCESS
from acc_lsp.cli.terminal import complain
from acc_lsp.dialect.releases import AUTO


def _rules() -> list[Rule]:
    return sorted(RULES.values(), key=lambda rule: (rule.severity, rule.code))


def _severity(rule: Rule) -> str:
    return rule.severity.name.lower()


def page(rule: Rule) -> str:
    """In Markdown that also reads well at a terminal."""
    text = fill(f"{rule.summary} {rule.why}", 100, break_on_hyphens=False, break_long_words=False)
    parts = [f"## {rule.code}", f"Severity: {_severity(rule)}.", text]
    under = "" if rule.release == AUTO else f", under `--llvm {rule.release}`"
    for title, example in (("Bad", rule.bad), ("Good", rule.good)):
        if example:
            parts += f"{title}{under}:", f"```mlir\n{example.rstrip()}\n```"
    return "\n\n".join(parts) + "\n"


def manual() -> str:
    rows = [f"| [{one.code}](#{one.code}) | {_severity(one)} | {one.summary} |" for one in _rules()]
    head = [
        "# Rules",
        "",
        "<!-- Written by `python -m tests.generate` from the rules' definitions. -->",
        "",
        "An **error** is what LLVM rejects or crashes on. A **warning** is what LLVM accepts,",
        "though it breaks an OpenACC rule or is a dangling or contradictory link. A **hint** is",
        "worth knowing, and normal in tests. `acc-lsp explain CODE` prints a rule's section, and",
        "[Settings](settings.md) tells how to turn one off.",
        "",
        "| code | severity | finds |",
        "|---|---|---|",
    ]
    return "\n".join([*head, *rows, "", *map(page, _rules())])


def explain(code: str | None) -> int:
    if code in RULES:
        sys.stdout.write(page(RULES[code]))
    elif code is None or code in GROUPS:
        longest = max(map(len, RULES))
        for rule in _rules():
            if code in (None, _severity(rule)):
                sys.stdout.write(f"{rule.code:{longest}}  {_severity(rule):7}  {rule.summary}\n")
    else:
        complain(unknown_rule(code) or code)
        return FAILURE
    return SUCCESS
