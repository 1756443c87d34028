"""The rules for the types and attributes that an op's row asks for."""

from typing import Final

from acc_lsp.checks.rule import Rule, Severity

TYPE: Final = Rule(
    "type-constraint",
    Severity.ERROR,
    "An operand or result has a type that its op does not take.",
    "Hover over an op to see its operands. A type of an unknown dialect is accepted.",
    bad="%n = arith.constant 1.0 : f32\nacc.init device_num(%n : f32)\n",
    good="%n = arith.constant 1 : i32\nacc.init device_num(%n : i32)\n",
)
ATTRIBUTE: Final = Rule(
    "attribute-constraint",
    Severity.ERROR,
    "An op lacks an attribute that it needs, or has one of the wrong kind.",
    "The op's other rules wait until this is mended, since they would only repeat it.",
    bad="acc.init attributes {device_types = #acc.device_type<nvidia>}\n",
    good="acc.init attributes {device_types = [#acc.device_type<nvidia>]}\n",
    blocks_passes=True,
)
