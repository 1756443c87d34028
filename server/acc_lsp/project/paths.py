"""Absolute and relative paths that leave symbolic links as they are."""

import os
from pathlib import Path


def absolute(path: Path) -> Path:
    """Unlike `resolve`, it leaves a linked file in the project that links to it."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def from_working_folder(path: Path) -> Path:
    """Relative if it is below the working folder, and else absolute."""
    path, here = absolute(path), Path.cwd()
    return path.relative_to(here) if path.is_relative_to(here) else path
