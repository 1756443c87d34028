"""The work of a check grows in step with the number of a construct's data operands."""

import cProfile

import pytest

from tests.support.fixtures import diagnostics, errors

TYPE = "memref<f32>"
CONSTRUCTS = {
    "parallel": ("copyin", "acc.parallel {operands} {{\n{loads}acc.yield\n}}", "delete"),
    "data": ("copyin", "acc.data {operands} {{\n{loads}acc.terminator\n}}", "delete"),
    "host_data": ("use_device", "acc.host_data {operands} {{\n{loads}acc.terminator\n}}", None),
    "enter_data": ("copyin", "acc.enter_data {operands}", None),
    "exit_data": ("getdeviceptr", "acc.exit_data {operands}", "delete"),
    "no exit ops": ("getdeviceptr", "acc.exit_data {operands}", None),
}


def function(count, entry, construct, exit_):
    def each(line):
        return "".join(line.replace("#", str(number)) for number in range(count))

    return (
        "func.func @f() {\n"
        + each(f"%a# = memref.alloc() : {TYPE}\n")
        + each(f"%d# = acc.{entry} varPtr(%a# : {TYPE}) -> {TYPE}\n")
        + construct.format(
            operands=f"dataOperands({each(', %d#')[2:]} : {', '.join([TYPE] * count)})",
            loads=each(f"%v# = memref.load %a#[] : {TYPE}\n"),
        )
        + (each(f"\nacc.{exit_} accPtr(%d# : {TYPE})") if exit_ else "")
        + "\nreturn\n}\n"
    )


def calls_made_for(text):
    profile = cProfile.Profile()
    profile.runcall(diagnostics, text)
    return sum(entry.callcount for entry in profile.getstats())


@pytest.mark.parametrize("name", CONSTRUCTS)
def test_four_times_the_operands_take_four_times_the_calls(name):
    assert errors(function(2, *CONSTRUCTS[name])) == []  # This also loads the tables.
    few, many = (calls_made_for(function(count, *CONSTRUCTS[name])) for count in (100, 400))
    assert many < 4.5 * few
