"""Each rule over its whole kind, in each form and spelling, and its fixes."""

from collections import Counter

import pytest

from acc_lsp.checks.fixing import Subject, fix_all
from acc_lsp.checks.rule import Severity
from acc_lsp.checks.selection import Selection
from acc_lsp.text.buffer import Buffer
from tests.checks.samples import NVIDIA, SAMPLES, host, nest
from tests.checks.support import CODES, findings, in_form
from tests.passes.respell.support import respelled
from tests.support.corpus import SEPARATOR
from tests.support.fixtures import all_fixed, applied, summary
from tests.support.llvm import opt

FORMS = [
    "custom",
    "windows",
    "main",
    *(
        pytest.param(form, marks=pytest.mark.needs("mlir-opt-22"))
        for form in ("generic", "generic main")
    ),
]


def codes(found):
    return Counter(one.rule.code for one in found)


def test_every_rule_has_a_sample():
    assert {code for _, expected in SAMPLES.values() for code, _ in expected} == CODES


@pytest.mark.parametrize("name", SAMPLES)
def test_underlines(name):
    text, expected = SAMPLES[name]
    found = findings(text)
    assert [(one.rule.code, Buffer(text).slice(one.range)) for one in found] == expected


@pytest.mark.parametrize(
    "clause",
    [
        "gang({static=%1 : i32}, {dim=%2 : i32, static=%3 : i32})",
        f"worker([{NVIDIA}], %4 : i32 [{NVIDIA}])",
    ],
)
def test_repeats_that_llvm_prints_but_does_not_read_back(clause):
    assert codes(findings(host(nest(clause, head="kernels")))) == {"duplicate-clause": 1}


@pytest.mark.parametrize("form", FORMS)
def test_other_forms_draw_the_same(form):
    for name, (_, expected) in SAMPLES.items():
        assert codes(findings(*in_form(name, form))) == Counter(code for code, _ in expected), name


def fixed_texts(form):
    for name in SAMPLES:
        text, release = in_form(name, form)
        found = findings(text, release)
        for one in found:
            for fix in one.fixes:
                after = applied(text, fix)
                yield f"{name}: {fix.title}\n{after}", one, found, after, release


@pytest.mark.parametrize("form", FORMS)
def test_a_fix_removes_its_finding_and_adds_no_error(form):
    for where, one, before, text, release in fixed_texts(form):
        after = findings(text, release)
        assert not [new.message for new in after if new.rule.severity is Severity.ERROR], where
        assert codes(after)[one.rule.code] < codes(before)[one.rule.code], where
        assert form != "windows" or text.count("\n") == text.count("\r\n"), where


@pytest.mark.needs("mlir-opt-22")
@pytest.mark.parametrize("form", ["custom", "main", "generic"])
def test_llvm_accepts_what_fixes_give(form):
    texts = [text for *_, text, _ in fixed_texts(form)]
    texts = [respelled(text, "22") for text in texts] if form == "main" else texts
    assert len(texts) > 50
    verdict = opt("\n" + SEPARATOR.join(texts), "--split-input-file")  # the first is empty
    assert verdict.accepted, verdict.errors


@pytest.mark.parametrize("form", FORMS)
def test_only_answers_converge(form):
    for name in SAMPLES:
        text, release = in_form(name, form)
        before = findings(text, release)
        after = findings(all_fixed(text, release), release)
        assert not [fix for one in after for fix in one.fixes if fix.is_only_answer], name
        assert codes(after) <= codes(before), name


@pytest.mark.parametrize(
    ("name", "fixed"),
    [
        ("func is misspelt", "func(@ff)"),
        ("info is misspelt", "routine_info<[@r]>"),
        ("info is a plain list", "routine_info<[@r]>"),
        ("no link back to two of three", "routine_info<[@r, @s, @t]>"),
        ("quoted names", 'attributes {acc.routine_info = #acc.routine_info<[@"a r"]>} {'),
        ("same bind twice for a device", '<nvidia>], "y") seq'),
        ("same value twice", "<nvidia>], %2 : i32) {"),
        ("copyout and delete", "<nvidia>]) to varPtr(%a : memref<8xf32>) {dataClause"),
        ("exit first", "  }\n  acc.copyout"),
        ("private twice", "memref.load %d["),
        ("near misses", "inclusiveUpperbound = "),
    ],
)
def test_what_the_only_answer_is(name, fixed):
    text = SAMPLES[name][0]
    assert fixed not in text
    assert fixed in all_fixed(text)


@pytest.mark.parametrize(
    "name",
    [
        "func dangles",
        "bind twice",
        "copy has another gang dimension",
        "group twice",
        "exit to another variable",
        "exit on the host",
        "no exit for present",
        "private and firstprivate",
        "one of two is unmapped",
        "near misses that would be errors",
    ],
)
def test_where_several_answers_are_right_nothing_is_applied(name):
    text = SAMPLES[name][0]
    without_hints = Subject(text, "auto", Selection(ignore=frozenset({"hint"})))
    assert fix_all(without_hints, unsafe=True).text == text


@pytest.mark.parametrize(
    ("name", "message", "other_halves"),
    [
        (
            "conflict on one device",
            "a `worker` loop cannot be inside a `vector` loop for device type `nvidia`",
            ["vector(%1 : i32 [#acc.device_type<nvidia>])"],
        ),
        (
            "call too coarse on one device",
            "cannot be called in a `vector` routine for device type `radeon`",
            ["vector", "worker([#acc.device_type<radeon>])"],
        ),
        ("no link back", "`@f` does not list this routine", ["@f"]),
        ("nohost in a data region", "runs on the host", ["nohost"]),
        ("copy and delete", "does not copy", ["dataClause = #acc<data_clause acc_copy>"]),
        ("default of a data region", "`%b` needs", ["defaultAttr = #acc<defaultvalue none>"]),
        ("recipe type", "for `memref<f32>`, not for `memref<8xf32>`", ["memref<f32>"]),
    ],
)
def test_messages_and_related_places(name, message, other_halves):
    text = SAMPLES[name][0]
    (found,) = findings(text)
    assert message in found.message, summary([found])
    assert [Buffer(text).slice(note.range) for note in found.related] == other_halves


def test_a_level_that_is_taken_can_be_dropped():
    text = host(nest("vector", "gang"))
    ((fix,),) = (one.fixes for one in findings(text))
    assert applied(text, fix) == host(nest("vector", ""))
