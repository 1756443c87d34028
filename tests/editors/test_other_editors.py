"""Helix and Emacs, set up with the very lines of docs/editors.md."""

import os
import pty
import re
import select
import subprocess
import termios

import pytest

from tests.editors.support import HERE, KERNEL, PATIENCE_SECONDS, install_server, wait_until
from tests.support.corpus import ROOT

RENAMED = KERNEL.replace("@scale_routine", "@scale_routine2")


def from_the_manual(language):
    manual = (ROOT / "docs" / "editors.md").read_text()
    return re.search(f"```{language}\n(.*?)```", manual, re.DOTALL)[1]


@pytest.fixture
def file(tmp_path):
    (tmp_path / "kernel.mlir").write_text(KERNEL)
    return tmp_path / "kernel.mlir"


@pytest.fixture
def environment(tmp_path):
    install_server(tmp_path / "bin")
    path = f"{tmp_path / 'bin'}:{os.environ['PATH']}"
    return {"HOME": str(tmp_path), "PATH": path, "TERM": "xterm-256color"}


@pytest.mark.needs("hx")
def test_helix_shows_an_error_and_renames(tmp_path, file, environment):
    settings = tmp_path / ".config" / "helix"
    settings.mkdir(parents=True)
    (settings / "languages.toml").write_text(from_the_manual("toml"))
    terminal, inside = pty.openpty()
    termios.tcsetwinsize(inside, (50, 200))

    def press(keys, until):
        screen = bytearray()

        def is_shown():
            while select.select([terminal], [], [], 0)[0]:
                screen.extend(os.read(terminal, 65536))
            return until.encode() in screen

        os.write(terminal, keys.encode())
        wait_until(is_shown)

    streams = dict.fromkeys(("stdin", "stdout", "stderr"), inside)
    command = ["hx", f"{file}:1:15"]
    with subprocess.Popen(command, env=environment, start_new_session=True, **streams) as helix:
        try:
            press("", until="●")
            press(" r", until="rename-to:")
            press("2\r", until="[+]")
            press(":write\r", until="written")
            press(" d", until="seq-with-parallelism")
        finally:
            helix.kill()
            os.close(terminal)
            os.close(inside)
    assert file.read_text() == RENAMED


@pytest.mark.needs("emacs")
def test_emacs_shows_an_error_and_renames(tmp_path, file, environment):
    (tmp_path / "init.el").write_text(from_the_manual("elisp"))
    steps = ["-l", tmp_path / "init.el", file, "-l", HERE / "emacs.el"]
    done = subprocess.run(
        ["emacs", "--batch", "-f", "package-initialize", *steps],
        env=environment,
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    assert "gang, worker or vector cannot appear with seq" in done.stdout
    assert file.read_text() == RENAMED
