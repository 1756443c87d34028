"""`{ a.b }` is a dictionary or a region, as the op's own syntax has it, in any layout."""

import re

import pytest

from tests.dialect.inputs import BEYOND_OPENACC, OTHER_OPS, compiled
from tests.support.corpus import EVERY_OP, sections
from tests.support.fixtures import errors
from tests.support.llvm import opt

FIR_OPT = "fir-opt-22"
LAYOUTS = ["{WORD}", "{\nWORD\n}", "{\nWORD}", "{WORD\n}"]
INDEX = "%n = arith.constant 1 : index\n"
DICTIONARIES = [
    "fir.global @g BRACES : i32",
    "fir.global @g BRACES constant : i32",
    "omp.private {type = private} @p : i32 BRACES",
    "func.func private @f(i32 BRACES) -> (i32 BRACES)",
    "func.func @f(%a: i32 BRACES, %b: i32 BRACES) attributes BRACES {\nreturn BRACES\n}",
    INDEX + "scf.index_switch %n BRACES\ncase 1 {\nscf.yield\n}\ndefault {\nscf.yield\n}",
    INDEX + "scf.for %i = %n to %n step %n {\n} BRACES",
    INDEX + "%b = acc.bounds extent(%n : index) BRACES",
    '"acc.terminator"() BRACES : () -> ()',
]
REGIONS = [
    "acc.serial BRACES",
    "omp.parallel BRACES",
    "module BRACES",
    "func.func @f(%a: i32) BRACES",
    '"my.op"() (BRACES, BRACES) : () -> ()',
]
_GENERIC_TYPE = re.compile(
    r'^( *(?:(?:%\S+ = )?"[\w.]+"\(.*?(?:\)|\}>|\])|\}\))) : \(', re.MULTILINE
)


def laid_out(text, word):
    return [text.replace("BRACES", layout.replace("WORD", word)) + "\n" for layout in LAYOUTS]


def messages(text):
    return [found.message for found in errors(text, "22")]


@pytest.mark.parametrize("word", ["acc.foo", "my.flag", "my.update", "my.result"])
@pytest.mark.parametrize("text", DICTIONARIES)
def test_a_dictionary(text, word):
    assert [*map(messages, laid_out(text, word))] == [[]] * len(LAYOUTS)


@pytest.mark.parametrize("word", ["acc.update", "my.yield"])
@pytest.mark.parametrize("text", [text for text in DICTIONARIES if "} BRACES" not in text])
def test_a_key_that_is_named_like_an_op(text, word):
    assert messages(laid_out(text, word)[0]) == []


@pytest.mark.needs(FIR_OPT)
@pytest.mark.parametrize("text", DICTIONARIES)
def test_llvm_reads_a_dictionary(text):
    verdict = opt(laid_out(text, "my.flag")[1], tool=FIR_OPT)
    assert verdict.accepted, verdict.errors


@pytest.mark.parametrize("text", REGIONS)
def test_a_region(text):
    for one in laid_out(text, "acc.foo"):
        assert any("custom op 'acc.foo' is unknown" in message for message in messages(one)), one


def test_the_body_of_an_op_that_we_do_not_know():
    assert messages(INDEX + "my.for %i = %n {\n  my.continue\n}\n") == []
    assert messages("my.op {\n  acc.foo\n}\n") == []


@pytest.mark.needs(FIR_OPT, "flang-22")
def test_a_dictionary_on_every_op():
    texts = [*sections(EVERY_OP.read_text()), *sections(OTHER_OPS.read_text())]
    count = 0
    for text in [*texts, *(compiled(program, "hlfir") for program in BEYOND_OPENACC)]:
        generic = opt(text, "--mlir-print-op-generic", tool=FIR_OPT).output
        custom = opt(_GENERIC_TYPE.sub(r"\1 {my.flag} : (", generic), tool=FIR_OPT).output
        # LLVM prints this op's dictionary, and cannot read it back.
        custom = re.sub(r"(fir\.type_desc .*) \{my\.flag\}", r"\1", custom)
        count += custom.count("{my.flag}")
        assert messages(custom.replace("{my.flag}", "{\nmy.flag\n}")) == []
    assert count > 3000
