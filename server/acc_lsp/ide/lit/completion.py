"""Completion in `RUN` lines and directives."""

import re
from typing import Final

from acc_lsp.analysis.document import Document
from acc_lsp.ide.completion.choice import Completions, completions
from acc_lsp.ide.completion.items import Item, ItemKind
from acc_lsp.ide.lit.descriptions import KIND_TEXTS, Build, choices_for
from acc_lsp.ide.lit.names import directive_on
from acc_lsp.ide.lit.targets import SYMBOL
from acc_lsp.ide.markdown import shortened
from acc_lsp.lit.captures import Scope, bindings, read_by
from acc_lsp.lit.directives import KINDS, Directive, directives_of
from acc_lsp.lit.filecheck import DEFAULT_PREFIX, filecheck_runs, prefixes_of
from acc_lsp.lit.marks import columns
from acc_lsp.lit.protection import code_of
from acc_lsp.lit.script import KEYWORD, script_of
from acc_lsp.lit.vocabulary import names_in
from acc_lsp.text.positions import Position

_DIRECTIVE: Final = re.compile(r"//+\s*((?:[A-Z][\w-]*)?)$")
_CAPTURE: Final = re.compile(r"\[\[(#[^\]]*?)?(\$?\w*)$")
_WORD: Final = re.compile(r"(?<![\w.$\]}])(?:@[\w$.]*|%|[a-z_][\w.]*)$")
_NAME: Final = re.compile(r"(?:\w[\w-]*)?$")
_PREFIX_OPTION: Final = re.compile(r"-check-prefix(?:es)?[= ](?:[\w-]+,)*$")
_ANY_DIRECTIVE: Final = re.compile(r"//\s*([A-Z][A-Z0-9_-]*?)(?:-(?:%s))?:" % "|".join(KINDS))  # noqa: UP031
_PLACEHOLDER: Final = "x"


def completions_in_comments(
    document: Document, position: Position, build: Build
) -> Completions | None:
    """None where the line is IR, or prose."""
    line, column = position
    before = document.buffer.lines[line][:column]
    directive = directive_on(document, line)
    if directive and column >= directive.end:
        return _in_pattern(document, position, directive)
    if KEYWORD.search(before):
        return _in_run_line(document, position, build)
    found = _DIRECTIVE.match(before, len(code_of(before)))
    if not found:
        return None
    end = directive.end if directive else column
    return Completions(columns(line, found.start(1), end), _directive_items(document))


def _directive_items(document: Document) -> list[Item]:
    items: list[Item] = []
    for prefix in prefixes_of(document.script).checks or (DEFAULT_PREFIX,):
        for kind, text in KIND_TEXTS.items():
            label = f"{prefix}-{kind}:" if kind else f"{prefix}:"
            counted = f"{prefix}-COUNT-«2»:" if kind == "COUNT" else ""
            label = label.replace("COUNT:", "COUNT-2:") if counted else label
            items.append(Item(label, ItemKind.CLAUSE, "", text, counted, bool(counted)))
    return [*items, Item("RUN:", ItemKind.CLAUSE, "", "A shell command that must succeed.")]


def _in_pattern(document: Document, position: Position, directive: Directive) -> Completions:
    line, column = position
    before, after = directive.line[:column], directive.line[column:]
    if found := _CAPTURE.search(before, directive.end):
        closing = "" if found[1] or re.match(r"\w*\]\]", after) else "]]"
        items = _capture_items(document, position, directive, is_numeric=bool(found[1]))
        items = [item._replace(text=item.label + closing) for item in items]
        return Completions(columns(line, found.start(2), column), items)
    is_in_block = any(start < column < end for start, end in directive.pattern.blocks)
    found = None if is_in_block else _WORD.search(before, directive.end)
    if not found:
        return Completions(columns(line, column, column), [])
    if found[0] == "%":
        items = _capture_items(document, position, directive, is_numeric=False)
        items = [item._replace(label=f"%[[{item.label}]]") for item in items]
    elif found[0][0] == "@":
        section = document.section_at(line)
        code = map(code_of, document.buffer.lines[section.first : section.stop])
        names = dict.fromkeys(name for text in code for name in SYMBOL.findall(text))
        items = [Item(name, ItemKind.SYMBOL) for name in names]
    else:
        release = document.section_at(line).index.release
        ops = completions(Document(found[0], release), Position(0, len(found[0]))).items
        items = [item._replace(text="", is_snippet=False) for item in ops]
    return Completions(columns(line, found.start(), column), items)


def _capture_items(
    document: Document, position: Position, here: Directive, *, is_numeric: bool
) -> list[Item]:
    """Those that are defined above, the latest first."""
    lines = document.buffer.lines
    above = directives_of(lines[: position.line], document.script)
    scope: Scope = {}
    given: dict[str, None] = {}
    for run in filecheck_runs(document.script):
        if here.prefix in run.prefixes:
            given |= dict.fromkeys(run.defined)
            for _ in bindings(run, read_by(run, above, lines), scope):
                pass
    own = (one for one in here.pattern.captures if one.is_definition and one.end < position.column)
    scope |= {capture.name: (position.line, capture) for capture in own}
    return [
        Item(capture.name, ItemKind.VALUE, shortened(lines[line].partition(":")[2], 60))
        for line, capture in sorted(scope.values(), key=lambda one: -one[0])
        if capture.is_numeric == is_numeric
    ] + [Item(name, ItemKind.VALUE, "-D") for name in given if name not in scope]


def _in_run_line(document: Document, position: Position, build: Build) -> Completions:
    line, column = position
    lines = document.buffer.lines
    word = _NAME.search(lines[line], 0, column)
    start = word.start() if word else column
    extent = columns(line, start, column)
    if _PREFIX_OPTION.search(lines[line], 0, start):
        prefixes = dict.fromkeys(_ANY_DIRECTIVE.findall(document.buffer.text))
        return Completions(extent, [Item(one, ItemKind.CLAUSE) for one in prefixes if one != "RUN"])
    # A letter at the cursor makes a word of an empty one. An open quote is closed after it.
    typed = lines[line][:column] + _PLACEHOLDER
    typed += next((quote for quote in "'\"" if typed.count(quote) % 2), "")
    for command in script_of([*lines[:line], typed]).commands:
        for name in names_in(command):
            if name.word.places[-1] == position:
                choices = choices_for(name, build).items()
                items = [Item(choice, ItemKind.OP, "", text) for choice, text in choices]
                return Completions(extent, items)
    return Completions(extent, [])
