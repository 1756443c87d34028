"""A file that is replaced keeps all but its text."""

import os
import shutil
import subprocess
import sys

import pytest

from acc_lsp.project.source import SourceError, write_atomically
from tests.cli.support import MENDED, PLAIN, TYPO, acc_lsp, write


def test_hard_links_are_not_parted(tmp_path):
    write(tmp_path, {"a.mlir": TYPO})
    (tmp_path / "twin.txt").hardlink_to(tmp_path / "a.mlir")
    done = acc_lsp("check", "--fix", cwd=tmp_path)
    assert done.returncode == 2
    assert "it has other hard links" in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == [TYPO, TYPO]


def test_the_owner_stays_and_the_time_moves_on(tmp_path):
    path = tmp_path / "a.mlir"
    path.write_text(TYPO)
    owner = (1234, 5678) if os.geteuid() == 0 else (os.geteuid(), os.getgroups()[-1])
    os.chown(path, *owner)
    os.utime(path, (0, 0))
    write_atomically(path, b"new")
    status = path.stat()
    assert (status.st_uid, status.st_gid, path.read_text()) == (*owner, "new")
    assert status.st_mtime > 0


def test_a_file_whose_owner_cannot_be_kept_is_left(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    path = tmp_path / "a.mlir"
    path.write_text(TYPO)
    as_another_user = os.stat_result((0, 0, 0, 1, 4321, 4321, 0, 0, 0, 0))
    monkeypatch.setattr(os, "fstat", lambda _: as_another_user)
    monkeypatch.setattr(os, "fchown", refuse)
    with pytest.raises(SourceError, match="would change its owner"):
        write_atomically(path, b"new")
    monkeypatch.undo()
    assert [one.read_text() for one in tmp_path.iterdir()] == [TYPO]


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_in_the_middle_leaves_no_temporary_file(tmp_path, name):
    write(tmp_path, {"a.mlir": TYPO})
    script = (
        "import os, signal, sys; from acc_lsp.__main__ import main;"
        f"signal.signal(signal.{name}, signal.SIG_DFL);"
        f"os.fsync = lambda _: signal.raise_signal(signal.{name}); sys.exit(main())"
    )
    command = [sys.executable, "-c", script, "check", "--fix"]
    assert subprocess.run(command, cwd=tmp_path, env=PLAIN, check=False).returncode > 128
    assert [one.read_text() for one in tmp_path.iterdir()] == [TYPO]


@pytest.mark.needs("patch")
@pytest.mark.parametrize("name", ["a b/c d.mlir", 'q"\\t\t.mlir', "é.mlir", " x.mlir"])
@pytest.mark.parametrize("is_absolute", [False, True])
def test_a_diff_applies_with_patch(tmp_path, name, is_absolute):
    write(tmp_path, {name: TYPO})
    done = acc_lsp("check", "--diff", tmp_path / name if is_absolute else name, cwd=tmp_path)
    assert (done.returncode, (tmp_path / name).read_text()) == (1, TYPO)
    subprocess.run(
        [shutil.which("patch"), "-p0"], cwd=tmp_path, input=done.stdout.encode(), check=True
    )
    assert (tmp_path / name).read_text() == MENDED
