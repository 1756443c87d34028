"""docs/rules.md, from the definitions of the rules."""

from difflib import unified_diff

from acc_lsp.cli.explain import prose, sorted_rules, under_release

_MEANINGS = {
    "error": "LLVM rejects it, or crashes on it.",
    "warning": "LLVM accepts it, but it breaks an OpenACC rule or a link, gives a wrong result, "
    "or makes a test check nothing.",
    "hint": "Worth knowing: a cost, or something that is normal in a test of one op.",
}


_DIFF_HEAD = 3


def _section(rule):
    """The two examples as one, since they often differ in a word."""
    parts = [f"### {rule.code}", prose(rule)]
    if rule.bad:
        bad, good = rule.bad.splitlines(), rule.good.splitlines()
        lines = list(unified_diff(bad, good, n=len(bad) + len(good), lineterm=""))[_DIFF_HEAD:]
        parts += [f"For example{under_release(rule)}:"] if under_release(rule) else []
        parts.append("\n".join(["```diff", *map(str.rstrip, lines), "```"]))
    return "\n\n".join(parts) + "\n"


def rules_page():
    lines = [
        "# Rules",
        "",
        "<!-- Written by `python -m tools.generate` from the rules' definitions. -->",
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
        rules = [rule for rule in sorted_rules() if rule.severity.word == name]
        rows = [f"| [{rule.code}](#{rule.code}) | {rule.summary} |" for rule in rules]
        lines += [f"## {name.title()}s", "", "| code | finds |", "|---|---|", *rows, ""]
        lines += map(_section, rules)
    return "\n".join(lines)
