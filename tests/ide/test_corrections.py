"""The quick fix for a misspelt name or type."""

import pytest
from lsprotocol import types

pytestmark = pytest.mark.asyncio(loop_scope="module")

PROGRAM = """\
!scalar = f32
memref.global @helpes : memref<f32>
func.func private @helper()
func.func @other(%hidden: f32) {
  return
}
func.func @f(%value: f32, %1000: f32, %wide: i64, %narrow: i32) {
  acc.wait(%wide, %narrow, %wide : i64, i32, i64) async(%narrow : i32)
  %pair:2 = some.op
  some.op %pair#1, %value, %1000
  func.call @helper() : () -> ()
  %cell = memref.alloca() : memref<!scalar>
  cf.br ^finish
^finish:
  return
}
"""


async def corrections(session, text):
    await session.show(text)
    context = types.CodeActionContext([], only=["quickfix"])
    actions = await session.ask("codeAction", range=session.whole, context=context)
    return [action for action in actions if action.title.startswith("Change to")]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("%value,", "%valeu,"),
        ("%pair#1", "%pairs#1"),
        ("call @helper", "call @helpe"),
        ("br ^finish", "br ^finnish"),
        ("<!scalar", "<!scaler"),
        ("i64, i32, i64", "i64, i64, i64"),
        ("async(%narrow : i32)", "async(%narrow : index)"),
    ],
)
async def test_a_slip_is_mended(session, right, wrong):
    (action,) = await corrections(session, PROGRAM.replace(right, wrong))
    await session.editor.apply(*action.edit.changes.values())
    assert session.editor.text == PROGRAM


@pytest.mark.parametrize("name", ["%hiden", "%unlike", "%1001"])
async def test_nothing_out_of_scope_or_far_fetched(session, name):
    assert await corrections(session, PROGRAM.replace("%value,", f"{name},")) == []
