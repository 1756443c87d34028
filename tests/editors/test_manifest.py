import json

from acc_lsp import __version__
from acc_lsp.lsp.commands import SCHEMAS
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
    assert not {one["command"] for one in MANIFEST["contributes"]["commands"]} & set(SCHEMAS)


def test_the_versions_agree():
    assert MANIFEST["version"] == __version__
