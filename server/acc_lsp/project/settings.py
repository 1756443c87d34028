"""The settings, and how one source of them is validated and laid over another."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Final, NamedTuple

import acc_lsp.checks.review  # noqa: F401 - registers every rule
from acc_lsp.checks.selection import Selection, unknown_rule
from acc_lsp.dialect.releases import ALL, AUTO
from acc_lsp.dialect.tables.acc.attributes import DEVICE_TYPES
from acc_lsp.dialect.typos import closest, did_you_mean
from acc_lsp.project.paths import absolute
from acc_lsp.project.patterns import PathPattern, fault_in

SECTION: Final = "acc-lsp"
TOOLS_VARIABLE: Final = "ACC_LSP_TOOLS"


class Settings(NamedTuple):
    llvm: str = AUTO
    device_type: str = "none"
    selection: Selection = Selection()
    exclude: tuple[PathPattern, ...] = ()
    tools: Path | None = None
    """The user's folder of LLVM's programs. No settings file can name it: a clone brings those."""
    programs: tuple[tuple[PathPattern, ...], ...] = ()

    def excludes(self, path: Path, *, is_folder: bool = False) -> bool:
        return any(pattern.covers(path, is_folder=is_folder) for pattern in self.exclude)


def tools_folder(given: str | None, base: Path) -> Path | None:
    """From a flag or an editor's setting, which may be relative to `base`, or the environment."""
    if given:
        return absolute(base / os.path.expanduser(given))  # noqa: PTH111 - Path's can raise
    inherited = os.environ.get(TOOLS_VARIABLE)
    return absolute(Path(inherited)) if inherited else None


class Option(NamedTuple):
    key: str
    editor_key: str
    description: str
    choices: tuple[str, ...] = ()
    """Without any, it takes a list of strings."""
    judge: Callable[[str], str | None] = lambda _: None
    """Says what is wrong with an item of the list."""
    is_grouped: bool = False
    """It takes a list of such lists."""


OPTIONS: Final = (
    Option(
        "llvm",
        "llvm",
        "The LLVM release whose verdict to give. `auto` goes by each file's spelling.",
        (AUTO, *ALL),
    ),
    Option(
        "device-type",
        "deviceType",
        "The device type for which the editor shows clauses and runs passes.",
        tuple(DEVICE_TYPES),
    ),
    Option("select", "select", "Report only these rules or severities.", judge=unknown_rule),
    Option("ignore", "ignore", "Do not report these rules or severities.", judge=unknown_rule),
    Option(
        "exclude",
        "exclude",
        "Files and folders to leave unchecked, as `.gitignore` patterns.",
        judge=fault_in,
    ),
    Option(
        "programs",
        "programs",
        "Groups of `.gitignore` patterns. The files of each group are one program.",
        judge=fault_in,
        is_grouped=True,
    ),
)


class Layer(NamedTuple):
    """The valid part of one source of settings. A choice is a list of one."""

    values: Mapping[str, list[Any]] = {}
    problems: tuple[str, ...] = ()

    def over(self, earlier: Settings, base: Path) -> Settings:
        """`ignore` and `exclude` add to the earlier ones. `base` is where patterns start."""
        values, programs = self.values, self.values.get("programs", ())
        select = frozenset(values.get("select", ()))
        ignore = (earlier.selection.ignore - select).union(values.get("ignore", ()))
        return Settings(
            values.get("llvm", [earlier.llvm])[0],
            values.get("device-type", [earlier.device_type])[0],
            Selection(select or earlier.selection.select, ignore),
            earlier.exclude + tuple([PathPattern(base, one) for one in values.get("exclude", ())]),
            earlier.tools,
            tuple([tuple([PathPattern(base, one) for one in group]) for group in programs])
            or earlier.programs,
        )


def read_layer(table: object, origin: str, *, from_editor: bool = False) -> Layer:
    """`origin` begins each problem's message. None and an empty list mean "not set"."""
    if not isinstance(table, dict):
        return Layer({}, (f"{origin}: expected a table of settings",))
    options = {one.editor_key if from_editor else one.key: one for one in OPTIONS}
    values: dict[str, list[Any]] = {}
    problems: list[str] = []
    for key, value in table.items():
        if key == "tools":
            ways = f"--tools, {TOOLS_VARIABLE} or the editor's setting"
            problems.append(f"`tools` names programs to run, so it comes only from {ways}")
        elif key not in options:
            hint = did_you_mean(closest(key, options, 0.6))
            problems.append(f"unknown key `{key}`{hint or '; the keys are ' + ', '.join(options)}")
        elif value is not None:
            valid, wrong = _validate(options[key], value)
            problems += [f"`{key}`: {problem}" for problem in wrong]
            if valid:
                values[options[key].key] = valid
    return Layer(values, tuple([f"{origin}: {problem}" for problem in problems]))


def _validate(option: Option, value: object) -> tuple[list[Any], list[str]]:
    if option.is_grouped:
        if not isinstance(value, list) or not all(isinstance(group, list) for group in value):
            return [], [f'expected a list of lists, such as [["a/", "b/"]], but got `{value}`']
        groups = [_validate(option._replace(is_grouped=False), group) for group in value]
        return [valid for valid, _ in groups if valid], [one for _, bad in groups for one in bad]
    if option.choices:
        if str(value) in option.choices:
            return [str(value)], []
        return [], [f"expected one of {', '.join(option.choices)}, but got `{value}`"]
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        return [], [f'expected a list of strings, such as ["a", "b"], but got `{value}`']
    verdicts = {item: option.judge(item) for item in value}
    return [item for item in verdicts if not verdicts[item]], list(filter(None, verdicts.values()))
