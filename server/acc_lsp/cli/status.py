"""Exit statuses."""

from typing import Final

SUCCESS: Final = 0
FINDINGS: Final = 1
REFUSED: Final = 1
FAILURE: Final = 2
INTERRUPTED: Final = 130
