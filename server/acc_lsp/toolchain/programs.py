"""Finds programs in the folder that the user named, and nowhere else."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Final, NamedTuple

from acc_lsp.toolchain.errors import ToolError

_NAME: Final = re.compile(r"(\w[\w.+-]*?)(?:-([0-9]{1,4}))?(?:\.exe)?", re.ASCII)
_FIR: Final = re.compile(r'fir\.(?:(?<=[\s!#"(]fir\.)|(?<=[\s!#"(]hlfir\.)|(?<=^fir\.))[a-z]')


class Program(NamedTuple):
    """Two are equal only if the program was not rebuilt in between."""

    path: Path
    stamp: tuple[int, ...]

    @property
    def name(self) -> str:
        return self.path.name


def _program_at(path: Path) -> Program | None:
    try:
        status = path.stat()
    except OSError:
        return None
    if not (path.is_file() and os.access(path, os.X_OK)):
        return None
    # In a build with shared libraries, a changed pass is linked into `lib` alone.
    libraries = path.resolve().parent.parent / "lib"
    relinked = libraries.stat().st_mtime_ns if os.path.isdir(libraries) else 0  # noqa: PTH112
    return Program(path, (status.st_ino, status.st_size, status.st_mtime_ns, relinked))


def find_program(folder: Path, name: str) -> Program | None:
    """`name` as it is, or else without a version suffix, or else with the highest one."""
    wanted = _NAME.fullmatch(name)
    if wanted is None:
        return None
    folder = folder.absolute()
    for plain in (name, wanted[1], f"{wanted[1]}.exe"):
        if program := _program_at(folder / plain):
            return program
    others = filter(None, (_NAME.fullmatch(path.name) for path in folder.glob(f"{wanted[1]}-*")))
    versions = sorted((int(one[2]), one[0]) for one in others if one[1] == wanted[1] and one[2])
    return next(filter(None, (_program_at(folder / file) for _, file in reversed(versions))), None)


def plain_name(name: str) -> str:
    """`fir-opt` for `fir-opt-22` and for `fir-opt.exe`."""
    found = _NAME.fullmatch(name)
    return found[1] if found else name


def is_fir(text: str) -> bool:
    """Whether it has FIR outside its comments."""
    position = 0
    while found := _FIR.search(text, position):
        start = max(text.rfind("\n", position, found.start()), position)
        if text.find("//", start, found.start()) < 0:
            return True
        position = text.find("\n", found.end()) % (len(text) + 1)
    return False


def find_opt(folder: Path, named: Iterable[str] = (), *, for_fir: bool = False) -> Program:
    """The first `*-opt` among the programs that `RUN` lines name, or else the usual one."""
    usual = "fir-opt" if for_fir else "mlir-opt"
    for name in (*(name for name in named if plain_name(name).endswith("-opt")), usual):
        if program := find_program(folder, name):
            return program
    if not os.path.isdir(folder):  # noqa: PTH112 - Path's raises where permission is lacking
        raise ToolError(f"the tools folder {folder} is not a folder that can be read")
    raise ToolError(f"the tools folder {folder} has no program {usual}")
