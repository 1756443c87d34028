"""The build's verdict, through the command line and the server."""

import json
import subprocess

import pytest

from acc_lsp.analysis.document import Document
from acc_lsp.checks.review import Review
from acc_lsp.checks.selection import Selection
from acc_lsp.cli.build import consult_build
from acc_lsp.toolchain.programs import is_fir
from tests.cli.support import CLEAN, ERROR, TYPO, UNDECLARED, acc_lsp, write
from tests.support.corpus import CASES, CORPUS, SEPARATOR
from tests.support.llvm import opt
from tests.support.lsp import codes
from tests.toolchain.stand_ins import (
    CRASH,
    FLOOD,
    HANG,
    WITH_CHILD,
    all_end,
    calls,
    debian_tools,
    stand_in,
    started,
)
from tests.toolchain.support import (
    INCOMPATIBLE,
    ONLY_THE_BUILD_REJECTS,
    execute,
    save,
    server_with,
    shown,
    until,
)

needs_llvm = pytest.mark.needs("mlir-opt-22", "fir-opt-22")
REJECTS = "print('<stdin>:1:1: error: no good', file=sys.stderr); sys.exit(1)"


def checked(folder, text, tools, *flags):
    write(folder, {"a.mlir": text})
    done = acc_lsp("check", "--format=json", "--tools", tools, *flags, "a.mlir", cwd=folder)
    return done, json.loads(done.stdout)


def errors(text, tools):
    """(line from 1, column from 0, source, message) of each."""
    review = Review(Document(text), Selection(select=frozenset({"error"})))
    assert consult_build(review, tools, None) is None
    found = review.diagnostics()
    return [(d.range.start.line + 1, d.range.start.column, d.source, d.message) for d in found]


@needs_llvm
def test_check_shows_the_builds_error_under_its_name(tmp_path):
    done, (found,) = checked(tmp_path, ONLY_THE_BUILD_REJECTS, debian_tools())
    assert (done.returncode, found["code"], found["source"]) == (1, "build-error", "mlir-opt")
    assert INCOMPATIBLE in found["message"]
    by_variable = acc_lsp("check", cwd=tmp_path, env={"ACC_LSP_TOOLS": str(debian_tools())})
    assert "a.mlir:2:8" in by_variable.stdout
    assert acc_lsp("check", cwd=tmp_path).returncode == 0


@needs_llvm
@pytest.mark.parametrize("location", ['"a.f90":9:9', "unknown", "#loc", '"<stdin>":1:1'])
@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_an_error_is_on_its_op_wherever_the_location_points(location, start, newline):
    broken = ONLY_THE_BUILD_REJECTS.replace("5xf32>\n", f"5xf32> loc({location})\n")
    broken = broken.replace("  %d", '  "a.b"() {s = "é"} : () -> () loc("é") %d')
    text = CLEAN + SEPARATOR + broken + '#loc = loc("b.f90":1:1)'
    ((line, column, source, _),) = errors(start + text.replace("\n", newline), debian_tools())
    assert (line, column, source) == (4, broken.split("\n")[1].index("tensor.cast"), "mlir-opt")


def test_notes_come_with_their_error(tmp_path):
    said = "<stdin>:1:1: error: no\n// a:1:1: error: quoted\n^\n<stdin>:2:1: note: why"
    stand_in(tmp_path, f"print({said!r}, file=sys.stderr); sys.exit(1)")
    _, (found,) = checked(tmp_path, CLEAN * 2, tmp_path)
    assert found["message"] == "no"
    assert [(note["line"], note["message"]) for note in found["related"]] == [(2, "why")]


@needs_llvm
@pytest.mark.parametrize("path", sorted((CASES / "error").glob("*.mlir")), ids=lambda p: p.stem)
def test_an_error_that_both_find_is_shown_once(path):
    text = path.read_text()
    alone = Review(Document(text, "22"), Selection(select=frozenset({"error"}))).diagnostics()
    review = Review(Document(text), Selection(select=frozenset({"error"})))
    consult_build(review, debian_tools(), None)
    theirs = opt(text, tool="fir-opt-22" if is_fir(text) else "mlir-opt-22").errors
    assert len(review.diagnostics()) <= max(len(alone), len(theirs))


@needs_llvm
def test_an_expected_error_is_not_shown(tmp_path):
    text = ONLY_THE_BUILD_REJECTS.replace(
        "  %d", f"  // expected-error@+1 {{{{{INCOMPATIBLE}}}}}\n  %d"
    )
    done, found = checked(tmp_path, text, debian_tools(), "--verify-diagnostics")
    assert (done.returncode, found) == (0, [])


@pytest.mark.needs("mlir-opt-22", "corpus")
def test_upstreams_own_tests_draw_no_error():
    for path in sorted((CORPUS / "llvm-22").glob("*.mlir")):
        assert errors(path.read_text(), debian_tools()) == [], path


@needs_llvm
def test_a_mistake_that_the_parser_sees_on_the_line_above_is_shown_once():
    assert [source for _, _, source, _ in errors("acc.init\n\n%a = \n  ]\n", debian_tools())] == [
        "acc-lsp"
    ]


def test_our_errors_give_way_only_in_the_sections_that_it_accepts(tmp_path):
    stand_in(tmp_path, REJECTS.replace(":1:1", ":6:1"))
    found = errors(ERROR + SEPARATOR + ERROR + "\n" + CLEAN * 2, tmp_path)
    assert [(line, source) for line, _, source, _ in found] == [(3, "acc-lsp"), (6, "mlir-opt")]
    assert UNDECLARED in found[0][3]


def test_fix_leaves_alone_what_the_build_accepts(tmp_path):
    stand_in(tmp_path / "bin")
    done, found = checked(tmp_path, TYPO, tmp_path / "bin", "--fix")
    assert (done.returncode, found, (tmp_path / "a.mlir").read_text()) == (0, [], TYPO)


@needs_llvm
def test_a_dialect_of_a_program_that_is_not_there_is_no_error():
    assert errors("// RUN: my-opt %s\nmy.op 1 : i32\n", debian_tools()) == []
    plugin = "// RUN: mlir-opt --load-dialect-plugin=my.so %s\nmy.op 1 : i32\n"
    assert errors(plugin, debian_tools()) == []
    assert errors('"my.op"() : () -> ()\n', debian_tools()) == []
    assert len(errors('// RUN: mlir-opt %s\n"my.op"() : () -> ()\n', debian_tools())) == 1


def test_only_the_verifier_runs_and_only_from_the_named_folder(tmp_path):
    program = stand_in(tmp_path / "bin", name="my-opt")
    text = "// RUN: touch ran; my-opt %s --load-pass-plugin=x.so --cse -o out\n" + CLEAN
    write(tmp_path, {"a.mlir": text, "acc-lsp.toml": 'tools = "bin"\n'})
    acc_lsp("check", cwd=tmp_path)
    assert calls(program) == []
    (tmp_path / "acc-lsp.toml").unlink()
    assert acc_lsp("check", "--tools", "bin", cwd=tmp_path).returncode == 0
    flags = [flag for call in calls(program) for flag in call.split()]
    assert len(calls(program)) == 2
    assert all(flag == "--version" or flag.startswith("--mlir-print-") for flag in flags)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("body", "words"),
    [(CRASH, "crashed (SIGSEGV)"), (HANG, "stopped after 3 s"), ("sys.exit(7)", "with status 7")],
)
def test_a_broken_program_costs_check_one_message(tmp_path, body, words):
    program = stand_in(tmp_path / "bin", WITH_CHILD + body)
    write(tmp_path, {"a.mlir": ERROR})
    limit = {"ACC_LSP_TOOLS_TIMEOUT": "3"} if body == HANG else {}
    done = acc_lsp("check", "--tools", "bin", cwd=tmp_path, env=limit)
    assert (done.returncode, done.stderr.count(words)) == (2, 1)
    assert f"To repeat it: {program} --allow-unregistered-dialect a.mlir" in done.stderr
    assert UNDECLARED in done.stdout
    assert all_end(started(program))


def test_a_crash_costs_only_the_verdict_on_its_section(tmp_path):
    stand_in(tmp_path, f"if 'acc.shutdown' in sys.stdin.read(): {CRASH}")
    text = SEPARATOR.join([ERROR, CLEAN, ERROR.replace("init", "shutdown"), ERROR])
    done, found = checked(tmp_path, text, tmp_path)
    assert [one["line"] for one in found] == [5]
    assert done.stderr.count("crashed (SIGSEGV). To repeat it: sed -n 5,5p a.mlir | /") == 1


def test_a_missing_program_costs_one_message_for_all_files(tmp_path):
    write(tmp_path, {"a.mlir": CLEAN, "b.mlir": CLEAN})
    done = acc_lsp("check", "--tools", ".", cwd=tmp_path)
    assert (done.returncode, done.stderr.count("has no program mlir-opt")) == (2, 1)


@needs_llvm
async def test_the_server_verifies_on_opening_and_saving_and_follows_edits():
    async with server_with(debian_tools()) as editor:
        await editor.open(ONLY_THE_BUILD_REJECTS, wait=False)
        (found,) = await until(lambda: shown(editor))
        assert (found.source, found.range.start) == ("mlir-opt", editor.position("tensor.cast"))
        (moved,) = await editor.replace("func.func", "\n\nfunc.func")
        assert moved.range.start == editor.position("tensor.cast")
        assert await editor.replace("5xf32", "6xf32") == []
        save(editor)
        (again,) = await until(lambda: shown(editor))
        assert "6xf32" in again.message
        status = await execute(editor, "buildStatus")
        assert status["program"] == str(debian_tools() / "mlir-opt")
        assert status["version"].startswith("22.")


async def test_an_error_that_gave_way_stays_away_while_typing(tmp_path):
    stand_in(tmp_path)
    async with server_with(tmp_path) as editor:
        await editor.open(TYPO + CLEAN, wait=False)
        await until(lambda: editor.client.diagnostics.get(editor.uri) == ())
        assert codes(await editor.replace(CLEAN, ERROR)) == ["undefined-value"]


async def test_a_rebuilt_program_is_noticed_and_chooses_the_release(tmp_path):
    stand_in(tmp_path, REJECTS, version="23.1.0")
    async with server_with(tmp_path) as editor:
        await editor.open(CLEAN, wait=False)
        await until(lambda: shown(editor))
        assert (await execute(editor, "documentSettings"))["release"] == "23"
        stand_in(tmp_path, version="99.0.0git")
        await until(lambda: not shown(editor))
        settings = await execute(editor, "documentSettings")
        assert (settings["llvm"], settings["release"]) == ("auto", "main")


async def test_a_newer_run_and_the_end_of_the_server_end_a_hanging_one(tmp_path):
    program = stand_in(tmp_path, WITH_CHILD + HANG)
    async with server_with(tmp_path) as editor:
        assert codes(await editor.open(ERROR)) == ["undefined-value"]
        await until((tmp_path / "mlir-opt.pids").exists)
        first = started(program)
        save(editor)
        await until(lambda: len(started(program)) == 4)
        assert all_end(first)
        assert await editor.replace(" if(%ready)", "") == []
        assert not editor.client.messages
    assert all_end(started(program))


@pytest.mark.parametrize(("body", "words"), [(CRASH, "crashed"), (FLOOD, "printing over")])
async def test_a_broken_program_costs_the_editor_one_message(tmp_path, body, words):
    program = stand_in(tmp_path, body)
    async with server_with(tmp_path) as editor:
        await editor.open(ERROR)
        (message,) = await until(lambda: editor.client.messages)
        assert words in message.message
        assert f"To repeat it: {program}" in message.message
        if body == CRASH:
            save(editor)
            await until(lambda: len(calls(program)) == 3)
            await execute(editor, "buildStatus")
        assert (len(editor.client.messages), codes(shown(editor))) == (1, ["undefined-value"])


@needs_llvm
async def test_bytecode_is_read_through_the_build(tmp_path):
    text = "func.func @f(%a: !fir.ref<i32>) {\n  acc.serial {\n    acc.yield\n  }\n  return\n}\n"
    path, tools = tmp_path / "a.mlirbc", debian_tools()
    subprocess.run(
        [tools / "fir-opt", "--emit-bytecode", "-o", path], input=text.encode(), check=True
    )
    assert acc_lsp("check", "--tools", tools, path, cwd=tmp_path).returncode == 0
    serial = ["opt", "--tools", tools, "--acc-legalize-serial"]
    assert "acc.parallel" in acc_lsp(*serial, cwd=tmp_path, stdin=path.read_bytes()).stdout
    assert acc_lsp(*serial, "--in-place", path, cwd=tmp_path).returncode == 2
    assert path.read_bytes().startswith(b"ML\xefR")
    without = acc_lsp("check", path, cwd=tmp_path)
    assert (without.returncode, "--tools" in without.stderr) == (2, True)
    async with server_with(tools) as editor:
        answer = await execute(editor, "readBytecode", uri=path.as_uri())
        assert "!fir.ref<i32>" in answer["text"]
