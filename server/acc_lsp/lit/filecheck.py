"""What the `RUN` lines ask of FileCheck."""

from functools import lru_cache
from typing import Final, NamedTuple

from acc_lsp.lit.commands import Command, Word
from acc_lsp.lit.script import Script, is_the_test

DEFAULT_PREFIX: Final = "CHECK"
_DEFAULT_COMMENTS: Final = ("COM", "RUN")


class FileCheckRun(NamedTuple):
    """One FileCheck command whose check file is the test, or a part of it."""

    command: Command
    named: tuple[Word, ...]
    """The prefixes that it names."""
    prefixes: tuple[str, ...]
    comment_prefixes: tuple[str, ...]
    defined: dict[str, Word]
    """The names that `-D` defines."""
    part: str | None
    """The path of its check file, if `split-file` made that."""

    @property
    def forgets_at_labels(self) -> bool:
        return self.command.is_set("enable-var-scope")


class Prefixes(NamedTuple):
    checks: tuple[str, ...]
    comments: tuple[str, ...]


@lru_cache(maxsize=32)
def filecheck_runs(script: Script) -> list[FileCheckRun]:
    runs: list[FileCheckRun] = []
    for command in script.commands:
        path = next(iter(command.files), "") if command.is_filecheck else ""
        if is_the_test(path) or (path and script.has_parts and not path.startswith(("%S", "%p"))):
            comments = _listed(command.values("comment-prefixes"))
            run = FileCheckRun(
                command,
                _named_by(command),
                prefixes_read_by(command),
                tuple([word.text for word in comments]) or _DEFAULT_COMMENTS,
                {name.text: name for name in map(_defined_name, command.values("D")) if name.text},
                None if is_the_test(path) else path,
            )
            runs.append(run)
    return runs


@lru_cache(maxsize=32)
def prefixes_of(script: Script) -> Prefixes:
    """Those of all its runs together."""
    runs = filecheck_runs(script)
    checks = dict.fromkeys(prefix for run in runs for prefix in run.prefixes)
    comments = dict.fromkeys(prefix for run in runs for prefix in run.comment_prefixes)
    return Prefixes(tuple(checks), tuple(comments) or _DEFAULT_COMMENTS)


@lru_cache(maxsize=32)
def is_fully_known(script: Script) -> bool:
    """False if a substitution of the build's, or a script, may hide a FileCheck or its options."""
    for command in script.commands:
        if command.words[0].text.startswith("%") or command.program in ("bash", "sh", "python"):
            return False
        if command.is_filecheck:
            named = _named_by(command)
            if len(command.files) != 1 + bool(command.input) or any("%" in w.text for w in named):
                return False
    return not script.run_lines[-1].text.rstrip().endswith("|") if script else True


def prefixes_read_by(command: Command) -> tuple[str, ...]:
    return tuple([word.text for word in _named_by(command)]) or (DEFAULT_PREFIX,)


def _named_by(command: Command) -> tuple[Word, ...]:
    return _listed(command.values("check-prefix", "check-prefixes"))


def _listed(values: list[Word]) -> tuple[Word, ...]:
    items: list[Word] = []
    for value in values:
        start = 0
        for item in value.text.split(","):
            if item:
                items.append(value.part(start, start + len(item)))
            start += len(item) + 1
    return tuple(items)


def _defined_name(definition: Word) -> Word:
    """Of `NAME=text` or `#%x,NAME=1`."""
    head = definition.text.partition("=")[0]
    return definition.part(max(head.rfind(","), head.rfind("#")) + 1, len(head))
