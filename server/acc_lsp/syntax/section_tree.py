"""One `// -----` section's tree, and how an edit changes it.

After an edit the builder runs as it does on a fresh text, except that runs of untouched ops are
handed to it whole. So only the edited lines and the ops around them are read, and the result is
the tree that a fresh reading gives. That draft is then merged into the old tree, so that whatever
was not touched keeps its identity, and with it what later layers know about it.

A lazy tree skips the bodies that `layout` suggests, and reads each on its own when it is looked
into. A body that does not read plainly on its own is then read again in its place, as if edited.
"""

from collections.abc import Callable, Iterable

from acc_lsp.syntax.builder import Braces, Builder, RereadError, Run, UnbalancedError
from acc_lsp.syntax.layout import has_paired_braces, is_member, likely_bodies
from acc_lsp.syntax.limits import MAX_NESTING, TooDeepError
from acc_lsp.syntax.paragraphs import Reader, is_blank
from acc_lsp.syntax.parsed import LABEL, ParsedOp
from acc_lsp.syntax.tree import Op, Pending, Region
from acc_lsp.text.positions import LineChange
from acc_lsp.text.records import record


class TreeChange:
    def __init__(self) -> None:
        self.removed: list[Op] = []
        self.added: list[Op] = []
        self.touched: list[Op] = []
        """Kept, but read again."""
        self.beside: list[Op] = []
        """Kept as they were, at either end of a run of such ops."""
        self.replaced: list[tuple[Op, Op]] = []
        """A removed op, and the added op that took over its regions."""
        self.renamed: set[Op] = set()
        """Both ops of each such pair that differs only in the name of its symbol."""


class SectionTree:
    """Raises `TooDeepError` past the nesting limit, and must then be discarded."""

    def __init__(
        self, reader: Reader, lines: list[str], first: int, stop: int, *, is_lazy: bool = False
    ) -> None:
        self._reader = reader
        self._lines = lines
        self._irregular: set[Op] = set()
        self.bodies: list[Region] = []
        """Those that it skipped at first."""
        self.misread: list[Region] = []
        """The bodies that must be read again in their place."""
        self.on_read: Callable[[Region, list[Op]], None] = lambda *_: None
        self.on_misread: Callable[[], None] = lambda: None
        extent = range(first, stop)
        builder = (is_lazy and self._without_bodies(extent)) or self._build(extent, [])
        self.root, self._irregular = builder.root, builder.irregular

    def _without_bodies(self, extent: range) -> Builder | None:
        bodies = list(likely_bodies(self._lines, extent.start, extent.stop))
        try:
            return self._skipping(bodies, extent, Braces.BALANCED)
        except UnbalancedError:
            bodies = [body for body in bodies if has_paired_braces(self._lines, body)]
        try:
            return self._skipping(bodies, extent, Braces.BALANCED)
        except UnbalancedError as found:
            return self._skipping(bodies, extent, found.braces)

    def _skipping(self, bodies: list[range], extent: range, braces: Braces) -> Builder | None:
        builder, done = Builder(self._reader, self._lines, extent, braces), extent.start
        skipped: list[tuple[Region, Op]] = []
        for body in bodies:
            builder.read(done, body.start)
            region = builder.skip(body)
            skipped += [(region, region.ops[0])] if region else []
            done = body.stop if region else body.start
        builder.read(done, extent.stop)
        builder.finish()
        for region, stand_in in skipped:
            owner = region.owner
            if not owner or owner.regions != (region,) or region.ops != [stand_in]:
                return None
            if owner in builder.irregular or not is_member(owner):
                return None
        self.bodies = [region for region, _ in skipped]
        for region in self.bodies:
            self.set_aside(region)
        return builder

    def set_aside(self, body: Region) -> None:
        """Drops the ops of a body that `is_plain`."""
        first, height = body.line, body.owner.height if body.owner else 0
        body.set_aside(record(Pending, (self._lines[first : first + height + 1], self._fill)))

    def is_irregular(self, op: Op) -> bool:
        return op in self._irregular

    def is_plain(self, owner: Op, inside: list[Op]) -> bool:
        """Whether an op reads the same anywhere, and defines no name for the ops around it."""
        if len(owner.regions) != 1 or not inside or owner in self._irregular:
            return False
        if not is_member(owner) or (self._irregular and not self._irregular.isdisjoint(inside)):
            return False
        return not [op for op in inside if op.parsed.symbol and op.parsed.name != LABEL]

    def _fill(self, body: Region, lines: list[str]) -> None:
        owner = body.owner
        assert owner is not None
        extent, depth = range(len(lines)), len(list(owner.ancestors()))
        builder = Builder(self._reader, lines, extent, Braces.BALANCED, depth)
        try:
            builder.read(0, len(lines))
            builder.finish()
            ops = [] if len(builder.root.ops) > 1 else builder.root.ops
        except (UnbalancedError, TooDeepError):
            ops = []
        for op in ops:
            if len(op.regions) == 1 and op.parsed.template == owner.parsed.template:
                body.ops = op.regions[0].ops
                for inner in body.ops:
                    inner.region = body
                self._irregular.update(owner if one is op else one for one in builder.irregular)
                op.regions = ()
        inside = list(body.walk())
        if not self.is_plain(owner, inside):
            self.misread.append(body)
            self.on_misread()
        self.on_read(body, inside)

    def update(self, change: LineChange, stop: int) -> TreeChange:
        """Follows a change to lines of this section, which now ends before line `stop`."""
        lines, start = self._lines, self.root.first_line
        # Whether the lines next to the change join it depends on the change.
        above = (n for n in reversed(range(start, change.first)) if not is_blank(lines[n]))
        below = (n for n in range(change.new_stop, stop) if not is_blank(lines[n]))
        first, last = next(above, start), next(below, stop) - change.growth
        while True:
            loose = self._loose_ops(first, last)
            runs: list[tuple[int, list[Op]]] = []
            _collect_runs(self.root, start, loose, runs)
            moved = [(_new_line(line, change), ops) for line, ops in runs]
            try:
                builder = self._build(range(start, stop), moved)
                break
            except RereadError as needed:
                line = needed.line - (change.growth if needed.line >= change.new_stop else 0)
                first, last = min(first, line), max(last, line)
        merge = _Merge(loose, change, builder.irregular)
        merge.regions(builder.root, self.root, start, 0)
        self._irregular = builder.irregular
        return merge.finish()

    def _loose_ops(self, first: int, last: int) -> dict[Region, list[Op]]:
        """The old ops that must be read again, by region."""
        loose: dict[Op, None] = {}
        found: Iterable[Op] = self.root.ops_between(first, last)
        while found:
            for op in [*found, *self._irregular]:
                while op not in loose:
                    loose[op] = None
                    op = op.parent or op
            unread = [body for op in loose for body in op.regions if not body.is_read]
            found = [op for body in unread for op in body.walk() if op in self._irregular]
        by_region: dict[Region, list[Op]] = {}
        for op in loose:
            by_region.setdefault(op.region, []).append(op)
        return by_region

    def _build(self, extent: range, runs: list[tuple[int, list[Op]]]) -> Builder:
        try:
            return self._build_expecting(Braces.BALANCED, extent, runs)
        except UnbalancedError as found:
            return self._build_expecting(found.braces, extent, runs)

    def _build_expecting(
        self, braces: Braces, extent: range, runs: list[tuple[int, list[Op]]]
    ) -> Builder:
        builder, done = Builder(self._reader, self._lines, extent, braces), extent.start
        for line, ops in runs:
            builder.read(done, line)
            builder.reuse(ops, line)
            done = line + ops[-1].offset + ops[-1].height - ops[0].offset + 1
        builder.read(done, extent.stop)
        builder.finish()
        return builder


def _new_line(line: int, change: LineChange) -> int:
    return line if line < change.first else line + change.growth


def _collect_runs(
    region: Region, base: int, loose: dict[Region, list[Op]], runs: list[tuple[int, list[Op]]]
) -> None:
    """Appends each run of ops that is not loose, with its first line in the old text."""
    ops, done = region.ops, 0
    for index in [*sorted(map(region.index, loose.get(region, ()))), len(ops)]:
        if index > done:
            runs.append((base + ops[done].offset, ops[done:index]))
        if index < len(ops):
            for inner in ops[index].regions:
                _collect_runs(inner, base + ops[index].offset, loose, runs)
        done = index + 1


class _Merge:
    def __init__(
        self, loose: dict[Region, list[Op]], change: LineChange, irregular: set[Op]
    ) -> None:
        self._unkept = {op: None for ops in loose.values() for op in ops}
        self._unclaimed = set(self._unkept)
        self._by_place: dict[tuple[int, int], Op] = {}
        for op in self._unkept:
            line = op.line
            if not change.first <= line < change.old_stop:
                self._by_place[_new_line(line, change), op.column] = op
        self._irregular = irregular
        self._change = TreeChange()

    def finish(self) -> TreeChange:
        self._change.removed += self._unkept
        return self._change

    def regions(self, draft: Region, target: Region, base: int, depth: int) -> None:
        ops: list[Op] = []
        for item in draft.ops:
            if not isinstance(item, Run):
                ops.append(self._op(item, target, base + item.offset, depth))
                continue
            shift = item.offset - item.ops[0].offset
            if item.ops[0].region is not target:
                ops += [self._copy(op, target, shift, base, depth) for op in item.ops]
                continue
            if shift:
                for op in item.ops:
                    op.offset += shift
            self._change.beside += item.ops[0], item.ops[-1]
            ops += item.ops
        target.ops = ops

    def _op(self, new: Op, target: Region, line: int, depth: int) -> Op:
        drafts = new.regions
        old = self._by_place.get((line, new.column))
        in_place = old in self._unclaimed and old is not None and old.region is target
        if not in_place:
            old = _old_owner(new)
        if old not in self._unclaimed or old is None or old.region is not target:
            old = None
        kept = new
        if old is not None:
            self._unclaimed.remove(old)
            if in_place and _same_text(old, new):
                kept = old
                del self._unkept[old]
                old.offset, old.height, old.parts = new.offset, new.height, new.parts
                if new in self._irregular:
                    self._irregular.remove(new)
                    self._irregular.add(old)
            elif drafts:
                new.regions = old.regions[: len(drafts)] + drafts[len(old.regions) :]
                self._change.replaced.append((old, new))
                if _is_only_renamed(old, new):
                    self._change.renamed |= {old, new}
        kept.region = target
        (self._change.added if kept is new else self._change.touched).append(kept)
        for draft, region in zip(drafts, kept.regions, strict=True):
            region.owner = kept
            self.regions(draft, region, line, depth + 1)
        return kept

    def _copy(self, old: Op, target: Region, shift: int, base: int, depth: int) -> Op:
        """An op that moves to another region means something else there, so it counts as new."""
        new = Op(old.parsed, old.names, target, old.offset + shift, old.column)
        if old.regions and depth >= MAX_NESTING:
            raise TooDeepError(base + new.offset)
        new.height, new.parts = old.height, old.parts
        new.regions = tuple([Region() for _ in old.regions])
        self._change.removed.append(old)
        self._change.added.append(new)
        for source, region in zip(old.regions, new.regions, strict=True):
            region.owner = new
            region.ops = [
                self._copy(op, region, 0, base + new.offset, depth + 1) for op in source.ops
            ]
        return new


def _same_text(old: Op, new: Op) -> bool:
    return old.names == new.names and _same_form(old.parsed, new.parsed)


def _same_form(old: ParsedOp, new: ParsedOp) -> bool:
    return old is new or (
        (old.template, old.regions, old.problems) == (new.template, new.regions, new.problems)
    )


def _is_only_renamed(old: Op, new: Op) -> bool:
    parsed = new.parsed
    if not parsed.symbol or parsed.results or not _same_form(old.parsed, parsed):
        return False
    hole = parsed.template.holes_before(parsed.symbol.start)
    before, after = (op.names[:hole] + op.names[hole + 1 :] for op in (old, new))
    return before == after and old.symbol != new.symbol


def _old_owner(new: Op) -> Op | None:
    """The old op that held the untouched ops inside a new one."""
    for region in new.regions:
        for item in region.ops:
            inside = item.ops[0] if isinstance(item, Run) else _old_owner(item)
            if inside is not None:
                return inside.parent
    return None
