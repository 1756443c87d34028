"""`expected-error` and its kin."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from acc_lsp.checks.rule import Severity
from acc_lsp.lit.posix_regex import PatternError, compile_pattern, matches
from acc_lsp.lit.script import script_of
from acc_lsp.lit.verification import runs_a_pass
from acc_lsp.text.buffer import apply_edits
from acc_lsp.text.positions import Position, Range
from tests.cli.support import CLEAN, ERROR, UNDECLARED, acc_lsp, review, shown
from tests.support.corpus import CORPUS, SEPARATOR, corpus_files, sections
from tests.support.fixtures import summary
from tests.support.llvm import opt

INVALID = CORPUS / "llvm-22" / "invalid.mlir"
LINE = ERROR.strip()
SET = "acc.set\n"
SET_COMMENT = "// expected-error@+1 {{at least one default_async}}\n"
EXPECT_SET = SET_COMMENT + SET
EXPECT_TYPO = "// expected-error@+1 {{is unknown}}\nacc.inti\n"
DECLARATION = "func.func private @f()\n"
REDECLARED = "// expected-error@+1 {{redefinition}}\n" + DECLARATION
NOTE = "// expected-note@+1 {{see existing}}\n"
BAD_ENUM = "acc.set attributes {device_type = #acc.device_type<tpu>}\n"


def function(name, body):
    return f"func.func @{name}() {{\n{body}return\n}}\n"


# Whether `mlir-opt --verify-diagnostics` passes.
VERDICTS = [
    (f"// expected-error@+1 {{{{undeclared}}}}\n{ERROR}", True),
    (f"// expected-error @+2{{{{}}}}\n\n{ERROR}", True),
    (f"{ERROR}// expected-error @-1 {{{{undeclared}}}}  \n", True),
    (f"{LINE} // expected-error {{{{undeclared}}}}", True),
    (f"// expected-error @below {{{{undeclared}}}}\r\n{ERROR}", True),
    (f"{ERROR}// expected-error @above {{{{undeclared}}}}", True),
    (f"// expected-error-re@+1 {{{{use {{{{.*}}}} {{{{[[:upper:]]+}}}} value}}}}\n{ERROR}", True),
    (f"// expected-error-re@+1 {{{{value {{{{name$}}}}}}}}\n{ERROR}", True),
    (f"// expected-error-re@+1 {{{{use.of}}}}\n{ERROR}", False),
    (f"// expected-error-re@+1 {{{{use {{{{(}}}}}}}}\n{ERROR}", False),
    (f"// expected-error@below {{{{undeclared}}}}\n\n{ERROR}", False),
    (f"// expected-error@+1 {{{{undeclared}}}} and more\n{ERROR}", False),
    (f"// expected-error@+1 {{{{other words}}}}\n{ERROR}", False),
    (f"// expected-warning@+1 {{{{undeclared}}}}\n{ERROR}", False),
    (f"// expected-error@+2 {{{{undeclared}}}}\n// -----\n{ERROR}", True),
    (f"// expected-error@+9 {{{{undeclared}}}}\n{CLEAN}", False),
    (f"// expected-error@+1 {{{{undeclared}}}}\n{CLEAN}", False),
    ("// expected-error@unknown {{at least one}}\nacc.set loc(unknown)", True),
    ("// expected-error@unknown {{at least one}}\nacc.set", False),
    ("// expected-error@+2 {{undeclared}}\nacc.init\n if(%ready)", True),
    # Where LLVM stops.
    (EXPECT_SET + SET, True),
    (SET + EXPECT_SET, False),
    (EXPECT_SET + ERROR, False),
    (SET + EXPECT_TYPO, True),
    (ERROR + EXPECT_TYPO, True),
    (EXPECT_TYPO + "acc.inti\n", True),
    ("acc.inti\n" + EXPECT_TYPO, False),
    (f"{EXPECT_SET}// -----\n{SET}", False),
    (function("f", EXPECT_SET + SET), True),
    (function("f", SET) + EXPECT_SET, True),
    (function("f", EXPECT_SET) + SET, False),
    (function("f", EXPECT_SET) + function("g", SET), False),
    (function("f", EXPECT_SET) + function("g", EXPECT_SET + SET), True),
    (function("f", EXPECT_SET) + function("f", ""), True),
    (function("f", "call @gone() : () -> ()\n") + function("g", EXPECT_SET), True),
    (function("f", f"{ERROR}%ready = arith.constant true\n{EXPECT_SET}"), True),
    # Expectations that fit an error of ours, but that LLVM may not meet.
    (SET_COMMENT.replace("+1", "+2") + EXPECT_SET, False),
    (EXPECT_SET + EXPECT_SET, False),
    (function("f", EXPECT_SET) + function("g", EXPECT_SET), True),
    (EXPECT_SET + function("f", EXPECT_SET), False),
    (EXPECT_SET + EXPECT_TYPO, False),
    ("".join(f"// expected-error@+1 {{{{undeclared}}}}\nacc.init if(%{v})\n" for v in "ab"), True),
    (f'{SET_COMMENT}acc.set loc("a.f90":1:2)', False),
    (f"{SET_COMMENT}acc.set loc(unknown)", False),
    ('// expected-error@unknown {{at least one}}\nacc.set loc("a.f90":1:2)', False),
    ('// expected-error@unknown {{at least one}}\nacc.set loc("name")', True),
    ('// expected-error@+1 {{undeclared}}\nacc.init if(%a) loc("a.f90":1:2)', True),
    # Only LLVM's words count, and all of its messages do.
    ("// expected-error@+1 {{did you mean}}\nacc.int", False),
    ("// expected-warning@+1 {{}}\nacc.routine @r func(@f) seq\nfunc.func private @f()", False),
    ("acc.set // acc-lsp: ignore", False),
    ("// expected-note@+1 {{never}}\nacc.init", False),
    (DECLARATION + REDECLARED, False),
    (NOTE + DECLARATION + REDECLARED, True),
    (NOTE.replace("see", "saw") + DECLARATION + REDECLARED, False),
    (DECLARATION + NOTE.replace("+1", "+2") + REDECLARED, False),
    ("// expected-error@+1 {{to be one of}}\n" + BAD_ENUM, False),
    ("// expected-error@+1 {{DeviceType}}\n" + BAD_ENUM, True),
    (
        "// expected-error@+2 {{one of}}\n// expected-error@+1 {{failed to parse}}\n" + BAD_ENUM,
        True,
    ),
]
ONLY_EXPECTED_VERDICTS = [
    (SET, True),
    (DECLARATION + REDECLARED, True),
    (NOTE + DECLARATION * 2, True),
    (NOTE + DECLARATION, False),
    ("// expected-error@+1 {{to be one of}}\n" + BAD_ENUM, True),
    (SET + EXPECT_SET, False),
    (EXPECT_SET + SET, True),
    (EXPECT_SET + "acc.inti", False),
    (function("f", SET) + function("g", EXPECT_SET), True),
    (f"{SET}// -----\n{EXPECT_SET}", True),
    (SET_COMMENT + CLEAN, False),
]
ALL_VERDICTS = [("all", *one) for one in VERDICTS]
ALL_VERDICTS += [("only-expected", *one) for one in ONLY_EXPECTED_VERDICTS]


def verifies(text, level):
    found = review(text, "22", verify=level).diagnostics()
    return not any(one.rule.severity is Severity.ERROR for one in found)


def llvm_verifies(text, level="all"):
    return opt(text, "--split-input-file", f"--verify-diagnostics={level}").accepted


@pytest.mark.parametrize(("level", "text", "passes"), ALL_VERDICTS)
def test_verdict(level, text, passes):
    assert verifies(text, level) == passes


@pytest.mark.needs("mlir-opt-22")
def test_the_verdicts_are_llvms():
    assert [text for level, text, ok in ALL_VERDICTS if llvm_verifies(text, level) != ok] == []


@pytest.mark.needs("mlir-opt-22")
@pytest.mark.parametrize("text", [DECLARATION * 2, BAD_ENUM])
def test_an_inserted_expectation_covers_notes_and_further_errors(text):
    assert llvm_verifies(after_fix(text, "Insert an `expected-error`"))


def test_an_op_that_is_declared_broken_draws_no_warning():
    routine = "acc.routine @r func(@f) seq gang\nfunc.func private @f()\n"
    assert len(shown(routine)) == 2
    assert shown("// expected-error@+1 {{can be present}}\n" + routine) == []


@pytest.mark.parametrize("comment", ["error@below {{old}}", "error-re@below {{o{{.}}d}}"])
def test_an_expectation_whose_text_has_changed_can_be_updated(comment):
    text = f"// RUN: mlir-opt %s -cse -verify-diagnostics\n// expected-{comment}\n{ERROR}"
    wanted = text.replace(comment, f"error@below {{{{{UNDECLARED}}}}}")
    assert after_fix(text, "Update the expectation") == wanted
    reviewed = review(text)
    for found in reviewed.diagnostics():
        assert "Update the expectation's text" in [fix.title for fix in reviewed.fixes(found)]


def test_above_and_below_pass_over_other_expectations():
    below, above = "// expected-error@below {{%a}}\n", "// expected-error@above {{%b}}\n"
    assert shown(f"{below * 2}acc.wait(%a, %b : i32, i32)\n{above * 2}") == []


def test_an_error_that_llvm_does_not_reach_is_a_hint():
    assert shown(EXPECT_SET + SET) == [(3, "unreached-error")]


@pytest.mark.parametrize(
    ("target", "is_flagged"),
    [("acc.init", True), ("", True), ("// a comment", True), ("some.op %a : i1", False)],
)
def test_a_stale_expectation_is_flagged_where_we_would_know(target, is_flagged):
    text = f"// expected-error@+1 {{{{something}}}}\n{target}\n%a = arith.constant true"
    assert ((1, "stale-expectation") in shown(text)) == is_flagged


def test_a_pass_excuses_a_stale_expectation():
    text = "// RUN: mlir-opt %s -cse -verify-diagnostics\n// expected-error@+1 {{x}}\nacc.init"
    assert shown(text) == []
    stale, _ = sorted(review(text, verify="all").diagnostics(), reverse=True)
    assert stale.rule.severity is Severity.ERROR
    assert "a pass of the RUN line, which acc-lsp does not run" in stale.message


@pytest.mark.parametrize(
    ("flags", "text", "level", "passes"),
    [
        ("-cse -verify-diagnostics", CLEAN, "all", False),
        ("-cse -verify-diagnostics", CLEAN, "only-expected", True),
        ("-cse -verify-diagnostics", EXPECT_SET, "all", True),
        ("-verify-diagnostics", CLEAN, "all", True),
        ("-cse", CLEAN, "all", True),
    ],
)
def test_there_is_no_verdict_where_a_pass_could_say_more(flags, text, level, passes):
    assert verifies(f"// RUN: mlir-opt %s {flags}\n{text}", level) == passes


@pytest.mark.parametrize(
    ("script", "verdict"),
    [
        ("mlir-opt -split-input-file -verify-diagnostics %s", False),
        ("not bin/fir-opt-22 %s --mlir-print-op-generic -o %t | FileCheck %s --strict", False),
        ("mlir-opt %s -cse\nmlir-opt %s --verify-diagnostics=only-expected", False),
        ("acc-lsp check --verify-diagnostics %s", False),
        ("mlir-opt %s -verify-diagnostics \\\n--pass-pipeline='builtin.module(cse)'", True),
        ("mlir-opt %s -verify-diagnostics %{passes}", True),
        ("mlir-translate %s -verify-diagnostics", True),
    ],
)
def test_run_lines(script, verdict):
    assert runs_a_pass(script_of([f"// RUN: {line}" for line in script.split("\n")])) == verdict


def after_fix(text, title):
    reviewed = review(text, "22")
    offers = [fix for found in reviewed.diagnostics() for fix in reviewed.fixes(found)]
    buffer = reviewed.document.buffer
    return apply_edits(buffer, next(fix for fix in offers if title in fix.title).edits(buffer))


def test_comments_come_and_go_without_moving_other_expectations_off_target():
    text = "// expected-error@+2 {{%b}}\r\n\tacc.init if(%a)\r\nacc.init if(%b)"
    inserted = f"\t// expected-error@+1 {{{{{UNDECLARED}}}}}\r\n"
    with_both = text.replace("+2", "+3").replace("\t", inserted + "\t")
    assert after_fix(text, "Insert") == with_both
    stale = with_both.replace(" if(%a)", "").replace(UNDECLARED, "gone")
    assert after_fix(stale, "Remove") == text.replace(" if(%a)", "")


@pytest.mark.parametrize("place", ["", "@+1", "@below"])
def test_a_drifted_expectation_can_be_aimed_again(place):
    text = f"// expected-error{place} {{{{undeclared}}}}\n%n = arith.constant true\n{ERROR}"
    assert after_fix(text, "Expect it on line 3").startswith("// expected-error@+2 {{")


def test_a_suppression_does_not_come_between_an_expectation_and_its_line():
    text = "// expected-error@below {{is unknown}}\nacc.inti acc.set\n"
    assert shown(after_fix(text, "Ignore `unreached-error`")) == []


@pytest.mark.needs("corpus")
def test_verify_diagnostics_on_upstreams_invalid_file(tmp_path):
    for flags in ([], ["--verify-diagnostics"]):
        assert acc_lsp("check", INVALID, *flags, cwd=tmp_path).returncode == 0
    text = INVALID.read_text()
    spoiled = text.replace("{{", "{{other words ")
    done = acc_lsp("check", "-", "--verify-diagnostics", cwd=tmp_path, stdin=spoiled)
    assert done.returncode == 1
    assert done.stdout.count(": error: expected error") == text.count("expected-error")


@pytest.mark.needs("corpus", "mlir-opt-22")
def test_llvm_accepts_the_expectations_that_we_insert():
    accepted = []
    for section in sections(INVALID.read_text()):
        bare = re.sub(r".*expected-error.*\n", "", section)
        found = review(bare, "22").diagnostics()
        if sum(one.rule.severity is Severity.ERROR for one in found) == 1:
            accepted.append(after_fix(bare, "Insert an `expected-error`"))
    assert len(accepted) > 50
    verdict = opt(SEPARATOR.join(accepted), "--split-input-file", "--verify-diagnostics")
    assert verdict.accepted, verdict.errors


@pytest.mark.needs("corpus")
def test_no_expectation_of_the_corpus_is_called_stale():
    texts = [text for path in corpus_files() if "expected-" in (text := path.read_text())]
    assert texts
    found = [code for text in texts for _, code in shown(text)]
    assert "stale-expectation" not in found


PIECES = [
    *("\n", "\r", "// -----\n", "// RUN: mlir-opt -cse\n", "// acc-lsp: ignore\n", "}}"),
    *(SET, CLEAN, ERROR, EXPECT_SET, EXPECT_TYPO, "// expected-error@below {{}}\n", ""),
]
places = st.builds(Position, st.integers(0, 12), st.sampled_from([0, 0, 0, 5, 99]))


@given(st.lists(st.tuples(places, st.integers(0, 2), st.sampled_from(PIECES)), max_size=12))
def test_after_any_edits_the_diagnostics_are_those_of_a_fresh_open(edits):
    edited = review(f"{EXPECT_SET}{SET}// -----\n{EXPECT_TYPO}// -----\n{CLEAN}")
    for start, height, text in edits:
        edited.edit(Range(start, start._replace(line=start.line + height)), text)
        fresh = review("")
        fresh.edit(fresh.document.buffer.whole, edited.document.buffer.text)
        assert summary(edited.diagnostics()) == summary(fresh.diagnostics())


regexes = st.recursive(
    st.sampled_from(["a", "b", ".", "[ab]", "[^a]", "[a-c]", "\\."]),
    lambda inner: st.one_of(
        st.builds("{}{}".format, inner, inner),
        st.builds("({}|{})".format, inner, inner),
        st.builds(
            "(({}){})".format, inner, st.sampled_from(["*", "+", "?", "{2}", "{1,2}", "{2,}"])
        ),
    ),
    max_leaves=6,
)


@given(regexes, st.text("abc.", max_size=6))
def test_patterns_match_as_pythons_do(regex, text):
    for anchored in (regex, f"^{regex}$"):
        assert matches(f"{{{{{anchored}}}}}", text) == bool(re.search(anchored, text))


def test_a_pattern_that_would_backtrack_is_answered():
    assert not matches("{{((a*)*)+}}{{.*}}{{.*}}{{.*}}b", "a" * 5000)


@pytest.mark.parametrize(
    "regex", ["(", ")", "[a", "*a", "a**", "[[:nope:]] ", "a{3,1} ", "(" * 9999]
)
def test_invalid_patterns(regex):
    with pytest.raises(PatternError):
        compile_pattern(f"{{{{{regex}}}}}")
