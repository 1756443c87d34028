"""Types as structures, read once for each distinct text.

An op keeps a type's text, which is interned; `parse` gives its structure. Builtin types are read
here, and a dialect's by the `TypeSpec` in its table.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from sys import intern
from typing import Any, Final, NamedTuple, NoReturn

from acc_lsp.dialect import registry, xdsl_bridge
from acc_lsp.dialect.releases import ALL, since
from acc_lsp.syntax.parsed import Signature
from acc_lsp.syntax.tokens import STRING, angle_end

BOUNDS: Final = "!acc.data_bounds_ty"
DECLARE_TOKEN: Final = "!acc.declare_token"
PRIVATE: Final = "!acc.private_type"
FUNCTION: Final = "("
"""The name of a function type."""

POINTER_LIKE: Final = 1
MAPPABLE: Final = 2

_FLOAT_WIDTHS: Final = {
    "f16": 16,
    "bf16": 16,
    "tf32": 19,
    "f32": 32,
    "f64": 64,
    "f80": 80,
    "f128": 128,
    "f4E2M1FN": 4,
    "f6E2M3FN": 6,
    "f6E3M2FN": 6,
    "f8E3M4": 8,
    "f8E4M3": 8,
    "f8E4M3FN": 8,
    "f8E4M3FNUZ": 8,
    "f8E4M3B11FNUZ": 8,
    "f8E5M2": 8,
    "f8E5M2FNUZ": 8,
    "f8E8M0FNU": 8,
    "f8E5M3FNU": 8,
}
_MAX_WIDTH: Final = (1 << 24) - 1
_MAX_DEPTH: Final = 40
"""What is nested deeper stays opaque, which keeps us clear of Python's limit on recursion."""

_SPACE: Final = re.compile(r"(?:\s++|//[^\n]*+)*+")
_HEAD: Final = re.compile(r"!(?:[\w$.]++|-(?!>))++|[A-Za-z_][\w$.]*+", re.ASCII)
_WORD: Final = re.compile(r"[A-Za-z_][\w$.]*+", re.ASCII)
_NUMBER: Final = re.compile(r"-?(?:0x[0-9a-fA-F]{1,100}+|[0-9]{1,100}+)")
_SIZE: Final = re.compile(r"[0-9]{1,100}+|\?")
_INTEGER: Final = re.compile(r"([su]?i)([0-9]{1,100})")
_STRING: Final = re.compile(STRING)
_RAW_PIECE: Final = re.compile(rf'{STRING}|->|[^"<>()\[\]{{}},-]++|.', re.DOTALL)
_ADDRESS_SPACE: Final = re.compile(r"#gpu\.address_space<\w+>")

Fields = dict[str, Any]


class Unsure(str):
    """A parameter that we keep as text. Another text may mean the same, so it never differs."""

    __slots__ = ()


class TypeProblem(NamedTuple):
    start: int
    end: int
    message: str
    dialect: str = ""
    """Is set if that dialect's table lacks the type's name."""


class _MalformedError(Exception):
    def __init__(self, problem: TypeProblem) -> None:
        self.problem = problem


class Type:
    __slots__ = ("depth", "fields", "is_opaque", "name", "only_in", "problem", "text", "traits")

    def __init__(self, text: str, name: str, fields: Fields | None, traits: int = 0) -> None:
        self.text = text
        self.name = name
        """`i`, `si`, `ui`, `f32`, `index`, `memref`, `!fir.ref`, `FUNCTION`; empty for an alias."""
        self.fields = fields or {}
        """Those whose names begin with `_` do not make it another type."""
        self.is_opaque = fields is None
        """An alias, a malformed type, or one that no table has."""
        self.traits = traits
        self.depth = 0
        """How deep other types nest in it."""
        self.problem: TypeProblem | None = None
        self.only_in: tuple[tuple[tuple[str, ...], str], ...] = ()
        """For each part that some releases lack: those that have it, and what the others say."""

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<type {self.text}>"

    def __getitem__(self, field: str) -> Any:
        return self.fields.get(field)

    @property
    def element(self) -> "Type | None":
        """What a pointer points to, or what a container holds."""
        return self.fields.get("element")

    @property
    def shape(self) -> tuple[int | None, ...] | None:
        """The sizes, with None for `?`. A scalar has no shape, and nor has an unranked array."""
        return self.fields.get("shape")

    @property
    def width(self) -> int:
        """In bits, of an integer or a float; otherwise 0."""
        return self.fields.get("width") or _FLOAT_WIDTHS.get(self.name, 0)

    @property
    def inputs(self) -> "tuple[Type, ...]":
        return tuple(self.fields.get("inputs", ()))

    @property
    def results(self) -> "tuple[Type, ...]":
        return tuple(self.fields.get("results", ()))

    @property
    def is_integer(self) -> bool:
        return self.name in ("i", "si", "ui")

    @property
    def is_signless(self) -> bool:
        return self.name == "i"

    @property
    def is_index(self) -> bool:
        return self.name == "index"

    @property
    def is_float(self) -> bool:
        return self.name in _FLOAT_WIDTHS

    @property
    def is_unknown(self) -> bool:
        """It, or its element at any depth, is an alias or malformed, so it may be anything."""
        inner: Type | None = self
        while inner is not None and inner.name:
            inner = inner.fields.get("element")
        return inner is not None


class TypeSpec(NamedTuple):
    """A dialect's type."""

    about: str
    read: "Callable[[TypeReader], Fields] | None" = None
    """Reads what follows the name. Without it, the type has no parameters."""
    traits: int = 0
    releases: tuple[str, ...] = ALL


class TypeReader:
    """Reads the text of one type. Every method first skips white space."""

    _active = 0
    """How many readers wait for an inner type."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0
        self.depth = 0
        self.limits: list[tuple[tuple[str, ...], str]] = []

    def _skip(self) -> int:
        if self.text[self.position : self.position + 1] in " \t\r\n/":
            found = _SPACE.match(self.text, self.position)
            self.position = found.end() if found else self.position
        return self.position

    def _take(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.text, self._skip())
        if found:
            self.position = found.end()
        return found[0] if found else ""

    def fail(self, message: str, start: int | None = None) -> NoReturn:
        """Blames the text from `start` to here, or else the next word."""
        end = self.position
        if start is None:
            start = min(self._skip(), len(self.text) - 1)
            word = _WORD.match(self.text, start)
            end = word.end() if word else start + 1
        raise _MalformedError(TypeProblem(start, end, message))

    def only_in(self, releases: tuple[str, ...], message: str) -> None:
        if releases != ALL:
            self.limits.append((releases, message))

    def peek(self, text: str) -> bool:
        start = self._skip()
        if not self.text.startswith(text, start):
            return False
        word = _WORD.match(self.text, start)
        return word is None or word[0] == text

    @property
    def at_digit(self) -> bool:
        start = self._skip()
        return self.text[start : start + 1].isdigit()

    def accept(self, text: str) -> bool:
        found = self.peek(text)
        self.position += len(text) if found else 0
        return found

    def expect(self, text: str, context: str = "") -> None:
        if not self.accept(text):
            self.fail(f"expected '{text}'{context}")

    def commas(self) -> Iterator[None]:
        yield
        while self.accept(","):
            yield

    def word(self) -> str:
        return self._take(_WORD) or self.fail("expected valid keyword")

    def integer(self) -> int:
        digits = self._take(_NUMBER) or self.fail("expected integer value")
        return int(digits, 16 if "x" in digits else 10)

    def string(self) -> str:
        """An empty one may have been taken out of the text as a name."""
        quoted = self._take(_STRING) or self.fail("expected string")
        return quoted[1:-1] or Unsure()

    def dimensions(self) -> tuple[int | None, ...]:
        """Any number of sizes, each followed by an `x`."""
        sizes: list[int | None] = []
        while size := self._take(_SIZE):
            sizes.append(None if size == "?" else int(size))
            self.times()
        return tuple(sizes)

    def times(self) -> None:
        if not self.text.startswith("x", self._skip()):
            self.fail("expected 'x' in dimension list")
        self.position += 1

    def raw(self) -> Unsure:
        """Any text up to a comma or a closing bracket of the list that it is in."""
        start, depth = self._skip(), 0
        while (piece := _RAW_PIECE.match(self.text, self.position)) is not None:
            if not depth and piece[0] in ",>)]}":
                break
            depth += (piece[0] in "<([{") - (piece[0] in ">)]}")
            self.position = piece.end()
        return Unsure(self.text[start : self.position].rstrip())

    def type(self) -> Type:
        start = self._skip()
        self._pass_type()
        TypeReader._active += 1
        try:
            text = self.text[start : self.position]
            inner = parse(text) if TypeReader._active < _MAX_DEPTH else Type(text, "", None)
        finally:
            TypeReader._active -= 1
        if problem := inner.problem:
            moved = problem._replace(start=start + problem.start, end=start + problem.end)
            raise _MalformedError(moved)
        self.limits += inner.only_in
        if inner.depth >= _MAX_DEPTH:
            return Type(text, "", None)
        self.depth = max(self.depth, inner.depth + 1)
        return inner

    def types(self, closer: str) -> tuple[Type, ...]:
        """A list that may be empty. It stops before `closer`."""
        return () if self.peek(closer) else tuple([self.type() for _ in self.commas()])

    def _pass_type(self) -> None:
        if self.peek("("):
            self._pass_parentheses()
            self.expect("->", " in function type")
            if self.peek("("):
                self._pass_parentheses()
                return
        name = self._take(_HEAD) or self.fail("expected non-function type")
        end = self.position
        if self.text.startswith("<", self._skip() if name in _BUILTIN else end):
            stop = len(self.text)
            end = angle_end(self.text, end - len(name), self.position + 1, stop) or stop
        self.position = end

    def _pass_parentheses(self) -> None:
        self.expect("(")
        for _ in self.commas():
            self.raw()
        self.expect(")")

    def whole(self) -> Type:
        text = self.text
        if self.accept("("):
            inputs = self.types(")")
            self.expect(")")
            self.expect("->", " in function type")
            results = self.types(")") if self.accept("(") else (self.type(),)
            return Type(text, FUNCTION, {"inputs": inputs, "results": results})
        name = self._take(_HEAD)
        if name.startswith("!"):
            return self._dialect_type(name)
        if name in _BUILTIN:
            self.expect("<", f" in {name} type")
            traits = POINTER_LIKE if name == "memref" else 0
            return Type(text, name, _BUILTIN[name](self), traits)
        if self.position < len(text):
            self.fail("expected non-function type", 0)
        if integer := _INTEGER.fullmatch(name):
            if int(integer[2]) > _MAX_WIDTH:
                self.fail(f"integer bitwidth is limited to {_MAX_WIDTH} bits", 0)
            return Type(text, integer[1], {"width": int(integer[2])})
        if name == "token":
            self.only_in(since("23"), "expected non-function type")
        elif name not in _FLOAT_WIDTHS and name not in ("index", "none"):
            self.fail("expected non-function type", 0)
        return Type(text, name, {})

    def _dialect_type(self, name: str) -> Type:
        text = self.text
        prefix, _, short = name[1:].partition(".")
        if not short and not self.peek("<"):
            return Type(text, "", None)
        table = registry.dialect_of(prefix)
        if not short:
            # `!dialect<name>` is another way to write `!dialect.name`.
            inside = text[self.position + 1 : -1].strip()
            if not _WORD.match(inside):
                return Type(text, "" if table else name, None)
            usual = parse(f"{name}.{inside}")
            return Type(text, "", None) if usual.problem else usual
        spec = table.types.get(short) if table else None
        if spec is None:
            if table and table.all_types:
                raise _MalformedError(TypeProblem(0, len(name), table.unknown_type(short), prefix))
            return Type(text, name, None)
        if table and spec.releases != ALL:
            self.only_in(spec.releases, table.unknown_type(short))
        return Type(text, name, spec.read(self) if spec.read else {}, spec.traits)


def wrapper(reader: TypeReader) -> Fields:
    """Reads `<T>`."""
    reader.expect("<")
    element = reader.type()
    reader.expect(">")
    return {"element": element}


def unchecked(reader: TypeReader) -> Fields:
    """Takes any parameters."""
    return {"body": Unsure(reader.text[reader.position :])}


def _element(reader: TypeReader, fits: Callable[[Type], object], message: str) -> Type:
    start = reader.position
    element = reader.type()
    if not (element.is_opaque or fits(element)):
        reader.fail(message, start)
    return element


def _is_scalar(type_: Type) -> bool:
    return type_.is_integer or type_.is_float or type_.is_index


def _shape(reader: TypeReader) -> tuple[int | None, ...] | None:
    if reader.accept("*"):
        reader.times()
        return None
    return reader.dimensions()


def _fits_memref(element: Type) -> bool:
    # Each release lets the types of more dialects in.
    return _is_scalar(element) or element.name.startswith(("complex", "vector", "memref", "!"))


def _memref(reader: TypeReader) -> Fields:
    shape = _shape(reader)
    element = _element(reader, _fits_memref, "invalid memref element type")
    fields: Fields = {"shape": shape, "element": element, "layout": None, "space": None}
    has_space = False
    while reader.accept(","):
        start = reader.position
        if reader.accept("strided"):
            fields["layout"] = _strided(reader, shape)
            continue
        written = reader.raw()
        if not written:
            reader.fail("expected list element")
        if written.startswith("affine_map"):
            fields["layout"] = _Map(written)
        elif written[0] == "#" and not _ADDRESS_SPACE.fullmatch(written):
            # An alias, or another dialect's attribute, may be a layout or a memory space.
            fields |= {"layout": fields["layout"] or written, "space": written}
        elif written[0] in "%^=:*?" or (
            _WORD.fullmatch(written) and written not in ("true", "false")
        ):
            reader.fail("expected attribute value", start)
        elif has_space:
            reader.fail("multiple memory spaces specified in memref type", start)
        else:
            fields["space"], has_space = _memory_space(written), True
    if not reader.accept(">"):
        reader.fail("expected ',' or '>' in memref type")
    return fields


class _Map(Unsure):
    """An affine map as a layout."""

    __slots__ = ()


def _memory_space(written: Unsure) -> object:
    if written.isdecimal() and len(written) < 100:
        return int(written) or None
    return str(written) if written[0] == "#" else written


def _strided(reader: TypeReader, shape: tuple[int | None, ...] | None) -> object:
    """The strides and the offset, with None for `?`."""

    def number() -> int | None:
        if not (reader.peek("?") or _NUMBER.match(reader.text, reader.position)):
            reader.fail("expected a 64-bit signed integer or '?'")
        return None if reader.accept("?") else reader.integer()

    start = reader.position
    reader.expect("<", " after 'strided'")
    reader.expect("[")
    strides = () if reader.peek("]") else tuple([number() for _ in reader.commas()])
    reader.expect("]")
    offset: int | None = 0
    if reader.accept(","):
        reader.expect("offset", " after comma")
        reader.expect(":", " after 'offset'")
        offset = number()
    reader.expect(">")
    if shape is None:
        reader.fail("cannot have affine map for unranked memref type", start)
    if len(strides) != len(shape):
        reader.fail("expected the number of strides to match the rank", start)
    return strides, offset


def _tensor(reader: TypeReader) -> Fields:
    def fits(element: Type) -> bool:
        return _is_scalar(element) or element.name.startswith(("complex", "vector", "!"))

    shape, element = _shape(reader), _element(reader, fits, "invalid tensor element type")
    encoding = reader.raw() if reader.accept(",") else None
    reader.expect(">", " in tensor type")
    return {"shape": shape, "element": element, "encoding": encoding}


def _vector(reader: TypeReader) -> Fields:
    start = reader.position
    shape: list[int] = []
    scalable: list[bool] = []
    while (is_scalable := reader.accept("[")) or reader.at_digit:
        size = _SIZE.match(reader.text, reader.position)
        if size is None or size[0] == "?":
            reader.fail("invalid dimension")
        reader.position = size.end()
        if is_scalable and not reader.accept("]"):
            reader.fail("missing ']' closing scalable dimension")
        reader.times()
        shape.append(int(size[0]))
        scalable.append(is_scalable)
    if 0 in shape:
        sizes = ", ".join(map(str, shape))
        reader.fail(f"vector types must have positive constant sizes but got {sizes}", start)
    message = "failed to verify 'elementType': VectorElementTypeInterface instance"
    element = _element(reader, lambda one: _is_scalar(one) or one.name[0] == "!", message)
    reader.expect(">", " in vector type")
    return {"shape": tuple(shape), "element": element, "scalable": tuple(scalable)}


def _complex(reader: TypeReader) -> Fields:
    message = "invalid element type for complex"
    element = _element(reader, lambda one: one.is_integer or one.is_float, message)
    reader.expect(">", " in complex type")
    return {"element": element}


def _tuple(reader: TypeReader) -> Fields:
    members = reader.types(">")
    reader.expect(">", " in tuple type")
    return {"members": members}


_BUILTIN: Final[dict[str, Callable[[TypeReader], Fields]]] = {
    "memref": _memref,
    "tensor": _tensor,
    "vector": _vector,
    "complex": _complex,
    "tuple": _tuple,
}


@lru_cache(maxsize=1 << 14)
def parse(text: str) -> Type:
    reader = TypeReader(text)
    try:
        type_ = reader.whole()
    except _MalformedError as error:
        type_ = Type(text, "", None)
        type_.problem = error.problem
    type_.depth = max(type_.depth, reader.depth)
    if reader.limits:
        type_.only_in = (*type_.only_in, *dict.fromkeys(reader.limits))
    return type_


def differ(left: Type | str, right: Type | str) -> bool:
    """Whether two types, with their aliases expanded, are certainly not the same."""
    if left == right:
        return False
    left = parse(left) if isinstance(left, str) else left
    right = parse(right) if isinstance(right, str) else right
    if not (left.name and right.name):
        return False
    if left.name != right.name:
        return True
    if left.is_opaque or right.is_opaque:
        return False
    names = (name for name in left.fields.keys() | right.fields.keys() if name[0] != "_")
    return any(values_differ(left[name], right[name]) for name in names)


def lists_differ(left: Sequence[Type], right: Sequence[Type]) -> bool:
    return len(left) != len(right) or any(map(differ, left, right))


def values_differ(left: object, right: object) -> bool:
    """As `differ`, for the fields of types."""
    if isinstance(left, _Map) or isinstance(right, _Map):
        return _layouts_differ(left, right)
    if isinstance(left, Unsure) or isinstance(right, Unsure):
        return False
    if isinstance(left, Type) and isinstance(right, Type):
        return differ(left, right)
    if isinstance(left, tuple) and isinstance(right, tuple):
        return len(left) != len(right) or any(map(values_differ, left, right))
    return left != right


def _layouts_differ(left: object, right: object) -> bool:
    """An identity map is the same as no layout. LLVM simplifies others, so they stay unsure."""
    other = right if isinstance(left, _Map) else left
    if other is None:
        return xdsl_bridge.permutes(str(left or right))
    return isinstance(other, tuple)


def signature(type_: Type) -> Signature | None:
    """A function type, as texts."""
    inputs, results = (
        tuple([intern(one.text) for one in part]) for part in (type_.inputs, type_.results)
    )
    return Signature(inputs, results) if type_.name == FUNCTION else None


def sizes_differ(left: Collection[int | None], right: Collection[int | None]) -> bool:
    """Whether no values for the `?`s make them equal."""
    return len(left) != len(right) or any(
        None not in pair and pair[0] != pair[1] for pair in zip(left, right, strict=True)
    )


# Short ways to ask about a type's text. An answer of None means that we cannot tell.


def head(text: str) -> str:
    """`memref` for `memref<4xf32>`, and `(` for a function type. It works on any token."""
    return FUNCTION if text.startswith("(") else text.partition("<")[0].rstrip()


def is_alias(text: str) -> bool:
    return text.startswith("!") and "." not in text and "<" not in text


def is_integer(text: str) -> bool:
    return parse(text).is_integer


def is_float(text: str) -> bool:
    return parse(text).is_float


def _has_trait(text: str, trait: int) -> bool | None:
    type_ = parse(text)
    return None if type_.is_opaque else bool(type_.traits & trait)


def is_pointer_like(text: str) -> bool | None:
    return _has_trait(text, POINTER_LIKE)


def is_mappable(text: str) -> bool | None:
    return _has_trait(text, MAPPABLE)


def dimensions(text: str) -> list[int | None] | None:
    """A ranked memref's, tensor's or vector's sizes, with None for `?`."""
    type_ = parse(text)
    return list(type_.shape) if type_.name in _BUILTIN and type_.shape is not None else None


def element(text: str) -> str | None:
    """What a pointer points to, or what a memref, tensor or vector holds."""
    type_ = parse(text)
    has_one = type_.traits & POINTER_LIKE or type_.name in ("tensor", "vector")
    return type_.element.text if has_one and type_.element else None
