"""The only door to xDSL. Importing it takes a quarter of a second, so that waits until needed."""

from functools import cache, lru_cache
from sys import intern
from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    from xdsl.context import Context
    from xdsl.parser import Parser

# xDSL reads a few thousand lines a second. Longer texts stay unknown.
_MAX_LENGTH: Final = 20_000


@cache
def _context() -> "Context":
    from xdsl.context import Context
    from xdsl.dialects import get_all_dialects

    context = Context(allow_unregistered=True)
    for name, factory in get_all_dialects().items():
        context.register_dialect(name, factory)
    context.load_registered_dialect("builtin")
    return context


def _parser(text: str) -> "Parser":
    from xdsl.parser import Parser

    if len(text) > _MAX_LENGTH:
        raise ValueError("too long for xDSL")
    return Parser(_context(), text)


@lru_cache(maxsize=4096)
def permutes(affine_map: str) -> bool:
    """Whether a map surely does something other than give its dimensions in their order."""
    from xdsl.dialects.builtin import AffineMapAttr
    from xdsl.ir.affine import AffineDimExpr, AffineMap

    try:
        found = _parser(affine_map).parse_attribute()
    except Exception:  # xDSL raises many kinds, assertions among them
        return False
    if not isinstance(found, AffineMapAttr):
        return False
    # LLVM simplifies an expression such as `d0 + 0`, so only plain dimensions are sure.
    is_plain = all(isinstance(result, AffineDimExpr) for result in found.data.results)
    return is_plain and found.data.results != AffineMap.identity(found.data.num_dims).results


@lru_cache(maxsize=4096)
def result_types(text: str) -> tuple[str, ...] | None:
    """Of one op without regions. None where xDSL cannot read it."""
    try:
        op = _parser(text).parse_op()
    except Exception:
        return None
    return tuple([intern(str(result.type)) for result in op.results])
