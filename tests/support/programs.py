"""Long texts of many functions, for the tests of what is read and kept by function."""


def kernel(number):
    """It draws a hint, and if `number` ends in 7, an error."""
    operand = "%missing" if number % 10 == 7 else "%n"
    return f"""\
  func.func @helper{number}(%n: i32) {{
    %twice = arith.addi %n, {operand} : i32 loc("a.f90":{number + 1}:1)
    return
  }}
  func.func @kernel{number}(%n: i32) {{
    acc.parallel {{
      func.call @helper{number}(%n) : (i32) -> ()
      acc.yield
    }}
    func.call @shared(%n) : (i32) -> ()
    return
  }}
"""


def kernels(count):
    return f"module {{\n  func.func private @shared(i32)\n{''.join(map(kernel, range(count)))}}}\n"
