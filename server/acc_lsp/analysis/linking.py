"""Several files as one program: which definition a declaration stands for, as a linker decides."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Final, NamedTuple

from acc_lsp.analysis.device_symbols import attribute_text
from acc_lsp.analysis.regions import has_body
from acc_lsp.dialect import traits as t
from acc_lsp.syntax.tree import Op

if TYPE_CHECKING:
    from acc_lsp.analysis.document import Document
    from acc_lsp.analysis.index import Index

PROGRAM: Final = "the program"
"""What a check watches if it depends on other files."""

_LOCAL: Final = re.compile(r"\b(?:private|internal)\b")
_LINKAGE: Final = ("sym_visibility", "llvm.linkage", "linkage", "linkName")
_INITIAL_VALUE: Final = re.compile(r"\([^)]|[^{]*= ")
"""After a global's name, as in `@a(1.0)` and `@a : memref<f32> = ...`."""


class File(NamedTuple):
    name: str
    """For messages."""
    document: Document


class Namesake:
    """A declaration or definition that other files can link to."""

    def __init__(self, file: File, index: Index, op: Op) -> None:
        self.file = file
        self.index = index
        self.op = op

    @property
    def place(self) -> str:
        return f"{self.file.name}:{self.op.line + 1}"


def is_definition(op: Op) -> bool:
    parsed = op.parsed
    if has_body(op) or parsed.traits & t.FUNCTION or parsed.symbol is None:
        return has_body(op)
    if parsed.generic:
        return not parsed.attributes.keys().isdisjoint(("initVal", "initial_value", "value"))
    return _INITIAL_VALUE.match(parsed.template.text, parsed.symbol.end) is not None


def is_linked(op: Op) -> bool:
    """A function or global of a file's top module, unless it is defined as that file's own."""
    parsed, parent = op.parsed, op.parent
    is_member = parent is None or (parent.name == "builtin.module" and parent.parent is None)
    if not (
        is_member and parsed.symbol and (parsed.traits & t.FUNCTION or op.name.endswith(".global"))
    ):
        return False
    if not is_definition(op):
        return True
    words = "" if parsed.generic else parsed.template.text[: parsed.symbol.start]
    return not _LOCAL.search(" ".join([words, *(attribute_text(op, key) for key in _LINKAGE)]))


class Program:
    """It reads only what stands in each file's module, and a body when that is asked about."""

    def __init__(self, files: Iterable[File], edited: Iterable[File] = ()) -> None:
        """The documents of `files` stay as they are. Those of `edited` may change."""
        self._edited = list(edited)
        self._having: dict[str, list[File]] = {}
        for file in files:
            sections = file.document.sections
            for name in {name for one in sections for name in one.index.symbols.definitions}:
                self._having.setdefault(name, []).append(file)

    def namesakes(self, op: Op) -> list[Namesake]:
        """All that stand for the same function or global, in any file. None if it is not linked."""
        name = op.symbol
        return list(self._named(name)) if name and is_linked(op) else []

    def definitions(self, declaration: Op) -> list[Namesake]:
        """None for an op that is a definition itself."""
        if is_definition(declaration):
            return []
        return [one for one in self.namesakes(declaration) if is_definition(one.op)]

    def definition(self, declaration: Op) -> Namesake | None:
        """None if there are several, since nothing is then sure."""
        found = self.definitions(declaration)
        return found[0] if len(found) == 1 else None

    def has_function_for(self, declaration: Op) -> bool:
        return bool(declaration.parsed.traits & t.FUNCTION and self.definition(declaration))

    def _named(self, name: str) -> Iterator[Namesake]:
        for file in (*self._edited, *self._having.get(name, ())):
            for section in () if file.document.is_dump else file.document.sections:
                ops = section.index.symbols.definitions[name]
                yield from (Namesake(file, section.index, op) for op in ops if is_linked(op))
