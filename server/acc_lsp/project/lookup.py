"""Finds the settings file that governs a path."""

import os
from pathlib import Path
from typing import Final

from acc_lsp.project.paths import absolute
from acc_lsp.project.settings import SECTION, Layer, Settings, read_layer
from acc_lsp.project.source import SourceError, read_source

OWN_FILE: Final = "acc-lsp.toml"
SHARED_FILE: Final = "pyproject.toml"


class SettingsError(Exception):
    """Its arguments are the problems, each with the file that has it."""

    def __str__(self) -> str:
        return "; ".join(self.args)


class SettingsLookup:
    """Reads each folder once, so make a new one to see changes."""

    def __init__(self) -> None:
        self._by_folder: dict[Path, tuple[Settings, tuple[str, ...]]] = {}

    def for_path(self, path: Path) -> Settings:
        settings, problems = self.in_folder(absolute(path).parent)
        if problems:
            raise SettingsError(*problems)
        return settings

    def in_folder(self, folder: Path) -> tuple[Settings, tuple[str, ...]]:
        """The valid part of the nearest file at or above an absolute folder, and its problems."""
        passed: list[Path] = []
        while folder not in self._by_folder:
            layer = _read(folder / OWN_FILE) or _read(folder / SHARED_FILE)
            if layer or folder == folder.parent:
                layer = layer or Layer()
                self._by_folder[folder] = layer.over(Settings(), folder), layer.problems
            else:
                passed.append(folder)
                folder = folder.parent
        self._by_folder.update(dict.fromkeys(passed, self._by_folder[folder]))
        return self._by_folder[folder]


def _read(path: Path) -> Layer | None:
    if not os.path.isfile(path):  # noqa: PTH113 - Path's raises where permission is lacking
        return None
    is_shared = path.name == SHARED_FILE
    try:
        text = read_source(path).text
    except SourceError as error:
        return None if is_shared else Layer({}, (f"{path}: {error}",))
    if is_shared and SECTION not in text:
        return None
    import tomllib  # slow to import, and most runs have no settings

    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        return Layer({}, (f"{path}: it is not valid TOML: {error}",))
    tools = table.get("tool")
    if isinstance(tools, dict) and SECTION in tools:
        if is_shared or (len(table), len(tools)) == (1, 1):
            return read_layer(tools[SECTION], f"{path}: [tool.{SECTION}]")
    return None if is_shared else read_layer(table, str(path))
