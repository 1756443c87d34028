"""Runs texts of one test in a scratch folder, as lit would run the file."""

import json
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Final, NamedTuple

from acc_lsp.lit.script import script_of
from acc_lsp.text.buffer import split_lines
from acc_lsp.toolchain.errors import ToolError
from acc_lsp.toolchain.programs import find_program
from acc_lsp.toolchain.runner import Cancellation, Finished, run

_NOT_FOR_A_SHELL: Final = re.compile(r"[^\w./+-]", re.ASCII)


class Executed(NamedTuple):
    """One command of a `RUN` line."""

    words: list[str]
    status: int
    stdout: str
    stderr: str
    input: str | None
    """What it was given to check, if it is FileCheck."""


class Step(NamedTuple):
    """One `RUN` line."""

    line: int
    text: str
    """After substitutions."""
    status: int
    commands: list[Executed]


class Transcript(NamedTuple):
    steps: list[Step]
    is_expected_to_fail: bool = False
    skipped: str = ""
    """Why the test was not run."""


@contextmanager
def session_for(tools: Path, path: Path | None, cancellation: Cancellation) -> Iterator["Session"]:
    """`path` is where the test belongs. Nothing is read from it, or written near it."""
    with tempfile.TemporaryDirectory(prefix="acc-lsp-", ignore_cleanup_errors=True) as folder:
        yield Session(tools.absolute(), path and path.absolute(), Path(folder), cancellation)


class Session:
    """Its methods block, and raise `ToolError`."""

    def __init__(
        self, tools: Path, path: Path | None, folder: Path, cancellation: Cancellation
    ) -> None:
        self._tools = tools
        self._folder = folder
        self._cancellation = cancellation
        self.test = folder / "test" / _NOT_FOR_A_SHELL.sub("_", path.name if path else "test.mlir")
        """The copy for which `%s` stands."""
        self.test.parent.mkdir()
        (folder / "bin").mkdir()
        self._config = (path and self._config_of_the_build(path)) or self._plain_config()
        sources = self._safe_for_a_shell(path.parent) if path else str(self.test.parent)
        self._config["substitutions"] += [(name, sources) for name in ("%S", "%p", "%/S", "%/p")]

    def _python(self, script: str, *arguments: Path, stdin: str = "") -> Finished:
        command: list[str | Path] = [
            sys.executable,
            "-P",
            "-B",
            Path(__file__).with_name(script),
            *arguments,
        ]
        return run(command, stdin.encode(), cancellation=self._cancellation, cwd=self._folder)

    def _config_of_the_build(self, path: Path) -> dict[str, Any] | None:
        answer = self._folder / "config.json"
        scripts = (self._tools / name for name in ("llvm-lit", "llvm-lit.py"))
        if script := next(filter(Path.is_file, scripts), None):
            finished = self._python("probe.py", script, path, answer)
            if not finished.succeeded:
                said = finished.problem or _last_line(finished.stderr)
                raise ToolError(f"{script} cannot load its configuration: {said}")
        return json.loads(answer.read_text(encoding="utf-8")) if answer.exists() else None

    def _plain_config(self) -> dict[str, Any]:
        folders = (
            self._folder / "bin",
            self._tools,
            os.environ.get("PATH"),
            Path(sys.executable).parent,
        )
        return {
            "substitutions": [],
            "environment": {**os.environ, "PATH": os.pathsep.join(map(str, filter(None, folders)))},
            "features": [],
            "is_unsupported": False,
            "pipefail": True,
            "recursion_limit": None,
            "is_plain": True,
        }

    def _safe_for_a_shell(self, folder: Path) -> str:
        """lit puts a path into a command without quotes."""
        if os.name != "posix" or not _NOT_FOR_A_SHELL.search(str(folder)):
            return str(folder)
        link = self._folder / "sources"
        link.symlink_to(folder)
        return str(link)

    def _link_programs(self, text: str) -> None:
        """Debian's `mlir-opt-22` must answer to `mlir-opt`, and no other build may."""
        commands = script_of(split_lines(text)).commands
        for name in {"not", *(command.words[0].text for command in commands)}:
            program, link = find_program(self._tools, name), self._folder / "bin" / name
            if program and program.name not in (name, f"{name}.exe") and not link.is_symlink():
                link.symlink_to(program.path)
            elif not program and name.endswith("-opt") and name[0].isalpha() and "/" not in name:
                raise ToolError(f"the tools folder {self._tools} has no program {name}")

    def run(
        self, text: str, *, skips_filecheck: bool = False, filecheck_flags: Sequence[str] = ()
    ) -> Transcript:
        if self._config["is_unsupported"]:
            return Transcript([], skipped="the build's configuration does not support this test")
        if self._config.get("is_plain"):
            self._link_programs(text)
        self._write(text)
        request = {
            **self._config,
            "test": str(self.test),
            "skips_filecheck": skips_filecheck,
            "filecheck_flags": filecheck_flags,
        }
        finished = self._python("harness.py", stdin=json.dumps(request))
        if not finished.succeeded:
            raise ToolError(
                f"the test {finished.problem or f'broke lit: {_last_line(finished.stderr)}'}"
            )
        answer = json.loads(finished.stdout)
        if "problem" in answer:
            raise ToolError(answer["problem"])
        if "skipped" in answer:
            return Transcript([], skipped=answer["skipped"])
        return Transcript([*map(_step, answer["steps"])], answer["is_expected_to_fail"])

    def filecheck(self, words: list[str], text: str, output: str) -> Executed:
        """Runs a FileCheck command of an earlier run again, on another text of the test."""
        self._write(text)
        environment = self._config["environment"]
        program = shutil.which(words[0], path=environment.get("PATH"))
        if program is None:
            raise ToolError(f"the tools folder {self._tools} has no program {words[0]}")
        finished = run(
            [program, *words[1:]],
            output.encode(),
            cancellation=self._cancellation,
            cwd=self.test.parent,
            environment=environment,
        )
        if finished.problem:
            raise ToolError(f"FileCheck {finished.problem}")
        return Executed(
            words, finished.status, "", finished.stderr.decode(errors="replace"), output
        )

    def _write(self, text: str) -> None:
        self.test.write_text(text.removeprefix("\ufeff"), "utf-8", "replace", newline="")


def _last_line(stderr: bytes) -> str:
    return stderr.decode(errors="replace").strip().rpartition("\n")[2]


def _step(step: dict[str, Any]) -> Step:
    commands = [
        Executed(one["words"], one["status"], one["stdout"], one["stderr"], _kept_input(one))
        for one in step["commands"]
    ]
    return Step(step["line"], step["text"].strip(), step["status"], commands)


def _kept_input(command: dict[str, Any]) -> str | None:
    if "input" not in command:
        return None
    path = Path(command["input"])
    return path.read_text("utf-8", "replace") if path.exists() else ""
