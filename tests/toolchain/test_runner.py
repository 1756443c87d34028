import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from acc_lsp.toolchain.errors import CancelledError, ToolError
from acc_lsp.toolchain.programs import find_opt, find_program, is_fir
from acc_lsp.toolchain.runner import Cancellation, Ending, run
from tests.support.lsp import ENVIRONMENT
from tests.toolchain.stand_ins import (
    CRASH,
    FLOOD,
    HANG,
    WITH_CHILD,
    all_end,
    eventually,
    stand_in,
    started,
)


def test_input_and_arguments_arrive_as_they_are(tmp_path):
    program = stand_in(tmp_path, "print(sys.argv[1], len(sys.stdin.buffer.read())); sys.exit(3)")
    finished = run([program, "$HOME; *"], b"x" * 1_000_000)
    assert (finished.ending, finished.status) == (Ending.EXITED, 3)
    assert finished.stdout == b"$HOME; * 1000000\n"


@pytest.mark.parametrize(
    ("body", "seconds", "problem"),
    [
        ("", 60, "failed with status 0"),
        (CRASH, 60, "crashed (SIGSEGV)"),
        (HANG, 3, "was stopped after 3 s"),
        (FLOOD, 60, "was stopped after printing over 1 MB"),
    ],
)
def test_however_it_ends_no_process_is_left(tmp_path, body, seconds, problem):
    program = stand_in(tmp_path, WITH_CHILD + body)
    finished = run([program, "a b"], b"x" * 1_000_000, seconds=seconds, max_bytes=1 << 20)
    assert str(finished.error()) == f"mlir-opt {problem}. To repeat it: {program} 'a b'"
    assert all_end(started(program))


def test_cancelling_ends_the_run_and_refuses_the_next(tmp_path):
    program, cancellation = stand_in(tmp_path, WITH_CHILD + HANG), Cancellation()
    with ThreadPoolExecutor() as pool:
        running = pool.submit(run, [program], cancellation=cancellation)
        pids = started(program)
        cancellation.cancel()
        assert isinstance(running.exception(), CancelledError)
    assert all_end(pids)
    with pytest.raises(CancelledError):
        run([program], cancellation=cancellation)


def test_no_process_outlives_a_killed_acc_lsp(tmp_path):
    program = stand_in(
        tmp_path, WITH_CHILD + "sys.stdin.read(); print(file=open('fed', 'w'))\n" + HANG
    )
    script = f"from acc_lsp.toolchain.runner import run; run([{str(program)!r}])"
    with subprocess.Popen([sys.executable, "-c", script], env=ENVIRONMENT, cwd=tmp_path) as parent:
        eventually((tmp_path / "fed").exists)
        parent.kill()
    assert all_end(started(program))


def test_a_program_that_cannot_start_is_named(tmp_path):
    with pytest.raises(ToolError, match="absent cannot be run: No such file"):
        run([tmp_path / "absent"])


def test_the_run_line_chooses_among_the_programs_of_the_folder(tmp_path):
    for name in ("mlir-opt-9", "mlir-opt-22", "mlir-opt-extra", "fir-opt", "my-opt", "rm"):
        stand_in(tmp_path / "bin", name=name)
    stand_in(tmp_path, name="outside-opt")
    folder = tmp_path / "bin"
    assert find_opt(folder).name == "mlir-opt-22"
    assert find_opt(folder, ["mlir-opt-9"]).name == "mlir-opt-9"
    assert find_opt(folder, ["fir-opt-22"]).name == "fir-opt"
    assert find_opt(folder, ["rm", "absent-opt", "my-opt"], for_fir=True).name == "my-opt"
    outside = ["../outside-opt", str(tmp_path / "outside-opt")]
    assert find_opt(folder, outside, for_fir=True).name == "fir-opt"
    with pytest.raises(ToolError, match="has no program mlir-opt"):
        find_opt(tmp_path)
    with pytest.raises(ToolError, match="is not a folder"):
        find_opt(tmp_path / "absent")


def test_a_rebuilt_program_is_another(tmp_path):
    stand_in(tmp_path)
    before = find_program(tmp_path, "mlir-opt")
    assert before == find_program(tmp_path, "mlir-opt")
    stand_in(tmp_path, "pass")
    assert before != find_program(tmp_path, "mlir-opt")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("fir.global @a : i32", True),
        ("// a.fir\n%0 = hlfir.declare %a", True),
        ("func.func private @f(!fir.ref<i32>)", True),
        ("// CHECK: fir.load\n// fir.store", False),
        ("%0 = elfir.load", False),
    ],
)
def test_fir_is_recognized(text, expected):
    assert is_fir(text) is expected
