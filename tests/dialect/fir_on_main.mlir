fir.global external @g <{alignment = 64 : i64}> {acc.declare = #acc.declare<dataClause = acc_create>} constant : i32
func.func @f(%a: !fir.ref<!fir.box<!fir.heap<i32>, corank:1>>, %n: i32, %o: !fir.class<!fir.type<t{co:!fir.box<!fir.heap<i32>>}>>, %b: !fir.box<!fir.array<?xf32>>) {
  %s = fir.dummy_scope : !fir.dscope
  %0 = fir.alloca i32 <{bindc_name = "i", uniq_name = "_QFEi"}>
  %1:2 = hlfir.declare %0 uniq_name("_QFEi") : (!fir.ref<i32>) -> (!fir.ref<i32>, !fir.ref<i32>)
  %2 = fir.declare %a dummy_scope %s arg 1 uniq_name("_QFEa") fortran_attrs<allocatable> data_attr(#cuf.cuda<managed>) {test.ptr = "a"} : (!fir.ref<!fir.box<!fir.heap<i32>, corank:1>>, !fir.dscope) -> !fir.ref<!fir.box<!fir.heap<i32>, corank:1>>
  %3 = hlfir.designate %o{"co"} fortran_attrs<allocatable> : (!fir.class<!fir.type<t{co:!fir.box<!fir.heap<i32>>}>>) -> !fir.ref<!fir.box<!fir.heap<i32>>>
  %4:3 = hlfir.associate %n uniq_name("adapt.valuebyref") : (i32) -> (!fir.ref<i32>, !fir.ref<i32>, i1)
  %5 = fir.load %0 <{tbaa = []}> : !fir.ref<i32>
  %6 = fir.rebox %b optional : (!fir.box<!fir.array<?xf32>>) -> !fir.box<!fir.array<?xf32>>
  fir.do_loop %i = %n to %n step %n : i32 {
    fir.store %i to %0 : !fir.ref<i32>
  }
  %7 = fir.dispatch "m"(%o : !fir.class<!fir.type<t{co:!fir.box<!fir.heap<i32>>}>>) (%o : !fir.class<!fir.type<t{co:!fir.box<!fir.heap<i32>>}>>) -> i32 proc_attrs <pure> pass_arg_pos(0)
  %8 = fir.logical_and %n, %n : i32
  fir.declare_value %n uniq_name("x") : i32
  return
}
