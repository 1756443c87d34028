"""Pairs a test's functions with what they became in the output, and with their directives."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import partial
from typing import Final

from acc_lsp.analysis.document import Document
from acc_lsp.dialect import traits as t
from acc_lsp.lit.directives import Placed, directives_of
from acc_lsp.syntax.paragraphs import is_blank
from acc_lsp.syntax.tree import Op, Region
from acc_lsp.toolchain.lit.output import Passage, passages_of

_HEAD: Final = re.compile(r'(?:\.|^|\s)func +(?:\w+ +)?@|sym_name = "')
_ALIAS: Final = re.compile(r"(?:[#!]|\[\[\$?\w+:[#!])\S* += ")
_NAME: Final = re.compile(r'(?:@"?|sym_name = "|^(?=[\w$]+\(?$))([\w$.]+)')


@dataclass(eq=False)
class Subject:
    """What gets its checks as one: a function or recipe, with the items that come before it.

    The last of a section has the items after it too. A section without functions is one subject.
    """

    section: int
    lines: range
    op: Op | None = None
    passages: dict[int, list[Passage]] = field(default_factory=lambda: defaultdict(list))
    """By the number of the FileCheck run."""
    directives: list[Placed] = field(default_factory=list)

    @property
    def symbol(self) -> str | None:
        return self.op.symbol if self.op else None

    @property
    def title(self) -> str:
        return f"@{self.symbol}" if self.op else f"the section on line {self.lines.start + 1}"

    def source_of(self, passage: Passage) -> Op | None:
        """Its op, if a passage is that or a copy of it, such as `@f_0`."""
        return self.op if self.symbol and (passage.symbol or "").startswith(self.symbol) else None


def definitions(region: Region) -> Iterator[Op]:
    """The functions and recipes of a section, in any of its modules."""
    for op in region.ops:
        if op.parsed.traits & t.SYMBOL_TABLE:
            for inner in op.regions:
                yield from definitions(inner)
        elif op.parsed.symbol and (op.regions or op.parsed.traits & t.FUNCTION):
            yield op


def subjects_of(document: Document, outputs: list[str], directives: list[Placed]) -> list[Subject]:
    """In the order of the text. `outputs` are those of the runs that read the directives."""
    subjects: list[Subject] = []
    for number, section in enumerate(document.sections):
        ops = [*definitions(section.root)]
        subjects += [Subject(number, range(op.line, op.extent.end.line + 1), op) for op in ops]
        if not ops and section.root.ops:
            subjects.append(Subject(number, range(section.root.ops[0].line, section.stop)))
    if subjects:
        for run, output in enumerate(outputs):
            _share_out(run, output, subjects, len(document.sections))
        of_aliases = [one for one in directives if _ALIAS.match(one[1].text)]
        others = [one for one in directives if not _ALIAS.match(one[1].text)]
        subjects += _assign(others, subjects, document) + _for_aliases(
            of_aliases, subjects, document
        )
    return sorted(subjects, key=lambda subject: subject.lines.start)


def subject_at(document: Document, line: int) -> tuple[int, Subject] | None:
    """The one whose IR or directives hold a line, and its number among those that have IR."""
    subjects = subjects_of(document, [], directives_of(document.buffer.lines, document.script))
    for number, subject in enumerate(subject for subject in subjects if subject.lines):
        if line in subject.lines or any(line == at for at, _ in subject.directives):
            return number, subject
    return None


def _share_out(run: int, output: str, subjects: list[Subject], sections: int) -> None:
    """FileCheck reads in order, so a function that moved goes with its new neighbour."""
    passages, count = passages_of(output)
    is_split_alike = count == sections

    def key(section: int, symbol: str | None, other: object) -> object:
        return (section * is_split_alike, symbol) if symbol else other

    ours = [key(subject.section, subject.symbol, subject) for subject in subjects]
    theirs = [
        key(passage.section, passage.symbol, number) for number, passage in enumerate(passages)
    ]
    owners = {
        match.b + step: subjects[match.a + step]
        for match in SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
        for step in range(match.size)
    }
    paired = sorted(owners)
    first_of = (
        {subject.section: subject for subject in reversed(subjects)} if is_split_alike else {}
    )
    owner = subjects[0]
    for number, passage in enumerate(passages):
        at = bisect_left(paired, number)
        around = (*paired[at : at + 1], *paired[max(at - 1, 0) : at])
        alike = [owners[near] for near in around if passages[near].section == passage.section]
        owner = alike[0] if alike else first_of.get(passage.section, owner)
        owner.passages[run].append(passage)


def _assign(directives: list[Placed], subjects: list[Subject], document: Document) -> list[Subject]:
    """Gives each directive to a subject. Returns new subjects for labels whose function is gone."""
    named: dict[tuple[int, str], dict[Subject, None]] = defaultdict(dict)
    for subject in subjects:
        for passage in (passage for passages in subject.passages.values() for passage in passages):
            if passage.symbol:
                named[subject.section, passage.symbol][subject] = None
    inputs: dict[tuple[int, str | None], list[Subject]] = defaultdict(list)
    for subject in subjects:
        inputs[subject.section, subject.symbol].append(subject)
    lines, starts = document.buffer.lines, [section.first for section in document.sections]
    ends = [subject.lines.stop - 1 for subject in subjects]
    owners: list[tuple[Subject, list[Placed]]] = []
    labelled: set[Subject] = set()
    strays: set[int] = set()
    for group in _groups(directives, lines, starts):
        head = next(filter(_is_head, group), None)
        line, section = group[0][0], bisect_right(starts, group[0][0]) - 1
        name = head and _NAME.search(head[1].text)
        owner = _subject_near(line, section, subjects, ends)
        if name and (candidates := named[section, name[1]] or inputs[section, name[1]]):
            # A label that ends in the middle of a name may be about a longer one.
            is_open = name.end() == len(name.string)
            longer = [owner] if is_open and (owner.symbol or "").startswith(name[1]) else []
            owner = min([*longer, *candidates], key=partial(_distance, line))
            labelled.add(owner)
        elif head:
            strays.add(line)
        elif owners and _goes_on(owners[-1][0], group, lines):
            owner = owners[-1][0]
        owners.append((owner, group))
    gone: list[Subject] = []
    for owner, group in owners:
        line = group[0][0]
        if line in strays and owner in labelled:
            gone.append(Subject(owner.section, range(line, line), directives=group))
        else:
            owner.directives += group
    return gone


def _for_aliases(
    directives: list[Placed], subjects: list[Subject], document: Document
) -> list[Subject]:
    """One for each section whose aliases are checked: all of its functions may use the captures."""
    starts = [section.first for section in document.sections]
    found: dict[int, Subject] = {}
    for placed in directives:
        line, section = placed[0], bisect_right(starts, placed[0]) - 1
        found.setdefault(section, Subject(section, range(line, line))).directives.append(placed)
    for subject in (subject for subject in subjects if subject.section in found):
        for run, passages in subject.passages.items():
            found[subject.section].passages[run] += [
                one for one in passages if _ALIAS.match(one.lines[0])
            ]
            passages[:] = [one for one in passages if not _ALIAS.match(one.lines[0])]
    return [*found.values()]


def _is_head(placed: Placed) -> bool:
    directive = placed[1]
    return directive.kind == "LABEL" or (not directive.kind and bool(_HEAD.search(directive.text)))


def _distance(line: int, subject: Subject) -> int:
    return max(subject.lines.start - line, line - subject.lines.stop, 0)


def _subject_near(line: int, section: int, subjects: list[Subject], ends: list[int]) -> Subject:
    """The one around or below a line, or else the last of its section."""
    at = bisect_left(ends, line)
    return (
        subjects[at]
        if at < len(subjects) and subjects[at].section == section
        else subjects[max(at - 1, 0)]
    )


def _has_code(lines: list[str]) -> bool:
    return not all(map(is_blank, lines))


def _goes_on(subject: Subject, group: list[Placed], lines: list[str]) -> bool:
    """Whether directives stand below a subject, and not on top of what follows it."""
    first, last = group[0][0], group[-1][0]
    return subject.lines.stop <= first and not (
        _has_code(lines[subject.lines.stop : first]) or _has_code(lines[last : last + 2])
    )


def _groups(
    directives: list[Placed], lines: list[str], starts: list[int]
) -> Iterator[list[Placed]]:
    """Those with no IR between them, and at most one label."""
    group: list[Placed] = []
    has_head = False
    for placed in directives:
        line, above = placed[0], group[-1][0] if group else placed[0]
        is_apart = bisect_right(starts, above) != bisect_right(starts, line)
        if is_apart or _has_code(lines[above + 1 : line + 1]) or (has_head and _is_head(placed)):
            yield group
            group, has_head = [], False
        group.append(placed)
        has_head |= _is_head(placed)
    if group:
        yield group
