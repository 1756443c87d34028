"""`acc-lsp explain`, and docs/rules.md."""

import sys
from difflib import unified_diff
from textwrap import fill
from typing import Final

import acc_lsp.checks.review  # noqa: F401 - registers every rule
from acc_lsp.checks.rule import RULES, Rule
from acc_lsp.checks.selection import GROUPS, unknown_rule
from acc_lsp.cli.status import FAILURE, SUCCESS
from acc_lsp.cli.terminal import complain
from acc_lsp.dialect.releases import AUTO

_MEANINGS: Final = {
    "error": "LLVM rejects it, or crashes on it.",
    "warning": "LLVM accepts it, but it breaks an OpenACC rule, or a link dangles or contradicts.",
    "hint": "Worth knowing, and normal in tests.",
}
_DIFF_HEAD: Final = 3


def _rules() -> list[Rule]:
    return sorted(RULES.values(), key=lambda rule: (rule.severity, rule.code))


def _severity(rule: Rule) -> str:
    return rule.severity.name.lower()


def _prose(rule: Rule) -> str:
    return fill(f"{rule.summary} {rule.why}", 100, break_on_hyphens=False, break_long_words=False)


def _under(rule: Rule) -> str:
    return "" if rule.release == AUTO else f", under `--llvm {rule.release}`"


def page(rule: Rule) -> str:
    """In Markdown that also reads well at a terminal."""
    parts = [f"## {rule.code}", f"Severity: {_severity(rule)}.", _prose(rule)]
    for title, example in (("Bad", rule.bad), ("Good", rule.good)):
        if example:
            parts += f"{title}{_under(rule)}:", f"```mlir\n{example.rstrip()}\n```"
    return "\n\n".join(parts) + "\n"


def _section(rule: Rule) -> str:
    """The two examples as one, since they often differ in a word."""
    parts = [f"### {rule.code}", _prose(rule)]
    if rule.bad:
        bad, good = rule.bad.splitlines(), rule.good.splitlines()
        lines = list(unified_diff(bad, good, n=len(bad) + len(good), lineterm=""))[_DIFF_HEAD:]
        parts += [f"For example{_under(rule)}:"] if _under(rule) else []
        parts.append("\n".join(["```diff", *map(str.rstrip, lines), "```"]))
    return "\n\n".join(parts) + "\n"


def manual() -> str:
    lines = [
        "# Rules",
        "",
        "<!-- Written by `python -m tests.generate` from the rules' definitions. -->",
        "",
        "| severity | meaning |",
        "|---|---|",
        *(f"| [{name}](#{name}s) | {meaning} |" for name, meaning in _MEANINGS.items()),
        "",
        "Each example is a diff from a text that breaks the rule to one that does not.",
        "`acc-lsp explain CODE` prints both in full, and [Settings](settings.md) tells how to turn",
        "a rule off.",
        "",
    ]
    for name in _MEANINGS:
        rules = [rule for rule in _rules() if _severity(rule) == name]
        rows = [f"| [{rule.code}](#{rule.code}) | {rule.summary} |" for rule in rules]
        lines += [f"## {name.title()}s", "", "| code | finds |", "|---|---|", *rows, ""]
        lines += map(_section, rules)
    return "\n".join(lines)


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
