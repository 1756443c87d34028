"""Respells LLVM's own tests and flang's output, there and back."""

import re

import pytest

from acc_lsp.passes.base import PassError
from tests.passes.respell.support import meaning, respelled
from tests.support.corpus import CORPUS, FORTRAN, corpus_files, name_of, sections
from tests.support.fixtures import errors, summary
from tests.support.llvm import opt

NEWER_THAN_23 = (
    r"acc\.map_info|sourceExtent|gpu_block_redundant|active_par_dims|chunk_size"
    r"|reduction_init \S+ bounds"
)


def assert_same_for(target, text):
    result = respelled(text, target)
    assert meaning(result) == meaning(text)
    assert summary(errors(result, target)) == []
    assert respelled(result, target) == result
    return result


def assert_goes_to_23_unless_it_is_newer(text):
    if re.search(NEWER_THAN_23, re.sub("//.*", "", text)):
        with pytest.raises(PassError, match="for LLVM 23"):
            respelled(text, "23")
    else:
        assert_same_for("main", assert_same_for("23", text))


def valid_files(folder):
    """Without the corpus, a stand-in lets the test be skipped for that reason."""
    return [path for path in corpus_files(folder) if path.stem != "invalid"] or [CORPUS]


@pytest.mark.needs("corpus", "mlir-opt-22")
@pytest.mark.parametrize("path", valid_files("llvm-22"), ids=name_of)
def test_llvm_22_prints_the_same_after_the_way_back(path):
    text = path.read_text()
    back = assert_same_for("22", assert_same_for("main", text))
    before, after = (opt(one, "--split-input-file") for one in (text, back))
    assert before.accepted
    assert after == before


@pytest.mark.needs("corpus")
@pytest.mark.parametrize("path", valid_files("llvm-23"), ids=name_of)
def test_tests_of_23_go_to_main_and_back(path):
    for text in sections(assert_same_for("main", path.read_text())):
        assert_goes_to_23_unless_it_is_newer(text)


@pytest.mark.needs("corpus")
@pytest.mark.parametrize("path", valid_files("llvm-main"), ids=name_of)
def test_tests_of_main_go_to_23_and_back_unless_23_lacks_an_op(path):
    for text in sections(path.read_text()):
        assert meaning(respelled(text, "main")) == meaning(text)
        assert_goes_to_23_unless_it_is_newer(text)


@pytest.mark.needs("corpus", "mlir-opt-22")
def test_llvm_22_accepts_the_ops_of_main():
    for text in sections((CORPUS / "llvm-main" / "ops.mlir").read_text()):
        if "acc.on_device" not in text:
            assert opt(respelled(text, "22")).accepted


@pytest.mark.needs("flang-22", "fir-opt-22")
@pytest.mark.parametrize("program", FORTRAN, ids=name_of)
def test_output_of_flang_goes_to_main_and_back(flang, program):
    text = flang(program, "hlfir")
    back = assert_same_for("22", assert_same_for("main", text))
    before, after = (opt(one, tool="fir-opt-22") for one in (text, back))
    assert after.accepted, after.errors
    if before.accepted:
        assert after.output == before.output
        assert "".join(back.split()) == "".join(text.split())


@pytest.mark.needs("flang-22")
@pytest.mark.parametrize("form", ["generic", "debug"])
def test_other_forms_of_flang_come_back_unchanged(flang, form):
    text = flang(next(path for path in FORTRAN if path.stem == "data_regions"), form)
    on_main = assert_same_for("main", text)
    assert on_main != text
    assert respelled(on_main, "22") == text
