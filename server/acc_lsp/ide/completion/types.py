"""Offers types: first what the op's own values call for, then those of other values in scope."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Final

from acc_lsp.dialect.guide import Next
from acc_lsp.ide.completion.context import Brackets, Context
from acc_lsp.ide.completion.items import LIMIT, Item, ItemKind
from acc_lsp.ide.completion.values import SEARCHED, TYPE_LENGTH, in_scope, name_of, whole_type
from acc_lsp.ide.markdown import shortened

_COMMON: Final = ("index", "i1", "i32", "i64", "f32", "f64")


def is_at_type(context: Context) -> bool:
    inner = context.inner
    if context.choices(Next.TYPE) and not context.choices(Next.KEYWORD):
        return True
    if not context.name or inner.opener not in ("", "(", "{"):
        return False
    if inner.last == ",":
        is_listing = ":" in inner.before and not _values(inner.before[inner.before.index(":") :])
        return is_listing and len(_values(inner.before)) > 1
    if inner.last == ":":
        owner = "".join(inner.before[-2:-1])
        return owner[:1] == "%" or (not inner.opener and owner != ":")
    return inner.last == "->"


def type_items(context: Context) -> list[Item]:
    due = [_type_of(context, name) for name in values_due(context.inner)]
    statement = context.brackets[0]
    operands = _values([one for part in (statement, *statement.pairs) for one in part.before])
    own = (_type_of(context, name) for name in operands[:LIMIT])
    # One item fills in a whole list, unless the rest is written.
    first = ", ".join(due[:1] if context.inner.after else due) if all(due) else ""
    others = map(whole_type, islice(in_scope(context), SEARCHED))
    found = dict.fromkeys(filter(None, chain([first], due, own, others, _COMMON)))
    rules = [choice.type_rule for choice in context.choices(Next.TYPE) if choice.type_rule]
    typed = (text for text in found if context.word in text)
    # What the values call for stays first: it may be a list, or an op's own mistake may show.
    fitting = sorted(
        typed, key=lambda text: text != first and not all(rule.accepts(text) for rule in rules)
    )
    return [
        Item(shortened(text, TYPE_LENGTH), ItemKind.TYPE, text=text)
        for text in islice(fitting, LIMIT)
    ]


def _values(lexemes: list[str]) -> list[str]:
    return [lexeme for lexeme in lexemes if lexeme[0] == "%"]


def values_due(inner: Brackets) -> list[str]:
    """Those whose types the brackets still lack: `%b` in `(%a, %b : T,`."""
    if inner.opener not in ("(", "{") or inner.last not in (":", ",") or ":" not in inner.before:
        return []
    colon = len(inner.before) - 1 - inner.before[::-1].index(":")
    return list(_list_before(inner.before, colon))[::-1][inner.before[colon:].count(",") :]


def _list_before(lexemes: list[str], end: int) -> Iterator[str]:
    for place in range(end - 1, -1, -2):
        if lexemes[place][0] != "%":
            return
        yield lexemes[place]
        if lexemes[place - 1] != ",":
            return


def _type_of(context: Context, name: str) -> str:
    candidates = in_scope(context, name[1:].partition("#")[0])
    return next((whole_type(one) for one in candidates if name_of(one) == name), "")
