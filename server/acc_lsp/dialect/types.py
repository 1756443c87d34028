"""Questions about types. A type is its text, and an answer of None means that we cannot tell."""

import re
from functools import lru_cache
from typing import Final

from acc_lsp.dialect import xdsl_bridge

BOUNDS: Final = "!acc.data_bounds_ty"
DECLARE_TOKEN: Final = "!acc.declare_token"
PRIVATE: Final = "!acc.private_type"

_INTEGER: Final = re.compile(r"[su]?i[0-9]+")
_FLOAT: Final = re.compile(r"b?f16|t?f32|f64|f80|f128|f[468]E[0-9]M[0-9]\w*")
_SCALAR: Final = rf"(?:{_INTEGER.pattern}|{_FLOAT.pattern}|index)"
_PLAIN: Final = re.compile(
    rf"{_SCALAR}|none|token|(?:memref|tensor)<(?:\*x|(?:[0-9]++x|\?x)*+){_SCALAR}>"
    rf"|vector<(?:[1-9][0-9]*+x)*+{_SCALAR}>|complex<(?:{_INTEGER.pattern}|{_FLOAT.pattern})>"
)
_SHAPED: Final = re.compile(
    r"(?:memref|tensor|vector)\s*<\s*((?:(?:[0-9]++|[?*])\s*+x\s*+)*+)(.*)>", re.S
)
_ELEMENT: Final = re.compile(r"[\w!.]++(?:<.*>)?(?=\s*(?:,|$))", re.S)
_WITHOUT_DIALECTS: Final = re.compile(r"[\w<>?*\s]*")
_SCALAR_CONTAINER: Final = re.compile(r'((?:memref|tensor|vector|complex)\s*<[^!#"(<>,/]*+)[,>]')
_ALIAS: Final = re.compile(r"[!#][\w$-]++(?![.<])")
_FIR_POINTERS: Final = frozenset({"!fir.ref", "!fir.ptr", "!fir.heap", "!fir.llvm_ptr"})
_POINTERS: Final = _FIR_POINTERS | {"memref", "!llvm.ptr"}
_MAPPABLE: Final = frozenset({"!fir.ref", "!fir.ptr", "!fir.heap", "!fir.box", "!fir.class"})
_PLAIN_VALUES: Final = frozenset(
    {BOUNDS, DECLARE_TOKEN, "!fir.logical", "!fir.char", "!fir.array", "!fir.type", "!fir.shape"}
)
_RECORD: Final = re.compile(r"(!fir\.type<[^<>{(,]++)|[<>]")


def head(type_: str) -> str:
    """`memref` for `memref<4xf32>`, and `(` for a function type."""
    return "(" if type_.startswith("(") else type_.partition("<")[0].rstrip()


def is_alias(type_: str) -> bool:
    return type_.startswith("!") and "." not in type_ and "<" not in type_


def is_integer(type_: str) -> bool:
    return _INTEGER.fullmatch(type_) is not None


def is_float(type_: str) -> bool:
    return _FLOAT.fullmatch(type_) is not None


def is_pointer_like(type_: str) -> bool | None:
    name = head(type_)
    if name in _POINTERS:
        return True
    return False if name in _MAPPABLE or _is_plain_value(name) else None


def is_mappable(type_: str) -> bool | None:
    name = head(type_)
    if name in _MAPPABLE:
        return True
    return False if name in _POINTERS or _is_plain_value(name) else None


def _is_plain_value(name: str) -> bool:
    return name in _PLAIN_VALUES or not name.startswith("!")


def dimensions(type_: str) -> list[int | None] | None:
    """A ranked memref's, tensor's or vector's sizes, with None for `?`."""
    shaped = _SHAPED.fullmatch(type_)
    if not shaped or "*" in shaped[1] or shaped[2].startswith("["):
        return None
    return read_sizes(shaped[1])


def read_sizes(text: str) -> list[int | None]:
    """From a text such as `4x?x`."""
    sizes = [size.strip() for size in text.split("x")[:-1]]
    return [None if size == "?" else int(size[:30]) for size in sizes]


def sizes_differ(left: list[int | None], right: list[int | None]) -> bool:
    """Whether that is certain."""
    return len(left) != len(right) or any(
        None not in pair and pair[0] != pair[1] for pair in zip(left, right, strict=True)
    )


def element(type_: str) -> str | None:
    """What a pointer points to, or what a shaped type holds."""
    if head(type_) in _FIR_POINTERS:
        inner = type_[type_.find("<") + 1 : -1].strip()
        return inner.removesuffix("volatile").rstrip(", ") or None
    shaped = _SHAPED.fullmatch(type_)
    found = _ELEMENT.match(shaped[2]) if shaped else None
    if not found or (found[0].count("<") > 1 and "," in found[0]):
        return None
    return found[0]


def is_malformed(type_: str) -> bool:
    """Judges only builtin types, up to any layout or attribute: there xDSL agrees with LLVM."""
    if container := _SCALAR_CONTAINER.match(type_):
        type_ = f"{container[1]}>"
    if _PLAIN.fullmatch(type_) or not (container or _WITHOUT_DIALECTS.fullmatch(type_)):
        return False
    return len(type_) < 200 and xdsl_bridge.parse_type("".join(type_.split())) is None


@lru_cache(maxsize=4096)
def differ(left: str, right: str) -> bool:
    """Whether two types, with their aliases expanded, are certainly not the same."""
    if left == right or is_alias(left) or is_alias(right):
        return False
    if _PLAIN.fullmatch(left) and _PLAIN.fullmatch(right):
        return True
    if head(left) != head(right):
        # `!dialect<name>` is another way to write `!dialect.name`.
        return all("." in head(type_) or not type_.startswith("!") for type_ in (left, right))
    both = left + right
    # Strings and symbols may have been taken out of the text as names.
    if '"' in both or "@" in both or _ALIAS.search(both):
        return False
    left, right = _without_record_fields(left), _without_record_fields(right)
    if "".join(left.split()) == "".join(right.split()):
        return False
    if head(left) in _MAPPABLE | _FIR_POINTERS and "," not in left + right:
        inner_left, inner_right = (text[text.find("<") + 1 : -1].strip() for text in (left, right))
        return left.count("<") < 50 and differ(inner_left, inner_right)
    return _differ_in_xdsl(left, right)


def _differ_in_xdsl(left: str, right: str) -> bool:
    # Only a dialect knows which of its parameters have defaults, and so may be left out.
    known = re.sub(r"![fh]l?f?ir\.|!llvm\.ptr|!acc\.", "", left + right)
    if any(mark in known for mark in ("!", "#", "affine_map", "strided")):
        return False
    structured = [xdsl_bridge.parse_type(_without_defaults(text)) for text in (left, right)]
    return (
        structured[0] is not None and structured[1] is not None and structured[0] != structured[1]
    )


def _without_defaults(type_: str) -> str:
    """Drops what LLVM takes for granted but xDSL keeps: memory space 0, and a length of 1."""
    type_ = re.sub(r"\s*x\s*", "x", type_)
    type_ = re.sub(r"(?<=!llvm\.ptr)<\s*0\s*>", "", type_)
    type_ = re.sub(r"(!fir\.char<\s*[0-9]+)\s*,\s*1\s*>", r"\1>", type_)
    return re.sub(r",\s*0\s*(?::\s*\w+\s*)?>", ">", type_) if "memref" in type_ else type_


def _without_record_fields(type_: str) -> str:
    """A derived type is known by its name, and flang lists its fields only once in a type."""
    if "!fir.type<" not in type_:
        return type_
    kept: list[str] = []
    done = depth = 0
    for found in _RECORD.finditer(type_):
        if depth:
            depth += -1 if found[0] == ">" and type_[found.start() - 1] != "-" else found[0] != ">"
            done = found.start()
        elif found[1]:
            kept.append(type_[done : found.end()])
            depth = 1
    return "".join(kept) + type_[done:]
