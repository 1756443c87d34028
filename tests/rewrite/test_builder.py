"""What a pass can do with a builder, and the text that committing gives."""

import pytest

from acc_lsp.analysis.document import Document
from acc_lsp.rewrite import standard
from acc_lsp.rewrite.builder import Builder
from acc_lsp.rewrite.errors import RewriteError
from acc_lsp.syntax.limits import MAX_NESTING
from acc_lsp.text.buffer import apply_edits
from tests.passes.running import HOST, run, sides
from tests.support.fixtures import errors


def opened(text):
    """A builder, and the ops by name."""
    document = Document(text)
    index = document.sections[0].index
    return Builder.following(index, document.buffer), {op.name: op for op in index.root.walk()}


def committed(builder):
    return apply_edits(builder.buffer, builder.commit())


def test_new_ops_can_be_asked_about_and_changed_again():
    before, after = sides("""
         func.func @f(%n: index) -> index {
        -  return %n : index // result
        +  %c2 = arith.constant 2 : index
        +  %twice = arith.muli %n, %c2 : index
        +  return %twice : index // result
         }
    """)
    builder, ops = opened(before)
    end = builder.node(ops["func.return"])
    (argument,), at = end.uses, builder.before(end)
    one, two = standard.constant(at, 1), standard.constant(at, 2)
    twice = standard.arithmetic(at, "twice", "muli", argument, one)
    builder.substitute([end], {argument: twice})
    assert builder.users(argument) == builder.users(one) == [twice.definer]
    assert twice.definer.parent is end.parent
    builder.replace_uses(one, two)
    builder.erase(one.definer)
    names = [node.name for node in end.parent.descendants()]
    assert names == ["arith.constant", "arith.muli", "func.return"]
    assert committed(builder) == after


def test_a_moved_value_gives_way_to_one_of_its_name():
    before, after = sides("""
         func.func @f() {
        +  %x_1 = arith.constant 1 : i32 // goes along
           acc.serial {
        -    %x = arith.constant 1 : i32 // goes along
        -    my.use %x
        +    my.use %x_1
             acc.yield
           }
           %x = arith.addi %y, %y : i32
         }
    """)
    builder, ops = opened(before)
    builder.before(ops["acc.serial"]).move(ops["arith.constant"])
    assert committed(builder) == after


def test_an_edit_keeps_the_users_order_spacing_and_defaults():
    op = "%d = acc.copyin  varPtr(%a : memref<f32>) varType(f32)\n  -> memref<f32> "
    op += '{name = "a", structured = true'
    builder, ops = opened(op + "} // why")
    builder.edit(ops["acc.copyin"]).attributes["implicit"] = "true"
    (edit,) = builder.commit()
    assert edit.range.start == edit.range.end
    assert apply_edits(builder.buffer, [edit]) == op + ", implicit = true} // why"


def test_the_first_op_of_a_file_goes_with_its_line():
    builder, ops = opened("\ufeffacc.init\r\nacc.shutdown\r\n")
    builder.erase(ops["acc.init"])
    assert committed(builder) == "\ufeffacc.shutdown\r\n"


def test_an_op_in_unknown_syntax_cannot_be_edited():
    builder, ops = opened("my.op with %x")
    with pytest.raises(RewriteError, match="on line 1"):
        builder.edit(ops["my.op"])


def test_regions_may_nest_as_deep_as_they_are_read():
    depth, control = MAX_NESTING - 2, "(%n : index) to (%n : index) step (%n : index)"
    heads = "".join(f"acc.loop control(%i{n} : index) = {control} {{\n" for n in range(depth))
    tails = "acc.yield\n} attributes {seq = [#acc.device_type<none>]}\n" * depth
    result = run(f"func.func @f(%n: index) {{\n{heads}{tails}return\n}}\n", HOST)
    assert result.count("scf.for") == depth
    assert not errors(result)
