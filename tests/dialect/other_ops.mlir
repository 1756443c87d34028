// The ops with rows in fir, hlfir, cuf, gpu, llvm and omp that flang does not print for our programs.

func.func @array_values(%a: !fir.ref<!fir.array<8x?xf32>>, %n: index, %x: f32, %i: i32) {
  %shape = fir.shape %n, %n : (index, index) -> !fir.shape<2>
  %slice = fir.slice %n, %n, %n, %n, %n, %n : (index, index, index, index, index, index) -> !fir.slice<2>
  %v = fir.array_load %a(%shape) [%slice] : (!fir.ref<!fir.array<8x?xf32>>, !fir.shape<2>, !fir.slice<2>) -> !fir.array<8x?xf32>
  %e = fir.array_fetch %v, %n, %n : (!fir.array<8x?xf32>, index, index) -> f32
  %u = fir.array_update %v, %x, %n, %n : (!fir.array<8x?xf32>, f32, index, index) -> !fir.array<8x?xf32>
  %p = fir.array_access %v, %n, %n : (!fir.array<8x?xf32>, index, index) -> !fir.ref<f32>
  %w = fir.array_amend %v, %p : (!fir.array<8x?xf32>, !fir.ref<f32>) -> !fir.array<8x?xf32>
  %m:2 = fir.array_modify %v, %n, %n : (!fir.array<8x?xf32>, index, index) -> (!fir.ref<f32>, !fir.array<8x?xf32>)
  fir.array_merge_store %v, %u to %a : !fir.array<8x?xf32>, !fir.array<8x?xf32>, !fir.ref<!fir.array<8x?xf32>>
  %q = fir.coordinate_of %a, %n, %i : (!fir.ref<!fir.array<8x?xf32>>, index, i32) -> !fir.ref<f32>
  %z = fir.undefined !fir.array<4x2xf32>
  %r = fir.insert_on_range %z, %x from (1, 0) to (3, 1) : (!fir.array<4x2xf32>, f32) -> !fir.array<4x2xf32>
  return
}

// -----

func.func @descriptors(%b: !fir.box<!fir.array<?x?xf32>>, %c: !fir.boxchar<1>, %p: !fir.boxproc<() -> ()>, %n: index) {
  %0 = fir.boxchar_len %c : (!fir.boxchar<1>) -> index
  %1 = fir.box_isalloc %b : (!fir.box<!fir.array<?x?xf32>>) -> i1
  %2 = fir.box_isarray %b : (!fir.box<!fir.array<?x?xf32>>) -> i1
  %3 = fir.box_isptr %b : (!fir.box<!fir.array<?x?xf32>>) -> i1
  %4 = fir.box_total_elements %b : (!fir.box<!fir.array<?x?xf32>>) -> i64
  %5 = fir.box_typecode %b : (!fir.box<!fir.array<?x?xf32>>) -> i32
  %6 = fir.box_tdesc %b : (!fir.box<!fir.array<?x?xf32>>) -> !fir.tdesc<f32>
  %7 = fir.boxproc_host %p : (!fir.boxproc<() -> ()>) -> !fir.ref<tuple<i32>>
  %8:2 = fir.unboxproc %p : (!fir.boxproc<() -> ()>) -> (() -> (), !fir.ref<tuple<i32>>)
  %9 = fir.is_assumed_size_extent %n : (index) -> i1
  %10 = fir.is_contiguous_box %b innermost : (!fir.box<!fir.array<?x?xf32>>) -> i1
  %11 = fir.pack_array %b stack whole no_copy constraints {max_size = 100 : ui64} heuristics <loop_only> is_safe [#fir.acc_safe_temp_array_copy] : (!fir.box<!fir.array<?x?xf32>>) -> !fir.box<!fir.array<?x?xf32>>
  fir.unpack_array %11 to %b stack no_copy : !fir.box<!fir.array<?x?xf32>>
  return
}

// -----

fir.global common @sized : !fir.type<t(n:i32){x:f32}> {
  fir.global_len n, 4 : i32
  %0 = fir.undefined !fir.type<t(n:i32){x:f32}>
  fir.has_value %0 : !fir.type<t(n:i32){x:f32}>
}
func.func @scalars(%z: complex<f32>, %i: i32, %n: index, %r: !fir.ref<f32>, %c: i1) {
  fir.use_stmt "m" only_symbols [[@sized]] renames [[#fir.use_rename<"local", @sized>]]
  %0 = fir.divc %z, %z {fastmath = #arith.fastmath<contract>} : complex<f32>
  %1 = fir.len_param_index n, !fir.type<t(n:i32){x:f32}>(%i : i32)
  %2 = fir.string_lit [158, 2345](2) : !fir.char<2,2>
  %3 = fir.do_loop %k = %n to %n step %n -> index {
    fir.result %k : index
  }
  fir.do_loop %k = %n to %n step %n unordered reduce(#fir.reduce_attr<max> -> %r : !fir.ref<f32>) {
    fir.if %c weights([1, 9]) {
    } else {
    }
  }
  fir.select_rank %i : i32 [1, ^bb1(%n : index), unit, ^bb2]
^bb1(%given: index):
  return
^bb2:
  fir.unreachable
}

// -----

func.func @expressions(%e: !hlfir.expr<?x4xf32>, %s: !fir.boxchar<1>, %n: index, %o: !fir.ref<!fir.type<child{x:f32}>>) {
  %0 = hlfir.shape_of %e : (!hlfir.expr<?x4xf32>) -> !fir.shape<2>
  %1 = hlfir.get_extent %0 {dim = 1 : index} : (!fir.shape<2>) -> index
  %2 = hlfir.matmul_transpose %e %e : (!hlfir.expr<?x4xf32>, !hlfir.expr<?x4xf32>) -> !hlfir.expr<4x4xf32>
  %3 = hlfir.set_length %s len %n : (!fir.boxchar<1>, index) -> !hlfir.expr<!fir.char<1,?>>
  %4 = hlfir.parent_comp %o : (!fir.ref<!fir.type<child{x:f32}>>) -> !fir.ref<!fir.type<parent{x:f32}>>
  return
}

// -----

module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @kernel(%x: f32, %m: memref<8xf32>) workgroup(%w: memref<4xf32, #gpu.address_space<workgroup>>) kernel {
      %0 = gpu.thread_id x upper_bound 32
      %1 = gpu.block_id y
      %2 = gpu.block_dim z
      %3 = gpu.grid_dim x
      %4 = gpu.global_id x
      %5 = gpu.cluster_id x
      %6 = gpu.cluster_dim x
      %7 = gpu.cluster_block_id x
      %8 = gpu.cluster_dim_blocks x
      %9 = gpu.lane_id
      %10 = gpu.subgroup_id : index
      %11 = gpu.subgroup_size : index
      %12 = gpu.num_subgroups : index
      gpu.barrier
      %13 = gpu.all_reduce add %x uniform {} : (f32) -> f32
      %14 = gpu.all_reduce %x {
      ^bb0(%a: f32, %b: f32):
        gpu.yield %a : f32
      } : (f32) -> f32
      %15 = gpu.subgroup_reduce maxnumf %x cluster(size = 4) : (f32) -> f32
      %one = arith.constant 1 : i32
      %16, %valid = gpu.shuffle xor %x, %one, %one : f32
      %17 = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
      gpu.printf "%f", %x : f32
      gpu.return
    }
  }
  func.func @host(%n: index, %x: f32, %h: memref<8xf32>, %stream: !fir.ref<i64>) {
    %0 = gpu.wait async
    %m, %1 = gpu.alloc async [%0] () : memref<8xf32>
    gpu.memcpy [%1] %m, %h : memref<8xf32>, memref<8xf32>
    gpu.launch_func @device::@kernel blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%x : f32, %m : memref<8xf32>)
    gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %i, %j) in (%k = %n, %l = %n, %o = %n) {
      memref.store %x, %m[%g] : memref<8xf32>
      gpu.terminator
    }
    gpu.dealloc %m : memref<8xf32>
    %2 = cuf.register_module @device -> !llvm.ptr
    cuf.register_kernel @device::@kernel(%2 : !llvm.ptr)
    cuf.sync_descriptor @table
    %3 = cuf.device_address @table -> !fir.ref<f32>
    %4 = cuf.stream_cast %stream : !fir.ref<i64>
    return
  }
}

// -----

llvm.mlir.global internal constant @text("abc")
llvm.func @print(!llvm.ptr, ...) -> i32
llvm.func internal fastcc @scalars(%i: i32, %x: f32, %p: !llvm.ptr) -> f32 {
  %0 = llvm.shl %i, %i overflow<nsw, nuw> : i32
  %1 = llvm.sdiv exact %i, %i : i32
  %2 = llvm.udiv %i, %i : i32
  %3 = llvm.ashr %i, %i : i32
  %4 = llvm.lshr %i, %i : i32
  %5 = llvm.srem %i, %i : i32
  %6 = llvm.urem %i, %i : i32
  %7 = llvm.or disjoint %i, %i : i32
  %8 = llvm.xor %i, %i : i32
  %9 = llvm.frem %x, %x : f32
  %10 = llvm.fneg %x : f32
  %11 = llvm.zext nneg %i : i32 to i64
  %12 = llvm.fpext %x : f32 to f64
  %13 = llvm.fptrunc %12 : f64 to f32
  %14 = llvm.uitofp %i : i32 to f32
  %15 = llvm.fptosi %x : f32 to i32
  %16 = llvm.fptoui %x : f32 to i32
  %17 = llvm.inttoptr %11 : i64 to !llvm.ptr
  %18 = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<1>
  %19 = llvm.bitcast %x : f32 to i32
  %20 = llvm.mlir.poison : !llvm.struct<"pair", (i32, array<2 x f32>)>
  %21 = llvm.extractvalue %20[1, 0] : !llvm.struct<"pair", (i32, array<2 x f32>)>
  %22 = llvm.getelementptr inbounds %p[%i, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32, f32)>
  %23 = llvm.load volatile %p atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32
  %24 = llvm.atomicrmw fadd %p, %x monotonic : !llvm.ptr, f32
  %25 = llvm.call @print(%p, %i) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
  llvm.call %p(%x) : !llvm.ptr, (f32) -> ()
  %26 = llvm.intr.smax(%i, %i) : (i32, i32) -> i32
  %27 = llvm.intr.smin(%i, %i) : (i32, i32) -> i32
  %28 = llvm.intr.umax(%i, %i) : (i32, i32) -> i32
  %29 = llvm.intr.umin(%i, %i) : (i32, i32) -> i32
  %30 = llvm.intr.maxnum(%x, %x) : (f32, f32) -> f32
  %31 = llvm.intr.minnum(%x, %x) : (f32, f32) -> f32
  %32 = llvm.intr.maximum(%x, %x) : (f32, f32) -> f32
  %33 = llvm.intr.minimum(%x, %x) : (f32, f32) -> f32
  %34 = llvm.intr.copysign(%x, %x) : (f32, f32) -> f32
  %35 = llvm.intr.fabs(%x) : (f32) -> f32
  %36 = llvm.intr.sqrt(%x) : (f32) -> f32
  %37 = llvm.intr.fma(%x, %x, %x) : (f32, f32, f32) -> f32
  %38 = llvm.intr.fmuladd(%x, %x, %x) : (f32, f32, f32) -> f32
  llvm.return %21 : f32
}

// -----

func.func @openmp(%n: i32, %m: memref<i32>, %c: i1) {
  omp.teams num_teams(%n : i32 to %n : i32) allocate(%n : i32 -> %m : memref<i32>) {
    omp.workdistribute {
      omp.terminator
    }
    omp.terminator
  }
  omp.loop bind(thread) order(reproducible:concurrent) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  omp.simd aligned(%m : memref<i32> -> 32 : i64) if(%c) nontemporal(%m : memref<i32>) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  omp.workshare nowait {
    omp.workshare.loop_wrapper {
      omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
        omp.yield
      }
    }
    omp.terminator
  }
  return
}
