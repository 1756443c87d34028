"""Whole programs on the command line."""

import json
import subprocess

import pytest

from tests.analysis.linking.support import FILES, LIBRARY, MAIN, SETTING, with_routine
from tests.cli.support import acc_lsp, findings, write
from tests.support.corpus import ROOT

NO_ROUTINE, OTHER_LEVEL = "definition-without-routine", "definition-with-other-level"


def warnings(folder, *arguments):
    return findings("--select=warning", *arguments, cwd=folder)


def test_files_are_independent_unless_asked(tmp_path):
    write(tmp_path, FILES)
    assert findings(cwd=tmp_path) == [("main.mlir", "needs-routine")]
    assert findings("--program", cwd=tmp_path) == [("main.mlir", NO_ROUTINE)]
    assert "definition at lib/work.mlir:5" in acc_lsp("check", "--program", cwd=tmp_path).stdout


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_the_setting_groups_files_whether_or_not_they_are_named(tmp_path, jobs):
    write(tmp_path, FILES | {"acc-lsp.toml": SETTING, "test/main.mlir": MAIN})
    assert warnings(tmp_path, "--jobs", jobs) == [("main.mlir", NO_ROUTINE)]
    assert warnings(tmp_path, "main.mlir") == [("main.mlir", NO_ROUTINE)]


def test_marking_only_the_declaration_does_not_hide_it(tmp_path):
    write(tmp_path, FILES)
    acc_lsp("opt", "main.mlir", "--acc-implicit-routine", "--in-place", cwd=tmp_path)
    assert "acc.routine" in (tmp_path / "main.mlir").read_text()
    assert findings("--program", cwd=tmp_path) == [("main.mlir", NO_ROUTINE)]


@pytest.mark.parametrize(
    ("declared", "defined", "expected"),
    [
        ("vector", "vector", None),
        ("implicit", "seq", None),
        (None, "seq", None),
        ('seq bind("other")', None, None),
        ("seq", "vector", OTHER_LEVEL),
        (None, "worker", OTHER_LEVEL),
        ("gang", "gang(dim: 2 : i64)", OTHER_LEVEL),
        ("vector", None, NO_ROUTINE),
    ],
)
def test_the_declaration_must_agree_with_the_definition(tmp_path, declared, defined, expected):
    main = with_routine(MAIN, declared) if declared else MAIN
    write(
        tmp_path, {"a.mlir": main, "b.mlir": with_routine(LIBRARY, defined) if defined else LIBRARY}
    )
    found = findings("--program", "--select", f"error,{NO_ROUTINE},{OTHER_LEVEL}", cwd=tmp_path)
    assert found == [("a.mlir", expected)] * bool(expected)


@pytest.mark.parametrize(
    "others",
    [
        {"lib/work.mlir": LIBRARY.replace("func @work", "func private @work")},
        {"lib/twin.mlir": with_routine(LIBRARY, "seq")},
        {"lib/work.mlir": LIBRARY + MAIN[MAIN.index("func.func @main") :].replace("@main", "@own")},
        {"lib/work.mlir": b"\xff"},
        {"main.mlir": MAIN.replace("  acc.parallel {\n", "").replace("    acc.yield\n  }\n", "")},
    ],
    ids=["private", "defined twice", "marked by its own file's pass", "unreadable", "host call"],
)
def test_nothing_is_said_unless_it_is_certain(tmp_path, others):
    write(tmp_path, FILES | others | {"acc-lsp.toml": SETTING})
    assert warnings(tmp_path, "main.mlir") == []


def test_a_list_of_patterns_is_not_a_list_of_programs(tmp_path):
    write(tmp_path, FILES | {"acc-lsp.toml": 'programs = ["lib/"]\n'})
    done = acc_lsp("check", cwd=tmp_path)
    assert (done.returncode, "expected a list of lists" in done.stderr) == (2, True)


@pytest.mark.needs("flang-22")
def test_data_effects_cross_files(tmp_path):
    for name in ("grid", "main"):
        source = ROOT / "tests" / "analysis" / "flow" / "cases" / "two-files" / f"{name}.f90"
        command = ["flang-22", "-fc1", "-fopenacc", "-emit-hlfir", source, "-o", f"{name}.mlir"]
        subprocess.run(command, cwd=tmp_path, check=True)

    def found(*flags):
        report = json.loads(acc_lsp("check", "--format=json", *flags, cwd=tmp_path).stdout)
        return {(one["code"], one["message"]) for one in report if one["severity"] == "warning"}

    gained = found("--program") - found()
    assert found() <= found("--program")
    assert {code for code, _ in gained} == {"not-present", "stale-read", "loop-race", NO_ROUTINE}
    assert any(code == "not-present" and "g%v" in message for code, message in gained)
