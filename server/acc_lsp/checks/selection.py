"""Which rules the user wants to hear from."""

from functools import lru_cache
from typing import Final, NamedTuple

from acc_lsp.checks.rule import RULES, Rule, Severity
from acc_lsp.dialect.typos import closest, did_you_mean

GROUPS: Final = tuple([severity.word for severity in Severity])


class Selection(NamedTuple):
    """Both sets hold codes and severities. A code wins over a severity, and then `ignore` wins."""

    select: frozenset[str] = frozenset()
    """Empty for every rule."""
    ignore: frozenset[str] = frozenset()

    def allows(self, rule: Rule) -> bool:
        for name in (rule.code, rule.severity.word):
            if name in self.ignore or name in self.select:
                return name not in self.ignore
        return not self.select


@lru_cache(maxsize=256)
def unknown_rule(name: str) -> str | None:
    """What to say of a name that is neither a rule's code nor a severity."""
    if name in RULES or name in GROUPS:
        return None
    hint = did_you_mean(closest(name, [*RULES, *GROUPS], 0.6))
    return f"there is no rule `{name}`{hint or '; `acc-lsp explain` lists them'}"
