"""Workflow commands, which GitHub Actions shows as annotations."""

from pathlib import Path
from typing import Final

from acc_lsp.cli.report import Report
from acc_lsp.cli.terminal import printable
from acc_lsp.project.paths import from_working_folder

_LEVELS: Final = {"error": "error", "warning": "warning", "hint": "notice"}
_IN_MESSAGE: Final = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY: Final = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def _command(level: str, properties: dict[str, object], message: str) -> str:
    pairs = (f"{key}={str(value).translate(_IN_PROPERTY)}" for key, value in properties.items())
    return printable(f"::{level} {','.join(pairs)}::{message.translate(_IN_MESSAGE)}") + "\n"


def render(report: Report) -> str:
    file = from_working_folder(Path(report.path)).as_posix()
    commands: list[str] = []
    for item in report.items:
        place = item.place
        properties: dict[str, object] = {"file": file, "line": place.line}
        properties["endLine"] = place.end_line
        if place.line == place.end_line:  # GitHub refuses columns on several lines.
            properties.update(col=place.column, endColumn=place.end_column)
        properties["title"] = f"acc-lsp ({item.code})"
        notes = [f"line {there.line}: {message}" for there, message in item.related]
        message = "\n".join([item.message, *notes])
        commands.append(_command(_LEVELS[item.severity], properties, message))
    if report.failure:
        commands.append(_command("error", {"file": file, "title": "acc-lsp"}, report.failure))
    return "".join(commands)
