"""Headless Neovim, with nothing but this repository on its runtime path. See neovim.lua."""

import os
import subprocess

import pytest

from tests.editors.support import HERE, KERNEL, PATIENCE_SECONDS, WITHOUT_ERROR, install_server
from tests.support.corpus import ROOT

pytestmark = pytest.mark.needs("nvim")


@pytest.fixture
def neovim(tmp_path):
    """Runs a scenario on a text, and returns the text that Neovim saved."""

    def run(scenario, text):
        install_server(tmp_path / "bin")
        file = tmp_path / "kernel.mlir"
        file.write_text(text, encoding="utf-8")
        script = [HERE / "neovim.lua", ROOT, file, scenario, str(PATIENCE_SECONDS)]
        done = subprocess.run(
            ["nvim", "--clean", "--headless", "-l", *script],
            env={"HOME": str(tmp_path), "PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}"},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        return file.read_text(encoding="utf-8")

    return run


def test_the_error_shows_and_typing_fixes_it(neovim):
    def with_wide_characters(text):
        return text.replace("} attributes {", '} attributes {note = "é😀", ')

    saved = neovim("fix_by_typing", with_wide_characters(KERNEL))
    assert saved == with_wide_characters(WITHOUT_ERROR)


def test_the_implicit_routine_action_applies(neovim):
    saved = neovim("implicit_routine", WITHOUT_ERROR)
    assert "acc.routine @acc_routine_1 func(@clamp) implicit\nfunc.func private @clamp" in saved


@pytest.mark.parametrize("way", ["definition", "lenses"])
def test_a_specialized_function_leads_to_its_routine_beside_an_error(neovim, way):
    assert neovim(way, KERNEL) == KERNEL


def test_settings_reach_the_server(neovim):
    assert neovim("settings", WITHOUT_ERROR) == WITHOUT_ERROR
