"""Headless Neovim, with nothing but this repository on its runtime path. See neovim.lua."""

import json
import os
import subprocess

import pytest

from tests.editors.support import (
    AFTER_CSE,
    FAILING_TEST,
    HERE,
    KERNEL,
    NO_TEST,
    PATIENCE_SECONDS,
    REJECTED_BY_THE_BUILD,
    WITHOUT_ERROR,
    install_server,
)
from tests.support.corpus import ROOT
from tests.toolchain.stand_ins import debian_tools

pytestmark = pytest.mark.needs("nvim")


@pytest.fixture
def neovim(tmp_path):
    """Runs a scenario on a text, and returns the text that Neovim saved."""

    def run(scenario, text, **settings):
        install_server(tmp_path / "bin")
        file = tmp_path / "kernel.mlir"
        file.write_text(text, encoding="utf-8")
        script = [
            HERE / "neovim.lua",
            ROOT,
            file,
            scenario,
            str(PATIENCE_SECONDS),
            json.dumps(settings),
        ]
        done = subprocess.run(
            ["nvim", "--clean", "--headless", "-l", *script],
            env={"HOME": str(tmp_path), "PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}"},
            stdin=subprocess.DEVNULL,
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
    assert neovim("settings", WITHOUT_ERROR, llvm="main") == WITHOUT_ERROR


def test_formatting_restores_the_indentation(neovim):
    assert neovim("format", NO_TEST.replace("\n  ", "\n")) == NO_TEST


def test_signature_help_shows_an_ops_syntax(neovim):
    assert neovim("signature", KERNEL) == KERNEL


@pytest.mark.needs("mlir-opt-22", "FileCheck-22")
@pytest.mark.parametrize(
    ("scenario", "text", "saved"),
    [
        ("verdict", REJECTED_BY_THE_BUILD, REJECTED_BY_THE_BUILD),
        ("pass_of_the_build", FAILING_TEST, AFTER_CSE),
        ("dump", NO_TEST, NO_TEST),
        ("failing_test", FAILING_TEST, FAILING_TEST),
    ],
    ids=["verdict", "pass", "dump", "test"],
)
def test_with_a_build(neovim, scenario, text, saved):
    assert neovim(scenario, text, tools=str(debian_tools())) == saved
