"""Gives each file of a command the program that it is part of. Imported only if there is one."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from acc_lsp.analysis.document import Document
from acc_lsp.analysis.linking import File, Program
from acc_lsp.cli.inputs import Input
from acc_lsp.project.paths import absolute, from_working_folder
from acc_lsp.project.programs import Group, files_of, group_of
from acc_lsp.project.settings import Settings
from acc_lsp.project.source import SourceError, read_source


def _program(paths: Iterable[Path | None], settings: Settings) -> Program:
    """A file that cannot be read defines nothing. If it is to be checked, that reports it."""
    files: list[File] = []
    for path in filter(None, paths):
        with suppress(SourceError):
            document = Document(read_source(path, settings.tools).text, settings.llvm, lazy_from=0)
            files.append(File(str(from_working_folder(path)), document))
    return Program(files)


def programs_of(inputs: Sequence[Input], *, as_one: bool) -> list[Program | None]:
    """One for each input. With `as_one` they are the program, and otherwise the settings say."""
    if as_one and inputs:
        return [_program((one.path for one in inputs), inputs[0].settings)] * len(inputs)
    known: dict[Group | None, Program | None] = {None: None}
    groups = [group_of(absolute(one.path), one.settings) if one.path else None for one in inputs]
    for group, one in zip(groups, inputs, strict=True):
        if group and group not in known:
            known[group] = _program(files_of(group), one.settings)
    return [known[group] for group in groups]
