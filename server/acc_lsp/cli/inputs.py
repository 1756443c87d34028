"""From the paths on a command line to the files that they mean, each with its settings."""

import argparse
import gc
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Final, NamedTuple

from acc_lsp.cli.status import FAILURE, SUCCESS
from acc_lsp.cli.terminal import complain
from acc_lsp.project.discovery import mlir_files
from acc_lsp.project.lookup import SettingsError, SettingsLookup
from acc_lsp.project.paths import absolute
from acc_lsp.project.settings import Settings, read_layer, tools_folder
from acc_lsp.project.source import STDIN

STANDARD_STREAM: Final = "-"
_SETTING_FLAGS: Final = ("llvm", "select", "ignore", "exclude")


class Input(NamedTuple):
    path: Path | None
    """None for standard input."""
    size: int
    settings: Settings

    @property
    def name(self) -> str:
        return str(self.path or STDIN)


class Inputs:
    """Reads whichever of the shared flags `options` has. Raises `SettingsError`."""

    def __init__(self, names: Iterable[str], options: argparse.Namespace) -> None:
        self._lookup = SettingsLookup()
        self._here = Path.cwd()
        given = vars(options)
        self._forces_exclude = given.get("force_exclude", False)
        self._tools = tools_folder(given.get("tools"), self._here) if "tools" in given else None
        if self._tools and not os.path.isdir(self._tools):  # noqa: PTH112
            raise SettingsError(f"{self._tools}: the folder of LLVM's programs does not exist")
        flags = {key: given.get(key) for key in _SETTING_FLAGS}
        self._flags = read_layer(flags, "on the command line")
        if self._flags.problems:
            raise SettingsError(*self._flags.problems)
        self._by_identity: dict[str | None, Input] = {}
        self.unreadable: list[tuple[str, str]] = []
        """Each path's name, and the reason."""
        for name in names:
            self._add_argument(name)

    @property
    def files(self) -> list[Input]:
        """Each once, in the order given."""
        return list(self._by_identity.values())

    def _settings(self, path: Path, base: Path) -> Settings:
        return self._flags.over(self._lookup.for_path(path), base)._replace(tools=self._tools)

    def _pattern_base(self, folder: Path) -> Path:
        """A flag's patterns start at the working folder, or at a named folder outside it."""
        return self._here if absolute(folder).is_relative_to(self._here) else absolute(folder)

    def _is_excluded(self, path: Path, base: Path, *, is_folder: bool) -> bool:
        settings = self._settings(path, base)
        return bool(settings.exclude) and settings.excludes(absolute(path), is_folder=is_folder)

    def _add_argument(self, name: str) -> None:
        path = Path(name)
        if name == STANDARD_STREAM:
            self._by_identity[None] = Input(None, 0, self._settings(path, self._here))
        elif not name:
            self.unreadable.append(('""', "a path cannot be empty"))
        elif os.path.isdir(name):  # noqa: PTH112 - Path's raises where permission is lacking
            self._add_folder(path)
        elif not (
            self._forces_exclude
            and self._is_excluded(path, self._pattern_base(path.parent), is_folder=False)
        ):
            self._add_file(path)

    def _add_folder(self, folder: Path) -> None:
        base = self._pattern_base(folder)

        def is_excluded(path: Path, is_folder: bool) -> bool:
            return self._is_excluded(path, base, is_folder=is_folder)

        files = list(mlir_files(folder, is_excluded, self._note_unreadable))
        for file in files:
            self._add_file(file)
        if files:
            return
        if any(mlir_files(folder, lambda *_: False, lambda _: None)):
            complain(f"{folder}: there is no .mlir or .fir file left: `exclude` covers them all")
        else:
            self.unreadable.append((str(folder), "there is no .mlir or .fir file in it"))

    def _note_unreadable(self, error: OSError) -> None:
        self.unreadable.append((error.filename, error.strerror or str(error)))

    def _add_file(self, path: Path) -> None:
        try:
            found = Input(path, path.stat().st_size, self._settings(path, self._here))
        except OSError as error:
            self._note_unreadable(error)
        else:
            self._by_identity.setdefault(os.path.realpath(path), found)


def named_inputs(options: argparse.Namespace) -> Inputs | None:
    """Says what cannot be read. None if that is the settings."""
    try:
        inputs = Inputs(options.paths, options)
    except SettingsError as error:
        for problem in error.args:
            complain(problem)
        return None
    for name, reason in inputs.unreadable:
        complain(f"{name}: {reason}")
    return inputs


def for_each_file(options: argparse.Namespace, work: Callable[[Input], int]) -> int:
    """Runs a command on each of `options.paths`, and gives the gravest exit status."""
    inputs = named_inputs(options)
    if inputs is None:
        return FAILURE
    status = FAILURE if inputs.unreadable else SUCCESS
    for number, file in enumerate(inputs.files):
        if number:
            gc.collect(0)  # The collector is off, and the last file's tree is full of cycles.
        status = max(status, work(file))
    return status
