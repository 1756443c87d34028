"""Findings and fixes on text as people write it: wrapped, commented, and with aliases."""

import re
from itertools import count

import pytest

from acc_lsp.rewrite.comments import keeping_comments
from acc_lsp.text.buffer import Buffer, apply_edits
from acc_lsp.text.positions import Position, Range, TextEdit
from tests.checks.samples import SAMPLES
from tests.support.fixtures import all_fixed, applied, assert_marked, diagnostics

_NOTE = re.compile(r" ?// note \d+;")


def with_comments(text):
    """After each comma and opening parenthesis."""
    numbers = count()
    return re.sub(
        r"<[^<>\n]*>|([,(])",
        lambda found: f"{found[1]} // note {next(numbers)};\r\n    " if found[1] else found[0],
        text.replace("\n", "\r\n"),
    )


ALIASES = {"!array": "memref<8xf32>", "!int": "i32", "#any": "#acc.device_type<none>"}


def with_aliases(text):
    for name, value in ALIASES.items():
        text = re.sub(rf"(?<![\w<]){value}(?!\w)", name, text)
    return "".join(f"{name} = {value}\n" for name, value in ALIASES.items()) + text


def fix_results(text):
    fixes = (fix for found in diagnostics(text) for fix in found.fixes)
    return [applied(text, fix) for fix in fixes]


def codes(text):
    return sorted(found.rule.code for found in diagnostics(text))


def notes(text):
    return set(re.findall(r"note \d+;", text))


def tokens(text):
    return re.findall(r"\w+|\S", _NOTE.sub("", text))


@pytest.mark.parametrize("name", SAMPLES)
def test_a_fix_keeps_the_comments_and_line_ends_of_a_wrapped_op(name):
    plain = SAMPLES[name][0]
    text = with_comments(plain)
    for expected, result in zip(fix_results(plain), fix_results(text), strict=True):
        assert tokens(result) == tokens(expected)
        assert notes(result) == notes(text)
        assert result.count("\n") == result.count("\r\n")


@pytest.mark.parametrize("name", SAMPLES)
def test_fixing_all_keeps_the_comments(name):
    text = with_comments(SAMPLES[name][0])
    assert notes(all_fixed(text)) == notes(text)


@pytest.mark.parametrize("name", SAMPLES)
def test_aliases_of_types_and_devices_take_no_fix_away(name):
    plain = SAMPLES[name][0]
    results = fix_results(with_aliases(plain))
    assert [*map(codes, results)] == [*map(codes, fix_results(plain))]


@pytest.mark.parametrize(
    ("text", "start", "end", "expected"),
    [
        ("a(b, // c\n  d) e\n", (0, 3), (1, 3), "a(b // c\n  ) e\n"),
        ("a {b,\n  // c\n  d}\n", (0, 1), (2, 4), "a\n  // c\n"),
        ("  a( // b\n    // c\n  d)\ne\n", (0, 0), (3, 0), "  // b\n    // c\ne\n"),
        ('a("//",\n  b)\n', (0, 1), (1, 4), "a\n"),
        ("// a\nb\n", (0, 0), (1, 0), "b\n"),
    ],
)
def test_where_a_kept_comment_goes(text, start, end, expected):
    buffer, removal = Buffer(text), TextEdit(Range(Position(*start), Position(*end)), "")
    assert apply_edits(buffer, keeping_comments(buffer, [removal])) == expected


def test_an_aliased_list_goes_whole_or_not_at_all():
    loop = (
        "%c = arith.constant 1 : index\n"
        "acc.loop control(%i : index) = (%c : index) to (%c : index) step (%c : index) {\n"
        "  acc.yield\n} attributes {independent = [#acc.device_type<none>], seq = #list}\n"
    )
    one = "#list = [#acc.device_type<none>]\n"
    assert one + loop.replace(", seq = #list", "") in fix_results(one + loop)
    two = one.replace("]", ", #acc.device_type<nvidia>]")
    assert all("seq = #list" in result for result in fix_results(two + loop))


def test_links_behind_aliases():
    assert_marked("""
        #lost = #acc.routine_info<[@lost]>
        #again = #lost
        #data = #acc.declare_action<postAlloc = @data>
        #copy = #acc.specialized_routine<@moved, <seq>, "h">
        memref.global @data : memref<f32>
        acc.routine @r func(@f) seq
        //                  ^^ missing-link-back
        func.func private @f() attributes {acc.routine_info = #again}
        //                                                    ^^^^^^ dangling-link: `@lost`
        %a = memref.alloc() {acc.declare_action = #data} : memref<f32>
        //                                        ^^^^^ wrong-link-kind
        acc.routine @moved func(@h) seq
        gpu.module @device {
          func.func private @h() attributes {acc.specialized_routine = #copy}
        }
    """)


def test_an_exit_op_is_not_moved_to_another_block_unasked():
    text = """
        func.func @f(%a: memref<f32>, %c: i1) {
          %d = acc.copyin varPtr(%a : memref<f32>) -> memref<f32>
          acc.delete accPtr(%d : memref<f32>)
          cf.cond_br %c, ^work, ^end
        ^work:
          acc.serial dataOperands(%d : memref<f32>) { acc.yield }
          cf.br ^end
        ^end:
          return
        }
    """
    assert codes(text) == ["exit-before-region"]
    assert all_fixed(text) == text


def test_default_none_goes_by_values_and_not_by_names():
    assert_marked("""
        func.func @f(%x: i32, %i: index, %a: !fir.ref<!fir.array<8xi32>>) {
          acc.serial {
            %t = memref.alloca() : memref<i32>
            memref.store %x, %t[] : memref<i32>
            %e = fir.coordinate_of %a, %i : (!fir.ref<!fir.array<8xi32>>, index) -> !fir.ref<i32>
            //                     ^^ unmapped-variable
            fir.store %x to %e : !fir.ref<i32>
            acc.yield
          } attributes {defaultAttr = #acc<defaultvalue none>}
          %t = arith.constant 0 : i32
          %e = arith.constant 0 : i32
          return
        }
    """)
