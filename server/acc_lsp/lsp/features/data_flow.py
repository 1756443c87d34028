"""The command that gives the data flow, for an editor to draw."""

from typing import Final

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from acc_lsp.lsp.documents import Json, OpenDocument
from acc_lsp.lsp.loop import Pausing
from acc_lsp.lsp.schemas import (
    BOOLEAN,
    COUNT,
    POSITION,
    RANGE,
    STRING,
    Schema,
    array,
    command,
    record,
)
from acc_lsp.lsp.server import Server

DATA_FLOW: Final = "acc-lsp.dataFlow"


def _one_of(cases: str, description: str, *, or_null: bool = False) -> Schema:
    return {"enum": [*cases.split(), *([None] if or_null else [])], "description": description}


def _or_null(type_: str, description: str) -> Schema:
    return {"type": [type_, "null"], "description": description}


_PLACE: Final = {"range": RANGE, "source": _or_null("string", "Such as `main.f90:14`.")}
_EVENT: Final = record(
    order=COUNT | {"description": "Its place among the events of all the function's variables."},
    kind=_one_of(
        "map unmap keep to-device to-host read write allocate free unknown",
        "With `keep`, at most a reference count changes.",
    ),
    side=_one_of("host device", "Whose copy it is about."),
    text=STRING,
    mapped=_or_null("boolean", "After the event. Null where that is not certain."),
    latest=_one_of("host device both", "Which copy has the latest value after it.", or_null=True),
    queue=_or_null("string", "A number, `default`, or `?` for one that is not constant."),
    fault=_or_null("string", "The code of a rule that has a finding there."),
    **_PLACE,
)
_USE: Final = record(
    name=STRING, clause=STRING, implicit=BOOLEAN, why=STRING, effects=array(STRING)
)
_ROUTINE: Final = _or_null("string", "The level of the function's routine. Null if it has none.")
_FUNCTION: Final = record(
    name=STRING,
    symbol=STRING,
    **_PLACE,
    variables=array(record(name=STRING, range=RANGE, events=array(_EVENT))),
    constructs=array(record(name=STRING, **_PLACE, variables=array(_USE))),
    loops=array(
        record(levels=array(STRING), mode={"enum": ["independent", "seq", "auto"]}, **_PLACE)
    ),
    calls=array(record(callee=STRING, routine=_ROUTINE, **_PLACE)),
)
_NODE: Final = record(
    id=COUNT, name=STRING, kind={"enum": ["construct", "function"]}, level=_ROUTINE, range=RANGE
)
_EDGE: Final = record(
    **{"from": COUNT, "to": COUNT},
    level=_or_null("string", "The finest level of the loops around the call."),
    range=RANGE,
)
RESULT: Final = record(
    functions=array(_FUNCTION), callGraph=record(nodes=array(_NODE), edges=array(_EDGE))
)
"""Also what `acc-lsp report --format json` prints."""

SCHEMAS: Final = {
    DATA_FLOW: command(
        "The timelines of the variables of the function at `position`, or of all functions that "
        "use OpenACC, and the calls that the device makes from there.",
        record("position", uri=STRING, position=POSITION),
        RESULT,
    )
}


def register(server: Server) -> None:
    @server.document_command(DATA_FLOW)
    def flow(opened: OpenDocument, argument: Json) -> Pausing[Json]:
        from acc_lsp.ide.flow.json_form import data_flow

        given, position = argument.get("position"), None
        try:
            position = None if given is None else opened.position(types.Position(**given))
        except (TypeError, ValueError):
            raise JsonRpcInvalidParams(
                "expected a `position` with a line and a character"
            ) from None
        return (yield from data_flow(opened.document, opened.json_range, position))
