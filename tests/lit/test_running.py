"""Runs tests with a build, directly and through the server."""

import sys
from pathlib import Path

import jsonschema
import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.uris import to_fs_path

from acc_lsp.lsp.features.lit_tests import LIST_TESTS, RUN_TEST, SCHEMAS, UPDATE_TEST
from acc_lsp.toolchain.errors import ToolError
from acc_lsp.toolchain.lit.running import Status
from tests.lit.support import RUN, function, line_of, needs_llvm, run
from tests.support.lsp import running_server
from tests.toolchain.stand_ins import (
    FLOOD,
    HANG,
    WITH_CHILD,
    all_end,
    debian_tools,
    stand_in,
    started,
)

pytestmark = needs_llvm

GOOD = function("good", "CHECK-LABEL: @good(", "CHECK: acc.parallel async")
BAD = function("bad", "CHECK-LABEL: @bad(", "CHECK: acc.parallel wait(%arg0 : i32) num_gangs")
BOTH = f"{RUN}{GOOD}// -----\n{BAD}"


def test_a_failure_is_on_its_directive_with_the_nearest_output():
    outcome = run(BOTH)
    (failure,) = outcome.failures
    assert failure.line == line_of(BOTH, "parallel wait")
    assert failure.message == "CHECK: expected string not found in input"
    assert failure.actual.startswith("acc.parallel async(")
    assert outcome.output.split("\n")[failure.output_line].strip() == failure.actual


def test_a_section_runs_alone_and_keeps_its_lines():
    marker = line_of(BOTH, "// -----")
    assert run(BOTH, range(marker)).status is Status.PASSED
    (failure,) = run(BOTH, range(marker + 1, 99)).failures
    assert failure.line == line_of(BOTH, "parallel wait")
    unchecked = BOTH + "// -----\nacc.init\n"
    assert run(unchecked, range(line_of(unchecked, "acc.init"), 99)).status is Status.PASSED


@pytest.mark.parametrize(
    ("text", "needle", "said"),
    [
        (f"{RUN}{GOOD}// -----\nacc.set\n", "acc.set", "at least one default_async"),
        (f"{RUN.replace('| F', '2>&1 | F')}{GOOD}acc.set\n", "acc.set", "at least one"),
        (f"// a\n{RUN.replace('-acc-', '-no-')}{GOOD}", "RUN", "Unknown command line argument"),
        ("// a\n// RUN: no-such-program %s\n", "RUN", "command not found"),
        ("// a\n// RUN: not mlir-opt %s\n", "RUN", "did not fail"),
        (RUN + function("f", "CHECK-NOT: acc.yield"), "CHECK-NOT", "excluded string found"),
        (f"{RUN}// XFAIL: *\n{GOOD}", "XFAIL", "expected to fail"),
        (
            "// RUN: mlir-opt %s -verify-diagnostics\n// expected-error {{x}}\n",
            "expected-error",
            "was not produced",
        ),
        (
            "// RUN: split-file %s %t\n// RUN: mlir-opt %t/b.mlir -o %t/out\n"
            "// RUN: FileCheck %t/b.mlir --input-file %t/out\n"
            "//--- a.mlir\n\n//--- b.mlir\nacc.init\n// CHECK: acc.wait\n",
            "CHECK: acc.wait",
            "not found",
        ),
    ],
)
def test_where_a_failure_is(text, needle, said):
    failure = run(text).failures[0]
    assert failure.line == line_of(text, needle)
    assert said in failure.message


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("\ufeff" + (RUN + GOOD).replace("\n", "\r\n").rstrip(), Status.PASSED),
        (f"{RUN}// XFAIL: *\n{BAD}", Status.PASSED),
        (f"{RUN}// REQUIRES: a-feature\n{BAD}", Status.SKIPPED),
        (
            "// DEFINE: %{o} = mlir-opt\n// RUN: %{o} %s > %t && FileCheck %s < %t\n// CHECK: {",
            Status.PASSED,
        ),
    ],
)
def test_status(text, status):
    assert run(text).status is status


def test_the_tests_own_path_stays_text_and_nothing_is_written_beside_it(tmp_path):
    folder = tmp_path / "a b;touch x"
    folder.mkdir()
    (folder / "in.mlir").write_text("acc.init")
    text = "// RUN: mlir-opt %S/in.mlir -o %t && FileCheck %s < %t\n// CHECK: acc.init\n"
    assert run(text, path=folder / "c d;touch y.mlir").status is Status.PASSED
    assert [path.name for path in folder.iterdir()] == ["in.mlir"]


def test_versioned_programs_answer_to_their_plain_names(tmp_path):
    for name in ("mlir-opt", "FileCheck"):
        (tmp_path / f"{name}-22").symlink_to(debian_tools() / name)
    assert run(RUN + GOOD, tools=tmp_path).status is Status.PASSED
    with pytest.raises(ToolError, match="has no program fir-opt"):
        run("// RUN: fir-opt %s", tools=tmp_path)


def test_a_test_that_hangs_is_stopped_with_all_that_it_started(tmp_path, monkeypatch):
    program = stand_in(tmp_path, WITH_CHILD + HANG)
    monkeypatch.setenv("ACC_LSP_TOOLS_TIMEOUT", "3")
    with pytest.raises(ToolError, match="stopped after 3 s"):
        run("// RUN: mlir-opt %s", tools=tmp_path)
    assert all_end(started(program))


def test_a_flood_is_stopped(tmp_path):
    stand_in(tmp_path, FLOOD)
    with pytest.raises(ToolError, match="printed over"):
        run("// RUN: mlir-opt %s", tools=tmp_path)


def test_a_builds_own_configuration_is_used_for_its_own_tests(tmp_path):
    sources, tools = tmp_path / "test", tmp_path / "build" / "bin"
    for folder in (sources / "acc", tools):
        folder.mkdir(parents=True)
    site = tools.parent / "lit.site.cfg.py"
    site.write_text(
        f"import lit.formats\nconfig.test_format = lit.formats.ShTest()\n"
        f"config.test_source_root = {str(sources)!r}\n"
        f"config.environment['PATH'] = {str(debian_tools())!r}\n"
        f"config.substitutions.append(('%tool', 'mlir-opt'))\n"
    )
    (sources / "lit.cfg.py").write_text("raise SystemExit('only the site configuration loads')")
    (sources / "acc" / "lit.local.cfg").write_text("config.available_features.add('acc')")
    (tools / "llvm-lit").write_text(
        f"#!{sys.executable}\nconfig_map = {{{str(sources / 'lit.cfg.py')!r}: {str(site)!r}}}\n"
        "builtin_parameters = {'config_map': config_map}\n"
    )
    text = RUN.replace("mlir-opt", "%tool") + "// REQUIRES: acc\n" + GOOD
    assert run(text, tools=tools, path=sources / "acc" / "new.mlir").status is Status.PASSED
    assert run(text, tools=tools, path=tmp_path / "other.mlir").status is Status.SKIPPED


async def execute(editor, command, **arguments):
    arguments = [{"uri": editor.uri, **arguments}]
    params = types.ExecuteCommandParams(command, arguments)
    result = await editor.client.workspace_execute_command_async(params)
    jsonschema.validate({"arguments": arguments, "result": result}, SCHEMAS[command])
    return result


async def lens_titles(editor):
    found = await editor.client.text_document_code_lens_async(types.CodeLensParams(editor.document))
    return [(one.range.start.line, one.command.title) for one in found]


async def failures(editor):
    return [one for one in await editor.replace("RUN:", "RUN: ") if one.source == "lit"]


async def test_the_server_runs_the_editors_text_and_updates_it():
    async with running_server(initialization_options={"tools": str(debian_tools())}) as editor:
        await editor.open(BOTH)
        good, bad = (line_of(BOTH, f"func.func @{name}") for name in ("good", "bad"))
        assert await lens_titles(editor) == [
            (0, "Run test"),
            (good, "Run section"),
            (bad, "Run section"),
        ]
        listed = (await execute(editor, LIST_TESTS))["sections"]
        assert [(one["line"], one["name"]) for one in listed] == [(good, "@good"), (bad, "@bad")]

        result = await execute(editor, RUN_TEST)
        assert (result["status"], result["failures"][0]["range"]["start"]["line"]) == (
            "failed",
            bad - 1,
        )
        assert result["failures"][0]["actual"] in Path(to_fs_path(result["outputUri"])).read_text()
        assert (await execute(editor, RUN_TEST, line=good))["status"] == "passed"
        await editor.replace("// -----", "\n// -----")
        (shown,) = await failures(editor)
        assert shown.range.start.line == bad
        assert "acc.parallel async(" in shown.message

        params = types.CodeActionParams(editor.document, shown.range, types.CodeActionContext([]))
        actions = await editor.client.text_document_code_action_async(params)
        assert "Update the CHECK lines of @bad" in [one.title for one in actions]
        result = await execute(editor, UPDATE_TEST, line=bad, show=False)
        convert = editor.client.protocol._converter.structure
        await editor.apply([convert(edit, types.TextEdit) for edit in result["edits"]])
        assert not await failures(editor)
        assert (await execute(editor, RUN_TEST))["status"] == "passed"


async def test_nothing_runs_without_a_build():
    async with running_server() as editor:
        await editor.open(BOTH)
        assert await lens_titles(editor) == []
        with pytest.raises(JsonRpcException, match="needs a build"):
            await execute(editor, RUN_TEST)
