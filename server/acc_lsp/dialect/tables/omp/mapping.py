"""The OpenMP ops that say how a variable is mapped to a device."""

from typing import TYPE_CHECKING, Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect.effects import PURE, Effects
from acc_lsp.dialect.schema import custom
from acc_lsp.dialect.tables.omp.clauses import POINTER, constant, part, value
from acc_lsp.dialect.tables.omp.constructs import row
from acc_lsp.syntax.parsed import Attribute, Kind

if TYPE_CHECKING:
    from acc_lsp.dialect.printing import Printing
    from acc_lsp.dialect.reading import Reading

_FLAGS: Final = """none storage to from always del return_param priv literal implicit close present
    ompx_hold attach attach_always attach_none attach_auto ref_ptr ref_ptee ref_ptr_ptee
    is_device_ptr"""
MAP_FLAGS: Final = _FLAGS.split()
_WORDS: Final = {"del": "delete", "priv": "private"}
"""The flags that custom form writes in another way."""
_UNSET: Final = c.BOOL._replace(default="false")
_BOUNDS: Final = c.exactly(
    "Type for representing omp map clause bounds information", "!omp.map_bounds_ty"
)


def _read_flags(reading: "Reading") -> None:
    cursor = reading.cursor
    cursor.expect("(")
    # LLVM passes over a word that it does not know.
    words = {cursor.word() for _ in cursor.commas()}
    cursor.expect(")")
    words |= {"to", "from"} if "tofrom" in words else set()
    flags = [flag for flag in MAP_FLAGS[1:] if _WORDS.get(flag, flag) in words] or ["none"]
    made = reading.made("map_type", Kind.DIALECT, flags[0], "omp.clause_map_flags")
    made.items = [Attribute(Kind.DIALECT, made.span, flag, made.type) for flag in flags]


def _print_flags(printing: "Printing") -> None:
    words = ", ".join(_WORDS.get(flag.value, flag.value) for flag in printing.items("map_type"))
    printing.glue()
    printing.write(f"({words.replace('to, from', 'tofrom')})")


def _read_capture(reading: "Reading") -> None:
    reading.syntax("$map_capture_type")


def _print_capture(printing: "Printing") -> None:
    printing.glue()
    printing.write(f"({''.join(kind.value for kind in printing.items('map_capture_type'))})")


def _read_members(reading: "Reading") -> None:
    cursor = reading.cursor
    reading.syntax("`(` $members `:`")
    first = cursor.index
    paths = [cursor.attribute() for _ in cursor.commas()]
    reading.set("members_index", cursor.array(cursor.since(first), paths))
    reading.syntax("`:` type($members) `)`")


def _print_members(printing: "Printing") -> None:
    printing.syntax("`(` $members `:`")
    printing.write(", ".join(map(printing.source, printing.items("members_index"))))
    printing.syntax("`:` type($members) `)`")


OPS: Final = [
    row(
        "map.bounds",
        "The part of one dimension of an array that is mapped, counted from 0.",
        [
            value(name, name, c.INTEGER)
            for name in ("lower_bound", "upper_bound", "extent", "stride", "start_idx")
        ],
        results={"result": _BOUNDS},
        attributes={"stride_in_bytes?": _UNSET},
        effects=PURE,
    ),
    row(
        "map.info",
        "Says how one variable is mapped to a device.",
        [
            value("var_ptr_ptr", "var_ptr_ptr", POINTER),
            constant("mapper", "mapper_id", c.FLAT_SYMBOL),
            part(
                "members",
                "(%v, ... : [N], ... : T, ...)",
                _read_members,
                {"members*": POINTER},
                {"members_index?": c.ARRAY},
                _print_members,
            ),
            value("bounds", "bounds", _BOUNDS, "*"),
        ],
        [
            "`var_ptr` `(` $var_ptr `:` type($var_ptr) `,` $var_type `)` `map_clauses`",
            custom(_read_flags, _print_flags, "(to | from | tofrom | always | ..., ...)"),
            "`capture`",
            custom(_read_capture, _print_capture, "(ByRef | ByCopy)"),
        ],
        "`->` type($omp_ptr) attr-dict",
        operands={"var_ptr": POINTER},
        results={"omp_ptr": POINTER},
        attributes={
            "var_type": c.TYPE,
            "map_type": c.enum("omp.clause_map_flags", "Map types and modifiers tied to data maps"),
            "map_capture_type": c.enum("omp.variable_capture_kind", "variable capture kind"),
            "name?": c.STRING,
            "partial_map?": _UNSET,
        },
        effects=Effects(views="var_ptr"),
    ),
]
