import json
import re

import pytest

from acc_lsp import __version__
from acc_lsp.lsp.offers import COMMANDS
from acc_lsp.project.settings import OPTIONS
from tests.support.corpus import ROOT

MANIFEST = json.loads((ROOT / "client-vscode" / "package.json").read_text())


def test_the_extension_offers_the_settings_of_the_server():
    offered = MANIFEST["contributes"]["configuration"]["properties"]
    for option in OPTIONS:
        setting = offered[f"acc-lsp.{option.editor_key}"]
        assert setting.get("enum", [None]) == [None, *option.choices]
        assert not setting["default"], "a default would hide acc-lsp.toml"


def test_no_command_takes_a_name_that_the_server_registers():
    assert not {one["command"] for one in MANIFEST["contributes"]["commands"]} & set(COMMANDS)


def test_the_versions_agree():
    assert MANIFEST["version"] == __version__


@pytest.mark.parametrize(
    ("first_line", "is_mlir"),
    [
        ('module attributes {dlti.dl_spec = #dlti.dl_spec<>, fir.kindmap = ""} {', True),
        ('#loc1 = loc("main.f90":1:1)', True),
        ('#loc = loc("main.f90":0:0)', True),
        ('#di_file = #llvm.di_file<"main.f90" in "">', True),
        ("// RUN: not fir-opt %s", True),
        ("// -----// IR Dump After CSE (cse) //----- //", True),
        ("FIRRTL version 4.0.0", False),
        ("; RUN: firtool %s", False),
        ("circuit Top :", False),
        ("#!/bin/sh", False),
    ],
)
def test_a_fir_file_is_known_by_its_first_line(first_line, is_mlir):
    (language,) = MANIFEST["contributes"]["languages"]
    assert bool(re.search(language["firstLine"], first_line)) == is_mlir
