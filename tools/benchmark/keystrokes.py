"""Seeded keystrokes: single insertions, each followed by the deletion that undoes it."""

import random
import re
from dataclasses import dataclass

# Each kind inserts its text where its pattern ends.
KINDS = {
    "type in an op": (re.compile(r" +(?:%\S+ = )?\w+\.\w.*?%\w+"), "x"),
    "type in an acc op's name": (re.compile(r" +(?:%\S+ = )?acc\.\w\w"), "x"),
    "leave a brace open": (re.compile(r" +(?:%\S+ = )?\w+\.\w.*$"), " {"),
    "leave a quote open": (re.compile(r" +(?:%\S+ = )?\w+\.\w+ "), '"'),
    "change a symbol's name": (re.compile(r" *func\.func @\w+"), "x"),
    "insert lines at the top": (None, "// A note.\n\n"),
    "type in a CHECK line": (re.compile(r"// CHECK: \w+"), "x"),
}


@dataclass(frozen=True)
class Edit:
    """Replaces `removed` with `inserted`. The inputs are ASCII, so columns suit any encoding."""

    line: int
    column: int
    removed: str
    inserted: str

    def inverse(self) -> "Edit":
        return Edit(self.line, self.column, self.inserted, self.removed)

    def as_change(self) -> dict:
        *whole_lines, rest = self.removed.split("\n")
        end_column = len(rest) if whole_lines else self.column + len(rest)
        start = {"line": self.line, "character": self.column}
        end = {"line": self.line + len(whole_lines), "character": end_column}
        return {"range": {"start": start, "end": end}, "text": self.inserted}

    def applied_to(self, text: str) -> str:
        offset = len(text) - len(text.split("\n", self.line)[-1]) + self.column
        return text[:offset] + self.inserted + text[offset + len(self.removed) :]


def places(text: str, pattern: re.Pattern[str]) -> list[tuple[int, int]]:
    """The line and column at which `pattern` ends, for each line that starts with it."""
    matches = enumerate(map(pattern.match, text.split("\n")))
    return [(line, match.end()) for line, match in matches if match]


def keystrokes(text: str, seed: int, per_kind: int) -> list[tuple[str, Edit]]:
    """Edits and their kinds. `text` is back as it was after every second one."""
    chooser = random.Random(seed)
    insertions = []
    for kind, (pattern, typed) in KINDS.items():
        candidates = places(text, pattern) if pattern else [(0, 0)]
        for line, column in chooser.choices(candidates, k=per_kind) if candidates else ():
            insertions.append((kind, Edit(line, column, "", typed)))
    chooser.shuffle(insertions)
    return [(kind, step) for kind, edit in insertions for step in (edit, edit.inverse())]
