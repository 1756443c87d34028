"""Patterns of paths, read as in `.gitignore`."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class PathPattern(NamedTuple):
    base: Path
    pattern: str

    def covers(self, path: Path, *, is_folder: bool = False) -> bool:
        """Whether it names an absolute path, or a folder above it."""
        if path == self.base or not path.is_relative_to(self.base):
            return False
        name = path.relative_to(self.base).as_posix()
        return _compiled(self.pattern).match_file(f"{name}/" if is_folder else name)


@cache
def _compiled(pattern: str) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec  # slow to import, and most runs have no pattern

    # Unlike a line of `.gitignore`, a setting is never a comment, and may begin with `./`.
    if pattern.startswith("#"):
        pattern = f"\\{pattern}"
    pattern = pattern.removeprefix(".") if pattern.startswith("./") else pattern
    return GitIgnoreSpec.from_lines([pattern])


def fault_in(pattern: str) -> str | None:
    """What to say of a text that cannot be a pattern."""
    if pattern.startswith("!") or not pattern.strip("./") or ".." in pattern.split("/"):
        reason = "it must name something below, and not begin with !"
    elif (len(pattern) - len(pattern.rstrip("\\"))) % 2:
        reason = "it ends with a backslash that escapes nothing"
    else:
        return None
    return f"`{pattern}` cannot be a pattern: {reason}"
