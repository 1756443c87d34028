"""Pass dumps and crash reproducers, through the server."""

import subprocess
from pathlib import Path

import jsonschema
import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.uris import to_fs_path

from acc_lsp.analysis.document import Document
from acc_lsp.ide.dumps.history import stages
from acc_lsp.ide.dumps.matching import matched_lines, read, renumbered
from acc_lsp.lsp.features.dumps import FIND_PASS, SCHEMAS
from tests.support.corpus import FORTRAN
from tests.toolchain.stand_ins import CRASH, calls, debian_tools, stand_in
from tests.toolchain.support import SOURCE, click, execute, lenses, server_with, until

needs_llvm = pytest.mark.needs("mlir-opt-22")

G = "func.func private @g(%arg0: memref<4xf32, affine_map<(d0) -> (d0 + 1)>>)\n"
F = """\
func.func @f(%arg0: i32, %arg1: i32) -> i32 {
  %0 = arith.addi %arg0, %arg0 : i32
  %1 = arith.addi %arg1, %arg1 : i32
  %2 = arith.muli %1, %arg0 : i32
  return %2 : i32
}
"""
CLEANED = """\
func.func @f(%arg0: i32, %arg1: i32) -> i32 {
  %0 = arith.addi %arg1, %arg1 : i32
  %1 = arith.muli %0, %arg0 : i32
  return %1 : i32
}
"""
BROKEN = CLEANED.replace("  return", "  acc.init if(%9)\n  return")


def header(name, when="After"):
    return f"// -----// IR Dump {when} {name} //----- //\n"


def module(*functions):
    body = "".join(f"  {line}\n" for text in functions for line in text.splitlines())
    inline = "affine_map<(d0) -> (d0 + 1)>"
    return f"#map = {inline}\nmodule {{\n{body.replace(inline, '#map')}}}\n\n"


DUMP = "".join(
    [
        *(header("First (first)"), module(G, F)),
        *(header("DCE (dce)"), G, "\n"),
        *(header("DCE (dce)"), CLEANED, "\n"),
        *(header("Idle (idle)"), module(G, CLEANED)),
        *(header("Breaker (breaker)"), module(G, BROKEN)),
        *(header("Verifier Failed (verifier)"), module(G, BROKEN)),
        *(header("Mender (mender)"), module(G, CLEANED)),
    ]
)


async def test_the_outline_names_each_pass_and_marks_it():
    async with server_with(None) as editor:
        await editor.open(DUMP)
        params = types.DocumentSymbolParams(editor.document)
        outline = await editor.client.text_document_document_symbol_async(params)
    assert [symbol.name for symbol in outline] == [
        "After first",
        "After dce on @g (no change)",
        "After dce on @f",
        "After idle (no change)",
        "After breaker",
        "After verifier (failed)",
        "After mender",
    ]
    assert [(one.name, one.detail) for one in outline[4].children] == [
        ("@g", ""),
        ("@f", "changed"),
    ]


async def test_a_lens_opens_the_difference_without_the_renumbering():
    async with server_with(None) as editor:
        await editor.open(DUMP)
        commands = await lenses(editor)
        assert [one.title for one in commands[:3]] == [
            "First dump of the module",
            "No change",
            "Show what changed",
        ]
        await click(editor, commands[2])
        (opened,) = await until(lambda: editor.client.shown_documents)
        diff = Path(to_fs_path(opened.uri)).read_text().splitlines()[3:]
    assert [line for line in diff if line[0] != " "] == [
        "-  %old.0 = arith.addi %arg0, %arg0 : i32"
    ]


def test_another_operand_is_a_difference_and_other_numbers_are_not():
    old = F.splitlines()
    shifted = F.replace("%2", "%7").replace("%1 ", "%6 ").replace("%1,", "%6,").splitlines()
    assert renumbered(old, shifted) == shifted
    swapped = F.replace("muli %1", "muli %0").splitlines()
    assert renumbered(old, swapped) == old


def test_a_constant_with_another_value_is_another_op():
    old, new = (["%0 = arith.constant 1 : i32"], ["%0 = arith.constant 2 : i32"])
    assert matched_lines(read(old), read(new)) == {}


@pytest.mark.parametrize("name", ["Inliner (inline)", "Mine (composite-fixed-point-pass)"])
def test_a_pass_that_runs_other_passes_is_never_called_idle(name):
    text = "".join([header("A (a)"), module(F), header("DCE (dce)"), CLEANED, "\n"])
    last = stages(Document(text + header(name) + module(CLEANED)))[-1]
    assert (last.mark, last.is_same) == ("", False)
    text = "".join([header(name, "Before"), F, header("DCE (dce)", "Before"), F])
    assert stages(Document(text))[0].mark == ""


def test_a_dump_before_each_pass_tells_by_the_next():
    text = "".join([header("A (a)", "Before"), F, header("B (b)", "Before"), F])
    text += header("C (c)", "Before") + CLEANED
    assert [stage.mark for stage in stages(Document(text))] == ["no change", "", ""]


@pytest.mark.parametrize(
    ("needle", "title", "message", "target"),
    [
        (
            "addi %arg0, %arg0",
            "this op goes",
            "goes in dce on @f",
            "DCE (dce) //----- //\nfunc.func @f",
        ),
        ("addi %arg1, %arg1", "this op goes", "still in the last dump", None),
        ("%1 = arith.muli", "this op appears", "already in the first dump", "%2 = arith.muli"),
        ("acc.init", "this op appears", "appears in breaker", "acc.init"),
        ("acc.init", "`undefined-value` appears", "appears in breaker", "acc.init"),
        ("acc.init", "`undefined-value` goes", "goes in mender", "Mender"),
    ],
)
async def test_an_action_finds_the_pass(needle, title, message, target):
    async with server_with(None) as editor:
        await editor.open(DUMP)
        offset = DUMP.index(needle) if "goes" in title else DUMP.index(needle, DUMP.index("Failed"))
        at = types.Position(DUMP.count("\n", 0, offset), 4)
        context = types.CodeActionContext([])
        params = types.CodeActionParams(editor.document, types.Range(at, at), context)
        actions = await editor.client.text_document_code_action_async(params)
        (action,) = [one for one in actions if one.title == f"Find the pass where {title}"]
        result = await click(editor, action)
        jsonschema.validate(
            {"arguments": list(action.arguments), "result": result}, SCHEMAS[FIND_PASS]
        )
        assert message in result["message"]
        (shown,) = await until(lambda: editor.client.shown_documents)
        assert not target or shown.selection.start.line == editor.position(target).line


@pytest.mark.needs("flang-22")
def test_in_flangs_dump_a_pass_is_idle_exactly_where_llvm_says_so(tmp_path):
    def dump(*flags):
        printing = [word for flag in flags for word in ("-mmlir", f"--mlir-{flag}")]
        command = ["flang-22", "-fc1", "-emit-llvm", *printing, FORTRAN[0], "-o", "out.ll"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        found = stages(Document(done.stderr))
        lowering = next(n for n, one in enumerate(found) if "llvm" in one.pass_name)
        return found[:lowering]

    every = dump("print-ir-after-all", "disable-threading")
    changed = dump("print-ir-after-all", "print-ir-after-change", "disable-threading")
    assert {one.pass_name for one in every if one.runs_passes} == {"inline"}
    ours = [one.title for one in every[1:] if not (one.changes_nothing or one.runs_passes)]
    assert len(every) > 5 * len(ours) > 25
    # LLVM compares addresses, so it also prints an op that was replaced by its equal.
    theirs = iter(stage.title for stage in changed)
    assert all(title in theirs for title in ours)


@needs_llvm
async def test_a_pipeline_on_the_open_file_gives_a_dump():
    async with server_with(debian_tools()) as editor:
        await editor.open(SOURCE)
        result = await execute(editor, "dumpPipeline", pipeline="symbol-dce,cse")
        (opened,) = await until(lambda: editor.client.shown_documents)
        assert Path(to_fs_path(opened.uri)).read_text() == result["text"]
        with pytest.raises(JsonRpcException, match="has no pass nope"):
            await execute(editor, "dumpPipeline", pipeline="nope")
    found = [(stage.pass_name, stage.changes_nothing) for stage in stages(Document(result["text"]))]
    assert found[1:] == [("symbol-dce", True), ("cse", False)]


@needs_llvm
async def test_a_reproducer_runs_only_from_its_lens_and_its_crash_keeps_the_dump(tmp_path):
    real, path = debian_tools() / "mlir-opt", tmp_path / "reproducer.mlir"
    making = [real, "--cse", f"--mlir-generate-reproducer={path}"]
    subprocess.run(making, input=SOURCE.encode(), capture_output=True, check=True)
    body = f"subprocess.run([{str(real)!r}, *sys.argv[1:]])\n"
    body += f"if '--run-reproducer' in sys.argv: {CRASH}"
    program = stand_in(tmp_path, body)
    async with server_with(tmp_path) as editor:
        await editor.open(path.read_text(), path.as_uri())
        (command,) = await lenses(editor)
        await until(lambda: len(calls(program)) == 2)
        assert "reproducer" not in " ".join(calls(program))
        result = await click(editor, command)
        (message,) = await until(lambda: editor.client.messages)
    assert "IR Dump After CSE" in result["text"]
    assert f"crashed (SIGSEGV). To repeat it: {program}" in message.message


async def test_without_a_build_a_pipeline_says_how_to_name_one():
    async with server_with(None) as editor:
        await editor.open(SOURCE)
        with pytest.raises(JsonRpcException, match="ACC_LSP_TOOLS"):
            await execute(editor, "dumpPipeline", pipeline="cse")
