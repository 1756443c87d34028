import pytest

from tests.support.llvm import flang_outputs


@pytest.fixture
def compiled(tmp_path):
    """flang's output for a source text."""

    def compile_(source, form="hlfir"):
        path = tmp_path / "case.f90"
        path.write_text(source)
        return flang_outputs(path, form)

    return compile_
