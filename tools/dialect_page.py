"""Writes docs/dialect.md from the tables."""

from acc_lsp.dialect import registry
from acc_lsp.dialect.releases import OLDEST, title
from acc_lsp.dialect.schema import flowed
from acc_lsp.dialect.tables.acc.attributes import MARKERS
from acc_lsp.ide.descriptions import (
    availability,
    case_text,
    clause_text,
    inherent_text,
    op_text,
    type_text,
)
from acc_lsp.ide.markdown import block, paragraphs, table
from acc_lsp.ide.notation import attribute_syntax, inherent_syntax, notation, spec_for
from acc_lsp.syntax.tokens import is_word

INTRODUCTION = """\
# The dialects

Every op, attribute and type that acc-lsp describes, as hover shows them. `python -m tools.generate` writes this page from
the tables in `dialect`.

In an op's syntax, what is in square brackets after a space may be left out, and most acc clauses that stand together may
come in any order. `T` and `U` are types, `device` is a `#acc.device_type<...>`, and `devices` is a list of those. Before
LLVM main, the attributes in an acc op's table go in its dictionary. [releases.md](releases.md) compares the spellings."""  # noqa: E501


def _first_sentence(text):
    return text.partition(". ")[0].removesuffix(".") + "."


def _syntaxes(releases, syntax_in):
    by_text = {}
    for release in releases:
        by_text.setdefault(syntax_in(release), []).append(title(release))
    if len(by_text) == 1:
        return block(*by_text)
    return block("\n".join(f"// {', '.join(names)}\n{text}" for text, names in by_text.items()))


def _op(specs):
    name = specs[0].name
    releases = specs[0].dialect.op_names[name]
    rows = {}
    for spec in specs:
        written = [clause for clause in spec.clauses if releases[0] in clause.releases]
        for clause in written:
            for keyword in filter(is_word, (clause.keyword, clause.other_keyword)):
                rows.setdefault(keyword, (keyword, clause_text(spec, clause, keyword)))
        given = {key for clause in written for key in clause.attribute_rules()}
        for key, rule in spec.attributes.items():
            if key not in given:
                syntax = inherent_syntax(key, rule, releases[0])
                rows.setdefault(key, (syntax, inherent_text(spec, key)))
    return paragraphs(
        f"### {name}",
        op_text(specs[0]),
        _syntaxes(releases, lambda release: notation(spec_for(name, release), release).text),
        _table(["clause or attribute", "meaning"], rows.values()),
    )


def _table(heads, rows):
    cells = [(f"`{first}`", *rest) for first, *rest in rows]
    return table(heads, cells) if cells else ""


def _attribute(name, spec):
    return paragraphs(
        f"### #{name}",
        f"{flowed(spec.about)} {availability(spec.releases)}".strip(),
        _syntaxes(spec.releases, lambda release: attribute_syntax(name, release)),
        _table(["case or field", "meaning"], [(one, case_text(name, one)) for one in spec.cases]),
    )


def _types(dialect):
    rows = [(f"!{dialect.name}.{name}", type_text(spec)) for name, spec in dialect.types.items()]
    return _table(["type", "meaning"], rows)


def _acc(dialect):
    summaries = [
        (f"[`{name}`](#{name.replace('.', '')})", _first_sentence(specs[0].about))
        for name, specs in dialect.ops.items()
    ]
    markers = [
        (
            key,
            one.attribute and f"`{attribute_syntax(f'acc.{one.attribute}', OLDEST)}`",
            flowed(one.text),
        )
        for key, one in MARKERS.items()
    ]
    return paragraphs(
        "## acc: ops",
        table(["op", "summary"], summaries),
        *map(_op, dialect.ops.values()),
        "## acc: attributes",
        *(_attribute(f"acc.{name}", spec) for name, spec in dialect.attributes.items()),
        "## acc: keys on any op",
        _table(["key", "value", "meaning"], markers),
        "## acc: types",
        _types(dialect),
    )


def _in_brief(dialect):
    """One line an op, in the spelling of the oldest release that has it."""
    ops = [
        (notation(specs[0], OLDEST, width=10_000).text, op_text(specs[0]))
        for _, specs in sorted(dialect.ops.items())
    ]
    attributes = [
        (
            attribute_syntax(f"{dialect.name}.{name}", OLDEST),
            flowed(spec.about),
            " ".join(f"`{case}`" for case in spec.cases),
        )
        for name, spec in dialect.attributes.items()
    ]
    named = len(dialect.op_names) - len(dialect.ops)
    return paragraphs(
        f"## {dialect.name}",
        dialect.about + (f" {named} more ops are known by name only." if named else ""),
        _table(["op", "meaning"], ops),
        _types(dialect),
        _table(["attribute", "meaning", "cases"], attributes),
    )


def dialect_page():
    others = [dialect for dialect in registry.all_dialects() if dialect.name != "acc"]
    contents = ", ".join(["[acc](#acc-ops)", *(f"[{one.name}](#{one.name})" for one in others)])
    parts = [_acc(registry.dialect_of("acc")), *map(_in_brief, others)]
    return paragraphs(INTRODUCTION, f"Dialects: {contents}.", *parts) + "\n"
