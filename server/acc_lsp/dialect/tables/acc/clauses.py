"""The clauses that several acc ops share, and shorthands for writing the table of ops."""

from typing import Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect.releases import Feature, having
from acc_lsp.dialect.schema import Clause, Form, moved


def region(name: str, keyword: str = "", *, required: bool = True) -> Clause:
    return Clause(keyword, Form.REGION, name, required=required)


def per_device(keyword: str, form: Form, group: str, attribute: str = "") -> Clause:
    grouped = form in (Form.DEVICE_GROUPS, Form.WAIT, Form.GANG)
    segments = f"{group}Segments" if grouped else ""
    return Clause(keyword, form, group, attribute, c.DEVICES, f"{group}DeviceType", segments)


REGION: Final = region("region")
DICTIONARY: Final = Clause("", Form.DICTIONARY)
KEYWORD_DICTIONARY: Final = Clause("", Form.KEYWORD_DICTIONARY)
PROPERTIES: Final = Clause("", Form.PROPERTIES, releases=having(Feature.CLAUSES))

IF: Final = Clause("if", Form.UNTYPED_VALUE, "ifCond")
DATA_OPERANDS: Final = Clause("dataOperands", Form.VALUES, "dataClauseOperands")
PRIVATE: Final = Clause("private", Form.VALUES, "privateOperands")
FIRSTPRIVATE: Final = Clause("firstprivate", Form.VALUES, "firstprivateOperands")
REDUCTION: Final = Clause("reduction", Form.VALUES, "reductionOperands")
BOUNDS: Final = Clause("bounds", Form.UNTYPED_VALUES, "bounds")
ASYNC: Final = per_device("async", Form.DEVICE_VALUES_OR_BARE, "asyncOperands", "asyncOnly")
WAIT: Final = per_device("wait", Form.WAIT, "waitOperands", "waitOnly")
ONE_ASYNC: Final = Clause("async", Form.VALUE_OR_BARE, "asyncOperand", "async")
ONE_WAIT: Final = Clause("wait", Form.VALUES_OR_BARE, "waitOperands", "wait")
WAIT_DEVNUM: Final = Clause("wait_devnum", Form.VALUE, "waitDevnum")
DEFAULT: Final = moved("defaultAttr", c.DEFAULT, Form.CASES)
VAR: Final = Clause(
    "varPtr", Form.VARIABLE, "var", "varType", c.TYPE, required=True, other_keyword="var"
)
VAR_PTR_PTR: Final = Clause("varPtrPtr", Form.VALUE, "varPtrPtr")
OPERATOR: Final = Clause(
    "", Form.BARE_ATTRIBUTE, attribute="reductionOperator", rule=c.OPERATOR, required=True
)

CONDITION: Final = {"ifCond?": c.BOOLEAN}
DATA: Final = {"dataClauseOperands*": c.VARIABLE}
QUEUES: Final = {"asyncOperands* waitOperands*": c.INTEGER}
WAIT_ATTRIBUTES: Final = {"hasWaitDevnum?": c.BOOLS}
