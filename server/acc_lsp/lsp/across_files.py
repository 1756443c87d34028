"""What navigation finds in the other files of a document's program."""

from collections.abc import Iterator

from acc_lsp.analysis.linking import Namesake, is_definition
from acc_lsp.ide.names import Mention, NameKind
from acc_lsp.ide.occurrences import occurrences
from acc_lsp.ide.places import head
from acc_lsp.lsp.documents import Json, OpenDocument
from acc_lsp.lsp.programs import programs_of
from acc_lsp.lsp.server import Server
from acc_lsp.syntax.tree import Op

Located = tuple[OpenDocument, Namesake]


def elsewhere(server: Server, opened: OpenDocument, op: Op) -> list[Located]:
    """The declarations and definitions that other files have of a function or global."""
    programs = programs_of(server)
    program = programs.program_of(opened)
    members = {member.document: member for member in programs.members_with(opened)}
    found = program.namesakes(op) if program else []
    return [
        (members[one.file.document], one)
        for one in found
        if one.file.document is not opened.document
    ]


def definitions_elsewhere(server: Server, opened: OpenDocument, op: Op) -> list[Located]:
    """None for an op that is a definition itself."""
    found = [] if is_definition(op) else elsewhere(server, opened, op)
    return [(member, one) for member, one in found if is_definition(one.op)]


def defined(server: Server, opened: OpenDocument, op: Op) -> tuple[OpenDocument, Op]:
    """The one definition that a declaration stands for, or else the op itself."""
    found = definitions_elsewhere(server, opened, op)
    return (found[0][0], found[0][1].op) if len(found) == 1 else (opened, op)


def _symbol(mention: Mention | None) -> Op | None:
    return (
        mention.definition.op
        if mention and mention.definition and mention.kind is NameKind.SYMBOL
        else None
    )


def definition_locations(server: Server, opened: OpenDocument, mention: Mention) -> list[Json]:
    op = _symbol(mention)
    found = definitions_elsewhere(server, opened, op) if op else []
    return [member.json_location(head(one.op).range) for member, one in found]


def reference_locations(
    server: Server, opened: OpenDocument, mention: Mention | None, *, with_declarations: bool
) -> Iterator[Json | None]:
    """None is only a chance to pause."""
    op = _symbol(mention)
    for member, one in elsewhere(server, opened, op) if op else ():
        place = head(one.op)
        # An edit to that file does not abandon this request, so its ops are not held for long.
        found = filter(None, occurrences(Mention(NameKind.SYMBOL, place, place), one.index))
        wanted = [use for use in found if with_declarations or use.place != use.definition]
        yield from [*(member.json_location(use.place.range) for use in wanted), None]
