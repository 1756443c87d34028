"""The parts from which the commands' JSON Schemas are built."""

from typing import Any, Final

Schema = dict[str, Any]

STRING: Final[Schema] = {"type": "string"}
BOOLEAN: Final[Schema] = {"type": "boolean"}
COUNT: Final[Schema] = {"type": "integer", "minimum": 0}


def record(*optional: str, **properties: Schema) -> Schema:
    required = [name for name in properties if name not in optional]
    return {"type": "object", "properties": properties, "required": required}


def array(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def command(description: str, argument: Schema, result: Schema, *, least: int = 1) -> Schema:
    """An object with a command's `arguments`, of which it takes one, and its `result`."""
    arguments = array(argument) | {"minItems": least, "maxItems": 1}
    return {"description": description, **record(arguments=arguments, result=result)}


POSITION: Final = record(line=COUNT, character=COUNT)
RANGE: Final = record(start=POSITION, end=POSITION)
