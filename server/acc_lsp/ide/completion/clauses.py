"""Offers the clauses that an acc op still allows at the cursor, and the words inside a clause."""

from collections.abc import Iterator
from typing import Final

from acc_lsp.dialect.acc_attributes import ATTRIBUTES
from acc_lsp.dialect.schema import GANG_WORDS, Clause, Form, OpSpec
from acc_lsp.ide.completion.context import LOOP_BOUNDS, WANTS_MORE, Context
from acc_lsp.ide.completion.items import Item, ItemKind
from acc_lsp.ide.completion.snippets import clause_template
from acc_lsp.ide.descriptions import about_clause
from acc_lsp.ide.glossary import lookup
from acc_lsp.syntax.tokens import is_word

_FIRST_CHARACTERS: Final = {
    Form.REGION: "{",
    Form.DICTIONARY: "{",
    Form.PROPERTIES: "<",
    Form.NAME: "@",
    Form.OPERAND: "%",
    Form.OPERANDS: "%",
    Form.BARE_ATTRIBUTE: "<#",
}
_INNER_WORDS: Final = {
    Form.GANG: {word: f"{word}=%«{word}» : «i32»" for word in GANG_WORDS},
    Form.WAIT: {"devnum": "devnum: %«devnum» : «i32»"},
    Form.ROUTINE_GANG: {"dim": "dim: «1»"},
}

Steps = list[list[Clause]]


def clause_items(context: Context, spec: OpSpec) -> Iterator[Item]:
    statement, release = context.inner, context.release
    if statement.last in WANTS_MORE:
        return
    steps = [[clause for clause in step if release in clause.releases] for step in spec.steps]
    first, last_clause = 0, None
    for lexeme in statement.before:
        if found := _match(steps, first, lexeme):
            number, last_clause = found
            first = number + (len(steps[number]) == 1)
    later = next(filter(None, (_match(steps, first, one) for one in statement.after)), None)
    written = {*statement.before, *statement.after}
    if last_clause and last_clause.form is Form.VARIABLE and "varType" not in written:
        yield _word("varType", "varType(«f32»)")
    if last_clause and last_clause.form is Form.CONTROL and statement.last == "(":
        rest = clause_template(spec, last_clause, release)
        for word in [word for word in LOOP_BOUNDS if word not in written][:1]:
            text = (
                rest[rest.index(f" {word} ") + 1 :] if written.isdisjoint(LOOP_BOUNDS[2:]) else ""
            )
            yield Item(word, ItemKind.CLAUSE, text=text, is_template=bool(text))
    for step in steps[first : later[0] + 1 if later else None]:
        for clause in step:
            if written.isdisjoint({clause.keyword, clause.other_keyword}):
                yield from _items(spec, clause, context, is_written="attributes" in written)
        if any(clause.required for clause in step):
            return


def _match(steps: Steps, first: int, lexeme: str) -> tuple[int, Clause] | None:
    """The step that a lexeme begins. Only a keyword tells that a required step is left out."""
    is_reachable = True
    for number, step in enumerate(steps[first:], first):
        for clause in step:
            keywords = (clause.keyword, clause.other_keyword)
            if clause.form is Form.KEYWORD_DICTIONARY:
                keywords = ("attributes", "")
            begins = not clause.keyword and lexeme[0] in _FIRST_CHARACTERS.get(clause.form, "")
            if lexeme in keywords or (begins and is_reachable):
                return number, clause
        is_reachable &= not any(clause.required for clause in step)
    return None


def _items(spec: OpSpec, clause: Clause, context: Context, *, is_written: bool) -> Iterator[Item]:
    release = context.release
    is_whole = not (context.word and context.rest_of_line.startswith("("))
    if clause.form is Form.KEYWORD_DICTIONARY and not is_written:
        yield Item("attributes", ItemKind.CLAUSE, "attributes {...}", "", "attributes {«»}", True)
    for keyword in filter(is_word, (clause.keyword, clause.other_keyword)):
        text = keyword + clause_template(spec, clause, release).removeprefix(clause.keyword)
        about = about_clause(spec, keyword, release)
        yield Item(keyword, ItemKind.CLAUSE, "", about, text if is_whole else "", is_whole)


def inner_word_items(context: Context, clause: Clause) -> Iterator[Item]:
    inner = context.inner
    if inner.last not in ("", ","):
        return
    if clause.form is Form.COMBINED_LOOP:
        yield Item("loop", ItemKind.CASE)
    elif clause.form is Form.COMBINED_KIND:
        for case in ATTRIBUTES["combined_constructs"].cases:
            about = lookup.case_text("combined_constructs", case)
            yield Item(case.removesuffix("_loop"), ItemKind.CASE, documentation=about)
    for word, text in _INNER_WORDS.get(clause.form, {}).items():
        if clause.form is Form.ROUTINE_GANG:
            yield _word(word, text)
        elif inner.opener == "(":
            yield _word(word, f"{{{text}}}")
        elif word not in inner.before + inner.after and not (inner.before and word == "devnum"):
            yield _word(word, text)


def _word(word: str, text: str) -> Item:
    return Item(word, ItemKind.CLAUSE, "", lookup.inner_word_text(word), text, is_template=True)
