"""Writes the files that come from the code: `python -m tools.generate [NAME ...]`."""

import json
import pkgutil
import sys
from importlib import import_module

from acc_lsp import lsp
from acc_lsp.checks.rule import RULES
from acc_lsp.checks.selection import GROUPS
from acc_lsp.cli.formats import json_report
from acc_lsp.lsp.features import data_flow
from acc_lsp.project.settings import OPTIONS
from tests.support.corpus import ROOT
from tools.dialect_page import dialect_page
from tools.rules_page import rules_page


def _schema_file(schema):
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | schema, indent=2) + "\n"


def _option_schema(option):
    if option.choices:
        numbers = [int(choice) for choice in option.choices if choice.isdigit()]
        return {"description": option.description, "enum": [*option.choices, *numbers]}
    item = {"$ref": "#/$defs/rule"} if option.key in ("select", "ignore") else {"type": "string"}
    item = {"type": "array", "items": item} if option.is_grouped else item
    return {"description": option.description, "type": "array", "items": item}


def _settings_schema():
    return {
        "title": "acc-lsp.toml, or [tool.acc-lsp] in pyproject.toml",
        "type": "object",
        "properties": {option.key: _option_schema(option) for option in OPTIONS},
        "additionalProperties": False,
        "$defs": {"rule": {"enum": [*GROUPS, *sorted(RULES)]}},
    }


def _command_schemas():
    """Each module of the server describes its own commands."""
    names = (found.name for found in pkgutil.walk_packages(lsp.__path__, f"{lsp.__name__}."))
    tables = (getattr(import_module(name), "SCHEMAS", {}) for name in names)
    return dict(sorted((name, schema) for table in tables for name, schema in table.items()))


def _commands_schema():
    return {
        "title": "Calls of the server's commands, by name: the arguments and the result of each",
        "type": "object",
        "properties": _command_schemas(),
        "additionalProperties": False,
    }


GENERATED = {
    "docs/dialect.md": dialect_page,
    "docs/rules.md": rules_page,
    "schemas/settings.json": lambda: _schema_file(_settings_schema()),
    "schemas/report.json": lambda: _schema_file(json_report.schema()),
    "schemas/data-flow.json": lambda: _schema_file(data_flow.RESULT),
    "schemas/commands.json": lambda: _schema_file(_commands_schema()),
}

if __name__ == "__main__":
    for name in sys.argv[1:] or GENERATED:
        (ROOT / name).write_text(GENERATED[name](), encoding="utf-8", newline="\n")
