"""Finds the MLIR files in a folder."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Final

_FIRRTL: Final = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:;|FIRRTL version|circuit\s)")


def mlir_files(
    folder: Path, is_excluded: Callable[[Path, bool], bool], on_error: Callable[[OSError], None]
) -> Iterator[Path]:
    """In order of their names. Hidden names and links to folders are passed over.

    `is_excluded` gets a path, and whether it is a folder.
    """
    for parent, folders, names in os.walk(folder, onerror=on_error):
        folders[:] = sorted(
            name for name in folders if name[0] != "." and not is_excluded(Path(parent, name), True)
        )
        for name in sorted(names):
            if name.endswith((".mlir", ".fir")) and name[0] != ".":
                path = Path(parent, name)
                if not is_excluded(path, False) and _may_be_mlir(path):
                    yield path


def _may_be_mlir(path: Path) -> bool:
    """FIRRTL also uses `.fir`. A file that cannot be read is kept, so that it is reported."""
    try:
        if not path.is_file():
            return not path.exists()
        if path.suffix != ".fir":
            return True
        with path.open("rb") as file:
            return not _FIRRTL.match(file.read(1024))
    except OSError:
        return True
