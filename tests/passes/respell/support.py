from acc_lsp.analysis.document import Document
from acc_lsp.passes.pipeline import read_step, run_pipeline
from acc_lsp.syntax.parsed import Kind


def respelled(text, target):
    return run_pipeline(Document(text), [read_step("acc-respell", f"llvm={target}")], "none").text


def meaning(text):
    """Each op's line, name, operands and attributes, whatever the spelling."""
    return [
        (op.line, op.name, *_model(op, section.index))
        for section in Document(text).sections
        for op in section.root.walk()
    ]


def _model(op, index):
    model = index.any_model(op)
    # Its `wait` has other operand groups in each release. test_respell.py spells them out.
    if model is None or op.name == "acc.kernel_environment":
        return ()
    operands = {
        group: [(op.text(use.span), use.type) for use in uses]
        for group, uses in model.operands.items()
    }
    return operands, {name: _value(op, value) for name, value in model.attributes.items()}


def _value(op, value):
    is_named = value.kind in (Kind.STRING, Kind.SYMBOL, Kind.OTHER)
    items = [_value(op, item) for item in value.items]
    if value.kind is Kind.DIALECT and len(items) == 1 and value.value:
        items = []  # An enum's only case is its value, and an implied enum lists none.
    return value.kind, value.type, op.text(value.span) if is_named else value.value, items
