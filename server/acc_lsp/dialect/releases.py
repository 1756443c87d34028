"""The LLVM releases whose acc dialect we read."""

from typing import Final

AUTO: Final = "auto"
V22: Final = "22"
V23: Final = "23"
MAIN: Final = "main"

ALL: Final = (V22, V23, MAIN)
SINCE_23: Final = (V23, MAIN)
BEFORE_MAIN: Final = (V22, V23)
ONLY_MAIN: Final = (MAIN,)

# The codes of a rejection. No file can mix spellings, but under `auto` it may mix features.
WRONG_SPELLING: Final = "wrong-spelling"
NOT_IN_RELEASE: Final = "not-in-release"
