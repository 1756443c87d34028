"""The LLVM releases that we read, oldest first, each with the features that it adds.

Other code passes a release around by its name, and asks `has` about a feature. A fact that holds
from one released version on needs no feature: it can ask for `since("23")`.
"""

from collections.abc import Iterable
from enum import Enum
from functools import cache
from typing import Final, NamedTuple


class Feature(Enum):
    CLAUSES = "Inherent attributes are written as clauses or properties, not in the dictionary."
    DOTTED_ENUMS = "Every enum is written `#acc.name<case>`, and none `#acc<name case>`."
    SYMBOL_VISIBILITY = "An acc symbol may have a visibility before its name."
    CHECKED_BIND = "`bind` takes only symbols and strings."
    BARE_DEVICE_LISTS = "A list of devices without values, as in `async([...])`, is read back."
    GROUPED_WAITS = "Every op with `wait` takes it in groups with device types."
    SYNTHETIC_DATA = "Data ops have the flag `synthetic`."
    SOURCE_EXTENT = "`acc.bounds` has `sourceExtent`."
    MAP_INFO = "`acc.map_info` and its attributes exist."
    GPU_SCHEDULING = "Attributes say how a loop is spread over a GPU; reductions take bounds."
    DEVICE_RUNTIME = "The compiler's own runtime and intrinsics are valid on the device."
    ROUTINES_NEED_BODIES = "`acc-implicit-routine` refuses a callee that has no body."
    HOISTS_EXTERNAL_CONSTANTS = "`acc-implicit-declare` hoists a constant from another file."
    KEEPS_NOHOST_FUNCTIONS = "`acc-routine-lowering` keeps the original of a `nohost` routine."


class Release(NamedTuple):
    name: str
    title: str
    adds: tuple[Feature, ...] = ()
    is_final: bool = True
    """It can gain no more ops, so a name that our tables lack is an error."""


RELEASES: Final = (
    Release("22", "LLVM 22"),
    Release("23", "LLVM 23"),
    Release(
        "main",
        "LLVM main",
        (
            Feature.CLAUSES,
            Feature.DOTTED_ENUMS,
            Feature.SYMBOL_VISIBILITY,
            Feature.CHECKED_BIND,
            Feature.BARE_DEVICE_LISTS,
            Feature.GROUPED_WAITS,
            Feature.SYNTHETIC_DATA,
            Feature.SOURCE_EXTENT,
            Feature.MAP_INFO,
            Feature.GPU_SCHEDULING,
            Feature.DEVICE_RUNTIME,
            Feature.ROUTINES_NEED_BODIES,
            Feature.HOISTS_EXTERNAL_CONSTANTS,
            Feature.KEEPS_NOHOST_FUNCTIONS,
        ),
        is_final=False,
    ),
)

AUTO: Final = "auto"
ALL: Final = tuple(release.name for release in RELEASES)
OLDEST: Final = ALL[0]
NEWEST: Final = ALL[-1]
FINAL: Final = tuple(release.name for release in RELEASES if release.is_final)

# The codes of a rejection. No file can mix spellings, but under `auto` it may mix features.
WRONG_SPELLING: Final = "wrong-spelling"
NOT_IN_RELEASE: Final = "not-in-release"


def since(release: str) -> tuple[str, ...]:
    return ALL[ALL.index(release) :]


def before(release: str) -> tuple[str, ...]:
    return ALL[: ALL.index(release)]


@cache
def having(feature: Feature) -> tuple[str, ...]:
    return since(next(release.name for release in RELEASES if feature in release.adds))


def lacking(feature: Feature) -> tuple[str, ...]:
    return before(having(feature)[0])


def has(release: str, feature: Feature) -> bool:
    return release in having(feature)


def common(first: Iterable[str], second: Iterable[str]) -> tuple[str, ...]:
    shared = set(first) & set(second)
    return tuple(release for release in ALL if release in shared)


def title(release: str) -> str:
    return RELEASES[ALL.index(release)].title


def likeliest(rejections: Iterable[tuple[str, str, int]]) -> str:
    """The release that a text was written for, from how many ops each rejects, and with what code.

    The spelling goes by the majority, so that one op in the other spelling is the error. Of the
    releases with that spelling, it is the oldest that lacks least.
    """
    counts = {release: {WRONG_SPELLING: 0, NOT_IN_RELEASE: 0} for release in ALL}
    for release, code, count in rejections:
        counts[release][code] += count

    def misspelt(releases: tuple[str, ...]) -> int:
        return min(counts[release][WRONG_SPELLING] for release in releases)

    spelt_so = min(lacking(Feature.CLAUSES), having(Feature.CLAUSES), key=misspelt)
    return min(spelt_so, key=lambda release: sum(counts[release].values()))
