"""Each file of tests/cases gets its labelled answer, from the command and from the server."""

import json
import re

import jsonschema
import pytest
from lsprotocol import types

from acc_lsp.lsp.commands import RUN_PASS
from tests.cli.support import acc_lsp, schema
from tests.support.corpus import CASES, SEPARATOR
from tests.support.lsp import running_server

GRAVEST = {"error": "error", "warning": "warning", "clean": None}
LABELLED = sorted(path for label in GRAVEST for path in (CASES / label).glob("*.mlir"))
PASS = "acc-implicit-routine"

# The functions that the pass gives a routine, and those whose links it completes.
MARKED = {
    "captures-dangling-info": (["work"], ["work"]),
    "clash-routine": (["work"], ["work"]),
    "dangling-func": ([], []),
    "nested-module": (["work"], ["work"]),
    "no-backlink": ([], ["work"]),
    "recursive": (["back", "work"], ["back", "work"]),
    "specialized-callee": ([], []),
    "unresolved-fir-call": ([], []),
}


def reported(*arguments, stdin=""):
    done = acc_lsp("check", "--format=json", *arguments, cwd=CASES, stdin=stdin)
    return json.loads(done.stdout)


@pytest.mark.parametrize("release", ["22", "auto"])
async def test_diagnostics(release):
    report = reported("--llvm", release)
    assert len(LABELLED) == 62
    async with running_server(initialization_options={"llvm": release}) as editor:
        for path in LABELLED:
            own = [one for one in report if CASES / one["path"] == path]
            severities = {one["severity"] for one in own} - {"hint"}
            assert min(severities, default=None) == GRAVEST[path.parent.name], path
            pushed = await editor.open(path.read_text(), path.as_uri())
            assert [
                (one.range.start.line + 1, types.DiagnosticSeverity(one.severity).name, one.code)
                for one in pushed
            ] == [(one["line"], one["severity"].title(), one["code"]) for one in own]


def gained(pattern, before, after):
    names = re.findall(pattern, after)
    for name in re.findall(pattern, before):
        names.remove(name)
    return sorted(names)


async def test_implicit_routine():
    paths = sorted((CASES / "implicit-routine").glob("*.mlir"))
    assert [path.stem for path in paths] == list(MARKED)
    results = []
    async with running_server() as editor:
        for path, (routines, links) in zip(paths, MARKED.values(), strict=True):
            before, after = path.read_text(), acc_lsp("opt", path, f"--{PASS}", cwd=CASES).stdout
            assert gained(r"acc\.routine @\w+ func\(@(\w+)", before, after) == routines, path
            assert gained(r"@(\w+)\(\) attributes {acc.routine_info", before, after) == links, path
            assert links or after == before
            results.append(after)

            await editor.open(before, path.as_uri())
            arguments = [{"uri": editor.uri, "pass": PASS}]
            params = types.ExecuteCommandParams(RUN_PASS, arguments)
            result = await editor.client.workspace_execute_command_async(params)
            call = {RUN_PASS: {"arguments": arguments, "result": result}}
            jsonschema.validate(call, schema("commands.json"))
            assert result["text"] == after
    # No name clashes, each link holds in its own module, and what dangled was not captured.
    left = reported("-", stdin=SEPARATOR.join(results))
    assert [one["code"] for one in left] == ["dangling-link"] * 2
