! Each comment that names a rule is on the line of that rule's finding.
module state
  real :: table(8), gain
  !$acc declare create(gain)
  type mesh
    integer :: n
    real, allocatable :: u(:)
  end type
contains
  subroutine step(a, n)
    integer :: n
    real :: a(n)
    !$acc parallel loop present(a)
    do i = 1, n
      a(i) = a(i) + 1
    end do
  end subroutine
  subroutine show(a, n)
    integer :: n
    real :: a(n)
    print *, a
  end subroutine
  real function scaled(x)
    !$acc routine seq
    real, value :: x
    scaled = x * gain + table(1) ! undeclared-global
  end function
  real function plain(x)
    real, value :: x
    plain = x + table(2)
  end function
end module

subroutine through_an_implicit_routine(a)
  use state
  real :: a(8)
  !$acc parallel loop
  do i = 1, 8
    a(i) = scaled(a(i))
    a(i) = plain(a(i)) ! undeclared-global
  end do
end

subroutine across_calls(n)
  use state
  integer :: n
  real, allocatable :: a(:), b(:)
  allocate(a(n), b(n))
  a = 0
  !$acc enter data copyin(a)
  call step(a, n)
  call show(a, n) ! stale-read
  call step(b, n) ! not-present
  !$acc exit data delete(a)
end

subroutine later_iteration(n, steps, r)
  integer :: n, steps
  real :: a(n), r
  a = 0
  !$acc data copy(a)
  do k = 1, steps
    !$acc parallel loop reduction(+:r)
    do i = 1, n
      r = r + a(i) ! stale-read
    end do
    a(1) = r
  end do
  !$acc end data
end

subroutine until_converged(a, n)
  integer :: n
  real :: a(n), error
  error = 1
  !$acc data copy(a, error)
  do while (error > 0.1) ! stale-read
    !$acc parallel loop reduction(max:error)
    do i = 1, n
      error = max(error, a(i))
      a(i) = a(i) / 2
    end do
  end do
  !$acc end data
end

subroutine in_a_branch(a, verbose)
  real :: a(8)
  logical :: verbose
  !$acc parallel loop present(a)
  do i = 1, 8
    a(i) = i
  end do
  if (verbose) print *, sum(a) ! stale-read
end

subroutine half_updated(r)
  real :: a(8), r
  !$acc data create(a)
  !$acc kernels
  a = 1
  !$acc end kernels
  !$acc update self(a(1:4))
  r = a(4)
  r = a(5) ! stale-read
  !$acc end data
end

subroutine borders_never_written(n, r)
  integer :: n
  real :: a(n), r
  !$acc parallel loop copyout(a)
  do i = 2, n - 1
    a(i) = i
  end do
  r = sum(a) ! uninitialized-read
end

subroutine clobbered(r)
  real :: a(8), r
  a = 0
  !$acc data copy(a)
  a(3) = 1
  !$acc end data
  r = a(3) ! stale-read
end

subroutine declared_scalar(r)
  use state
  real :: r(8)
  gain = 2
  !$acc parallel loop
  do i = 1, 8
    r(i) = gain ! stale-read
  end do
end

subroutine shallow(n)
  use state
  integer :: n
  type(mesh) :: g
  allocate(g%u(n))
  !$acc parallel loop copy(g)
  do i = 1, n
    g%u(i) = 0 ! unmapped-component
  end do
end

subroutine short_section(a, b, n)
  integer :: n
  real :: a(100), b(0:n)
  !$acc parallel loop copy(a(1:50))
  do i = 1, 100
    a(i) = a(i) + 1 ! outside-mapped-bounds
  end do
  !$acc parallel loop copyin(b(1:n)) copy(a)
  do i = 1, n
    a(i) = b(i - 1) ! outside-mapped-bounds
  end do
end

subroutine never_mapped
  real :: a(8)
  a = 0
  !$acc update device(a) if_present
  !$acc update device(a) ! not-present
end

subroutine left_mapped(flag)
  logical :: flag
  real :: a(8)
  if (flag) then
    !$acc enter data create(a)
  end if
end ! freed-while-mapped

subroutine other_queue(a, b)
  real :: a(8), b(8)
  !$acc parallel loop present(a) async(1)
  do i = 1, 8
    a(i) = i
  end do
  !$acc parallel loop present(a, b) async(2)
  do i = 1, 8
    b(i) = a(i) ! missing-wait
  end do
  !$acc update self(b) async(2)
  !$acc wait(1)
  print *, b ! missing-wait
end

subroutine races(a, b, n, top)
  integer :: n, hits
  real :: a(n), b(n, n), top
  !$acc parallel loop
  do i = 2, n
    a(i) = a(i - 1) ! loop-dependence
  end do
  !$acc parallel loop collapse(2)
  do j = 2, n
    do i = 1, n
      b(i, j) = b(i, j - 1) ! loop-dependence
    end do
  end do
  !$acc parallel loop collapse(2)
  do j = 1, n
    do i = 1, n
      a(i) = a(i) + b(i, j) ! loop-race
    end do
  end do
  !$acc parallel loop copy(top, hits)
  do i = 1, n
    if (a(i) > top) top = a(i) ! loop-race
    if (a(i) > 0) hits = hits + 1 ! loop-race
  end do
  !$acc parallel loop gang private(top)
  do j = 1, n
    top = 0
    !$acc loop vector
    do i = 1, n
      top = top + b(i, j) ! loop-race
    end do
    a(j) = top
  end do
end

subroutine costs(a, b, c, steps)
  integer :: steps
  real :: a(8), b(8), c(8)
  !$acc parallel loop copy(a) ! needless-transfer
  do i = 1, 8
    a(i) = i
  end do
  do k = 1, steps
    !$acc parallel loop copy(b) ! transfer-in-loop
    do i = 1, 8
      b(i) = b(i) + 1
    end do
  end do
  !$acc update self(c)
  !$acc update device(c) ! needless-transfer
end
