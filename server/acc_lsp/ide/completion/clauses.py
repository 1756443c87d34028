"""Offers the clauses that an op still allows at the cursor, and the words inside a clause."""

from collections.abc import Iterator
from typing import Final

from acc_lsp.dialect import traits as t
from acc_lsp.dialect.guide import Choice, Next
from acc_lsp.dialect.schema import GANG_WORDS, Clause, Form, OpSpec
from acc_lsp.dialect.tables.acc.attributes import ATTRIBUTES
from acc_lsp.ide.completion.context import LOOP_BOUNDS, Context
from acc_lsp.ide.completion.items import Item, ItemKind
from acc_lsp.ide.completion.snippets import clause_snippet, loop_bounds_snippet
from acc_lsp.ide.descriptions import about_clause, case_text, inner_word_text

_INNER_WORDS: Final = {
    Form.GANG: {word: f"{word}=%«{word}» : «i32»" for word in GANG_WORDS},
    Form.WAIT: {"devnum": "devnum: %«devnum» : «i32»"},
    Form.ROUTINE_GANG: {"dim": "dim: «1»"},
}


def clause_items(context: Context, spec: OpSpec) -> Iterator[Item]:
    after = context.inner.after
    step_of = {
        word: number
        for number, step in enumerate(spec.steps)
        for clause in step
        for word in (clause.keyword, clause.other_keyword)
    }
    last_step = next((step_of[word] for word in after if word in step_of), len(spec.steps))
    for choice in context.choices(Next.KEYWORD):
        clause = choice.clause
        words = (clause.keyword, clause.other_keyword, choice.text) if clause else (choice.text,)
        if not any(word in after for word in words) and step_of.get(choice.text, 0) <= last_step:
            yield _keyword(choice, spec, context)


def _keyword(choice: Choice, spec: OpSpec, context: Context) -> Item:
    keyword, clause, release = choice.text, choice.clause, context.release
    if keyword == "attributes":
        return Item(keyword, ItemKind.CLAUSE, "attributes {...}", "", "attributes {«»}", True)
    if clause:
        text = keyword + clause_snippet(spec, clause, release).removeprefix(clause.keyword)
    elif keyword in LOOP_BOUNDS and spec.traits & t.ACC:
        text = "" if "step" in context.inner.after else loop_bounds_snippet(keyword)
    else:
        text = "varType(«f32»)" if keyword == "varType" else ""
    if context.word and context.rest_of_line.startswith("("):
        text = ""
    about = about_clause(spec, keyword, release) if clause else inner_word_text(spec, keyword)
    return Item(keyword, ItemKind.CLAUSE, "", about, text, bool(text))


def inner_word_items(context: Context, clause: Clause) -> Iterator[Item]:
    inner = context.inner
    if inner.last not in ("", ","):
        return
    if clause.form is Form.COMBINED_LOOP:
        yield Item("loop", ItemKind.CASE)
    elif clause.form is Form.COMBINED_KIND:
        for case in ATTRIBUTES["combined_constructs"].cases:
            about = case_text("acc.combined_constructs", case)
            yield Item(case.removesuffix("_loop"), ItemKind.CASE, documentation=about)
    for word, text in _INNER_WORDS.get(clause.form, {}).items():
        if clause.form is Form.ROUTINE_GANG:
            yield _word(word, text)
        elif inner.opener == "(":
            yield _word(word, f"{{{text}}}")
        elif word not in inner.before + inner.after and not (inner.before and word == "devnum"):
            yield _word(word, text)


def _word(word: str, text: str) -> Item:
    return Item(word, ItemKind.CLAUSE, "", inner_word_text(None, word), text, is_snippet=True)
