"""Passes of the user's build, mapped back onto the text."""

import asyncio
import signal
import subprocess

import jsonschema
import pytest
from pygls.exceptions import JsonRpcException

from acc_lsp.analysis.document import Document
from acc_lsp.lsp.commands import LIST_PASSES, RUN_PASS, SCHEMAS
from acc_lsp.passes.base import PassError
from acc_lsp.toolchain.driver import driver_for
from acc_lsp.toolchain.transforming import transformed
from tests.cli.support import acc_lsp, write
from tests.support.corpus import SEPARATOR
from tests.support.lsp import COMMAND, ENVIRONMENT
from tests.toolchain.stand_ins import (
    CRASH,
    HANG,
    WITH_CHILD,
    all_end,
    debian_tools,
    stand_in,
    started,
)
from tests.toolchain.support import AFTER_CSE, SOURCE, execute, server_with, until

pytestmark = pytest.mark.needs("mlir-opt-22", "fir-opt-22")


def run(text, *flags, tools=None):
    document = Document(text)
    return transformed(
        document, driver_for(tools or debian_tools(), document.script, text, "-"), flags
    )


def kept(text, *flags):
    result = run(text, *flags)
    assert result.plain_because is None
    return result.text


def with_pass(folder, body):
    """Debian's mlir-opt, but for what `--cse` does."""
    real = str(debian_tools() / "mlir-opt")
    lines = [f"REAL = {real!r}", "if '--cse' not in sys.argv: os.execv(REAL, sys.argv)", body]
    return stand_in(folder, "\n".join(lines))


def opt(folder, *arguments, tools=None, **options):
    return acc_lsp("opt", "--tools", tools or debian_tools(), *arguments, cwd=folder, **options)


def test_untouched_ops_stay_byte_for_byte_and_an_erased_ops_comment_stays():
    assert kept(SOURCE, "--cse") == AFTER_CSE
    assert kept(SOURCE, "--symbol-dce") == SOURCE


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text.rstrip(),
        lambda text: text.replace("  ", "\t").replace("how many", "größe 😀"),
    ],
)
def test_a_file_as_people_save_it(saved):
    assert kept(saved(SOURCE), "--cse") == saved(AFTER_CSE)


def test_a_replaced_op_hands_on_its_comments_and_its_body():
    text = kept(SOURCE, "--acc-legalize-serial")
    one = "%c1_i32"
    sizes = f"num_gangs({{{one} : i32}}) num_workers({one} : i32) vector_length({one} : i32)"
    expected = SOURCE.replace("acc.serial", f"acc.parallel {sizes}").replace(
        "  %first  =", f"  {one} = arith.constant 1 : i32\n  %first  ="
    )
    assert [line for line in text.split("\n") if "acc." in line or "dealloc" in line] == [
        line for line in expected.split("\n") if "acc." in line or "dealloc" in line
    ]


def test_a_changed_op_keeps_its_layout_and_aliases():
    text = """\
!row = memref<10xf32>
func.func @work(%first: !row,  // read
                %second: !row) // written
{
  return
}
func.func @main(%a: !row) {
  acc.serial {
    func.call @work(%a, %a) : (!row, !row) -> ()
    acc.yield
  }
  return
}
"""
    routine = "acc.routine @acc_routine_0 func(@work) implicit\nfunc.func @work"
    info = "attributes {acc.routine_info = #acc.routine_info<[@acc_routine_0]>} // written"
    expected = text.replace("func.func @work", routine).replace("// written", info)
    assert kept(text, "--acc-implicit-routine") == expected


def test_copied_ops_keep_their_names_and_comments():
    text = """\
func.func @callee(%x: f32) -> f32 {
  // Squares it.
  // CHECK: arith.mulf
  %square = arith.mulf %x, %x : f32 // exact
  return %square : f32
}
func.func @caller(%a: f32) -> f32 {
  %square = call @callee(%a) : (f32) -> f32
  %again = call @callee(%square) : (f32) -> f32
  return %again : f32
}
"""
    assert kept(text, "--inline").endswith("""\
func.func @caller(%a: f32) -> f32 {
  // Squares it.
  %square = arith.mulf %a, %a : f32 // exact
  // Squares it.
  %square_1 = arith.mulf %square, %square : f32 // exact
  return %square_1 : f32
}
""")


def test_a_moved_op_takes_its_comment_and_gives_way_to_the_name_of_one_that_stayed():
    text = """\
func.func @f(%m: memref<f32>, %n: index, %x: f32) {
  scf.for %i = %n to %n step %n {
    // Invariant.
    %v = arith.negf %x : f32
    memref.store %v, %m[] : memref<f32>
    scf.yield
  }
  scf.for %i = %n to %n step %n {
    %v = memref.load %m[] : memref<f32>
    memref.store %v, %m[] : memref<f32>
  }
  return
}
"""
    moved = "    // Invariant.\n    %v = arith.negf %x : f32\n    memref.store %v,"
    hoisted = "{\n  // Invariant.\n  %v_1 = arith.negf %x : f32\n"
    expected = text.replace(moved, "    memref.store %v_1,").replace("{\n", hoisted, 1)
    assert kept(text, "--loop-invariant-code-motion") == expected


def test_blocks_and_groups_of_results_keep_their_names():
    text = """\
func.func @f(%n: i32, %c: i1) -> i32 {
  %both:2 = arith.mulsi_extended %n, %n : i32
  %lo, %hi = arith.mulsi_extended %n, %n : i32
  "a.use"(%both#1) : (i32) -> ()
  cf.cond_br %c, ^yes, ^done(%lo : i32)
^yes: // rare
  cf.br ^done(%hi : i32)
^done(%answer: i32):
  return %answer : i32
}
"""
    expected = text.replace("  %lo, %hi = arith.mulsi_extended %n, %n : i32\n", "")
    assert kept(text, "--cse") == expected.replace("%lo", "%both#0").replace("%hi", "%both#1")


def test_an_argument_keeps_its_name_when_another_goes():
    text = """\
func.func private @f(%unused: i32, %wanted: f32) -> f32 {
  return %wanted : f32
}
func.func @g(%a: i32, %b: f32) -> f32 {
  %r = call @f(%a, %b) : (i32, f32) -> f32
  return %r : f32
}
"""
    assert "@f(%wanted: f32) -> f32 {\n  return %wanted" in kept(text, "--remove-dead-values")


def test_locations_stay_and_new_ops_get_theirs():
    text = """\
func.func @f() {
  acc.serial {
    acc.yield loc(#end)
  } loc(#directive)
  return loc(#end)
} loc(#end)
#directive = loc("a.f90":3:7)
#end = loc("a.f90":9:1)
"""
    result = kept(text, "--acc-legalize-serial")
    assert "  %c1_i32 = arith.constant 1 : i32 loc(#directive)\n" in result
    assert result.endswith(text[text.index("    acc.yield") :])
    assert "  return loc(unknown)\n" in kept(text, "--strip-debuginfo")


def test_generic_form_stays_generic():
    text = '"func.func"() <{function_type = () -> (), sym_name = "f"}> ({\n'
    text += '  "acc.serial"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0>}> ({\n'
    text += '    "acc.yield"() : () -> ()\n  }) : () -> ()\n'
    text += '  "func.return"() : () -> ()\n}) : () -> ()\n'
    assert '\n  "acc.parallel"(%0, %0, %0)' in kept(text, "--acc-legalize-serial")


def test_a_module_that_gains_attributes_is_written_out_below_the_aliases():
    text = (
        "!t = i32\n// Its comment.\nfunc.func private @f(!t)\n!u = i1\nfunc.func private @g(!u)\n"
    )
    assert kept(text, "--set-llvm-module-datalayout=data-layout=e") == (
        '!t = i32\n!u = i1\nmodule attributes {llvm.data_layout = "e"} {\n  // Its comment.\n'
        "  func.func private @f(!t)\n  func.func private @g(!u)\n}\n"
    )


def test_a_section_that_is_expected_to_fail_is_left_and_any_other_failure_refuses():
    body = SOURCE.partition("\n")[2]
    failing = "// expected-error@+1 {{undeclared}}\nacc.init if(%ready)\n"
    result = run(failing + SEPARATOR + body, "--cse")
    assert result.text == failing + SEPARATOR + AFTER_CSE.partition("\n")[2]
    assert ["line 2" in note for note in result.notes] == [True]
    with pytest.raises(PassError, match="mlir-opt: line 3: error: use of undeclared"):
        run("acc.init\n" + SEPARATOR + "acc.init if(%ready)\n", "--cse")


def test_a_section_that_expects_an_error_in_vain_is_not_left():
    expectation = "// expected-error {{from another pass}}\n"
    assert kept(SOURCE + expectation, "--cse") == AFTER_CSE + expectation


def test_a_marker_in_a_string_cuts_nothing():
    text = 'func.func @f() attributes {s = "// -----"} {\n  return\n}\n'
    callee = text.replace("func @f", "func private @f")
    result = kept(f"{text}{SEPARATOR}{callee}", "--symbol-dce")
    assert result == text + SEPARATOR


def test_opt_runs_any_pass_or_pipeline(tmp_path):
    write(tmp_path, {"a.mlir": SOURCE})
    assert opt(tmp_path, "a.mlir", "--cse").stdout == AFTER_CSE
    nested = "--pass-pipeline=builtin.module(func.func(cse),inline{default-pipeline=cse})"
    assert "call @twice" not in opt(tmp_path, "a.mlir", nested).stdout
    listing = opt(tmp_path, "--list-passes").stdout
    assert opt(tmp_path, "--help").stdout.endswith(listing)
    assert all(
        word in listing for word in ("--acc-respell", "--acc-loop-tiling", "default-tile-size")
    )
    assert opt(tmp_path, "a.mlir", "--cse", "--in-place").returncode == 0
    assert (tmp_path / "a.mlir").read_text() == AFTER_CSE


def test_our_passes_stay_the_default_for_their_names(tmp_path):
    write(tmp_path, {"a.mlir": SOURCE})
    program = with_pass(tmp_path / "bin", "os.execv(REAL, sys.argv)")
    log, mixed = tmp_path / "bin" / "mlir-opt.log", ["a.mlir", "--cse", "--acc-legalize-serial"]
    ours = opt(tmp_path, *mixed, tools=program.parent).stdout
    assert ("acc.parallel" in ours, "%second" in ours) == (True, False)
    assert "legalize" not in log.read_text()
    assert "acc.parallel" in opt(tmp_path, *mixed, "--from-build", tools=program.parent).stdout
    assert "--cse --acc-legalize-serial" in log.read_text()


@pytest.mark.parametrize(
    ("flag", "words"),
    [("--canonicalise", "`canonicalize`"), ("--load-pass-plugin=x", "has no pass")],
)
def test_only_passes_are_passed_on(tmp_path, flag, words):
    done = opt(tmp_path, flag, stdin=SOURCE)
    assert (done.returncode, done.stdout) == (2, "")
    assert words.strip("`") in done.stderr


def test_a_result_that_fails_its_check_is_plain_and_replaces_no_file(tmp_path):
    # Its output has another line if the input has our locations.
    body = """
text = subprocess.run([REAL, *sys.argv[1:]], stdout=subprocess.PIPE, text=True).stdout
print("\\n" * ("acc-lsp" in text) + text, end="")
"""
    program = with_pass(tmp_path / "bin", body)
    write(tmp_path, {"a.mlir": SOURCE})
    done = opt(tmp_path, "a.mlir", "--cse", tools=program.parent)
    assert (done.returncode, "%arg0" in done.stdout) == (0, True)
    assert "names and comments are lost" in done.stderr
    assert opt(tmp_path, "a.mlir", "--cse", "--in-place", tools=program.parent).returncode == 1
    assert (tmp_path / "a.mlir").read_text() == SOURCE


def test_a_wrong_mapping_is_caught_by_the_programs_print(monkeypatch):
    monkeypatch.setattr("acc_lsp.toolchain.transforming.mapped_back", lambda *_: SOURCE)
    result = run(SOURCE, "--cse")
    assert "does not print the pass's own IR" in result.plain_because
    assert result.text.count("arith.addi") == 1


def test_a_crash_costs_one_message_and_not_the_file(tmp_path):
    program = with_pass(tmp_path / "bin", CRASH)
    write(tmp_path, {"a.mlir": SOURCE})
    done = opt(tmp_path, "a.mlir", "--cse", "--in-place", tools=program.parent)
    assert done.returncode == 2
    assert done.stderr.endswith(f"crashed (SIGSEGV). To repeat it: {program} --cse a.mlir\n")
    assert (tmp_path / "a.mlir").read_text() == SOURCE


async def test_the_server_lists_and_runs_the_builds_passes():
    async with server_with(debian_tools()) as editor:
        await editor.open(SOURCE)
        listed = await execute(editor, "listPasses")
        jsonschema.validate({"arguments": [], "result": listed}, SCHEMAS[LIST_PASSES])
        routine = [one for one in listed if one["name"] == "acc-implicit-routine"]
        assert [one["source"] for one in routine] == ["acc-lsp", "mlir-opt"]
        assert "nvidia" in routine[1]["options"][0]["choices"]
        for request in ({"pass": "cse"}, {"pipeline": "builtin.module(func.func(cse))"}):
            result = await execute(editor, "runPass", **request)
            arguments = [{"uri": editor.uri, **request}]
            jsonschema.validate({"arguments": arguments, "result": result}, SCHEMAS[RUN_PASS])
            assert (result["text"], "plainBecause" in result) == (AFTER_CSE, False)
        with pytest.raises(JsonRpcException, match="no such option"):
            await execute(editor, "runPass", **{"pass": "cse", "options": {"nope": 1}})


async def test_a_newer_run_or_an_edit_ends_a_pass_that_hangs(tmp_path):
    program = with_pass(tmp_path, WITH_CHILD + HANG)
    async with server_with(tmp_path) as editor:
        await editor.open(SOURCE)
        older = asyncio.ensure_future(execute(editor, "runPass", **{"pass": "cse"}))
        await until((tmp_path / "mlir-opt.pids").exists)
        pids = started(program)
        newer = asyncio.ensure_future(execute(editor, "runPass", **{"pass": "cse"}))
        with pytest.raises(JsonRpcException, match="newer run"):
            await older
        assert all_end(pids)
        await until(lambda: len(started(program)) == 4)
        await editor.replace("Doubles", "It doubles")
        with pytest.raises(JsonRpcException, match="has changed"):
            await newer
        assert all_end(started(program))


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_ending_opt_ends_the_pass(tmp_path, ending):
    program = with_pass(tmp_path, f"sys.stdin.read()\n{WITH_CHILD}{HANG}")
    write(tmp_path, {"a.mlir": SOURCE})
    command = [*COMMAND, "opt", "--tools", tmp_path, "--cse", "--in-place", "a.mlir"]
    with subprocess.Popen(command, cwd=tmp_path, env=ENVIRONMENT) as process:
        pids = started(program)
        process.send_signal(ending)
    assert all_end(pids)
    assert (tmp_path / "a.mlir").read_text() == SOURCE
