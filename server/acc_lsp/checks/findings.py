"""One section's diagnostics, and the work that is due to bring them up to date.

Ops outside the bodies, and those of a body that is being edited, are checked one by one. Any other
body keeps only a report, and is checked again as a whole when a topic of that report changes.
The checks of functions and of the section find no errors, so they come last.
"""

from collections.abc import Iterator
from itertools import chain, filterfalse, islice
from typing import Final, TypeVar

from acc_lsp.analysis.index import Effect, Index
from acc_lsp.analysis.regions import has_body
from acc_lsp.analysis.watch import Dependents
from acc_lsp.checks.engine import Engine
from acc_lsp.checks.placed import Diagnostic, in_order, placed
from acc_lsp.checks.reports import Report, Results, Wanted, diagnostics_of, examine
from acc_lsp.dialect import traits as t
from acc_lsp.syntax.section_tree import TreeChange
from acc_lsp.syntax.tree import Op, Region
from acc_lsp.text.positions import LineChange

Key = TypeVar("Key")

_OPS_PER_STEP: Final = 200
_FINDINGS_PER_STEP: Final = 50
_HOMES_PER_STEP: Final = 300
_HUGE_BODY: Final = 5000
"""In lines. Checking it as a whole for the first keystroke would be felt."""
_BODIES_PER_STEP: Final = 3


class SectionFindings:
    def __init__(
        self, index: Index, *, errors_only: bool, checks_functions: bool, earlier: list[Diagnostic]
    ) -> None:
        """`earlier` stands in for what the slow checks find, until they have."""
        self.index = index
        index.sample_release()
        self.engine = Engine(index, errors_only=errors_only)
        self.checks_functions = checks_functions
        self.everything = Wanted.ALL if checks_functions else Wanted.OPS
        bodies = index.bodies
        bodies.pinned.clear()
        index.watchers.clear()
        self.due_bodies: dict[Region, None] = dict(bodies.all)
        self.due_warnings: dict[Region, None] = {}
        """The bodies that have been checked only for errors."""
        self.due_functions: dict[Op, None] = {}
        self.changed_topics: set[str] | None = None
        """While workers are busy, what has changed since they began."""
        outside = filterfalse(bodies.of, bodies.outside(index.root))
        self._due_ops = dict.fromkeys(outside if bodies.all else index.root.walk())
        self._of_op: dict[Op, list[Diagnostic]] = {}
        self._pointing_at: dict[Op, list[Op]] = {}
        self._of_body: dict[Region, list[Diagnostic]] = {}
        self._reported: Dependents[Region] = Dependents()
        self._of_function: dict[Op, list[Diagnostic]] = {}
        self._checked_functions: Dependents[Op] = Dependents()
        self._of_section: list[Diagnostic] = []
        self._graph_version: int | None = None
        self._section_steps: Iterator[None] | None = None
        self._earlier: list[Diagnostic] | None = None if errors_only else earlier
        self._all: list[Diagnostic] | None = None
        self._pointed_at: set[int] | None = None
        """At least the lines that findings point at, other than those in `_of_op`."""
        for body in bodies.all:
            if body.owner and body.owner.height > _HUGE_BODY:
                self._take_up(body)

    @property
    def has_all_errors(self) -> bool:
        return not (self._due_ops or self.due_bodies)

    @property
    def is_complete(self) -> bool:
        return self._earlier is None and self.has_all_errors

    def all(self) -> list[Diagnostic]:
        """In the order of the text."""
        if self._all is None:
            self._all = in_order(
                [*chain(*self._of_op.values(), *self._of_body.values(), self.slow())]
            )
        return self._all

    def slow(self) -> list[Diagnostic]:
        """While some of these checks are due, what they found when they last were complete."""
        if self._earlier is not None:
            return self._earlier
        return [*chain(*self._of_function.values(), self._of_section)]

    def follow(self, changes: list[tuple[TreeChange, Effect]]) -> None:
        self._all = None
        self._reopen_slow()
        for change, effect in changes:
            self._due_ops.update(effect.ops)
            for op in change.removed:
                self._forget(op)
            for old, new in change.replaced:
                self._follow_replacement(old, new, is_renamed=new in change.renamed)
            self.due_bodies.update(dict.fromkeys(self._reported.take(effect.topics)))
            self.due_functions.update(dict.fromkeys(self._checked_functions.take(effect.topics)))
            if self.changed_topics is not None:
                self.changed_topics |= effect.topics
        bodies = self.index.bodies
        for gone in [body for body in self.due_bodies if body not in bodies.all]:
            del self.due_bodies[gone]
            self._of_body.pop(gone, None)
        for body in filter(None, map(bodies.of, [op for op in self._due_ops if op.regions])):
            self._take_up(body)

    def move(self, change: LineChange) -> None:
        """Call after `follow`. What points at a changed line is checked again."""
        if self._all == [] and self._earlier is None:
            return
        self._all = None
        known: dict[int, Diagnostic] = {}

        def moved(found: list[Diagnostic]) -> list[Diagnostic]:
            if not change.growth:
                return found
            new = [known.get(id(one)) or one.moved(change) for one in found]
            known.update(zip(map(id, found), new, strict=True))
            return new

        def move_all(groups: dict[Key, list[Diagnostic]], due: dict[Key, None]) -> None:
            for key, found in groups.items():
                if any(one.is_touched_by(change) for one in found):
                    due[key] = None
                groups[key] = moved(found)

        is_near = bool(change.growth) or self._may_point_at(change)
        if change.growth:
            self._pointed_at = None
        is_touched = is_near and any(one.is_touched_by(change) for one in self._of_section)
        if self._section_steps or is_touched:
            self._section_steps = self._graph_version = None
        kept = self.slow()  # so that no id is used again
        self._of_section = moved(self._of_section)
        if is_near:
            move_all(self._of_function, self.due_functions)
        if self._earlier is not None or self.due_functions or self._graph_version is None:
            self._earlier = None if self.engine.errors_only else moved(kept)
        known.clear()
        move_all(self._of_op, self._due_ops)
        known.clear()
        if is_near:
            move_all(self._of_body, self.due_bodies)

    def _may_point_at(self, change: LineChange) -> bool:
        """Spares most keystrokes a look at each finding."""
        if self._pointed_at is None:
            groups = *self._of_body.values(), *self._of_function.values(), self._of_section
            self._pointed_at = {line for one in chain(*groups) for line in one.lines()}
        return not self._pointed_at.isdisjoint(range(change.first, change.old_stop + 1))

    def step_errors(self, wanted: Wanted) -> None:
        """Checks some ops or one body. What is not `wanted` of that now is left to `step_slow`."""
        self._all = None
        if self._due_ops:
            self._check_ops(list(islice(self._due_ops, _OPS_PER_STEP)))
        elif self.due_bodies:
            body = next(iter(self.due_bodies))
            self.accept(body, examine(self.engine, body, wanted))

    def step_slow(self) -> None:
        """Call only once it has all errors, and so all summaries."""
        self._all = None
        if self.due_warnings:
            body = next(iter(self.due_warnings))
            self.accept(body, examine(self.engine, body, self.everything))
        elif self._graph_version != self.index.calls.version:
            self._graph_version = self.index.calls.version
            self._section_steps = self._check_section()
        elif self._section_steps:
            if next(self._section_steps, True):
                self._section_steps = None
        elif self.due_functions:
            self._check_function(next(iter(self.due_functions)))
        else:
            self._earlier = None

    @property
    def next_function(self) -> Op | None:
        """The one that `step_slow` would check now, if that is what it would do."""
        is_current = self._graph_version == self.index.calls.version and not self._section_steps
        return (
            next(iter(self.due_functions), None) if is_current and not self.due_warnings else None
        )

    def is_due(self, body: Region, wanted: Wanted) -> bool:
        if wanted is Wanted.FUNCTION:
            return body.owner in self.due_functions
        return body in self.due_bodies or (
            wanted is not Wanted.ERRORS and body in self.due_warnings
        )

    def accept(
        self, body: Region, report: Report | None, changes: list[LineChange] | None = None
    ) -> None:
        """A worker's report comes with the changes since it began, and is dropped if outdated."""
        owner, index = body.owner, self.index
        if report is None or owner is None or body not in index.bodies.all:
            return
        self._all = None
        if report.of_ops and self.is_due(body, report.wanted):
            found = self._if_current(report.of_ops, report.wanted, body, changes)
            if found is not None:
                self.due_bodies.pop(body, None)
                self.due_warnings.pop(body, None)
                if report.wanted is Wanted.ERRORS:
                    self.due_warnings[body] = None
                self._put(self._of_body, body, found)
                self._reported.add(body, report.of_ops.topics)
                index.calls.summaries[body] = report.summary
                index.assume(body, report.evidence)
        if report.of_function:
            found = self._if_current(report.of_function, Wanted.FUNCTION, body, changes)
            if found is not None:
                self._keep_function(owner, found, report.of_function.topics)

    def put_away_unused(self, keep: int) -> bool:
        """Whether it has dropped any tree."""
        bodies = self.index.bodies
        unused = islice(list(bodies.in_use), max(len(bodies.in_use) - keep, 0))
        return bool(list(islice(filter(self._put_away, unused), _BODIES_PER_STEP)))

    def _put_away(self, body: Region) -> bool:
        bodies, owner = self.index.bodies, body.owner
        if body in bodies.pinned and owner and owner.height <= _HUGE_BODY and bodies.is_plain(body):
            bodies.pinned.remove(body)
            for op in (owner, *body.walk()):
                self._forget_findings(op)
            self.due_bodies[body] = None
            self.accept(body, examine(self.engine, body, Wanted.OPS))
        return bodies.put_away(body)

    def _if_current(
        self, results: Results, wanted: Wanted, body: Region, changes: list[LineChange] | None
    ) -> list[Diagnostic] | None:
        if changes is not None and not results.topics.isdisjoint(self.changed_topics or ()):
            return None
        found = diagnostics_of(results, self.engine, body, wanted) if results.entries else []
        for change in changes or ():
            if any(one.is_touched_by(change) for one in found):
                return None
            found = [one.moved(change) for one in found]
        return found

    def _take_up(self, body: Region) -> None:
        """From now on its ops are checked one by one."""
        bodies = self.index.bodies
        if body not in bodies.pinned and body.owner:
            bodies.pinned.add(body)
            self.due_bodies.pop(body, None)
            self.due_warnings.pop(body, None)
            self._of_body.pop(body, None)
            self._reported.discard(body)
            self._due_ops.update(dict.fromkeys((body.owner, *body.walk())))
        bodies.in_use[body] = bodies.in_use.pop(body, None)

    def _forget(self, op: Op) -> None:
        self._due_ops.pop(op, None)
        self._forget_findings(op)
        if op.regions:
            self.due_functions.pop(op, None)
            self._of_function.pop(op, None)
            self._checked_functions.discard(op)
            if op.regions[0] not in self.index.bodies.all:
                self.due_warnings.pop(op.regions[0], None)
                self._of_body.pop(op.regions[0], None)
                self._reported.discard(op.regions[0])

    def _forget_findings(self, op: Op) -> None:
        self._of_op.pop(op, None)
        self._pointing_at.pop(op, None)
        self.index.watchers.forget(op)

    def _follow_replacement(self, old: Op, new: Op, *, is_renamed: bool) -> None:
        due = [op for op, targets in self._pointing_at.items() if old in targets]
        if is_renamed:
            due += [op for op in self._of_op if new in op.ancestors()]
        elif not new.parsed.traits & t.SYMBOL_TABLE or old.parsed.broken != new.parsed.broken:
            due += filter(self.engine.reads_ancestors, self._checked_inside(new))
        self._due_ops.update(dict.fromkeys(due))

    def _checked_inside(self, op: Op) -> Iterator[Op]:
        """Those that are checked one by one. The reports of the other bodies become due."""
        bodies = self.index.bodies
        for region in op.regions:
            for inner in region.ops:
                body = bodies.of(inner)
                if body and body not in bodies.pinned:
                    self.due_bodies[body] = None
                else:
                    yield inner
                    yield from self._checked_inside(inner)

    def _check_ops(self, ops: list[Op]) -> None:
        for op in ops:
            del self._due_ops[op]
        for op in ops if self.index.changes else ():
            self._forget_findings(op)
        for op, found in self.engine.check_ops(ops).items():
            self._of_op[op] = list(map(placed, found))
            self._pointing_at[op] = [note.op for one in found for note in one.related]

    def _reopen_slow(self) -> None:
        if self._earlier is None and not self.engine.errors_only:
            self._earlier = self.slow()

    def _check_section(self) -> Iterator[None]:
        calls = self.index.calls
        for number, home in enumerate(calls.homes(), 1):
            calls.sites_in(home)
            if not number % _HOMES_PER_STEP:
                yield
        self._choose_functions()
        yield
        found: list[Diagnostic] = []
        for one in self.engine.check_section():
            found.append(one)
            if not len(found) % _FINDINGS_PER_STEP:
                yield
        self._of_section, self._pointed_at = found, None

    def _choose_functions(self) -> None:
        wanted = self.index.calls.functions_with_acc() if self.checks_functions else {}
        checked = self._checked_functions.topics
        for function in [one for one in {**checked, **self._of_function} if one not in wanted]:
            self._of_function.pop(function, None)
            self._checked_functions.discard(function)
        due = (one for one in wanted if one in self.due_functions or one not in checked)
        self.due_functions = dict.fromkeys(filter(has_body, due))

    def _check_function(self, function: Op) -> None:
        if body := self.index.bodies.of(function):
            self.accept(body, examine(self.engine, body, Wanted.FUNCTION))
            return
        with self.index.watchers.recording(function) as topics:
            found = list(map(placed, self.engine.check_function(function)))
        self._keep_function(function, found, topics)

    def _keep_function(self, function: Op, found: list[Diagnostic], topics: set[str]) -> None:
        self.due_functions.pop(function, None)
        self._put(self._of_function, function, found)
        self._checked_functions.add(function, topics)

    def _put(self, groups: dict[Key, list[Diagnostic]], key: Key, found: list[Diagnostic]) -> None:
        if found:
            groups[key], self._pointed_at = found, None
        else:
            groups.pop(key, None)
