"""The `*-opt` program for one file: which it is, how to run it, and its release."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Final, NamedTuple, TypeVar

from acc_lsp.dialect import releases
from acc_lsp.lit.script import Script
from acc_lsp.toolchain.errors import ToolError
from acc_lsp.toolchain.messages import gist, gist_of_crash
from acc_lsp.toolchain.programs import Program, find_opt, is_fir, plain_name
from acc_lsp.toolchain.runner import Cancellation, Ending, Finished, run

ALLOW_UNREGISTERED: Final = "--allow-unregistered-dialect"
NO_IMPLICIT_MODULE: Final = "--no-implicit-module"
_ADD_DIALECTS: Final = ("load-dialect-plugin", "irdl-file")
_VERSION: Final = re.compile(r"LLVM version ([0-9]{1,4}\S*)")

A = TypeVar("A")
B = TypeVar("B")

_versions: Final[dict[Program, str | None]] = {}


class Driver(NamedTuple):
    program: Program
    flags: tuple[str, ...]
    """For every run. Of a `RUN` line, only these two flags are ever passed on."""
    may_lack_dialects: bool
    """The `RUN` lines use another program, or a plugin that we do not load."""
    file: str
    """What stands for the input in the command that repeats a run."""
    cancellation: Cancellation

    @property
    def name(self) -> str:
        return plain_name(self.program.name)

    def attempt(self, flags: Sequence[str], text: str | bytes) -> Finished:
        data = text if isinstance(text, bytes) else text.encode("utf-8", "replace")
        return run([self.program.path, *self.flags, *flags], data, cancellation=self.cancellation)

    def run(self, flags: Sequence[str], text: str | bytes, quiet: Sequence[str] = ()) -> Finished:
        """Raises unless it exits. `quiet` flags serve only us, and stay out of the message."""
        finished = self.attempt([*flags, *quiet], text)
        if finished.ending is not Ending.EXITED:
            raise self.error(finished, flags)
        return finished

    def together(self, first: Callable[[], A], second: Callable[[], B]) -> tuple[A, B]:
        """Two runs at once. A debug build takes a second just to start."""
        from concurrent.futures import ThreadPoolExecutor  # slow to import, and `check` needs none

        with ThreadPoolExecutor(1) as pool:
            other = pool.submit(second)
            try:
                return first(), other.result()
            except BaseException:
                self.cancellation.cancel()
                raise

    def error(
        self, finished: Finished, flags: Sequence[str], lines: range | None = None
    ) -> ToolError:
        """`lines` are those of the file that the run was given, if not all."""
        problem = finished.problem or f"failed with status {finished.status}"
        explain = {Ending.EXITED: gist, Ending.CRASHED: gist_of_crash}.get(finished.ending)
        if explain and (said := explain(finished.stderr)):
            problem = f"{problem}: {said}"
        command = [str(self.program.path), *self.flags, *flags]
        if lines is None:
            return finished.error([*command, self.file], problem)
        return finished.error(
            command, problem, ["sed", "-n", f"{lines.start + 1},{lines.stop}p", self.file]
        )

    def version(self) -> str | None:
        """Such as `22.1.8` or `24.0.0git`. A program is asked once, until it is rebuilt."""
        if self.program not in _versions:
            finished = run([self.program.path, "--version"], cancellation=self.cancellation)
            if finished.ending is not Ending.EXITED:
                raise finished.error()
            found = _VERSION.search(finished.stdout.decode(errors="replace"))
            _versions[self.program] = found[1] if found else None
        return _versions[self.program]

    @property
    def has_told_version(self) -> bool:
        """Then `version` and `release` run nothing."""
        return self.program in _versions

    def release(self) -> str:
        """The nearest that we know, or `auto` if the program does not tell its version."""
        major = (self.version() or "").partition(".")[0]
        if not major.isdecimal():
            return releases.AUTO
        return next((one for one in releases.FINAL if int(major) <= int(one)), releases.NEWEST)


def driver_for(
    folder: Path, script: Script, text: str, file: str, cancellation: Cancellation | None = None
) -> Driver:
    """Runs nothing."""
    commands = script.opt_commands
    names = [command.words[0].text.rpartition("/")[2].lstrip("%") for command in commands]
    program = find_opt(folder, names, for_fir=is_fir(text))
    own = [
        command
        for command, name in zip(commands, names, strict=True)
        if plain_name(name) == plain_name(program.name)
    ]
    flags = [
        flag
        for flag in (ALLOW_UNREGISTERED, NO_IMPLICIT_MODULE)
        if any(command.is_set(flag.lstrip("-")) for command in own)
    ]
    return Driver(
        program,
        tuple(flags) if own else (ALLOW_UNREGISTERED,),
        bool(script and not own) or any(one.option(name) for one in own for name in _ADD_DIALECTS),
        file,
        cancellation or Cancellation(),
    )
