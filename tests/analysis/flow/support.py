"""What the tests of the data flow ask of a text."""

from acc_lsp.checks.rule import Severity
from tests.support.fixtures import diagnostics


def warnings(text):
    return diagnostics(text, at_least=Severity.WARNING)


def variable_of(diagnostic):
    quoted = diagnostic.message.split("`")[1::2]
    return next((one for one in quoted if one not in ("present", "update", "default(present)")), "")


def found(text):
    return [(one.rule.code, variable_of(one)) for one in warnings(text)]
