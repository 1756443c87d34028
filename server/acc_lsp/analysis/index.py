"""What is known about one section, kept up to date as its tree changes.

`Index.apply` also says which ops a change may affect. A check of an op may therefore read:

- the op's own text, its descendants, and unless it is a module's member, its neighbours;
- its ancestors' own text, but their symbols' names only for a look-up or a finding's words;
- the definitions of its operands, and through acc ops, of theirs;
- the acc ops that use it, and those that use the same data entry op;
- the own text of whatever it finds through `symbols` and `aliases`;
- the text of any op that it notes with `watchers`, and the definitions of that op's operands.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Final, NamedTuple

from acc_lsp.analysis.aliases import Aliases, string_of
from acc_lsp.analysis.blocks import Blocks
from acc_lsp.analysis.bodies import Bodies, OpsByRegion, OpsInAnyBody
from acc_lsp.analysis.calls import CallGraph, home_of
from acc_lsp.analysis.evidence import Evidence, Tally, evidence_in, likely_release
from acc_lsp.analysis.facts import Facts
from acc_lsp.analysis.symbols import Symbols
from acc_lsp.analysis.values import argument_region, define, mentions, resolve
from acc_lsp.analysis.watch import OpsByKey, Watched, Watchers, topic_inside, topic_of
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.model import AccOp
from acc_lsp.dialect.releases import AUTO
from acc_lsp.syntax.parsed import ALIAS, LABEL
from acc_lsp.syntax.section_tree import SectionTree, TreeChange
from acc_lsp.syntax.tree import Op, Region

if TYPE_CHECKING:
    from acc_lsp.analysis.linking import Program

_LISTED: Final = t.ACC | t.CALL
_ACC_OP: Final = re.compile(r'acc\.(?<=[ "]acc\.)')
_SAMPLED_BODIES: Final = 3


class Effect(NamedTuple):
    """What may now be different, after a change."""

    ops: dict[Op, None]
    topics: set[str]


class Index:
    def __init__(
        self, tree: SectionTree, requested_release: str, *, is_fragment: bool = False
    ) -> None:
        self.root = tree.root
        self.requested_release = requested_release
        self.is_fragment = is_fragment
        """Less than a module, so a symbol that it lacks may be defined elsewhere."""
        self.watchers = Watchers()
        self.bodies = bodies = Bodies(tree, self.watchers, self._put_away)
        self.symbols = Symbols(self.watchers, bodies.read_naming)
        self.aliases = Aliases(self.watchers)
        self.calls = CallGraph(self)
        self.facts = Facts(self)
        self.program: Program | None = None
        """The files that its declarations link to. A check that asks it watches `PROGRAM`."""
        self.ops_named = OpsInAnyBody(bodies) if bodies.all else OpsByKey[str]()
        """The acc ops and calls, by name, in no order. Only `acc.declare_enter` is watched."""
        self.calls_in = OpsByRegion()
        """By `home_of`, in no order. Not watched."""
        self.labels = OpsByRegion()
        self._branches = OpsByRegion()
        self._blocks: dict[Region, Blocks] = {}
        self._users: OpsByKey[Op] = OpsByKey()
        self._producers: dict[Op, list[Op]] = {}
        self._call_homes: dict[Op, Region] = {}
        self.evidence: Tally = Counter()
        """Of the whole section, once every body has been checked."""
        self.first_evidence: dict[Region, Evidence] = {}
        """What each body added to the evidence when it was first read, here or by a worker."""
        self.changes = 0
        """How many it has followed."""
        self.release = requested_release
        """The release whose rules apply: the one asked for, or the one that the text suggests."""
        members = list(self.root.walk(reads=False))
        self._enter_and_link(members)
        self.evidence.update(evidence_in(members))
        tree.on_read = self._take_up
        if any(map(_sees_outer_values, bodies.all)):
            bodies.read_all()
        self.choose_release()

    def each_named(self, name: str) -> Iterator[Op]:
        """As `ops_named[name]`, but it reads a body only when it gets there."""
        unread = self.bodies.with_op_named(name) if self.bodies.all else []
        yield from list(self.ops_named.get(name, ()))
        for body in unread:
            yield from [op for op in body.walk() if op.parsed.name == name]

    def model(self, op: Op) -> AccOp | None:
        """An acc op's model, with aliases expanded, if its attributes can be relied on."""
        model = self.aliases.model(op) if op.parsed.uses_aliases else op.parsed.model
        return model if type(model) is AccOp and model.is_sound else None

    def any_model(self, op: Op) -> AccOp | None:
        model = self.aliases.model(op)
        return model if isinstance(model, AccOp) else None

    def users(self, op: Op) -> list[Op]:
        """The acc ops that use an acc op's result, in the order of the text."""
        users = list(self._users[op])
        return sorted(users, key=lambda user: user.start) if len(users) > 1 else users

    def blocks(self, region: Region) -> Blocks:
        blocks = self._blocks.get(region)
        if blocks is None:
            blocks = Blocks(region, self.labels[region], self._branches[region])
            if blocks.labels:
                self._blocks[region] = blocks
        return blocks

    def choose_release(self) -> None:
        """Under `auto`, goes by all that has been read or that `assume` was told."""
        likely = likely_release(self.evidence) if self.requested_release == AUTO else self.release
        if likely != self.release:
            self.release = likely
            self.bodies.forget_answers()
            self.facts.forget()
            self.calls.follow((), is_reshaped=True)

    def sample_release(self) -> None:
        """Reads a few bodies. If the rest suggests another release, all of it is checked twice."""
        bodies = self.bodies
        if self.requested_release == AUTO and len(bodies.all) > 10 * _SAMPLED_BODIES:
            with bodies.borrowed():
                for body in list(islice(bodies.matching(_ACC_OP), _SAMPLED_BODIES)):
                    body.read()
            self.choose_release()

    def assume(self, body: Region, evidence: Evidence) -> None:
        """Takes what another reading of a body has shown of its release."""
        if body not in self.first_evidence:
            self.first_evidence[body] = evidence
            self.evidence.update(evidence)

    def apply(self, change: TreeChange) -> Effect:
        """Follows a change. The effect has the living ops whose checks may say something else."""
        self.changes += 1
        removed, added = list(change.removed), list(change.added)
        for old, new in change.replaced:
            if (old.parsed.name, old.parsed.generic) != (new.parsed.name, new.parsed.generic):
                removed += (inside := list(new.descendants()))
                added += inside
        names: set[Watched] = set()
        touched = change.touched + [op for op in change.beside if not self.bodies.of(op)]
        for op in change.removed:
            body = self.bodies.of(op)
            if body and (body.owner is op or not (body.owner and body in body.owner.regions[:1])):
                self.bodies.discard(body)
                self.first_evidence.pop(body, None)
        self.evidence.subtract(evidence_in(removed))
        self.evidence.update(evidence_in(added))
        self._withdraw(removed, names)
        self._enter(added, names)
        redefining = [op for op in removed + added if op not in change.renamed]
        affected = dict.fromkeys(added + self._value_mentions(redefining))
        self._relink(removed, affected)
        affected.update(dict.fromkeys(self._alias_mentions(names)))
        affected.update(dict.fromkeys(self._block_changes(removed + added, touched)))
        topics = {topic_of(one) for one in (*names, *affected, *removed)}
        for op in [*affected, *removed]:
            affected.update(dict.fromkeys(self.watchers.of[op]))
        affected.update(dict.fromkeys(touched))
        self.choose_release()
        for op in change.removed:
            affected.pop(op, None)
        for op in list(affected):
            owner = op.region.owner
            while owner is not None and owner not in affected:
                affected[owner] = None
                owner = owner.region.owner
        owners = [op for op in (*affected, *removed) if op.regions]
        topics.update(map(topic_inside, owners))
        self.facts.forget(topics)
        self.calls.follow(owners, is_reshaped=any(map(_shapes_calls, removed + added)))
        for op in owners:
            self.bodies.note_change(op.regions[0])
        # Nothing about these has changed for the ops around them, which watch names themselves.
        for name in (*names, *topics):
            affected.update(dict.fromkeys(self.watchers.of[name]))
        return Effect(affected, topics)

    def _enter_and_link(self, ops: list[Op]) -> list[Op]:
        listed = self._enter(ops, None)
        for op in listed:
            if op.parsed.traits & t.ACC and op.parsed.uses:
                self._link(op)
        return listed

    def _take_up(self, body: Region, ops: list[Op]) -> None:
        if body not in self.first_evidence:
            self.assume(body, evidence_in(ops))
        if body.owner:
            self._define(body.owner)
        self.bodies.note_reading(body, ops, self._enter_and_link(ops))

    def _put_away(self, body: Region, ops: list[Op]) -> bool:
        """Forgets a body's ops, unless something outside them needs them."""
        if _sees_outer_values(body):
            return False
        for op in ops:
            self._put(op, None, present=False)
            if op in self._producers:
                self._unlink(op)
            if self._blocks:
                self._blocks.pop(op.region, None)
        return True

    def _enter(self, ops: Iterable[Op], names: set[Watched] | None) -> list[Op]:
        """Returns those that it has listed anywhere."""
        listed: list[Op] = []
        for op in ops:
            parsed = op.parsed
            results = parsed.results
            if len(results) == 1 and not parsed.arguments:
                entry = op, results[0]
                if op.region.values.setdefault(op.names[results[0].hole], entry) is not entry:
                    self._define(op)
            elif results or parsed.arguments:
                self._define(op)
            if parsed.symbol or parsed.references or parsed.successors or parsed.traits & _LISTED:
                self._put(op, names, present=True)
                listed.append(op)
        self.symbols.settle(names)
        return listed

    def _withdraw(self, ops: list[Op], names: set[Watched]) -> None:
        for op in ops:
            for region, name in _defined_names(op):
                if name in region.values and region.values[name][0] is op:
                    del region.values[name]
            self._put(op, names, present=False)
            self.watchers.forget(op)

    def _put(self, op: Op, names: set[Watched] | None, *, present: bool) -> None:
        """Adds to `names` those whose watchers it concerns."""
        parsed = op.parsed
        if parsed.name == LABEL:
            self.labels.put(op.region, op, present=present)
        elif parsed.name == ALIAS:
            name = op.symbol or ""
            self.aliases.definitions.put(name, op, present=present)
            if names is not None:
                names.update(filter(None, [name, string_of(op)]))
        elif parsed.symbol or parsed.references:
            self.symbols.put(op, names, present=present)
        if parsed.successors:
            self._branches.put(op.region, op, present=present)
        if parsed.traits & _LISTED:
            self.ops_named.put(parsed.name, op, present=present)
            if names is not None and parsed.name == "acc.declare_enter":
                names.add(parsed.name)
        if parsed.traits & t.CALL:
            home = self._call_homes.pop(op, None) or home_of(op)
            self.calls_in.put(home, op, present=present)
            if present:
                self._call_homes[op] = home

    def _value_mentions(self, changed: list[Op]) -> list[Op]:
        """The ops that name a value whose definition came or went, with any other definition."""
        by_region: dict[Region, set[str]] = {}
        for op in changed:
            for region, name in _defined_names(op):
                by_region.setdefault(region, set()).add(name)
            for region in op.regions:
                implied = (op.names[use.hole] for use in op.parsed.uses if use.maybe_definition)
                by_region.setdefault(region, set()).update(implied)
        found: list[Op] = []
        for region, names in by_region.items():
            if names and self._is_alive(region):
                mentions(region, names, found)
                # Its owner may name an argument twice, or have lost to a definition that is gone.
                found += [region.owner] if region.owner else []
        for op in found:
            self._define(op)
        return found

    def _define(self, op: Op) -> None:
        for result in op.parsed.results:
            define(op.region, op, result)
        if op.parsed.arguments and (region := argument_region(op)) and region.is_read:
            for argument in op.parsed.arguments:
                define(region, op, argument)

    def _is_alive(self, region: Region) -> bool:
        while (owner := region.owner) is not None:
            index = owner.region.index(owner)
            if region not in owner.regions or owner.region.ops[index : index + 1] != [owner]:
                return False
            region = owner.region
        return region is self.root

    def _link(self, op: Op) -> list[Op]:
        producers: list[Op] = []
        for use in op.parsed.uses:
            value = resolve(op, use)
            if value and value.op.parsed.traits & t.ACC and value.definition.is_result:
                self._users.put(value.op, op, present=True)
                producers.append(value.op)
        if producers:
            self._producers[op] = producers
        return producers

    def _unlink(self, op: Op) -> list[Op]:
        producers = self._producers.pop(op, [])
        for producer in producers:
            self._users.put(producer, op, present=False)
        return producers

    def _relink(self, removed: list[Op], affected: dict[Op, None]) -> None:
        """Updates who uses whom among acc ops, and adds those that a change reaches that way."""
        work = [op for op in affected if op.parsed.traits & t.ACC]
        producers = [producer for op in removed + work for producer in self._unlink(op)]
        producers += [producer for op in work for producer in self._link(op)]
        work += [producer for producer in producers if producer.parsed.traits & t.DATA_ENTRY]
        seen: set[Op] = set()
        while work:
            op = work.pop()
            if op not in seen:
                seen.add(op)
                affected[op] = None
                work += self._users[op]

    def _alias_mentions(self, names: set[Watched]) -> Iterable[Op]:
        aliases = {name for name in names if isinstance(name, str) and name[:1] in ("#", "!")}
        if not aliases:
            return ()
        self.bodies.forget_answers()
        for body in list(self.bodies.matching(_any_of(aliases))):
            body.read()
        found = self.root.walk(reads=False)
        if all(name.startswith("#loc") for name in aliases):
            is_apart = ({name[4:] for name in aliases} | {""}).isdisjoint
            found = (op for op in found if not is_apart(op.names))
        return [op for op in found if op.parsed.aliases or op.parsed.name == ALIAS]

    def _block_changes(self, changed: list[Op], touched: list[Op]) -> list[Op]:
        for op in changed + touched:
            if op.region in self._blocks:
                self._blocks[op.region].forget_places()
        found: list[Op] = []
        for region in {op.region for op in changed if op.parsed.successors or op.name == LABEL} | {
            op.region for op in changed if self._entry_changed(op.region)
        }:
            before = self._blocks.pop(region, None)
            if not self._is_alive(region):
                continue
            after = self.blocks(region)
            if before and (before.starts, before.successors) == (after.starts, after.successors):
                found += [*self.labels[region], *self._branches[region]]
            else:
                found += region.walk()
        return found

    def _entry_changed(self, region: Region) -> bool:
        """Whether an op before the first label has come or gone, which renumbers the blocks."""
        blocks = self._blocks.get(region)
        if blocks is None or not region.ops:
            return False
        return (region.ops[0].name == LABEL) == (len(blocks.starts) == len(blocks.labels))


def _shapes_calls(op: Op) -> bool:
    return bool(op.parsed.symbol or op.regions or op.parsed.traits & _LISTED)


def _sees_outer_values(body: Region) -> bool:
    owner = body.owner
    while owner is not None and not owner.region.values:
        owner = owner.region.owner
    return owner is not None


def _any_of(names: set[str]) -> re.Pattern[str]:
    return re.compile(f"(?:{'|'.join(map(re.escape, names))})(?![\\w.$])")


def _defined_names(op: Op) -> list[tuple[Region, str]]:
    names = [(op.region, op.names[result.hole]) for result in op.parsed.results]
    if op.parsed.arguments and (region := argument_region(op)):
        names += [(region, op.names[argument.hole]) for argument in op.parsed.arguments]
    return names
