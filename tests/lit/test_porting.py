"""Patterns between the spelling of LLVM 22 and 23 and that of main."""

import re
import subprocess

import pytest

from acc_lsp.analysis.document import Document
from acc_lsp.lit.filecheck import filecheck_runs
from acc_lsp.passes.respell.patterns import port_patterns
from acc_lsp.text.buffer import apply_edits
from tests.cli.support import shown
from tests.lit.support import needs_corpus, passing_tests
from tests.support.corpus import CORPUS

HEAD = "// RUN: mlir-opt %s | FileCheck %s\n// CHECK: "
NONE = "[#acc.device_type<none>]"
PAIRS = [
    (
        "%[[D:.*]] = acc.copyin varPtr(%[[A]] : {{.*}}) -> memref<f32> "
        '{dataClause = #acc<data_clause acc_copy>, name = "{{.*}}", structured = false}',
        "%[[D:.*]] = acc.copyin varPtr(%[[A]] : {{.*}}) dataClause(acc_copy) structured(false) "
        'name("{{.*}}") -> memref<f32>',
    ),
    (
        "acc.private varPtr({{.*}}) recipe({{.*}}) -> !a.b {acc.x, implicit = true}",
        "acc.private varPtr({{.*}}) recipe({{.*}}) implicit(true) -> !a.b {acc.x}",
    ),
    (
        "acc.delete accPtr([[D]] : !a.b) {modifiers = #acc<data_clause_modifier always>}",
        "acc.delete accPtr([[D]] : !a.b) <modifiers = [always]>",
    ),
    (
        f"}} attributes {{auto_ = {NONE}, collapse = [2], collapseDeviceType = {NONE}}}",
        f"}} collapse([2]) collapseDeviceType({NONE}) auto_",
    ),
    ("} attributes {defaultAttr = #acc<defaultvalue none>}", "} defaultAttr(none)"),
    ('} {origin = "acc.parallel"}', '} <{origin = "acc.parallel"}>'),
    (
        '"acc.copyin"(%{{.*}}) <{dataClause = #acc<data_clause acc_copy>, implicit = true',
        '"acc.copyin"(%{{.*}}) <{dataClause = #acc.data_clause<acc_copy>, implicit = true',
    ),
]
SAME = [
    "acc.routine @r func(@f) seq implicit",
    "memref.global @g {{.*}} {acc.declare = #acc.declare<dataClause = acc_create>}",
    'fir.alloca i32 {name = "i"}',
    'origin = "acc.routine"',
]


def port(text, target):
    document = Document(text)
    edits, left = port_patterns(document.buffer, document.script, 0, 10**6, target)
    return apply_edits(document.buffer, edits), [line for line, _ in left]


@pytest.mark.parametrize(("older", "main"), PAIRS + [(one, one) for one in SAME])
def test_both_ways(older, main):
    assert port(HEAD + older, "main") == port(HEAD + main, "main") == (HEAD + main, [])
    assert port(HEAD + main, "22") == port(HEAD + older, "22") == (HEAD + older, [])


@pytest.mark.parametrize(
    ("pattern", "target"),
    [
        ("{dataClause = #acc<data_clause acc_copy>, implicit = true}", "main"),
        ('acc.copyin {{.*}} name = "a"', "main"),
        ('acc.create varPtr(%a : i1) -> !a.b<[[T:.*]]> {name = "[[T]]"}', "main"),
        ("} attributes {{.*}}", "main"),
        ("acc.copyin {{.*}} implicit(true)", "23"),
    ],
)
def test_what_cannot_be_ported_is_left_and_listed(pattern, target):
    assert port(HEAD + pattern, target) == (HEAD + pattern, [1])


@pytest.mark.parametrize(
    ("flags", "ending", "gap"),
    [
        ("", '-> !a.b {name = "a"}', "{{.*}}"),
        ("-acc-implicit-data", "-> !a.b", "{{.*}}"),
        ("", "-> !a.b", ""),
        ("-cse", 'name("a") -> !a.b', ""),
    ],
)
def test_a_pattern_that_stops_at_the_type_still_allows_any_attributes(flags, ending, gap):
    def test(gap):
        head, op = HEAD.replace("%s |", f"%s {flags} |"), "acc.copyin varPtr(%a : !a.b)"
        return f"{head}{op} {gap}-> !a.b\n%d = {op} {ending}\n"

    assert port(test(""), "main") == port(test(gap), "main") == (test(gap), [])


@pytest.mark.parametrize(
    ("pattern", "ir", "release", "is_flagged"),
    [
        ("} selfAttr", "} attributes {selfAttr}", "auto", True),
        ("} attributes {selfAttr}", "} selfAttr", "auto", True),
        ("} selfAttr", "} selfAttr", "auto", False),
        ("} selfAttr", "}", "auto", False),
        ("} attributes {selfAttr}", "}", "auto", False),
        ("} selfAttr", "}", "22", True),
    ],
)
def test_a_pattern_in_the_other_spelling_is_flagged(pattern, ir, release, is_flagged):
    text = f"{HEAD}{pattern}\nacc.serial {{\n  acc.yield\n{ir}\n"
    assert shown(text, release=release) == [(2, "pattern-spelling")] * is_flagged


@pytest.mark.needs("corpus")
def test_upstreams_patterns():
    changed = listed = 0
    for path in sorted((CORPUS / "llvm-23").glob("*.mlir")):
        old = path.read_text()
        assert port(old, "23") == (old, [])
        new, left = port(old, "main")
        assert port(new, "main") == (new, left)
        pairs = list(zip(old.split("\n"), new.split("\n"), strict=True))
        changed += sum(before != after for before, after in pairs)
        listed += len(left)
        still_old = ("#acc<data_clause", "implicit = true", "independent = ", "par_dim = ")
        for number, (_, line) in enumerate(pairs):
            assert number in left or not ("CHECK" in line and any(map(line.count, still_old)))
    assert changed >= 166
    assert listed <= 10


@needs_corpus
def test_ported_patterns_match_the_respelt_output(tmp_path):
    """There is no build of main to ask, so LLVM 22's output is respelled line by line."""
    path, changed = tmp_path / "a.mlir", 0
    for name, (text, outputs) in passing_tests().items():
        new, left = port(text, "main")
        if new != text and not left:
            changed += 1
            path.write_text(new)
            for run, output in zip(filecheck_runs(Document(new).script), outputs, strict=True):
                literal = HEAD + "a\n" + re.sub(r"(?m)^", "// CHECK{LITERAL}: ", output)
                command = ["FileCheck-22", path, *run.command.flags]
                respelt = port(literal, "main")[0].replace("// CHECK{LITERAL}: ", "")
                done = subprocess.run(command, input=respelt.encode(), check=False)
                assert done.returncode == 0, name
    assert changed
