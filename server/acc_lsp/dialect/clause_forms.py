"""Reads and prints what follows the keyword of an acc clause. Each form is one class."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect.elements import FORMS, BareAttribute, Element, for_form
from acc_lsp.dialect.model import NEED_VALUES, NO_DEVICE, implied_var_type
from acc_lsp.dialect.releases import Feature, has, having, lacking
from acc_lsp.dialect.schema import GANG_WORDS, Clause, Form
from acc_lsp.syntax.parsed import Attribute, Kind, Span, Use

if TYPE_CHECKING:
    from acc_lsp.dialect.parts import Operand
    from acc_lsp.dialect.printing import Printing
    from acc_lsp.dialect.reading import Reading

__all__ = ["FORMS"]


def _in_parentheses(r: "Reading", read: Callable[[], object]) -> None:
    r.cursor.expect("(")
    read()
    r.cursor.expect(")")


def _print_in_parentheses(p: "Printing", clause: Clause, inside: str) -> None:
    if clause.keyword:
        p.glue()
    p.write(f"({inside})")


def _each_typed(operands: "Iterable[Operand]") -> str:
    return ", ".join(f"{operand.name} : {operand.type}" for operand in operands)


@for_form(Form.VALUE, Form.VALUE_OR_BARE)
class _Value(Element):
    def read(self, r: "Reading", clause: Clause) -> None:
        if clause.form is Form.VALUE_OR_BARE and r.cursor.token != "(":
            r.flag(clause.attribute)
        else:
            _in_parentheses(r, lambda: r.add(clause.operands, [r.cursor.typed_use()]))

    def print(self, p: "Printing", clause: Clause) -> None:
        if operands := p.operands(clause.operands):
            _print_in_parentheses(p, clause, _each_typed(operands))
        else:
            p.attribute(clause.attribute)

    def is_given(self, p: "Printing", clause: Clause) -> bool:
        bare = p.peek(clause.attribute)
        return p.has(clause.operands) or bool(bare and bare.kind is Kind.UNIT)


@for_form(Form.VALUES, Form.VALUES_OR_BARE)
class _Values(_Value):
    first = "("

    def read(self, r: "Reading", clause: Clause) -> None:
        if clause.form is Form.VALUES_OR_BARE and r.cursor.token != "(":
            r.flag(clause.attribute)
        else:
            _in_parentheses(r, lambda: r.add(clause.operands, r.cursor.typed_uses()))

    def print(self, p: "Printing", clause: Clause) -> None:
        if p.has(clause.operands):
            _print_in_parentheses(p, clause, p.typed(clause.operands))
        else:
            p.attribute(clause.attribute)


@for_form(Form.UNTYPED_VALUE, Form.UNTYPED_VALUES)
class _Untyped(Element):
    first = "("

    def read(self, r: "Reading", clause: Clause) -> None:
        cursor = r.cursor
        cursor.expect("(")
        if clause.form is Form.UNTYPED_VALUES:
            r.add(clause.operands, cursor.uses())
        elif cursor.token != ")" or clause.required:
            r.add(clause.operands, [cursor.use()])
        cursor.expect(")")

    def print(self, p: "Printing", clause: Clause) -> None:
        p.glue()
        p.write(f"({p.names(clause.operands)})")


class _PerDevice(Element):
    """Its entries each have a device type. Some may stand bare, or begin with those that do."""

    may_be_bare = True

    def read(self, r: "Reading", clause: Clause) -> None:
        cursor = r.cursor
        if not self.may_be_bare or clause.form is Form.DEVICE_VALUES:
            _in_parentheses(r, lambda: self.read_entries(r, clause))
            return
        if not cursor.accept("("):
            _append(r, clause.attribute, _no_device(r))
            return
        has_more = True
        if cursor.accept("["):
            for _ in cursor.commas():
                _append(r, clause.attribute, cursor.attribute())
            cursor.expect("]")
            # LLVM prints a list with nothing after it, though it cannot always read that.
            has_more = cursor.token != ")" and clause.form is not Form.DEVICES
            if has_more:
                cursor.expect(",")
        if has_more:
            self.read_entries(r, clause)
        cursor.expect(")")

    def read_entries(self, r: "Reading", clause: Clause) -> None:  # noqa: ARG002
        r.cursor.expect("[")

    def entries(self, p: "Printing", clause: Clause) -> list[str]:  # noqa: ARG002
        return []

    def _bare(self, p: "Printing", clause: Clause) -> list[Attribute]:
        """The devices without values, unless the release would not read them back from here."""
        found = p.peek(clause.attribute) if self.may_be_bare else None
        if found is None or not c.DEVICES.accepts(found):
            return []
        is_plain = [item.value for item in found.items] == [NO_DEVICE]
        has_operands = p.has("gangDim" if clause.form is Form.ROUTINE_GANG else clause.operands)
        if has(p.release, Feature.BARE_DEVICE_LISTS) or (is_plain and not has_operands):
            return found.items
        is_lost = clause.form is Form.DEVICE_VALUES_OR_BARE
        return [] if is_lost or (clause.form in NEED_VALUES and not has_operands) else found.items

    def is_given(self, p: "Printing", clause: Clause) -> bool:
        return p.has(clause.operands) or bool(self._bare(p, clause))

    def print(self, p: "Printing", clause: Clause) -> None:
        bare, entries = self._bare(p, clause), self.entries(p, clause)
        if bare:
            listed = p.text(clause.attribute)
            if entries or [item.value for item in bare] != [NO_DEVICE]:
                entries.insert(0, listed)
        if entries:
            _print_in_parentheses(p, clause, ", ".join(entries))


def _append(r: "Reading", name: str, item: Attribute) -> None:
    if name not in r.model.attributes:
        rule = r.spec.attributes[name]
        r.set(name, Attribute(rule.kind, item.span, type_=rule.type))
    array = r.model.attributes[name]
    array.items.append(item)
    array.span = Span(array.span.start, max(array.span.end, item.span.end))


def _no_device(r: "Reading") -> Attribute:
    return Attribute(Kind.DIALECT, r.keyword, NO_DEVICE, c.DEVICE.type)


def _read_device(r: "Reading", name: str, *, is_checked: bool = False) -> None:
    cursor = r.cursor
    if not cursor.accept("["):
        _append(r, name, _no_device(r))
        return
    device = cursor.attribute()
    _append(r, name, BareAttribute.checked(r, device, c.DEVICE) if is_checked else device)
    cursor.expect("]")


def _with_devices(p: "Printing", entries: list[str], attribute: str) -> list[str]:
    devices = p.items(attribute) if entries else []
    if len(devices) != len(entries):
        p.give_up()
    return [
        entry if device.value == NO_DEVICE else f"{entry} [{p.source(device)}]"
        for entry, device in zip(entries, devices, strict=True)
    ]


FORMS[Form.DEVICES] = _PerDevice()


@for_form(Form.DEVICE_VALUES, Form.DEVICE_VALUES_OR_BARE)
class _DeviceValues(_PerDevice):
    def read_entries(self, r: "Reading", clause: Clause) -> None:
        for _ in r.cursor.commas():
            r.add(clause.operands, [r.cursor.typed_use()])
            _read_device(r, clause.devices, is_checked=True)

    def entries(self, p: "Printing", clause: Clause) -> list[str]:
        values = [_each_typed([operand]) for operand in p.operands(clause.operands)]
        return _with_devices(p, values, clause.devices)


@for_form(Form.DEVICE_GROUPS)
class _Groups(_PerDevice):
    may_be_bare = False

    def read_entries(self, r: "Reading", clause: Clause) -> None:
        cursor = r.cursor
        for _ in cursor.commas():
            cursor.expect("{")
            group = self.read_group(r, clause)
            cursor.expect("}")
            r.add(clause.operands, group)
            _append(r, clause.segments, Attribute(Kind.INTEGER, r.keyword, str(len(group)), "i32"))
            _read_device(r, clause.devices, is_checked=not self.may_be_bare)

    def read_group(self, r: "Reading", clause: Clause) -> list[Use]:  # noqa: ARG002
        return [r.cursor.typed_use() for _ in r.cursor.commas()]

    def entries(self, p: "Printing", clause: Clause) -> list[str]:
        values = self.values(p, clause)
        groups, first = [], 0
        for number, size in enumerate(p.items(clause.segments) if values else ()):
            stop = first + (size.integer or 0)
            groups.append("{" + self.group_prefix(p, number) + ", ".join(values[first:stop]) + "}")
            first = stop
        return _with_devices(p, groups, clause.devices)

    def values(self, p: "Printing", clause: Clause) -> list[str]:
        return [_each_typed([operand]) for operand in p.operands(clause.operands)]

    def group_prefix(self, p: "Printing", number: int) -> str:  # noqa: ARG002
        return ""


@for_form(Form.WAIT)
class _Wait(_Groups):
    may_be_bare = True

    def read_group(self, r: "Reading", clause: Clause) -> list[Use]:
        cursor = r.cursor
        has_devnum = cursor.accept("devnum")
        if has_devnum:
            cursor.expect(":")
        _append(r, "hasWaitDevnum", Attribute(Kind.BOOL, r.keyword, str(has_devnum).lower()))
        if cursor.token == "}" and not has_devnum:
            cursor.only_in(having(Feature.GROUPED_WAITS), cursor.here, "expected SSA operand")
            return []
        return super().read_group(r, clause)

    def group_prefix(self, p: "Printing", number: int) -> str:
        flags = p.items("hasWaitDevnum")[number : number + 1]
        return "devnum: " if flags and flags[0].value not in ("false", "0") else ""


@for_form(Form.GANG)
class _Gang(_Groups):
    may_be_bare = True

    def read_group(self, r: "Reading", clause: Clause) -> list[Use]:
        """LLVM reads rounds of `num`, `dim`, `static`, and wants commas only between rounds."""
        cursor = r.cursor
        group: list[Use] = []
        # In any group but the first, LLVM 22 also takes no value, or a comma before one.
        if r.uses(clause.operands):
            if cursor.token == "}":
                return group
            cursor.accept(",")
        while True:
            before = len(group)
            for word in GANG_WORDS:
                span = cursor.here
                if cursor.accept(word):
                    cursor.expect("=")
                    group.append(cursor.typed_use())
                    kind = Attribute(Kind.DIALECT, span, word.title(), "acc.gang_arg_type")
                    _append(r, "gangOperandsArgType", kind)
            if len(group) == before:
                empty = "expect at least one of num, dim or static values"
                message = "new value expected after comma" if group else empty
                cursor.misspelt(
                    f"custom op '{r.spec.name}' {message}", cursor.here, GANG_WORDS, 0.6
                )
            if not cursor.accept(","):
                return group

    def values(self, p: "Printing", clause: Clause) -> list[str]:
        values = super().values(p, clause)
        kinds = p.items("gangOperandsArgType") if values else []
        return [f"{kind.value.lower()}={value}" for kind, value in zip(kinds, values, strict=False)]


@for_form(Form.ROUTINE_GANG)
class _RoutineGang(_PerDevice):
    def read_entries(self, r: "Reading", clause: Clause) -> None:  # noqa: ARG002
        cursor = r.cursor
        for _ in cursor.commas():
            cursor.expect("dim")
            cursor.expect(":")
            _append(r, "gangDim", cursor.attribute())
            _read_device(r, "gangDimDeviceType")

    def is_given(self, p: "Printing", clause: Clause) -> bool:
        return super().is_given(p, clause) or p.has("gangDim")

    def entries(self, p: "Printing", clause: Clause) -> list[str]:  # noqa: ARG002
        dimensions = [f"dim: {item.value} : {item.type}" for item in p.items("gangDim")]
        return _with_devices(p, dimensions, "gangDimDeviceType")


@for_form(Form.BIND)
class _Bind(_PerDevice):
    may_be_bare = False

    def read_entries(self, r: "Reading", clause: Clause) -> None:  # noqa: ARG002
        cursor = r.cursor
        for _ in cursor.commas():
            target = cursor.attribute()
            if target.kind in (Kind.SYMBOL, Kind.STRING):
                name = "bindIdName" if target.kind is Kind.SYMBOL else "bindStrName"
                _append(r, name, target)
                _read_device(r, f"{name}DeviceType")
                continue
            if target.kind is not Kind.ALIAS:
                message = "expected symbol reference or string attribute"
                cursor.only_in(lacking(Feature.CHECKED_BIND), target.span, message)
            if cursor.token == "[":
                cursor.skip_group()

    def is_given(self, p: "Printing", clause: Clause) -> bool:  # noqa: ARG002
        return any(found and found.items for found in map(p.peek, ("bindIdName", "bindStrName")))

    def entries(self, p: "Printing", clause: Clause) -> list[str]:  # noqa: ARG002
        entries = []
        for name in ("bindIdName", "bindStrName"):
            targets = [p.source(item) for item in p.items(name)]
            p.attribute(f"{name}DeviceType")
            entries += _with_devices(p, targets, f"{name}DeviceType")
        return entries


@for_form(Form.ATTRIBUTE)
class _Attribute(BareAttribute):
    def read(self, r: "Reading", clause: Clause) -> None:
        _in_parentheses(r, lambda: r.set(clause.attribute, self.value(r, clause)))

    def print(self, p: "Printing", clause: Clause) -> None:
        _print_in_parentheses(p, clause, self.text(p, clause, is_whole=True))


@for_form(Form.ASSIGNED)
class _Assigned(BareAttribute):
    def read(self, r: "Reading", clause: Clause) -> None:
        r.cursor.expect("=")
        super().read(r, clause)

    def print(self, p: "Printing", clause: Clause) -> None:
        p.write(f"= {self.text(p, clause, is_whole=True)}")


@for_form(Form.BRACKETED_ATTRIBUTE)
class _BracketedAttribute(BareAttribute):
    def begins(self, r: "Reading", clause: Clause) -> bool:  # noqa: ARG002
        return r.cursor.token == "["

    def read(self, r: "Reading", clause: Clause) -> None:
        r.cursor.expect("[")
        super().read(r, clause)
        r.cursor.expect("]")

    def print(self, p: "Printing", clause: Clause) -> None:
        p.write(f"[{self.text(p, clause, is_whole=True)}]")


@for_form(Form.CASES)
class _Cases(Element):
    def read(self, r: "Reading", clause: Clause) -> None:
        cursor = r.cursor
        read = cursor.stripped if cursor.peek()[:1] in "#<" else cursor.cases
        _in_parentheses(r, lambda: r.set(clause.attribute, read(clause.rule.type)))

    def print(self, p: "Printing", clause: Clause) -> None:
        cases = ", ".join(item.value for item in p.items(clause.attribute))
        _print_in_parentheses(p, clause, cases or p.text(clause.attribute))


@for_form(Form.COMBINED_LOOP)
class _CombinedLoop(Element):
    def read(self, r: "Reading", clause: Clause) -> None:
        _in_parentheses(r, lambda: r.cursor.expect("loop"))
        r.flag(clause.attribute)

    def print(self, p: "Printing", clause: Clause) -> None:
        p.attribute(clause.attribute)
        _print_in_parentheses(p, clause, "loop")


@for_form(Form.COMBINED_KIND)
class _CombinedKind(Element):
    def read(self, r: "Reading", clause: Clause) -> None:
        cursor = r.cursor
        cursor.expect("(")
        span, kinds = cursor.here, ("parallel", "serial", "kernels")
        cursor.offer(kinds, clause.rule.type)
        if cursor.token not in kinds:
            message = f"custom op '{r.spec.name}' expected compute construct name"
            cursor.misspelt(message, span, kinds)
        case = f"{cursor.take()}_loop"
        cursor.mark_case(span, clause.rule.type, case)
        r.set(clause.attribute, Attribute(Kind.DIALECT, span, case, clause.rule.type))
        cursor.expect(")")

    def print(self, p: "Printing", clause: Clause) -> None:
        found = p.attribute(clause.attribute) or p.give_up()
        _print_in_parentheses(p, clause, found.value.removesuffix("_loop"))


@for_form(Form.VARIABLE)
class _Variable(Element):
    def read(self, r: "Reading", clause: Clause) -> None:
        cursor = r.cursor
        _in_parentheses(r, lambda: r.add(clause.operands, [cursor.typed_use()]))
        keyword = cursor.here
        var_type = Attribute(Kind.TYPE, r.keyword)  # empty: implied by the variable's type
        if cursor.accept("varType"):
            cursor.expect("(")
            first = cursor.index
            text = cursor.type()
            var_type = Attribute(Kind.TYPE, cursor.since(first), text)
            var_type.key = keyword
            cursor.expect(")")
        r.model.attributes[clause.attribute] = var_type

    def print(self, p: "Printing", clause: Clause) -> None:
        operands = p.operands(clause.operands) or p.give_up()
        _print_in_parentheses(p, clause, _each_typed(operands))
        if p.has(clause.attribute):
            written = p.text(clause.attribute)
            if written != implied_var_type(operands[0].type, p.release):
                p.write(f"varType({written})")


@for_form(Form.CONTROL)
class _Control(Element):
    _PARTS = (("=", "lowerbound"), ("to", "upperbound"), ("step", "step"))

    def read(self, r: "Reading", clause: Clause) -> None:  # noqa: ARG002
        cursor = r.cursor
        cursor.expect("(")
        for _ in cursor.commas():
            argument = cursor.typed_argument()
            argument.location = cursor.location()
        cursor.expect(")")
        count = len(cursor.parsed.arguments)
        for word, group in self._PARTS:
            cursor.expect(word)
            cursor.expect("(")
            first = cursor.index
            if len(cursor.uses()) != count:
                r.fail(f"expected {count} operands", cursor.since(first))
            del cursor.parsed.uses[-count:]
            cursor.seek(first)
            r.add(group, cursor.typed_uses())
            cursor.expect(")")

    def print(self, p: "Printing", clause: Clause) -> None:
        variables = (f"{one.name} : {one.type} {one.location}".rstrip() for one in p.arguments())
        _print_in_parentheses(p, clause, ", ".join(variables))
        for word, group in self._PARTS:
            p.write(f"{word} ({p.typed(group)})")


@for_form(Form.CAPTURES)
class _Captures(Element):
    def read(self, r: "Reading", clause: Clause) -> None:
        cursor = r.cursor
        first = cursor.index
        cursor.expect("(")
        arguments = []
        for _ in cursor.until(")"):
            arguments.append(cursor.argument())
            cursor.expect("=")
            r.add(clause.operands, [cursor.use()])
        implied = r.spec.operands[clause.operands].rule.implied
        if not implied:
            cursor.expect(":")
        given = (implied,) * len(arguments) if implied else cursor.result_types()
        cursor.assign_types(r.uses(clause.operands), given, cursor.since(first))
        for argument, type_ in zip(arguments, given, strict=True):
            argument.types = (type_,)

    def print(self, p: "Printing", clause: Clause) -> None:
        operands = p.operands(clause.operands)
        pairs = zip(p.arguments(count=len(operands)), operands, strict=False)
        inside = ", ".join(f"{inner.name} = {outer.name}" for inner, outer in pairs)
        _print_in_parentheses(p, clause, inside)
        if not p.spec.operands[clause.operands].rule.implied:
            p.write(f": ({', '.join(p.types(clause.operands))})")


@for_form(Form.RESULT_TYPES)
class _ResultTypes(Element):
    first = "("

    def read(self, r: "Reading", clause: Clause) -> None:
        _in_parentheses(r, lambda: r.set_result_types(clause.operands, r.cursor.types()))

    def is_given(self, p: "Printing", clause: Clause) -> bool:
        return bool(p.result_types(clause.operands))

    def print(self, p: "Printing", clause: Clause) -> None:
        p.write(f"({', '.join(p.result_types(clause.operands))})")


@for_form(Form.ARROW_TYPES)
class _ArrowTypes(_ResultTypes):
    first = "->"

    def read(self, r: "Reading", clause: Clause) -> None:
        r.cursor.expect("->")
        r.set_result_types(clause.operands, r.cursor.result_types())

    def print(self, p: "Printing", clause: Clause) -> None:
        p.arrow(p.result_types(clause.operands))
