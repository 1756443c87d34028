"""Reads what follows an acc clause's keyword into the op's operand groups and attributes."""

from collections.abc import Callable
from typing import Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect.attribute_reader import VISIBILITIES, AttributeReader
from acc_lsp.dialect.model import NO_DEVICE, AccOp
from acc_lsp.dialect.releases import ONLY_MAIN, V22
from acc_lsp.dialect.schema import GANG_WORDS, Clause, Form
from acc_lsp.syntax.parsed import Attribute, Kind, Span, Use
from acc_lsp.syntax.tokens import is_string


class FormReader:
    """One clause. The cursor is past its keyword."""

    def __init__(
        self, cursor: AttributeReader, model: AccOp, clause: Clause, keyword: Span
    ) -> None:
        self.cursor = cursor
        self.model = model
        self.clause = clause
        self.keyword = keyword
        self.uses = model.operands.get(clause.operands, [])

    def read(self) -> None:
        _READERS[self.clause.form](self)

    def _set(self, name: str, attribute: Attribute) -> None:
        attribute.key = self.keyword
        self.model.attributes[name] = attribute

    def _append(self, name: str, item: Attribute) -> None:
        if name not in self.model.attributes:
            rule = self.model.spec.attributes[name]
            self._set(name, Attribute(rule.kind, item.span, type_=rule.type))
        array = self.model.attributes[name]
        array.items.append(item)
        array.span = Span(array.span.start, max(array.span.end, item.span.end))

    def _implied(self, kind: Kind, value: str, type_: str = "") -> Attribute:
        return Attribute(kind, self.keyword, value, type_)

    def _no_device(self) -> Attribute:
        return self._implied(Kind.DIALECT, NO_DEVICE, c.DEVICE.type)

    def _device_suffix(self, name: str) -> None:
        cursor = self.cursor
        if not cursor.accept("["):
            self._append(name, self._no_device())
            return
        if self.clause.form in (Form.DEVICE_VALUES, Form.DEVICE_GROUPS, Form.DEVICE_VALUES_OR_BARE):
            self._append(name, self._checked(cursor.attribute(), c.DEVICE))
        else:
            self._append(name, cursor.attribute())
        cursor.expect("]")

    def _checked(self, attribute: Attribute, rule: c.AttributeRule) -> Attribute:
        # Within the right builtin kind, the details are for the verifier.
        is_near = attribute.kind is rule.kind is not Kind.DIALECT
        if not (is_near or attribute.kind is Kind.ALIAS or rule.accepts(attribute)):
            self.cursor.fail(
                f"invalid kind of attribute specified: expected {rule.summary}", attribute.span
            )
        return attribute

    def _in_parentheses(self, read: Callable[[], object]) -> None:
        self.cursor.expect("(")
        read()
        self.cursor.expect(")")

    def _or_bare(self, read: Callable[[], object]) -> None:
        """A clause that may stand alone, or begin with the devices for which it does."""
        cursor = self.cursor
        if not cursor.accept("("):
            self._append(self.clause.attribute, self._no_device())
            return
        has_more = True
        if cursor.accept("["):
            for _ in cursor.commas():
                self._append(self.clause.attribute, cursor.attribute())
            cursor.expect("]")
            # LLVM 22 prints a list with nothing after it, though it cannot always read that.
            has_more = cursor.token != ")" and self.clause.form is not Form.DEVICES
            if has_more:
                cursor.expect(",")
        if has_more:
            read()
        cursor.expect(")")

    def flag(self) -> None:
        self._set(self.clause.attribute, self._implied(Kind.UNIT, ""))

    def value(self) -> None:
        self._in_parentheses(lambda: self.uses.append(self.cursor.typed_use()))

    def values(self) -> None:
        self._in_parentheses(self.operands)

    def operands(self) -> None:
        self.uses += self.cursor.typed_uses()

    def untyped_value(self) -> None:
        self.cursor.expect("(")
        if self.cursor.token != ")" or self.clause.required:
            self.operand()
        self.cursor.expect(")")

    def untyped_values(self) -> None:
        self._in_parentheses(lambda: self.uses.extend(self.cursor.uses()))

    def operand(self) -> None:
        self.uses.append(self.cursor.use())

    def value_or_bare(self) -> None:
        (self.value if self.cursor.token == "(" else self.flag)()

    def values_or_bare(self) -> None:
        (self.values if self.cursor.token == "(" else self.flag)()

    def _device_values(self) -> None:
        for _ in self.cursor.commas():
            self.uses.append(self.cursor.typed_use())
            self._device_suffix(self.clause.devices)

    def device_values(self) -> None:
        self._in_parentheses(self._device_values)

    def device_values_or_bare(self) -> None:
        self._or_bare(self._device_values)

    def _groups(self, read_group: Callable[[], list[Use]]) -> None:
        cursor = self.cursor
        for _ in cursor.commas():
            cursor.expect("{")
            group = read_group()
            cursor.expect("}")
            self.uses += group
            self._append(self.clause.segments, self._implied(Kind.INTEGER, str(len(group))))
            self._device_suffix(self.clause.devices)

    def _typed_list(self) -> list[Use]:
        return [self.cursor.typed_use() for _ in self.cursor.commas()]

    def device_groups(self) -> None:
        self._in_parentheses(lambda: self._groups(self._typed_list))

    def _wait_group(self) -> list[Use]:
        cursor = self.cursor
        has_devnum = cursor.accept("devnum")
        if has_devnum:
            cursor.expect(":")
        self._append("hasWaitDevnum", self._implied(Kind.BOOL, str(has_devnum).lower()))
        if cursor.token == "}" and not has_devnum:
            cursor.only_in(ONLY_MAIN, cursor.here, "expected SSA operand")
            return []
        return self._typed_list()

    def wait(self) -> None:
        self._or_bare(lambda: self._groups(self._wait_group))

    def _gang_group(self) -> list[Use]:
        """LLVM reads rounds of `num`, `dim`, `static`, and wants commas only between rounds."""
        cursor = self.cursor
        group: list[Use] = []
        # In any group but the first, LLVM 22 also takes no value, or a comma before one.
        if self.uses:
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
                    self._append("gangOperandsArgType", kind)
            if len(group) == before:
                empty = "expect at least one of num, dim or static values"
                message = "new value expected after comma" if group else empty
                cursor.misspelt(message, cursor.here, GANG_WORDS, 0.6)
            if not cursor.accept(","):
                return group

    def gang(self) -> None:
        self._or_bare(lambda: self._groups(self._gang_group))

    def devices(self) -> None:
        self._or_bare(lambda: self.cursor.expect("["))

    def _gang_dimensions(self) -> None:
        cursor = self.cursor
        for _ in cursor.commas():
            cursor.expect("dim")
            cursor.expect(":")
            self._append("gangDim", cursor.attribute())
            self._device_suffix("gangDimDeviceType")

    def routine_gang(self) -> None:
        self._or_bare(self._gang_dimensions)

    def _bind_targets(self) -> None:
        cursor = self.cursor
        for _ in cursor.commas():
            target = cursor.attribute()
            if target.kind in (Kind.SYMBOL, Kind.STRING):
                name = "bindIdName" if target.kind is Kind.SYMBOL else "bindStrName"
                self._append(name, target)
                self._device_suffix(f"{name}DeviceType")
                continue
            if target.kind is not Kind.ALIAS:
                cursor.only_in((V22,), target.span, "expected symbol reference or string attribute")
            if cursor.token == "[":
                cursor.skip_group()

    def bind(self) -> None:
        self._in_parentheses(self._bind_targets)

    def bare_attribute(self) -> None:
        cursor, rule = self.cursor, self.clause.rule
        if rule.kind is Kind.DIALECT:
            attribute = cursor.stripped(rule.type.removeprefix("acc."))
        else:
            attribute = self._checked(cursor.attribute(), rule)
        self._set(self.clause.attribute, attribute)

    def cases(self) -> None:
        name = self.clause.rule.type.removeprefix("acc.")
        read = self.cursor.stripped if self.cursor.peek()[:1] in "#<" else self.cursor.cases
        self._in_parentheses(lambda: self._set(self.clause.attribute, read(name)))

    def attribute(self) -> None:
        self._in_parentheses(self.bare_attribute)

    def bracketed_attribute(self) -> None:
        self.cursor.expect("[")
        self.bare_attribute()
        self.cursor.expect("]")

    def combined_loop(self) -> None:
        self._in_parentheses(lambda: self.cursor.expect("loop"))
        self.flag()

    def combined_kind(self) -> None:
        cursor = self.cursor
        cursor.expect("(")
        span, kinds = cursor.here, ("parallel", "serial", "kernels")
        if cursor.token not in kinds:
            cursor.misspelt("expected compute construct name", span, kinds)
        self._set(
            "combined", Attribute(Kind.DIALECT, span, f"{cursor.take()}_loop", c.COMBINED.type)
        )
        cursor.expect(")")

    def variable(self) -> None:
        cursor = self.cursor
        self.value()
        keyword = cursor.here
        var_type = Attribute(Kind.TYPE, self.keyword)  # empty: implied by the variable's type
        if cursor.accept("varType"):
            cursor.expect("(")
            first = cursor.index
            text = cursor.type()
            var_type = Attribute(Kind.TYPE, cursor.since(first), text)
            var_type.key = keyword
            cursor.expect(")")
        self.model.attributes["varType"] = var_type

    def control(self) -> None:
        cursor = self.cursor
        cursor.expect("(")
        for _ in cursor.commas():
            cursor.typed_argument()
            cursor.location()
        cursor.expect(")")
        count = len(cursor.parsed.arguments)
        for word, group in (("=", "lowerbound"), ("to", "upperbound"), ("step", "step")):
            cursor.expect(word)
            cursor.expect("(")
            first = cursor.index
            if len(cursor.uses()) != count:
                cursor.fail(f"expected {count} operands", cursor.since(first))
            del cursor.parsed.uses[-count:]
            cursor.seek(first)
            self.model.operands[group] = cursor.typed_uses()
            cursor.expect(")")

    def captures(self) -> None:
        cursor = self.cursor
        first = cursor.index
        cursor.expect("(")
        arguments = []
        for _ in cursor.until(")"):
            arguments.append(cursor.argument())
            cursor.expect("=")
            self.operand()
        implied = self.model.spec.operands[self.clause.operands].rule.implied
        if not implied:
            cursor.expect(":")
        types = (implied,) * len(arguments) if implied else cursor.result_types()
        cursor.assign_types(self.uses, types, cursor.since(first))
        for argument, type_ in zip(arguments, types, strict=True):
            argument.types = (type_,)

    def operand_type(self) -> None:
        self.uses[0].type = self.cursor.type()

    def function_type(self) -> None:
        cursor = self.cursor
        first = cursor.index
        inputs, cursor.parsed.result_types = cursor.function_type()
        cursor.assign_types(cursor.parsed.uses, inputs, cursor.since(first))

    def result_type(self) -> None:
        self.cursor.parsed.result_types = (self.cursor.type(),)

    def result_types(self) -> None:
        self.cursor.expect("(")
        self.cursor.parsed.result_types = self.cursor.types()
        self.cursor.expect(")")

    def arrow_types(self) -> None:
        self.cursor.expect("->")
        self.cursor.parsed.result_types = self.cursor.result_types()

    def name(self) -> None:
        cursor = self.cursor
        expected = "expected valid '@'-identifier for symbol name"
        if (cursor.token in VISIBILITIES or is_string(cursor.token)) and cursor.peek()[:1] == "@":
            cursor.only_in(ONLY_MAIN, cursor.here, expected)
            cursor.take()
        if not cursor.token.startswith("@"):
            cursor.fail(expected)
        cursor.parsed.symbol = cursor.here
        self.model.attributes["sym_name"] = Attribute(Kind.STRING, cursor.here)
        cursor.take()

    def properties(self) -> None:
        cursor = self.cursor
        first = cursor.index
        cursor.expect("<")
        properties = cursor.dictionary() if cursor.token == "{" else self._braceless_properties()
        cursor.expect(">")
        properties.key = cursor.since(first)
        cursor.parsed.properties = properties
        self.model.attributes.update(properties.entries)

    def _braceless_properties(self) -> Attribute:
        cursor = self.cursor
        first = cursor.index
        entries: dict[str, Attribute] = {}
        for _ in cursor.commas():
            key = cursor.here
            name = cursor.word("expected attribute name")
            rule = self.model.spec.attributes.get(name, c.UNIT)
            if not cursor.accept("="):
                value = Attribute(Kind.UNIT, key)
            elif rule.kind is Kind.DIALECT and not cursor.token.startswith("#"):
                value = self._listed_cases(rule.type.removeprefix("acc."))
            else:
                value = cursor.attribute()
            value.key = key
            entries[name] = value
        properties = Attribute(Kind.DICTIONARY, cursor.since(first))
        properties.entries = entries
        return properties

    def _listed_cases(self, name: str) -> Attribute:
        """`[zero, capture]`, or one case."""
        cursor = self.cursor
        first = cursor.index
        if cursor.accept("["):
            value = cursor.cases(name)
            cursor.expect("]")
        else:
            case = cursor.case(name)
            value = Attribute(Kind.DIALECT, case.span, case.value, case.type)
            value.items = [case]
        value.span = cursor.since(first)
        return value


_READERS: Final[dict[Form, Callable[[FormReader], None]]] = {
    Form.FLAG: FormReader.flag,
    Form.VALUE: FormReader.value,
    Form.VALUES: FormReader.values,
    Form.UNTYPED_VALUE: FormReader.untyped_value,
    Form.UNTYPED_VALUES: FormReader.untyped_values,
    Form.VALUE_OR_BARE: FormReader.value_or_bare,
    Form.VALUES_OR_BARE: FormReader.values_or_bare,
    Form.DEVICE_VALUES: FormReader.device_values,
    Form.DEVICE_VALUES_OR_BARE: FormReader.device_values_or_bare,
    Form.DEVICE_GROUPS: FormReader.device_groups,
    Form.WAIT: FormReader.wait,
    Form.GANG: FormReader.gang,
    Form.DEVICES: FormReader.devices,
    Form.ROUTINE_GANG: FormReader.routine_gang,
    Form.BIND: FormReader.bind,
    Form.ATTRIBUTE: FormReader.attribute,
    Form.CASES: FormReader.cases,
    Form.COMBINED_LOOP: FormReader.combined_loop,
    Form.COMBINED_KIND: FormReader.combined_kind,
    Form.VARIABLE: FormReader.variable,
    Form.CONTROL: FormReader.control,
    Form.CAPTURES: FormReader.captures,
    Form.KEYWORD: lambda _: None,
    Form.OPERAND: FormReader.operand,
    Form.OPERANDS: FormReader.operands,
    Form.OPERAND_TYPE: FormReader.operand_type,
    Form.FUNCTION_TYPE: FormReader.function_type,
    Form.RESULT_TYPE: FormReader.result_type,
    Form.RESULT_TYPES: FormReader.result_types,
    Form.ARROW_TYPES: FormReader.arrow_types,
    Form.BARE_ATTRIBUTE: FormReader.bare_attribute,
    Form.BRACKETED_ATTRIBUTE: FormReader.bracketed_attribute,
    Form.NAME: FormReader.name,
    Form.REGION: lambda reader: reader.cursor.region(),
    Form.PROPERTIES: FormReader.properties,
    Form.DICTIONARY: lambda reader: reader.cursor.own_dictionary(),
    Form.KEYWORD_DICTIONARY: lambda reader: reader.cursor.keyword_dictionary(),
}
