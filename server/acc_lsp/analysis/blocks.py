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
        """Cooper, Harvey and Kennedy's iteration. The keys come in reverse postorder."""
        blocks = self._reverse_postorder()
        rank = {block: position for position, block in enumerate(blocks)}
        predecessors: dict[int, list[int]] = {block: [] for block in blocks}
        for block in blocks:
            for successor in self.successors[block]:
                predecessors[successor].append(block)
        parents = {0: 0}

        def meet(left: int, right: int) -> int:
            while left != right:
                if rank[left] > rank[right]:
                    left = parents[left]
                else:
                    right = parents[right]
            return left

        changed = True
        while changed:
            changed = False
            for block in blocks[1:]:
                parent, *others = (known for known in predecessors[block] if known in parents)
                for other in others:
                    parent = meet(parent, other)
                changed |= parents.get(block) != parent
                parents[block] = parent
        return parents

    def _reverse_postorder(self) -> list[int]:
        finished: list[int] = []
        seen, stack = {0}, [(0, iter(self.successors[0]))]
        while stack:
            block, remaining = stack[-1]
            following = next((other for other in remaining if other not in seen), None)
            if following is None:
                finished.append(block)
                stack.pop()
            else:
                seen.add(following)
                stack.append((following, iter(self.successors[following])))
        return finished[::-1]
