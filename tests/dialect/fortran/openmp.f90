module counters
  integer :: calls
  !$omp threadprivate(calls)
  real :: scale
  !$omp declare target(scale)
contains
  subroutine sharing(a, n, s)
    real :: a(n), s, t
    !$omp parallel if(n > 1) num_threads(4) proc_bind(close) firstprivate(t) copyin(calls)
    !$omp do schedule(dynamic, 2) reduction(+:s) ordered
    do i = 1, n
      !$omp ordered
      s = s + a(i) * t
      !$omp end ordered
    end do
    !$omp end do nowait
    !$omp barrier
    !$omp single
    !$omp task depend(in: s) priority(1) untied
    !$omp atomic update
    s = s + 1
    !$omp end task
    !$omp taskwait
    !$omp taskgroup
    !$omp taskyield
    !$omp end taskgroup
    !$omp end single copyprivate(t)
    !$omp sections
    !$omp section
    !$omp atomic read acquire
    t = s
    !$omp section
    !$omp atomic capture
    t = s
    s = 2
    !$omp end atomic
    !$omp end sections
    !$omp critical (lock) hint(1)
    calls = calls + 1
    !$omp end critical (lock)
    !$omp master
    !$omp flush(s)
    !$omp end master
    !$omp masked filter(1)
    !$omp end masked
    !$omp workshare
    a = a + 1
    !$omp end workshare
    !$omp cancel parallel if(n > 2)
    !$omp cancellation point parallel
    !$omp end parallel
    !$omp simd simdlen(4) safelen(8) linear(k)
    do i = 1, n
      a(i) = k
    end do
    !$omp taskloop grainsize(2) nogroup
    do i = 1, n
      a(i) = 0
    end do
  end subroutine

  subroutine offloading(a, b, n)
    real :: a(8, 8)
    real, allocatable :: b(:)
    !$omp target enter data map(to: b) device(0)
    !$omp target data map(tofrom: a(:, 1:n)) use_device_addr(b)
    !$omp target teams distribute parallel do collapse(2) num_teams(2) thread_limit(8)
    do j = 1, n
      do i = 1, 8
        a(i, j) = scale
      end do
    end do
    !$omp target update from(a) nowait
    !$omp end target data
    !$omp target exit data map(delete: b)
  end subroutine
end module
