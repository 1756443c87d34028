"""`wait` is in groups by device type in some releases of an op, and a plain list in others."""

from acc_lsp.dialect.acc_ops import ACC_OPS
from acc_lsp.dialect.model import NO_DEVICE, AccOp
from acc_lsp.dialect.schema import Form
from acc_lsp.passes.respell.source import Change, Source
from acc_lsp.syntax.parsed import Span, Use


def wait_changes(source: Source, model: AccOp) -> list[Change]:
    specs = (spec for spec in ACC_OPS[model.spec.name] if source.target in spec.releases)
    wanted, written = next(specs, model.spec).clause("wait"), model.spec.clause("wait")
    place = model.written("wait")
    if not (wanted and written and place and model.uses("waitOperands")):
        return []
    if wanted.form is written.form:
        return []
    return (_grouped if wanted.form is Form.WAIT else _plain)(source, model, place)


def _typed(source: Source, uses: list[Use]) -> str:
    names = ", ".join(source.written(use.span) for use in uses)
    return f"{names} : {', '.join(use.type or '' for use in uses)}"


def _grouped(source: Source, model: AccOp, place: Span) -> list[Change]:
    uses = model.uses("waitDevnum") + model.uses("waitOperands")
    values = ", ".join(_typed(source, [use]) for use in uses)
    devnum = model.written("wait_devnum")
    if devnum is None:
        return [Change(place, f"wait({{{values}}})")]
    removal = Change(Span(source.gap_before(devnum.start).start, devnum.end), "")
    return [removal, Change(place, f"wait({{devnum: {values}}})")]


def _plain(source: Source, model: AccOp, place: Span) -> list[Change]:
    entries = model.entries("wait")
    if [entry.device for entry in entries] != [NO_DEVICE]:
        raise source.refusal("its `wait` has no device types there")
    uses, clauses = list(entries[0].uses), []
    if entries[0].roles:
        clauses.append(f"wait_devnum({_typed(source, [uses.pop(0)])})")
    if uses:
        clauses.append(f"wait({_typed(source, uses)})")
    return [Change(place, " ".join(clauses))]
