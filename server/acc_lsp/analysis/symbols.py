"""Symbol tables, and who refers to a symbol."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Final

from acc_lsp.analysis.watch import OpsByKey, Watched, Watchers
from acc_lsp.dialect import traits as t
from acc_lsp.syntax.attributes import unquote
from acc_lsp.syntax.parsed import Span
from acc_lsp.syntax.tokens import STRING
from acc_lsp.syntax.tree import Op, Region, in_text_order, order

_FEW: Final = 8
_PART: Final = re.compile(f"@(?:{STRING})?")


def path_spans(op: Op, reference: Span) -> list[Span]:
    """The spans of `@a` and `@b` in `@a::@b`."""
    if reference.end - reference.start == 1:
        return [reference]
    return [Span(*part.span()) for part in _PART.finditer(op.parsed.template.text, *reference)]


def path_of(op: Op, reference: Span) -> list[str]:
    if reference.end - reference.start == 1:
        return [op.string(reference)]
    return [unquote(op.text(part)) for part in path_spans(op, reference)]


def _named_by(op: Op) -> list[str]:
    return [name for reference in op.parsed.references for name in path_of(op, reference)]


def table_of(op: Op) -> Region:
    """The body of the nearest module around an op, or the section."""
    region = op.region
    while region.owner is not None and not region.owner.parsed.traits & t.SYMBOL_TABLE:
        region = region.owner.region
    return region


def _gpu_module_of(op: Op) -> Op | None:
    module = table_of(op).owner
    return module if module and module.name == "gpu.module" else None


def _tables_in_reach(op: Op) -> list[Region | None]:
    """Where the symbols that an op names may be. None stands for anywhere."""
    if any(len(path_spans(op, reference)) > 1 for reference in op.parsed.references):
        return [None]
    module = _gpu_module_of(op)
    return [table_of(op), table_of(module)] if module else [table_of(op)]


def _routines_key(function: Op) -> Watched:
    """A body outlives a change of its function's name, which then re-checks nothing inside."""
    return function.regions[0] if function.regions else function


def _referrers_key(name: str) -> str:
    return f"referrers of {name}"


class Symbols:
    """Look-ups made while an op is being checked are noted, so that a change re-checks it."""

    def __init__(self, watchers: Watchers, read_naming: Callable[[str], None]) -> None:
        """`read_naming` has the bodies read whose text has a name."""
        self._watchers = watchers
        self._read_naming = read_naming
        self.definitions: OpsByKey[str] = OpsByKey()
        """By name, in any table. Not watched."""
        self._referrers: OpsByKey[str] = OpsByKey()
        self._unlisted: dict[Op, None] = {}
        """Referrers that join the table once it is asked, which most do not live to see."""
        self._in_table: OpsByKey[tuple[Region, str]] = OpsByKey()
        self._firsts: dict[tuple[Region, str], Op] = {}
        self._routines: OpsByKey[str] = OpsByKey()
        self._referrers_by_table: dict[str, OpsByKey[Region | None]] = {}
        self._with_new_routines: set[str] = set()
        self.misses = 0
        """How many look-ups have found nothing."""

    def put(self, op: Op, changed: set[Watched] | None, *, present: bool) -> None:
        """Enters or withdraws an op, and adds the names whose watchers that concerns."""
        if op.parsed.symbol and (name := op.symbol) is not None:
            self.definitions.put(name, op, present=present)
            self._in_table.put((op.region, name), op, present=present)
            self._firsts.pop((op.region, name), None)
            if changed is not None:
                changed.update([name, _routines_key(op)] if name in self._routines else [name])
        if not op.parsed.references:
            return
        if present:
            self._unlisted[op] = None
        elif op in self._unlisted:
            del self._unlisted[op]
        else:
            self._list(op, present=False)
        if changed is not None:
            changed.update(map(_referrers_key, _named_by(op)))
        if op.parsed.name == "acc.routine":
            named = op.parsed.attributes.get("func_name")
            for function in path_of(op, named.span if named else op.parsed.references[0])[-1:]:
                self._routines.put(function, op, present=present)
                self._with_new_routines.add(function)

    def _list(self, op: Op, *, present: bool) -> None:
        for name in _named_by(op):
            self._referrers.put(name, op, present=present)
            self._referrers_by_table.pop(name, None)

    def settle(self, changed: set[Watched] | None) -> None:
        """Ends a series of `put`s, and adds the functions whose routines they changed."""
        if changed is not None:
            for name in self._with_new_routines:
                changed.update(map(_routines_key, self.definitions[name]))
        self._with_new_routines.clear()

    def referrers(self, name: str) -> Collection[Op]:
        """The ops that have `@name` anywhere in a reference. Not watched."""
        self._read_naming(name)
        for op in self._unlisted:
            self._list(op, present=True)
        self._unlisted.clear()
        return self._referrers[name]

    def referring(self, definition: Op) -> Collection[Op]:
        """The `referrers` of its name, less most of those that mean another module's symbol."""
        name = definition.symbol or ""
        self._watchers.note(_referrers_key(name))
        referrers = self.referrers(name)
        if len(self.definitions[name]) < 2:
            return referrers
        by_table = self._referrers_by_table.get(name)
        if by_table is None:
            by_table = self._referrers_by_table[name] = OpsByKey()
            for op in referrers:
                for table in _tables_in_reach(op):
                    by_table.put(table, op, present=True)
        return [*by_table[table_of(definition)], *by_table[None]]

    def in_table(self, table: Region, name: str) -> Op | None:
        """The first definition, if there are several."""
        self._watchers.note(name)
        found = self._in_table.get((table, name))
        if found is None:
            self.misses += 1
            return None
        if len(found) == 1:
            return next(iter(found))
        if (table, name) not in self._firsts:
            self._firsts[table, name] = min(found, key=order)
        return self._firsts[table, name]

    def named(self, origin: Op, name: str) -> Op | None:
        """What a name means at `origin`. Any op that we do not know may be a symbol table."""
        return self._seen_from(origin.region, name)

    def _seen_from(self, region: Region, name: str) -> Op | None:
        while True:
            owner = region.owner
            is_table = owner is None or owner.parsed.traits & t.SYMBOL_TABLE
            if is_table or (region, name) in self._in_table:
                return self.in_table(region, name)
            region = owner.region if owner else region

    def outside_gpu_module(self, origin: Op, name: str) -> Op | None:
        """A function that was moved into a `gpu.module` still names what it left behind."""
        module = _gpu_module_of(origin)
        return self.named(module, name) if module else None

    def follow(self, origin: Op, reference: Span) -> Iterator[Op | None]:
        """What each part of a reference names."""
        found: Op | None = origin
        for position, name in enumerate(path_of(origin, reference)):
            if not position:
                found = self.named(origin, name)
            else:
                found = self.in_table(found.regions[0], name) if found and found.regions else None
            yield found

    def at_path(self, region: Region, path: Sequence[str]) -> Op | None:
        """What a reference with these parts means inside a region."""
        found = self._seen_from(region, path[0])
        for name in path[1:]:
            found = self.in_table(found.regions[0], name) if found and found.regions else None
        return found

    def resolve(self, origin: Op, reference: Span) -> Op | None:
        template = origin.parsed.template
        if template.text[reference.start : reference.end] == "@":
            return self.named(origin, origin.names[template.holes_before(reference.start)])
        return [None, *self.follow(origin, reference)][-1]

    def resolve_attribute(self, op: Op, name: str) -> Op | None:
        """What an op's `callee`, `func_name` or `recipe` names."""
        attribute = op.parsed.attributes.get(name)
        return self.resolve(op, attribute.span) if attribute else None

    def routines_naming(self, function: Op) -> list[Op]:
        """The `acc.routine` ops whose `func(...)` is this function, in the order of the text."""
        name = function.symbol or ""
        self._watchers.note(_routines_key(function))
        routines: Collection[Op] = self._routines.get(name, ())
        if not routines:
            return []
        if len(routines) > _FEW and len(self.definitions[name]) > 1:
            if self.in_table(function.region, name) is not function:
                return []
            routines = [op for op in self.referring(function) if op in routines]
        naming = [op for op in routines if self.resolve_attribute(op, "func_name") is function]
        return in_text_order(naming)
