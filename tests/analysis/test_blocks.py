"""Dominance, against its definition."""

import random

import pytest

from acc_lsp.analysis.document import Document


def blocks_of(successors):
    text = "".join(
        f"^b{number}:\n  x.br [{', '.join(f'^b{other}' for other in targets)}]\n"
        for number, targets in enumerate(successors)
    )
    section = Document(f"x.f {{\n{text}}}\n").sections[0]
    return section.index.blocks(section.root.ops[0].regions[0])


def reachable(successors, without):
    found = [0] if without != 0 else []
    for block in found:
        found += set(successors[block]) - {without, *found}
    return set(found)


@pytest.mark.parametrize("seed", range(150))
def test_a_block_dominates_those_that_cannot_be_reached_without_it(seed):
    chooser = random.Random(seed)
    numbers = range(chooser.randint(2, 14))
    successors = [chooser.choices(numbers, k=chooser.choice([1, 2, 2, 3])) for _ in numbers]
    blocks, live = blocks_of(successors), reachable(successors, None)
    assert set(filter(blocks.is_reachable, numbers)) == live
    for block in live:
        dominated = {other for other in live if blocks.dominates(block, other)}
        assert dominated == live - reachable(successors, block)


def test_a_long_chain_with_back_edges():
    count = 20_000
    blocks = blocks_of([[min(number + 1, count - 1), 1] for number in range(count)])
    assert blocks.dominates(count - 2, count - 1)
    assert not blocks.dominates(count - 1, count - 2)
