"""The recipes that make a scalar firstprivate, under LLVM's names."""

import re
from typing import Final

from acc_lsp.analysis.symbols import table_of
from acc_lsp.dialect import types
from acc_lsp.passes.base import PassError, Unit
from acc_lsp.rewrite import standard
from acc_lsp.rewrite.builder import Inserter, New
from acc_lsp.rewrite.nodes import SSAValue
from acc_lsp.rewrite.symbols import quoted, reference
from acc_lsp.syntax.parsed import NOT_OPS
from acc_lsp.syntax.tree import Op, Region
from acc_lsp.text.positions import TextEdit

_RECIPE: Final = "acc.firstprivate.recipe"
_PUNCTUATION: Final = str.maketrans(
    {"?": "U", "*": "Z", " ": "", **dict.fromkeys("<>,()[]{}", "_")}
)


class Recipes:
    """They stand at the top of their module, the newest first."""

    def __init__(self, unit: Unit) -> None:
        self._index = unit.index
        self._builder = unit.builder()
        self._made: dict[Region, dict[str, tuple[str, Op]]] = {}

    def firstprivate(self, construct: Op, type_: str) -> str:
        """A reference to the recipe, which `commit` adds unless it is there."""
        module, name = table_of(construct), f"firstprivatization_{_mangled(type_)}"
        found = self._index.symbols.in_table(module, name)
        if found is None:
            self._made.setdefault(module, {}).setdefault(name, (type_, construct))
        elif found.name != _RECIPE:
            raise PassError(f"a recipe needs the name of the {found.name} on line {found.line + 1}")
        return reference(name)

    def commit(self) -> list[TextEdit]:
        for module, made in self._made.items():
            at = self._builder.before(next(op for op in module.ops if op.name not in NOT_OPS))
            for name, (type_, construct) in reversed(made.items()):
                at.location = self._builder.node(construct).location
                _create(at, name, type_)
        return self._builder.commit()


def _mangled(type_: str) -> str:
    if not type_.startswith("!fir."):
        return re.sub(r"[^\w$.]", "X", type_.translate(_PUNCTUATION))
    pointer = types.head(type_).removeprefix("!fir.")
    element = "".join((types.element(type_) or "").split())
    if logical := re.fullmatch(r"!fir\.logical<([0-9]+)>", element):
        element = f"l{int(logical[1]) * 8}"
    elif complex_ := re.fullmatch(r"complex<b?f([0-9]+)>", element):
        element = f"z{complex_[1]}"
    elif element.startswith("!fir."):
        element = _mangled(element)
    return f"{pointer}_{'idx' if element == 'index' else element}"


def _create(at: Inserter, name: str, type_: str) -> None:
    variable, copy = New("variable", type_), New("copy", type_)
    attributes = {"sym_name": quoted(name), "type": type_}
    recipe = at.create(_RECIPE, attributes=attributes, regions=[[variable], [variable, copy], []])
    init, copying = at.builder.inside(recipe, 0), at.builder.inside(recipe, 1)
    init.create("acc.yield", {"operands": _allocate(init, type_)})
    source, target = recipe.regions[1].arguments
    standard.copy(copying, source, target, type_)
    copying.create("acc.terminator")


def _allocate(at: Inserter, type_: str) -> SSAValue:
    if not type_.startswith("!fir."):
        return at.create("memref.alloca", results=[New("copy", type_)]).result
    element = types.element(type_) or ""
    slot = New("slot", f"!fir.ref<{element}>")
    address = at.create("fir.alloca", attributes={"in_type": element}, results=[slot]).result
    declared = New("copy", slot.type, (slot.type,))
    copy = at.create("hlfir.declare", {"memref": address}, {"uniq_name": '""'}, [declared]).result
    if slot.type == type_:
        return copy
    return at.create("fir.convert", {"value": copy}, results=[New("pointer", type_)]).result
