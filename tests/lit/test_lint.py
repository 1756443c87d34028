"""The lint of `RUN` lines and directives, with FileCheck as its oracle."""

import random
import re
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from acc_lsp.analysis.document import Document
from acc_lsp.checks.ir.device_lists import BARE_LIST
from acc_lsp.checks.lit.script_lint import misspelt_options
from acc_lsp.checks.review import Review
from acc_lsp.checks.selection import Selection
from acc_lsp.lit.directives import directives_of
from acc_lsp.lit.filecheck import filecheck_runs
from acc_lsp.lit.script import script_of
from acc_lsp.text.buffer import apply_edits, split_lines
from acc_lsp.text.positions import Position, Range
from tests.cli.support import acc_lsp, review, shown
from tests.lit.support import needs_corpus, passing_tests
from tests.support.corpus import CORPUS
from tests.support.fixtures import summary

RUN = "// RUN: mlir-opt %s | FileCheck %s\n"
FIRST = RUN + "// CHECK: a\n"


def with_flags(flags):
    return RUN.replace("\n", f" {flags}\n")


def after_the_fix(text):
    reviewed = review(text)
    (found,) = [one for one in reviewed.diagnostics() if one.op is None]
    buffer = reviewed.document.buffer
    return found.rule.code, apply_edits(buffer, found.fixes[0].edits(buffer))


@pytest.mark.parametrize(
    ("written", "code", "meant"),
    [
        ("CHEKC: acc.init", "misspelt-directive", "CHECK: acc.init"),
        ("CHEK-NEXT: b", "misspelt-directive", "CHECK-NEXT: b"),
        ("CHECK-LABLE: b", "misspelt-directive", "CHECK-LABEL: b"),
        ("CHECK-next: b", "misspelt-directive", "CHECK-NEXT: b"),
        ("CHECK_NEXT: b", "misspelt-directive", "CHECK-NEXT: b"),
        ("CHECK NEXT: b", "misspelt-directive", "CHECK-NEXT: b"),
        ("CHECK -SAME: b", "misspelt-directive", "CHECK-SAME: b"),
        ("CHECKNOT: b", "misspelt-directive", "CHECK-NOT: b"),
        ("CHECK-COUNT2: b", "misspelt-directive", "CHECK-COUNT-2: b"),
        ("check: acc.init", "misspelt-directive", "CHECK: acc.init"),
        ("CHECK acc.init", "missing-colon", "CHECK: acc.init"),
        ("CHECK-DAG %{{.*}} = b", "missing-colon", "CHECK-DAG: %{{.*}} = b"),
        ("CHECK-LABEL func @f", "missing-colon", "CHECK-LABEL: func @f"),
        ("CHECK-NEXT return", "missing-colon", "CHECK-NEXT: return"),
        ("CHECK-NOT : b", "missing-colon", "CHECK-NOT: b"),
        ("CHECK; b", "missing-colon", "CHECK: b"),
        ("CHECK-EMPTY", "missing-colon", "CHECK-EMPTY:"),
        ("RUN mlir-opt %s", "missing-colon", "RUN: mlir-opt %s"),
        ("CHECK: [[VALUE:.*]] [[VALEU]]", "undefined-capture", "CHECK: [[VALUE:.*]] [[VALUE]]"),
        (
            "CHECK-LABEL: @f(%[[A:.*]])",
            "invalid-directive",
            "CHECK-LABEL: @f(\n// CHECK-SAME: %[[A:.*]])",
        ),
        ("CHECK-LABEL: [[A:.*]]", "invalid-directive", "CHECK: [[A:.*]]"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_directive_and_its_fix(written, code, meant, newline):
    def saved(directive):
        return f"{FIRST}// {directive}\n".replace("\n", newline)

    assert after_the_fix(saved(written)) == (code, saved(meant))
    assert shown(saved(meant)) == []


TWICE = "// CHECK: a\nfunc.func private @f()\n// -----\nfunc.func private @f()\n"
EXPECTED = "// CHECK: a\n// expected-error@+1 {{at least one}}\nacc.set\n"


@pytest.mark.parametrize(
    ("text", "code", "old", "new"),
    [
        (RUN + "// CHECK-NOT: a\n// CHECK-NEXT: b", "invalid-directive", "-NEXT", ""),
        (
            FIRST + "// HOST-NOT: acc.wait\n// HOST: b",
            "unused-prefix",
            "k %s",
            "k %s --check-prefixes=CHECK,HOST",
        ),
        (with_flags("-check-prefixes='A,B'") + "// A: a", "missing-directive", ",B", ""),
        (FIRST.replace("%s |", "%s -acc-implicit-dat |"), "misspelt-option", "dat ", "data "),
        (FIRST.replace("%s |", "%s -p 'a(canonicalise)' |"), "misspelt-option", "ise", "ize"),
        (
            FIRST.replace("%s |", "-acc-implicit-routine=device_type=host %s |"),
            "misspelt-option",
            "_",
            "-",
        ),
        (with_flags("--enable-var-scop") + "// CHECK: a", "misspelt-option", "scop", "scope"),
        (RUN + EXPECTED, "unverified-expectation", "opt", "opt -verify-diagnostics"),
        (RUN + TWICE, "unsplit-sections", "opt", "opt -split-input-file"),
    ],
)
def test_a_run_line_and_its_fix(text, code, old, new):
    assert after_the_fix(text) == (code, text.replace(old, new))
    assert shown(text.replace(old, new)) == []


@pytest.mark.parametrize(
    "text",
    [
        FIRST + "// CHECK lines below are generated.",
        FIRST + "// NON-EMPTY: loops stay\n// DO-NOT: use %0\n// NEVER-EMPTY: acc.loop's body",
        FIRST + "// UP-NEXT: the loops (all of them), then `acc.wait`\n// ALL-THE-SAME:",
        FIRST + "// CHECK acc.init comes before the loop.",
        FIRST + "// CHECK-NOT is of no use here, e.g. for acc.init.",
        FIRST + "// The CHECK-LABEL above, and HOST-NEXT: later, cut the output.",
        FIRST + "// Check: that it works.\n// CHECKS: none so far\n// Checks acc.init.",
        FIRST + "// NOTE: acc.init {{here}}\n// TODO-CHECK-NEXT: a\n// COM: CHECK-NXET: [[A]]",
        FIRST + '"a.b"() {s = "// CHECK acc.init"} : () -> ()',
        FIRST + "// CHECK{LITERAL}: [[A]] {{\n// CHECK: [[[X:.*]], {{{.*}}} [[@LINE+1]]",
        FIRST + "// CHECK: [[#%x,A:]] [[#B:@LINE]]\n// CHECK: [[#max(A, 0x1f) - (B + -1)]]",
        with_flags("-DA=1 -D#%u,N=2") + "// CHECK: [[A]] [[#N+1]]",
        with_flags("--check-prefixes=A,B --allow-unused-prefixes") + "// A: a",
        with_flags("--implicit-check-not=a"),
        with_flags("%{flags}") + "// OTHER-NOT: a",
        "// RUN: %build %s\n// CHECK-LABEL: a\n// expected-remark {{a}}",
        "// CHECK-NXET: no RUN line, so no test",
        "// RUN: split-file %s %t\n// RUN: mlir-opt %t/a | FileCheck %t/a\n"
        "//--- a\n// CHECK: a\n//--- b\n// CHECK: [[A]]",
    ],
)
def test_what_is_no_fault(text):
    assert shown(text) == []


def test_each_run_line_has_its_own_captures():
    runs = with_flags("--check-prefixes=CHECK,A") + with_flags("--enable-var-scope")
    assert shown(runs + "// A: [[X:a]]\n// CHECK: [[X]]") == [(4, "undefined-capture")]
    scoped = "// CHECK: [[X:a]] [[$Y:b]]\n// CHECK-LABEL: c\n// CHECK: [[$Y]]\n// CHECK: [[X]]"
    assert shown(RUN + scoped) == []
    assert shown(with_flags("--enable-var-scope") + scoped) == [(5, "undefined-capture")]


def test_a_test_is_not_a_program():
    program = "acc.routine @r func(@f) seq\nfunc.func private @f()\n"
    assert [code for _, code in shown(program)] == ["missing-link-back"]
    assert shown(FIRST + program) == []
    selected = Review(Document(FIRST + program), Selection(frozenset({"missing-link-back"})))
    assert len(selected.diagnostics()) == 1


def test_what_llvm_prints_and_cannot_read_is_an_error_in_a_test():
    assert shown(BARE_LIST.bad, release="22")[0][1] == BARE_LIST.code
    assert shown(FIRST + BARE_LIST.bad, release="22")[0][1] == "syntax"


@pytest.mark.needs("corpus")
def test_the_ci_recipe_passes_on_upstreams_tests(tmp_path):
    done = acc_lsp("check", "--fail-on", "warning", CORPUS / "llvm-23", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.needs("mlir-opt-22", "fir-opt-22", "FileCheck-22")
@pytest.mark.parametrize("program", ["mlir-opt-22", "fir-opt-22", "FileCheck-22"])
def test_no_real_option_is_called_misspelt(program):
    listed = subprocess.run([program, "--help-hidden"], capture_output=True, text=True, check=True)
    names = set(re.findall(r"(?m)^ +(--?[\w-]+)", listed.stdout))
    assert len(names) > 15
    assert misspelt_options(script_of([f"// RUN: {program} {' '.join(names)}"])) == []


PIECES = [RUN, "// CHECK: [[A:a]]\n", "// CHECK-NEXT: [[A]]\n", "// HOST-NOT: a\n", "\n", ":", ""]
PIECES += [
    " --check-prefix=HOST",
    "// CHECK: } selfAttr\n",
    "acc.serial {\n} attributes {selfAttr}\n",
]
places = st.builds(Position, st.integers(0, 6), st.sampled_from([0, 0, 5, 8, 99]))


@given(st.lists(st.tuples(places, st.integers(0, 1), st.sampled_from(PIECES)), max_size=10))
def test_after_any_edits_the_lint_is_that_of_a_fresh_open(edits):
    edited = review("".join(PIECES[:4]))
    for start, height, text in edits:
        edited.diagnostics()
        edited.edit(Range(start, start._replace(line=start.line + height)), text)
        fresh = Review(Document(edited.document.buffer.text), Selection())
        assert summary(edited.diagnostics()) == summary(fresh.diagnostics())


REFUSALS = {"invalid-directive", "missing-directive", "undefined-capture"}
MUTATIONS = [
    (r"(-[A-Z]+)?:", ["-NEXT:", "-SAME:", "-LABEL:", "-EMPTY:", "-NOT:", "-DAG:", "_NEXT:", ""]),
    (r"(-[A-Z]+)?:", ["-COUNT-0:", "-COUNT-:", "-COUNT-1:", "-NEXT-NOT:", "{LITERAL}:"]),
    (r":.*", [":", ": {{}}", ": [[]]", ": [[#]]", ": [[@LINE]]"]),
    (r"\]\]|\}\}|\[\[|\{\{", ["", "]", "}", " ]]", "[[#", "[[ ", "[[1", "[[$"]),
    (r"\.[*+]", ["*", "(.*", ".*)", "[", "a|", ".**", "[z-a]", "\\", "x{2,1}", "[[:a:]]", "()"]),
    (r"(?<=\[\[)\w+", ["OTHER", "A B", "A-B", "#N", "#N+", "#%q,N:", "#N:", "#f(1)", "@LIN"]),
]


def mutant(lines, directives, chance):
    number, directive = chance.choice(directives[:1] * (len(directives) // 8) + directives)
    regex, choices = chance.choice(MUTATIONS)
    start = directive.start + len(directive.prefix)
    places = list(re.compile(regex).finditer(directive.line, start))
    if not places:
        return "".join(lines[:number] + lines[number + 1 :])
    found = places[0] if regex.count(":") else chance.choice(places)
    line = directive.line[: found.start()] + chance.choice(choices) + directive.line[found.end() :]
    return "".join([*lines[:number], f"{line}\n", *lines[number + 1 :]])


def filecheck(path, run, output):
    """Whether it refuses the file; None if a pattern fails first, which hides the rest."""
    command = ["FileCheck-22", path, "--dump-input=never", *run.command.flags]
    done = subprocess.run(command, input=output, capture_output=True, text=True, check=False)
    said = re.sub(r".*\n[ ~]*\^.*", "", done.stderr)
    is_refused = done.returncode == 2 or "undefined variable" in said or "missing closing" in said
    return is_refused or (None if done.returncode else False)


@needs_corpus
def test_the_lint_agrees_with_filecheck_on_mutants(tmp_path, seed=1, each=30):
    chance, path, refused, wrong = random.Random(seed), tmp_path / "a.mlir", 0, []
    for text, outputs in passing_tests().values():
        # The IR plays no part, and would only take time.
        lines = [line[line.find("//") :] for line in split_lines(text) if "//" in line]
        directives = directives_of(lines, script_of(lines))
        for _ in range(each):
            path.write_text(mutated := mutant(lines, directives, chance))
            runs = zip(filecheck_runs(script_of(lines)), outputs, strict=True)
            verdicts = [filecheck(path, run, output) for run, output in runs]
            found = review(mutated).diagnostics()
            we_refuse = any(
                one.rule.code in REFUSALS or "misspelled" in one.message for one in found
            )
            refused += any(verdicts)
            if we_refuse != any(verdicts) and (any(verdicts) or None not in verdicts):
                wrong.append((we_refuse, set(split_lines(mutated)) ^ set(lines)))
    assert wrong == []
    assert refused > 100
