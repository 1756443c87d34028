"""Finds and reads the files that the setting `programs` groups into one program."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Final

from acc_lsp.project.discovery import mlir_files
from acc_lsp.project.patterns import PathPattern
from acc_lsp.project.settings import Settings

Group = tuple[PathPattern, ...]

_FIXED_FOLDERS: Final = re.compile(r"(?:\.?/)?((?:[^/*?\[\\]+/(?=.))*)")
"""As in `.gitignore`, a pattern with a slash before its end starts at its base."""


def group_of(path: Path, settings: Settings) -> Group | None:
    """The first that has an absolute path."""
    return next((one for one in settings.programs if any(p.covers(path) for p in one)), None)


def _is_out_of_reach(pattern: PathPattern, path: Path, is_folder: bool) -> bool:
    """Spares `/*.mlir` the walk through all that is below its base."""
    parts = pattern.pattern.removeprefix("./").strip("/").split("/")
    has_depth = "/" in pattern.pattern.rstrip("/") and "**" not in pattern.pattern
    is_deep = is_folder and has_depth and len(path.relative_to(pattern.base).parts) >= len(parts)
    return is_deep and not pattern.covers(path, is_folder=True)


def files_of(group: Group) -> Iterator[Path | None]:
    """Each once. None is no file, only a chance to pause."""
    seen: set[Path] = set()
    for pattern in group:
        fixed = _FIXED_FOLDERS.match(pattern.pattern)
        folder = pattern.base / (fixed[1] if fixed else "")
        for path in mlir_files(folder, partial(_is_out_of_reach, pattern), lambda _: None):
            is_new = pattern.covers(path) and path.resolve() not in seen
            if is_new:
                seen.add(path.resolve())
            yield path if is_new else None
