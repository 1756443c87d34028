"""Which fix needs no one to choose it. Apart from `fixing`, which a plain check does not import."""

from collections.abc import Iterable

from acc_lsp.checks.rule import Fix


def automatic_fix(fixes: Iterable[Fix], *, unsafe: bool) -> Fix | None:
    return next((one for one in fixes if one.is_safe or (unsafe and one.is_only_answer)), None)
