"""A program of two files, in memref IR."""

MAIN = """\
memref.global @table : memref<4xf32>
func.func private @work(f32) -> f32
func.func private @helper() {
  return
}
func.func @main(%x: f32) {
  %t = memref.get_global @table : memref<4xf32>
  func.call @helper() : () -> ()
  acc.parallel {
    %y = func.call @work(%x) : (f32) -> f32
    acc.yield
  }
  return
}
"""
LIBRARY = """\
memref.global @table : memref<4xf32> = dense<0.0>
func.func private @helper() {
  return
}
func.func @work(%x: f32) -> f32 {
  func.call @helper() : () -> ()
  return %x : f32
}
"""
SETTING = 'programs = [["/main.mlir", "lib/"]]\n'
FILES = {"main.mlir": MAIN, "lib/work.mlir": LIBRARY}


def with_routine(text, clauses):
    """For `@work`, be it declared or defined."""
    info = " attributes {acc.routine_info = #acc.routine_info<[@r]>}"
    text = text.replace("(f32) -> f32\nfunc", f"(f32) -> f32{info}\nfunc")
    return text.replace("-> f32 {", f"-> f32{info} {{") + f"acc.routine @r func(@work) {clauses}\n"
