"""An installed copy works outside the checkout."""

import os
import shutil
import subprocess
import sys

from tests.support.corpus import ROOT


def test_the_installed_command_checks_the_examples(tmp_path):
    source, target = tmp_path / "source", tmp_path / "target"
    leftovers = shutil.ignore_patterns("__pycache__", "*.egg-info")
    shutil.copytree(ROOT / "server", source / "server", ignore=leftovers)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    offline = ["--no-deps", "--no-build-isolation", "--no-index"]
    pip = [sys.executable, "-m", "pip", "install", "--quiet", *offline, "--target", target, source]
    subprocess.run(pip, check=True)

    def modules(folder):
        return {path.relative_to(folder) for path in (folder / "acc_lsp").rglob("*.py")}

    assert modules(target) == modules(source / "server")
    done = subprocess.run(
        [target / "bin" / "acc-lsp", "check", ROOT / "examples"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(target)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stdout.count("mistakes.mlir:") >= 3) == (1, True), done.stderr
    assert "saxpy.mlir" not in done.stdout
