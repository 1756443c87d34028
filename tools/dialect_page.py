"""Writes docs/dialect.md from the dialect table and the glossary."""

from acc_lsp.dialect.acc_attributes import ATTRIBUTES, MARKERS, TYPES
from acc_lsp.dialect.acc_ops import ACC_OPS
from acc_lsp.dialect.releases import ALL, MAIN, V22
from acc_lsp.ide.glossary import lookup
from acc_lsp.ide.markdown import block, paragraphs, table
from acc_lsp.ide.notation import attribute_syntax, inherent_syntax, op_syntax, spec_for
from acc_lsp.syntax.tokens import is_word

INTRODUCTION = """\
# The acc dialect

Every op, attribute and type that acc-lsp knows, as hover shows them. `python -m tools.generate` writes this page from
`dialect/acc_ops.py` and `ide/glossary`.

In an op's syntax, what is in square brackets may be left out, and most clauses that stand together may come in any order.
`T` and `U` are types, `device` is a `#acc.device_type<...>`, and `devices` is a list of those. Before LLVM main, the
attributes in an op's table go in its dictionary. [releases.md](releases.md) compares the spellings."""  # noqa: E501


def _first_sentence(text):
    return text.partition(". ")[0].removesuffix(".") + "."


def _release_name(release):
    return "main" if release == MAIN else f"LLVM {release}"


def _syntaxes(releases, syntax_in):
    by_text = {}
    for release in releases:
        by_text.setdefault(syntax_in(release), []).append(_release_name(release))
    if len(by_text) == 1:
        return block(*by_text)
    return block("\n".join(f"// {', '.join(names)}\n{text}" for text, names in by_text.items()))


def _op(name):
    specs = ACC_OPS[name]
    releases = tuple(one for one in ALL if any(one in spec.releases for spec in specs))
    rows = {}
    for spec in specs:
        written = [clause for clause in spec.clauses if releases[0] in clause.releases]
        for clause in written:
            for keyword in filter(is_word, (clause.keyword, clause.other_keyword)):
                rows.setdefault(keyword, (keyword, lookup.clause_text(spec, keyword)))
        given = {key for clause in written for key in clause.attribute_rules()}
        for key, rule in spec.attributes.items():
            if key not in given:
                syntax = inherent_syntax(key, rule, releases[0])
                rows.setdefault(key, (syntax, lookup.inherent_text(spec, key)))
    cells = [(f"`{syntax}`", text) for syntax, text in rows.values()]
    return paragraphs(
        f"### {name}",
        f"{lookup.op_text(name)} {lookup.availability(releases)}".strip(),
        _syntaxes(releases, lambda release: op_syntax(spec_for(name, release), release)),
        table(["clause or attribute", "meaning"], cells) if cells else "",
    )


def _attribute(name):
    spec = ATTRIBUTES[name]
    cells = [(f"`{case}`", lookup.case_text(name, case)) for case in spec.cases]
    return paragraphs(
        f"### #acc.{name}",
        f"{lookup.attribute_text(name)} {lookup.availability(spec.releases)}".strip(),
        _syntaxes(spec.releases, lambda release: attribute_syntax(name, release)),
        table(["case or field", "meaning"], cells) if cells else "",
    )


def dialect_page():
    summaries = [
        (f"[`{name}`](#{name.replace('.', '')})", _first_sentence(lookup.op_text(name)))
        for name in ACC_OPS
    ]
    markers = [
        (f"`{key}`", f"`{attribute_syntax(one.attribute, V22)}`" if one.attribute else "", text)
        for key, one in MARKERS.items()
        if (text := lookup.marker_text(key))
    ]
    types = [
        (f"`{name}`", f"{lookup.type_text(name)} {lookup.availability(releases)}".strip())
        for name, releases in TYPES.items()
    ]
    page = paragraphs(
        INTRODUCTION,
        "## Ops",
        table(["op", "summary"], summaries),
        *map(_op, ACC_OPS),
        "## Attributes",
        *map(_attribute, ATTRIBUTES),
        "## Keys on any op",
        table(["key", "value", "meaning"], markers),
        "## Types",
        table(["type", "meaning"], types),
    )
    return page + "\n"
