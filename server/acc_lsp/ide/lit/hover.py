"""Hover in `RUN` lines and directives."""

from acc_lsp.analysis.document import Document
from acc_lsp.ide.hover import Hover, hover
from acc_lsp.ide.lit.descriptions import KIND_TEXTS, Build, about_name
from acc_lsp.ide.lit.names import Named, directive_on, is_on, named_at
from acc_lsp.ide.lit.targets import Target, target_at
from acc_lsp.ide.markdown import bullets, code, excerpt, paragraphs
from acc_lsp.lit.filecheck import filecheck_runs
from acc_lsp.lit.marks import columns
from acc_lsp.lit.vocabulary import names_in
from acc_lsp.text.positions import Position, Range


def hover_in_comments(document: Document, position: Position, build: Build) -> Hover | None:
    found = _found(document, position, build)
    return Hover(*found) if found and found[1] else None


def _found(document: Document, position: Position, build: Build) -> tuple[Range, str] | None:
    directive = directive_on(document, position.line)
    if directive and directive.start <= position.column < directive.end:
        literal = "`{LITERAL}` makes `{{` and `[[` plain text." if directive.is_literal else ""
        meaning = f"{code(directive.name)}: {KIND_TEXTS[directive.kind]} {literal}".strip()
        extent = columns(position.line, directive.start, directive.end - 1)
        return extent, paragraphs(meaning, _readers(document, directive.prefix))
    if named := named_at(document, position):
        return named.range, _about_named(document, named)
    if target := target_at(document, position):
        return target.range, _about_target(document, target)
    for command in document.script.commands:
        for name in names_in(command):
            if is_on(name.word.range, position):
                return name.word.range, about_name(name, build)
    return None


def _readers(document: Document, prefix: str) -> str:
    """The commands whose output a prefix checks."""
    commands = [run.command for run in filecheck_runs(document.script) if prefix in run.prefixes]
    items = [
        f"line {pipeline[0].words[0].places[0].line + 1}: "
        + code(" | ".join(" ".join(word.text for word in one.words) for one in pipeline))
        for pipeline in document.script.pipelines
        if any(command in commands for command in pipeline)
    ]
    return paragraphs(f"{code(prefix)} is checked by:", bullets(items))


def _about_named(document: Document, named: Named) -> str:
    uses = sum(not one.is_definition for one in named.occurrences)
    if named.is_prefix:
        return paragraphs(f"Directives with this prefix: {uses}", _readers(document, named.name))
    definitions = (
        paragraphs(f"Defined on line {start.line + 1}:", excerpt(document.buffer.line(start.line)))
        for start, _ in named.definitions
    )
    return paragraphs(f"Capture {code(named.name)}. Uses: {uses}", *definitions)


def _about_target(document: Document, target: Target) -> str:
    """What hover says of the symbol where it is defined, or of the op's name on its own."""
    if target.is_symbol:
        found = target.destination and hover(document, target.destination.start)
    else:
        release = document.section_at(target.range.start.line).index.release
        found = hover(Document(target.name, release), Position(0, 0))
    return found.markdown if found else ""
