"""Every request is answered for any text, and layout or encoding changes no answer."""

import random
from itertools import pairwise

import attrs
import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.ide.support import FAMILY, running_session
from tests.support.corpus import CASES, EVERY_OP, FORTRAN, sections
from tests.support.seeds import FIRST_SEED, seeds

pytestmark = pytest.mark.asyncio(loop_scope="module")

TEXTS = [
    FAMILY,
    *sections(EVERY_OP.read_text()),
    *(path.read_text() for path in sorted(CASES.glob("*/*.mlir"))[::4]),
]
DAMAGE = [
    *'{}()[]<>"%@^#!,=:\n\r\t é😀',
    "//",
    "acc.",
    "\n// -----\n",
    "loc(",
    "::",
    "attributes {",
]
AT_CURSOR = ("hover", "completion", "definition", "documentHighlight", "implementation")


async def about_document(session):
    return [
        await session.ask("documentSymbol"),
        await session.ask("foldingRange"),
        await session.ask("codeLens"),
        await session.ask("documentLink"),
        await session.ask("inlayHint", range=session.whole),
        await session.tokens(),
    ]


async def about_cursor(session):
    answers = [await session.ask(method) for method in AT_CURSOR]
    answers.append(await session.references())
    for item in await session.ask("prepareCallHierarchy") or ():
        answers += [await session.calls_of(item, side) for side in ("incoming", "outgoing")]
    try:
        answers.append(await session.ask("prepareRename"))
        answers.append(await session.ask("rename", new_name="fresh"))
    except JsonRpcException as refusal:
        assert refusal.code == types.LSPErrorCodes.RequestFailed
    return answers


def described(answer, describe):
    """An answer with each range and position replaced."""
    if isinstance(answer, types.Range):
        return describe(answer)
    if isinstance(answer, types.Position):
        return describe(types.Range(answer, answer))
    if isinstance(answer, types.Command):
        return answer.title
    if attrs.has(type(answer)):
        answer = attrs.asdict(answer, recurse=False)
    if isinstance(answer, dict):
        answer = list(answer.values())
    if isinstance(answer, list | tuple):
        return [described(part, describe) for part in answer]
    return answer


def damaged(text, chooser):
    """With the places of the damage."""
    places = []
    for _ in range(chooser.randint(1, 3)):
        at = chooser.randrange(len(text) + 1)
        rest_of_line = max(text.find("\n", at), at)
        stop = chooser.choice([at, at + 1, at + 8, rest_of_line, rest_of_line])
        inserted = chooser.choice(["", chooser.choice(DAMAGE)])
        text = text[:at] + inserted + text[stop:]
        places.append(at + len(inserted))
    return text, places


async def check_everywhere(session, text, offsets):
    await session.show(text)

    def check(extent):
        assert extent.start <= extent.end
        assert session.buffer.clamp(session.place(extent.end)) == session.place(extent.end), text

    answers = await about_document(session)
    assert all(one[0].end <= other[0].start for one, other in pairwise(answers[-1])), text
    for offset in offsets:
        session.cursor = session.at(offset)
        answers += await about_cursor(session)
        answers += await session.ask("selectionRange", positions=[session.cursor])
    described(answers, check)


@pytest.mark.parametrize("seed", seeds(4))
async def test_any_request_in_a_damaged_file(session, seed):
    chooser = random.Random(seed)
    for _ in range(25):
        text, places = damaged(chooser.choice(TEXTS), chooser)
        await check_everywhere(session, text, [*places, chooser.randrange(len(text) + 1)])


@pytest.mark.needs("flang-22")
@pytest.mark.parametrize("form", ["hlfir", "generic", "debug"])
async def test_any_request_in_flangs_output(session, flang, form):
    chooser = random.Random(FIRST_SEED)
    text = flang(FORTRAN[0], form)
    await check_everywhere(session, text, chooser.sample(range(len(text)), 30))


@pytest.mark.parametrize(
    "text",
    ["", "\ufeff", "}", '"', "%a:4000000000 = x.y\nx.y %a", "x.y {\n" * 150, "x.y {\n" * 300],
    ids=lambda text: repr(text[:12]) + str(len(text)),
)
async def test_odd_texts(session, text):
    await check_everywhere(session, text, [0, len(text) // 2, len(text)])
    session.cursor = types.Position(10**6, 10**6)
    await about_cursor(session)


async def test_a_document_that_is_not_open(session):
    session.editor.uri, session.cursor = "file:///unopened.mlir", types.Position(0, 0)
    assert [await session.ask(method) for method in AT_CURSOR] == [None] * len(AT_CURSOR)


PLAIN = f"""\
{FAMILY}func.func @main(%a: memref<f32>, %n: i32) {{
  x.y {{k = "WIDE"}} %d = acc.copyin varPtr($0%a : memref<f32>) -> memref<f32> loc("a.f90":1:2)
  x.y {{k = "WIDE"}} acc.loop gang$0 control(%i : i32) = (%n : i32) to (%$0n : i32) step (%n : i32) {{
    x.y {{k = "WIDE"}} func.call @fo$0o() : () -> ()
    acc.yield
  }} attributes {{k = "WIDE", independent = [#acc.device_type<no$0ne>]}}
  return
}}
""".replace("@r_gang", "@$0r_gang", 1)  # noqa: E501


async def everything(session, text):
    """With ranges as the text that they cover and the text after them."""

    def describe(extent):
        line, column = session.place(extent.end)
        return extent.start.line, session.text_of(extent), session.buffer.line(line)[column:]

    answers = []
    for number in range(text.count("$0")):
        await session.show(text.replace("$0", "", number))
        answers += await about_cursor(session)
    return repr(described([answers, await about_document(session)], describe))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
async def test_encoding_and_line_ends_change_nothing(session, encoding):
    expected = await everything(session, PLAIN)
    odd = "\ufeff" + PLAIN.rstrip().replace("WIDE", "é😀").replace("\n", "\r\n").replace("  ", "\t")
    async with running_session(encoding) as other:
        found = await everything(other, odd)
    found = found.replace("é😀", "WIDE").replace("\\r", "").replace("\\t", "  ")
    assert found.split("), ") == expected.split("), ")
