"""The call graph. It reads only summaries, so it needs no function's tree."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, Final, NamedTuple, TypeVar

from acc_lsp.analysis.bodies import symbols_in
from acc_lsp.analysis.offloading import offloaded_by
from acc_lsp.analysis.symbols import path_of
from acc_lsp.dialect import traits as t
from acc_lsp.syntax.parsed import Kind
from acc_lsp.syntax.tree import Op, Region
from acc_lsp.text.positions import Position, Range

if TYPE_CHECKING:
    from acc_lsp.analysis.index import Index

_MAX_GUESSED: Final = 32

Result = TypeVar("Result")
Corners = tuple[int, int, int, int]
"""A range, as plain numbers. Its lines count from the first line of a summary's region."""


class Call(NamedTuple):
    """A direct call."""

    place: Corners
    """Of the callee's name."""
    path: tuple[str, ...]
    """`("a", "b")` for `@a::@b`."""
    offloader: str
    """What `offloaded_by` says of the ops around it, up to the owner of the summary's region."""
    construct: tuple[str, Corners, tuple[int, int]] | None
    """The nearest compute construct around it: its name, where that is, and where it ends."""


class Summary(NamedTuple):
    """What the rest of a program needs to know of a region. See `home_of`."""

    calls: tuple[Call, ...]
    """In the order of the text."""
    has_acc_ops: bool


class Site(NamedTuple):
    """A call in its place. It is good until the next edit."""

    home: Region
    call: Call
    callee: Op | None

    @property
    def caller(self) -> Op | None:
        """A function, or a recipe, say."""
        return self.home.owner

    @property
    def range(self) -> Range:
        return self.placed(self.call.place)

    @property
    def op(self) -> Op:
        """This reads the body."""
        return self.op_at(self.call.place)

    def placed(self, corners: Corners) -> Range:
        line, (first, start, last, end) = self.home.line, corners
        return Range(Position(line + first, start), Position(line + last, end))

    def op_at(self, corners: Corners) -> Op:
        found = self.home.op_at(self.placed(corners).start) or self.home.owner
        assert found is not None
        return found


def home_of(op: Op) -> Region:
    """The body of the function around an op, or else of the outermost op inside a module."""
    region = op.region
    while (owner := region.owner) and not owner.parsed.traits & (t.FUNCTION | t.SYMBOL_TABLE):
        outer = owner.region.owner
        if outer is None or outer.parsed.traits & t.SYMBOL_TABLE:
            break
        region = owner.region
    return region


class CallGraph:
    def __init__(self, index: "Index") -> None:
        self._index = index
        self.summaries: dict[Region, Summary] = {}
        """Those that are known. An edit drops the ones that it touches."""
        self.version = 0
        """It changes when a call, a symbol, an acc op or an op with a region comes or goes."""
        self._sites: dict[Region, list[Site]] = {}
        self._derived: dict[Hashable, Any] = {}

    def follow(self, changed: Iterable[Op], *, is_reshaped: bool) -> None:
        for region in [self._index.root, *(region for op in changed for region in op.regions)]:
            self.summaries.pop(region, None)
            self._sites.pop(region, None)
        if is_reshaped:
            self.version += 1
            self._sites, self._derived = {}, {}

    def derived(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """Keeps a result that has no sites in it, for as long as `version` stays."""
        if key not in self._derived:
            self._derived[key] = compute()
        result: Result = self._derived[key]
        return result

    def summary(self, home: Region) -> Summary:
        summary = self.summaries.get(home)
        if summary is None:
            with self._index.bodies.borrowed():
                calls = [call for op in self._index.calls_in[home] if (call := _call(op, home))]
                is_function = bool(home.owner and home.owner.parsed.traits & t.FUNCTION)
                ops = self._index.bodies.listed_in(home) if is_function else ()
                has_acc_ops = any(op.parsed.traits & t.ACC for op in ops)
            summary = self.summaries[home] = Summary(tuple(sorted(calls)), has_acc_ops)
        return summary

    def sites_in(self, home: Region) -> list[Site]:
        """In the order of the text."""
        sites = self._sites.get(home)
        if sites is None:
            resolve = self._index.symbols.at_path
            calls = self.summary(home).calls
            sites = self._sites[home] = [Site(home, one, resolve(home, one.path)) for one in calls]
        return sites

    def made_by(self, function: Op) -> list[Site]:
        return [site for region in function.regions for site in self.sites_in(region)]

    def homes(self) -> list[Region]:
        """All that may have a call."""
        return list({**self._index.bodies.all, **self._index.calls_in})

    def all(self) -> list[Site]:
        """In no order."""
        return [site for home in self.homes() for site in self.sites_in(home)]

    def to(self, function: Op) -> list[Site]:
        """In no order."""
        homes = self._homes_by_callee().get(function, ())
        return [site for home in homes for site in self.sites_in(home) if site.callee is function]

    def functions_with_acc(self) -> dict[Op, None]:
        """Those with a body that are routines, have an acc op, or lead to such a function."""
        return self.derived("with acc", self._functions_with_acc)

    def has_acc(self, function: Op) -> bool:
        """Whether it has a body and is a routine or has an acc op of its own."""
        if not (function.parsed.traits & t.FUNCTION and function.regions):
            return False
        is_routine = "acc.routine_info" in function.parsed.attributes
        return is_routine or self.summary(function.regions[0]).has_acc_ops

    def is_near_acc(self, function: Op) -> bool:
        """A guess at `functions_with_acc`, from the text of the bodies that have no tree."""
        if self.has_acc(function):
            return True
        sites = self.made_by(function) if function.parsed.traits & t.FUNCTION else ()
        callees = list(
            dict.fromkeys([one.callee for one in sites if one.callee and one.callee.regions])
        )
        for callee in islice(callees, _MAX_GUESSED):
            has_acc, names = self.derived(("text", callee), partial(self._guess, callee))
            if has_acc:
                return True
            callees += [one for one in names if one not in callees[:_MAX_GUESSED]]
        return False

    def _guess(self, function: Op) -> tuple[bool, list[Op]]:
        """Whether it may have an acc op, and the functions with bodies that it may call."""
        bodies, symbols = self._index.bodies, self._index.symbols
        body = bodies.of(function)
        if body is None or body.is_read:
            return body is not None, []
        text = "".join(body.pending.lines)
        named = (op for name in symbols_in(text) for op in symbols.definitions[name])
        return "acc." in text, [op for op in named if op.parsed.traits & t.FUNCTION and op.regions]

    def _functions_with_acc(self) -> dict[Op, None]:
        definitions = list(self._index.symbols.definitions.values())
        ops, program = (op for named in definitions for op in named), self._index.program
        # Whether another file's function has one is not worth reading it.
        found = [op for op in ops if self.has_acc(op) or (program and program.has_function_for(op))]
        seen, homes = dict.fromkeys(found), self._homes_by_callee()
        for function in found:
            for caller in [home.owner for home in homes.get(function, ())]:
                if caller and caller not in seen and caller.parsed.traits & t.FUNCTION:
                    seen[caller] = None
                    found.append(caller)
        return {op: None for op in seen if op.regions} if program else seen

    def _homes_by_callee(self) -> dict[Op | None, dict[Region, None]]:
        def compute() -> dict[Op | None, dict[Region, None]]:
            homes: dict[Op | None, dict[Region, None]] = {}
            for home, _, callee in self.all():
                homes.setdefault(callee, {})[home] = None
            return homes

        return self.derived("callers", compute)


def _call(op: Op, home: Region) -> Call | None:
    callee = op.parsed.attributes.get("callee")
    path = path_of(op, callee.span) if callee and callee.kind is Kind.SYMBOL else []
    if not (callee and path):
        return None
    line, around, region = home.line, list[Op](), op.region
    while region.owner is not None:
        around.append(region.owner)
        if region is home:
            break
        region = region.owner.region
    construct = None
    if found := next((one for one in around if one.parsed.traits & t.COMPUTE), None):
        end = found.line + found.height - line, found.parts[-1].column if found.parts else 0
        construct = found.name, _corners(found.range(found.parsed.name_span), line), end
    return Call(_corners(op.range(callee.span), line), tuple(path), offloaded_by(around), construct)


def _corners(extent: Range, line: int) -> Corners:
    start, end = extent
    return start.line - line, start.column, end.line - line, end.column
