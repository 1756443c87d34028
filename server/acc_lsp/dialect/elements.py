"""Reads and prints the elements that a format is made of. Each form is one class."""

from typing import TYPE_CHECKING, Final, TypeVar

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import registry, types
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.attribute_reader import VISIBILITIES
from acc_lsp.dialect.releases import Feature, having
from acc_lsp.dialect.schema import Body, Clause, Form
from acc_lsp.syntax.cursor import function_type_text
from acc_lsp.syntax.parsed import Attribute, Kind, Signature
from acc_lsp.syntax.tokens import is_string, is_word

if TYPE_CHECKING:
    from collections.abc import Callable

    from acc_lsp.dialect.printing import Printing
    from acc_lsp.dialect.reading import Reading


class Element:
    """The keyword, if the clause has one, is read and printed before these are called."""

    first = ""
    """The token by which an optional element without a keyword shows that it is there."""

    def begins(self, r: "Reading", clause: Clause) -> bool:  # noqa: ARG002
        return r.cursor.token == self.first

    def read(self, r: "Reading", clause: Clause) -> None:
        pass

    def is_given(self, p: "Printing", clause: Clause) -> bool:
        """Whether the op has something for it to print."""
        return p.has(clause.operands) or p.has(clause.attribute)

    def print(self, p: "Printing", clause: Clause) -> None:
        pass


FORMS: Final[dict[Form, Element]] = {Form.KEYWORD: Element()}
_Class = TypeVar("_Class", bound=type[Element])


def for_form(*forms: Form) -> "Callable[[_Class], _Class]":
    def register(element: _Class) -> _Class:
        FORMS.update(dict.fromkeys(forms, element()))
        return element

    return register


@for_form(Form.SPACE, Form.NO_SPACE)
class _Spacing(Element):
    def print(self, p: "Printing", clause: Clause) -> None:
        p.glue(" " if clause.form is Form.SPACE else "")


@for_form(Form.GROUP)
class _Group(Element):
    def read(self, r: "Reading", clause: Clause) -> None:
        r.steps(clause.body, [])

    def is_given(self, p: "Printing", clause: Clause) -> bool:
        return any(map(p.is_given, clause.anchors))

    def print(self, p: "Printing", clause: Clause) -> None:
        p.steps(clause.body)


@for_form(Form.HOOK)
class _Hook(Element):
    def read(self, r: "Reading", clause: Clause) -> None:
        if clause.hook:
            clause.hook.read(r)

    def print(self, p: "Printing", clause: Clause) -> None:
        if clause.hook is None or clause.hook.print is None:
            p.give_up()
        try:
            clause.hook.print(p)
        except (LookupError, ValueError):  # A hook may take the usual counts of parts for granted.
            p.give_up()


@for_form(Form.FLAG)
class _Flag(Element):
    def read(self, r: "Reading", clause: Clause) -> None:
        r.flag(clause.attribute)

    def print(self, p: "Printing", clause: Clause) -> None:
        p.attribute(clause.attribute)


@for_form(Form.OPERAND)
class _Operand(Element):
    def begins(self, r: "Reading", clause: Clause) -> bool:  # noqa: ARG002
        return r.cursor.token.startswith("%")

    def read(self, r: "Reading", clause: Clause) -> None:
        cursor = r.cursor
        if not clause.operands:
            first = cursor.index
            if problem := r.model.share_operands(cursor.uses()):
                cursor.fail(f"'{r.spec.name}' op {problem}", cursor.since(first))
            return
        arity = r.spec.operands[clause.operands].arity
        if arity == "*":
            r.add(clause.operands, cursor.uses())
        elif arity == "1" or self.begins(r, clause):
            r.add(clause.operands, [cursor.use()])

    def is_given(self, p: "Printing", clause: Clause) -> bool:
        return bool(p.operands(clause.operands))

    def print(self, p: "Printing", clause: Clause) -> None:
        p.write(p.names(clause.operands))


@for_form(Form.OPERAND_TYPE, Form.RESULT_TYPE)
class _Types(Element):
    def begins(self, r: "Reading", clause: Clause) -> bool:  # noqa: ARG002
        return r.cursor.at_type

    def read(self, r: "Reading", clause: Clause) -> None:
        cursor, is_operand = r.cursor, clause.form is Form.OPERAND_TYPE
        groups = r.spec.operands if is_operand else r.spec.results
        arity = groups[clause.operands].arity if clause.operands else "*"
        first = cursor.index
        if arity == "?" and not cursor.at_type:
            given: tuple[str, ...] = ()
        else:
            given = cursor.types() if arity == "*" else (cursor.type(),)
        if is_operand:
            r.set_operand_types(clause.operands, given, cursor.since(first))
        else:
            r.set_result_types(clause.operands, given)

    def _types(self, p: "Printing", clause: Clause) -> list[str]:
        if clause.form is Form.OPERAND_TYPE:
            return [operand.type for operand in p.operands(clause.operands)]
        return p.result_types(clause.operands)

    def is_given(self, p: "Printing", clause: Clause) -> bool:
        return bool(self._types(p, clause))

    def print(self, p: "Printing", clause: Clause) -> None:
        p.write(", ".join(self._types(p, clause)))


@for_form(Form.FUNCTION_TYPE)
class _FunctionType(Element):
    first = "("

    def read(self, r: "Reading", clause: Clause) -> None:
        cursor = r.cursor
        first = cursor.index
        if types.is_alias(cursor.token):
            cursor.take()
            r.set_result_types("", None)
            return
        if cursor.token != "(":
            found = f"expected builtin.function, but found '{cursor.type()}'"
            r.fail(f"invalid kind of type specified: {found}", cursor.since(first))
        signature = cursor.parsed.signature = cursor.function_type()
        r.set_operand_types(clause.operands, signature.inputs, cursor.since(first))
        is_single = clause.results and r.spec.results[clause.results].arity == "1"
        r.set_result_types(
            "" if is_single and len(r.spec.results) == 1 else clause.results, signature.results
        )

    def print(self, p: "Printing", clause: Clause) -> None:
        inputs = tuple(operand.type for operand in p.operands(clause.operands))
        p.write(function_type_text(Signature(inputs, tuple(p.result_types(clause.results)))))


@for_form(Form.REGION)
class _Region(Element):
    first = "{"

    def read(self, r: "Reading", clause: Clause) -> None:
        if r.spec.region_groups[clause.operands].arity != "*":
            r.region(clause.operands)
        elif r.cursor.token == "{":
            for _ in r.cursor.commas():
                r.region(clause.operands)

    def print(self, p: "Printing", clause: Clause) -> None:
        for number in range(p.region_count(clause.operands)):
            if number:
                p.literal(",")
            p.region(clause.operands, number)


@for_form(Form.SUCCESSOR)
class _Successor(Element):
    first = "^"

    def read(self, r: "Reading", clause: Clause) -> None:
        if r.spec.successors[clause.operands].arity != "*":
            r.successor(clause.operands)
        elif r.cursor.token == "^":
            for _ in r.cursor.commas():
                r.successor(clause.operands)

    def print(self, p: "Printing", clause: Clause) -> None:
        p.write(", ".join(p.successors(clause.operands)))


_FIRST_CHARACTERS: Final = {
    Kind.STRING: '"',
    Kind.SYMBOL: "@",
    Kind.INTEGER: "-0123456789",
    Kind.FLOAT: "-0123456789",
    Kind.ARRAY: "[",
    Kind.DENSE_ARRAY: "[",
    Kind.DICTIONARY: "{",
    Kind.DIALECT: "<",
}


@for_form(Form.BARE_ATTRIBUTE)
class BareAttribute(Element):
    """What its rule makes plain is left out: an enum's name, or an integer's type."""

    def begins(self, r: "Reading", clause: Clause) -> bool:
        token, rule = r.cursor.token, clause.rule
        if not token:
            return False
        if rule.cases:
            return token in rule.cases or is_string(token)
        if rule.kind is Kind.TYPE:
            return r.cursor.at_type
        if rule.kind is Kind.BOOL:
            return token in ("true", "false")
        if rule.takes_any_kind:
            return r.cursor.at_attribute
        spec = registry.attribute_spec(rule.type) if rule.kind is Kind.DIALECT else None
        if spec and spec.body is Body.SPACED_CASE and token in spec.cases:
            return True
        return token[0] in "#" + _FIRST_CHARACTERS.get(rule.kind, "")

    def read(self, r: "Reading", clause: Clause) -> None:
        r.set(clause.attribute, self.value(r, clause))

    def value(self, r: "Reading", clause: Clause) -> Attribute:
        cursor, rule = r.cursor, clause.rule
        token = cursor.token
        if rule.cases:
            return self._integer_case(r, clause)
        if rule.kind is Kind.DIALECT and rule.type:
            return cursor.stripped(rule.type)
        if rule.kind is Kind.INTEGER and rule.type and (token == "-" or token[:1].isdigit()):
            # A clause's parentheses may also hold the type.
            is_typed = clause.form is Form.ATTRIBUTE and ":" in (cursor.peek(), cursor.peek(2))
            return cursor.number("" if is_typed else rule.type)
        if rule.kind is Kind.STRING and is_string(token):
            cursor.take()
            return Attribute(Kind.STRING, cursor.since(cursor.index - 1))
        if rule.kind is Kind.DENSE_ARRAY and token == "[":
            first = cursor.index
            cursor.take()
            items = [cursor.dense_element() for _ in cursor.until("]")]
            array = Attribute(Kind.DENSE_ARRAY, cursor.since(first), type_=rule.type)
            array.items = items
            return array
        return self.checked(r, cursor.attribute(), rule)

    @staticmethod
    def checked(r: "Reading", attribute: Attribute, rule: c.AttributeRule) -> Attribute:
        # Within the right builtin kind, the details are for the verifier.
        is_near = attribute.kind is rule.kind is not Kind.DIALECT
        if not (is_near or attribute.kind is Kind.ALIAS or rule.accepts(attribute)):
            message = f"custom op '{r.spec.name}' invalid kind of attribute specified"
            r.cursor.fail(message, attribute.span, f": expected {rule.summary}")
        return attribute

    def _integer_case(self, r: "Reading", clause: Clause) -> Attribute:
        cursor, cases = r.cursor, clause.rule.cases
        span, word = cursor.here, cursor.token.strip('"')
        cursor.offer(cases, clause.attribute)
        if cursor.token == '""' or (cursor.token[:1] == "#" and "." not in cursor.token):
            # The string was taken out as a name, so that only a check can judge it.
            cursor.take()
            return Attribute(Kind.ALIAS, span)
        if word not in cases:
            message = (
                f"custom op '{r.spec.name}' expected string or keyword containing one of the "
                f"following enum values for attribute '{clause.attribute}' [{', '.join(cases)}]"
            )
            cursor.misspelt(message, span, cases)
        cursor.take()
        cursor.mark_case(span, clause.attribute, word)
        return Attribute(Kind.INTEGER, span, str(cases.index(word)), clause.rule.type)

    def print(self, p: "Printing", clause: Clause) -> None:
        text = self.text(p, clause, is_whole=clause.is_qualified)
        if text.startswith("<") and clause.keyword == clause.attribute:
            p.glue()
        p.write(text)

    def text(self, p: "Printing", clause: Clause, *, is_whole: bool) -> str:
        rule, found = clause.rule, p.attribute(clause.attribute)
        if found is None:
            return rule.default if rule.default and rule.kind is not Kind.DIALECT else p.give_up()
        if not rule.accepts(found):
            return p.text(clause.attribute)
        if rule.cases:
            return rule.cases[found.integer or 0]
        if rule.kind is Kind.INTEGER and rule.type:
            return found.value
        if rule.kind is Kind.DENSE_ARRAY and not is_whole:
            return f"[{', '.join(item.value for item in found.items)}]"
        if rule.kind is Kind.DIALECT and rule.type and not is_whole:
            return p.stripped(found)
        return p.text(clause.attribute)


@for_form(Form.NAME)
class _Name(Element):
    def begins(self, r: "Reading", clause: Clause) -> bool:  # noqa: ARG002
        return r.cursor.token.startswith("@")

    def read(self, r: "Reading", clause: Clause) -> None:
        cursor = r.cursor
        expected = f"custom op '{r.spec.name}' expected valid '@'-identifier for symbol name"
        is_visibility = cursor.token in VISIBILITIES or is_string(cursor.token)
        if r.spec.traits & t.ACC and is_visibility and cursor.peek()[:1] == "@":
            cursor.only_in(having(Feature.SYMBOL_VISIBILITY), cursor.here, expected)
            r.set("sym_visibility", Attribute(Kind.STRING, cursor.here))
            cursor.take()
        if not cursor.token.startswith("@"):
            cursor.fail(expected)
        if clause.attribute == "sym_name":
            cursor.parsed.symbol = cursor.here
        r.set(clause.attribute, Attribute(Kind.STRING, cursor.here))
        cursor.take()

    def print(self, p: "Printing", clause: Clause) -> None:
        is_shown = p.release in having(Feature.SYMBOL_VISIBILITY) and p.spec.traits & t.ACC
        if is_shown and p.has("sym_visibility"):
            p.write(p.text("sym_visibility"))
        p.write(p.symbol(clause.attribute))


@for_form(Form.PROPERTIES)
class _Properties(Element):
    first = "<"

    def read(self, r: "Reading", clause: Clause) -> None:  # noqa: ARG002
        cursor = r.cursor
        first = cursor.index
        cursor.expect("<")
        properties = cursor.dictionary() if cursor.token == "{" else self._without_braces(r)
        cursor.expect(">")
        properties.key = cursor.since(first)
        cursor.parsed.properties = properties
        r.model.attributes.update(properties.entries)

    def _without_braces(self, r: "Reading") -> Attribute:
        cursor = r.cursor
        first = cursor.index
        entries: dict[str, Attribute] = {}
        for _ in cursor.commas():
            key = cursor.here
            name = cursor.word("expected attribute name")
            rule = r.spec.attributes.get(name, c.UNIT)
            spec = registry.attribute_spec(rule.type) if rule.kind is Kind.DIALECT else None
            if not cursor.accept("="):
                value = Attribute(Kind.UNIT, key)
            elif spec and spec.is_enum and not cursor.token.startswith("#"):
                value = self._listed_cases(r, rule.type)
            elif rule.cases and is_word(cursor.token):
                value = BareAttribute().value(r, Clause("", Form.BARE_ATTRIBUTE, "", name, rule))
            else:
                value = cursor.attribute()
                if value.kind is Kind.INTEGER and rule.kind is Kind.INTEGER and rule.type:
                    value.type = rule.type
            value.key = key
            entries[name] = value
        properties = Attribute(Kind.DICTIONARY, cursor.since(first))
        properties.entries = entries
        return properties

    def _listed_cases(self, r: "Reading", name: str) -> Attribute:
        """`[zero, capture]`, `<zero>`, or one case."""
        cursor = r.cursor
        first = cursor.index
        if cursor.accept("["):
            value = cursor.cases(name)
            cursor.expect("]")
        elif cursor.token == "<":
            value = cursor.stripped(name)
        else:
            value = cursor.one_case(name)
        value.span = cursor.since(first)
        return value

    def is_given(self, p: "Printing", clause: Clause) -> bool:  # noqa: ARG002
        return True

    def print(self, p: "Printing", clause: Clause) -> None:
        p.leave_room(clause.form)


@for_form(Form.DICTIONARY, Form.KEYWORD_DICTIONARY)
class _Dictionary(Element):
    first = "attributes"

    def _at_properties(self, r: "Reading") -> bool:
        """Main writes them wherever an op has a dictionary, in any dialect that we do not track."""
        cursor = r.cursor
        if cursor.token != "<" or r.spec.dialect.is_tracked:
            return False
        return cursor.peek() == "{" or (cursor.peek() in r.spec.attributes)

    def begins(self, r: "Reading", clause: Clause) -> bool:
        cursor = r.cursor
        if clause.form is Form.KEYWORD_DICTIONARY:
            return cursor.token == "attributes" or self._at_properties(r)
        is_dictionary = cursor.token == "{" and cursor.starts[cursor.index] not in cursor.bodies
        return is_dictionary or self._at_properties(r)

    def read(self, r: "Reading", clause: Clause) -> None:
        cursor = r.cursor
        if self._at_properties(r):
            first = cursor.index
            FORMS[Form.PROPERTIES].read(r, clause)
            r.spelt_in(having(Feature.CLAUSES), cursor.since(first), Form.PROPERTIES.value)
        if clause.form is Form.KEYWORD_DICTIONARY:
            cursor.keyword_dictionary()
        elif self.begins(r, clause):
            cursor.own_dictionary()

    def is_given(self, p: "Printing", clause: Clause) -> bool:  # noqa: ARG002
        return True

    def print(self, p: "Printing", clause: Clause) -> None:
        p.leave_room(clause.form)
