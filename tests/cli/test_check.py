"""Which files are checked, and the exit status."""

import json
import os
import resource
import subprocess
import sys

import pytest

from tests.cli.support import CLEAN, ERROR, PLAIN, WARNING, acc_lsp, findings, write
from tests.support.corpus import CASES, SEQ_GANG
from tests.support.lsp import COMMAND


@pytest.mark.parametrize(
    ("text", "flags", "status"),
    [
        (CLEAN, ["--fail-on=warning"], 0),
        ("", [], 2),
        ("\n", [], 0),
        (ERROR, [], 1),
        (ERROR, ["--fail-on=warning"], 1),
        (ERROR, ["--ignore=undefined-value"], 0),
        (WARNING, [], 0),
        (WARNING, ["--fail-on=warning"], 1),
        (CLEAN, ["--jobs=0"], 2),
        (CLEAN, ["--select=undefined-valeu"], 2),
    ],
)
def test_exit_status(tmp_path, text, flags, status):
    assert acc_lsp("check", "-", *flags, cwd=tmp_path, stdin=text).returncode == status


def test_folders_are_searched_in_order_and_each_file_is_checked_once(tmp_path):
    names = ["b.mlir", "a.fir", "sub/é c.mlir", "notes.txt", ".git/d.mlir", ".#b.mlir"]
    write(tmp_path, dict.fromkeys(names, ERROR) | {"chip.fir": "FIRRTL version 4.0.0\ncircuit"})
    (tmp_path / "sub" / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe.mlir")
    assert [path for path, _ in findings(cwd=tmp_path)] == ["a.fir", "b.mlir", "sub/é c.mlir"]
    named = findings("notes.txt", "sub", "--llvm=22", "./sub/é c.mlir", cwd=tmp_path)
    assert [path for path, _ in named] == ["notes.txt", "sub/é c.mlir"]


def test_a_folder_without_mlir_fails(tmp_path):
    done = acc_lsp("check", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "no .mlir or .fir file" in done.stderr


def test_a_folder_that_is_wholly_excluded_says_so(tmp_path):
    write(tmp_path, {"build/a.mlir": ERROR})
    done = acc_lsp("check", "build", "--exclude=build", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "")
    assert "`exclude` covers them all" in done.stderr


def test_after_two_dashes_all_is_a_path(tmp_path):
    write(tmp_path, dict.fromkeys(["-a.mlir", "--fix", "b.mlir"], ERROR))
    for names in (["-a.mlir"], ["--fix", "b.mlir"]):
        assert [path for path, _ in findings("--", *names, cwd=tmp_path)] == names


def test_unreadable_files_are_named_and_the_rest_is_checked(tmp_path):
    files = {
        "bytecode.mlir": b"ML\xefR\x0d\x00",
        "latin.mlir": b"acc.init\n// caf\xe9\n",
        "wide.mlir": CLEAN.encode("utf-16"),
        "x.F90": "module m\nend\n",
        "z.mlir": ERROR,
    }
    write(tmp_path, files)
    done = acc_lsp("check", "--format=json", "missing.mlir", *files, cwd=tmp_path)
    assert done.returncode == 2
    assert [one["path"] for one in json.loads(done.stdout)] == ["z.mlir"]
    assert done.stderr.splitlines() == [
        "acc-lsp: missing.mlir: No such file or directory",
        "acc-lsp: bytecode.mlir: it is MLIR bytecode; to have it read, name a folder of LLVM's "
        "programs with --tools, ACC_LSP_TOOLS or the editor's setting `tools`",
        "acc-lsp: latin.mlir: it is not UTF-8: byte 0xe9 on line 2",
        "acc-lsp: wide.mlir: it is not UTF-8: byte 0xff on line 1",
        "acc-lsp: x.F90: it is Fortran; `flang -fc1 -fopenacc -emit-hlfir FILE -o -` prints it "
        "as MLIR",
        "Checked 1 file: 1 error.",
    ]


def test_a_file_gives_the_same_findings_however_it_was_saved(tmp_path):
    text = f"// expected-error@+1 {{{{is unknown}}}}\nacc.inti\n// -----\n{SEQ_GANG}"
    variants = [text, text.replace("\n", "\r\n"), "\ufeff" + text, text.rstrip(), text + "\f"]
    write(tmp_path, {f"{number}.mlir": one for number, one in enumerate(variants)})
    report = json.loads(acc_lsp("check", "--format=json", cwd=tmp_path).stdout)
    assert report[0]["code"] == "seq-with-parallelism"
    assert report == [report[0] | {"path": f"{number}.mlir"} for number in range(len(variants))]


def test_the_report_is_the_same_from_any_number_of_workers():
    alone, together = (acc_lsp("check", "--format=json", f"-j{n}", cwd=CASES) for n in (1, 3))
    assert alone.stdout == together.stdout
    assert json.loads(alone.stdout)


def test_one_small_file_imports_nothing_slow(tmp_path):
    environment = {"PYTHONPROFILEIMPORTTIME": "1"}
    done = acc_lsp("check", "-", cwd=tmp_path, stdin=SEQ_GANG, env=environment)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "acc_lsp.cli.inputs" in imported
    assert not imported & {"xdsl", "pygls", "lsprotocol", "multiprocessing", "tomllib", "json"}
    assert not imported & {"pathspec", "lit", "subprocess", "shutil"}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@pytest.mark.parametrize("format_", ["text", "json", "github", "sarif"])
def test_a_name_that_is_not_utf8(tmp_path, format_):
    write(tmp_path, {os.fsdecode(b"caf\xe9.mlir"): ERROR})
    done = acc_lsp("check", f"--format={format_}", cwd=tmp_path)
    assert done.returncode == 1
    assert "caf" in done.stdout


def test_a_clean_run_counts_its_files(tmp_path):
    write(tmp_path, {"a.mlir": CLEAN, "empty.mlir": ""})
    done = acc_lsp("check", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "Checked 2 files: no problems.\n")


@pytest.mark.parametrize("path", ["a.mlir", "-"])
def test_a_small_file_reserves_little_memory(tmp_path, path):
    write(tmp_path, {"a.mlir": CLEAN})
    done = subprocess.run(
        [*COMMAND, "check", path],
        cwd=tmp_path,
        env=PLAIN,
        input=CLEAN.encode(),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (300 << 20, 300 << 20)),
        check=False,
    )
    assert done.returncode == 0
