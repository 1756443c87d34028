"""Settings files, flags and suppression comments."""

import re
import tomllib
from pathlib import Path

import jsonschema
import pytest

from acc_lsp.checks.selection import Selection
from acc_lsp.project.lookup import SettingsError, SettingsLookup
from acc_lsp.project.patterns import PathPattern
from acc_lsp.project.settings import Settings, read_layer
from tests.cli.support import ERROR, WARNING, acc_lsp, findings, schema, shown, write
from tests.support.corpus import ROOT, SEQ_GANG

NEWER = "%0 = acc.par_width {par_dim = #acc.par_dim<thread_x>}\n"


def test_the_nearest_file_governs_and_flags_win(tmp_path):
    files = {
        "acc-lsp.toml": "\ufeffllvm = 22\r\n",
        "pyproject.toml": '[tool.acc-lsp]\nllvm = "23"\n',
        "other/pyproject.toml": '[project]\ndependencies = ["acc-lsp"]\n',
        "own/pyproject.toml": '[tool.acc-lsp]\nllvm = "23"\n',
    }
    write(tmp_path, files | dict.fromkeys(["a.mlir", "other/a.mlir", "own/deep/a.mlir"], NEWER))
    assert findings("--select=error", cwd=tmp_path) == [
        ("a.mlir", "not-in-release"),
        ("other/a.mlir", "not-in-release"),
    ]
    assert findings("--select=error", "--llvm=auto", cwd=tmp_path) == []


@pytest.mark.parametrize(
    ("flags", "files"),
    [
        ([], "bc"),
        (["--ignore=warning"], "b"),
        (["--select=undefined-value,warning"], "ac"),
        (["--select=error"], "b"),
        (["--ignore=error", "--select=seq-with-parallelism"], "b"),
    ],
)
def test_select_and_ignore(tmp_path, flags, files):
    sources = {"a.mlir": ERROR, "b.mlir": SEQ_GANG, "c.mlir": WARNING}
    write(tmp_path, sources | {"acc-lsp.toml": 'ignore = ["undefined-value"]'})
    assert "".join(path[0] for path, _ in findings(*flags, cwd=tmp_path)) == files


def test_exclude(tmp_path):
    names = ["a.mlir", "b.gen.mlir", "build/c.mlir"]
    settings = {"acc-lsp.toml": 'exclude = ["build/"]', "build/acc-lsp.toml": "llvm = 22"}
    write(tmp_path, dict.fromkeys(names, ERROR) | settings)
    assert [path for path, _ in findings("--exclude=*.gen.mlir", cwd=tmp_path)] == ["a.mlir"]
    assert len(findings("b.gen.mlir", "--exclude=*.gen.mlir", cwd=tmp_path)) == 1
    assert not findings("b.gen.mlir", "--exclude=*.gen.mlir", "--force-exclude", cwd=tmp_path)


def test_a_flag_excludes_in_a_folder_outside_the_working_one(tmp_path):
    write(tmp_path, dict.fromkeys(["here/a.mlir", "there/b.mlir", "there/build/c.mlir"], ERROR))
    found = findings("../there", "--exclude=build", cwd=tmp_path / "here")
    assert [path for path, _ in found] == ["../there/b.mlir"]


@pytest.mark.parametrize(
    ("pattern", "path", "is_covered"),
    [
        ("build", "/p/x/build/a.mlir", True),
        ("build", "/p/builder/a.mlir", False),
        ("/build", "/p/x/build/a.mlir", False),
        ("./x/*.mlir", "/p/x/a.mlir", True),
        ("x/*.mlir", "/p/x/y/a.mlir", False),
        ("x/**/a.mlir", "/p/x/a.mlir", True),
        ("x/**/a.mlir", "/p/x/y/z/a.mlir", True),
        ("[^a].mlir", "/p/a.mlir", False),
        ("[^a].mlir", "/p/b.mlir", True),
        ("a.mlir/", "/p/a.mlir", False),
        ("x/", "/p/y/x/a.mlir", True),
        ("#a.mlir", "/p/#a.mlir", True),
        ("p", "/p/a.mlir", False),
        ("*.mlir", "/q/a.mlir", False),
    ],
)
def test_patterns(pattern, path, is_covered):
    assert PathPattern(Path("/p"), pattern).covers(Path(path)) == is_covered


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ignor = []", "unknown key `ignor`; did you mean `ignore`?"),
        ("deviceType = 'host'", "did you mean `device-type`?"),
        ("zzz = 1", "the keys are llvm, device-type, select, ignore, exclude, programs"),
        ("llvm = 21", "`llvm`: expected one of auto, 22, 23, main, but got `21`"),
        ("ignore = 'syntax'", "`ignore`: expected a list of strings"),
        ("select = ['sintax']", "there is no rule `sintax`; did you mean `syntax`?"),
        ("exclude = ['!a']", "`!a` cannot be a pattern"),
        ("tools = 'bin'", "`tools` names programs to run, so it comes only from --tools"),
        ("llvm = main", "it is not valid TOML: Invalid value (at line 1, column 8)"),
        (b"# \xe9", "it is not UTF-8"),
    ],
)
def test_mistakes_are_named(tmp_path, text, message):
    write(tmp_path, {"acc-lsp.toml": text})
    with pytest.raises(SettingsError, match=rf"acc-lsp\.toml: .*{re.escape(message)}"):
        SettingsLookup().for_path(tmp_path / "a.mlir")


def test_a_mistake_stops_check_before_it_fixes_anything(tmp_path):
    write(tmp_path, {"pyproject.toml": "[tool.acc-lsp]\nexclud = ['a.mlir']", "a.mlir": ERROR})
    done = acc_lsp("check", "--fix", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "pyproject.toml: [tool.acc-lsp]: unknown key `exclud`" in done.stderr


def test_what_an_editor_leaves_unset_changes_nothing():
    earlier = Settings("22", "host", Selection(frozenset({"error"})))
    layer = read_layer({"llvm": None, "select": [], "deviceType": "nvidia"}, "", from_editor=True)
    assert layer.over(earlier, Path()) == earlier._replace(device_type="nvidia")


def test_the_documented_settings_are_valid():
    (example,) = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/settings.md").read_text(), re.S)
    table = tomllib.loads(example)
    jsonschema.validate(table, schema("settings.json"))
    assert read_layer(table, "").problems == ()


LINE = ERROR.strip()


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (f"{LINE} // acc-lsp: ignore[undefined-value] on purpose\nacc.inti", [2]),
        (f"// acc-lsp: ignore[syntax, undefined-value]\n\n// why\n{LINE}\nacc.inti", [5]),
        (f"// acc-lsp: ignore\n{LINE}", []),
        (f"{LINE} // acc-lsp: ignore[warning]", [1]),
        (f"{LINE}\nacc.inti\n// acc-lsp: ignore-file[undefined-value]", [2]),
        ("// acc-lsp: ignore[undefined-value]\nacc.init\n  if(%ready)", []),
        (f'{LINE} loc("// acc-lsp: ignore[undefined-value]")', [1]),
        (f"{LINE} // write acc-lsp: ignore to hide it", [1]),
        (f"// acc-lsp: ignore undefined-value\n{LINE}", [1, 2]),
        (f"// acc-lsp: ignore[undefined]\n{LINE}", [1, 2]),
        (f"// acc-lsp: ignore[]\n{LINE}", [1, 2]),
    ],
)
def test_suppression(text, lines):
    assert [line for line, _ in shown(text)] == lines
