"""Chooses the prefix for each new directive, when several `RUN` lines check one test."""

from collections.abc import Collection
from typing import NamedTuple

from acc_lsp.toolchain.lit.writing import Check


class Reader(NamedTuple):
    """A FileCheck command that reads the test, after substitutions."""

    words: list[str]
    prefixes: tuple[str, ...]
    output: str


def families(readers: list[Reader]) -> list[list[Reader]]:
    """Two that share a prefix are in one family, whose directives mean nothing to the others."""
    found: list[list[Reader]] = []
    for reader in readers:
        mine = set(reader.prefixes)
        related = [one for one in found if any(mine.intersection(r.prefixes) for r in one)]
        found = [one for one in found if one not in related]
        found.append([*(other for one in related for other in one), reader])
    return found


def with_prefixes(
    readers: list[Reader], checks: list[list[Check]], wanted: Collection[str] = ()
) -> list[tuple[str, Check]] | None:
    """Each reader reads its own `checks` from the result. None if the prefixes do not allow it.

    What all have in common is written once. After the label, `wanted` prefixes come first.
    """
    parts = zip(*map(_around_the_label, checks), strict=True)
    covers = [
        _cover(readers, part, wanted if number == 2 else ()) for number, part in enumerate(parts)
    ]
    if any(cover is None for cover in covers):
        return None
    return [one for cover in covers for one in cover or ()]


def _around_the_label(checks: list[Check]) -> tuple[list[Check], list[Check], list[Check]]:
    at = next((number for number, check in enumerate(checks) if check.kind == "LABEL"), None)
    return ([], [], checks) if at is None else (checks[:at], [checks[at]], checks[at + 1 :])


def _cover(
    readers: list[Reader], checks: tuple[list[Check], ...], wanted: Collection[str]
) -> list[tuple[str, Check]] | None:
    audiences: dict[str, set[int]] = {}
    for number, reader in enumerate(readers):
        for prefix in reader.prefixes:
            audiences.setdefault(prefix, set()).add(number)
    written = [[(check.kind, check.pattern) for check in one] for one in checks]
    waiting = {number for number, one in enumerate(checks) if one}
    found: list[tuple[str, Check]] = []
    for prefix in sorted(audiences, key=lambda one: (one not in wanted, -len(audiences[one]))):
        audience = audiences[prefix]
        first = min(audience)
        if audience <= waiting and all(written[number] == written[first] for number in audience):
            waiting -= audience
            found += [(prefix, check) for check in checks[first]]
    return None if waiting else found
