"""`acc-lsp opt`, as a user runs it."""

import os
import subprocess
from pathlib import Path

import pytest

from acc_lsp.checks.rule import Severity
from acc_lsp.cli.main import run as run_command
from acc_lsp.passes.registry import PASSES
from tests.checks.support import OWN_RULES
from tests.cli.support import acc_lsp
from tests.passes.running import COPIES, FALLBACK, HOST, ROUTINE, SERIAL, run

TEXT = """\
// é
acc.routine @r func(@kernel) vector([#acc.device_type<nvidia>])
func.func @kernel() {
  return
}
func.func @work() {
  return
}
func.func @host() {
  acc.serial {
    func.call @work() : () -> ()
    acc.yield
  }
  return
}
"""
RESULT = run(TEXT, SERIAL)
UNSAFE = TEXT.replace("acc.serial", "acc.serial if(%typo)")


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "a.mlir"
    path.write_bytes(TEXT.encode())
    return path


def opt(file, *arguments, **options):
    return acc_lsp("opt", *arguments, cwd=file.parent, **options)


def test_passes_run_in_the_order_given(file):
    orders = [(ROUTINE, COPIES), (COPIES, ROUTINE), (COPIES, ROUTINE, COPIES)]
    outputs = [opt(file, file, *(f"--{flag}" for flag in flags)).stdout for flags in orders]
    assert outputs == [run(TEXT, *flags) for flags in orders]
    assert ["@work_seq" in output for output in outputs] == [True, False, True]
    assert file.read_bytes() == TEXT.encode()


@pytest.mark.parametrize(
    ("arguments", "flag"),
    [
        (["-", f"-{SERIAL}", "-split-input-file", "--allow-unregistered-dialect"], SERIAL),
        ([f"--{HOST}=enable-host-fallback"], FALLBACK),
        ([f"--{HOST}={{enable-host-fallback=1}}"], FALLBACK),
        ([f"--{HOST}=enable-host-fallback=false"], HOST),
        ([f"--{COPIES}=device-type=nvidia", "-o", "-"], f"{COPIES}=device-type=nvidia"),
        (
            [f"--pass-pipeline=builtin.module(func.func({HOST}{{enable-host-fallback=true}}))"],
            FALLBACK,
        ),
        (["-pass-pipeline", f"builtin.module({HOST}, func.func({SERIAL}))"], SERIAL),
    ],
)
def test_options_are_written_as_for_mlir_opt(file, arguments, flag):
    done = opt(file, *arguments, stdin=TEXT)
    assert (done.returncode, done.stdout, done.stderr) == (0, run(TEXT, flag), "")


def test_the_device_type_defaults_to_the_projects(file):
    (file.parent / "acc-lsp.toml").write_text('device-type = "nvidia"\n')
    assert "@kernel_vector" in opt(file, file, f"--{COPIES}").stdout
    assert "@kernel_seq" in opt(file, file, f"--{COPIES}=device-type=host").stdout


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (["a.mlir"], "name at least one pass"),
        (["a.mlir", "--acc-legalise-serial"], SERIAL),
        (["a.mlir", f"--pass-pipeline=builtin.module({SERIAL},cse)"], "does not have the pass cse"),
        (["a.mlir", f"--pass-pipeline=builtin.module({SERIAL}"], "cannot read the pipeline"),
        (["a.mlir", f"--{ROUTINE}=device-type=amd"], "must be one of"),
        (["a.mlir", f"--{SERIAL}=x=1"], "has no option 'x'"),
        (["a.mlir", f"--{SERIAL}", "--diff", "--in-place"], "not allowed with"),
        (["-", f"--{SERIAL}", "--in-place"], "needs a file"),
        (["missing.mlir", f"--{SERIAL}"], "missing.mlir: No such file"),
        (["a.mlir", f"--{SERIAL}", "-o", "missing/out.mlir"], "missing/out.mlir: No such file"),
    ],
)
def test_a_wrong_command_says_why(file, arguments, why):
    done = opt(file, *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert why in done.stderr


def test_output_to_a_new_file_and_over_the_input(file):
    for name in ("new.mlir", file.name):
        assert opt(file, file, f"--{SERIAL}", "-o", name).stdout == ""
        assert (file.parent / name).read_bytes() == RESULT.encode()
    assert (file.parent / "new.mlir").stat().st_mode == file.stat().st_mode


@pytest.mark.needs("patch")
@pytest.mark.parametrize("text", [TEXT, "\ufeff" + TEXT.replace("\n", "\r\n").rstrip()])
def test_patch_applies_the_diff(file, text):
    file.write_bytes(text.encode())
    diff = opt(file, file.name, f"--{FALLBACK}", f"--{COPIES}", "--diff").stdout
    assert file.read_bytes() == text.encode()
    subprocess.run(["patch", "--binary", "-p0"], input=diff.encode(), cwd=file.parent, check=True)
    assert file.read_bytes() == run(text, FALLBACK, COPIES).encode()
    assert opt(file, file.name, f"--{FALLBACK}", "--diff").stdout == ""


def test_in_place_keeps_mode_line_ends_mark_and_links(file):
    file.write_bytes(TEXT.replace("\n", "\r\n").encode("utf-8-sig"))
    file.chmod(0o751)
    (link := file.with_name("link.mlir")).symlink_to(file)
    done = opt(file, link, f"--{SERIAL}", "--in-place")
    assert (done.returncode, done.stdout) == (0, "")
    assert file.read_bytes() == RESULT.replace("\n", "\r\n").encode("utf-8-sig")
    assert file.stat().st_mode & 0o777 == 0o751
    assert link.is_symlink()
    assert {*file.parent.iterdir()} == {file, link}

    written = file.stat()
    opt(file, file, f"--{SERIAL}", "--in-place")
    assert (file.stat().st_ino, file.stat().st_mtime_ns) == (written.st_ino, written.st_mtime_ns)


@pytest.mark.parametrize("output", [[], ["--diff"], ["--in-place"], ["-o", "out.mlir"]])
def test_an_unsafe_pass_says_why_and_writes_nothing(file, output):
    text = TEXT + "// -----\n" + UNSAFE
    file.write_bytes(text.encode())
    done = opt(file, file.name, f"--{SERIAL}", *output)
    assert (done.returncode, done.stdout) == (1, "")
    assert f"a.mlir: {SERIAL}: fix the error on line 26 first: use of undeclared" in done.stderr
    assert [path.read_bytes() for path in file.parent.iterdir()] == [text.encode()]


def test_an_error_that_a_comment_expects_is_still_unsafe(file):
    text = UNSAFE.replace("  acc.serial", "  // expected-error@+1 {{undeclared}}\n  acc.serial")
    assert opt(file, f"--{SERIAL}", stdin=text).returncode == 1


def test_an_error_that_the_pass_does_not_rely_on_is_no_obstacle(file):
    text = TEXT.replace("  return", "  acc.update\n  return", 1)
    assert opt(file, f"--{SERIAL}", stdin=text).stdout == run(text, SERIAL)
    assert opt(file, f"--{FALLBACK}", stdin=text).returncode == 1


@pytest.fixture
def opt_here(file, monkeypatch):
    """In this process, so that a test can step in."""
    monkeypatch.chdir(file.parent)
    for name in ("disable", "freeze"):
        monkeypatch.setattr(f"gc.{name}", lambda: None)
    return lambda *arguments: run_command(["opt", file.name, f"--{SERIAL}", *arguments], int)


def test_a_file_that_is_saved_meanwhile_is_left_alone(file, opt_here, monkeypatch, capsys):
    def slow_pipeline(*_):
        file.write_text("// saved\n")
        return RESULT, []

    monkeypatch.setattr("acc_lsp.ide.pipelines.run_safely", slow_pipeline)
    assert opt_here("--in-place") == 2
    assert "it changed" in capsys.readouterr().err
    assert file.read_text() == "// saved\n"


@pytest.mark.parametrize("output", [["--in-place"], ["-o", "a.mlir"], ["-o", "new.mlir"]])
def test_an_interrupted_write_leaves_things_as_they_were(opt_here, output, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    assert opt_here(*output) == 130
    assert [path.read_bytes() for path in Path().iterdir()] == [TEXT.encode()]


def test_the_checks_that_opt_skips_can_give_no_error():
    assert len(OWN_RULES) > 20
    assert [rule.code for rule in OWN_RULES if rule.severity is Severity.ERROR] == []


def test_help_keeps_each_option_apart_from_its_meaning(tmp_path):
    words = acc_lsp("opt", "--help", cwd=tmp_path).stdout.split()
    assert all(option.name in words for one in PASSES.values() for option in one.options)
