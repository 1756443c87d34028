"""What holds of every pass and action, on random programs in any form and layout."""

import random
import re

import pytest

from tests.passes.oracle import folded, printed
from tests.passes.programs import plain_program, with_awkward_layout
from tests.passes.running import EVERY_PASS, offers, run
from tests.support.corpus import sections
from tests.support.fixtures import errors

SEEDS = range(12)
SEPARATOR = "\n// -----\n"


def comments(text):
    return set(re.findall(r"// note \d+ é(?: above| inside)?", text))


@pytest.fixture(scope="module")
def programs():
    custom = [plain_program(seed) for seed in SEEDS]
    generic = sections(printed(SEPARATOR.join(custom[:4]), "--mlir-print-op-generic"))
    return [with_awkward_layout(text, seed) for seed, text in enumerate(custom + generic)]


@pytest.mark.needs("mlir-opt-22")
@pytest.mark.parametrize("flag", EVERY_PASS)
def test_a_pass_keeps_a_file_valid_and_its_comments_and_is_idempotent(flag, programs):
    results = [run(text, flag) for text in programs]
    assert results != programs
    for text, result in zip(programs, results, strict=True):
        assert not errors(result)
        assert comments(result) == comments(text)
        assert run(result, flag) == result
    printed(SEPARATOR.join(results))


@pytest.mark.needs("mlir-opt-22")
@pytest.mark.parametrize("flag", EVERY_PASS)
def test_no_action_under_the_cursor_makes_a_file_invalid(flag, programs):
    choose, results = random.Random(0), []
    for text in programs:
        found = list(offers(text, flag))
        for _, title, result in choose.sample(found, min(len(found), 4)):
            results.append(result())
            assert results[-1] != text, title
            assert comments(results[-1]) == comments(text), title
    assert results
    printed(SEPARATOR.join(results))


@pytest.mark.needs("mlir-opt-22")
def test_passes_compose_in_any_order(programs):
    choose = random.Random(0)
    printed(SEPARATOR.join(run(text, *choose.sample(EVERY_PASS, 4)) for text in programs))


@pytest.mark.needs("mlir-opt-22")
@pytest.mark.parametrize("flag", EVERY_PASS)
def test_form_and_layout_do_not_change_the_result(flag):
    custom = SEPARATOR.join(plain_program(seed) for seed in SEEDS[:4])
    generic = printed(custom, "--mlir-print-op-generic")
    awkward = SEPARATOR.join(with_awkward_layout(text, 0) for text in sections(custom))
    expected, from_generic = folded(run(custom, flag)), run(generic, flag)
    assert folded(from_generic) == expected
    assert folded(run(awkward, flag)) == expected
    assert not re.search(r"^\s*(%\S+ = )?[a-z]+\.", from_generic, re.MULTILINE)


@pytest.mark.parametrize("flag", EVERY_PASS)
def test_line_ends_tabs_and_spelling_carry_over(flag):
    text = plain_program(1) + "// -----\n" + plain_program(2)
    result = run(text, flag)
    for change in (
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: re.sub(r"(?m)^ +", lambda spaces: "\t" * (len(spaces[0]) // 2), text),
        lambda text: "\ufeff" + text.rstrip("\n"),
    ):
        assert run(change(text), flag) == change(result)
    on_main = run(run(text, "acc-respell=llvm=main"), flag)
    assert not errors(on_main, "main")
