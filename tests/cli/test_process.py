"""Terminals, pipes and signals."""

import contextlib
import io
import os
import pty
import signal
import subprocess

import pytest

from acc_lsp.cli import terminal
from tests.cli.support import ERROR, PLAIN, write
from tests.support.lsp import COMMAND


def at_a_terminal(folder, **environment):
    ours, theirs = pty.openpty()
    options = {"stdout": theirs, "stderr": theirs, "env": PLAIN | environment}
    with subprocess.Popen([*COMMAND, "check"], cwd=folder, **options):
        os.close(theirs)
        output = b""
        with contextlib.suppress(OSError):
            while data := os.read(ours, 4096):
                output += data
    os.close(ours)
    return output.decode()


def test_colour_at_a_terminal_unless_declined(tmp_path):
    write(tmp_path, {"a.mlir": ERROR})
    assert "\x1b[1;31merror:\x1b[0m" in at_a_terminal(tmp_path)
    assert "\x1b[1" not in at_a_terminal(tmp_path, NO_COLOR="1")


@pytest.mark.parametrize("is_terminal", [True, False])
def test_the_progress_bar_appears_late_and_leaves_nothing(monkeypatch, is_terminal):
    screen, now = io.StringIO(), 0
    screen.isatty = lambda: is_terminal
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr", screen)
    monkeypatch.setattr(terminal, "monotonic", lambda: now)
    bar = terminal.ProgressBar(4)
    bar.show(1)
    now = 1
    bar.show(2)
    bar.hide()
    drawn = f"\r\x1b[K[{'#' * 12}{'-' * 12}] 2/4 files\r\x1b[K"
    assert screen.getvalue() == (drawn if is_terminal else "")


@contextlib.contextmanager
def busy_check(folder, jobs):
    """It has printed something, and has more to print than a pipe holds."""
    write(folder, {f"{n}.mlir": f"{ERROR}// -----\n" * 200 for n in range(40)})
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = [*COMMAND, "check", f"--jobs={jobs}"]
    # A shell starts a background job with SIGINT ignored, and children inherit that.
    start = {"process_group": 0, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, cwd=folder, env=PLAIN, **start, **pipes) as process:
        assert b"error" in process.stdout.readline()
        yield process


# Workers hold standard error open, so reading it to its end also shows that they are gone.
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_closed_pipe(tmp_path, jobs):
    with busy_check(tmp_path, jobs) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 2


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c(tmp_path, jobs):
    with busy_check(tmp_path, jobs) as process:
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=60)[1] == b""
    assert process.returncode == 130


def test_workers_do_not_outlive_a_killed_command(tmp_path):
    with busy_check(tmp_path, 2) as process:
        process.kill()
        assert process.communicate(timeout=60)[1] == b""
