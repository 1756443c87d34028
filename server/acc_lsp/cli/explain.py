"""`acc-lsp explain`: a rule's page, or a list of rules."""

import sys
from textwrap import fill

import acc_lsp.checks.review  # noqa: F401 - registers every rule
from acc_lsp.checks.rule import RULES, Rule
from acc_lsp.checks.selection import GROUPS, unknown_rule
from acc_lsp.cli.arguments import new_parser
from acc_lsp.cli.status import FAILURE, SUCCESS
from acc_lsp.cli.terminal import complain
from acc_lsp.dialect.releases import AUTO


def sorted_rules() -> list[Rule]:
    return sorted(RULES.values(), key=lambda rule: (rule.severity, rule.code))


def prose(rule: Rule) -> str:
    return fill(f"{rule.summary} {rule.why}", 100, break_on_hyphens=False, break_long_words=False)


def under_release(rule: Rule) -> str:
    return "" if rule.release == AUTO else f", under `--llvm {rule.release}`"


def page(rule: Rule) -> str:
    """In Markdown that also reads well at a terminal."""
    parts = [f"## {rule.code}", f"Severity: {rule.severity.word}.", prose(rule)]
    for title, example in (("Bad", rule.bad), ("Good", rule.good)):
        if example:
            parts += f"{title}{under_release(rule)}:", f"```mlir\n{example.rstrip()}\n```"
    return "\n\n".join(parts) + "\n"


def main(arguments: list[str]) -> int:
    parser = new_parser(
        "explain", "Describe a rule, with a bad and a good example, or list the rules.", ""
    )
    what = "a rule's code, or a severity to list (default: all)"
    parser.add_argument("code", nargs="?", metavar="CODE", help=what)
    code: str | None = parser.parse_args(arguments).code
    if code in RULES:
        sys.stdout.write(page(RULES[code]))
    elif code is None or code in GROUPS:
        longest = max(map(len, RULES))
        for rule in sorted_rules():
            if code in (None, rule.severity.word):
                sys.stdout.write(f"{rule.code:{longest}}  {rule.severity.word:7}  {rule.summary}\n")
    else:
        complain(unknown_rule(code) or code)
        return FAILURE
    return SUCCESS
