"""Named tuples, for the places that make them by the hundred thousand."""

from typing import Final

record: Final = tuple.__new__
"""`record(Span, (1, 2))` takes every field, and is twice as fast as `Span(1, 2)`."""
