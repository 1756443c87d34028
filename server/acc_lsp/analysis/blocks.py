"""The blocks of a region that has labels, and which dominate which."""

from bisect import bisect_right
from collections.abc import Iterable

from acc_lsp.syntax.tree import Op, Region, order


class Blocks:
    """Blocks are numbered from 0, the entry block, whether or not that has a label."""

    def __init__(self, region: Region, labels: Iterable[Op], branches: Iterable[Op]) -> None:
        self.labels = sorted(labels, key=order)
        self.by_name: dict[str | None, Op] = {
            label.symbol: label for label in reversed(self.labels)
        }
        entry_has_label = bool(self.labels) and region.ops[0] is self.labels[0]
        self.starts = self.labels[1:] if entry_has_label else self.labels
        """The label of each block but the entry block."""
        self._places = [order(label) for label in self.starts]
        self.successors: list[set[int]] = [set() for _ in range(len(self.starts) + 1)]
        for branch in branches:
            targets = (self.by_name.get(branch.text(span)) for span in branch.parsed.successors)
            self.successors[self.number(branch)].update(map(self.number, filter(None, targets)))
        self._intervals: dict[int, tuple[int, int]] | None = None

    def forget_places(self) -> None:
        """Called when the region's ops have shifted."""
        self._places = []

    def number(self, op: Op) -> int:
        """The block that holds one of the region's own nodes."""
        if not self._places:
            self._places = [order(label) for label in self.starts]
        return bisect_right(self._places, (op.offset, op.column))

    def is_reachable(self, block: int) -> bool:
        return block in self._dominator_intervals()

    def dominates(self, block: int, other: int) -> bool:
        """`other` must be reachable."""
        intervals = self._dominator_intervals()
        first, last = intervals.get(block, (0, -1))
        return first <= intervals[other][0] <= last

    def _dominator_intervals(self) -> dict[int, tuple[int, int]]:
        """Numbers the dominator tree, so that a block's interval holds those it dominates."""
        if self._intervals is None:
            parents = self._immediate_dominators()
            sizes = dict.fromkeys(parents, 1)
            blocks = list(parents)[1:]
            for block in reversed(blocks):
                sizes[parents[block]] += sizes[block]
            self._intervals, next_free = {0: (0, sizes[0] - 1)}, {0: 1}
            for block in blocks:
                first = next_free[parents[block]]
                next_free[parents[block]] += sizes[block]
                next_free[block] = first + 1
                self._intervals[block] = first, first + sizes[block] - 1
        return self._intervals

    def _immediate_dominators(self) -> dict[int, int]:
        """By Lengauer and Tarjan's method. Each block comes after its dominator."""
        blocks, parents = self._search()
        number = {block: position for position, block in enumerate(blocks)}
        predecessors: list[list[int]] = [[] for _ in blocks]
        for position, block in enumerate(blocks):
            for successor in self.successors[block]:
                predecessors[number[successor]].append(position)
        semi, best, above = (list(range(len(blocks))) for _ in range(3))
        dominators = [0] * len(blocks)
        waiting: list[list[int]] = [[] for _ in blocks]

        def lowest(node: int) -> int:
            """The node with the least semidominator on the way up the forest, which it flattens."""
            path = []
            while above[above[node]] != above[node]:
                path.append(node)
                node = above[node]
            for lower in reversed(path):
                if semi[best[node]] < semi[best[lower]]:
                    best[lower] = best[node]
                above[lower], node = above[node], lower
            return best[node]

        for node in range(len(blocks) - 1, 0, -1):
            semi[node] = min(semi[lowest(other)] for other in predecessors[node])
            waiting[semi[node]].append(node)
            parent = above[node] = parents[node]
            while waiting[parent]:
                other = waiting[parent].pop()
                found = lowest(other)
                dominators[other] = found if semi[found] < semi[other] else parent
        for node in range(1, len(blocks)):
            if dominators[node] != semi[node]:
                dominators[node] = dominators[dominators[node]]
        return {block: blocks[one] for block, one in zip(blocks, dominators, strict=True)}

    def _search(self) -> tuple[list[int], list[int]]:
        """The reachable blocks in depth-first order, and each one's parent's place in it."""
        blocks: list[int] = []
        parents: list[int] = []
        seen, stack = set[int](), [(0, 0)]
        while stack:
            block, parent = stack.pop()
            if block not in seen:
                seen.add(block)
                stack += [(successor, len(blocks)) for successor in self.successors[block]]
                blocks.append(block)
                parents.append(parent)
        return blocks, parents
